"""How far a set of terms agrees with a book's human index."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from esbi.core.book import Book, IndexEntry, Locator
from esbi.core.build import Build
from esbi.core.words import PREPOSITIONS
from esbi.terms.listing import ranked
from esbi.terms.sources.auto.keys import Key, nearly_same, phrase_key, topic_key

LONGEST_RANGE = 12
"""A longer range counts as its first so many pages, or it would match whatever fell inside it."""
_PAGE_NUMBERS = re.compile(r"(\d+)(?:\s*[-–]+\s*(\d+))?")


class Agreement(NamedTuple):
    shared: int
    proposed: int
    wanted: int

    @property
    def precision(self) -> float:
        return self.shared / (self.proposed or 1)

    @property
    def recall(self) -> float:
        return self.shared / (self.wanted or 1)

    @property
    def f1(self) -> float:
        return 2 * self.shared / (self.proposed + self.wanted or 1)

    def to_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **self._asdict()}


def agreement(proposed: Collection[object], wanted: Collection[object]) -> Agreement:
    return Agreement(sum(item in wanted for item in proposed), len(proposed), len(wanted))


def by_key(phrases: Iterable[str]) -> dict[Key, str]:
    """The distinct phrases in their order, each in its first wording."""
    distinct: dict[Key, str] = {}
    for phrase in phrases:
        if key := phrase_key(phrase):
            distinct.setdefault(key, phrase)
    return distinct


def heading_f1(ranked_terms: Iterable[str], headings: Collection[Key]) -> float:
    """The share of headings found by as many of the best terms as there are headings.

    At that length precision, recall and F1 are one number.
    """
    return agreement(list(by_key(ranked_terms))[: len(headings)], headings).recall


def topic_keys(index: Iterable[IndexEntry]) -> dict[Key, Key]:
    """The topic of each heading, and of each topic itself."""
    topics = {phrase_key(e.heading): topic for e in index if (topic := topic_key(e.heading))}
    return topics | {topic: topic for topic in topics.values()}


def topics_f1(ranked_terms: Iterable[str], index: Iterable[IndexEntry]) -> float:
    """As `heading_f1`, but for topics. A term finds one by its words or by a whole heading's."""
    topics = topic_keys(index)
    wanted = set(topics.values())
    found = dict.fromkeys(topics.get(key, key) for key in by_key(ranked_terms))
    return agreement(list(found)[: len(wanted)], wanted).recall


class Citation(NamedTuple):
    """One locator of one entry."""

    words: Key
    pages: range
    """Printed page numbers."""


def citations(index: Iterable[IndexEntry]) -> list[Citation]:
    found = []
    for entry in index:
        words = phrase_key(f"{entry.heading} {entry.subheading}")
        for first, last in _PAGE_NUMBERS.findall(
            ", ".join(dict.fromkeys(at.text for at in entry.locators))
        ):
            # "42-4" ends on page 44.
            end = int(first[: -len(last)] + last if last else first)
            found.append(
                Citation(words, range(int(first), max(int(first), end) + 1)[:LONGEST_RANGE])
            )
    return found


def citation_agreement(proposed: Sequence[Citation], wanted: Sequence[Citation]) -> Agreement:
    """Two match if they share a page and have nearly the same words; each matches one at most."""
    on_page = defaultdict(list)
    for number, citation in enumerate(wanted):
        for page in citation.pages:
            on_page[page].append((number, citation.words))
    pairs = {
        (-len(words & other) / (len(words) + len(other)), ours, theirs)
        for ours, (words, pages) in enumerate(proposed)
        for page in pages
        for theirs, other in on_page[page]
        if nearly_same(words, other)
    }
    matched: dict[int, int] = {}
    taken: set[int] = set()
    for _, ours, theirs in sorted(pairs):
        if ours not in matched and theirs not in taken:
            matched[ours] = theirs
            taken.add(theirs)
    return Agreement(len(matched), len(proposed), len(wanted))


class HumanIndex:
    """A book's own index, keyed for comparison."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)
        for number, page in enumerate(book.pages if book.printed_pages else ()):
            self._numbers[page.label.lower()].append(number)
        self.headings = by_key(entry.heading for entry in book.index)
        wordings = [", ".join(filter(None, (e.heading, e.subheading))) for e in book.index]
        self.entries = by_key(wordings)
        self.rows = book.index
        self.topics = len(set(topic_keys(book.index).values()))
        self.citations = citations(book.index) if book.printed_pages else []
        self.pages: dict[Key, set[int]] = {}
        """Positions in `book.pages` for each heading that cites any, its sub-entries' included."""
        for entry in book.index:
            if cited := {page for locator in entry.locators for page in self._cited(locator)}:
                self.pages.setdefault(phrase_key(entry.heading), set()).update(cited)

    def _cited(self, locator: Locator) -> range:
        book = self._book
        if firsts := self._numbers.get(locator.first.lower()):
            # Where front matter repeats a label, the index means the body's page.
            first = firsts[-1]
            lasts = (n for n in self._numbers.get(locator.last.lower(), ()) if n >= first)
            return range(first, next(lasts, first) + 1)
        if locator.anchor in book.anchors:
            start = book.anchors[locator.anchor]
            end = max(start, book.anchors.get(locator.end_anchor, start))
            return range(book.page_at(start), book.page_at(end) + 1)
        return range(0)

    def page_agreement(self, proposed: dict[Key, set[int]]) -> Agreement:
        """Over the pairs of heading and page, for the headings that both have."""
        shared = [key for key in proposed if key in self.pages]
        return agreement(
            {(key, page) for key in shared for page in proposed[key]},
            {(key, page) for key in shared for page in self.pages[key]},
        )


@dataclass(frozen=True)
class Evaluation:
    source: str
    terms: int
    heading_f1: float
    headings: Agreement
    entries: Agreement
    locators: Agreement | None
    """None if the index's locators cannot be placed in the text, or no heading is shared."""
    topics_f1: float
    entries_with_pages: Agreement | None
    """None unless the book has page numbers and its index cites them."""
    mean_words: float
    with_preposition: float
    missed_headings: list[str]
    missed_entries: list[str]
    """Those with a subheading."""
    extra_terms: list[str]
    """Those of the terms counted in `heading_f1` that are nowhere in the index."""

    def to_dict(self) -> dict[str, object]:
        return {
            name: value.to_dict() if isinstance(value, Agreement) else value
            for name, value in vars(self).items()
        }


def evaluate_source(build: Build, source: str, index: HumanIndex) -> Evaluation:
    numbers = ranked(build, source)
    texts = [build.columns.texts[number] for number in numbers]
    proposed = by_key(texts)
    pages: defaultdict[Key, set[int]] = defaultdict(set)
    for number, key in zip(numbers, map(phrase_key, texts), strict=True):
        if key in index.pages:
            pages[key].update(map(build.book.page_at, build.terms[number].contexts[source]))
    locators = index.page_agreement(pages)
    leading = list(proposed)[: len(index.headings)]
    return Evaluation(
        source,
        len(texts),
        heading_f1(texts, index.headings),
        agreement(proposed, index.headings),
        agreement(proposed, index.entries),
        locators if locators.wanted else None,
        topics_f1(texts, index.rows),
        citation_agreement(_cited_by(build, source), index.citations) if index.citations else None,
        _mean([len(text.split()) for text in texts]),
        _mean([not PREPOSITIONS.isdisjoint(text.lower().split()) for text in texts]),
        [text for key, text in index.headings.items() if key not in proposed],
        [
            text
            for key, text in index.entries.items()
            if key not in proposed and key not in index.headings
        ],
        [
            proposed[key]
            for key in leading
            if key not in index.entries and key not in index.headings
        ],
    )


def _cited_by(build: Build, source: str) -> list[Citation]:
    """The locators of the source's own index or, if it is only a list, its terms' pages."""
    if source in build.printed:
        return citations(
            IndexEntry(row.heading, row.subheading, tuple(Locator(at.text) for at in row.locators))
            for row in build.printed[source]
        )
    return [
        Citation(phrase_key(term.text), numbers)
        for term in build.terms
        for numbers in _ranges(build.book, map(build.book.page_at, term.contexts.get(source, ())))
    ]


def _ranges(book: Book, pages: Iterable[int]) -> list[range]:
    """The printed numbers of the pages, consecutive ones as one range."""
    labels = (book.pages[page].label for page in pages)
    ranges: list[range] = []
    for number in sorted({int(label) for label in labels if label.isdecimal()}):
        joined = bool(ranges) and ranges[-1].stop == number
        ranges.append(range(ranges.pop().start if joined else number, number + 1))
    return [numbers[:LONGEST_RANGE] for numbers in ranges]


def _mean(values: Sequence[float]) -> float:
    return sum(values) / (len(values) or 1)
