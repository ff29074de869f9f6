"""Inputs that show one key of a dictionary and write each edit back to it."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QWidget,
)

from esbi.gui.widgets import Part, column, frame, label

_LARGEST = 10**9


class Combo(QComboBox):
    def __init__(self, name: str = "", shrinks: bool = False) -> None:
        """One that `shrinks` may be narrower than its longest choice."""
        super().__init__()
        self.setAccessibleName(name)
        if shrinks:
            self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(16)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page must not change a setting."""
        event.ignore()


class _Number(QDoubleSpinBox):
    def focusInEvent(self, event: QFocusEvent) -> None:
        """So that typing replaces words such as "No limit"."""
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 12).replace(self.locale().groupSeparator(), "")


def explained(option: QAbstractButton, text: str) -> Part:
    note = label(text, "small")
    note.setIndent(24)
    option.setAccessibleDescription(text)
    return column(option, note, spacing=1)


def check_box(text: str, checked: bool, toggled: Callable[[bool], object]) -> QCheckBox:
    box = QCheckBox(text.replace("&", "&&"))
    box.setChecked(checked)
    box.clicked.connect(lambda: toggled(box.isChecked()))
    return box


class Fields:
    def __init__(self, values: dict[str, Any], changed: Callable[[], object]) -> None:
        self._values, self._changed = values, changed

    def set(self, key: str, value: object) -> None:
        self._values[key] = value
        self._changed()

    def line(self, key: str, placeholder: str = "") -> QLineEdit:
        box = QLineEdit(self._values[key], placeholderText=placeholder)
        box.setCursorPosition(0)
        box.textEdited.connect(lambda text: self.set(key, text.strip()))
        return box

    def text(self, key: str, height: int, placeholder: str = "") -> QPlainTextEdit:
        """Several lines. A list has an item on each."""
        value = self._values[key]
        box = QPlainTextEdit(tabChangesFocus=True, placeholderText=placeholder)
        box.setPlainText("\n".join(value) if isinstance(value, list) else value)
        box.setFixedHeight(height)

        def store() -> None:
            text = box.toPlainText().strip()
            items = [line.strip() for line in text.splitlines() if line.strip()]
            self.set(key, items if isinstance(value, list) else text)

        box.textChanged.connect(store)
        return box

    def number(
        self,
        key: str,
        unit: str = "",
        least: float = 0,
        most: float = _LARGEST,
        whole: bool = False,
        none: str = "",
    ) -> QDoubleSpinBox:
        """`none` is shown for 0 and None."""
        box = _Number(decimals=0 if whole else 2, suffix=f" {unit}".rstrip())
        box.setSpecialValueText(none)
        box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        box.setRange(least, most)
        box.setValue(self._values[key] or 0)
        box.setFixedWidth(120)
        box.valueChanged.connect(lambda value: self.set(key, int(value) if whole else value))
        return box

    def combo(self, key: str, options: Mapping[Any, str], shrinks: bool = False) -> Combo:
        box, values = Combo(shrinks=shrinks), list(options)
        box.addItems(list(options.values()))
        box.setCurrentIndex(values.index(self._values[key]))
        box.currentIndexChanged.connect(lambda at: self.set(key, values[at]))
        return box

    def check(self, key: str, text: str) -> QCheckBox:
        return check_box(text, self._values[key], lambda checked: self.set(key, checked))

    def radios(self, key: str, options: Mapping[str, tuple[str, str]]) -> QWidget:
        """Each value has its name and a line that explains it."""
        group, values, parts = QButtonGroup(), list(options), []
        for number, (name, meaning) in enumerate(options.values()):
            group.addButton(option := QRadioButton(name), number)
            option.setChecked(values[number] == self._values[key])
            parts.append(explained(option, meaning))
        group.idClicked.connect(lambda number: self.set(key, values[number]))
        group.setParent(widget := frame(column(*parts, spacing=10), ""))
        return widget
