"""A term, and a list of terms as columns, which is quick to store, load and count."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from esbi.core.garbage import without_cycle_collection

Ints = NDArray[np.int64]
_Item = TypeVar("_Item")


class Term(NamedTuple):
    text: str
    head: str
    """The wording of the head row that the term stands under."""
    forms: list[str]
    """Its other spellings and numbers, by which a search finds it too."""
    ranks: dict[str, int]
    """Each of its sources, with its rank there (0 is best)."""
    contexts: dict[str, list[int]]
    """For each source, the offsets that it points to, in book order, one a sentence at most."""

    @property
    def sources(self) -> list[str]:
        return list(self.ranks)


def joined(lists: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """All the lists as one array, and the bounds of each in it."""
    bounds = _bounds(lists)
    return np.fromiter(chain.from_iterable(lists), np.int64, bounds[-1]), bounds


def parted(items: list[_Item], bounds: Ints) -> list[list[_Item]]:
    """The lists that were `joined`."""
    return [items[start:end] for start, end in pairwise(bounds.tolist())]


def named(names: list[str], items: Ints, bounds: Ints, chosen: Ints) -> list[list[str]]:
    """The chosen ones of the joined lists, whose items are positions in `names`."""
    lengths = np.diff(bounds)[chosen]
    own = np.r_[0, lengths.cumsum()]
    picked = items[np.arange(own[-1]) + np.repeat(bounds[chosen] - own[:-1], lengths)]
    return parted(np.array(names, object)[picked].tolist(), own)


def owners(bounds: Ints) -> Ints:
    """For each joined item, the number of its list."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def _bounds(lists: Iterable[Any]) -> Ints:
    return np.cumsum(np.array([0, *map(len, lists)], np.int64))


class TermColumns(Sequence[Term]):
    """A term is made only when it is asked for. A listing is one term in one of its sources."""

    def __init__(self, *stored: Any) -> None:
        self.stored = stored
        self.texts: list[str] = stored[0]
        self.heads: list[str] = stored[1]
        self.forms: list[list[str]] = stored[2]
        self.source_names: list[str] = stored[3]
        self.term_bounds: Ints = stored[4]
        """Of each term's listings."""
        self.sources: Ints = stored[5]
        """For each listing, a position in `source_names`."""
        self.ranks: Ints = stored[6]
        self.offsets: Ints = stored[7]
        self.listing_bounds: Ints = stored[8]
        """Of each listing's `offsets`."""
        self._made: dict[int, Term] = {}

    @classmethod
    def of(cls, terms: Sequence[Term]) -> Self:
        texts, heads, forms, ranks = (list(map(itemgetter(at), terms)) for at in range(4))
        sources = list(chain.from_iterable(ranks))
        numbers = {name: number for number, name in enumerate(dict.fromkeys(sources))}
        return cls(
            texts,
            heads,
            forms,
            list(numbers),
            _bounds(ranks),
            np.fromiter(map(numbers.__getitem__, sources), np.int64),
            np.fromiter(chain.from_iterable(map(dict.values, ranks)), np.int64),
            *joined([term.contexts.get(name, ()) for term in terms for name in term.ranks]),
        )

    def among(self, sources: Iterable[str]) -> NDArray[np.bool_]:
        """For each listing, whether it is in one of these sources."""
        wanted = set(sources)
        return np.array([name in wanted for name in self.source_names], bool)[self.sources]

    @cached_property
    def terms(self) -> Ints:
        """For each listing, its term."""
        return owners(self.term_bounds)

    def sources_by_term(self) -> list[list[str]]:
        return named(self.source_names, self.sources, self.term_bounds, np.arange(len(self)))

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, at: Any) -> Any:
        if "_all" in vars(self) or isinstance(at, slice):
            return self._all[at]
        if at not in self._made:
            number = range(len(self))[at]
            first, end = self.term_bounds[number : number + 2].tolist()
            names = [self.source_names[source] for source in self.sources[first:end]]
            bounds = self.listing_bounds[first : end + 1]
            contexts = parted(self.offsets[bounds[0] : bounds[-1]].tolist(), bounds - bounds[0])
            self._made[at] = self._term(number, names, self.ranks[first:end].tolist(), contexts)
        return self._made[at]

    def __iter__(self) -> Iterator[Term]:
        return iter(self._all)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._all == list(other)

    @cached_property
    def _all(self) -> list[Term]:
        with without_cycle_collection():
            ranks = parted(self.ranks.tolist(), self.term_bounds)
            contexts = parted(parted(self.offsets.tolist(), self.listing_bounds), self.term_bounds)
            return list(map(self._term, range(len(self)), self.sources_by_term(), ranks, contexts))

    def _term(self, at: int, names: list[str], ranks: list[int], contexts: list[list[int]]) -> Term:
        if len(names) == 1:
            by_source = {names[0]: ranks[0]}, {names[0]: contexts[0]}
        else:
            by_source = (
                dict(zip(names, ranks, strict=True)),
                dict(zip(names, contexts, strict=True)),
            )
        return Term(self.texts[at], self.heads[at], self.forms[at], *by_source)
