"""Questionnaire items in a spreadsheet, one a row."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from esbi.core.errors import StudyError
from esbi.core.files import resource
from esbi.core.protocol import Item
from esbi.core.tables import Limit, Row, read_table
from esbi.study.toml_file import plain_reason

_COLUMNS = {
    "id": ("name", "item id", "variable"),
    "text": ("item", "question", "wording", "statement", "item text", "question text"),
    "kind": ("type", "item type", "question type", "response type"),
    "points": ("scale points",),
    "options": ("choices", "answers", "labels", "anchors", "response options", "answer options"),
    "required": ("mandatory",),
    "least": ("min", "minimum"),
    "most": ("max", "maximum"),
    "admit": ("admits",),
    "correct": ("right answer", "correct answer"),
}
_LISTS = "options", "admit", "correct"
_KINDS = {
    "likert": "scale",
    "single choice": "choice",
    "multiple choice": "multiple",
    "free text": "text",
    "open": "text",
    "numeric": "number",
}
_LIMIT = Limit(rows=500)
_MOST_OPTIONS = 500
_LONGEST_TEXT = 5000
_NO_NUMBER = {"-", "–", "na", "n/a", "none"}
_TICKS = {"x", "✓", "✔", "required"}


def standard_items() -> list[Item]:
    """Five model-written items on ease, confidence and workload."""
    return read_items(resource("texts", "items.csv"))


def read_items(path: Path, present: Sequence[Item] = ()) -> list[Item]:
    """A row with no id gets that of a `present` item with its text, or else one that is free."""
    rows = read_table(path, _COLUMNS, ["text"], hidden_rows=False, limit=_LIMIT).rows
    if not rows:
        raise StudyError("The file has no items.", "Write one a row, under the header.", path)
    named = {row["id"] for row in rows}
    earlier = {item.text: item.id for item in present if item.id not in named}
    taken = named | {item.id for item in present}
    items: dict[str, Item] = {}
    for number, row in enumerate(rows, 1):
        free = (id for at in itertools.count(number) if (id := f"item{at}") not in taken)
        item = _item(row, row["id"] or earlier.pop(row["text"], "") or next(free), path)
        if items.setdefault(item.id.casefold(), item) is not item:
            raise StudyError(f"Two items have the id “{item.id}”.", "Change one.", path, row.line)
        taken.add(item.id)
    return list(items.values())


def _item(row: Row, id: str, path: Path) -> Item:
    def mistake(problem: str, remedy: str) -> StudyError:
        return StudyError(problem, remedy, path, row.line)

    if not row["text"]:
        raise mistake("The item has no text.", "Write it, or delete the row.")
    lists = {name: _parts(row, name) for name in _LISTS}
    options = lists["options"]
    if max(map(len, [id, row["text"], *options])) > _LONGEST_TEXT:
        raise mistake(f"A text is over the limit of {_LONGEST_TEXT:,} characters.", "Shorten it.")
    if max(map(len, lists.values())) > _MOST_OPTIONS:
        raise mistake(f"The item is over the limit of {_MOST_OPTIONS} options.", "Ask for text.")
    if len(options) == 1:
        raise mistake("The item needs two or more options, or none.", "Put | between them.")
    numbers = {
        name: _number(row[name])
        for name in ("points", "least", "most")
        if row[name] and row[name].lower() not in _NO_NUMBER
    }
    kind = " ".join(row["kind"].lower().replace("-", " ").split())
    kind = _KINDS.get(kind, kind)
    if not kind and "points" not in numbers:
        kind = "number" if numbers and not options else "choice" if options and not numbers else ""
    if (kind := kind or "scale") == "scale":
        # "From 1 to 7", or a label for each of seven points, says how long the scale is.
        lengths = {numbers.pop(name) for name in ("points", "most") if name in numbers}
        if numbers.pop("least", "1") != "1" or len(lengths) > 1:
            raise mistake("A scale runs from 1 to its “points”.", "Empty “least” and “most”.")
        numbers["points"] = lengths.pop() if lengths else str(len(options) if options[2:] else 5)
    spelled = {option.casefold(): option for option in options}
    if kind in ("choice", "multiple") and len(set(options)) < len(options):
        raise mistake("The item has one option twice.", "Delete one.")
    for name in ("admit", "correct"):
        if kind in ("scale", "number"):
            lists[name] = list(map(_number, lists[name]))
        else:
            lists[name] = [a if a in options else spelled.get(a.casefold(), a) for a in lists[name]]
    cells: dict[str, object] = {"id": id, "text": row["text"], "kind": kind, **numbers, **lists}
    required = row["required"].lower()
    return _valid(cells | {"required": required in _TICKS or required or False}, path, row.line)


def _parts(row: Row, column: str) -> list[str]:
    # A semicolon parts them only where nothing plainer does, as a choice may hold one.
    parts = re.split(r"[|\n]" if re.search(r"[|\n]", row["options"]) else "[;|\n]", row[column])
    return [part.strip() for part in parts if part.strip()]


def _number(text: str) -> str:
    """With a decimal point, if any. "1,000" could be either, and stays to be refused."""
    return re.sub(r"\.0{1,2}$", "", re.sub(r",(?=\d{1,2}$)", ".", text))


def _valid(cells: dict[str, object], path: Path, line: int) -> Item:
    try:
        return Item.model_validate(cells)
    except ValidationError as error:
        mistake = error.errors()[0]
        column = f"“{mistake['loc'][0]}”: " if mistake["loc"] else ""
        raise StudyError(column + plain_reason(mistake["msg"]), "", path, line) from error


def with_items(present: Sequence[Item], incoming: Sequence[Item]) -> list[Item]:
    """An item with an id that is there already takes the place of the earlier one."""
    return list({item.id: item for item in [*present, *incoming]}.values())
