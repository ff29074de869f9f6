"""Writing the tidy tables. A process has one run in memory at a time."""

import multiprocessing
import os
import secrets
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from esbi.analysis.destination import check_destination
from esbi.analysis.dictionary import dictionary_columns
from esbi.analysis.selection import Filters, Selection, select
from esbi.analysis.sinks import LINE_FORMATS, WRITTEN, LineFiles, SqliteFile
from esbi.analysis.tables import Reader, Tally
from esbi.core.errors import DataError
from esbi.core.files import flush_folder, flush_to_disk
from esbi.core.progress import Progress, silent
from esbi.study.folder import Study

FORMATS = ("csv", "xlsx", "jsonl", "sqlite")
MANY_EVENTS = 100_000
"""From here on a second process saves more time than it takes to start."""

_SCRATCH = ".partial-export-"
_WHOLE = "whole-export-"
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
    for left_by_a_crash in out.glob(f"{_SCRATCH}*"):
        shutil.rmtree(left_by_a_crash, ignore_errors=True)
    # Not in the system's temporary folder, which may be small, and open to other users.
    with TemporaryDirectory(prefix=_SCRATCH, dir=out) as folder:
        scratch = Path(folder)
        (made := scratch / "made").mkdir()
        aside = {name: made / path.name for name, path in files.items()}
        if format in LINE_FORMATS:
            _fill(LineFiles(aside, format), reader, scratch, shared)
        else:
            # A workbook too goes by way of SQLite, since it is written a whole sheet at a time.
            staged = SqliteFile((scratch if format == "xlsx" else made) / "tables.sqlite")
            _fill(staged, reader, scratch, shared)
            if format == "xlsx":
                staged.to_workbook(aside["tables"], progress)
        _swap(made, out)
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


def _swap(made: Path, out: Path) -> None:
    """Put the files of the folder `made` into `out`, so that a kill leaves one export whole.

    No system replaces several files in one step, and `out` itself must stay, with the user's other
    files. So the new export waits whole in a folder of its own until all its files are in `out`.
    """
    scratch = made.parent
    # The dictionary, by which `_check` knows an export, is the last to go and the first to come.
    names = sorted(_names(made), key=lambda name: (name.startswith("dictionary"), name))
    for name in names:
        flush_to_disk(made / name)
    if len(names) == 1:
        (made / names[0]).replace(out / names[0])
        flush_folder(out)
        return
    for name in names:
        try:
            os.link(made / name, scratch / name)
        except OSError:
            # A memory stick has no links.
            flush_to_disk(shutil.copyfile(made / name, scratch / name))
    flush_folder(made)
    made.replace(out / f"{_WHOLE}{secrets.token_hex(4)}")
    flush_folder(out)
    # Every old file goes before a new one comes, so two exports are never mixed.
    for name in names:
        if (out / name).exists():
            (out / name).replace(scratch / f"old-{name}")
    for name in reversed(names):
        (scratch / name).replace(out / name)
    flush_folder(out)
    for whole in list(out.glob(_WHOLE + "[0-9a-f]" * 8)):
        _discard(whole, names, scratch)


def _discard(whole: Path, names: list[str], scratch: Path) -> None:
    """In one step, unless the folder also holds something else."""
    if _names(whole) == set(names):
        whole.replace(scratch / whole.name)
        return
    for name in names:
        (whole / name).unlink(missing_ok=True)


def _names(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()}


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
    sink.write(reader.build_chunks())
    sink.write([("dictionary", dictionary_columns())])


def _write_runs(
    sink: LineFiles | SqliteFile, selection: Selection, share: slice
) -> tuple[Tally, list[str]]:
    reader = Reader(selection)
    sink.write(reader.run_chunks(share=share))
    return reader.tally, selection.notices
