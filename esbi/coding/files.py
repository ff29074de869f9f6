"""The shared task's files: lists of ids, and lines of an id, a tab and codes joined by "|"."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from esbi.core.errors import DataError
from esbi.core.files import read_text, write_text
from esbi.core.tables import read_table, split_cells, write_table

Annotations = dict[str, list[str]]
"""Each document's codes, by its id."""

COLUMNS = {
    "id": ("ids", "document", "document id", "doc id", "doc"),
    "codes": ("code", "labels"),
}
_SHOWN = 3
_BETWEEN_CODES = re.compile(r"[|;\t\n]")
_HEADER = re.compile(r'(?im)(?:^|[,;\t]) *"?(?:ids?|doc(?:ument)?(?:[ _]?id)?)"? *(?:[,;\t]|$)')
_BARE_CODE = re.compile(r"\S*\d\S*|[A-Z]+")


class Spelling:
    """Known ids or codes, to be recognised in another letter case where that is unambiguous."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known: dict[str, str | None] = {}
        for name in known:
            if self._known.setdefault(name.casefold(), name) != name:
                self._known[name.casefold()] = None

    def __call__(self, name: str) -> str:
        return self._known.get(name.casefold()) or name


def some_of(names: Collection[str]) -> str:
    """A few of the names, for a message."""
    shown = ", ".join(f"“{name}”" for name in list(names)[:_SHOWN])
    return f"{shown} and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else shown


def split_codes(text: str) -> list[str]:
    """Commas and spaces separate only what looks like codes, since a heading may hold them."""
    codes = []
    for cell in filter(None, map(str.strip, _BETWEEN_CODES.split(text))):
        pieces = cell.replace(",", " ").split()
        codes += pieces if all(map(_BARE_CODE.fullmatch, pieces)) and _has_digit(cell) else [cell]
    return list(dict.fromkeys(codes))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def read_ids(path: Path) -> list[str]:
    ids = list(dict.fromkeys(id for _, id, _ in _entries(path, only_ids=True)))
    if not ids:
        raise DataError("The file has no ids.", "Give one document's id on each line.", path)
    return ids


def read_annotations(path: Path) -> Annotations:
    annotations: Annotations = {}
    lines: dict[str, int] = {}
    for line, id, codes in _entries(path):
        if lines.setdefault(id, line) != line:
            problem = f"The id “{id}” is also on line {lines[id]}."
            raise DataError(
                problem, "Put a document's codes on one line, joined by “|”.", path, line
            )
        annotations[id] = split_codes(codes)
    return annotations


def format_annotations(annotations: Mapping[str, Iterable[str]]) -> str:
    return "".join(f"{id}\t{'|'.join(codes)}\n" for id, codes in annotations.items())


def write_annotations(path: Path, annotations: Annotations) -> None:
    if path.suffix.lower() in (".csv", ".xlsx"):
        write_table(path, list(COLUMNS), ([id, "|".join(its)] for id, its in annotations.items()))
    else:
        write_text(path, format_annotations(annotations))


def check_output(path: Path, inputs: Iterable[Path | None]) -> None:
    if path.is_dir():
        raise DataError("This is a folder.", "Give --out the name of a file.", path)
    if path.exists() and any(file and file.exists() and file.samefile(path) for file in inputs):
        raise DataError("This input would be overwritten.", "Choose another --out.", path)


def _entries(path: Path, only_ids: bool = False) -> Iterator[tuple[int, str, str]]:
    """The line, the id and the codes of each entry."""
    text = None if path.suffix.lower() == ".xlsx" else read_text(path)
    if text is None or _HEADER.search(text):
        table = read_table(path, COLUMNS, ["id"] if only_ids else ["id", "codes"])
        rows = [(row.line, [row["id"], row["codes"]]) for row in table.rows]
    else:
        lines = enumerate(text.split("\n"), 1)
        rows = [(n, _cells(line, only_ids, path, n)) for n, line in lines if line[:2] != "# "]
    for line, (id, *codes) in (row for row in rows if any(row[1])):
        if not id:
            raise DataError("The codes have no id before them.", "Add the id.", path, line)
        yield line, id, "|".join(codes)


def _cells(text: str, only_ids: bool, path: Path, line: int) -> list[str]:
    if text.lstrip().startswith('{"'):
        remedy = "Give a file with an id on each line, then a tab and any codes joined by “|”."
        raise DataError("This is JSON.", remedy, path, line)
    separator = re.search("\t", text) or re.search("[,;|]", text)
    if not separator and not only_ids:
        return [cell.strip('"') for cell in text.split(maxsplit=1)]
    if separator and separator[0] == "|" and " " in text[: separator.start()].strip():
        return text.split(maxsplit=1)
    cells = split_cells(text, separator[0] if separator else "\t")
    if cells is None:
        problem = "The line has a quotation mark that is never closed, or is too long."
        raise DataError(problem, "Check the file.", path, line)
    return cells
