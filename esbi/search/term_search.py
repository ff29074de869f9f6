"""The Whoosh index of the merged terms.

Whoosh's analyzers drop words and its query parser gives signs a meaning, so neither is used.
A search scans the lexicon and unites the matching words' postings, which are kept as arrays.
"""

import pickle
import struct
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from whoosh import analysis, fields, formats, index
from whoosh.codec import default_codec
from whoosh.filedb.filestore import FileStorage, copy_to_ram

from esbi.core.build import Build, Ints
from esbi.core.errors import StudyError
from esbi.search.query import Query, term_words
from esbi.search.word_array import WordArray

_FIELD = "words"


def write_index(folder: Path, build: Build) -> None:
    """One document a term, so that a document's number is the term's id."""
    field = fields.FieldType(formats.Existence(), analysis.IDTokenizer())
    folder.mkdir(parents=True, exist_ok=True)
    codec = default_codec()
    # Nothing is scored, and Whoosh would look for a file of lengths at every posting.
    codec.length_stats = False
    created = index.create_in(str(folder), fields.Schema(**{_FIELD: field}))
    with created.writer(codec=codec) as writer:
        for term in build.terms:
            writer.add_document(**{_FIELD: term_words(term)})


class TermSearch:
    def __init__(self, folder: Path) -> None:
        try:
            # In memory, so that a rebuild can remove the files under a running window.
            self._reader = copy_to_ram(FileStorage(str(folder))).open_index().reader()
            self._words = list(self._reader.field_terms(_FIELD))
        except (OSError, EOFError, index.IndexError, pickle.PickleError, struct.error) as error:
            remedy = "Delete the build folder, and run `esbi build`."
            raise StudyError("The search index is damaged.", remedy, folder) from error
        except index.EmptyIndexError as error:
            raise StudyError("The search index is missing.", "Run `esbi build`.", folder) from error
        self._size = self._reader.doc_count_all()
        self._cased = WordArray(self._words)
        self._lowered = WordArray([word.lower() for word in self._words])

    @classmethod
    def of(cls, build: Build) -> "TermSearch":
        """An index for build that has no build folder, such as a log's."""
        with TemporaryDirectory() as folder:
            write_index(Path(folder), build)
            return cls(Path(folder))

    def warm(self) -> "TermSearch":
        """Load every posting now, so that no later search waits for Whoosh."""
        _ = self._all_postings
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
