"""Cutting text in any language into cues: words, parts of words and pairs of words.

A cue is known by a hash, whose lowest bits tell its kind.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.sparse import csr_array

from esbi.coding.arrays import Array, find, flattened, ones_at
from esbi.core.words import fold

_PART_LETTERS = 5
_STEM_LETTERS = 6
_SHORT_WORD_LETTERS = 3
_LONGEST_WORD = 60
_PAIR_WINDOW = 4
_PRIME = 100_000_007

# Chinese and Japanese put no spaces between words, so each character stands for one.
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|[^\W_{_IDEOGRAPHS}]{{1,{_LONGEST_WORD}}}")
_CLAUSE_END = re.compile(r"[.;!?](?:\s|$)|[\n。।]")
# Learned words differ between languages mostly in these ways: nephropathy, nefropatía.
_SPELLINGS = {"ph": "f", "y": "i", "k": "c", "qu": "c", "z": "c", "ae": "e", "oe": "e", "h": ""}
_SPELLING = re.compile("|".join(_SPELLINGS))
_DOUBLED = re.compile(r"([a-z])\1")
_ENDING = re.compile(r"(?<=....)[aeiou]*s?$")


class Kind(IntEnum):
    WORD = 0
    PART = 1
    NEIGHBOURS = 2
    """Two words side by side, in this order."""
    NEARBY = 3
    """Two longer words close together, in either order."""


def kinds(keys: Array) -> Array:
    return keys % len(Kind)


def _skeleton(word: str) -> str:
    if len(word) <= _SHORT_WORD_LETTERS + 1:
        return word
    respelt = _SPELLING.sub(lambda match: _SPELLINGS[match[0]], word)
    return _ENDING.sub("", _DOUBLED.sub(r"\1", respelt))


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _word_keys(skeleton: str) -> set[int]:
    marked = f"<{skeleton}>"
    starts = range(len(marked) - _PART_LETTERS + 1) if len(marked) > _PART_LETTERS else ()
    parts = {_hash(marked[at : at + _PART_LETTERS]) * len(Kind) + Kind.PART for at in starts}
    return {_hash(skeleton) * len(Kind) + Kind.WORD, *parts}


@dataclass(frozen=True)
class Tokens:
    """Some texts as a run of words. `word` and `clause` have an element for each."""

    word: Array
    clause: Array
    text_of_clause: Array
    texts: int
    keys: Array
    """Those of the words and their parts, in order."""
    keys_of_word: csr_array
    stem_of_word: Array
    word_is_long: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Tokens":
        number: dict[str, int] = {}
        clauses, text_of_clause = [], []
        for at, text in enumerate(texts):
            for clause in _CLAUSE_END.split(fold(text)):
                if words := _WORD.findall(clause):
                    clauses.append([number.setdefault(word, len(number)) for word in words])
                    text_of_clause.append(at)
        clause_of_word, word = flattened(clauses)
        skeletons = list(map(_skeleton, number))
        owners, all_keys = flattened(list(map(_word_keys, skeletons)))
        keys, columns = np.unique(all_keys, return_inverse=True)
        return cls(
            word,
            clause_of_word,
            np.array(text_of_clause, np.int64),
            len(texts),
            keys,
            ones_at(owners, columns, (len(number), len(keys))),
            np.array([_hash(skeleton[:_STEM_LETTERS]) for skeleton in skeletons], np.int64),
            np.array([len(w) > _SHORT_WORD_LETTERS or not w.isascii() for w in number], bool),
        )

    def words_by_clause(self) -> csr_array:
        return ones_at(self.clause, self.word, (len(self.text_of_clause), len(self.stem_of_word)))

    def words_by_text(self) -> csr_array:
        texts = self.text_of_clause[self.clause]
        return ones_at(texts, self.word, (self.texts, len(self.stem_of_word)))

    def cues(self) -> "Bag":
        parts = (self.words_by_text() @ self.keys_of_word).tocoo()
        times = parts.data.astype(int)
        singles = np.repeat(parts.row, times), np.repeat(self.keys[parts.col], times)
        rows, found = map(np.concatenate, zip(singles, *self._pairs(), strict=True))
        keys, columns = np.unique(found, return_inverse=True)
        return Bag(keys, ones_at(rows, columns, (self.texts, len(keys))))

    def _pairs(self) -> Iterator[tuple[Array, Array]]:
        """The text and the key of each pair of words."""
        stems = self.stem_of_word[self.word]
        long = np.flatnonzero(self.word_is_long[self.word])
        runs = [(Kind.NEIGHBOURS, np.arange(len(stems)), 1)]
        runs += [(Kind.NEARBY, long, gap) for gap in range(1, _PAIR_WINDOW + 1)]
        for kind, places, gap in runs:
            together = self.clause[places[:-gap]] == self.clause[places[gap:]]
            first, second = places[:-gap][together], places[gap:][together]
            pair = np.stack([stems[first], stems[second]])
            if kind == Kind.NEARBY:
                pair.sort(axis=0)
            keys = (pair[0] * _PRIME + pair[1]) * len(Kind) + kind
            yield self.text_of_clause[self.clause[first]], keys


@dataclass(frozen=True)
class Bag:
    """A matrix with a column for each of some cues."""

    keys: Array
    counts: csr_array

    def over(self, keys: Array) -> csr_array:
        """The counts with a column for each of these sorted keys instead."""
        found, at = find(keys, self.keys)
        return self.counts @ ones_at(np.flatnonzero(found), at, (len(self.keys), len(keys)))
