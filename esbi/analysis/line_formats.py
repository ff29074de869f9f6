"""CSV and JSON Lines.

Most cells repeat, so each column spells a value once and remembers it. That is several times
faster than the csv module or pandas, which look at every character of every cell.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from esbi.analysis.dictionary import Columns, Repeated, TableSchema
from esbi.core.tables import for_spreadsheet

_REMEMBERED = 20_000
_NEEDS_QUOTES = re.compile('[",\r\n]').search


class _Spellings(dict[Any, str]):
    def __init__(self, spell: Callable[[Any], str]) -> None:
        self._spell = spell

    def __missing__(self, value: Any) -> str:
        spelled = self[value] = self._spell(value)
        return spelled


class Lines:
    def __init__(self, header: str, spell: Mapping[str, Callable[[Any], str]], end: str) -> None:
        self.header, self._end = header, end
        self._spellings = {name: _Spellings(each) for name, each in spell.items()}

    def of(self, columns: Columns) -> str:
        cells: list[Iterable[str]] = []
        for name, spellings in self._spellings.items():
            if len(spellings) > _REMEMBERED:
                spellings.clear()
            column = columns[name]
            if not isinstance(column, Repeated):
                cells.append(map(spellings.__getitem__, column))
                continue
            spelled: Iterable[str] = map(spellings.__getitem__, column.values)
            # Neighbours that repeat alike are joined once, not once a row.
            if cells and isinstance(last := cells[-1], Repeated) and last.counts is column.counts:
                spelled = map(",".join, zip(last.values, spelled, strict=True))
                cells.pop()
            cells.append(Repeated(spelled, column.counts))
        return self._end.join([*map(",".join, zip(*cells, strict=True)), ""])


def csv_lines(table: TableSchema) -> Lines:
    spell = {c.name: _csv_text if c.type == "text" else _csv_figure for c in table.columns}
    # Without the byte-order mark Excel takes UTF-8 for the system's code page.
    return Lines(f"\ufeff{','.join(table.names)}\r\n", spell, "\r\n")


def _csv_text(value: Any) -> str:
    text = for_spreadsheet(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES(text) else text


def _csv_figure(value: Any) -> str:
    return "" if value is None else str(value)


def json_lines(table: TableSchema) -> Lines:
    spell = {
        name: partial(_json_member, f'{"{" * (at == 0)}"{name}":')
        for at, name in enumerate(table.names)
    }
    return Lines("", spell, "}\n")


def _json_member(start: str, value: Any) -> str:
    return start + (str(value) if type(value) in (int, float) else json.dumps(value))
