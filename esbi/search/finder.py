"""A build's terms as subjects can reach them."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from esbi.core.build import Build, Ints
from esbi.core.listing import Listing
from esbi.search.query import Query
from esbi.search.term_search import TermSearch
from esbi.study.builds import BuildFolder


class TermFinder:
    """Shared by any number of runs."""

    def __init__(self, build: Build, index: TermSearch) -> None:
        self.build, self.index = build, index
        self.listing = Listing(build)
        self._offered: dict[frozenset[str], NDArray[np.bool_]] = {}

    @classmethod
    def of(cls, built: BuildFolder) -> "TermFinder":
        return cls(built.build, TermSearch(built.index_folder))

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
