"""The data dictionary, which alone says what tables there are and what their columns mean."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from esbi.core.files import resource

Columns = Mapping[str, Iterable[Any]]
"""Some rows of a table, as the values of each column. None is an empty cell."""
Chunk = tuple[str, Columns]
"""A table's name, and some of its rows."""

JOIN = "+"
"""Between the sources in one cell. No source's name holds it."""


@dataclass
class Repeated:
    """A column in which each value stands for as many rows as its count says."""

    values: Iterable[Any]
    counts: Sequence[int]

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(map(repeat, self.values, self.counts))


class Column(NamedTuple):
    name: str
    type: str
    """text, integer, number or boolean."""
    optional: bool
    meaning: str


class TableSchema(NamedTuple):
    about: str
    columns: list[Column]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def _read() -> dict[str, TableSchema]:
    content = tomllib.loads(resource("report", "dictionary.toml").read_text("utf-8"))
    tables = {}
    for name, table in content["tables"].items():
        described = {key: content["shared"][key] for key in table["shared"]} | table["columns"]
        columns = [
            Column(key, kind.rstrip("?"), kind.endswith("?"), meaning)
            for key, (kind, meaning) in described.items()
        ]
        tables[name] = TableSchema(table["about"], columns)
    return tables


TABLES = _read()

DICTIONARY = TableSchema(
    "One column of one table.",
    [Column(name, "text", False, "") for name in ("table", "row_is", "column", "type", "meaning")],
)


def dictionary_columns(tables: Mapping[str, TableSchema] = TABLES) -> Columns:
    rows = [
        (name, table.about, column.name, column.type, column.meaning)
        for name, table in tables.items()
        for column in table.columns
    ]
    return dict(zip(DICTIONARY.names, map(list, zip(*rows, strict=True)), strict=True))


def as_columns(table: str, rows: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    return {name: list(map(itemgetter(name), rows)) for name in TABLES[table].names}
