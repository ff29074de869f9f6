"""The top of the screen: the question, the time left and the answer."""

import math
from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from esbi.gui.subject.controls import Buttons, Send
from esbi.gui.widgets import STRETCH, column, label, row, set_role, shortcut
from esbi.run.actions import SubjectAction
from esbi.run.view import View


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(max(math.ceil(seconds), 0), 60)
    return f"{minutes}:{rest:02}"


class QuestionBar(QFrame):
    def __init__(self, send: Send) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._send, self._screen = send, ""
        self._scale, self._compact = 1.0, False
        self._caption = label(role="caption", wrap=False)
        self.time = label(role="muted", wrap=False)
        self.question = label(role="question")
        self.question.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

        self.answer = QPlainTextEdit(tabChangesFocus=True)
        self.answer.textChanged.connect(
            lambda: send(SubjectAction("write", self._screen, self.answer.toPlainText()))
        )
        self.buttons, self.tools = Buttons(self._press), Buttons(self._press, spacing=0)
        self.tools.setProperty("role", "tools")

        top = row(self._caption, STRETCH, self.time, self.tools, spacing=14)
        heading = column(top, self.question, spacing=2)
        self.setLayout(column(heading, row((self.answer, 1), self.buttons), margin=12))
        shortcut(self, lambda: self._press("submit"), "Ctrl+Return", "Ctrl+Enter")
        shortcut(self, self.answer.setFocus, "Ctrl+R")

    def name_controls(self, labels: Mapping[str, str]) -> None:
        self.answer.setPlaceholderText(labels["answer_hint"])
        self.answer.setAccessibleName(labels["your_answer"])

    def scale_text(self, scale: float) -> None:
        self._scale = scale
        self.set_compact(self._compact)

    def set_compact(self, compact: bool) -> None:
        self._compact, scale = compact, self._scale
        self.question.setStyleSheet(f"font-size: {round((17 if compact else 20) * scale)}px")
        self.answer.setStyleSheet(f"QPlainTextEdit {{ font-size: {round(15 * scale)}px }}")
        self.answer.setFixedHeight(round((34 if compact else 50) * scale))

    def draw(self, view: View) -> None:
        question = view["question"]
        assert question
        # On a new screen this also empties the undo history, which holds the last answer.
        if view["screen"] != self._screen or self.answer.toPlainText() != question["draft"]:
            self.answer.setPlainText(question["draft"])
            self.answer.moveCursor(QTextCursor.MoveOperation.End)
        self._screen = view["screen"]
        self._caption.setText(question["caption"])
        self.question.setText(question["text"])
        self.buttons.draw([question["submit"], question["give_up"]])
        self.buttons.widgets[-1].setMinimumWidth(124)
        self.tools.draw(view["tools"])
        clocks = view["countdowns"]
        self.time.setText(
            "   ·   ".join(
                each["name"]
                if each["seconds"] is None
                else f"{each['name']} {clock_text(each['seconds'])}"
                for each in clocks
            )
        )
        set_role(self.time, "warning" if any(each["urgent"] for each in clocks) else "muted")

    def _press(self, id: str) -> None:
        self._send(SubjectAction("press", self._screen, id))
