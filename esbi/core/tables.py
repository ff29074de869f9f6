"""Tables as people save them (CSV, TSV, XLSX), and tables that spreadsheets open safely."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from esbi.core.cells import shown
from esbi.core.errors import DataError
from esbi.core.files import MAX_FILE_BYTES, decode, read_bytes, replacing
from esbi.core.shifts import Shift, shifted
from esbi.core.words import counted
from esbi.core.workbook import write_workbook

_BYTES_A_CELL = 10
_MOST_COLUMNS = 2000
_LAST_ROW = 1 << 20
_HEADER_SEARCH_ROWS = 50
_END = "\x04"
_LINE = re.compile(r".*\n|.+")
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_HIDDEN_ROW = re.compile(rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"')

_Line = tuple[int, list[str]]


class Limit(NamedTuple):
    """A table may also have a tenth as many cells as bytes."""

    rows: int
    bytes: int = 20_000_000
    """Once unpacked."""


_ANY_TABLE = Limit(MAX_FILE_BYTES // _BYTES_A_CELL, MAX_FILE_BYTES)


class _Reading(NamedTuple):
    lines: Iterable[_Line]
    sheet: str = ""
    """Its name, if the workbook has others."""
    hidden: Collection[int] = ()
    filtered: bool = False
    """Whether a filter is at work, which hides rows only for the moment."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """The cell, which is empty if the file lacks the column."""
        return self.cells.get(column, "")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    """Known columns under our names, and the others as the file spells them."""
    rows: list[Row]
    comments: list[list[str]]
    """The rows above the header, and those that hold only a "# comment" or a code fence."""
    remarks: list[str] = field(default_factory=list)
    """Which of several sheets was read, and what was left out of it."""
    rivals: list[str] = field(default_factory=list)
    """The other visible sheets that have the required columns."""
    hidden: Collection[int] = ()
    """The lines that were out of sight, by a filter too."""


def read_table(
    path: Path,
    columns: Mapping[str, Collection[str]],
    required: Collection[str],
    hidden_rows: bool = True,
    quoted: bool = True,
    limit: Limit = _ANY_TABLE,
) -> Table:
    """Read the rows under the header that names the `required` columns.

    `columns` maps each of our column names to the other names that people give it.
    Without `hidden_rows`, those of a workbook are left out. Unless the file is `quoted`, a
    quotation mark in it is only text.
    """
    known = {_plain(name): ours for ours, others in columns.items() for name in (ours, *others)}
    best: tuple[int, _Reading, int] | None = None
    fitting: dict[str, None] = {}
    for reading in _readings(path, quoted, limit.bytes):
        top = list(islice(rest := iter(reading.lines), _HEADER_SEARCH_ROWS))
        for at, (_, cells) in enumerate(top):
            found = {known[name] for cell in set(cells) if (name := _plain(cell)) in known}
            if found.issuperset(required):
                fitting[reading.sheet] = None
                if best is None or len(found) > best[0]:
                    best = len(found), reading._replace(lines=chain(top, rest)), at
    if best is None:
        names = " and ".join(f"“{name}”" for name in required)
        remedy = f"Put a row of column names above the data: {', '.join(columns)}."
        raise DataError(f"No header row names {names}.", remedy, path)
    _, (unread, sheet, hidden, filtered), at = best
    lines = _within(unread, limit, at + 1, path)
    remarks = [f"The sheet “{sheet}” was read."] if sheet else []
    unseen = sum(line in hidden for line, _ in lines[at + 1 :])
    if unseen and not (hidden_rows or filtered):
        remarks.append(f"Left out: {counted(unseen, 'hidden row')}.")
        lines[at + 1 :] = [row for row in lines[at + 1 :] if row[0] not in hidden]
    if _is_workbook(path):
        lines[at][1].extend([""] * (max(len(cells) for _, cells in lines) - len(lines[at][1])))
    header, repeated = _header(*lines[at], known, path), list(map(_plain, lines[at][1]))
    if len(header) == 1 and not _is_workbook(path):
        # With one column nothing separates cells, so an unquoted comma is part of the text.
        lines = [(line, [",".join(cells)]) for line, cells in lines]
    rows = [
        _row(line, cells, header, path)
        for line, cells in lines[at + 1 :]
        if not _is_comment(cells) and not _repeats(cells, repeated)
    ]
    comments = [cells for i, (_, cells) in enumerate(lines) if i < at or _is_comment(cells)]
    used = [name for i, name in enumerate(header) if lines[at][1][i].strip() or _any(rows, name)]
    rows = [Row(row.line, {name: row[name] for name in used}) for row in rows]
    comments = [cells for cells in comments if not cells[0].startswith("sep=")]
    return Table(used, rows, comments, remarks, [name for name in fitting if name != sheet], hidden)


def _within(lines: Iterable[_Line], limit: Limit, above: int, path: Path) -> list[_Line]:
    """Every row is as wide as the widest in the end, so a stray cell far to the right costs."""
    kept, width, most_cells = [], 0, limit.bytes // _BYTES_A_CELL
    for line, cells in lines:
        kept.append((line, cells))
        if (width := max(width, len(cells))) > _MOST_COLUMNS:
            problem = f"The row reaches past the limit of {_MOST_COLUMNS:,} columns."
            raise DataError(problem, "Delete the columns to the right of the data.", path, line)
        if (is_long := len(kept) - above > limit.rows) or len(kept) * width > most_cells:
            most = f"{limit.rows:,} rows" if is_long else f"{most_cells:,} cells"
            problem = f"The table is over the limit of {most}."
            raise DataError(problem, "Delete the rows and columns that it does not need.", path)
    return kept


def _repeats(cells: list[str], header: list[str]) -> bool:
    """Whether the row is the header again, as in files that were joined."""
    return all(_plain(cell) == name for cell, name in zip_longest(cells, header, fillvalue=""))


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("# ", "```")) and not "".join(cells[1:]).strip()


def _any(rows: list[Row], column: str) -> bool:
    return any(row[column] for row in rows)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _header(line: int, cells: list[str], known: Mapping[str, str], path: Path) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(cells, 1):
        name = known.get(_plain(cell), cell.strip() or f"column {number}")
        if name in names:
            raise DataError(f"Two columns stand for “{name}”.", "Rename one.", path, line)
        names.append(name)
    return names


def _row(line: int, cells: list[str], header: list[str], path: Path) -> Row:
    if cells[-1].endswith(_END):
        problem = "A quotation mark is never closed, or a cell is over 131,072 characters."
        raise DataError(problem, "Close the quotes, or shorten the cell.", path, line)
    if any(cell.strip() for cell in cells[len(header) :]):
        remedy = "Put quotes round a cell that holds the separator, or name the extra column."
        raise DataError("The row has more cells than the header.", remedy, path, line)
    texts = (unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip() for cell in cells)
    return Row(line, dict(zip(header, texts, strict=False)))


def _is_workbook(path: Path) -> bool:
    return zipfile.is_zipfile(path)


def _readings(path: Path, quoted: bool, limit: int) -> Iterator[_Reading]:
    """The file's non-empty rows: once per visible sheet, or per separator that it might use."""
    data = read_bytes(path, MAX_FILE_BYTES if _is_workbook(path) else limit)
    if _is_workbook(path):
        yield from _sheets(data, path, limit)
        return
    text = decode(data, path)
    for separator in ",;\t|":
        yield _Reading(_split(text, separator, quoted))


def split_cells(line: str, separator: str) -> list[str] | None:
    """The cells of one line of a file that has no header; None if a quote is never closed."""
    cells = next((cells for _, cells in _split(line, separator)), [])
    return None if cells and cells[-1].endswith(_END) else [cell.strip() for cell in cells]


def _split(text: str, separator: str, quoted: bool = True) -> Iterator[_Line]:
    # A quote that is never closed swallows this last row, and so gives itself away.
    source = chain((found[0] for found in _LINE.finditer(text)), ["\n", _END])
    reader = csv.reader(source, delimiter=separator, quotechar='"' if quoted else None)
    start = 1
    try:
        for cells in reader:
            if "".join(cells).strip() and cells != [_END]:
                yield start, list(map(from_spreadsheet, _trimmed(cells)))
            start = reader.line_num + 1
    except csv.Error:
        yield start, [_END]


def _trimmed(cells: list[str]) -> list[str]:
    """A row that was formatted as a whole may be saved with thousands of empty cells."""
    return cells if any(cells[_MOST_COLUMNS:]) else cells[:_MOST_COLUMNS]


def _sheets(data: bytes, path: Path, limit: int) -> list[_Reading]:
    """The sheet that the workbook opens on comes first."""
    import openpyxl

    try:
        # openpyxl warns of styles and extensions that it skips.
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            parts = (part for part in archive.infolist() if "/media/" not in part.filename)
            if sum(part.file_size for part in parts) > limit:
                problem = f"The workbook unpacks to over the limit of {limit // 10**6} MB."
                raise DataError(problem, "Copy the table into a new one, or save it as CSV.", path)
            book = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True, rich_text=True
            )
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [
                _sheet(sheet, archive, len(book.worksheets) > 1, limit)
                for sheet in sorted(visible, key=lambda sheet: sheet is not book.active)
            ]
    except (LookupError, ValueError, SyntaxError, OSError, zipfile.BadZipFile) as error:
        remedy = "Save it again as XLSX or CSV."
        raise DataError(f"The workbook cannot be read ({error}).", remedy, path) from error


def _sheet(sheet: Any, archive: zipfile.ZipFile, named: bool, limit: int) -> _Reading:
    sheet.reset_dimensions()
    lines, room = [], limit // _BYTES_A_CELL
    for line, row in enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1):
        if "".join(cells := list(map(_cell_text, _to_last_value(row)))).strip():
            lines.append((line, cells))
            # This much is enough for a refusal, should this sheet be the one.
            if (room := room - len(cells)) < 0 or len(cells) > _MOST_COLUMNS:
                break
    # openpyxl tells which rows are hidden only if it loads every cell as an object.
    markup = archive.read(sheet._worksheet_path)
    hidden = set(map(int, _HIDDEN_ROW.findall(markup)))
    return _Reading(lines, sheet.title if named else "", hidden, b"<filterColumn" in markup)


def _to_last_value(cells: Sequence[Any]) -> Sequence[Any]:
    return cells[
        : next((at for at in range(len(cells), 0, -1) if cells[at - 1].value is not None), 0)
    ]


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, list):
        text = ""
        for part in value:
            alignment = "" if isinstance(part, str) else part.font.vertAlign
            text += shifted(str(part), Shift.named(alignment or ""), text)
        value = text
    return shown(value, "" if value is None or isinstance(value, str) else cell.number_format)


def for_spreadsheet(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_spreadsheet(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write XLSX, TSV or CSV, as the name says. Text stays text in a spreadsheet."""
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {"Sheet1": (header, rows)})
        return
    # Without the byte-order mark Excel takes UTF-8 for the system's code page.
    with replacing(path) as aside, aside.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(for_spreadsheet, header))
        writer.writerows(
            [for_spreadsheet(cell) if type(cell) is str else cell for cell in row] for row in rows
        )
