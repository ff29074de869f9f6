"""The top of the screen: the question, the time left and the answer."""

import math

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from esbi.core.events import Mode, Stage
from esbi.gui.widgets import STRETCH, button, column, label, row, set_role, shortcut
from esbi.run.state import RunState

_SHORT_OF_TIME_SECONDS = 30
_SECOND_THOUGHTS_MS = 4000


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(max(math.ceil(seconds), 0), 60)
    return f"{minutes}:{rest:02}"


class QuestionBar(QFrame):
    acted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._training = False
        self._caption = label(role="caption", wrap=False)
        self.time = label(role="muted", wrap=False)
        self.question = label(role="question")
        self.question.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

        self.answer = QPlainTextEdit(placeholderText="Type your answer here", tabChangesFocus=True)
        self.answer.setAccessibleName("Your answer")
        self.answer.textChanged.connect(self._write)
        self.submit = button("Submit answer", self._submit, "primary")
        self.give_up = button("Give up", self._give_up)
        self.give_up.setMinimumWidth(124)
        self._confirming = QTimer(self, singleShot=True, interval=_SECOND_THOUGHTS_MS)
        self._confirming.timeout.connect(self._reset_give_up)

        heading = column(row(self._caption, STRETCH, self.time), self.question, spacing=2)
        self.setLayout(column(heading, row((self.answer, 1), self.submit, self.give_up), margin=12))
        shortcut(self, self._submit, "Ctrl+Return", "Ctrl+Enter")
        shortcut(self, self.answer.setFocus, "Ctrl+R")

    def set_compact(self, compact: bool) -> None:
        set_role(self.question, "heading" if compact else "question")
        self.answer.setFixedHeight(34 if compact else 50)

    def start_question(self, state: RunState) -> None:
        self._training = state.stage is Stage.TRAINING
        earlier = f"PART {state.block_number + 1} · " * (len(state.record.blocks) > 1)
        caption = "PRACTICE" if self._training else f"{earlier}QUESTION {state.position + 1}"
        self._caption.setText(caption + " · PILOT" * (state.record.mode is Mode.PILOT))
        self.question.setText(state.question.question)
        # Also empties the undo history, which holds the last question's answer.
        self.answer.setPlainText(state.draft)
        self.answer.moveCursor(QTextCursor.MoveOperation.End)
        self._reset_give_up()

    def show_state(self, state: RunState) -> None:
        if self.answer.toPlainText() != state.draft:
            self.answer.setPlainText(state.draft)
            self.answer.moveCursor(QTextCursor.MoveOperation.End)
        self.submit.setEnabled(bool(state.draft.strip()))

    def show_time(self, state: RunState, t: float) -> None:
        if self._training:
            text, least = "Not timed", math.inf
        else:
            least = state.block_left(t)
            text = f"Time left {clock_text(least)}"
            if (question_left := state.question_left(t)) is not None:
                least = min(least, question_left)
                text = f"This question {clock_text(least)}   ·   {text}"
        self.time.setText(text)
        set_role(self.time, "warning" if least <= _SHORT_OF_TIME_SECONDS else "muted")

    def _write(self) -> None:
        self.acted.emit(lambda run: run.write(self.answer.toPlainText()))

    def _submit(self) -> None:
        self.acted.emit(lambda run: run.submit())

    def _give_up(self) -> None:
        """Takes a second press, since there is no way back to a question."""
        if self._confirming.isActive():
            self._reset_give_up()
            self.acted.emit(lambda run: run.give_up())
        else:
            self.give_up.setText("Yes, skip it" if self._training else "Yes, give up")
            self._confirming.start()

    def _reset_give_up(self) -> None:
        self._confirming.stop()
        self.give_up.setText("Skip practice" if self._training else "Give up")
