"""Questionnaire items in a spreadsheet, one a row."""

import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from esbi.core.errors import StudyError
from esbi.core.files import resource
from esbi.core.protocol import Item
from esbi.core.tables import Row, read_table

_COLUMNS = {
    "id": ("name", "item id", "variable"),
    "text": ("item", "question", "wording", "statement"),
    "kind": ("type",),
    "points": ("scale points",),
    "options": ("choices", "answers", "labels"),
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
    "numeric": "number",
}
_MOST_ITEMS = 500


def standard_items() -> list[Item]:
    """Five model-written items on ease, confidence and workload."""
    return read_items(resource("texts", "items.csv"))


def read_items(path: Path) -> list[Item]:
    rows = read_table(path, _COLUMNS, ["text"]).rows
    if not 0 < len(rows) <= _MOST_ITEMS:
        raise StudyError(f"The file must have from 1 to {_MOST_ITEMS} items.", "", path)
    items: dict[str, Item] = {}
    for number, row in enumerate(rows, 1):
        if (item := _item(row, number, path)).id in items:
            raise StudyError(f"Two items have the id “{item.id}”.", "Change one.", path, row.line)
        items[item.id] = item
    return list(items.values())


def _item(row: Row, number: int, path: Path) -> Item:
    cells: dict[str, object] = {"id": f"item{number}", "text": ""}
    cells |= {name: row[name] for name in _COLUMNS if row[name]}
    for name in _LISTS:
        # A semicolon parts them only where nothing plainer does, as a choice may hold one.
        parts = re.split(r"[|\n]" if re.search(r"[|\n]", row["options"]) else "[;|\n]", row[name])
        cells[name] = [part.strip() for part in parts if part.strip()]
    kind = " ".join(row["kind"].lower().replace("-", " ").split())
    cells["kind"] = _KINDS.get(kind, kind) or (
        "choice" if row["options"] and not row["points"] else "scale"
    )
    if row["required"].lower() == "x":
        cells["required"] = True
    try:
        return Item.model_validate(cells)
    except ValidationError as error:
        mistake = error.errors()[0]
        column = f"“{mistake['loc'][0]}”: " if mistake["loc"] else ""
        reason = mistake["msg"].removeprefix("Value error, ").replace("Input should", "It should")
        raise StudyError(f"{column}{reason}.", "", path, row.line) from error


def with_items(present: Sequence[Item], incoming: Sequence[Item]) -> list[Item]:
    """An item with an id that is there already takes the place of the earlier one."""
    return list({item.id: item for item in [*present, *incoming]}.values())
