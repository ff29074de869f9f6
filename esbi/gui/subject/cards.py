"""The screens that are one card in the middle of the window."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from esbi.core.protocol import Item
from esbi.gui.widgets import STRETCH, Part, button, column, frame, label, row, shortcut

_WIDTH = 680
_RATINGS = ["Very easy", "Easy", "Moderate", "Hard", "Very hard"]
_STILL_TYPING_MS = 1200


class Card(QScrollArea):
    """`first` gets the focus; without it the page does, so that the keys scroll it."""

    def __init__(
        self,
        title: str,
        *body: Part,
        buttons: Sequence[QPushButton] = (),
        first: QWidget | None = None,
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(title)
        self.title, self.buttons, self._first = title, buttons, first
        actions = [row(STRETCH, *buttons)] if buttons else []
        card = frame(column(label(title, "title"), *body, *actions, spacing=18, margin=32))
        card.setMaximumWidth(_WIDTH)
        self.setWidget(
            frame(column(STRETCH, row(STRETCH, (card, 99), STRETCH), STRETCH, margin=16), "")
        )

    def take_focus(self) -> None:
        (self._first or self).setFocus()


class CardStack(QStackedWidget):
    """Shows a card in place of its base widget."""

    def __init__(self, base: QWidget) -> None:
        super().__init__()
        self.addWidget(base)
        self.card: Card | None = None

    def show_card(self, card: Card | None) -> None:
        old, self.card = self.card, card
        self.setCurrentIndex(self.addWidget(card) if card else 0)
        if card:
            card.take_focus()
        if old:
            self.removeWidget(old)
            old.deleteLater()


class Scale(QWidget):
    """Numbered options in a row; the digit keys choose too."""

    def __init__(self, name: str, captions: Sequence[str]) -> None:
        super().__init__()
        self.options = QButtonGroup(self)
        self.setLayout(layout := row(spacing=6))
        for value, caption in enumerate(captions, 1):
            option = QPushButton(f"{value}\n{caption}".strip())
            option.setCheckable(True)
            option.setProperty("role", "option")
            option.setAccessibleDescription(name)
            option.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self.options.addButton(option, value)
            layout.addWidget(option)
            if value < 10:
                shortcut(self, option.click, str(value), local=True)
        self.options.buttonClicked.connect(lambda option: option.setFocus())
        self.setFocusProxy(self.options.button(1))

    def value(self) -> int | None:
        return self.options.checkedId() if self.options.checkedButton() else None


class RatingCard(Card):
    def __init__(self, question: str, timed_out: bool, rate: Callable[[int], None]) -> None:
        title = "How hard was it to find the answer?"
        self.scale = scale = Scale(title, _RATINGS)
        go_on = button("Continue", lambda: rate(scale.value() or 0), "primary")
        go_on.setEnabled(False)
        scale.options.buttonClicked.connect(lambda: go_on.setEnabled(True))
        notice = [label("Time ran out. What you had typed is saved.", "warning")] * timed_out
        hint = label("The clock is stopped. Choose a number, then press Enter.", "muted")
        body = [*notice, label(question, "body"), scale, hint]
        super().__init__(title, *body, buttons=[go_on], first=scale)
        shortcut(self, go_on.click, "Return", "Enter")
        if timed_out:
            # The last keys of an interrupted answer must not become a rating.
            scale.setEnabled(False)
            QTimer.singleShot(_STILL_TYPING_MS, self, self._wake)

    def _wake(self) -> None:
        self.scale.setEnabled(True)
        self.take_focus()


class QuestionnaireCard(Card):
    def __init__(
        self, title: str, items: Sequence[Item], hand_in: Callable[[dict[str, str]], None]
    ) -> None:
        self._items, self._hand_in = items, hand_in
        self._readers: dict[str, Callable[[], str]] = {}
        self._reminder = label(role="warning")
        self._reminder.hide()
        fields = [
            column(
                label(item.text + " (optional)" * (not item.required), "heading"), self._field(item)
            )
            for item in items
        ]
        go_on = button("Continue", self._finish, "primary")
        super().__init__(title, *fields, self._reminder, buttons=[go_on])

    def _field(self, item: Item) -> Part:
        if item.kind == "text":
            box = QPlainTextEdit(tabChangesFocus=True)
            box.setAccessibleName(item.text)
            box.setFixedHeight(76)
            self._readers[item.id] = lambda: box.toPlainText().strip()
            return box
        if item.kind == "scale":
            scale = Scale(item.text, [""] * item.points)
            self._readers[item.id] = lambda: str(scale.value() or "")
            if len(item.options) < 2:
                return scale
            low, high = label(item.options[0], "muted"), label(item.options[-1], "muted")
            high.setAlignment(Qt.AlignmentFlag.AlignRight)
            return column(scale, row(low, high), spacing=4)
        choices = {option: QRadioButton(option.replace("&", "&&")) for option in item.options}
        self._readers[item.id] = lambda: next((o for o, b in choices.items() if b.isChecked()), "")
        # A parent of their own keeps them exclusive among themselves only.
        return frame(column(*choices.values()), "")

    def _finish(self) -> None:
        answers = {item_id: read() for item_id, read in self._readers.items()}
        if missing := [item for item in self._items if item.required and not answers[item.id]]:
            self._reminder.setText(f"Please answer: {missing[0].text}")
            self._reminder.show()
        else:
            self._hand_in(answers)
