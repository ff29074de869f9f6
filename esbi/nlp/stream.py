"""A book as a stream of plain words, in which "self-assertion" is two and quotes are none."""

import re

import numpy as np

from esbi.core.build import Ints
from esbi.core.words import WORD
from esbi.nlp.sentences import TaggedSentences
from esbi.nlp.tokens import expand

PIECE = re.compile(rf"{WORD.pattern}[+#]*|[,;:()\[\]!?—]|--")
"""A word, or punctuation that no phrase runs across."""


class WordStream:
    """Arrays have an item for each piece of the book, in order."""

    def __init__(self, tagged: TaggedSentences) -> None:
        pieces, ids, counts, inside, shifts = tagged.memo.kept("pieces", lambda: _cut(tagged))
        self.pieces: list[str] = pieces
        """The distinct pieces, as spelled; `ids` are positions in it."""
        self.ids: Ints = ids.astype(np.int64)
        self.tokens: Ints = np.repeat(np.arange(len(counts)), counts)
        self.offsets: Ints = tagged.starts[self.tokens]
        self.offsets[inside] += shifts
        self.sentences: Ints = tagged.sentence_ids[self.tokens]

    def numbered(self, names: list[str]) -> tuple[dict[str, int], Ints]:
        """Given a name for each of `pieces`: a number for each name, and the stream of those."""
        numbers: dict[str, int] = {}
        ids = [numbers.setdefault(name, len(numbers)) for name in names]
        return numbers, np.array(ids, np.int64)[self.ids]


def _cut(tagged: TaggedSentences) -> list[object]:
    """The pieces, the stream, each token's count, and which start inside a token and how far."""
    numbers: dict[str, int] = {}
    rows = [
        (spelling_id, numbers.setdefault(found[0], len(numbers)), found.start())
        for spelling_id, spelling in enumerate(tagged.spellings)
        for found in PIECE.finditer(spelling)
    ]
    owners, ids, shifts = np.array(rows, np.int64).reshape(-1, 3).T
    sizes = np.bincount(owners, minlength=len(tagged.spellings))
    counts = sizes[tagged.spelling_ids]
    picked = expand((sizes.cumsum() - sizes)[tagged.spelling_ids], counts)
    inside = np.flatnonzero(shifts[picked])
    counts = counts.astype(np.min_scalar_type(sizes.max(initial=0)))
    return [list(numbers), ids[picked].astype(np.int32), counts, inside, shifts[picked[inside]]]
