"""Gives headings their locators, and breaks a long run of locators into sub-entries."""

from collections import defaultdict

import numpy as np

from esbi.core.build import Ints
from esbi.nlp.tokens import Bools
from esbi.terms.sources.auto.entry import Entry, Range
from esbi.terms.sources.auto.keys import phrase_key
from esbi.terms.sources.auto.locators import Visits, discussed
from esbi.terms.sources.auto.ranking import Ranking
from esbi.terms.sources.auto.subentries import Phraser

MANY_LOCATORS = 7
"""With so many, a reader would be left to try them one by one."""
MOST_LOCATORS = 10
"""Of those that no sub-entry explains."""
_SHORT_RANGE = 3


class Citing:
    """A run is the positions of visits to consecutive pages."""

    def __init__(
        self, ranking: Ranking, entries: list[Entry], visits: Visits, chances: np.ndarray
    ) -> None:
        self._entries, self._visits, self._chances = entries, visits, chances
        self._found = ranking.described.found
        self._starts = self._found.text.tagged.starts
        self._phraser = Phraser(ranking, {phrase_key(entry.text) for entry in entries})
        self._bounds = np.append(visits.starts, len(visits.mentions))

    def cite(self, selective: bool) -> None:
        """Fill in the entries' ranges and sub-entries."""
        plain = discussed(self._visits, self._chances, selective)
        for heading, runs in self._runs(plain).items():
            if len(runs) >= MANY_LOCATORS:
                for run in self._add_subentries(heading, runs):
                    plain[run] = False
        for heading, runs in self._runs(plain).items():
            best = sorted(runs, key=lambda run: -self._chances[run].sum())[:MOST_LOCATORS]
            self._entries[heading].ranges = sorted(map(self._range, best))

    def _runs(self, chosen: Bools) -> dict[int, list[Ints]]:
        rows, visits = np.flatnonzero(chosen), self._visits
        apart = (np.diff(visits.pages[rows]) != 1) | (np.diff(visits.headings[rows]) != 0)
        runs: defaultdict[int, list[Ints]] = defaultdict(list)
        for run in filter(len, np.split(rows, np.flatnonzero(apart) + 1)):
            runs[int(visits.headings[run[0]])].append(run)
        return runs

    def _range(self, run: Ints, tokens: Ints | None = None) -> Range:
        positions = self._starts[self._visits.best_tokens[run] if tokens is None else tokens]
        pages = self._visits.pages
        return Range(int(pages[run[0]]), int(pages[run[-1]]), tuple(positions.tolist()))

    def _mentions(self, run: Ints) -> Ints:
        return self._visits.mentions[self._bounds[run[0]] : self._bounds[run[-1] + 1]]

    def _add_subentries(self, heading: int, runs: list[Ints]) -> list[Ints]:
        """Sub-entries in the book's own words. Returns the runs that they took."""
        subentries = self._phraser.subentries([self._mentions(run).tolist() for run in runs])
        taken = []
        # A lone sub-entry is no analysis.
        for subheading, phrase, tokens in subentries if len(subentries) > 1 else ():
            entry = Entry(subheading, phrase)
            for at, uses in tokens.items():
                run = runs[at]
                used = np.searchsorted(self._visits.pages[run], self._visits.token_pages[uses])
                taken.append(run if len(run) <= _SHORT_RANGE else run[used.min() : used.max() + 1])
                firsts = np.array(uses)[np.unique(used, return_index=True)[1]]
                entry.ranges.append(self._range(taken[-1], firsts))
            self._entries[heading].subentries.append(entry)
        return taken
