"""A build's terms as subjects can reach them."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from esbi.core.build import Build, Ints
from esbi.core.listing import Listing
from esbi.search.query import Query
from esbi.search.term_search import TermSearch


class TermFinder:
    """Shared by any number of runs."""

    def __init__(self, build: Build) -> None:
        self.build, self.index = build, TermSearch(build)
        self.listing = Listing(build)
        self._offered: dict[frozenset[str], NDArray[np.bool_]] = {}

    def offered(self, sources: Collection[str]) -> NDArray[np.bool_]:
        """For each term, whether a block with these sources shows it."""
        key = frozenset(sources)
        if key not in self._offered:
            self._offered[key] = np.zeros(len(self.build.terms), bool)
            self._offered[key][self.listing.terms_of(key)] = True
        return self._offered[key]

    def search(self, query: Query, sources: Collection[str]) -> Ints:
        terms = self.index.search(query)
        return terms[self.offered(sources)[terms]]
