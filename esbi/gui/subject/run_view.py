"""Draws a view. The live window and replay both show this."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget

from esbi.gui.subject.cards import CardWidget
from esbi.gui.subject.workspace import Workspace
from esbi.run.actions import SubjectAction
from esbi.run.screens import Screens
from esbi.run.view import View


class RunView(QStackedWidget):
    acted = Signal(object)
    """Carries a SubjectAction, or None if other rows may have come on screen."""

    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace(self._send)
        self.addWidget(self.workspace)
        self.card: CardWidget | None = None
        self._drawing = False

    def draw(self, view: View, screens: Screens | None, replay: bool = False) -> None:
        # Setting a widget fires the signals that a subject's input would.
        self._drawing = True
        try:
            if view["card"] is None:
                assert screens
                self._show_card(None)
                self.workspace.draw(view, screens, replay)
            else:
                if not (self.card and self.card.screen_id == view["screen"]):
                    self._show_card(CardWidget(view, self._send))
                assert self.card
                self.card.draw(view["card"])
            asleep = view["asleep_ms"] > 0
            (self.card or self.workspace).setAttribute(
                Qt.WidgetAttribute.WA_TransparentForMouseEvents, asleep
            )
        finally:
            self._drawing = False

    def sights(self) -> Iterator[SubjectAction]:
        """What the lists have on screen."""
        if self.card is None:
            yield from self.workspace.sights()

    def _send(self, action: SubjectAction | None) -> None:
        if not self._drawing:
            self.acted.emit(action)

    def _show_card(self, card: CardWidget | None) -> None:
        old, self.card = self.card, card
        self.setCurrentIndex(self.addWidget(card) if card else 0)
        if card:
            card.take_focus()
        if old:
            self.removeWidget(old)
            old.deleteLater()
