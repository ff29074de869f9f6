"""Simulating, reporting and exporting, each from process start to exit.

python -m experiments.benchmarks.analysis DATA_FOLDER [--all-formats]

The study is experiments/woodworth. The larger logs hold its 25 simulated runs many times over,
each copy under an id of its own.
"""

import argparse
import math
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from experiments.benchmarks.cost import Cost, measure

SUBJECTS = 25
MANY_EVENTS = 1_000_000

_FRAMES = "import sys; from esbi import api; api.tables(sys.argv[1], include='simulated')"
_FIGURES = "import sys; from esbi import api; api.figures(sys.argv[1], include='simulated')"


def _count(log: Path, table: str) -> int:
    with closing(sqlite3.connect(log)) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def _multiply(log: Path, copies: range) -> None:
    with closing(sqlite3.connect(log)) as db, db:
        db.execute("CREATE TEMP TABLE first AS SELECT * FROM runs WHERE id NOT LIKE '%-%'")
        for copy in copies:
            db.execute(
                "INSERT INTO runs SELECT id || :copy, subject || :copy, station, mode, started,"
                " version, answer_key, blocks, front_end, last_action FROM first",
                {"copy": f"-{copy}"},
            )
            db.execute(
                "INSERT INTO events SELECT run || ?, seq, kind, utc, t, stage, question, data"
                " FROM events WHERE run IN (SELECT id FROM first)",
                [f"-{copy}"],
            )


def _costs(book: Path, scratch: Path, all_formats: bool) -> Iterator[tuple[str, str, Cost]]:
    study = shutil.copytree(Path(__file__).parents[1] / "woodworth", scratch / "study")
    shutil.copy(book, study)
    measure("-m", "esbi", "build", study)
    simulating = measure("-m", "esbi", "simulate", study, "--subjects", SUBJECTS, "--prefer=HUM=4")
    (log,) = study.glob("logs/*.sqlite")

    def size() -> str:
        return f"{_count(log, 'runs'):,} runs, {_count(log, 'events'):,} events"

    def command(name: str, out: str, *options: str) -> tuple[str, str, Cost]:
        arguments = name, study, "--out", scratch / out, "--include=simulated", *options
        return f"`{' '.join(['esbi', name, *options])}`", size(), measure("-m", "esbi", *arguments)

    yield "`esbi simulate`", size(), simulating
    yield command("report", "report.html")
    yield "`api.figures`", size(), measure("-c", _FIGURES, study)
    yield command("export", "tables")
    if all_formats:
        yield command("export", "tables", "--format", "xlsx")
    copies = math.ceil(MANY_EVENTS / _count(log, "events"))
    _multiply(log, range(1, 10))
    yield command("report", "report.html")
    yield "`api.tables`", size(), measure("-c", _FRAMES, study)
    _multiply(log, range(10, copies))
    yield command("export", "tables")
    if all_formats:
        yield command("export", "tables", "--format", "sqlite")
        yield command("export", "tables", "--format", "jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--all-formats", action="store_true", help="takes a few minutes")
    arguments = parser.parse_args()
    book = arguments.data / "books/woodworth-psychology/31382-0.txt"
    print("| Task | Log | Wall | CPU | Peak memory |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for task, size, cost in _costs(book, Path(scratch), arguments.all_formats):
            times = f"{cost.seconds:.1f} s | {cost.cpu_seconds:.1f} s"
            print(f"| {task} | {size} | {times} | {cost.megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
