"""Small builders for the themed widgets. A `role` selects a rule of resources/theme.qss."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, one with its stretch factor, or STRETCH."""


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Always plain text, so that nothing a user wrote is taken for markup."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def rich_text(html: str) -> QLabel:
    widget = label(role="body")
    widget.setTextFormat(Qt.TextFormat.RichText)
    widget.setText(f"<style>p, li {{ line-height: 125%; }}</style>{html}")
    return widget


class _NoRepeats(QObject):
    """A held key must press one button, not that of each following screen too."""

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.isAutoRepeat()):
            return False
        presses = event.key() == Qt.Key.Key_Space and isinstance(widget, QPushButton)
        return presses or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def on_enter(box: QLineEdit, action: Callable[[], object]) -> None:
    box.installEventFilter(_NoRepeats(box))
    box.returnPressed.connect(action)


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(text.replace("&", "&&"))
    widget.setProperty("role", role)
    # Outside a dialog this only makes Enter press the button that has the focus.
    widget.setAutoDefault(True)
    widget.installEventFilter(_NoRepeats(widget))
    widget.clicked.connect(lambda: action())
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def shortcut(
    widget: QWidget, action: Callable[[], object], *keys: str, local: bool = False
) -> None:
    """Live while the widget is shown or, if `local`, while the focus is in it."""
    made = QShortcut(widget)
    if local:
        made.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    made.setKeys([QKeySequence(key) for key in keys])
    made.setAutoRepeat(False)
    made.activated.connect(action)


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def frame(layout: QLayout | None = None, role: str = "card") -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    if layout is not None:
        widget.setLayout(layout)
    return widget
