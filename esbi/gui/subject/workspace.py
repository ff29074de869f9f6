"""The screen on which a question is answered."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from esbi.core.protocol import Interface
from esbi.gui.subject.controls import Send
from esbi.gui.subject.question_bar import QuestionBar
from esbi.gui.subject.search_panel import SearchPanel
from esbi.gui.subject.text_panel import TextPanel
from esbi.gui.widgets import column, frame, label, row, shortcut
from esbi.run.actions import SubjectAction
from esbi.run.screens import Screens
from esbi.run.view import View

_ROOMY_HEIGHT = 560


class Workspace(QWidget):
    def __init__(self, send: Send) -> None:
        super().__init__()
        self.bar, self.search, self.text = QuestionBar(send), SearchPanel(send), TextPanel(send)
        # What a panel holds must not move the line between them.
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.search.setMinimumWidth(300)
        self._view: View | None = None

        self._step, self.lesson = label(role="caption", wrap=False), label()
        self._coach = frame(row(self._step, (self.lesson, 1), spacing=14, margin=10), "coach")
        self._panels = row((self.search, 35), (self.text, 65))
        self._layout = column(self.bar, self._coach, (self._panels, 1))
        self.setLayout(self._layout)
        shortcut(self.text.contexts, self.search.terms.setFocus, "Left", local=True)
        self.text.left.connect(self.search.terms.setFocus)
        self.search.to_hits.connect(
            lambda: self.text.contexts.setFocus(Qt.FocusReason.TabFocusReason)
        )

    def _arrange(self, interface: Interface) -> None:
        """A search of the text has no list, so its box stands above what it finds."""
        above, policy = interface == "fulltext", QSizePolicy.Policy
        direction = QBoxLayout.Direction
        self._panels.setDirection(direction.TopToBottom if above else direction.LeftToRight)
        self._panels.setStretch(0, {"terms": 35, "printed": 48, "fulltext": 0}[interface])
        self.search.setSizePolicy(policy.Ignored, policy.Maximum if above else policy.Ignored)
        self.search.arrange(interface)

    def resizeEvent(self, event: QResizeEvent) -> None:
        compact = self.height() < _ROOMY_HEIGHT
        gap = 3 if compact else 10
        self.bar.set_compact(compact)
        self._panels.setSpacing(gap)
        self._layout.setSpacing(gap)
        self._layout.setContentsMargins(gap, gap, gap, gap)

    def draw(self, view: View, screens: Screens, replay: bool) -> None:
        assert view["question"]
        last, self._view = self._view, view
        if last is None or last["interface"] != view["interface"]:
            self._arrange(view["interface"])
            for panel in (self.bar, self.search, self.text):
                panel.name_controls(view["labels"])
        if last is None or last["text_size"] != view["text_size"]:
            for panel in (self.bar, self.search, self.text):
                panel.scale_text(view["text_size"] / 100)
        lesson = view["question"]["lesson"]
        self._coach.setVisible(bool(lesson))
        for widget, text in zip((self._step, self.lesson), lesson, strict=False):
            widget.setText(text)
        self.bar.draw(view)
        if last is None or last["screen"] != view["screen"]:
            # Now, so that the first list is measured in the room that it will have.
            self._layout.activate()
        self.search.draw(view, screens, replay)
        self.text.draw(view, screens)
        if last is None:
            self._set_tab_order()

    def sights(self) -> Iterator[SubjectAction]:
        yield from self.search.terms.sight("see_rows")
        yield from self.text.contexts.sight("see_contexts")

    def _set_tab_order(self) -> None:
        search, text, bar = self.search, self.text, self.bar
        tour: list[QWidget] = [search.box, search.search, search.browse, search.substring]
        tour += [search.case_sensitive, search.terms, text.contexts, text.page.text]
        tour += [text.page.sheets, text.back, text.flip]
        tour += [text.previous, text.next, bar.answer, *bar.buttons.widgets, *bar.tools.widgets]
        for first, second in pairwise(tour):
            QWidget.setTabOrder(first, second)
