"""The right-hand panel: a chosen row's contexts, or the page around one of them."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedLayout

from esbi.gui.subject.context_list import ContextList
from esbi.gui.subject.controls import Send
from esbi.gui.subject.page import PageWidget
from esbi.gui.widgets import STRETCH, button, column, frame, label, row, shortcut
from esbi.run.actions import SubjectAction
from esbi.run.screens import Screens
from esbi.run.view import Contexts, Page, View


class TextPanel(QFrame):
    left = Signal()
    """Esc on a page that has no sentences to go back to."""

    def __init__(self, send: Send) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._send, self._page_id = send, ""

        self._hint = label(role="muted")
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)

        self.contexts = ContextList(send)
        self._title, self._count = label(role="heading", wrap=False), label("", "muted", False)
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        heading = row((self._title, 1), self._count, margin=8)
        self._listed = frame(column(heading, frame(role="rule"), self.contexts, margin=10), "")

        self.page = PageWidget()
        self.page.turned.connect(self._turn)
        self.page.flipped.connect(self._flip)
        self.flip = button("", self._flip, "quiet")
        self.back = button("", self._go_back, "quiet")
        self.previous = button("", lambda: self._turn(-1), "quiet")
        self.next = button("", lambda: self._turn(1), "quiet")
        self._label = label(role="heading", wrap=False)
        for each in (self.back, self.flip, self.previous, self.next):
            each.setMinimumWidth(40)
        controls = row(
            self.back, self.flip, STRETCH, self.previous, self._label, self.next, spacing=4
        )
        self._reader = frame(column(controls, frame(role="rule"), self.page, margin=10), "")
        shortcut(self._reader, self._go_back, "Esc", "Alt+Left")

        self._stack = QStackedLayout(self)
        for view in (self._hint, self._listed, self._reader):
            self._stack.addWidget(view)

    def name_controls(self, labels: Mapping[str, str]) -> None:
        self._hint.setText(labels["no_choice"])
        self.contexts.setAccessibleName(labels["contexts"])
        self.page.text.setAccessibleName(labels["page_name"])
        self.page.sheets.setAccessibleName(labels["printed_page"])
        names = {
            self.back: "back_to_contexts",
            self.previous: "previous_page",
            self.next: "next_page",
        }
        for widget, name in names.items():
            widget.setText(labels[name].replace("&", "&&"))

    def scale_text(self, scale: float) -> None:
        self.contexts.scale_text(scale)
        self.page.scale_text(scale)

    def draw(self, view: View, screens: Screens) -> None:
        contexts, page = view["contexts"], view["page"]
        was_reading, self._page_id = self._page_id, page["id"] if page else ""
        listed = contexts or Contexts(id="", count=0, title="", summary="", opened=None)
        if another := listed["id"] != self.contexts.id:
            self._title.setText(listed["title"])
            self._count.setText(listed["summary"])
            self.contexts.show_rows(listed["id"], listed["count"], screens.context_rows)
        self.contexts.mark(listed["opened"])
        self._stack.setCurrentWidget(
            self._reader if page else self._listed if contexts else self._hint
        )
        if page and page["id"] != was_reading:
            self._show_page(page, screens)
        elif was_reading and not page and not another:
            self.contexts.setFocus()

    def _show_page(self, page: Page, screens: Screens) -> None:
        self._label.setText(page["label"])
        self.back.setVisible(page["has_back"])
        self.previous.setEnabled(page["has_previous"])
        self.next.setEnabled(page["has_next"])
        self.flip.setText(page["flip"].replace("&", "&&"))
        self.flip.setVisible(bool(page["flip"]))
        self.page.show_page(page["html"], page["sheets"], screens.pictures())
        self.page.setFocus()

    def _flip(self) -> None:
        self._send(SubjectAction("flip", self._page_id))

    def _turn(self, step: int) -> None:
        self._send(SubjectAction("turn", self._page_id, number=step))

    def _go_back(self) -> None:
        if self.back.isHidden():
            self.left.emit()
        else:
            self._send(SubjectAction("back", self._page_id))
