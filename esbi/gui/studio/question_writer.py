"""Writing a question beside the passage that answers it, with no term in sight."""

from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from esbi.core.book import Span
from esbi.core.protocol import Question
from esbi.core.quotes import quote_of
from esbi.core.words import counted
from esbi.gui.studio.book_reader import BookReader
from esbi.gui.studio.dialogs import tell
from esbi.gui.studio.layouts import field
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.spread import Spread
from esbi.gui.widgets import button, column, label, shortcut
from esbi.study.passages import drawn_passages, question_offsets

_HOW = (
    "Select the words that answer your question. Or let ESBI draw a passage at random, so that"
    " you favour no source."
)


class QuestionWriter(QWidget):
    def __init__(self, open_study: OpenStudy, reader: BookReader) -> None:
        super().__init__()
        self._open_study, self._reader, self._book = open_study, reader, reader.book
        self._span: Span | None = None
        self._filled_in = ""
        self._drawn: set[Span] = set()
        self._placed: tuple[list[Question], list[int]] = [], []
        self.spread = Spread()
        self.spread.chosen.connect(self._go_to_share)
        self._where = label(_HOW, "small")
        self.question, self.answer = (QPlainTextEdit(tabChangesFocus=True) for _ in range(2))
        filling = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        filling.setVerticalStretch(1)
        for box in (self.question, self.answer):
            box.setMinimumHeight(44)
            box.setSizePolicy(filling)
            box.textChanged.connect(self._enable)
        self._add = button("Add the question", self._add_question, "primary")
        fields = field("Question", self.question), field("Reference answer", self.answer)
        layout = column(self._where, *fields, self._add, button("Draw a passage", self._draw))
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        shortcut(self, self._add.click, "Ctrl+Return", "Ctrl+Enter")
        reader.selected.connect(self._take)
        reader.turned.connect(self._show_spread)
        open_study.changed.connect(self._show_spread)
        self._enable()

    def _offsets(self) -> list[int]:
        if (questions := self._open_study.editor.written_questions) != self._placed[0]:
            self._placed = questions, question_offsets(questions, self._book)
        return self._placed[1]

    def _show_spread(self) -> None:
        if self.isVisible():
            length, here = len(self._book.text), self._book.pages[self._reader.number].start
            self.spread.show_places([at / length for at in self._offsets()], here / length)

    def _go_to_share(self, share: float) -> None:
        self._reader.go_to(self._book.page_at(round(share * (len(self._book.text) - 1))))

    def _enable(self) -> None:
        self._add.setEnabled(bool(self._span and self.question.toPlainText().strip()))

    def _pages(self, span: Span) -> str:
        ends = dict.fromkeys(map(self._book.label_at, (span.start, span.end - 1)))
        return "-".join(ends) if self._book.printed_pages else ""

    def _take(self, span: Span) -> None:
        """An answer that the experimenter has typed is not overwritten."""
        self._span, words = span, " ".join(self._book.text[span.start : span.end].split())
        if self.answer.toPlainText().strip() in ("", self._filled_in):
            self.answer.setPlainText(words)
            self._filled_in = words
        page = f" on page {pages}" if (pages := self._pages(span)) else ""
        self._where.setText(
            f"You have selected {counted(len(words.split()), 'word')}{page} as the answer."
        )
        self._enable()

    def _draw(self) -> None:
        """The next in the study's own order that has no question, and has not been passed over."""
        seed, taken = self._open_study.editor.settings["protocol"]["seed"], self._offsets()
        for span in drawn_passages(self._book, seed):
            if span not in self._drawn and not any(span.start <= at < span.end for at in taken):
                self._drawn.add(span)
                self._reader.mark(span)
                self._take(span)
                self.question.setFocus()
                return
        self._drawn.clear()
        tell(
            self,
            "Every passage has been drawn",
            "Passages that have no question yet can be drawn again.",
        )

    def _add_question(self) -> None:
        editor = self._open_study.editor
        if editor.unreadable or self._span is None:
            tell(self, "The question file has a mistake", editor.unreadable)
            return
        added = Question(
            id=editor.free_id(),
            question=self.question.toPlainText().strip(),
            answer=self.answer.toPlainText().strip(),
            pages=self._pages(self._span),
            passage=quote_of(self._book, self._span),
            set=editor.settings["questions"]["set"],
        )
        editor.questions.append(added)
        self._span = None
        self.question.clear()
        self.answer.clear()
        self._where.setText(f"Question {added.id} is added. {_HOW}")
        self._open_study.edit()
