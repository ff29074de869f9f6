"""Finding a word among tens of thousands, by comparing arrays of code points."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


class WordArray:
    def __init__(self, words: Sequence[str]) -> None:
        # Words hold no white space, so a match never runs from one into the next.
        text = "".join(f"\n{word}" for word in words) + "\n"
        self._size = len(words)
        self._letters = np.frombuffer(text.encode("utf-32-le"), "<u4")
        self._owners = np.cumsum(self._letters == ord("\n")) - 1
        self._in_word = np.isin(self._letters, [ord(c) for c in set(text) if c.isalnum()])

    def holding(self, part: str, whole: bool) -> NDArray[np.bool_]:
        """For each word, whether `part` is in it; if `whole`, with no letter running on."""
        letters = self._letters
        at = np.flatnonzero(letters == ord(part[0]))
        for offset, letter in enumerate(part[1:], 1):
            at = at[letters[at + offset] == ord(letter)]
        if whole and part[0].isalnum():
            # The "s" of "Smith's" is no word.
            at = at[~self._in_word[at - 1] & (letters[at - 1] != ord("'"))]
        if whole and part[-1].isalnum():
            at = at[~self._in_word[at + len(part)]]
        found = np.zeros(self._size, bool)
        found[self._owners[at]] = True
        return found
