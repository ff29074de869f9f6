"""What subjects typed. It is shared only as it stands in a sheet that the experimenter has read."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from esbi.analysis.dictionary import Chunk, Columns
from esbi.core.errors import DataError
from esbi.core.tables import read_table, write_table

TYPED_COLUMNS = {
    "answers": "answer",
    "searches": "text",
    "text_searches": "text",
    "questionnaires": "response",
}

_PICKED = ("scale", "choice", "multiple")
"""The kinds of item whose responses are in the experimenter's words."""
_SHEET = ("id", "typed as", "text", "runs")


def text_id(text: str) -> str:
    # The letter keeps a spreadsheet from reading the id as a number.
    return "t" + hashlib.sha256(text.encode()).hexdigest()[:16]


def cells(table: str, columns: Columns) -> Iterator[tuple[str, bool]]:
    """Each cell of the table's column in TYPED_COLUMNS, and whether the subject typed it."""
    texts = list(columns[TYPED_COLUMNS[table]])
    kinds = columns["kind"] if table == "questionnaires" else [""] * len(texts)
    return ((text, bool(text) and k not in _PICKED) for text, k in zip(texts, kinds, strict=True))


def write_sheet(path: Path, chunks: Iterable[Chunk]) -> int:
    """Each text once. By the runs' ids a withdrawal finds the sheet. Returns how many there are."""
    tables: dict[str, str] = {}
    runs: defaultdict[str, set[str]] = defaultdict(set)
    for table, columns in chunks:
        for run, (text, typed) in zip(columns["run"], cells(table, columns), strict=True):
            if typed:
                tables.setdefault(text, table)
                runs[text].add(run)
    kinds = {"answers": "an answer", "questionnaires": "a response"}
    rows = [
        (text_id(text), kinds.get(tables[text], "a search"), text, " ".join(sorted(runs[text])))
        for text in sorted(tables, key=lambda text: (tables[text], text.casefold()))
    ]
    write_table(path, _SHEET, rows)
    return len(rows)


def read_sheet(path: Path) -> dict[str, str]:
    """By each text's id, the words to share in its place."""
    approved: dict[str, str] = {}
    for row in read_table(path, dict.fromkeys(_SHEET, ()), ["id", "text"]).rows:
        if approved.setdefault(row["id"].lower(), row["text"]) != row["text"] and row["id"]:
            raise DataError("Two rows have this id, and differ.", "Keep one.", path, row.line)
    return approved
