"""Assembles a Book from the pieces that a reader finds, in reading order."""

import re
import unicodedata

from esbi.books.layout_marks import LayoutMark, PlacedMark, ShiftMark
from esbi.core.book import Book, IndexEntry, Kind, Page, Passage, Span
from esbi.core.layout import Layout
from esbi.core.shifts import SHIFT_ENDS, SHIFT_STARTS, unmarked

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_SHIFT_EDGE = re.compile(f"([{SHIFT_STARTS}{SHIFT_ENDS}])")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬆ": "st"}
_LIGATURE = re.compile(f"[{''.join(_LIGATURES)}]")


class BookBuilder:
    """Call `begin` for each passage and `add` for its text. White space is tidied."""

    def __init__(self) -> None:
        self.title = ""
        self.index: list[IndexEntry] = []
        self.remarks: list[str] = []
        self._pieces: list[str] = []
        self._length = 0
        self._passages: list[Passage] = []
        self._pages: list[Page] = []
        self._emphasis: list[Span] = []
        self._literals: list[Span] = []
        self._layout = Layout()
        self._anchors: dict[str, int] = {}
        self._kind, self._level = Kind.PROSE, 0
        self._start: int | None = None
        # Held back until text follows, so that they land on a word and never on a gap.
        self._gap = ""
        self._next_pages: list[str] = []
        self._next_anchors: list[str] = []
        self.marks: list[PlacedMark] = []
        self._next_marks: list[PlacedMark] = []

    def begin(self, kind: Kind = Kind.PROSE, level: int = 0) -> None:
        """End the passage so far. One with no text leaves no trace."""
        if self._start is not None:
            self._passages.append(Passage(self._start, self._length, self._kind, self._level))
        self._kind, self._level, self._start, self._gap = kind, level, None, ""

    def add(
        self, text: str, emphasis: bool = False, literal: bool = False, math: bool = False
    ) -> None:
        """Add text as it stands: two pieces with no space between them make one word."""
        if SHIFT_STARTS in text or SHIFT_ENDS in text:
            for part in _SHIFT_EDGE.split(text):
                if part in (SHIFT_STARTS, SHIFT_ENDS):
                    self.mark(ShiftMark(ends=part == SHIFT_ENDS))
                else:
                    self.add(part, emphasis, literal, math)
            return
        text = text if text.isprintable() else _INVISIBLE.sub("", text)
        if not text.isascii():
            text = unicodedata.normalize(
                "NFC", _LIGATURE.sub(lambda found: _LIGATURES[found[0]], text)
            )
        body = text.strip()
        before, after = text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
        if self._kind is not Kind.CODE:
            body, before, after = " ".join(body.split()), before and " ", after and " "
        self._gap = self._gap + before if self._kind is Kind.CODE else self._gap or before
        if not body:
            return
        if self._start is None:
            self._write("\n" if self._length else "")
            self._start = self._length
        else:
            self._write(self._gap)
        start = self._length
        if self._next_pages or self._next_anchors or self._next_marks:
            self._settle_marks(start)
        self._write(body)
        self._gap = after
        if emphasis:
            self._cover(self._emphasis, start)
        if literal:
            self._cover(self._literals, start)
        if literal and self._kind not in (Kind.CODE, Kind.FORMULA):
            self._cover(self._layout.formulas if math else self._layout.code, start)

    def page(self, label: str) -> None:
        """A printed page starts with the next text."""
        self._next_pages.append(label)

    def anchor(self, name: str) -> None:
        """A link's target or an index mark: here in a passage, or at the start of the next."""
        if self._start is None:
            self._next_anchors.append(name)
        else:
            self._anchors.setdefault(name, self._length - 1)

    def mark(self, mark: LayoutMark) -> None:
        self.marks.append(placed := PlacedMark(mark, self._length))
        self._next_marks.append(placed)

    def separate(self, sign: str) -> None:
        """Add a sign that belongs to no cell, so that the marks go on waiting."""
        waiting, self._next_marks = self._next_marks, []
        self.add(sign)
        self._next_marks = waiting

    def finish(self) -> Book:
        self.begin()
        self._next_pages.clear()
        for placed in self._next_marks:
            placed.after = self._length
        self._next_marks.clear()
        self._settle_marks(max(self._length - 1, 0))
        return Book(
            unmarked(self.title),
            "".join(self._pieces),
            self._passages,
            self._pages,
            self._emphasis,
            self._literals,
            self._anchors,
            self.index,
            list(map(unmarked, self.remarks)),
            layout=self._layout,
        )

    def _cover(self, spans: list[Span], start: int) -> None:
        joins = spans and start - spans[-1].end <= 1 and spans[-1].start >= (self._start or 0)
        spans.append(Span(spans.pop().start if joins else start, self._length))

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)

    def _settle_marks(self, offset: int) -> None:
        self._pages += [Page(label, offset) for label in self._next_pages]
        for name in self._next_anchors:
            self._anchors.setdefault(name, offset)
        for placed in self._next_marks:
            placed.after = offset
        self._next_marks.clear()
        self._next_pages.clear()
        self._next_anchors.clear()
