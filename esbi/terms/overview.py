"""A build as the experimenter looks into it: its terms, their overlaps, and a question's reach."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import chain
from threading import Lock
from typing import NamedTuple

import numpy as np

from esbi.core.build import Ints
from esbi.core.garbage import without_cycle_collection
from esbi.core.protocol import Question
from esbi.core.words import FUNCTION_WORDS, fold
from esbi.search.finder import TermFinder
from esbi.search.query import Query
from esbi.study.builds import BuildFolder
from esbi.study.corrections import entry_key
from esbi.study.questions import answer_pages
from esbi.terms.account import Account
from esbi.terms.listing import term_places
from esbi.terms.review import review_queue


class Context(NamedTuple):
    page: str
    sources: list[str]
    sentence: str


class Reach(NamedTuple):
    """A source's terms, as ids, for one question."""

    by_words: Ints
    """Those that a search for one of the question's words finds."""
    to_pages: Ints
    """Those to which this source gives a context on the answer's pages."""

    @property
    def both(self) -> Ints:
        return np.intersect1d(self.by_words, self.to_pages)


class BuildOverview:
    """Slow to make, and then quick to ask."""

    @without_cycle_collection()
    def __init__(self, built: BuildFolder) -> None:
        self.folder = built.folder
        self._finder = TermFinder(built.build)
        self.build = build = built.build
        self.account = Account.from_dict(built.account) if built.account else None
        """None in a station's copy."""
        self.queue = review_queue(build, self.account) if self.account else []
        columns = build.columns
        self.entries = self.account.entries_by_term(columns) if self.account else {}
        """The printed entries behind each human term."""
        groups = defaultdict(list)
        for number, names in enumerate(map(tuple, columns.sources_by_term())):
            groups[names].append(number)
        self.overlaps: dict[tuple[str, ...], list[int]] = dict(
            sorted(groups.items(), key=lambda group: (len(group[0]), -len(group[1])))
        )
        """The terms that have exactly these sources."""
        self.context_counts = term_places(built).counts
        self._found: dict[str, Ints] = {}
        self._searching = Lock()

    @cached_property
    def _folded(self) -> list[str]:
        columns = self.build.columns
        spelled = zip(columns.texts, columns.heads, columns.forms, strict=True)
        return [fold(" ".join([text, head, *forms])) for text, head, forms in spelled]

    def reworded(self, chosen: Mapping[str, str]) -> dict[int, str]:
        """The terms whose entry has been given another wording since the build."""
        terms = self.build.terms
        pairs = ((self._term_of_entry.get(key), text) for key, text in chosen.items())
        return {
            n: text
            for n, text in pairs
            if n is not None and text not in (terms[n].text, *terms[n].forms)
        }

    @cached_property
    def _term_of_entry(self) -> dict[str, int]:
        return {entry_key(e): number for number, entries in self.entries.items() for e in entries}

    def matching(
        self, text: str, groups: Collection[tuple[str, ...]], reworded: Mapping[int, str] = {}
    ) -> list[int]:
        """In listing order, the terms of these `overlaps` that hold every word of the text."""
        numbers = sorted(chain.from_iterable(self.overlaps[group] for group in groups))
        for word in fold(text).split():
            anew = {number for number, wording in reworded.items() if word in fold(wording)}
            numbers = [n for n in numbers if word in self._folded[n] or n in anew]
        return numbers

    def contexts(self, term: int, most: int) -> list[Context]:
        build, book = self.build, self.build.book
        return [
            Context(
                book.label_at(offset),
                build.context_sources([term], offset),
                book.text[slice(*build.sentence_at(offset))],
            )
            for offset in build.contexts([term])[:most].tolist()
        ]

    def reach(self, question: Question) -> dict[str, Reach]:
        found = np.zeros(len(self.build.terms), bool)
        for word in Query(question.question).words():
            word = word.removesuffix("'s")
            if word not in FUNCTION_WORDS and any(map(str.isalnum, word)):
                found[self._search(word)] = True
        book, columns = self.build.book, self.build.columns
        there = np.zeros(len(columns.offsets), bool)
        pages = np.array(answer_pages(question, book)[0], np.int64)
        for run in np.split(pages, np.flatnonzero(np.diff(pages) > 1) + 1) if len(pages) else ():
            start, end = book.page_span(run[0]).start, book.page_span(run[-1]).end
            there |= (columns.offsets >= start) & (columns.offsets < end)
        listings = np.searchsorted(columns.listing_bounds, np.flatnonzero(there), "right") - 1
        return {
            source: Reach(
                np.flatnonzero(found & self._finder.offered([source])),
                np.unique(columns.terms[listings[columns.among([source])[listings]]]),
            )
            for source in self.build.sources
        }

    def _search(self, word: str) -> Ints:
        # Whoosh's reader is for one thread at a time.
        with self._searching:
            if word not in self._found:
                self._found[word] = self._finder.index.search(Query(word))
            return self._found[word]


def favoured(reach: dict[str, Reach]) -> list[str]:
    """The sources in which the question's own words lead to the answer, unless that is all."""
    direct = [source for source, terms in reach.items() if len(terms.both)]
    return direct if len(direct) < len(reach) else []
