"""This checkout against an earlier release, side by side on one study, as a Markdown table.

python -m experiments.benchmarks.against_release RELEASE_FOLDER STUDY [--only PART ...]

Each side works on a copy of the study, which it builds itself. A command is timed from process
start to exit, a Python call after its imports, and the studio from the button to the result. Both
sides analyse the same log, which the release simulates.

Each side's Python calls and studio run this file too, so it uses only names that 1.0.0 has.
"""

import argparse
import csv
import gc
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

PARTS = ("rebuild", "terms", "commands", "results")
_INTERFACES = ("command", "Python", "studio")
_KINDS = ("reword", "head", "exclude", "place")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


def _cost(action: Callable[[], object]) -> Cost:
    def clocks() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    before = clocks()
    action()
    return Cost(*(end - start for start, end in zip(before, clocks(), strict=True)))


class Side(NamedTuple):
    checkout: Path
    scratch: Path
    environment: dict[str, str]

    @property
    def study(self) -> Path:
        return self.scratch / "study"

    def python(self, *arguments: object) -> str:
        own = {
            "PYTHONPATH": str(self.scratch / "code"),
            "ESBI_DATA_DIR": str(self.scratch / "data"),
        }
        words = [sys.executable, "-P", *map(str, arguments)]
        with tempfile.TemporaryFile() as out:
            done = subprocess.run(
                words,
                stdout=out,
                stderr=subprocess.PIPE,
                cwd=self.scratch,
                env=self.environment | own,
            )
            if done.returncode:
                sys.exit(f"{' '.join(words)} failed in {self.checkout}:\n{done.stderr.decode()}")
            out.seek(0)
            return out.readline(10_000).decode(errors="replace")

    def command(self, words: str, on: str = "study") -> Cost:
        name, dashes, options = words.partition(" --")
        arguments = [*name.split(), on, *(dashes + options).split()]
        return _cost(lambda: self.python("-m", "esbi", *arguments))

    def inside(self, job: str) -> Any:
        return json.loads(self.python(__file__, "--inside", job, self.study))

    def timed(self, job: str) -> Cost:
        return Cost(*self.inside(job))

    def rebuild(self, interface: str, correction: list[str]) -> Cost:
        (self.study / "records").mkdir(exist_ok=True)
        with (self.study / "records/corrections.csv").open("a", encoding="utf-8") as file:
            header = [] if file.tell() else [["action", "target", "value"]]
            csv.writer(file).writerows([*header, correction])
        return self.command("build") if interface == "command" else self.timed(f"build {interface}")

    def fresh(self, words: str, out: str) -> Cost:
        shutil.rmtree(self.scratch / out, ignore_errors=True)
        return self.command(f"{words} --out {out}")


Measure = Callable[[Side], Cost]


def _rebuilds(old: Side, new: Side) -> Iterator[tuple[str, Measure]]:
    """Each correction is new, and changes a term that has contexts."""
    targets = iter(new.inside("targets"))
    for kind in _KINDS:
        for interface in _INTERFACES:
            term, entry, page = next(targets)
            value = {"reword": f"usual {term}", "head": term.split()[0], "place": page}
            correction = [kind, entry if kind == "reword" else term, value.get(kind, "")]
            rebuild = partial(Side.rebuild, interface=interface, correction=correction)
            yield f"Rebuild after “{kind}”, {interface}", rebuild


def _terms(old: Side, new: Side) -> Iterator[tuple[str, Measure]]:
    yield "List the terms, command", lambda side: side.command("terms")
    yield "List the terms as JSON, command", lambda side: side.command("terms --json")
    yield "List the terms, Python", lambda side: side.timed("terms Python")
    yield "Open the study with its terms, studio", lambda side: side.timed("open studio")


def _commands(old: Side, new: Side) -> Iterator[tuple[str, Measure]]:
    yield "Check", lambda side: side.command("check")
    yield "Load and search once", lambda side: side.command("search --substring ing")
    yield "Evaluate", lambda side: side.command("evaluate")
    yield "Pack", lambda side: side.fresh("pack", "station")


def _results(old: Side, new: Side, subjects: int) -> Iterator[tuple[str, Measure]]:
    def simulate(side: Side) -> Cost:
        shutil.rmtree(side.study / "logs", ignore_errors=True)
        return side.command(f"simulate --subjects {subjects} --prefer=HUM=4")

    def import_logs(side: Side) -> Cost:
        side.fresh("pack", "station")
        return side.command("import -- study/logs", on="station")

    yield f"Simulate {subjects} subjects", simulate
    shutil.rmtree(new.study / "logs")
    for name in ("logs", "records/answer_keys"):
        shutil.copytree(old.study / name, new.study / name, dirs_exist_ok=True)
    yield "Import their log", import_logs
    yield "Report", lambda side: side.command("report --include=simulated --out report.html")
    for format in ("csv", "jsonl", "sqlite", "xlsx")[: 4 if subjects <= 50 else 3]:
        words = f"export --include=simulated --format={format}"
        yield f"Export as {format.upper()}", partial(Side.fresh, words=words, out="tables")
    if subjects <= 50:
        yield "Export as XLSX, Python", lambda side: side.timed("xlsx Python")
    sheet = "grades export --include=simulated --grader=A --out"
    yield "Collect answers to grade", lambda side: side.command(f"{sheet} {time.time_ns()}.csv")


def _row(title: str, measure: Measure, sides: tuple[Side, Side], rounds: int) -> None:
    """The sides take turns, so that a busy moment falls on both."""
    turns = [[measure(side) for side in sides] for _ in range(rounds)]
    old, new = (
        Cost(*map(statistics.median, zip(*costs, strict=True)))
        for costs in zip(*turns, strict=True)
    )
    cells = (f"{a:.2f} | {b:.2f} | {a / b:.2f} |" for a, b in zip(old, new, strict=True))
    print(f"| {title} |", *cells, flush=True)


def main() -> None:
    from experiments.real_window import virtual_display

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("study", type=Path)
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--subjects", type=int, default=25, help="XLSX is timed up to 50")
    parser.add_argument("--rounds", type=int, default=1, help="for a median; builds have one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, virtual_display() as display:
        sides = old, new = (
            Side(options.release.resolve(), Path(name, "old"), {**os.environ, **display}),
            Side(Path(__file__).parents[2], Path(name, "new"), {**os.environ, **display}),
        )
        for side in sides:
            ignored = shutil.ignore_patterns("logs", "records", "build")
            shutil.copytree(options.study, side.study, ignore=ignored)
            # Compiled, as an installed copy is.
            for part in ("esbi", "resources"):
                shutil.copytree(side.checkout / part, side.scratch / "code" / part)
            side.python("-m", "compileall", "-q", "code")
        print("| Seconds | Release | Now | Ratio | Release, CPU | Now, CPU | Ratio, CPU |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        _row("First build", lambda side: side.command("build"), sides, 1)
        parts = _rebuilds, _terms, _commands, partial(_results, subjects=options.subjects)
        for part, measures in zip(PARTS, parts, strict=True):
            for title, measure in measures(old, new) if part in options.only else ():
                _row(title, measure, sides, 1 if part == "rebuild" else options.rounds)


def _inside(job: str, folder: Path) -> object:
    """Done by either side, in a process of its own."""
    if job.endswith("studio"):
        return _in_the_studio(job, folder)
    from esbi import api

    if job == "targets":
        rows = api.terms(folder).query("entries.str.len() > 0 and term.str.contains(' ')")
        page = rows["pages"].iloc[0][0]
        chosen = rows.iloc[1 :: max(len(rows) // 20, 1)].itertuples()
        return [(row.term, row.entries[0], page) for row in chosen]
    calls = {
        "build Python": lambda: api.build(folder),
        "terms Python": lambda: api.terms(folder),
        "xlsx Python": lambda: api.export(folder, "workbook", "xlsx", include="simulated"),
    }
    return _cost(calls[job])


def _in_the_studio(job: str, folder: Path) -> Cost:
    from PySide6.QtCore import QEventLoop, QObject, QTimer

    from esbi.cli.main import NEW_OBJECTS_PER_COLLECTION
    from esbi.gui.studio.tasks import Task
    from esbi.gui.studio.window import StudioWindow
    from esbi.gui.theme import application

    def settle(action: Callable[[], object]) -> None:
        action()
        loop, poll = QEventLoop(), QTimer(interval=20)
        poll.timeout.connect(lambda: any(t.busy for t in window.findChildren(Task)) or loop.quit())
        poll.start()
        loop.exec()

    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    qt, window = application(), StudioWindow()
    settle(window.show)
    cost = _cost(lambda: settle(lambda: window.open_study(folder)))
    # Found by what it holds, since its name differs between releases.
    (open_study,) = [
        each
        for each in window.findChildren(QObject)
        if hasattr(each, "current") and hasattr(each, "build")
    ]
    if job == "build studio":
        cost = _cost(lambda: settle(open_study.build))
    assert open_study.current
    window.close()
    qt.shutdown()
    return cost


if __name__ == "__main__":
    if sys.argv[1:2] == ["--inside"]:
        print(json.dumps(_inside(sys.argv[2], Path(sys.argv[3]))))
    else:
        main()
