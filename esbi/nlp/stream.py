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
        numbers: dict[str, int] = {}
        rows = [
            (spelling_id, numbers.setdefault(found[0], len(numbers)), found.start())
            for spelling_id, spelling in enumerate(tagged.spellings)
            for found in PIECE.finditer(spelling)
        ]
        owners, ids, offsets = np.array(rows, np.int64).reshape(-1, 3).T
        sizes = np.bincount(owners, minlength=len(tagged.spellings))
        counts = sizes[tagged.spelling_ids]
        picked = expand((sizes.cumsum() - sizes)[tagged.spelling_ids], counts)
        self.pieces: list[str] = list(numbers)
        """The distinct pieces, as spelled; `ids` are positions in it."""
        self.ids: Ints = ids[picked]
        self.tokens: Ints = np.repeat(np.arange(len(counts)), counts)
        self.offsets: Ints = tagged.starts[self.tokens] + offsets[picked]
        self.sentences: Ints = tagged.sentence_ids[self.tokens]

    def numbered(self, names: list[str]) -> tuple[dict[str, int], Ints]:
        """Given a name for each of `pieces`: a number for each name, and the stream of those."""
        numbers: dict[str, int] = {}
        ids = [numbers.setdefault(name, len(numbers)) for name in names]
        return numbers, np.array(ids, np.int64)[self.ids]
