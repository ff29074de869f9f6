"""A study's runs as the logs and the experimenters' decisions together describe them."""

from collections import defaultdict
from dataclasses import dataclass, field

from esbi.core.errors import LogError
from esbi.core.events import Mode
from esbi.log.reader import StoredRun, log_files, read_logs
from esbi.run.plan import subject_key
from esbi.study.decisions import Verdict, read_decisions
from esbi.study.folder import Study


@dataclass
class RosterEntry:
    stored: StoredRun
    mode: Mode
    """After any relabelling."""
    person: str
    """The same for runs that were linked as one person's, and only for those."""
    exclusion: str = ""
    """The reason, if the run is excluded."""
    notes: list[str] = field(default_factory=list)
    shares_id: bool = False
    """Another person's run has this subject id."""


@dataclass
class Roster:
    runs: list[RosterEntry]
    """Oldest first. Withdrawn runs are not here, even if an old copy of a log has them."""
    failures: list[LogError]
    """The logs that could not be read."""


def read_roster(study: Study) -> Roster:
    stored, failures = read_logs(log_files(study.logs_folder))
    decisions = read_decisions(study)
    withdrawn = {decision.run for decision in decisions if decision.verdict is Verdict.WITHDRAW}
    entries = {
        run.record.id: RosterEntry(run, run.record.mode, run.record.id)
        for run in stored
        if run.record.id not in withdrawn
    }
    for run_id, verdict, value, reason, _ in decisions:
        if (entry := entries.get(run_id)) is None:
            continue
        entry.notes.append(reason if verdict is Verdict.NOTE else f"{verdict}: {reason}")
        if verdict is Verdict.RELABEL and entry.mode is not Mode.SIMULATED:
            entry.mode = Mode(value)
        elif verdict in (Verdict.EXCLUDE, Verdict.INCLUDE):
            entry.exclusion = reason if verdict is Verdict.EXCLUDE else ""
        elif verdict is Verdict.LINK and value in entries:
            same = {entry.person, entries[value].person}
            linked = [other for other in entries.values() if other.person in same]
            for other in linked:
                other.person = linked[0].person
    _flag_shared_ids(list(entries.values()))
    return Roster(list(entries.values()), failures)


def _flag_shared_ids(entries: list[RosterEntry]) -> None:
    by_id = defaultdict(list)
    for entry in entries:
        if entry.mode is Mode.REAL:
            by_id[subject_key(entry.stored.record.subject)].append(entry)
    for namesakes in by_id.values():
        for entry in namesakes:
            entry.shares_id = any(other.person != entry.person for other in namesakes)
