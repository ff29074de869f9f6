"""A study's runs as the logs and the experimenters' decisions together describe them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from esbi.core.errors import LogError
from esbi.core.events import Mode
from esbi.log.reader import StoredRun, log_files, read_logs
from esbi.run.plan import subject_key
from esbi.study.decisions import Decision, Verdict, decision_notices, read_decisions
from esbi.study.folder import Study

NO_REASON = "No reason was given."

_RUN_ID = re.compile("r[0-9a-f]{12}", re.IGNORECASE)


@dataclass
class RosterEntry:
    stored: StoredRun
    mode: Mode
    """After any relabelling."""
    person: str
    """The same for runs that were linked as one person's, and only for those."""
    exclusion: str = ""
    """The reason, if the run is excluded."""
    decided: bool = False
    """The experimenter excluded or included it."""
    notes: list[str] = field(default_factory=list)
    shares_id: bool = False
    """Another person's run has this subject id."""
    platform_id: str = ""
    where: str = ""
    """These two are of a run in a browser, once `workflows.runs.with_visitors` has added them."""


_Entries = dict[str, RosterEntry]


@dataclass
class Roster:
    runs: list[RosterEntry]
    """Oldest first. Withdrawn runs are not here, even if an old copy of a log has them."""
    failures: list[LogError]
    """The logs that could not be read."""
    withdrawn: dict[str, list[str]] = field(default_factory=dict)
    """For each name that the decisions give to withdrawn runs, those runs' ids."""
    notices: list[str] = field(default_factory=list)
    """Decisions that apply to no run, and copies of their file."""

    def by_run_id(self, decision: Decision) -> list[Decision]:
        """The decision as it can be taken to another copy of the study, whose subjects differ."""
        entries = {entry.stored.record.id: entry for entry in self.runs}

        def ids(name: str) -> list[str]:
            found = [entry.stored.record.id for entry in _named(entries, name)]
            return self.withdrawn.get(name) or found or [name] * bool(_RUN_ID.fullmatch(name))

        values = ids(decision.value) if decision.verdict is Verdict.LINK else [decision.value]
        return [decision._replace(run=run, value=v) for run in ids(decision.run) for v in values]


def read_roster(study: Study) -> Roster:
    stored, failures = read_logs(log_files(study.logs_folder))
    decisions = read_decisions(study)
    entries = {run.record.id: RosterEntry(run, run.record.mode, run.record.id) for run in stored}
    roster = Roster([], failures, notices=decision_notices(study))
    # Links come first, since a subject's id stands for all the runs of one person.
    for decision in decisions:
        if decision.verdict is Verdict.LINK:
            _link(entries, [*_named(entries, decision.run), *_named(entries, decision.value)])
    gone = {run_id for each in decisions for run_id in _withdrawing(entries, each)}
    # Nothing of a withdrawn run is exported, and so its id cannot stand for a person.
    heirs = {e.person: run_id for run_id, e in reversed(entries.items()) if run_id not in gone}
    for decision in decisions:
        named = _named(entries, decision.run)
        ids = [entry.stored.record.id for entry in named] or [decision.run.lower()]
        if gone.issuperset(ids):
            roster.withdrawn[decision.run] = ids
        elif not named:
            roster.notices.append(_unmatched(entries, decision.verdict, decision.run))
        elif decision.verdict is Verdict.LINK and not (
            decision.value in gone or _named(entries, decision.value)
        ):
            roster.notices.append(_unmatched(entries, decision.verdict, decision.value))
        for entry in named:
            _apply(decision, entry)
    roster.runs = [entry for run_id, entry in entries.items() if run_id not in gone]
    for entry in roster.runs:
        entry.person = heirs[entry.person]
    _flag_shared_ids(roster.runs)
    return roster


def _with_subject_id(entries: _Entries, name: str) -> list[RosterEntry]:
    key = subject_key(name)
    found = [each for each in entries.values() if subject_key(each.stored.record.subject) == key]
    return [each for each in found if each.stored.record.mode is Mode.REAL] or found


def _named(entries: _Entries, name: str) -> list[RosterEntry]:
    """The run with this id, or the runs of the one person who has this subject id."""
    if entry := entries.get(name) or entries.get(name.lower()):
        return [entry]
    found = [] if _RUN_ID.fullmatch(name) else _with_subject_id(entries, name)
    return found if len({each.person for each in found}) == 1 else []


def _withdrawing(entries: _Entries, decision: Decision) -> list[str]:
    if decision.verdict is not Verdict.WITHDRAW:
        return []
    # The run of a withdrawal that was carried out is in no log.
    erased = [decision.run.lower()] * bool(_RUN_ID.fullmatch(decision.run))
    return [entry.stored.record.id for entry in _named(entries, decision.run)] or erased


def _unmatched(entries: _Entries, verdict: Verdict, name: str) -> str:
    whom = "several people: give a run's id" if _with_subject_id(entries, name) else "no run here"
    return f"Not applied: the “{verdict}” in records/runs.csv for “{name}”, which names {whom}."


def _link(entries: _Entries, named: list[RosterEntry]) -> None:
    people = {entry.person for entry in named}
    linked = [entry for entry in entries.values() if entry.person in people]
    for entry in linked:
        entry.person = linked[0].person


def _apply(decision: Decision, entry: RosterEntry) -> None:
    verdict, reason = decision.verdict, decision.reason or NO_REASON
    entry.notes.append(reason if verdict is Verdict.NOTE else f"{verdict}: {reason}")
    if verdict is Verdict.RELABEL and entry.mode is not Mode.SIMULATED:
        entry.mode = Mode(decision.value)
    elif verdict in (Verdict.EXCLUDE, Verdict.INCLUDE):
        entry.exclusion = reason if verdict is Verdict.EXCLUDE else ""
        entry.decided = True


def _flag_shared_ids(entries: list[RosterEntry]) -> None:
    by_id = defaultdict(list)
    for entry in entries:
        if entry.mode is Mode.REAL:
            by_id[subject_key(entry.stored.record.subject)].append(entry)
    for namesakes in by_id.values():
        for entry in namesakes:
            entry.shares_id = any(other.person != entry.person for other in namesakes)
