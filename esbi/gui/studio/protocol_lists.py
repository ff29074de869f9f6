"""The protocol's lists, a card for each entry: conditions and questionnaire items."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from string import ascii_uppercase
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from esbi.core.protocol import Condition, Interface, Item
from esbi.gui.studio.dialogs import choose_file, telling
from esbi.gui.studio.fields import Fields, check_box
from esbi.gui.studio.layouts import Slot, card, empty_state, field, scrolling
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.widgets import STRETCH, Part, button, column, frame, label, row
from esbi.study.items import read_items, standard_items, with_items

Entry = dict[str, Any]

_DESIGNS = {
    "between": (
        "Between subjects",
        "Each subject meets one condition. The number in their ID decides which.",
    ),
    "within": (
        "Within subjects",
        (
            "Each subject meets every condition, in a balanced order. Each block has its own time"
            " limit and questions."
        ),
    ),
}
_LAYOUT_MS = 50
_KINDS = {
    "scale": "Scale",
    "choice": "Choice",
    "multiple": "Multiple choice",
    "number": "Number",
    "text": "Free text",
}
INTERFACES: dict[Interface, str] = {
    "terms": "List of terms",
    "printed": "Index as printed",
    "fulltext": "Search of the text",
}


class _Cards(QWidget):
    last_box: QLineEdit

    def __init__(self, open_study: OpenStudy, key: str) -> None:
        super().__init__()
        self.open_study = open_study
        self.protocol = open_study.editor.settings["protocol"]
        self.entries: list[Entry] = self.protocol[key]
        self.slot = Slot()
        self.area = scrolling(self.slot)

    def make(self) -> None:
        raise NotImplementedError

    def remake(self) -> None:
        self.make()
        self.open_study.edit()

    def unused(self, key: str, names: Iterator[str]) -> str:
        return next(name for name in names if all(entry[key] != name for entry in self.entries))

    def add(self, entry: Entry) -> None:
        """With the keyboard in its first box, which is scrolled into view."""
        self.entries.append(entry)
        self.remake()
        self.last_box.setFocus()
        QTimer.singleShot(_LAYOUT_MS, self.last_box, self._scroll_to_end)

    def _scroll_to_end(self) -> None:
        self.area.verticalScrollBar().setValue(self.area.verticalScrollBar().maximum())

    def remove(self, at: int) -> None:
        del self.entries[at]
        self.remake()


class Conditions(_Cards):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study, "conditions")
        self.setLayout(column(self.area))

    def showEvent(self, event: QShowEvent) -> None:
        """The sources may have changed on another page."""
        self.make()

    def _sources(self) -> list[str]:
        terms = self.open_study.editor.settings["terms"]
        return list(dict.fromkeys([*terms["sources"], *terms["lists"]]))

    def make(self) -> None:
        if not self.entries:
            text = (
                "Every subject gets all the sources in one list, as in the original experiment."
                " Add conditions to show different sources to different subjects, or to the same"
                " subject in turn."
            )
            self.slot.put(empty_state("No conditions", text, button("Add a condition", self._add)))
            return
        design = card(Fields(self.protocol, self.open_study.edit).radios("design", _DESIGNS))
        cards = itertools.starmap(self._card, enumerate(self.entries))
        adder = row(button("Add a condition", self._add), STRETCH)
        self.slot.put(frame(column(design, *cards, adder, spacing=10), ""))

    def _card(self, at: int, entry: Entry) -> QWidget:
        def store() -> None:
            entry["minutes"] = entry["minutes"] or None
            self.open_study.edit()

        def toggle(source: str, checked: bool) -> None:
            chosen = {*entry["sources"], source} - (set() if checked else {source})
            fields.set("sources", [name for name in offered if name in chosen])
            if entry["interface"] == "printed":
                entry["sources"] = [source]
                self.remake()

        def switch() -> None:
            most = {"terms": None, "printed": 1, "fulltext": 0}[entry["interface"]]
            entry["sources"] = (entry["sources"] or self._sources())[:most]
            self.remake()

        fields = Fields(entry, store)
        offered = list(dict.fromkeys([*self._sources(), *entry["sources"]]))
        boxes = [check_box(s, s in entry["sources"], partial(toggle, s)) for s in offered]
        parts = [label("No terms", "muted")] if entry["interface"] == "fulltext" else boxes
        shows = frame(row(*parts, STRETCH, spacing=18), "")
        shows.setMinimumHeight(34)
        name = self.last_box = fields.line("name")
        name.setFixedWidth(150)
        return card(
            row(
                field("Name", name),
                field("Time", fields.number("minutes", "min", none="Equal share")),
                field("Interface", Fields(entry, switch).combo("interface", INTERFACES)),
                STRETCH,
                button("Remove", partial(self.remove, at), "quiet"),
                spacing=18,
            ),
            field("Shows", shows),
            spacing=6,
        )

    def _add(self) -> None:
        names = itertools.chain(ascii_uppercase, map(str, itertools.count(1)))
        added = Condition.model_construct(name=self.unused("name", names), sources=self._sources())
        self.add(added.model_dump())


class Questionnaire(_Cards):
    def __init__(self, open_study: OpenStudy, when: str) -> None:
        super().__init__(open_study, when)
        self._when = when
        usual = button("Add five standard items", lambda: self._take(standard_items()))
        tools = row(
            button("Add an item", self._add), usual, button("Import…", self._import), STRETCH
        )
        self.setLayout(column(tools, (self.area, 1)))
        self.make()

    def make(self) -> None:
        cards = list(itertools.starmap(self._card, enumerate(self.entries)))
        text = (
            "An item asks for a rating, a choice, a number or free text. ESBI has five standard"
            " items on ease and workload. Ask nothing that could identify a person."
        )
        self.slot.put(frame(column(*cards or [empty_state("No questionnaire", text)]), ""))

    def _card(self, at: int, entry: Entry) -> QWidget:
        fields = Fields(entry, self.open_study.edit)
        kind = Fields(entry, self.remake).combo("kind", _KINDS)
        basics = [field("Kind", kind), field("Name in exports", fields.line("id"))]
        options: list[Part] = []
        if entry["kind"] == "scale":
            basics.append(field("Points", fields.number("points", least=2, most=11, whole=True)))
            options = [field("End labels, one per line", fields.text("options", 58, "Optional"))]
        elif entry["kind"] == "number":
            basics += [
                field(name.capitalize(), self._limit(entry, name)) for name in ("least", "most")
            ]
        elif entry["kind"] != "text":
            options = [field("Choices, one per line", fields.text("options", 58))]
        hint = "For an attention check, list them one per line."
        options.append(field("Correct answers", fields.text("correct", 58, hint)))
        if self._when == "before" and entry["kind"] not in ("text", "number"):
            hint = "To screen subjects, list them one per line."
            options.append(field("Answers that admit", fields.text("admit", 58, hint)))
        else:
            entry["admit"] = []
        earlier = button("Move up", partial(self._move_up, at), "quiet")
        earlier.setEnabled(at > 0)
        remove = button("Remove", partial(self.remove, at), "quiet")
        self.last_box = fields.line("text", "What subjects are asked")
        return card(
            field(f"Item {at + 1}", self.last_box),
            row(*basics),
            row(*options),
            row(fields.check("required", "Required"), STRETCH, earlier, remove),
            spacing=8,
        )

    def _limit(self, entry: Entry, key: str) -> QLineEdit:
        """What is no number is kept as typed, for saving to name."""

        def store(text: str) -> None:
            entry[key] = text.strip() or None
            with suppress(ValueError):
                entry[key] = float(text)
            self.open_study.edit()

        box = QLineEdit(
            "" if entry[key] is None else str(entry[key]).removesuffix(".0"), placeholderText="None"
        )
        box.textEdited.connect(store)
        return box

    def _import(self) -> None:
        if file := choose_file(self, "Choose the items", (".csv", ".tsv", ".xlsx")):
            with telling(self, "The items cannot be imported"):
                self._take(read_items(file, self._present()))

    def _present(self) -> list[Item]:
        return [Item.model_construct(**entry) for entry in self.entries]

    def _take(self, items: list[Item]) -> None:
        self.entries[:] = [dict(item) for item in with_items(self._present(), items)]
        self.remake()

    def _move_up(self, at: int) -> None:
        self.entries.insert(at - 1, self.entries.pop(at))
        self.remake()

    def _add(self) -> None:
        names = (f"{self._when}{number}" for number in itertools.count(1))
        self.add(Item.model_construct(id=self.unused("id", names), text="").model_dump())
