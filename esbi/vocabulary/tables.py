"""Vocabularies kept as a table of concepts, or as each code's path to the top."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from esbi.core.errors import DataError
from esbi.core.tables import Row, Table, read_table
from esbi.core.words import words
from esbi.vocabulary.concept import Concept

_COLUMNS = {
    "id": ("ids", "code", "concept id", "identifier", "cui"),
    "label": ("labels", "name", "term", "title", "heading", "preferred label", "preferred term"),
    "synonyms": ("synonym", "alt labels", "aliases", "use for"),
    "parents": ("parent", "parent id", "parent ids", "parent code", "broader", "is a"),
    "types": ("type", "semantic type", "semantic types"),
}
_BETWEEN_VALUES = re.compile(r"[|;\n]")


def has_header(text: str) -> bool:
    """Whether one of the first lines names two of a concept table's columns."""
    names = {name for ours, others in _COLUMNS.items() for name in (ours, *others)}
    return any(len(names.intersection(words(line))) > 1 for line in text.split("\n", 50)[:50])


def read_concept_table(path: Path) -> list[Concept]:
    """A concept may take several rows. Without ids, labels serve as ids."""
    key, table = _keyed_table(path)
    rows: dict[str, list[Row]] = {}
    labels: dict[str, str] = {}
    for row in table.rows:
        id, label = row[key], row["label"]
        if not id:
            raise DataError(f"The concept has no {key}.", "Give it one.", path, row.line)
        if label and labels.setdefault(id, label) != label:
            problem = f"“{id}” already stands for “{labels[id]}”."
            raise DataError(problem, "Use another id, or make this a synonym.", path, row.line)
        rows.setdefault(id, []).append(row)

    named: dict[str, list[str]] = {}
    for id in rows:
        for name in {id.casefold(), labels.get(id, id).casefold()}:
            named.setdefault(name, []).append(id)

    def meanings(name: str) -> list[str]:
        return [name] if name in rows else named.get(name.casefold(), [])

    def parents(row: Row) -> Iterator[str]:
        for value in _values([row], "parents"):
            for name in [value] if meanings(value) else map(str.strip, value.split(",")):
                if len(ids := meanings(name)) != 1:
                    fault = "names several concepts" if ids else "is not in the vocabulary"
                    remedy = "Give the id of a concept that has a row of its own."
                    raise DataError(f"The parent “{name}” {fault}.", remedy, path, row.line)
                yield ids[0]

    return [
        Concept(
            id,
            labels.get(id, ""),
            _values(its_rows, "synonyms"),
            tuple(dict.fromkeys(parent for row in its_rows for parent in parents(row))),
            _values(its_rows, "types"),
        )
        for id, its_rows in rows.items()
    ]


def _keyed_table(path: Path) -> tuple[str, Table]:
    try:
        return "id", read_table(path, _COLUMNS, required=["id"])
    except DataError:
        with suppress(DataError):
            return "label", read_table(path, _COLUMNS, required=["label"])
        raise


def _values(rows: Iterable[Row], column: str) -> tuple[str, ...]:
    values = (value.strip() for row in rows for value in _BETWEEN_VALUES.split(row[column]))
    return tuple(dict.fromkeys(filter(None, values)))


def read_code_paths(text: str, path: Path) -> list[Concept]:
    """Lines of `code;parent;...;chapter`, as CLEF eHealth gives ICD-10."""
    parents: dict[str, dict[str, None]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        codes = [code for cell in re.split(r"[;,\t]", line) if (code := cell.strip().strip('"'))]
        if any(" " in code for code in codes):
            remedy = (
                "A vocabulary is an OBO file, a table with a header row (id, label, synonyms, "
                "parents, types), a UMLS folder or a file of such paths."
            )
            raise DataError("This is not a path “code;parent;…;chapter”.", remedy, path, number)
        for code, parent in zip_longest(codes, codes[1:]):
            above = parents.setdefault(code, {})
            # A block of one category may bear the category's code.
            if parent not in (None, code):
                above[parent] = None
    return [Concept(code, parents=tuple(above)) for code, above in parents.items()]
