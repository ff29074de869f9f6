"""The book as subjects will see it, for an experimenter to turn, search and select in."""

import re
from bisect import bisect_left
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from esbi.core.book import Book, Span
from esbi.core.quotes import find_letters
from esbi.core.words import content_stems
from esbi.gui.subject.page import PageWidget
from esbi.gui.widgets import button, column, frame, label, row, shortcut
from esbi.run.messages import Messages
from esbi.run.page_html import shown_span
from esbi.run.pages import Pages

_CLOSING_MARKS = re.compile(r"[.!?)\]”’\"%]*")


class BookReader(QFrame):
    turned = Signal()
    selected = Signal(object)
    """Carries a Span of the book's text."""

    def __init__(self, book: Book, pictures: Path) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.book, self.number = book, 0
        self._pages, self._plain = Pages(book, pictures, Messages({})), False
        self._marked, self._stems = Span(0, 0), frozenset[str]()

        self.page = PageWidget()
        self.page.scale_text(1)
        self.page.text.setAccessibleName("The page's text")
        self.page.sheets.setAccessibleName("The page as printed")
        self.page.turned.connect(self._turn)
        self.page.flipped.connect(self._flip)
        self.page.text.selectionChanged.connect(self._select_in_text)
        self.page.sheets.dragged.connect(self._select_on_sheet)

        self._label = QLineEdit()
        self._label.setAccessibleName("Page")
        self._label.setFixedWidth(64)
        self._label.returnPressed.connect(self._go_to_label)
        self._search = QLineEdit(placeholderText="Search the text")
        self._search.setAccessibleName("Search the text")
        self._search.returnPressed.connect(self._find_next)
        self._found = label(role="small", wrap=False)
        self._search.textEdited.connect(self._found.clear)
        self._form = button("", self._flip, "quiet")
        turning = [
            button(sign, partial(self._turn, step), "quiet") for sign, step in (("‹", -1), ("›", 1))
        ]
        for each, name in zip(turning, ("Previous page", "Next page"), strict=True):
            each.setAccessibleName(name)
        tools = row(
            turning[0],
            self._label,
            turning[1],
            (self._search, 1),
            self._found,
            self._form,
            spacing=4,
        )
        self.setLayout(column(tools, frame(role="rule"), (self.page, 1), spacing=6, margin=8))
        shortcut(self, self._search.setFocus, "Ctrl+F")

    def go_to(self, number: int) -> None:
        self.number = min(max(number, 0), len(self.book.pages) - 1)
        content = self._pages.content(self.number, self._marked, self._stems)
        plain = self._plain or (content.lost and bool(self._stems))
        self.page.show_page(content.html, [] if plain else content.sheets, content.pictures)
        self._label.setText(self.book.pages[self.number].label)
        self._form.setText("As printed" if self._plain else "Plain text")
        self._form.setVisible(bool(content.sheets))
        self.turned.emit()

    def mark(self, span: Span, stems: frozenset[str] = frozenset()) -> None:
        self._marked, self._stems = span, stems
        self.go_to(self.book.page_at(span.start))

    def go_to_label(self, wanted: str) -> bool:
        labels = [page.label.casefold() for page in self.book.pages]
        if found := wanted.strip().casefold() in labels:
            self.go_to(labels.index(wanted.strip().casefold()))
        return found

    def _turn(self, step: int) -> None:
        self.go_to(self.number + step)

    def _go_to_label(self) -> None:
        self._found.setText("" if self.go_to_label(self._label.text()) else "No such page")

    def _flip(self) -> None:
        self._plain = not self._plain
        self.go_to(self.number)
        self.page.setFocus()

    def _find_next(self) -> None:
        """From the last that was found, or else from this page."""
        if not (words := self._search.text().split()):
            return
        pattern = r"\s+".join(map(re.escape, words))
        spans = [
            Span(*found.span()) for found in re.finditer(pattern, self.book.text, re.IGNORECASE)
        ]
        if not spans:
            self._found.setText("Not found")
            return
        start, end = self.book.page_span(self.number)
        goes_on = self._found.text() and start <= self._marked.start < end
        at = bisect_left(spans, (self._marked.start + 1 if goes_on else start,)) % len(spans)
        self.mark(spans[at], frozenset(content_stems(self.book.text[slice(*spans[at])])))
        self._found.setText(f"{at + 1:,} of {len(spans):,}")

    def _select_in_text(self) -> None:
        cursor, whole = self.page.text.textCursor(), self.page.text.document().characterCount()
        if span := self._place(cursor.selectedText(), cursor.selectionStart() / whole):
            self.selected.emit(span)

    def _select_on_sheet(self, words: str, near: float) -> None:
        if span := self._place(words, near):
            self._marked, self._stems = span, frozenset()
            content = self._pages.content(self.number, span)
            self.page.mark_sheets(content.sheets, content.pictures)
            self.selected.emit(span)

    def _place(self, words: str, near: float) -> Span | None:
        """In whole words. What is drawn has list marks and page furniture that the text lacks."""
        text, (start, end) = self.book.text, shown_span(self.book, self.number)
        if (found := find_letters(text[start:end], words, near)) is None:
            return None
        first, last = start + found.start, start + found.end
        while first > start and text[first - 1].isalnum():
            first -= 1
        while last < end and text[last].isalnum():
            last += 1
        closing = _CLOSING_MARKS.match(text, last)
        return Span(first, closing.end() if closing else last)
