"""The merged list as rows: each head row, then its terms.

A row's id is its position in the whole list of a build. Any list that a subject sees is an
ascending array of row ids, and a row's rank is its position in that array.
"""

import base64
import zlib

import numpy as np

from esbi.core.build import Build, Ints


class Listing:
    def __init__(self, build: Build) -> None:
        self.build = build
        heads = build.columns.heads
        opens = np.array([a != b for a, b in zip(heads, [None, *heads], strict=False)], bool)
        group = np.cumsum(opens) - 1
        self.term_row: Ints = np.arange(len(heads)) + group + 1
        """The row of each term."""
        self.head_row: Ints = (self.term_row[opens] - 1)[group]
        """The row of each term's head."""
        self.row_term: Ints = np.full(len(heads) + int(opens.sum()), -1)
        """The term of each row; -1 for a head row."""
        self.row_term[self.term_row] = np.arange(len(heads))

    def __len__(self) -> int:
        return len(self.row_term)

    def is_head(self, row: int) -> bool:
        return bool(self.row_term[row] < 0)

    def text(self, row: int) -> str:
        if self.is_head(row):
            return self.build.terms[self.row_term[row + 1]].head
        return self.build.terms[self.row_term[row]].text

    def terms(self, row: int) -> range:
        """A term row's term, or every term of a head."""
        if self.is_head(row):
            return range(*np.searchsorted(self.head_row, [row, row + 1]).tolist())
        return range(self.row_term[row], self.row_term[row] + 1)

    def rows(self, terms: Ints) -> Ints:
        """The list that shows these terms, each under its head row."""
        shown = np.zeros(len(self), bool)
        shown[self.term_row[terms]] = shown[self.head_row[terms]] = True
        return np.flatnonzero(shown)


def pack_rows(rows: Ints) -> str:
    """Row ids as a bitmap, compressed and in base 64: the whole list takes a line of the log."""
    bitmap = np.zeros(rows[-1] + 1 if len(rows) else 0, bool)
    bitmap[rows] = True
    return base64.b64encode(zlib.compress(np.packbits(bitmap).tobytes(), 1)).decode()


def unpack_rows(packed: str) -> Ints:
    bitmap = np.frombuffer(zlib.decompress(base64.b64decode(packed)), np.uint8)
    return np.flatnonzero(np.unpackbits(bitmap).view(bool))
