"""From an index entry's locators to its contexts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple

import numpy as np

from esbi.core.book import IndexEntry, Locator, Span
from esbi.core.memo import Memo
from esbi.nlp.tagging import TaggedBook
from esbi.terms.placing import Placer, Query
from esbi.terms.sources.human.page_map import PageMap, estimate_pages

_AROUND_A_MARK = 1500
_AFTER_A_LINK = 6000
_AROUND_AN_ESTIMATE = 1.6
"""In pages, either side of a page's estimated middle."""
_ENOUGH_NEAR_AN_ESTIMATE = 0.33
_ENOUGH_ANYWHERE = 0.58
_LONGEST_ESTIMATED_RANGE = 100
"""In pages. A longer one is more likely a misprint, which no page marks can expose."""
_CLUE = 0.75
_MOST_CLUES_AN_ENTRY = 6


class Locating:
    def __init__(self, tagged: TaggedBook, placer: Placer) -> None:
        self._book, self._placer = tagged.book, placer
        self._has_pages = bool(self._book.printed_pages)
        self._map: PageMap | None = None

    def cited(self, locator: Locator) -> list[Span]:
        """The printed pages that the locator names. Of a faulty range, the first."""
        if not self._has_pages or not locator.first:
            return []
        first, last = self._marked(locator.first), self._marked(locator.last)
        return self._placer.page_spans(first, last) or self._placer.page_spans(first)

    def all_cited(self, entry: IndexEntry) -> list[Span]:
        return [span for locator in entry.locators for span in self.cited(locator)]

    def _marked(self, label: str) -> str:
        """A page whose mark was lost has its text in the page before it."""
        if label.isdecimal() and not self._placer.page_spans(label):
            before, after = str(int(label) - 1), str(int(label) + 1)
            if self._placer.page_spans(before) and self._placer.page_spans(after):
                return before
        return label

    def calibrate(
        self, entries: Sequence[IndexEntry], query: Callable[[int], Query], memo: Memo
    ) -> Iterator[str]:
        """See whether the index's pages are the text's, and else estimate them. Yields remarks."""
        numbered = [
            (locator, number)
            for number, entry in enumerate(entries)
            for locator in entry.locators
            if locator.first.isdecimal() and locator.anchor not in self._book.anchors
        ]
        if not numbered or (self._has_pages and self._pages_fit(numbered, query)):
            return

        def estimate() -> tuple[object, ...]:
            found = estimate_pages(
                (int(locator.first), offset)
                for number, entry in enumerate(entries)
                for offset in self._clues(query(number))
                for locator in entry.locators
                if locator.first.isdecimal()
            )
            return astuple(found) if found else (None,)

        estimated = memo.kept("pages", estimate)
        self._map = None if estimated[0] is None else PageMap(*estimated)
        if self._has_pages and not self._map:
            yield "Few index entries have their words on the pages that they cite."
            return
        cause = "are not those of the text" if self._has_pages else "are not marked in the text"
        order = " and the order of their locators" if self._map else ""
        self._has_pages = False
        yield f"The index's pages {cause}: entries were placed by their words{order}."

    def _pages_fit(
        self, numbered: list[tuple[Locator, int]], query: Callable[[int], Query]
    ) -> bool:
        sample = numbered[:: len(numbered) // 100 + 1]
        found = [self._placer.best_in(query(n), self.cited(locator)) for locator, n in sample]
        fitting = sum(best is not None and best[1] >= _CLUE for best in found)
        return len(sample) < 20 or fitting >= 0.25 * len(sample)

    def _clues(self, query: Query) -> list[int]:
        sentences = self._placer.sentences_with_rare_words(query)
        matching = sentences[self._placer.coverage(query, sentences) >= _CLUE]
        few = np.count_nonzero(np.diff(matching, prepend=-100) > 10) <= _MOST_CLUES_AN_ENTRY
        return self._placer.starts[matching[:20]].tolist() if few else []

    def locate(self, query: Query, locator: Locator) -> tuple[list[int], str]:
        """A place on each of the locator's pages, and what is wrong with it, if anything."""
        anchor = self._book.anchors.get(locator.anchor)
        if spans := self.cited(locator):
            whole = self._placer.page_spans(*map(self._marked, (locator.first, locator.last)))
            # "179ff." names no last page, so it may well run off the end.
            faulty = not whole and "-" in locator.text
            # Where labels repeat, the pages meant are those that fit best.
            best = self._placer.best_in(query, spans) if len(spans) > 1 else None
            span = next((span for span in spans if best and best[0] in range(*span)), spans[0])
            return self._on_each_page(
                query, span
            ), "no such range; its first page was used" * faulty
        if anchor is not None:
            return self._at_anchor(query, locator, anchor), ""
        if self._map and locator.first.isdecimal():
            places = self._near_estimate(query, locator, self._map)
            return places, "its words are not near where that page should be" * (not places)
        if locator.first:
            return [], "no text on such a page" * self._has_pages
        return [], "its link leads nowhere" if locator.anchor else "not a page"

    def _on_each_page(self, query: Query, span: Span) -> list[int]:
        """Every page of a range gets a context, so that subjects can read all of it."""
        book = self._book
        numbers = range(book.page_at(span.start), book.page_at(span.end - 1) + 1)
        pages = (book.page_span(number) for number in numbers)
        spans = [Span(max(start, span.start), min(end, span.end)) for start, end in pages]
        return self._placer.best_in_each(query, spans)

    def _with_range(self, query: Query, place: int, span: Span) -> list[int]:
        """The best place, and one on each other page of the span."""
        page_at = self._book.page_at
        others = self._on_each_page(query, span) if 0 <= span.start < span.end else []
        return [place, *(other for other in others if page_at(other) != page_at(place))]

    def _at_anchor(self, query: Query, locator: Locator, anchor: int) -> list[int]:
        """An index mark stands by its words, before or after them; a link, at their head."""
        end = self._book.anchors.get(locator.end_anchor, anchor)
        if locator.text:
            span, pull = Span(anchor, max(anchor, end) + _AFTER_A_LINK), 0.04
        else:
            span, pull = Span(anchor - _AROUND_A_MARK, max(anchor, end) + _AROUND_A_MARK), 0.4
        best = self._placer.best_in(query, [span], anchor, pull)
        return self._with_range(query, best[0], Span(anchor, end)) if best else []

    def _near_estimate(self, query: Query, locator: Locator, pages: PageMap) -> list[int]:
        first = int(locator.first)
        last = int(locator.last) if locator.last.isdecimal() else first
        middle, reach = pages.middle(first), int(_AROUND_AN_ESTIMATE * pages.page_length)
        end = pages.middle(last if 0 <= last - first <= _LONGEST_ESTIMATED_RANGE else first)
        span = Span(middle - reach, end + reach)
        best = self._placer.best_in(query, [span], middle, 100 / pages.page_length)
        if not best or best[1] < _ENOUGH_NEAR_AN_ESTIMATE:
            return []
        return self._with_range(query, best[0], Span(middle, end))

    def by_words(self, query: Query, subject: Query, count: int = 1) -> list[int]:
        """The best sentences anywhere that have most of the entry, near its `subject`.

        If the book lacks the subject, it may be misspelled; but one other word is no proof.
        """
        placer = self._placer
        sentences = placer.sentences_with_rare_words(query)
        coverage = placer.coverage(query, sentences)
        fit = coverage >= (_CLUE if self._map else _ENOUGH_ANYWHERE)
        if not fit.any():
            return []
        if subject.words:
            fit[fit] = placer.coverage(subject, sentences[fit]) > 0
        elif len(query.words) < 2 and not len(query.whole):
            return []
        sentences = sentences[fit]
        scores = placer.scores(query, sentences, coverage[fit])
        chosen: list[int] = []
        while len(chosen) < count and len(scores) and scores.max() > 0:
            chosen.append(int(sentences[scores.argmax()]))
            scores[np.abs(sentences - chosen[-1]) < 12] = 0
        return [placer.place_in(query, sentence) for sentence in chosen]
