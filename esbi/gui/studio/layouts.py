"""The pieces that the studio's pages are laid out from."""

import html
from collections.abc import Callable
from functools import cache
from string import Template

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QPushButton,
    QScrollArea,
    QTabWidget,
    QWidget,
)

from esbi.core.files import resource
from esbi.gui import theme
from esbi.gui.widgets import STRETCH, Part, button, column, frame, label, row


@cache
def style_sheet() -> str:
    sheet = Template(resource("studio.qss").read_text("utf-8"))
    return sheet.substitute(vars(theme), ICONS=resource("icons").as_posix())


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so it is always given markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def card(*parts: Part, spacing: int = 10) -> QFrame:
    return frame(column(*parts, spacing=spacing, margin=16))


def field(name: str, widget: QWidget, hint: str = "") -> QBoxLayout:
    widget.setAccessibleName(name)
    hints = [label(hint, "small")] if hint else []
    return column(label(name, "field", wrap=False), widget, *hints, spacing=4)


def figure(number: str, caption: str) -> Part:
    return column(label(number, "figure", wrap=False), label(caption, "small", False), spacing=0)


def scrolling(*parts: Part, spacing: int = 12) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(column(*parts, STRETCH, spacing=spacing), "sheet"))
    return area


def tabs(pages: dict[str, QWidget]) -> QTabWidget:
    widget = QTabWidget()
    for title, page in pages.items():
        widget.addTab(page, title)
    return widget


def empty_state(title: str, text: str, *buttons: QPushButton, role: str = "card") -> QFrame:
    """What stands in the place of a list that has nothing in it yet."""
    lines = label(title, "heading"), label(text, "muted")
    for line in lines:
        line.setAlignment(Qt.AlignmentFlag.AlignCenter)
    body = column(STRETCH, *lines, row(STRETCH, *buttons, STRETCH), STRETCH, spacing=12)
    return frame(row(STRETCH, (body, 4), STRETCH, margin=20), role)


class Slot(QWidget):
    """Holds one widget, which is made anew whenever what it shows is replaced."""

    def __init__(self) -> None:
        super().__init__()
        self.setLayout(layout := column())
        self._layout = layout
        self.content: QWidget | None = None

    def put(self, widget: QWidget) -> None:
        if self.content:
            # Left to itself, the focus would jump to the first button in the window.
            if self.content.isAncestorOf(self.window().focusWidget()):
                self.setFocus()
            self.content.hide()
            self.content.deleteLater()
        self.content = widget
        self._layout.addWidget(widget)
        widget.show()


class Line(QLabel):
    """One line of plain text, cut short where it does not fit."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def tile(title: str, detail: QLabel, action: Callable[[], object], *before: Part) -> QPushButton:
    """A button of two lines."""
    widget = button("", action, "tile")
    widget.setAccessibleName(title)
    lines = column(STRETCH, Line(title, "strong"), detail, STRETCH, spacing=1)
    widget.setLayout(layout := row(*before, (lines, 1), spacing=10))
    layout.setContentsMargins(10, 0, 8, 0)
    widget.setFixedHeight(54)
    return widget
