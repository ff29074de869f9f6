"""Jobs that must leave the old state or the new one, wherever they are killed."""

import random
import shutil
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from esbi.analysis.export import export
from esbi.analysis.selection import Filters
from esbi.run.roster import read_roster
from esbi.search.finder import TermFinder
from esbi.search.query import Query
from esbi.study.builds import load_build
from esbi.study.folder import Study
from esbi.study.questions import write_questions
from esbi.workflows.build import build_study
from esbi.workflows.import_runs import import_logs
from esbi.workflows.pack import pack_study
from esbi.workflows.simulate import simulate
from experiments.faults.killing import killed


class Job(NamedTuple):
    prepare: Callable[[Study], object]
    work: Callable[[Study], object]
    state: Callable[[Study], object]


def _change_terms(study: Study) -> None:
    terms = study.settings.terms.model_copy(update={"sources": ["HS"]})
    study.saved_with(study.settings.model_copy(update={"terms": terms}))
    shutil.rmtree(study.cache_folder)


def _terms(study: Study) -> object:
    finder = TermFinder(load_build(study).build)
    return finder.build.id, finder.index.search(Query("e", substring=True)).tolist()


def _use_a_station(study: Study) -> None:
    station = pack_study(study, study.folder.parent / "station")
    for seed in range(3):
        simulate(station, subjects=2, seed=seed)


def _runs(study: Study) -> object:
    roster = read_roster(study)
    return sorted(entry.stored.length for entry in roster.runs), roster.failures


def _save_settings(study: Study) -> None:
    study.saved_with(study.settings.model_copy(update={"title": "Saved"}))


def _export(study: Study, subjects: tuple[str, ...] = ()) -> None:
    export(study, study.folder / "out", "csv", Filters(["simulated"], subjects))


def _export_one(study: Study) -> None:
    simulate(study, subjects=3)
    _export(study, ("SIM001",))


def _exported(study: Study) -> object:
    """A kill in the swap leaves the new export in a folder of its own."""
    folder = next((study.folder / "out").glob("whole-export-*"), study.folder / "out")
    return {file.name: file.read_bytes() for file in folder.glob("[!.]*")}


JOBS = {
    "build": Job(_change_terms, build_study, _terms),
    "import": Job(
        _use_a_station, lambda study: import_logs(study, [study.folder.parent / "station"]), _runs
    ),
    "save settings": Job(lambda study: None, _save_settings, lambda study: study.settings),
    "save questions": Job(
        lambda study: None,
        lambda study: write_questions(study.questions_file, study.questions()[1:]),
        Study.questions,
    ),
    "export": Job(_export_one, _export, _exported),
}


def _work(pipe: Connection, name: str, folder: Path) -> None:
    study, start = Study.open(folder), time.monotonic()
    pipe.send(None)
    JOBS[name].work(study)
    pipe.send(time.monotonic() - start)


def kill_job(name: str, study: Study, scratch: Path, kills: int) -> tuple[int, int]:
    """Return how often the old state was left, and how often the new."""
    job, rng = JOBS[name], random.Random(0)
    before, folder = shutil.copytree(study.folder, scratch / "before"), scratch / "study"
    job.prepare(Study.open(before))
    shutil.copytree(before, folder)
    _, seconds = killed(_work, (name, folder), after=600)
    old, new = job.state(Study.open(before)), job.state(Study.open(folder))
    assert old != new, "The job changes nothing."
    left_old = 0
    for _ in range(kills):
        shutil.rmtree(folder)
        shutil.copytree(before, folder)
        # Most kills go near the end, where files are swapped.
        killed(_work, (name, folder), after=seconds * 1.1 * rng.random() ** 0.4)
        state = job.state(Study.open(folder))
        assert state in (old, new), f"A kill during “{name}” left neither state."
        if state == old:
            left_old += 1
            killed(_work, (name, folder), after=600)
            assert job.state(Study.open(folder)) == new, "The job cannot be done again."
    return left_old, kills - left_old
