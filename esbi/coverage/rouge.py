"""ROUGE-1 and ROUGE-L (Lin 2004) over lists of tokens."""

from collections import Counter
from collections.abc import Iterable, Sequence


class Subsequences:
    """Longest common subsequences with one reference, by the bit-parallel method.

    A row of the usual table is one integer, with a zero bit wherever the row steps up. A text can
    be fed in pieces, so texts that begin alike share the work.
    """

    def __init__(self, reference: Sequence[str]) -> None:
        self._size = len(reference)
        self.first_row = (1 << self._size) - 1
        self._places: dict[str, int] = {}
        for place, token in enumerate(reference):
            self._places[token] = self._places.get(token, 0) | 1 << place

    def encode(self, tokens: Iterable[str]) -> list[int]:
        """The tokens as `advance` takes them. Those not in the reference change no row."""
        return list(filter(None, map(self._places.get, tokens)))

    def advance(self, row: int, encoded: Iterable[int]) -> int:
        for places in encoded:
            matches = row & places
            row = (row + matches) | (row - matches)
        return row & self.first_row

    def length(self, row: int) -> int:
        return self._size - row.bit_count()


def rouge_1_recall(reference: Sequence[str], text: Sequence[str]) -> float:
    return (Counter(reference) & Counter(text)).total() / len(reference)


def rouge_l_recall(reference: Sequence[str], text: Sequence[str]) -> float:
    common = Subsequences(reference)
    return common.length(common.advance(common.first_row, common.encode(text))) / len(reference)
