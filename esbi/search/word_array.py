"""Finding a word among tens of thousands, by comparing arrays of code points."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from esbi.core.plurals import number_key
from esbi.core.words import WORD

_LAST_RUN = re.compile(r"(?<![^\W_])[^\W_]+$")


class WordArray:
    """The one rule for what a typed word matches, in a search and in the analysis of one."""

    def __init__(self, words: Sequence[str], number_keys: Mapping[str, str] = {}) -> None:
        """`number_keys` has the `number_key` of runs in lower case, where it is known."""
        self._number_keys = number_keys
        # Words hold no white space, so a match never runs from one into the next.
        self._text = text = "".join(f"\n{word}" for word in words) + "\n"
        self._size = len(words)
        self._letters = np.frombuffer(text.encode("utf-32-le"), "<u4")
        self._owners = np.cumsum(self._letters == ord("\n")) - 1
        self._in_word = np.isin(self._letters, [ord(c) for c in set(text) if c.isalnum()])

    @cached_property
    def runs(self) -> list[str]:
        """The distinct runs of letters and digits, sorted."""
        return sorted(set(WORD.findall(self._text)))

    @cached_property
    def by_number_key(self) -> dict[str, list[str]]:
        runs = defaultdict(list)
        for run in self.runs:
            lower = run.lower()
            runs[self._number_keys.get(lower) or number_key(lower)].append(run)
        return runs

    def holding(self, part: str, whole: bool) -> NDArray[np.bool_]:
        """For each word, whether it has `part`, or `part` in the other number as a whole word.

        If `whole`, no letter may run on at either end of `part`.
        """
        found = np.zeros(self._size, bool)
        found[self._owners[self._starts(part, whole)]] = True
        for other in self._other_numbers(part):
            found[self._owners[self._starts(other, whole=True)]] = True
        return found

    def _other_numbers(self, part: str) -> list[str]:
        """In the letter case of `part`, as far as the two are spelled alike."""
        if not (last := _LAST_RUN.search(part)):
            return []
        typed = last[0]
        return [
            part[: last.start()] + run
            for run in self.by_number_key.get(number_key(typed.lower()), ())
            if run != typed
            and all(a == b or a.lower() != b.lower() for a, b in zip(run, typed, strict=False))
        ]

    def _starts(self, part: str, whole: bool) -> NDArray[np.intp]:
        letters = self._letters
        at = np.flatnonzero(letters == ord(part[0]))
        for offset, letter in enumerate(part[1:], 1):
            at = at[letters[at + offset] == ord(letter)]
        if whole and part[0].isalnum():
            at = at[~self._in_word[at - 1]]
        if whole and part in ("s", "t", "S", "T"):
            # The "s" of "Smith's" is no word, but the "Connell" of "O'Connell" is.
            at = at[letters[at - 1] != ord("'")]
        if whole and part[-1].isalnum():
            at = at[~self._in_word[at + len(part)]]
        return at
