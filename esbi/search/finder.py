"""A build's terms as subjects can reach them."""

from collections.abc import Collection
from functools import cache, cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from esbi.core.build import Build, Ints
from esbi.core.listing import Listing
from esbi.core.plurals import number_key
from esbi.search.query import Query
from esbi.search.term_search import TermSearch
from esbi.search.text_search import TextSearch

_SUGGESTIONS = 3
_MOST_WORDS = 5
_SPELLINGS_A_WORD = 8
_MOST_TRIES = 40
_REMEMBERED_QUERIES = 4096


class TermFinder:
    """Shared by any number of runs."""

    def __init__(self, build: Build) -> None:
        self.build, self.index = build, TermSearch(build)
        self._offered: dict[frozenset[str], NDArray[np.bool_]] = {}
        self._spellings = lru_cache(_REMEMBERED_QUERIES)(self._find_spellings)

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.build)

    @cached_property
    def text(self) -> TextSearch:
        return TextSearch(self.build)

    def offered(self, sources: Collection[str]) -> NDArray[np.bool_]:
        """For each term, whether a block with these sources shows it."""
        key = frozenset(sources)
        if key not in self._offered:
            columns = self.build.columns
            placed = columns.among(key) & (np.diff(columns.listing_bounds) > 0)
            self._offered[key] = np.bincount(columns.terms[placed], minlength=len(columns)) > 0
        return self._offered[key]

    def search(self, query: Query, sources: Collection[str]) -> Ints:
        terms = self.index.search(query)
        return terms[self.offered(sources)[terms]]

    def near_spellings(self, query: Query, sources: Collection[str]) -> list[str]:
        """A few queries that are spelled nearly like this one, and find terms among the sources.

        They are in lower case, to be searched without regard to case. Their order depends on
        spelling alone, so it tells nothing of a source.
        """
        return list(self._spellings(query, frozenset(sources)))

    def _find_spellings(self, query: Query, sources: Collection[str]) -> list[str]:
        typed = query._replace(case_sensitive=False).words()
        if not 0 < len(typed) <= _MOST_WORDS:
            return []

        @cache
        def finds(word: str) -> frozenset[int]:
            return frozenset(self.search(Query(word), sources).tolist())

        options = [self.index.near(word)[:_SPELLINGS_A_WORD] for word in typed]
        # A word that finds terms is taken to be meant, unless all do.
        if not all(map(finds, typed)):
            options = [
                [(0, word)] if finds(word) else near
                for word, near in zip(typed, options, strict=True)
            ]
        tries = sorted(product(*options), key=lambda words: sum(slips for slips, _ in words))
        found: dict[tuple[str, ...], str] = {}
        for choice in tries[:_MOST_TRIES]:
            words = [word for _, word in choice]
            key = tuple(map(number_key, words))
            new = key not in found and (words != typed or query.case_sensitive)
            if new and frozenset.intersection(*map(finds, words)):
                found[key] = " ".join(words)
            if len(found) == _SUGGESTIONS:
                break
        return list(found.values())
