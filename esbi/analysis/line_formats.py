"""CSV and JSON Lines."""

import csv
import io
import json
from functools import lru_cache

from esbi.analysis.dictionary import Columns, TableSchema
from esbi.core.tables import for_spreadsheet

# Most cells repeat.
_as_text = lru_cache(20_000)(for_spreadsheet)
_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class CsvLines:
    def __init__(self, table: TableSchema) -> None:
        self._table = table
        # Without the byte-order mark Excel takes UTF-8 for the system's code page.
        self.header = f"\ufeff{','.join(table.names)}\r\n"

    def of(self, columns: Columns) -> str:
        cells = (
            map(_as_text, columns[each.name]) if each.type == "text" else columns[each.name]
            for each in self._table.columns
        )
        csv.writer(text := io.StringIO()).writerows(zip(*cells, strict=True))
        return text.getvalue()


class JsonLines:
    header = ""

    def __init__(self, table: TableSchema) -> None:
        self._names = table.names

    def of(self, columns: Columns) -> str:
        rows = zip(*(columns[name] for name in self._names), strict=True)
        return "".join([_as_json(dict(zip(self._names, row, strict=True))) + "\n" for row in rows])
