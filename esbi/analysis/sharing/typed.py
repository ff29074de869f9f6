"""What subjects typed. It is shared only as it stands in a sheet that the experimenter has read."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from esbi.analysis.dictionary import Chunk, Columns
from esbi.core.errors import DataError
from esbi.core.tables import Limit, read_table, write_table

TYPED_COLUMNS = {
    "answers": "answer",
    "searches": "text",
    "text_searches": "text",
    "questionnaires": "response",
}

_PICKED = ("scale", "choice", "multiple")
"""The kinds of item whose responses are in the experimenter's words."""
_SHEET = ("id", "typed as", "text", "runs")
_LIMIT = Limit(rows=500_000, bytes=200_000_000)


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
    table = read_table(path, dict.fromkeys(_SHEET, ()), ["id", "text"], limit=_LIMIT)
    if table.rivals:
        problem = f"“{table.rivals[0]}” is a second sheet of texts, and may be the one you edited."
        raise DataError(problem, "Keep only the sheet that you have read and edited.", path)
    approved: dict[str, str] = {}
    # What its reader has hidden or filtered out, they have not passed.
    rows = [row for row in table.rows if row.line not in table.hidden]
    for row in rows:
        if approved.setdefault(row["id"].lower(), row["text"]) != row["text"] and row["id"]:
            raise DataError("Two rows have this id, and differ.", "Keep one.", path, row.line)
    whose = {id: owner for id, text in approved.items() if (owner := text_id(text)) != id}
    for row in rows:
        # One text may be edited into another, but hardly that one into a third.
        if whose.get(whose.get(row["id"].lower(), "")) in approved:
            problem = "The texts stand beside other rows' ids, as after sorting one column alone."
            remedy = "Undo that, or write a new sheet with `esbi typed`."
            raise DataError(problem, remedy, path, row.line)
    return approved
