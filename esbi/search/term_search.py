"""The Whoosh index of the merged terms.

Whoosh unpickles whatever index it opens, so an index never travels with a study: each machine
makes its own from the build, and keeps it among the user's files.

Whoosh's analyzers drop words and its query parser gives signs a meaning, so neither is used.
A search scans the words and unites the matching ones' postings, which are kept as arrays.
"""

import os
import pickle
import shutil
import struct
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA
from whoosh import analysis, fields, formats, index, versionstring
from whoosh.codec import default_codec
from whoosh.filedb.filestore import FileStorage, copy_to_ram

from esbi.core.build import Build, Ints
from esbi.core.files import user_data_folder
from esbi.search.query import Query, term_words
from esbi.search.word_array import WordArray

_FIELD = "words"
_LAYOUT = 2
"""Raise it when `term_words` changes, so that kept indexes are made again."""
_INDEXES_KEPT = 12
_UNREADABLE = (
    OSError, EOFError, index.IndexError, index.EmptyIndexError, pickle.PickleError, struct.error,
)  # fmt: skip


def write_index(folder: Path, build: Build) -> None:
    """One document a term, so that a document's number is the term's id."""
    field = fields.FieldType(formats.Existence(), analysis.IDTokenizer())
    codec = default_codec()
    # Nothing is scored, and Whoosh would look for a file of lengths at every posting.
    codec.length_stats = False
    created = index.create_in(str(folder), fields.Schema(**{_FIELD: field}))
    with created.writer(codec=codec) as writer:
        for term in build.terms:
            writer.add_document(**{_FIELD: term_words(term)})


def _read(folder: Path) -> tuple[Any, list[str]]:
    # In memory, so that the files can be removed under a running window.
    reader = copy_to_ram(FileStorage(str(folder))).open_index().reader()
    return reader, list(reader.field_terms(_FIELD))


def _own_index(build: Build) -> tuple[Any, list[str]]:
    """The reader and the words of the index that this machine has made, now or earlier."""
    home = user_data_folder() / "search"
    kept = home / f"{build.id}-{_LAYOUT}-{versionstring()}"
    with suppress(*_UNREADABLE):
        os.utime(kept)
        return _read(kept)
    home.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(kept, ignore_errors=True)
    with suppress(FileNotFoundError):
        for old in sorted(home.iterdir(), key=os.path.getmtime)[:-_INDEXES_KEPT]:
            shutil.rmtree(old, ignore_errors=True)
    with TemporaryDirectory(prefix=".", dir=home) as aside:
        write_index(Path(aside), build)
        opened = _read(Path(aside))
        # Another process may have made the same index meanwhile.
        with suppress(OSError):
            Path(aside).rename(kept)
    return opened


class TermSearch:
    def __init__(self, build: Build) -> None:
        self._reader, self._words = _own_index(build)
        self._size = len(build.terms)
        self._cased = WordArray(self._words)
        self._lowered = WordArray([word.lower() for word in self._words])

    def warm(self) -> "TermSearch":
        """Load every posting now, so that no later search waits for Whoosh."""
        _ = self._all_postings, self._lowered.by_number_key, self._cased.by_number_key
        return self

    def search(self, query: Query) -> Ints:
        """The ids of the terms that match every word, in listing order."""
        words = query.words()
        word_array = self._cased if query.case_sensitive else self._lowered
        matches = np.full(self._size, bool(words))
        for word in words:
            holds = np.zeros(self._size, bool)
            holds[self._terms_with(word_array.holding(word, whole=not query.substring))] = True
            matches &= holds
            if not matches.any():
                break
        return np.flatnonzero(matches)

    def near(self, word: str) -> list[tuple[int, str]]:
        """The terms' words within a slip or two of this one, each with how many; nearest first."""
        slips = 0 if len(word) < 3 else 1 if len(word) < 6 else 2
        found = process.extract(
            word.lower(), self._lowered.runs, scorer=OSA.distance, score_cutoff=slips, limit=None
        )
        # People seldom mistake the first letter.
        found.sort(key=lambda match: (match[1], match[0][0] != word[0].lower()))
        return [(int(distance), run) for run, distance, _ in found]

    def _terms_with(self, spellings: NDArray[np.bool_]) -> Ints:
        if "_all_postings" in vars(self):
            terms, owners = self._all_postings
            return terms[spellings[owners]]
        postings = (self._postings(self._words[number]) for number in np.flatnonzero(spellings))
        return np.array([term for terms in postings for term in terms], np.int64)

    def _postings(self, word: str) -> list[int]:
        return list(self._reader.postings(_FIELD, word).all_ids())

    @cached_property
    def _all_postings(self) -> tuple[Ints, Ints]:
        postings = [self._postings(word) for word in self._words]
        terms = np.array([term for terms in postings for term in terms], np.int64)
        return terms, np.repeat(np.arange(len(postings)), list(map(len, postings)))
