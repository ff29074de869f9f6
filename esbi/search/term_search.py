"""The Whoosh index of the merged terms.

Whoosh unpickles whatever index it opens, so an index never travels with a study: each machine
makes its own from the build, and keeps it among the user's files. A build that differs from an
earlier one in a few terms uses that one's index, and a small second index for its new terms.

Whoosh's analyzers drop words and its query parser gives signs a meaning, so neither is used.
A search scans the words and unites the matching ones' postings, which are kept as arrays.
"""

import os
import pickle
import shutil
import struct
from contextlib import suppress
from functools import cached_property, lru_cache, partial, reduce
from itertools import compress, starmap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA
from whoosh import analysis, fields, formats, index, versionstring
from whoosh.codec import default_codec
from whoosh.filedb.filestore import FileStorage, copy_to_ram

from esbi.core.build import Build, Ints
from esbi.core.checked_file import read_checked, write_checked
from esbi.core.files import user_data_folder
from esbi.core.plurals import number_key
from esbi.core.term_columns import joined, owners
from esbi.core.words import WORD
from esbi.search.query import Query, distinct_pieces, document, pieces
from esbi.search.word_array import WordArray

SHARE_CHANGED = 0.01
"""Past this share of terms that are new or gone, a whole index is made again."""

_FIELD = "words"
_LAYOUT = f"4-{versionstring()}"
"""Raise it when `pieces` or `number_key` changes, so that kept indexes are made again."""
_CONTENTS = "contents"
_INDEXES_KEPT = 12
_REMEMBERED_WORDS = 512
_GONE = -1
_UNREADABLE = (
    OSError, EOFError, index.IndexError, index.EmptyIndexError, pickle.PickleError, struct.error,
)  # fmt: skip


class _Part(NamedTuple):
    reader: Any
    words: set[str]
    number_keys: dict[str, str]
    terms: list[int] | None = None
    """The term of each document, or `_GONE`. None where a document's number is its term's."""

    def postings(self, word: str) -> list[int]:
        if word not in self.words:
            return []
        found = self.reader.postings(_FIELD, word).all_ids()
        if self.terms is None:
            return list(found)
        return [term for term in map(self.terms.__getitem__, found) if term != _GONE]


class TermIndex:
    def __init__(self, build: Build) -> None:
        home, wanted = user_data_folder() / "search", documents(build)
        # The length of the text only says which indexes are worth a look.
        book = len(build.book.text)
        self._parts = _kept(home, book, wanted) or [_made(home, f"{book}-{build.id}", wanted)]
        self.words = sorted(set().union(*(part.words for part in self._parts)))
        self.number_keys = self._parts[0].number_keys

    def postings(self, word: str) -> list[int]:
        """The terms that have the word."""
        return [term for part in self._parts for term in part.postings(word)]


def documents(build: Build) -> list[str]:
    spelled = zip(build.columns.texts, build.columns.forms, strict=True)
    return list(starmap(document, spelled))


def write_index(folder: Path, texts: list[str]) -> None:
    field = fields.FieldType(formats.Existence(), analysis.IDTokenizer())
    codec = default_codec()
    # Nothing is scored, and Whoosh would look for a file of lengths at every posting.
    codec.length_stats = False
    created = index.create_in(str(folder), fields.Schema(**{_FIELD: field}))
    with created.writer(codec=codec) as writer:
        for text in texts:
            writer.add_document(**{_FIELD: distinct_pieces(text)})


def _reader(folder: Path) -> Any:
    # In memory, so that the files can be removed under a running window.
    reader = copy_to_ram(FileStorage(str(folder))).open_index().reader()
    # Nothing is ever deleted, and Whoosh would find that out by a call that Python has deprecated.
    reader.deleted_docs_set = frozenset()
    return reader


def _indexed(folder: Path, texts: list[str]) -> _Part:
    write_index(folder, texts)
    reader = _reader(folder)
    words = set(reader.field_terms(_FIELD))
    runs = set(WORD.findall(" ".join(words).lower()))
    return _Part(reader, words, {run: number_key(run) for run in runs})


def _kept(home: Path, book: int, wanted: list[str]) -> list[_Part]:
    """From the latest index that has nearly these documents. Empty if there is none."""
    for folder in reversed(_oldest_first(home, f"{book}-*-{_LAYOUT}")):
        with suppress(*_UNREADABLE):
            contents = read_checked(folder / _CONTENTS, _LAYOUT)
            if contents and (parts := _adapted(folder, contents, wanted)):
                os.utime(folder)
                return parts
    return []


def _adapted(folder: Path, contents: list[Any], wanted: list[str]) -> list[_Part]:
    held, words, number_keys = contents[0], set(contents[1]), contents[2]
    if held == wanted:
        return [_Part(_reader(folder), words, number_keys)]
    numbers = {text: number for number, text in enumerate(wanted)}
    terms = [numbers.pop(text, _GONE) for text in held]
    gone = list(compress(held, map(_GONE.__eq__, terms)))
    new = sorted(set(range(len(wanted))).difference(terms))
    if len(gone) + len(new) > SHARE_CHANGED * len(wanted):
        return []
    parts = [old := _Part(_reader(folder), words, number_keys, terms)]
    words -= {word for word in set(pieces(" ".join(gone))) if not old.postings(word)}
    if new:
        with TemporaryDirectory(prefix=".", dir=folder.parent) as aside:
            parts.append(_indexed(Path(aside), [wanted[n] for n in new])._replace(terms=new))
    return parts


def _made(home: Path, name: str, wanted: list[str]) -> _Part:
    kept = home / f"{name}-{_LAYOUT}"
    home.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(kept, ignore_errors=True)
    for old in _oldest_first(home, "*")[:-_INDEXES_KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    with TemporaryDirectory(prefix=".", dir=home) as aside:
        part = _indexed(Path(aside), wanted)
        write_checked(Path(aside, _CONTENTS), _LAYOUT, [wanted, part.words, part.number_keys])
        # Another process may have made the same index meanwhile.
        with suppress(OSError):
            Path(aside).rename(kept)
    return part


def _oldest_first(home: Path, pattern: str) -> list[Path]:
    try:
        return sorted(home.glob(pattern), key=os.path.getmtime)
    except FileNotFoundError:
        return []


class TermSearch:
    def __init__(self, build: Build) -> None:
        self._index = TermIndex(build)
        self._words, self._size = self._index.words, len(build.terms)
        # Subjects get the same questions, and so look for the same words.
        self._found = lru_cache(_REMEMBERED_WORDS)(self._find)

    @cached_property
    def _cased(self) -> WordArray:
        return WordArray(self._words, self._index.number_keys)

    @cached_property
    def _lowered(self) -> WordArray:
        return WordArray([word.lower() for word in self._words], self._index.number_keys)

    def warm(self) -> "TermSearch":
        """Load every posting now, so that no later search waits for Whoosh."""
        _ = self._all_postings, self._lowered.by_number_key, self._cased.by_number_key
        return self

    def search(self, query: Query) -> Ints:
        """The ids of the terms that match every word, in listing order."""
        found = [self._found(word, query.case_sensitive, query.substring) for word in query.words()]
        both = partial(np.intersect1d, assume_unique=True)
        return reduce(both, found).copy() if found else np.arange(0)

    def _find(self, word: str, case_sensitive: bool, substring: bool) -> Ints:
        word_array = self._cased if case_sensitive else self._lowered
        holds = np.zeros(self._size, bool)
        holds[self._terms_with(word_array.holding(word, whole=not substring))] = True
        return np.flatnonzero(holds)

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
            terms, words = self._all_postings
            return terms[spellings[words]]
        return joined([self._index.postings(self._words[n]) for n in np.flatnonzero(spellings)])[0]

    @cached_property
    def _all_postings(self) -> tuple[Ints, Ints]:
        terms, bounds = joined(list(map(self._index.postings, self._words)))
        return terms, owners(bounds)
