"""A build as the experimenter looks into it: its terms, their overlaps, and a question's reach."""

from collections import defaultdict
from collections.abc import Collection
from itertools import chain
from threading import Lock
from typing import NamedTuple

import numpy as np

from esbi.core.build import Ints, Material
from esbi.core.protocol import Question
from esbi.core.words import FUNCTION_WORDS, fold
from esbi.search.finder import Catalogue
from esbi.search.query import Query
from esbi.study.builds import Build
from esbi.study.questions import answer_pages
from esbi.terms.account import Account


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


class Survey:
    """Slow to make, and then quick to ask."""

    def __init__(self, build: Build) -> None:
        self.folder = build.folder
        self._catalogue = Catalogue.of(build)
        self.material = material = build.material
        self.account = Account.from_dict(build.account) if build.account else None
        """None in a station's copy."""
        self._folded = [fold(" ".join([t.text, t.head, *t.forms])) for t in material.terms]
        groups = defaultdict(list)
        for number, term in enumerate(material.terms):
            groups[tuple(name for name in material.sources if name in term.ranks)].append(number)
        self.overlaps: dict[tuple[str, ...], list[int]] = dict(
            sorted(groups.items(), key=lambda group: (len(group[0]), -len(group[1])))
        )
        """The terms that have exactly these sources."""
        places = {source: _places(material, source) for source in material.sources}
        starts = [page.start for page in material.book.pages]
        self._pages = {
            source: (terms, np.searchsorted(starts, offsets, "right") - 1)
            for source, (terms, offsets) in places.items()
        }
        self.context_counts = _count_contexts(material, places.values())
        self._found: dict[str, Ints] = {}
        self._searching = Lock()
        for source in material.sources:
            self._catalogue.offered([source])

    def matching(self, text: str, groups: Collection[tuple[str, ...]]) -> list[int]:
        """In listing order, the terms of these `overlaps` that hold every word of the text."""
        numbers = sorted(chain.from_iterable(self.overlaps[group] for group in groups))
        for word in fold(text).split():
            numbers = [number for number in numbers if word in self._folded[number]]
        return numbers

    def contexts(self, term: int, most: int) -> list[Context]:
        material, book = self.material, self.material.book
        return [
            Context(
                book.label_at(place),
                material.context_sources([term], place),
                book.text[slice(*material.sentence_at(place))],
            )
            for place in material.contexts([term])[:most].tolist()
        ]

    def reach(self, question: Question) -> dict[str, Reach]:
        found = np.zeros(len(self.material.terms), bool)
        for word in Query(question.question).words():
            word = word.removesuffix("'s")
            if word not in FUNCTION_WORDS and any(map(str.isalnum, word)):
                found[self._search(word)] = True
        wanted = np.zeros(len(self.material.book.pages), bool)
        wanted[answer_pages(question, self.material.book)[0]] = True
        return {
            source: Reach(
                np.flatnonzero(found & self._catalogue.offered([source])),
                np.unique(terms[wanted[pages]]),
            )
            for source, (terms, pages) in self._pages.items()
        }

    def _search(self, word: str) -> Ints:
        # Whoosh's reader is for one thread at a time.
        with self._searching:
            if word not in self._found:
                self._found[word] = self._catalogue.index.search(Query(word))
            return self._found[word]


def favoured(reach: dict[str, Reach]) -> list[str]:
    """The sources in which the question's own words lead to the answer, unless that is all."""
    direct = [source for source, terms in reach.items() if len(terms.both)]
    return direct if len(direct) < len(reach) else []


def _places(material: Material, source: str) -> tuple[Ints, Ints]:
    """The term and the offset of each of the source's contexts."""
    lists = [term.places.get(source, ()) for term in material.terms]
    terms = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    return terms, np.fromiter(chain.from_iterable(lists), np.int64)


def _count_contexts(material: Material, places: Collection[tuple[Ints, Ints]]) -> Ints:
    terms, offsets = map(np.concatenate, zip(*places, strict=True))
    width = len(material.sentences) + 1
    pairs = np.unique(terms * width + np.searchsorted(material.sentences[:, 0], offsets, "right"))
    return np.bincount(pairs // width, minlength=len(material.terms))
