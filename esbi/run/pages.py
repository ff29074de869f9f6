"""The book's pages as subjects see them, in a run and in the studio."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from esbi.core.book import Book, Span
from esbi.core.layout import Sheet
from esbi.run.messages import Messages
from esbi.run.page_html import PageHtml, overlapping, shown_span
from esbi.run.view import SheetView

if TYPE_CHECKING:
    from esbi.run.sheets import PrintedSheet

_FILE = re.compile(r"[0-9a-f]+\.(?:png|jpg|svg|pdf)")
_LONGEST_HEADER = 300


class PageContent(NamedTuple):
    html: str
    sheets: list[SheetView]
    pictures: "dict[str, Path | PrintedSheet]"
    """All that it shows, by the names that it uses."""
    lost: bool
    """The sentence is on the page, but was not found on its sheets."""


class Pages:
    def __init__(self, book: Book, folder: Path | None, say: Messages) -> None:
        """Without the folder of pictures, each leaves a gap, and a PDF is shown as its text."""
        self.book, self._folder, self._say = book, folder or Path(), say
        self._has_folder = folder is not None

    def name(self, page: int, short: bool = False) -> str:
        message = (
            ("short_page" if short else "page") if self.book.printed_pages else "unprinted_page"
        )
        return self._say(message, label=self.book.pages[page].label)

    def header_above(self, offset: int) -> str:
        """In the body of a table, the table's header, without which a row says little."""
        for grid in overlapping(self.book.layout.grids, offset, offset + 1):
            cells = [cell for row in grid.rows[: grid.header_rows] for cell in row]
            if cells and offset >= cells[-1].end:
                texts = (self.book.text[cell.start : cell.end] for cell in cells)
                return " · ".join(" ".join(text.split()) for text in texts if text)[
                    :_LONGEST_HEADER
                ]
        return ""

    def content(
        self, page: int, sentence: Span | None = None, stems: frozenset[str] = frozenset()
    ) -> PageContent:
        book, sentence = self.book, sentence or Span(0, 0)
        text = PageHtml(book, page, sentence, stems, self._is_there, self._gap)
        pictures: dict[str, Path | PrintedSheet] = {
            file: self._folder / file for file in text.files
        }
        sheets: list[SheetView] = []
        for sheet, (start, end) in self._sheets(page):
            # Slow to load, and only a PDF needs it.
            from esbi.run import sheets as pdf

            printed = pictures[name := f"sheet{len(sheets)}"] = pdf.PrintedSheet(
                self._folder, sheet
            )
            part = book.text[max(sentence.start, start) : min(sentence.end, end)]
            lines, words = printed.find(part, (sentence.start - start) / max(end - start, 1), stems)
            sheets.append(
                SheetView(name=name, shape=sheet.height / sheet.width, context=lines, terms=words)
            )
        start, end = shown_span(book, page)
        is_here = sentence.start < end and sentence.end > start
        return PageContent(
            text.html, sheets, pictures, is_here and not any(s["context"] for s in sheets)
        )

    def _sheets(self, page: int) -> list[tuple[Sheet, Span]]:
        """Those with some of the page's text, and those without text that come before them."""
        sheets, key = self.book.layout.sheets, attrgetter("start")
        start, end = self.book.page_span(page)
        first = min(
            bisect_left(sheets, start, key=key), max(bisect_right(sheets, start, key=key) - 1, 0)
        )
        beyond = len(sheets) if end == len(self.book.text) else bisect_left(sheets, end, key=key)
        ends = [sheet.start for sheet in sheets[first + 1 : beyond + 1]] + [len(self.book.text)]
        found = [
            (sheet, Span(sheet.start, end))
            for sheet, end in zip(sheets[first:beyond], ends, strict=False)
        ]
        return found if all(self._is_there(sheet.file) for sheet, _ in found) else []

    def _is_there(self, file: str) -> bool:
        """A colleague's build may name anything, so a name is checked before it is used."""
        return self._has_folder and bool(_FILE.fullmatch(file)) and (self._folder / file).is_file()

    def _gap(self, alternative: str) -> str:
        return self._say("picture_gap_named" if alternative else "picture_gap", text=alternative)
