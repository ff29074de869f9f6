"""Where exported tables go. A sink holds no open file, so it can be handed to another process."""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from esbi.analysis.dictionary import DICTIONARY, TABLES, Chunk
from esbi.analysis.line_formats import CsvLines, JsonLines
from esbi.core.progress import Progress
from esbi.core.workbook import write_workbook

WRITTEN = TABLES | {"dictionary": DICTIONARY}
LINE_FORMATS: dict[str, type[CsvLines | JsonLines]] = {"csv": CsvLines, "jsonl": JsonLines}
SHEET_ROWS = 1_048_575
"""What a worksheet holds under its header."""

_SQL_TYPES = {"text": "TEXT", "integer": "INTEGER", "number": "REAL", "boolean": "INTEGER"}


@dataclass(frozen=True)
class LineFiles:
    files: dict[str, Path]
    format: str

    def begin(self) -> None:
        for name, path in self.files.items():
            path.write_bytes(LINE_FORMATS[self.format](WRITTEN[name]).header.encode())

    def write(self, chunks: Iterable[Chunk]) -> None:
        lines = {name: LINE_FORMATS[self.format](table) for name, table in WRITTEN.items()}
        with ExitStack() as stack:
            opened = {name: stack.enter_context(f.open("ab")) for name, f in self.files.items()}
            for name, columns in chunks:
                opened[name].write(lines[name].of(columns).encode())

    def part(self, folder: Path) -> Self:
        """A sink whose rows can be appended to these later."""
        return type(self)({name: folder / name for name in self.files}, self.format)

    def append(self, part: Self) -> None:
        for name, path in self.files.items():
            with part.files[name].open("rb") as rows, path.open("ab") as file:
                shutil.copyfileobj(rows, file)


@dataclass(frozen=True)
class SqliteFile:
    path: Path

    def begin(self) -> None:
        with self._open() as db:
            for name, table in WRITTEN.items():
                typed = ", ".join(f'"{c.name}" {_SQL_TYPES[c.type]}' for c in table.columns)
                db.execute(f"CREATE TABLE {name} ({typed})")

    def write(self, chunks: Iterable[Chunk]) -> None:
        with self._open() as db:
            for name, columns in chunks:
                cells = []
                for column in WRITTEN[name].columns:
                    values = columns[column.name]
                    # sqlite3 binds a bool several times slower than an int.
                    plain = column.type == "boolean" and not column.optional
                    cells.append(map(int, values) if plain else values)
                insert = f"INSERT INTO {name} VALUES ({', '.join('?' * len(cells))})"
                db.executemany(insert, zip(*cells, strict=True))

    def part(self, folder: Path) -> Self:
        part = type(self)(folder / "part.sqlite")
        part.begin()
        return part

    def append(self, part: Self) -> None:
        with self._open() as db:
            db.execute("ATTACH ? AS part", [str(part.path)])
            for name in WRITTEN:
                db.execute(f"INSERT INTO main.{name} SELECT * FROM part.{name}")

    def to_workbook(self, path: Path, progress: Progress) -> None:
        """A table that is too long for a sheet goes on in "events 2" and so on."""
        with self._open() as db:
            sheets = {}
            for name, table in WRITTEN.items():
                (length,) = db.execute(f"SELECT count(*) FROM {name}").fetchone()
                for number, start in enumerate(range(0, max(length, 1), SHEET_ROWS), 1):
                    rows = _sheet_rows(db, name, start, length, progress)
                    sheets[name if number == 1 else f"{name} {number}"] = table.names, rows
            write_workbook(path, sheets)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as db, db:
                # The file is written aside and thrown away on failure, so it needs no journal.
                db.execute("PRAGMA journal_mode = OFF")
                yield db
        except sqlite3.OperationalError as error:
            raise OSError(None, str(error).capitalize(), str(self.path)) from error


def _sheet_rows(
    db: sqlite3.Connection, name: str, start: int, length: int, progress: Progress
) -> Iterator[Sequence[Any]]:
    booleans = [at for at, column in enumerate(WRITTEN[name].columns) if column.type == "boolean"]
    query = f"SELECT * FROM {name} WHERE rowid > ? ORDER BY rowid LIMIT ?"
    for number, row in enumerate(db.execute(query, (start, SHEET_ROWS)), start):
        if number % 2000 == 0:
            progress(f"Writing the sheet of {name}", number / length)
        cells = list(row)
        for at in booleans:
            cells[at] = None if row[at] is None else bool(row[at])
        yield cells
