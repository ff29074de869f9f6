"""What the indexer knows of English before it opens a book: word senses, names and word vectors.

The files are made by `experiments/auto/make_lexicon.py`.
"""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from esbi.core.files import resource
from esbi.core.words import stem, words

Floats = NDArray[np.float32]

SENSE_COLUMNS = ("category", "listed", "capitalised", "given_name", "surname")
"""Of a WordNet entry. `category` is the lexicographer file of its first noun sense, or 0.
`listed` is 0 for a word that WordNet has only inside names.
The last two count the people in WordNet who bear the word."""

PLACE, PERSON = 15, 18
_LONGEST_PIECE = 18


def entry_code(phrase: str) -> int:
    """A word stands for itself; a longer phrase also for its inflections."""
    parts = words(phrase)
    return zlib.crc32(" ".join(parts if len(parts) == 1 else map(stem, parts)).encode())


@cache
def _senses() -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    with np.load(resource("auto", "senses.npz")) as file:
        return np.cumsum(file["code_steps"], dtype=np.uint32), file["columns"].T


def senses(phrases: Iterable[str]) -> NDArray[np.uint8]:
    """A row of `SENSE_COLUMNS` for each phrase; zeros for one that WordNet lacks."""
    codes, table = _senses()
    wanted = np.fromiter(map(entry_code, phrases), np.uint32)
    rows = np.searchsorted(codes, wanted).clip(max=len(codes) - 1)
    return table[rows] * (codes[rows] == wanted)[:, None]


def by_column(table: NDArray[np.uint8]) -> dict[str, NDArray[np.uint8]]:
    return dict(zip(SENSE_COLUMNS, table.T, strict=True))


def word_senses(folded_words: Sequence[str]) -> NDArray[np.uint8]:
    """As `senses`, but a plural has those of its singular, and a compound of its last part."""
    table = senses(folded_words)
    for ending, singular in (("s", ""), ("es", ""), ("ies", "y"), ("", "")):
        rows = [
            row
            for row in np.flatnonzero(~table.any(axis=1)).tolist()
            if folded_words[row].endswith(ending)
        ]
        lasts = (folded_words[row].rpartition("-")[2] for row in rows)
        table[rows] = senses(last.removesuffix(ending) + singular for last in lasts)
    return table


@cache
def census_names(kind: Literal["given", "surnames"]) -> frozenset[str]:
    with np.load(resource("auto", "names.npz")) as file:
        return frozenset(file[kind].tobytes().decode().split())


@cache
def _pieces() -> tuple[dict[str, int], Floats]:
    with np.load(resource("auto", "vectors.npz")) as file:
        names = file["pieces"].tobytes().decode().split("\n")
        return {name: row for row, name in enumerate(names)}, unit(file["vectors"])


def unit(vectors: NDArray) -> Floats:
    vectors = vectors.astype(np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)


def word_vectors(folded_words: Sequence[str]) -> tuple[Floats, Floats]:
    """Each word's unit vector, and the number of pieces that it had to be cut into."""
    rows, table = _pieces()
    owners, found = [], []
    for number, word in enumerate(folded_words):
        start = 0
        while start < len(word):
            mark = "##" if start else ""
            for end in range(min(len(word), start + _LONGEST_PIECE), start, -1):
                if (row := rows.get(mark + word[start:end])) is not None:
                    owners.append(number)
                    found.append(row)
                    break
            start = end
    vectors = np.zeros((len(folded_words), table.shape[1]), np.float32)
    np.add.at(vectors, np.array(owners, int), table[np.array(found, int)])
    counts = np.bincount(np.array(owners, int), minlength=len(folded_words))
    return unit(vectors), counts.astype(np.float32)


def rarities(folded_words: Iterable[str]) -> Floats:
    """Minus the decimal logarithm of each word's share of running English; 8.5 if unknown."""
    from wordfreq import get_frequency_dict

    shares = get_frequency_dict("en")
    return -np.log10(np.fromiter((shares.get(word, 10**-8.5) for word in folded_words), np.float32))
