"""Turns the scores of pages into each phrase's locators."""

from collections import defaultdict
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from esbi.terms.sources.auto.entry import Range
from esbi.terms.sources.auto.model import COVERED, WORTH, expit
from esbi.terms.sources.auto.ranking import Ranking

_WORTH_A_LOOK = 0.04
_GOES_ON = 0.06
_SHARE_OF_PEAK = 0.17
"""A range takes in the next page if its chance is `_GOES_ON`, and this share of the best page's."""


class Discussion(NamedTuple):
    chance: float
    """That an indexer would give it a locator."""
    pages: Range


class _Visit(NamedTuple):
    worth: float
    covered: float
    position: int


class Citing:
    def __init__(self, ranking: Ranking) -> None:
        visits, text = ranking.visits, ranking.described.found.text
        book, chances = text.tagged.book, expit(ranking.page_scores)
        self._numbering = [page.label.isdigit() for page in book.pages]
        # Prefaces are not indexed, and a reader cannot turn to a page without a number.
        if 2 * sum(self._numbering) > len(self._numbering):
            chances[~np.array(self._numbering)[visits.pages]] /= 20
        # "General" is no mention of "generality", though they have one stem.
        chances[visits.total(visits.same_words) == 0] /= 3
        self._bounds = np.searchsorted(visits.phrases, np.arange(len(visits.candidates) + 1))
        self._pages, self._chances = visits.pages, chances
        self._positions = text.tagged.starts[visits.best_tokens]

    def discussions(self, phrases: Sequence[int]) -> list[Discussion]:
        """Of phrases that name one thing, the likeliest first. There is at least one."""
        visits: defaultdict[int, _Visit] = defaultdict(lambda: _Visit(-1, 0, 0))
        for phrase in phrases:
            rows = slice(*self._bounds[phrase : phrase + 2])
            columns = (
                self._chances[rows, WORTH],
                self._chances[rows, COVERED],
                self._positions[rows],
            )
            for page, *visit in zip(
                *(c.tolist() for c in (self._pages[rows], *columns)), strict=True
            ):
                visits[page] = max(visits[page], _Visit(*visit))
        left, found = dict(visits), list[Discussion]()
        for page in sorted(left, key=lambda page: -left[page].worth):
            if found and visits[page].worth < _WORTH_A_LOOK:
                break
            if page in left:
                found.append(self._take_range(page, left))
        return sorted(found, reverse=True)

    def _take_range(self, peak: int, left: dict[int, _Visit]) -> Discussion:
        enough = max(_GOES_ON, _SHARE_OF_PEAK * left[peak].covered)

        def goes_on(page: int) -> bool:
            alike = page in left and self._numbering[page] == self._numbering[peak]
            return alike and left[page].covered >= enough

        first = last = peak
        while goes_on(first - 1):
            first -= 1
        while goes_on(last + 1):
            last += 1
        taken = [left.pop(page) for page in range(first, last + 1)]
        chance = 1 - prod(1 - visit.worth for visit in taken)
        return Discussion(chance, Range(first, last, tuple(visit.position for visit in taken)))
