"""Bringing stations' logs home. Runs are copied, never files, and no log here is overwritten."""

import secrets
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from esbi.core.build import Build
from esbi.core.errors import EsbiError, LogError, StudyError, explain
from esbi.core.events import Event, Version
from esbi.core.progress import Progress, silent
from esbi.core.words import counted
from esbi.log.reader import LOG_SUFFIX, StoredRun, log_files, read_log
from esbi.log.writer import LogWriter
from esbi.run.roster import NO_REASON, read_roster
from esbi.study.answer_keys import adopt_keys
from esbi.study.builds import is_built, load_build
from esbi.study.decisions import Decision, Verdict, decide, read_decisions
from esbi.study.folder import SETTINGS_FILE, Study
from esbi.study.grades import Asked, adopt_marks, questions_of
from esbi.workflows.withdraw import (
    STAGING_FOLDER,
    erase_withdrawn,
    rearranging_logs,
    record_withdrawal,
    withdrawn_runs,
)

_OUTCOMES = {
    "new": "new",
    "longer": "longer than the copy here",
    "diverging": "different from the copy here (both are kept)",
    "known": "already here",
    "withdrawn": "withdrawn, so left out",
}


@dataclass
class Imported:
    runs: Counter[str] = field(default_factory=Counter)
    """How many were "new", "longer", "diverging", "known" or "withdrawn"."""
    remarks: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def summary(self) -> str:
        counts = [f"{self.runs[key]} {text}" for key, text in _OUTCOMES.items() if self.runs[key]]
        return "\n".join([f"Runs: {'; '.join(counts) or 'none'}.", *self.remarks])


def import_logs(study: Study, paths: Sequence[Path], progress: Progress = silent) -> Imported:
    """Each place is a log, a station's study, or a folder with any number of either in it."""
    files = list(dict.fromkeys(file for place in paths for file in _logs_in(place)))
    imported = Imported()
    stations = _stations(study, files)
    decisions = [each for station in stations for each in _decisions_of(station, imported)]
    leaving = {each.run for each in decisions if each.verdict is Verdict.WITHDRAW}
    with rearranging_logs(study):
        merge = _Merge(study, withdrawn_runs(study) | leaving, imported)
        try:
            for done, file in enumerate(files):
                progress("Importing logs", done / len(files))
                try:
                    merge.add(file)
                except LogError as error:
                    # A failure of our own disk is no fault of one log.
                    if error.file != file:
                        raise
                    imported.failures.append(f"{file}: {error.problem} It was not imported.")
            merge.publish()
        finally:
            shutil.rmtree(merge.staging, ignore_errors=True)
    _adopt(study, decisions, imported)
    runs = read_roster(study).runs
    asked = questions_of(entry.stored.record for entry in runs)
    for station in stations:
        adopt_keys(study, station)
        _adopt_marks(study, station, asked, imported)
    imported.failures += erase_withdrawn(study)
    shared = {entry.stored.record.subject for entry in runs if entry.shares_id}
    imported.remarks += [
        f"Two people have the id “{subject}”. They stay apart unless you link their runs."
        for subject in sorted(shared)
    ]
    return imported


def _logs_in(place: Path) -> list[Path]:
    if not place.exists():
        raise StudyError("There is no such file or folder.", "Check its name.", place)
    if not (files := log_files(place) if place.is_dir() else [place]):
        remedy = f"Choose a station's copy of the study, or its files that end in {LOG_SUFFIX}."
        raise StudyError("There are no logs here.", remedy, place)
    return [file.resolve() for file in files]


def _stations(study: Study, files: Sequence[Path]) -> list[Path]:
    """The other copies of the study that the logs lie in."""
    folders = {file.parent.parent for file in files if file.parent.name == study.logs_folder.name}
    return sorted(f for f in folders - {study.folder.resolve()} if (f / SETTINGS_FILE).is_file())


def _decisions_of(station: Path, imported: Imported) -> list[Decision]:
    try:
        roster = read_roster(opened := Study.open(station))
        imported.remarks += [f"At {station}: {notice}" for notice in roster.notices]
        return [each for decision in read_decisions(opened) for each in roster.by_run_id(decision)]
    except (EsbiError, OSError) as error:
        imported.failures.append(f"{explain(error)} This station's notes were not imported.")
        return []


def _adopt(study: Study, decisions: Sequence[Decision], imported: Imported) -> None:
    """Take over what was noted, decided or withdrawn at the stations."""
    here = {entry.stored.record.id: entry.stored.record for entry in read_roster(study).runs}
    # Counted, since a run may be excluded, included, and excluded again for the same reason.
    made = Counter(
        (run_id, verdict, value, reason or NO_REASON)
        for run_id, verdict, value, reason, _ in read_decisions(study)
    )
    gone = withdrawn_runs(study)
    met: Counter[tuple[object, ...]] = Counter()
    # Stations that were copied from one another hold the same decisions.
    for run_id, verdict, value, given, _ in dict.fromkeys(decisions):
        reason = given or NO_REASON
        met[key := (run_id, verdict, value, reason)] += 1
        if verdict is Verdict.WITHDRAW and run_id not in gone:
            gone.add(run_id)
            record_withdrawal(study, run_id)
            if record := here.pop(run_id, None):
                imported.remarks.append(f"“{record.subject}” withdrew at a station, and is erased.")
        elif run_id in here and met[key] > made[key]:
            decide(study, run_id, verdict, reason, value)


def _adopt_marks(study: Study, station: Path, asked: Asked, imported: Imported) -> None:
    try:
        added = adopt_marks(study, Study.open(station), asked)
    except (EsbiError, OSError) as error:
        imported.failures.append(f"{explain(error)} Not all this station's grades were imported.")
    else:
        imported.remarks += [
            f"Grades: {counted(marks, 'new mark')} by {grader}, from {station.name}."
            for grader, marks in added.items()
        ]


class _Merge:
    """Collects the runs that add something in a folder, which one rename puts into logs/."""

    def __init__(self, study: Study, withdrawn: set[str], imported: Imported) -> None:
        self._study, self._withdrawn, self._gathered = study, withdrawn, imported
        self.staging = study.folder / STAGING_FOLDER
        self._builds: dict[str, Build] = {}
        self._copies: dict[str, list[StoredRun]] = defaultdict(list)
        for file in log_files(study.logs_folder):
            # A damaged log here is one that an import may make good.
            with suppress(LogError):
                for run in read_log(file):
                    self._copies[run.record.id].append(run)

    def add(self, file: Path) -> None:
        """Everything is read before anything is written, so a log counts whole or not at all."""
        outcomes: Counter[str] = Counter()
        wanted = []
        for run in read_log(file):
            events = run.events()
            outcomes[outcome := self._outcome(run, events)] += 1
            if outcome not in ("known", "withdrawn"):
                version = run.version()
                if version.build not in self._builds:
                    self._builds[version.build] = run.build()
                wanted.append((run, version, events))
        if outcomes.keys() == {"new"} and not any(self._belongs(*each[:2]) for each in wanted):
            raise LogError("Its terms and questions are another study's.", "", file)
        if wanted:
            with LogWriter(self._free_name(file)) as log:
                for run, version, events in wanted:
                    log.add_run(run.record, version, self._builds[version.build], events)
                    self._copies[run.record.id].append(run)
        self._gathered.runs += outcomes

    def publish(self) -> None:
        if self.staging.exists():
            name = f"imported-{datetime.now(UTC):%Y-%m-%d}-{secrets.token_hex(3)}"
            self.staging.rename(self._study.logs_folder / name)

    def _outcome(self, run: StoredRun, events: list[Event]) -> str:
        if run.record.id in self._withdrawn:
            return "withdrawn"
        copies = [copy.events() for copy in self._copies[run.record.id]]
        if any(copy[: len(events)] == events for copy in copies):
            return "known"
        if all(events[: len(copy)] == copy for copy in copies):
            return "longer" if copies else "new"
        return "diverging"

    def _belongs(self, run: StoredRun, version: Version) -> bool:
        study = self._study
        asked = {question.question for question in version.questions}
        return (
            any(key.stem == run.record.answer_key for key in study.records_folder.glob("*/*"))
            or any(question.question in asked for question in study.all_questions())
            or (is_built(study) and load_build(study).build.id == version.build)
        )

    def _free_name(self, file: Path) -> Path:
        number = len(list(self.staging.glob(f"*{LOG_SUFFIX}"))) + 1
        return self.staging / f"{number}-{file.stem}{LOG_SUFFIX}"
