"""The screen on which a question is answered."""

from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from esbi.core.events import Action, Stage
from esbi.gui.subject.question_bar import QuestionBar
from esbi.gui.subject.search_panel import SearchPanel
from esbi.gui.subject.text_panel import TextPanel
from esbi.gui.widgets import column, frame, label, row, shortcut
from esbi.run.state import RunState

_ROOMY_HEIGHT = 560
_LESSONS = {
    Action.SEARCH: "Type one word from the question in the search box, and press Enter.",
    "head": "Choose a bold head row. It gives the sentences of all terms built on that word.",
    "term": "Now choose an indented term. It gives only the sentences for that exact term.",
    Action.CONTEXT: "Choose a sentence to read its page.",
    Action.BROWSE: "Press Browse to see the whole list. The letters above it jump through it.",
    Action.ANSWER: "Find the answer, type it in the box above, and press Submit answer.",
}


class Workspace(QWidget):
    acted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.bar, self.index, self.text = QuestionBar(), SearchPanel(), TextPanel()
        for panel in (self.bar, self.index, self.text):
            panel.acted.connect(self.acted)
        for panel in (self.index, self.text):
            # What a panel holds must not move the line between them.
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.index.setMinimumWidth(300)
        self.index.terms.moved.connect(lambda: self.acted.emit(lambda run: None))

        self._step, self.lesson = label(role="caption", wrap=False), label()
        self._coach = frame(row(self._step, (self.lesson, 1), spacing=14, margin=10), "coach")
        self._panels = row((self.index, 35), (self.text, 65))
        self._layout = column(self.bar, self._coach, (self._panels, 1))
        self.setLayout(self._layout)

        index, text, bar = self.index, self.text, self.bar
        order = [index.box, index.search, index.browse, index.substring, index.case_sensitive]
        tour: list[QWidget] = [*order, index.terms, text.contexts, text.page, text.back]
        tour += [text.previous, text.next, bar.answer, bar.submit, bar.give_up]
        for first, second in pairwise(tour):
            QWidget.setTabOrder(first, second)
        shortcut(index.terms, lambda: index.terms.focusNextChild(), "Right", local=True)
        shortcut(text.contexts, index.terms.setFocus, "Left", local=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        compact = self.height() < _ROOMY_HEIGHT
        gap = 3 if compact else 10
        self.bar.set_compact(compact)
        self._panels.setSpacing(gap)
        self._layout.setSpacing(gap)
        self._layout.setContentsMargins(gap, gap, gap, gap)

    def start_question(self, state: RunState) -> None:
        self._coach.setVisible(state.stage is Stage.TRAINING)
        self.bar.start_question(state)
        self.index.start_question()

    def show_state(self, state: RunState) -> None:
        self.bar.show_state(state)
        self.index.show_state(state)
        self.text.show_state(state)
        if state.stage is Stage.TRAINING:
            for step, (skill, lesson) in enumerate(_LESSONS.items(), 1):
                if skill not in state.practised:
                    self._step.setText(f"STEP {step} OF {len(_LESSONS)}")
                    self.lesson.setText(lesson)
                    break
