"""Tables as people save them (CSV, TSV, XLSX), and tables that spreadsheets open safely."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from esbi.core.errors import DataError
from esbi.core.files import MAX_FILE_BYTES, decode, read_bytes, replacing

_HEADER_SEARCH_ROWS = 50
_END = "\x04"
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_Lines = list[tuple[int, list[str]]]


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


def read_table(
    path: Path, columns: Mapping[str, Collection[str]], required: Collection[str]
) -> Table:
    """Read the rows under the header that names the `required` columns.

    `columns` maps each of our column names to the other names that people give it.
    """
    known = {_plain(name): ours for ours, others in columns.items() for name in (ours, *others)}
    best: tuple[int, _Lines, int] | None = None
    for lines in _readings(path):
        for at, (_, cells) in enumerate(islice(lines, _HEADER_SEARCH_ROWS)):
            found = {known[name] for cell in cells if (name := _plain(cell)) in known}
            if found.issuperset(required) and (best is None or len(found) > best[0]):
                best = len(found), lines, at
    if best is None:
        names = " and ".join(f"“{name}”" for name in required)
        remedy = f"Put a row of column names above the data: {', '.join(columns)}."
        raise DataError(f"No header row names {names}.", remedy, path)
    _, lines, at = best
    header = _header(*lines[at], known, path)
    if len(header) == 1 and not _is_workbook(path):
        # With one column nothing separates cells, so an unquoted comma is part of the text.
        lines = [(line, [",".join(cells)]) for line, cells in lines]
    rows = [
        _row(line, cells, header, path)
        for line, cells in lines[at + 1 :]
        if not _is_comment(cells) and list(map(_plain, cells)) != list(map(_plain, lines[at][1]))
    ]
    comments = [cells for i, (_, cells) in enumerate(lines) if i < at or _is_comment(cells)]
    used = [name for i, name in enumerate(header) if lines[at][1][i].strip() or _any(rows, name)]
    rows = [Row(row.line, {name: row[name] for name in used}) for row in rows]
    return Table(used, rows, [cells for cells in comments if not cells[0].startswith("sep=")])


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


def _readings(path: Path) -> Iterator[_Lines]:
    """The file's non-empty rows: once per sheet, or once per separator that it might use."""
    data = read_bytes(path)
    if _is_workbook(path):
        yield from _sheets(data, path)
        return
    text = decode(data, path)
    for separator in ",;\t|":
        yield _split(text, separator)


def _split(text: str, separator: str) -> _Lines:
    # A quote that is never closed swallows this last row, and so gives itself away.
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator)
    lines, start = [], 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                lines.append((start, list(map(from_spreadsheet, cells))))
            start = reader.line_num + 1
    except csv.Error:
        return [*lines, (start, [_END])]
    return lines[:-1] if lines[-1][1] == [_END] else lines


def _sheets(data: bytes, path: Path) -> Iterator[_Lines]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise ValueError(f"it unpacks to over {MAX_FILE_BYTES // 10**6} MB")
        # openpyxl warns of styles and extensions that it skips; we read values only.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = []
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()
                rows = enumerate(sheet.iter_rows(values_only=True), 1)
                texts = ((line, [_cell_text(value) for value in row]) for line, row in rows)
                sheets.append([(line, row) for line, row in texts if "".join(row).strip()])
    except (KeyError, ValueError, SyntaxError, OSError, zipfile.BadZipFile) as error:
        remedy = "Save it again as XLSX or CSV."
        raise DataError(f"The workbook cannot be read ({error}).", remedy, path) from error
    for lines in sheets:
        width = max((len(row) for _, row in lines), default=0)
        yield [(line, row + [""] * (width - len(row))) for line, row in lines]


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value).replace("\r\n", "\n")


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


def write_workbook(
    path: Path, sheets: Mapping[str, tuple[Sequence[str], Iterable[Sequence[object]]]]
) -> None:
    """Write a sheet for each (header, rows)."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    workbook = openpyxl.Workbook(write_only=True)
    for name, (header, rows) in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.freeze_panes = "A2"
        for part in ([header], rows):
            for row in part:
                cells = list(row)
                for at, value in enumerate(cells):
                    if isinstance(value, str):
                        cells[at] = text = _NOT_XML.sub("\ufffd", value)
                        # openpyxl would take these for a formula or an error.
                        if text.startswith(("=", "#")):
                            cell = cells[at] = WriteOnlyCell(sheet, text)
                            cell.data_type = "s"
                sheet.append(cells)
    with replacing(path) as aside:
        workbook.save(aside)
