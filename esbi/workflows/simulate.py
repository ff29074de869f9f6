"""Putting simulated subjects through a study."""

import re
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from esbi.core.events import Event, Mode, RunRecord
from esbi.core.files import replacing
from esbi.core.progress import Progress, silent
from esbi.log.reader import LOG_SUFFIX, log_files, read_logs
from esbi.log.writer import LogWriter
from esbi.run.admission import Admission
from esbi.run.clock import ManualClock
from esbi.run.run import Run
from esbi.simulate.subject import Look, SimulatedSubject
from esbi.simulate.taste import Taste
from esbi.study.folder import Study
from esbi.study.questions import answer_pages

_STATION = "simulated"
_SUBJECT = re.compile(r"SIM(\d+)")


class SimulatedRun(NamedTuple):
    record: RunRecord
    events: list[Event]
    looks: list[Look]


class Simulation(NamedTuple):
    log: Path
    subjects: list[str]
    earlier: int
    """How many simulated runs the study had already."""


def simulate(
    study: Study,
    subjects: int = 25,
    seed: int = 0,
    prefer: Sequence[str] = (),
    sd: float = 0,
    term_sd: float = 0,
    progress: Progress = silent,
) -> Simulation:
    """Add simulated runs to the study, in a log of their own. `prefer` holds texts like "HUM=4".

    Subjects are numbered on from the study's last simulated one, and each one's behaviour comes
    from the seed and that number: the same seed twice never adds the same subject twice.
    """
    admission = Admission(study, Mode.SIMULATED)
    build = admission.finder.build
    taste = Taste.parse(prefer, sd, build.sources, term_sd)
    earlier = _simulated_numbers(study)
    first = max(earlier, default=0) + 1
    path = study.logs_folder / f"{_STATION}-{secrets.token_hex(4)}{LOG_SUFFIX}"
    names: list[str] = []
    with replacing(path) as aside, LogWriter(aside) as log:
        for run in simulated_runs(admission, taste, seed, range(first, first + subjects)):
            log.add_run(run.record, admission.version, build, run.events)
            names.append(run.record.subject)
            progress("Simulating subjects", len(names) / subjects)
    return Simulation(path, names, len(earlier))


def simulated_runs(
    admission: Admission, taste: Taste, seed: int, numbers: range
) -> Iterator[SimulatedRun]:
    """Whole runs, held in memory."""
    book = admission.finder.build.book
    pages = {
        question.id: answer_pages(question, book)[0] for question in admission.study.questions()
    }
    for number in numbers:
        clock = ManualClock()
        record = admission.new_record(f"SIM{number:03}", _STATION, clock.read().utc)
        events: list[Event] = []
        run = Run(record, admission.version, admission.finder, clock, events.extend)
        subject = SimulatedSubject(run, clock, taste, pages, seed, number)
        yield SimulatedRun(record, events, subject.take_part())


def _simulated_numbers(study: Study) -> list[int]:
    runs, _ = read_logs(log_files(study.logs_folder))
    names = (run.record.subject for run in runs if run.record.mode is Mode.SIMULATED)
    return [int(match[1]) for name in names if (match := _SUBJECT.fullmatch(name))]
