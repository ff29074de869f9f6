"""Writing XLSX. openpyxl makes the workbook, and the rows go straight into its sheets."""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from itertools import chain, islice
from numbers import Real
from pathlib import Path

from esbi.core.files import replacing

Rows = Iterable[Sequence[object]]

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NO_ROWS = re.compile(rb"<sheetData ?/>|<sheetData></sheetData>")
_CELL_CHARACTERS = 32_767
_ROWS_AT_ONCE = 2000


def write_workbook(path: Path, sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> None:
    """Write a sheet for each (header, rows). No text becomes a formula, a number or a date."""
    import openpyxl

    workbook = openpyxl.Workbook(write_only=True)
    for name in sheets:
        workbook.create_sheet(name).freeze_panes = "A2"
    workbook.save(saved := io.BytesIO())
    contents = {
        sheet.path.lstrip("/"): content
        for sheet, content in zip(workbook.worksheets, sheets.values(), strict=True)
    }
    with (
        replacing(path) as aside,
        zipfile.ZipFile(saved) as empty,
        zipfile.ZipFile(aside, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as filled,
    ):
        for name in empty.namelist():
            if name not in contents:
                filled.writestr(name, empty.read(name))
                continue
            before, after = _NO_ROWS.split(empty.read(name))
            header, rows = contents[name]
            with filled.open(name, "w") as sheet:
                sheet.write(before + b"<sheetData>")
                lines = _rows(chain([header], rows))
                while block := "".join(islice(lines, _ROWS_AT_ONCE)):
                    sheet.write(block.encode())
                sheet.write(b"</sheetData>" + after)


def _rows(rows: Rows) -> Iterator[str]:
    # Most cells repeat.
    cell = lru_cache(50_000, typed=True)(_cell)
    for number, row in enumerate(rows, 1):
        yield _row_template(len(row)).format(str(number), *map(cell, row))


@lru_cache
def _row_template(width: int) -> str:
    from openpyxl.utils import get_column_letter

    cells = (f'<c r="{get_column_letter(at)}{{0}}"{{{at}}}' for at in range(1, width + 1))
    return f'<row r="{{0}}">{"".join(cells)}</row>'


def _cell(value: object) -> str:
    """What follows a cell's address."""
    if value is None or value == "":
        return "/>"
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    if isinstance(value, Real):
        return f"><v>{value:.16g}</v></c>" if math.isfinite(value) else "/>"
    text = escape(_NOT_XML.sub("\ufffd", str(value)[:_CELL_CHARACTERS]), quote=False)
    text = text.replace("\r", "&#13;")
    return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
