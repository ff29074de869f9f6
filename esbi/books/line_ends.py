"""Hyphens and dashes at the ends of a hard-wrapped text's lines."""

import re
from functools import cached_property

from esbi.books.paragraphs import Paragraph

_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)-\n *+([^\W\d_]++)")


class LineEnds:
    def __init__(self, paragraphs: list[Paragraph]) -> None:
        self._paragraphs = paragraphs

    def mend(self, text: str) -> str:
        return (_BROKEN.sub(self._joined, text) if "-\n" in text else text).replace("—\n", "—")

    def _joined(self, broken: re.Match[str]) -> str:
        """As the book spells the word elsewhere. Failing that, two words make a compound."""
        solid, compound = broken[1] + broken[2], f"{broken[1]}-{broken[2]}"
        if compound.lower() in self._words or broken[2][0].isupper():
            return compound
        both_words = {broken[1].lower(), broken[2].lower()} <= self._words
        return compound if both_words and solid.lower() not in self._words else solid

    @cached_property
    def _words(self) -> set[str]:
        text = _BROKEN.sub("", "\n".join(paragraph.text for paragraph in self._paragraphs).lower())
        return set(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)?", text))
