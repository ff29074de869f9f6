"""The book itself: read it, write questions on it, and mark its parts."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from esbi.books.audit.signs import relevant
from esbi.books.fingerprint import book_digest
from esbi.core.book import AuditFinding, Book, Span
from esbi.core.child_process import in_child
from esbi.core.progress import Progress
from esbi.gui.studio.book_reader import BookReader
from esbi.gui.studio.layouts import Slot, card, empty_state, scrolling
from esbi.gui.studio.open_study import OpenStudy
from esbi.gui.studio.question_writer import QuestionWriter
from esbi.gui.studio.tasks import TaskBar
from esbi.gui.widgets import STRETCH, Part, button, column, frame, label, row
from esbi.study.folder import Study

_SIDE_WIDTH = 280
_BOUND_WORDS = 8
_BOUNDS = {
    "body_starts": "The text starts here",
    "body_ends": "The text ends here",
    "index_starts": "The index starts here",
    "index_ends": "The index ends here",
}


def _read(study: Study, known: str, progress: Progress) -> tuple[str, Book] | None:
    """None if it is as it was. It needs no build, which a misread book may not get through."""
    if (digest := book_digest(study)) == known:
        return None
    return digest, in_child("esbi.books.cache:study_book", study, digest, progress=progress)


class BookTab(QWidget):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self._open_study, self._digest = open_study, ""
        self.reader: BookReader | None = None
        self._selected: Span | None = None
        self._slot, self._bar, self._findings = Slot(), TaskBar(), Slot()
        self._slot.put(empty_state("Reading the book…", ""))
        self.setLayout(column((self._slot, 1), self._bar))
        open_study.looked.connect(self._look)
        self._bar.task.failed.connect(self._fail)

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _look(self) -> None:
        if self.isVisible():
            work = partial(_read, self._open_study.study, self._digest)
            self._bar.start("Reading the book", work, self._take)
            self._bar.setVisible(not self._digest or self._open_study.current is not True)

    def _fail(self) -> None:
        if self.reader is None:
            self._slot.put(
                empty_state(
                    "The book was not read", "You can mend this on the tab “Sources and settings”."
                )
            )

    def _take(self, found: tuple[str, Book] | None) -> None:
        if found is None:
            return
        (self._digest, book), old, self._selected = found, self.reader, None
        self.reader = reader = BookReader(book, self._open_study.study.pictures_folder)
        writer = QuestionWriter(self._open_study, reader)
        marks = button("Mark this place", lambda: None)
        marks.setToolTip(
            "Tell ESBI that the text or the index starts or ends at the selected words. If none"
            " are selected, it takes this page."
        )
        marks.setMenu(menu := QMenu(marks))
        for setting, text in _BOUNDS.items():
            menu.addAction(text, partial(self._set_bound, setting))
        self._findings = Slot()
        side = scrolling((card(writer), 99), self._findings, row(marks, STRETCH), spacing=8)
        side.setFixedWidth(_SIDE_WIDTH)
        self._slot.put(frame(row((column((reader, 1), writer.spread, spacing=2), 1), side), ""))
        reader.turned.connect(self._turned)
        reader.selected.connect(self._select)
        if not (old and reader.go_to_label(old.book.pages[old.number].label)):
            reader.go_to(0)

    def _select(self, span: Span) -> None:
        self._selected = span

    def _turned(self) -> None:
        """A finding is told in full on its page, and elsewhere leads there."""
        assert self.reader
        self._selected, book = None, self.reader.book
        settings, here = self._open_study.editor.settings, book.pages[self.reader.number].label
        found = relevant(book.audit, settings["terms"]["sources"])
        parts = [
            self._finding(each, here)
            for each in found
            if each.sign not in settings["book"]["accept"]
        ]
        self._findings.put(card(label("May be misread", "heading"), *parts, spacing=6))
        self._findings.setVisible(bool(parts))

    def _finding(self, finding: AuditFinding, here: str) -> Part:
        assert self.reader
        if finding.page == here:
            return label(f"On this page: {finding.problem}", "warning")
        way = [
            button(
                f"Go to page {finding.page}",
                partial(self.reader.go_to_label, finding.page),
                "quiet",
            )
        ]
        return column(
            label(finding.problem, "small"), row(*way * bool(finding.page), STRETCH), spacing=0
        )

    def _set_bound(self, setting: str) -> None:
        assert self.reader
        book, number = self.reader.book, self.reader.number
        place = book.pages[number].label
        if self._selected or not book.printed_pages or place.startswith("front "):
            words = book.text[slice(*self._selected or book.page_span(number))].split()
            place = " ".join(
                words[-_BOUND_WORDS:] if setting.endswith("ends") else words[:_BOUND_WORDS]
            )
        self._open_study.editor.settings["book"][setting] = place
        self._open_study.reloaded.emit()
        self._open_study.edit()
        self._open_study.save()
