"""The screens that are one card in the middle of the window."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QFrame,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QScrollArea,
    QWidget,
)

from esbi.gui.subject.controls import Buttons, Send, make_option
from esbi.gui.widgets import (
    STRETCH,
    Part,
    button,
    column,
    frame,
    label,
    on_enter,
    rich_text,
    row,
    set_role,
    shortcut,
)
from esbi.run.actions import SubjectAction
from esbi.run.view import Card, Field, Line, View

_WIDTH = 680
_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


def _line(line: Line) -> QLabel:
    return rich_text(line["html"]) if "html" in line else label(line["text"], line["role"])


class CardWidget(QScrollArea):
    def __init__(self, view: View, send: Send) -> None:
        super().__init__(widgetResizable=True)
        card = view["card"]
        assert card
        self.screen_id, self.title, self._focus = view["screen"], card["title"], card["focus"]
        self._send = send
        self._fields: dict[str, tuple[QWidget, Callable[[], str]]] = {}
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(self.title)
        self.options, self.buttons = Buttons(self._press, spacing=6), Buttons(self._press)
        self._notes, tools = label(), Buttons(self._press)
        tools.draw(view["tools"])
        parts = [
            label(self.title, "title"),
            *map(_line, card["lines"]),
            *map(self._field, card["fields"]),
            *[self.options] * bool(card["options"]),
            self._notes,
            *[row(STRETCH, self.buttons)] * bool(card["buttons"]),
        ]
        box = frame(column(*parts, spacing=18, margin=32))
        box.setMaximumWidth(_WIDTH)
        middle = row(STRETCH, (box, 99), STRETCH)
        self.setWidget(
            frame(column(STRETCH, middle, row(STRETCH, tools, STRETCH), STRETCH, margin=16), "")
        )
        self.draw(card)

    def draw(self, card: Card) -> None:
        """What can change while a card stays."""
        self.options.draw(card["options"])
        self.buttons.draw(card["buttons"])
        self._notes.setText("\n".join(note["text"] for note in card["notes"]))
        self._notes.setVisible(bool(card["notes"]))
        set_role(self._notes, card["notes"][0]["role"] if card["notes"] else "")

    def take_focus(self) -> None:
        field = self._fields[self._focus][0] if self._focus in self._fields else None
        (field or self.buttons.find_button(self._focus) or self).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = "Enter" if event.key() in _ENTER else event.text()
        if not (self.options.widgets and key):
            super().keyPressEvent(event)
        elif not (event.isAutoRepeat() and key == "Enter"):
            self._send(SubjectAction("key", self.screen_id, key))

    def _press(self, id: str) -> None:
        values = {name: read() for name, (_, read) in self._fields.items()}
        self._send(SubjectAction("press", self.screen_id, id, values=values))

    def _field(self, field: Field) -> Part:
        widget, _ = self._fields[field["id"]] = _MAKERS[field["kind"]](field)
        widget.setAccessibleName(field["label"])
        if field["kind"] == "line":
            assert isinstance(widget, QLineEdit)
            on_enter(widget, lambda: self.buttons.widgets[-1].click())
            return widget
        ends = [label(end, "muted") for end in field["ends"]]
        for high in ends[1:]:
            high.setAlignment(Qt.AlignmentFlag.AlignRight)
        return column(label(field["label"], "heading"), widget, row(*ends), spacing=6)


def _one_line(field: Field) -> tuple[QWidget, Callable[[], str]]:
    box = QLineEdit(field["value"], maxLength=field["longest"])
    box.selectAll()
    if field["kind"] == "number":
        box.setMaximumWidth(160)
    return box, box.text


def _text(field: Field) -> tuple[QWidget, Callable[[], str]]:
    box = QPlainTextEdit(tabChangesFocus=True)
    box.setFixedHeight(76)
    return box, box.toPlainText


def _one_of(field: Field) -> tuple[QWidget, Callable[[], str]]:
    """A scale's digit keys choose too."""
    is_scale = field["kind"] == "scale"
    holder = frame(layout := row(spacing=6) if is_scale else column(), "")
    group = QButtonGroup(holder)
    for number, text in enumerate(field["options"]):
        option: QWidget
        if is_scale:
            make_option(option := button(text, lambda: None, "option"))
            if len(text) == 1:
                shortcut(holder, option.click, text, local=True)
        else:
            option = QRadioButton(text.replace("&", "&&"))
        option.setAccessibleDescription(field["label"])
        group.addButton(option, number)
        layout.addWidget(option)
    group.buttonClicked.connect(lambda option: option.setFocus())
    return holder, lambda: field["options"][group.checkedId()] if group.checkedButton() else ""


def _any_of(field: Field) -> tuple[QWidget, Callable[[], str]]:
    """With labels of their own, since a check box's text does not wrap."""
    boxes, rows = {option: QCheckBox() for option in field["options"]}, []
    for option, box in boxes.items():
        box.setAccessibleName(option)
        rows.append(row(box, (_BoxLabel(option, box), 1), spacing=2))
    holder = frame(column(*rows), "")
    return holder, lambda: "\n".join(option for option, box in boxes.items() if box.isChecked())


class _BoxLabel(QLabel):
    def __init__(self, text: str, box: QCheckBox) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setText(text)
        self._box = box

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._box.click()


_MAKERS = {
    "line": _one_line,
    "number": _one_line,
    "multiple": _any_of,
    "text": _text,
    "scale": _one_of,
    "choice": _one_of,
}
