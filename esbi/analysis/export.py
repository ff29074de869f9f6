"""Writing the tidy tables. One run is in memory at a time."""

import csv
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from esbi.analysis.destination import check_destination
from esbi.analysis.dictionary import DICTIONARY, TABLES, Table, dictionary_columns
from esbi.analysis.selection import Filters, select
from esbi.analysis.tables import Chunk, Reader, frame
from esbi.core.errors import DataError
from esbi.core.files import replacing
from esbi.core.progress import Progress, silent
from esbi.core.tables import for_spreadsheet, write_workbook
from esbi.study.folder import Study

FORMATS = ("csv", "xlsx", "jsonl", "sqlite")
SHEET_ROWS = 1_048_575
"""What a worksheet holds under its header."""

_WRITTEN = TABLES | {"dictionary": DICTIONARY}
_SQL_TYPES = {"text": "TEXT", "integer": "INTEGER", "number": "REAL", "boolean": "INTEGER"}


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
) -> Written:
    """Write the tables into the folder `out`. An older export stays until all are written."""
    format = format.lower().lstrip(".")
    if format not in FORMATS:
        raise DataError(f"“{format}” is not a format.", f"Give --format {', '.join(FORMATS)}.")
    names = _WRITTEN if format in ("csv", "jsonl") else ["tables"]
    files = {name: out / f"{name}.{format}" for name in names}
    _check(study, out, files)
    selection = select(study, filters or Filters())
    reader = Reader(selection, progress)
    chunks = chain(reader.chunks(), [("dictionary", dictionary_columns())])
    if format == "xlsx":
        _write_xlsx(files["tables"], chunks, progress)
    else:
        with ExitStack() as stack:
            aside = {name: stack.enter_context(replacing(path)) for name, path in files.items()}
            if format == "sqlite":
                _write_sqlite(aside["tables"], chunks)
            else:
                (_write_csv if format == "csv" else _write_jsonl)(aside, chunks)
    selection.notice_versions()
    return Written(list(files.values()), reader.runs_read, selection.notices)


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


def _write_csv(files: dict[str, Path], chunks: Iterable[Chunk]) -> None:
    with ExitStack() as stack:
        # Without the byte-order mark Excel takes UTF-8 for the system's code page.
        opened = {
            name: stack.enter_context(path.open("w", encoding="utf-8", newline=""))
            for name, path in files.items()
        }
        writers = {name: csv.writer(file) for name, file in opened.items()}
        for name, file in opened.items():
            file.write("\ufeff")
            writers[name].writerow(_WRITTEN[name].names)
        for name, columns in chunks:
            cells = [
                _as_text(columns[column.name]) if column.type == "text" else columns[column.name]
                for column in _WRITTEN[name].columns
            ]
            writers[name].writerows(zip(*cells, strict=True))


def _as_text(cells: list[str]) -> list[str]:
    guarded = {cell: safe for cell in set(cells) if (safe := for_spreadsheet(cell)) != cell}
    return [guarded.get(cell, cell) for cell in cells] if guarded else cells


def _write_jsonl(files: dict[str, Path], chunks: Iterable[Chunk]) -> None:
    with ExitStack() as stack:
        opened = {name: stack.enter_context(path.open("wb")) for name, path in files.items()}
        for name, columns in chunks:
            if len(rows := frame(_WRITTEN[name], columns)):
                opened[name].write(rows.to_json(orient="records", lines=True).encode())


def _write_sqlite(path: Path, chunks: Iterable[Chunk]) -> None:
    try:
        with closing(sqlite3.connect(path)) as db, db:
            # The file is written aside and thrown away on failure, so it needs no journal.
            db.execute("PRAGMA journal_mode = OFF")
            for name, table in _WRITTEN.items():
                typed = ", ".join(f'"{c.name}" {_SQL_TYPES[c.type]}' for c in table.columns)
                db.execute(f"CREATE TABLE {name} ({typed})")
            for name, columns in chunks:
                cells = [columns[column] for column in _WRITTEN[name].names]
                insert = f"INSERT INTO {name} VALUES ({', '.join('?' * len(cells))})"
                db.executemany(insert, zip(*cells, strict=True))
    except sqlite3.OperationalError as error:
        raise OSError(None, str(error).capitalize(), str(path)) from error


def _write_xlsx(path: Path, chunks: Iterable[Chunk], progress: Progress) -> None:
    """By way of SQLite, since a workbook is written a whole sheet at a time."""
    with TemporaryDirectory() as folder:
        staged = Path(folder, "tables.sqlite")
        _write_sqlite(staged, chunks)
        with closing(sqlite3.connect(staged)) as db:
            sheets = {}
            for name, table in _WRITTEN.items():
                (length,) = db.execute(f"SELECT count(*) FROM {name}").fetchone()
                for part, start in enumerate(range(0, max(length, 1), SHEET_ROWS), 1):
                    rows = _sheet_rows(db, name, table, start, length, progress)
                    sheets[name if part == 1 else f"{name} {part}"] = table.names, rows
            write_workbook(path, sheets)


def _sheet_rows(
    db: sqlite3.Connection, name: str, table: Table, start: int, length: int, progress: Progress
) -> Iterator[Sequence[Any]]:
    booleans = [at for at, column in enumerate(table.columns) if column.type == "boolean"]
    query = f"SELECT * FROM {name} WHERE rowid > ? ORDER BY rowid LIMIT ?"
    for number, row in enumerate(db.execute(query, (start, SHEET_ROWS)), start):
        if number % 5000 == 0:
            progress(f"Writing the {name}", number / length)
        cells = [None if cell == "" else cell for cell in row]
        for at in booleans:
            cells[at] = None if row[at] is None else bool(row[at])
        yield cells
