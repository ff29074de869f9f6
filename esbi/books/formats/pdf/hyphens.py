"""Tells a word that is broken at a line's end from a compound."""

import re
from collections import Counter
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)[-\xad]$")
_REST = re.compile(r"[^\W\d_]+")
_LONGEST_WORD = 60


def _halves(line: str, following: str) -> tuple[str, str] | None:
    if line.endswith(("-", "\xad")):
        start, rest = _BROKEN.search(line[-_LONGEST_WORD:]), _REST.match(following)
        if start and rest:
            return start[1], rest[0]
    return None


class Hyphens:
    """Judges by how the book spells the word elsewhere, and failing that by a word list."""

    def __init__(self, lines: list[str]) -> None:
        breaks = [halves for pair in pairwise(lines) if (halves := _halves(*pair))]
        self._counts: Counter[str] = Counter()
        for word, count in Counter(_WORD.findall(" ".join(lines).lower())).items():
            parts = word.split("-")
            for known in (*parts, *map("-".join, pairwise(parts))):
                self._counts[known] += count
        self._counts.subtract(half.lower() for halves in breaks for half in halves)
        solid = sum(self._counts[(a + b).lower()] > 0 for a, b in breaks)
        # Word processors and browsers break lines only at hyphens that are there already.
        self._book_breaks_words = len(breaks) < 20 or solid > len(breaks) / 3

    def breaks_word(self, line: str, following: str) -> bool:
        """Whether the hyphen that ends the line goes when the lines are joined."""
        if line.endswith("\xad"):
            return True
        if (halves := _halves(line, following)) is None:
            return False
        a, b = (half.lower() for half in halves)
        solid, compound = self._counts[a + b], self._counts[f"{a}-{b}"]
        if solid > 0 or compound > 0:
            return solid > compound and (self._book_breaks_words or not compound)
        if not self._book_breaks_words or halves[0][-1].isupper() != halves[1][0].isupper():
            return False
        if self._counts[a] <= 0 and self._counts[b] <= 0 and len(self._counts) > 2000:
            return True
        return _is_word(a + b) or not all(self._counts[h] > 0 or _is_common(h) for h in (a, b))


def _is_word(word: str) -> bool:
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en") >= 1.5


def _is_common(word: str) -> bool:
    from wordfreq import zipf_frequency

    return len(word) > 3 and zipf_frequency(word, "en") >= 2.8
