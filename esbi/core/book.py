"""A book: its readable text, how that is laid out, and the index that came with it.

Every position is an offset into `Book.text`; spans are half-open.
"""

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from statistics import median_low
from typing import NamedTuple

from esbi.core.layout import Layout
from esbi.core.layout import Span as Span

UNPRINTED_PAGE_CHARACTERS = 2000
LONG_PAGE_CHARACTERS = 8000


class Kind(StrEnum):
    PROSE = "prose"
    HEADING = "heading"
    NOTE = "note"
    """A footnote or a caption."""
    CODE = "code"
    FORMULA = "formula"
    BIBLIOGRAPHY = "bibliography"

    @property
    def yields_terms(self) -> bool:
        return self in (Kind.PROSE, Kind.HEADING, Kind.NOTE)


class Passage(NamedTuple):
    """A paragraph, heading or listing. Only code holds line breaks."""

    start: int
    end: int
    kind: Kind = Kind.PROSE
    level: int = 0
    """For a heading, 1 for the largest."""


class Page(NamedTuple):
    label: str
    start: int


class Locator(NamedTuple):
    """Where an index entry points: to printed pages, to an anchor, or to both."""

    text: str
    """As printed: "42-4", "179ff.". Empty for an index mark."""
    first: str = ""
    """A page label: "42", "v"."""
    last: str = ""
    """The end of a range, written out ("44"); empty for one page."""
    anchor: str = ""
    """A key of `Book.anchors`: a link's target or an index mark."""
    end_anchor: str = ""


@dataclass(frozen=True)
class IndexEntry:
    heading: str
    subheading: str = ""
    """Deeper levels are joined by ", "."""
    locators: tuple[Locator, ...] = ()
    see: tuple[str, ...] = ()
    see_also: tuple[str, ...] = ()


class AuditFinding(NamedTuple):
    """A sign that the book was misread."""

    sign: str
    """Its name, by which study.toml accepts it."""
    spoils: bool
    """It would spoil a study, unless it is a false alarm."""
    problem: str
    remedy: str
    page: str = ""
    """The label of the first page that shows it, if it is in the text."""

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}"


@dataclass
class Book:
    title: str
    text: str
    """The passages, a line break between them. No index, contents, markup or boilerplate."""
    passages: list[Passage]
    printed_pages: list[Page] = field(default_factory=list)
    """In book order; empty if the file does not mark its pages."""
    emphasis: list[Span] = field(default_factory=list)
    literals: list[Span] = field(default_factory=list)
    """Code and formulas inside prose, which yield no automatic terms."""
    anchors: dict[str, int] = field(default_factory=dict)
    index: list[IndexEntry] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What the reader left out or could not make sense of, for the build's account."""
    audit: list[AuditFinding] = field(default_factory=list)
    layout: Layout = field(default_factory=Layout)

    @cached_property
    def pages(self) -> list[Page]:
        """The printed pages that hold text, or else numbered stretches of about a page.

        A printed page that is far longer than a page comes in parts, all with its label.
        """
        printed = [(page, end) for page, end in self.printed_spans if page.start < end]
        first = printed[0][0].start if printed else len(self.text)
        front = self._stretches(0, first) if first or not printed else []
        lead = "front " * bool(self.printed_pages)
        pages = [Page(f"{lead}{number}", start) for number, start in enumerate(front, 1)]
        longest = self.longest_page
        for page, end in printed:
            starts = (
                self._stretches(page.start, end) if end - page.start > longest else [page.start]
            )
            pages += [Page(page.label, start) for start in starts]
        return pages

    @property
    def printed_spans(self) -> list[tuple[Page, int]]:
        """Each printed page, with where it ends."""
        ends = [page.start for page in self.printed_pages[1:]] + [len(self.text)]
        return list(zip(self.printed_pages, ends, strict=False))

    @property
    def longest_page(self) -> float:
        """In characters: a page that is longer has swallowed others."""
        lengths = [end - page.start for page, end in self.printed_spans if page.start < end]
        usual = median_low(lengths or [0])
        return min(max(3 * usual, LONG_PAGE_CHARACTERS), 1.5 * LONG_PAGE_CHARACTERS)

    def _stretches(self, start: int, end: int) -> list[int]:
        starts = [start]
        for at in range(max(self.passage_at(start), 0), len(self.passages)):
            if (passage := self.passages[at]).start >= end:
                break
            if passage.start - starts[-1] >= UNPRINTED_PAGE_CHARACTERS:
                starts.append(passage.start)
            while min(passage.end, end) - starts[-1] > 3 * UNPRINTED_PAGE_CHARACTERS:
                soonest = starts[-1] + UNPRINTED_PAGE_CHARACTERS
                stop = self.text.find(". ", soonest, soonest + UNPRINTED_PAGE_CHARACTERS)
                starts.append(stop + 2 if stop >= 0 else soonest)
        return starts

    @cached_property
    def _page_starts(self) -> list[int]:
        return [page.start for page in self.pages]

    def passage_at(self, offset: int) -> int:
        """The position in `passages` of the last that starts at or before the offset."""
        return bisect_right(self.passages, offset, key=lambda passage: passage.start) - 1

    def page_at(self, offset: int) -> int:
        """The position in `pages` of the page that holds the offset."""
        return bisect_right(self._page_starts, offset) - 1

    def label_at(self, offset: int) -> str:
        return self.pages[self.page_at(offset)].label

    def page_span(self, page: int) -> Span:
        last = page + 1 == len(self.pages)
        return Span(self.pages[page].start, len(self.text) if last else self.pages[page + 1].start)

    def page_text(self, page: int) -> str:
        return self.text[slice(*self.page_span(page))]
