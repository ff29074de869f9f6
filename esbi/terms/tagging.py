"""A book's words, their tags and its sentences, as arrays."""

import hashlib
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from esbi.core.book import Book
from esbi.core.files import replacing
from esbi.core.material import Ints
from esbi.core.progress import Progress, silent
from esbi.terms.concordance import Concordance
from esbi.terms.segments import join_compounds, split_sentences
from esbi.terms.stream import WordStream
from esbi.terms.tagger import TAG_IDS, TAGS, Tokens, run_pipeline
from esbi.terms.wording import Wording

Bools = NDArray[np.bool_]

_CACHE_FORMAT = b"2"


@dataclass
class TaggedBook:
    """Arrays have an item for each token. A hyphenated compound is one token."""

    book: Book
    starts: Ints
    ends: Ints
    tags: NDArray[np.uint8]
    """Positions in `TAGS`, which are the Penn Treebank's."""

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
        text = self.book.text
        numbers: dict[str, int] = {}
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        ids = [numbers.setdefault(text[start:end], len(numbers)) for start, end in spans]
        return list(numbers), np.array(ids, np.int64)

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

    @cached_property
    def usable(self) -> Bools:
        """Outside code, formulas, literals and bibliographies: fit for an automatic term."""
        usable = np.array([p.kind.yields_terms for p in self.book.passages], bool)
        return usable[self.passage_ids] & ~self.within(self.book.literals)

    def within(self, spans: Iterable[tuple[int, int]]) -> Bools:
        """Which tokens overlap any of the spans, such as `book.emphasis`."""
        starts, ends = np.array(list(spans), np.int64).reshape(-1, 2).T
        depth = np.zeros(len(self.starts) + 1, np.int64)
        np.add.at(depth, np.searchsorted(self.ends, starts, "right"), 1)
        np.add.at(depth, np.searchsorted(self.starts, ends), -1)
        return depth.cumsum()[:-1] > 0

    @cached_property
    def opens_sentence(self) -> Bools:
        return split_sentences(self)

    @cached_property
    def sentence_ids(self) -> Ints:
        """Positions in `sentences`."""
        return self.opens_sentence.cumsum() - 1

    @cached_property
    def sentences(self) -> Ints:
        """Start and end offset of each sentence, shaped (n, 2). Every token lies in one."""
        closes = np.roll(self.opens_sentence, -1)
        return np.column_stack([self.starts[self.opens_sentence], self.ends[closes]])

    @cached_property
    def stream(self) -> WordStream:
        return WordStream(self)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self)

    @cached_property
    def concordance(self) -> Concordance:
        return Concordance(self)

    def text(self, first: int, end: int) -> str:
        """The tokens from `first` up to `end`, as the book has them."""
        return self.book.text[self.starts[first] : self.ends[end - 1]]


def tag_book(
    book: Book, pipeline: Path, cache_folder: Path | None = None, progress: Progress = silent
) -> TaggedBook:
    """Tag with the pipeline that `ensure_pipeline` found. A cached result needs no spaCy."""
    cached = cache_folder and cache_folder / f"tags-{_digest(book, pipeline)}.npz"
    tokens = _load(cached) if cached else None
    if tokens is None:
        tokens = run_pipeline(book, pipeline, progress)
        if cached:
            with replacing(cached) as aside:
                np.savez(aside, starts=tokens.starts, ends=tokens.ends, tags=tokens.tags)
    return TaggedBook(book, *join_compounds(book.text, tokens))


def _digest(book: Book, pipeline: Path) -> str:
    digest = hashlib.sha256(_CACHE_FORMAT + (pipeline / "meta.json").read_bytes())
    digest.update(book.text.encode())
    digest.update(np.array([passage.start for passage in book.passages]).tobytes())
    return digest.hexdigest()[:20]


def _load(path: Path) -> Tokens | None:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return Tokens(*(arrays[name] for name in Tokens._fields))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
