"""Running subjects in a study: starting, finding and resuming their runs."""

import os
import secrets
from collections.abc import Sequence
from contextlib import suppress

from esbi.core.errors import EsbiError, Withdrawn
from esbi.core.events import Block, Event, FrontEnd, Mode, RunRecord, Version
from esbi.core.protocol import Question
from esbi.log.reader import StoredRun
from esbi.log.station import station_id, station_log
from esbi.log.writer import LogWriter
from esbi.run.clock import Clock, SystemClock
from esbi.run.plan import plan_blocks, subject_key
from esbi.run.readiness import require_questions
from esbi.run.roster import read_roster
from esbi.run.run import Run
from esbi.run.version import make_version
from esbi.search.finder import TermFinder
from esbi.study.answer_keys import record_key
from esbi.study.builds import load_build
from esbi.study.decisions import Verdict, read_decisions
from esbi.study.folder import Study


class Admission:
    """A study made ready for subjects. Nothing is stored until a run starts."""

    def __init__(
        self,
        study: Study,
        mode: Mode,
        questions: Sequence[Question] | None = None,
        front_end: FrontEnd = FrontEnd.WINDOW,
    ) -> None:
        """`questions` replaces the study's own, for trying some out with no questionnaires."""
        self.study, self.mode, self.front_end = study, mode, front_end
        self._questions = questions or require_questions(study)
        self.finder = _warmed(TermFinder(load_build(study).build))
        protocol, build = study.settings.protocol, self.finder.build
        if questions:
            protocol = protocol.model_copy(update={"before": [], "after": []})
        for sources in [build.sources, *(each.sources for each in protocol.conditions)]:
            self.finder.offered(sources)
        self.version = make_version(protocol, self._questions, build)
        self._log: LogWriter | None = None
        self._withdrawals: tuple[object, set[str]] = None, set()

    def check_id(self, subject: str) -> None:
        """Raise if the design cannot place a subject with this id."""
        self._blocks(subject)

    def new_record(self, subject: str, station: str, started: str) -> RunRecord:
        return RunRecord(
            # The letter keeps a spreadsheet from reading an id as a number.
            id=f"r{secrets.token_hex(6)}",
            subject=subject.strip(),
            station=station,
            mode=self.mode,
            started=started,
            version=self.version.id,
            answer_key=record_key(self.study, self._questions),
            blocks=self._blocks(subject),
            front_end=self.front_end,
        )

    def earlier_run(self, subject: str) -> StoredRun | None:
        """The latest run, on any station whose log is here, that has this id."""
        runs = [
            entry.stored
            for entry in read_roster(self.study).runs
            if entry.mode is self.mode
            and subject_key(entry.stored.record.subject) == subject_key(subject)
        ]
        return runs[-1] if runs else None

    def start(self, subject: str, clock: Clock | None = None) -> Run:
        """Begin a run in this station's log, once the subject has consented."""
        clock = clock or SystemClock()
        record = self.new_record(subject, station_id(), clock.read().utc)
        return self._logged(record, self.version, self.finder, clock, [])

    def resume(self, stored: StoredRun, clock: Clock | None = None) -> Run:
        """Continue with the terms and questions that the run began with."""
        version, finder = stored.version(), self.finder
        if version.build != finder.build.id:
            build = stored.build()
            finder = _warmed(TermFinder(build))
        past = stored.events()
        return self._logged(stored.record, version, finder, clock or SystemClock(), past)

    def withdrawn(self) -> set[str]:
        """The runs withdrawn so far. Cheap enough to ask before every commit."""
        # Records that cannot be read just now are no reason to stop a subject.
        with suppress(EsbiError, OSError), os.scandir(self.study.records_folder) as files:
            stamp = [(file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in files]
            if stamp != self._withdrawals[0]:
                decisions = read_decisions(self.study)
                self._withdrawals = (
                    stamp,
                    {d.run for d in decisions if d.verdict is Verdict.WITHDRAW},
                )
        return self._withdrawals[1]

    def close(self) -> None:
        if self._log:
            self._log.close()
            self._log = None

    def _blocks(self, subject: str) -> list[Block]:
        ids = [question.id for question in self._questions]
        return plan_blocks(self.version.protocol, ids, self.finder.build.sources, subject)

    def _logged(
        self,
        record: RunRecord,
        version: Version,
        finder: TermFinder,
        clock: Clock,
        past: list[Event],
    ) -> Run:
        log = self._log = self._log or LogWriter(station_log(self.study.logs_folder))

        def sink(events: Sequence[Event]) -> None:
            if record.id in self.withdrawn():
                raise Withdrawn("The subject has been withdrawn.")
            if events[0].seq == len(past):
                # A run begun on another station is copied whole, as each writes only its own log.
                log.add_run(record, version, finder.build, [*past, *events])
            else:
                log.append(record.id, events)

        return Run(record, version, finder, clock, sink, past)


def _warmed(finder: TermFinder) -> TermFinder:
    finder.index.warm()
    return finder
