"""Writing the tidy tables. A process has one run in memory at a time."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from esbi.analysis.destination import check_destination
from esbi.analysis.dictionary import dictionary_columns
from esbi.analysis.selection import Filters, Selection, select
from esbi.analysis.sinks import LINE_FORMATS, WRITTEN, LineFiles, SqliteFile
from esbi.analysis.tables import Reader, Tally
from esbi.core.errors import DataError
from esbi.core.files import replacing
from esbi.core.progress import Progress, silent
from esbi.study.folder import Study

FORMATS = ("csv", "xlsx", "jsonl", "sqlite")
MANY_EVENTS = 100_000
"""From here on a second process saves more time than it takes to start."""

_Sink = TypeVar("_Sink", LineFiles, SqliteFile)


class Written(NamedTuple):
    files: list[Path]
    runs: int
    notices: list[str]
    """What was left out or is in doubt; show these to the user."""


def export(
    study: Study,
    out: Path,
    format: str = "csv",
    filters: Filters | None = None,
    progress: Progress = silent,
    two_processes: bool = False,
) -> Written:
    """Write the tables into the folder `out`. An older export stays until all are written.

    `two_processes` speeds up a large export, but needs a main module that is safe to import.
    """
    format = format.lower().lstrip(".")
    if format not in FORMATS:
        raise DataError(f"“{format}” is not a format.", f"Give --format {', '.join(FORMATS)}.")
    names = WRITTEN if format in LINE_FORMATS else ["tables"]
    files = {name: out / f"{name}.{format}" for name in names}
    _check(study, out, files)
    selection = select(study, filters or Filters())
    reader = Reader(selection, progress)
    shared = two_processes and sum(entry.stored.length for entry in selection.runs) >= MANY_EVENTS
    out.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        # Not in the system's temporary folder, which may be small, and open to other users.
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix=".partial", dir=out)))
        if format == "xlsx":
            # By way of SQLite, since a workbook is written a whole sheet at a time.
            staged = SqliteFile(scratch / "tables.sqlite")
            _fill(staged, reader, scratch, shared)
            staged.to_workbook(files["tables"], progress)
        else:
            aside = {name: stack.enter_context(replacing(path)) for name, path in files.items()}
            if format == "sqlite":
                _fill(SqliteFile(aside["tables"]), reader, scratch, shared)
            else:
                _fill(LineFiles(aside, format), reader, scratch, shared)
    selection.notice_versions()
    return Written(list(files.values()), reader.tally.runs, selection.notices)


def _check(study: Study, out: Path, files: dict[str, Path]) -> None:
    if out.is_file():
        raise DataError("This is a file.", "Give --out a folder.", out)
    for path in files.values():
        check_destination(study, path)
    for path in filter(Path.exists, files.values()):
        if not files.get("dictionary", path).exists():
            problem = "This file is not part of an earlier export, and would be lost."
            raise DataError(problem, "Move it, or give --out another folder.", path)
        # A file that is open in Excel cannot be replaced; find that out before replacing others.
        path.open("rb+").close()


def _fill(sink: _Sink, reader: Reader, scratch: Path, shared: bool) -> None:
    sink.begin()
    if shared:
        half, part = len(reader.selection.runs) // 2, sink.part(scratch)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
            theirs = other.submit(_write_runs, part, reader.selection, slice(half, None))
            sink.write(reader.run_chunks(share=slice(half)))
            reader.absorb(*theirs.result())
        sink.append(part)
    else:
        sink.write(reader.run_chunks())
    sink.write(reader.material_chunks())
    sink.write([("dictionary", dictionary_columns())])


def _write_runs(
    sink: LineFiles | SqliteFile, selection: Selection, share: slice
) -> tuple[Tally, list[str]]:
    reader = Reader(selection)
    sink.write(reader.run_chunks(share=share))
    return reader.tally, selection.notices
