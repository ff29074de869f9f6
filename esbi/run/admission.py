"""Running subjects in a study: starting, finding and resuming their runs."""

import secrets
from collections.abc import Sequence

from esbi.core.events import Block, Event, Mode, RunRecord, Version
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
from esbi.search.finder import Catalogue
from esbi.search.term_search import TermIndex
from esbi.study.answer_keys import record_key
from esbi.study.builds import load_build
from esbi.study.folder import Study


class Session:
    """A study made ready for subjects. Nothing is stored until a run starts."""

    def __init__(
        self, study: Study, mode: Mode, questions: Sequence[Question] | None = None
    ) -> None:
        """`questions` replaces the study's own, for trying some out."""
        self.study, self.mode = study, mode
        self._questions = questions or require_questions(study)
        self.catalogue = _warmed(Catalogue.of(load_build(study)))
        protocol, material = study.settings.protocol, self.catalogue.material
        for sources in [material.sources, *(each.sources for each in protocol.conditions)]:
            self.catalogue.offered(sources)
        self.version = make_version(protocol, self._questions, material)
        self._log: LogWriter | None = None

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
        return self._logged(record, self.version, self.catalogue, clock, [])

    def resume(self, stored: StoredRun, clock: Clock | None = None) -> Run:
        """Continue with the terms and questions that the run began with."""
        version, catalogue = stored.version(), self.catalogue
        if version.build != catalogue.material.id:
            material = stored.material()
            catalogue = _warmed(Catalogue(material, TermIndex.of(material)))
        past = stored.events()
        return self._logged(stored.record, version, catalogue, clock or SystemClock(), past)

    def close(self) -> None:
        if self._log:
            self._log.close()
            self._log = None

    def _blocks(self, subject: str) -> list[Block]:
        ids = [question.id for question in self._questions]
        return plan_blocks(self.version.protocol, ids, self.catalogue.material.sources, subject)

    def _logged(
        self,
        record: RunRecord,
        version: Version,
        catalogue: Catalogue,
        clock: Clock,
        past: list[Event],
    ) -> Run:
        log = self._log = self._log or LogWriter(station_log(self.study.logs_folder))

        def sink(events: Sequence[Event]) -> None:
            if events[0].seq == len(past):
                # A run begun on another station is copied whole, as each writes only its own log.
                log.add_run(record, version, catalogue.material, [*past, *events])
            else:
                log.append(record.id, events)

        return Run(record, version, catalogue, clock, sink, past)


def _warmed(catalogue: Catalogue) -> Catalogue:
    catalogue.index.warm()
    return catalogue
