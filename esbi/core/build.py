"""What a build makes and a subject meets: the text, its sentences and the merged terms."""

import hashlib
import json
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from esbi.core.book import Book, Kind, Page, Passage, Span
from esbi.core.layout import Layout
from esbi.core.printed import PrintedIndexes, printed_from_stored
from esbi.core.words import fold

Ints = NDArray[np.int64]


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


def listing_order(term: Term) -> tuple[str, str, bool, str, str]:
    """Heads from A to Z; under each the bare noun, then the rest from A to Z."""
    return fold(term.head), term.head, term.text != term.head, fold(term.text), term.text


@dataclass
class Build:
    book: Book
    sentences: Ints
    """Start and end of each sentence, in order, shaped (n, 2). Every place lies in one."""
    sources: list[str]
    terms: list[Term]
    """In `listing_order`, each with a context. A term's id is its position."""
    unreviewed: list[int] | None = None
    """The terms whose wording awaited review. None in a build from before there was a review."""
    printed: PrintedIndexes = field(default_factory=dict)

    def contexts(self, terms: Iterable[int], sources: Collection[str] | None = None) -> Ints:
        """The terms' places in book order, the first of each sentence."""
        contexts = (
            offsets
            for term in terms
            for source, offsets in self.terms[term].contexts.items()
            if sources is None or source in sources
        )
        offsets = np.sort(np.fromiter(chain.from_iterable(contexts), np.int64))
        _, firsts = np.unique(self._sentence_numbers(offsets), return_index=True)
        return offsets[firsts]

    def all_contexts(self, source: str = "") -> tuple[Ints, Ints]:
        """The term and the offset of every context, or of each that one source gives."""
        lists = [
            term.contexts.get(name, ())
            for name in ([source] if source else self.sources)
            for term in self.terms
        ]
        terms = np.repeat(np.arange(len(lists)) % len(self.terms), list(map(len, lists)))
        return terms, np.fromiter(chain.from_iterable(lists), np.int64)

    def context_counts(self, terms: Ints, offsets: Ints) -> Ints:
        """For each term, how many sentences these contexts lie in."""
        width = len(self.sentences)
        pairs = np.unique(terms * width + self._sentence_numbers(offsets))
        return np.bincount(pairs // width, minlength=len(self.terms))

    def context_sources(self, terms: Iterable[int], offset: int) -> list[str]:
        """The sources by which any of the terms leads to the sentence at `offset`."""
        start, end = self.sentence_at(offset)
        found = {
            source
            for term in terms
            for source, offsets in self.terms[term].contexts.items()
            if any(start <= each < end for each in offsets)
        }
        return [source for source in self.sources if source in found]

    def pages(self, term: int) -> list[str]:
        contexts = sorted(chain.from_iterable(self.terms[term].contexts.values()))
        return list(dict.fromkeys(map(self.book.label_at, contexts)))

    def sentence_at(self, offset: int) -> Span:
        return Span(*self.sentences[self._sentence_numbers(offset)].tolist())

    @cached_property
    def _sentence_starts(self) -> Ints:
        return np.ascontiguousarray(self.sentences[:, 0])

    def _sentence_numbers(self, contexts: Ints | int) -> Ints:
        return np.asarray(np.searchsorted(self._sentence_starts, contexts, side="right") - 1)

    @cached_property
    def _json(self) -> bytes:
        book = self.book
        content = {
            "title": book.title,
            "text": book.text,
            "passages": book.passages,
            "pages": book.pages,
            "printed": bool(book.printed_pages),
            "emphasis": book.emphasis,
            "sentences": self.sentences.ravel().tolist(),
            "sources": self.sources,
            "terms": self.terms,
        }
        if self.unreviewed is not None:
            content["unreviewed"] = self.unreviewed
        if book.layout:
            content["layout"] = book.layout.stored()
        if self.printed:
            content["printed_indexes"] = self.printed
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()

    @cached_property
    def id(self) -> str:
        """The same for two builds exactly when subjects would meet the same, equally reviewed."""
        return hashlib.sha256(self._json).hexdigest()[:16]

    @cached_property
    def packed(self) -> bytes:
        """zlib-compressed JSON. Logs store it, so its layout is part of the log format."""
        return zlib.compress(self._json, 1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Build":
        data = zlib.decompress(packed)
        content = json.loads(data)
        pages = [Page(*page) for page in content["pages"]]
        book = Book(
            content["title"],
            content["text"],
            [Passage(start, end, Kind(kind), n) for start, end, kind, n in content["passages"]],
            pages if content["printed"] else [],
            [Span(*span) for span in content["emphasis"]],
        )
        book.pages, book.layout = pages, Layout.from_stored(content.get("layout", {}))
        sentences = np.array(content["sentences"], np.int64).reshape(-1, 2)
        terms = list(map(Term._make, content["terms"]))
        build = cls(book, sentences, content["sources"], terms, content.get("unreviewed"))
        build.printed = printed_from_stored(content.get("printed_indexes", {}))
        build.packed, build.id = packed, hashlib.sha256(data).hexdigest()[:16]
        return build
