"""Marking answers beside the reference answer, blind to subject and source."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QLabel, QProgressBar, QScrollArea, QWidget

from esbi.analysis.stats.agreement import Agreement
from esbi.core.book import Span
from esbi.core.errors import EsbiError, explain
from esbi.gui import theme
from esbi.gui.widgets import button, column, frame, label, row, shortcut
from esbi.run.passages import marked_html
from esbi.workflows.grades import SCALE, Grading


def progress_of(grading: Grading) -> str:
    done = f"{grading.grader} has graded {grading.graded:,} of {len(grading.answers):,} answers."
    if not isinstance(shared := grading.agreement(), Agreement):
        return done
    return (
        f"{done} On the {shared.answers:,} that two or more have graded, graders agree "
        f"{shared.exact:.0%} of the time (Krippendorff’s alpha {shared.alpha:.2f})."
    )


def _text_card(title: str) -> tuple[QWidget, QLabel]:
    text = label()
    text.setTextFormat(Qt.TextFormat.RichText)
    text.setFont(theme.book_font(19))
    text.setAlignment(Qt.AlignmentFlag.AlignTop)
    area = QScrollArea(widgetResizable=True)
    area.setStyleSheet(f"QScrollArea, QLabel {{ background: {theme.CARD}; border: none; }}")
    area.setWidget(text)
    return frame(column(label(title, "caption"), area, margin=18)), text


def _highlighted(text: str, spans: list[Span]) -> str:
    html = marked_html(text, Span(0, len(text)), {"covered": spans})
    style = f"p {{ white-space: pre-wrap; }} .covered {{ background: {theme.MARK}; }}"
    return f"<style>{style}</style><p>{html}</p>"


class GradingWindow(QWidget):
    closed = Signal()

    def __init__(self, grading: Grading) -> None:
        """There must be answers to grade. It opens at the first that has no mark."""
        super().__init__()
        self.setWindowTitle(f"Grading as {grading.grader}")
        self._grading = grading
        self._items = [
            (group, number, answer)
            for group in grading.questions
            for number, answer in enumerate(group.answers, 1)
        ]
        self._at = self._next_ungraded(0) or 0

        self._place, self.question = label(role="caption"), label(role="question")
        reference_card, self.reference = _text_card("REFERENCE ANSWER")
        answer_card, self.answer = _text_card("SUBJECT’S ANSWER")
        self.marks = {
            grade: button(f"{grade}   {wording.capitalize()}", partial(self._mark, grade), "option")
            for grade, wording in SCALE.items()
        }
        for grade, mark in self.marks.items():
            mark.setCheckable(True)
            mark.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            shortcut(self, mark.click, str(grade))
        previous = button("‹ Previous", lambda: self._move(-1), "quiet")
        following = button("Next ›", lambda: self._move(1), "quiet")
        shortcut(self, previous.click, "Left")
        shortcut(self, following.click, "Right")
        shortcut(self, lambda: self._mark(None), "Backspace", "Delete")
        shortcut(self, self.close, "Esc")
        self._bar = QProgressBar(textVisible=False, maximum=len(self._items))
        self._bar.setAccessibleName("Answers graded")
        self.status, self._problem = label(role="muted"), label(role="warning")
        keys = (
            "Press 1, 2 or 3 to grade, ← or → to move, and Backspace to remove a grade. Words"
            " that both answers share are highlighted."
        )
        self.setLayout(
            column(
                column(self._place, self.question, spacing=2),
                (row((reference_card, 1), (answer_card, 1), spacing=12), 1),
                row(previous, *[(mark, 1) for mark in self.marks.values()], following),
                self._problem,
                self._bar,
                column(self.status, label(keys, "small"), spacing=4),
                spacing=14,
                margin=22,
            )
        )
        self.resize(1040, 560)
        self.setFocus()
        self._show()

    def _next_ungraded(self, start: int) -> int | None:
        order = [*range(start, len(self._items)), *range(start)]
        return next((at for at in order if not self._grading.grade_of(self._items[at][2])), None)

    def _mark(self, grade: int | None) -> None:
        try:
            self._grading.mark(self._items[self._at][2], grade)
        except (EsbiError, OSError) as error:
            self._show(f"The grade was not saved. {explain(error)}")
            return
        following = self._next_ungraded(self._at)
        self._at = self._at if following is None else following
        self._show()

    def _move(self, step: int) -> None:
        self._at = min(max(self._at + step, 0), len(self._items) - 1)
        self._show()

    def _show(self, problem: str = "") -> None:
        group, number, answer = self._items[self._at]
        covered, graded, total = answer.covered, self._grading.graded, len(self._items)
        self._place.setText(f"QUESTION {group.id} · ANSWER {number} OF {len(group.answers)}")
        self.question.setText(group.question)
        reference = group.reference or "This question has no reference answer."
        self.reference.setText(_highlighted(reference, covered.reference))
        self.answer.setText(_highlighted(answer.text, covered.text))
        for grade, mark in self.marks.items():
            mark.setChecked(grade == self._grading.grade_of(answer))
        self._bar.setValue(graded)
        done = f"All {total:,} graded" if graded == total else f"{graded:,} of {total:,} graded"
        self.status.setText(f"{done}. Grades are saved as you go.")
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
