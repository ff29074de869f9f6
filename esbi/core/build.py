"""What a build makes and a subject meets: the text, its sentences and the merged terms."""

import hashlib
import json
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from pydantic_core import to_json

from esbi.core.book import Book, Kind, Page, Passage, Span
from esbi.core.garbage import without_cycle_collection
from esbi.core.layout import Layout
from esbi.core.printed import PrintedIndexes, printed_from_stored
from esbi.core.term_columns import Ints as Ints
from esbi.core.term_columns import Term as Term
from esbi.core.term_columns import TermColumns, owners
from esbi.core.words import fold


def listing_order(term: Term) -> tuple[str, str, bool, str, str]:
    """Heads from A to Z; under each the bare noun, then the rest from A to Z."""
    return fold(term.head), term.head, term.text != term.head, fold(term.text), term.text


def distinct_pairs(firsts: Ints, seconds: Ints) -> tuple[Ints, Ints]:
    """In order. Several times quicker than `np.unique`."""
    pairs = np.sort(firsts << 32 | seconds & 0xFFFFFFFF)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return pairs >> 32, pairs & 0xFFFFFFFF


@dataclass
class Build:
    book: Book
    sentences: Ints
    """Start and end of each sentence, in order, shaped (n, 2). Every place lies in one."""
    sources: list[str]
    terms: Sequence[Term]
    """In `listing_order`, each with a context. A term's id is its position."""
    unreviewed: list[int] | None = None
    """The terms whose wording awaited review. None in a build from before there was a review."""
    printed: PrintedIndexes = field(default_factory=dict)

    @cached_property
    def columns(self) -> TermColumns:
        return self.terms if isinstance(self.terms, TermColumns) else TermColumns.of(self.terms)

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

    def all_contexts(self) -> tuple[Ints, Ints]:
        """The term and the offset of every context."""
        columns = self.columns
        return columns.terms[owners(columns.listing_bounds)], columns.offsets

    def context_counts(self, terms: Ints, offsets: Ints) -> Ints:
        """For each term, how many sentences these contexts lie in."""
        terms, _ = distinct_pairs(terms, self._sentence_numbers(offsets))
        return np.bincount(terms, minlength=len(self.terms))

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

    def page_numbers(self, offsets: Ints) -> Ints:
        """Positions in `book.pages`."""
        return np.searchsorted([page.start for page in self.book.pages], offsets, "right") - 1

    def sentence_at(self, offset: int) -> Span:
        return Span(*self.sentences[self._sentence_numbers(offset)].tolist())

    @cached_property
    def _sentence_starts(self) -> Ints:
        return np.ascontiguousarray(self.sentences[:, 0])

    def _sentence_numbers(self, contexts: Ints | int) -> Ints:
        return np.asarray(np.searchsorted(self._sentence_starts, contexts, side="right") - 1)

    def content(self, terms: Sequence[Term] = ()) -> dict[str, Any]:
        """Fit for JSON, with these terms in place of its own."""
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
            "terms": list(terms),
        }
        if self.unreviewed is not None:
            content["unreviewed"] = self.unreviewed
        if book.layout:
            content["layout"] = book.layout.stored()
        if self.printed:
            content["printed_indexes"] = self.printed
        return content

    @cached_property
    def _json(self) -> bytes:
        return to_json(self.content(self.terms))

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
        with without_cycle_collection():
            content = json.loads(data)
            build = cls.from_content(content, list(map(Term._make, content["terms"])))
        build.packed, build.id = packed, hashlib.sha256(data).hexdigest()[:16]
        return build

    @classmethod
    def from_content(cls, content: Mapping[str, Any], terms: Sequence[Term]) -> "Build":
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
        build = cls(book, sentences, content["sources"], terms, content.get("unreviewed"))
        build.printed = printed_from_stored(content.get("printed_indexes", {}))
        return build
