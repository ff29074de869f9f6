"""What the audit found in the book, and the settings that mend how it is read."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from esbi.core.book import AuditFinding
from esbi.gui.studio.dialogs import CANCEL, Dialog
from esbi.gui.studio.fields import Fields, check_box
from esbi.gui.studio.layouts import card, field
from esbi.gui.widgets import STRETCH, Part, button, column, label, row

_SETTING_NAMES = re.compile(r" \(book\.[^()]*\)")
_BOUNDS = (
    {"body_starts": "The text starts at", "body_ends": "The text ends with"},
    {"index_starts": "The index starts at", "index_ends": "The index ends with"},
)


def findings_card(
    findings: Sequence[AuditFinding], book: dict[str, Any], changed: Callable[[], None]
) -> QWidget:
    def accept(sign: str, accepted: bool) -> None:
        book["accept"] = [name for name in book["accept"] if name != sign] + [sign] * accepted
        changed()

    parts: list[Part] = []
    for found in findings:
        box = check_box(
            "Accept this as it is", found.sign in book["accept"], partial(accept, found.sign)
        )
        box.setAccessibleDescription(found.problem)
        effect = "You cannot run subjects until you mend or accept this. " * found.spoils
        lines = (
            label(found.problem, "strong" if found.spoils else ""),
            label(effect + _SETTING_NAMES.sub("", found.remedy), "small"),
        )
        parts.append(column(*lines, box, spacing=4))
    return card(label("The book may have been misread", "heading"), *parts, spacing=14)


def bounds_card(
    book: dict[str, Any], changed: Callable[[], None], order_files: Callable[[], None] | None
) -> QWidget:
    fields = Fields(book, changed)
    rows = [
        row(
            *(
                (column(field(name, fields.line(key, "Found by ESBI"))), 1)
                for key, name in pair.items()
            ),
            spacing=12,
        )
        for pair in _BOUNDS
    ]
    hint = (
        "If ESBI has misplaced the text or the index, give a page number or a few words of the"
        " book. Then build again."
    )
    order = [row(button("Order the files…", order_files), STRETCH)] if order_files else []
    return card(label("Where the book's parts are", "heading"), label(hint, "small"), *rows, *order)


def ask_order(parent: QWidget, files: dict[str, bool]) -> list[str] | None:
    """The ticked files in their new order; empty to leave it to ESBI, and None if cancelled."""
    listing = QListWidget()
    listing.setAccessibleName("The book's files")
    listing.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
    listing.setMinimumHeight(240)
    listing.setSpacing(2)
    for name, read in files.items():
        QListWidgetItem(name, listing).setCheckState(
            Qt.CheckState.Checked if read else Qt.CheckState.Unchecked
        )
    listing.setCurrentRow(0)

    def move(step: int) -> None:
        if 0 <= (target := listing.currentRow() + step) < listing.count():
            listing.insertItem(target, listing.takeItem(listing.currentRow()))
            listing.setCurrentRow(target)

    moves = row(
        button("Move up", partial(move, -1)), button("Move down", partial(move, 1)), STRETCH
    )
    text = "The ticked files are read from top to bottom. Drag one to move it."
    automatic, use = "Leave it to ESBI", "Use this order"
    choices = {CANCEL: "", automatic: "", use: "primary"}
    choice = Dialog(parent, "Order the book's files", text, choices, (listing, 1), moves).answer()
    items = map(listing.item, range(listing.count()))
    ticked = [item.text() for item in items if item.checkState() is Qt.CheckState.Checked]
    return {use: ticked, automatic: []}.get(choice)
