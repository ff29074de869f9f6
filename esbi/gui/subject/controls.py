"""The buttons that a view describes."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from esbi.gui.widgets import button, column, row
from esbi.run.actions import SubjectAction
from esbi.run.view import Button

Send = Callable[[SubjectAction | None], None]


class Buttons(QWidget):
    """A row in which each place keeps its widget, and so its focus, when its button changes."""

    def __init__(
        self, press: Callable[[str], None], spacing: int = 8, upright: bool = False
    ) -> None:
        super().__init__()
        self.setLayout((column if upright else row)(spacing=spacing))
        self.widgets: list[QPushButton] = []
        self._press = press
        self._drawn: Sequence[Button] = ()

    def draw(self, buttons: Sequence[Button]) -> None:
        if buttons == self._drawn:
            return
        self._drawn = buttons
        for new in buttons[len(self.widgets) :]:
            self._add(new)
        for at, widget in enumerate(self.widgets):
            widget.setVisible(at < len(buttons))
        for widget, each in zip(self.widgets, buttons, strict=False):
            widget.setText(each["text"].replace("&", "&&"))
            widget.setAccessibleName(each["name"])
            widget.setEnabled(each["enabled"])
            widget.setChecked(each["chosen"])

    def find_button(self, id: str) -> QPushButton | None:
        pairs = zip(self.widgets, self._drawn, strict=False)
        return next((widget for widget, each in pairs if each["id"] == id), None)

    def _add(self, new: Button) -> None:
        at = len(self.widgets)

        def press() -> None:
            # The view says what is chosen, not the click.
            widget.setChecked(self._drawn[at]["chosen"])
            self._press(self._drawn[at]["id"])

        widget = button("", press, new["role"])
        if new["role"] == "option":
            make_option(widget)
        self.widgets.append(widget)
        layout = self.layout()
        assert layout
        layout.addWidget(widget)


def make_option(widget: QPushButton) -> None:
    widget.setCheckable(True)
    widget.setAutoDefault(False)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
