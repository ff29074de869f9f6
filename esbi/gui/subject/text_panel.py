"""The right-hand panel: a chosen row's contexts, or the page around one of them."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedLayout, QTextBrowser

from esbi.gui import theme
from esbi.gui.subject.context_list import ContextList
from esbi.gui.subject.controls import Send
from esbi.gui.widgets import STRETCH, button, column, frame, label, row, shortcut
from esbi.run.actions import SubjectAction
from esbi.run.screens import Screens
from esbi.run.view import Page, View

_LINE_WIDTH = 700
_PAGE_STYLE = f"""
    p {{ line-height: 128%; margin: 0 0 12px 0; }}
    h2, h3 {{ font-weight: 600; margin: 14px 0 10px 0; }}
    h2 {{ font-size: large; }}
    h3 {{ font-size: medium; }}
    pre {{ font-size: small; white-space: pre-wrap; margin: 0 0 12px 16px; }}
    .note, .bibliography {{ font-size: small; color: {theme.MUTED}; }}
    .formula {{ margin-left: 24px; }}
    .emphasis {{ font-style: italic; }}
    .context {{ background: {theme.MARK_WASH}; }}
    .term {{ background: {theme.MARK}; }}
"""


class _Page(QTextBrowser):
    turned = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.document().setDefaultStyleSheet(_PAGE_STYLE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.turned.emit(-1 if event.key() == Qt.Key.Key_Left else 1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max((self.width() - _LINE_WIDTH) // 2, 8)
        self.setViewportMargins(side, 0, side - 8, 0)
        super().resizeEvent(event)


class TextPanel(QFrame):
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

        self.page = _Page()
        self.page.turned.connect(self._turn)
        self.back = button("", self._go_back, "quiet")
        self.previous = button("", lambda: self._turn(-1), "quiet")
        self.next = button("", lambda: self._turn(1), "quiet")
        self._label = label(role="heading", wrap=False)
        for each in (self.back, self.previous, self.next):
            each.setMinimumWidth(40)
        controls = row(self.back, STRETCH, self.previous, self._label, self.next, spacing=4)
        self._reader = frame(column(controls, frame(role="rule"), self.page, margin=10), "")
        shortcut(self._reader, self._go_back, "Esc", "Alt+Left")

        self._stack = QStackedLayout(self)
        for view in (self._hint, self._listed, self._reader):
            self._stack.addWidget(view)

    def name_controls(self, labels: Mapping[str, str]) -> None:
        self._hint.setText(labels["no_choice"])
        self.contexts.setAccessibleName(labels["contexts"])
        self.page.setAccessibleName(labels["page_name"])
        names = {
            self.back: "back_to_contexts",
            self.previous: "previous_page",
            self.next: "next_page",
        }
        for widget, name in names.items():
            widget.setText(labels[name].replace("&", "&&"))

    def scale_text(self, scale: float) -> None:
        self.contexts.scale_text(scale)
        self.page.setFont(theme.book_font(round(18 * scale)))

    def draw(self, view: View, screens: Screens) -> None:
        contexts, page = view["contexts"], view["page"]
        was_reading, self._page_id = self._page_id, page["id"] if page else ""
        if contexts is None:
            if self.contexts.id:
                self.contexts.show_rows("", 0, screens.context_rows)
            self._stack.setCurrentWidget(self._hint)
            return
        if another := contexts["id"] != self.contexts.id:
            self._title.setText(contexts["title"])
            self._count.setText(contexts["summary"])
            self.contexts.show_rows(contexts["id"], contexts["count"], screens.context_rows)
        self.contexts.mark(contexts["opened"])
        self._stack.setCurrentWidget(self._reader if page else self._listed)
        if page and page["id"] != was_reading:
            self._show_page(page)
        elif was_reading and not page and not another:
            self.contexts.setFocus()

    def _show_page(self, page: Page) -> None:
        self.page.setFocus()
        self._label.setText(page["label"])
        self.previous.setEnabled(page["has_previous"])
        self.next.setEnabled(page["has_next"])
        self.page.setHtml(page["html"])
        # Lay the whole page out now, or the scroll bar would not reach the sentence yet.
        self.page.document().size()
        self.page.scrollToAnchor("context")
        bar = self.page.verticalScrollBar()
        if bar.value() < bar.maximum():
            bar.setValue(bar.value() - self.page.height() // 4)

    def _turn(self, step: int) -> None:
        self._send(SubjectAction("turn", self._page_id, number=step))

    def _go_back(self) -> None:
        self._send(SubjectAction("back", self._page_id))
