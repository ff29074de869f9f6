"""Running subjects in a study: starting, finding and resuming their runs."""

import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from esbi.core.errors import EsbiError, LogError, Withdrawn
from esbi.core.events import Block, Event, FrontEnd, Mode, RunRecord, Version
from esbi.core.protocol import QUESTIONNAIRES, Question
from esbi.log.reader import StoredRun
from esbi.log.station import station_id, station_log
from esbi.log.writer import LogWriter
from esbi.run.clock import Clock, SystemClock
from esbi.run.plan import plan_blocks, subject_key
from esbi.run.printed_lines import printed_lines
from esbi.run.readiness import require_pictures, require_printed_indexes, require_questions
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
        require_pictures(study, build)
        if build.book.layout.sheets:
            # So that no subject waits for the PDF to be opened.
            from esbi.run.sheets import PrintedSheet

            PrintedSheet(study.pictures_folder, build.book.layout.sheets[0]).image(100)
        if questions:
            protocol = protocol.model_copy(update={when: [] for when in QUESTIONNAIRES})
        for sources in [build.sources, *(each.sources for each in protocol.conditions)]:
            self.finder.offered(sources)
        require_printed_indexes(study, build)
        for condition in protocol.conditions:
            if condition.interface == "printed":
                printed_lines(self.finder.listing, *condition.sources)
            elif condition.interface == "fulltext":
                self.finder.text.respelled("warming up")
        self.version = make_version(protocol, self._questions, build, front_end)
        self._log: LogWriter | None = None
        self._finders = {build.id: self.finder}
        self._decided: tuple[object, dict[str, Verdict]] = None, {}

    def check_id(self, subject: str) -> None:
        """Raise if the design cannot place a subject with this id."""
        self._blocks(subject)

    def new_record(
        self, subject: str, station: str, started: str, turn: int | None = None
    ) -> RunRecord:
        return RunRecord(
            # The letter keeps a spreadsheet from reading an id as a number.
            id=f"r{secrets.token_hex(6)}",
            subject=subject.strip(),
            station=station,
            mode=self.mode,
            started=started,
            version=self.version.id,
            answer_key=record_key(self.study, self._questions),
            blocks=self._blocks(subject, turn),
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

    def start(self, subject: str, clock: Clock | None = None, turn: int | None = None) -> Run:
        """Begin a run in this station's log, once the subject has consented."""
        clock = clock or SystemClock()
        record = self.new_record(subject, station_id(), clock.read().utc, turn)
        return self._logged(record, self.version, self.finder, clock, [])

    def resume(self, stored: StoredRun, clock: Clock | None = None) -> Run:
        """Continue with the terms and questions that the run began with."""
        version = self.version if stored.record.version == self.version.id else stored.version()
        if version.build not in self._finders:
            self._finders[version.build] = _warmed(TermFinder(stored.build()))
        finder, past = self._finders[version.build], stored.events()
        return self._logged(
            stored.record, version, finder, clock or SystemClock(), past, stored.file
        )

    @property
    def log(self) -> LogWriter:
        self._log = self._log or LogWriter(station_log(self.study.logs_folder))
        return self._log

    def save_together(self, runs: Sequence[tuple[Run, int]]) -> None:
        """Save holding runs in one commit, each with the number of its browser's last action."""
        held = [run.unsaved for run, _ in runs]
        try:
            with self.log.transaction():
                for run, number in runs:
                    run.save()
                    self.log.note_action(run.state.record.id, number)
        except BaseException as error:
            for (run, _), events in zip(runs, held, strict=True):
                run.unsaved = events
                run.halt = run.halt or (error if isinstance(error, LogError) else None)
            if not isinstance(error, LogError):
                raise

    def withdrawn(self) -> set[str]:
        return {run for run, verdict in self.verdicts().items() if verdict is Verdict.WITHDRAW}

    def verdicts(self) -> dict[str, Verdict]:
        """Who is excluded, included or withdrawn. Cheap enough to ask before every commit."""
        # Records that cannot be read just now are no reason to stop a subject.
        with suppress(EsbiError, OSError), os.scandir(self.study.records_folder) as entries:
            stats = [each.stat() for each in entries if each.is_file()]
            if (stamp := [(s.st_mtime_ns, s.st_size) for s in stats]) != self._decided[0]:
                kinds = Verdict.EXCLUDE, Verdict.INCLUDE, Verdict.WITHDRAW
                found = [each for each in read_decisions(self.study) if each.verdict in kinds]
                found.sort(key=lambda each: each.verdict is Verdict.WITHDRAW)
                self._decided = stamp, {each.run: each.verdict for each in found}
        return self._decided[1]

    def close(self) -> None:
        if self._log:
            self._log.close()
            self._log = None

    def _blocks(self, subject: str, turn: int | None = None) -> list[Block]:
        ids = [question.id for question in self._questions]
        # Simulated subjects have nothing to hide, and their seed must decide all that they do.
        secret = "" if self.mode is Mode.SIMULATED else self.study.settings.questions.order_key
        sources = self.finder.build.sources
        return plan_blocks(self.version.protocol, ids, sources, subject, turn, secret)

    def _logged(
        self,
        record: RunRecord,
        version: Version,
        finder: TermFinder,
        clock: Clock,
        past: list[Event],
        source: Path | None = None,
    ) -> Run:
        log, first = self.log, len(past)
        # Not kept for a run that is here already: a server holds hundreds.
        to_copy = [] if source == log.path else past

        def sink(events: Sequence[Event]) -> None:
            if record.id in self.withdrawn():
                raise Withdrawn
            if events[0].seq == first and source != log.path:
                # A run begun on another station is copied whole, as each writes only its own log.
                log.add_run(record, version, finder.build, [*to_copy, *events])
            else:
                log.append(record.id, events)

        holding = self.front_end is FrontEnd.BROWSER
        return Run(record, version, finder, clock, sink, past, holding)


def _warmed(finder: TermFinder) -> TermFinder:
    finder.index.warm()
    return finder
