"""A book's tokens and their tags, as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from esbi.core.book import Book, Kind
from esbi.core.build import Ints
from esbi.core.memo import Memo

Bools = NDArray[np.bool_]

TAGS = """XX $ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS
    NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ``""".split()
"""The Penn Treebank's. A pipeline with other tags has them translated."""
TAG_IDS = {tag: number for number, tag in enumerate(TAGS)}


class Tokens(NamedTuple):
    starts: Ints
    ends: Ints
    tags: NDArray[np.uint8]


def expand(firsts: Ints, counts: Ints) -> Ints:
    """The ranges that start at `firsts` and are `counts` long, joined."""
    return np.arange(counts.sum()) + np.repeat(firsts - counts.cumsum() + counts, counts)


@dataclass
class TaggedTokens:
    """Arrays have an item for each token. A hyphenated compound is one token."""

    book: Book
    starts: Ints
    ends: Ints
    tags: NDArray[np.uint8]
    """Positions in `TAGS`, which are the Penn Treebank's."""
    memo = Memo()
    """Keeps what is worked out from this book."""

    @cached_property
    def words(self) -> list[str]:
        """Each token as it is spelled."""
        return list(map(self.spellings.__getitem__, self.spelling_ids.tolist()))

    @property
    def spellings(self) -> list[str]:
        """The distinct tokens, so that what depends on spelling alone is worked out once."""
        return self._types[0]

    @property
    def spelling_ids(self) -> Ints:
        return self._types[1]

    @cached_property
    def _types(self) -> tuple[list[str], Ints]:
        spellings, ids = self.memo.kept("spellings", self._number_spellings)
        return spellings, ids.astype(np.int64)

    def _number_spellings(self) -> tuple[list[str], NDArray[np.int32]]:
        text = self.book.text
        numbers: dict[str, int] = {}
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        ids = [numbers.setdefault(text[start:end], len(numbers)) for start, end in spans]
        return list(numbers), np.array(ids, np.int32)

    def has_tag(self, *tags: str) -> Bools:
        wanted = np.zeros(len(TAGS), bool)
        wanted[[TAG_IDS[tag] for tag in tags]] = True
        return wanted[self.tags]

    def per_token(self, per_spelling: Iterable[bool]) -> Bools:
        return np.fromiter(per_spelling, bool, len(self.spellings))[self.spelling_ids]

    @cached_property
    def passage_ids(self) -> Ints:
        """Positions in `book.passages`."""
        return np.searchsorted([p.start for p in self.book.passages], self.starts, "right") - 1

    def in_kind(self, *kinds: Kind) -> Bools:
        """Which tokens are in a passage of one of these kinds."""
        return np.array([p.kind in kinds for p in self.book.passages], bool)[self.passage_ids]

    @cached_property
    def usable(self) -> Bools:
        """Outside code, formulas, literals and bibliographies: fit for an automatic term."""
        usable = np.array([p.kind.yields_terms for p in self.book.passages], bool)
        return usable[self.passage_ids] & ~self.within(self.book.literals)

    def within(self, spans: Iterable[tuple[int, int]]) -> Bools:
        """Which tokens overlap any of the spans, such as `book.emphasis`."""
        starts, ends = np.array(list(spans), np.int64).reshape(-1, 2).T
        depth = np.zeros(len(self.starts) + 1, np.int32)
        np.add.at(depth, np.searchsorted(self.ends, starts, "right"), 1)
        np.add.at(depth, np.searchsorted(self.starts, ends), -1)
        return depth.cumsum(out=depth)[:-1] > 0

    def text(self, first: int, end: int) -> str:
        """The tokens from `first` up to `end`, as the book has them."""
        return self.book.text[self.starts[first] : self.ends[end - 1]]
