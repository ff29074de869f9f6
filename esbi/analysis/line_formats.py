"""CSV and JSON Lines.

Most cells repeat, so each column remembers how it has spelled them. That is two or three times
quicker than the csv and json modules, which look at every character of every cell.
"""

import json
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

from esbi.analysis.dictionary import Columns, TableSchema
from esbi.core.tables import for_spreadsheet

_REMEMBERED = 20_000
_NEEDS_QUOTES = re.compile('[",\r\n]')


class _Lines:
    header = start = end = ""

    def __init__(self, table: TableSchema, spellers: Iterable[Callable[[Any], str]]) -> None:
        remembering = map(lru_cache(_REMEMBERED), spellers)
        self._spellers = dict(zip(table.names, remembering, strict=True))

    def of(self, columns: Columns) -> str:
        cells = (map(spell, columns[name]) for name, spell in self._spellers.items())
        rows = (self.end + self.start).join(map(",".join, zip(*cells, strict=True)))
        return rows and self.start + rows + self.end


class CsvLines(_Lines):
    end = "\r\n"

    def __init__(self, table: TableSchema) -> None:
        super().__init__(table, (_text if c.type == "text" else _figure for c in table.columns))
        # Without the byte-order mark Excel takes UTF-8 for the system's code page.
        self.header = f"\ufeff{','.join(table.names)}{self.end}"


class JsonLines(_Lines):
    start, end = "{", "}\n"

    def __init__(self, table: TableSchema) -> None:
        super().__init__(table, (partial(_member, f"{json.dumps(name)}:") for name in table.names))


def _text(value: str) -> str:
    text = for_spreadsheet(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _figure(value: object) -> str:
    return "" if value is None else str(value)


def _member(name: str, value: object) -> str:
    return name + (str(value) if type(value) is int else json.dumps(value))
