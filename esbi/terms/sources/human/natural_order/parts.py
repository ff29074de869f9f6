"""The parts of an index entry, and the places in a part where the rest of the entry could go."""

import re
from functools import cache
from typing import NamedTuple

from esbi.core.book import IndexEntry
from esbi.core.words import ARTICLES, PREPOSITIONS
from esbi.nlp.word_forms import WordForms

LINKS = PREPOSITIONS | {"and", "or", "vs.", "v."}
POSSESSIVES = frozenset({"his", "her", "its", "their"})
MOST_PARTS = 12

_ASIDE = re.compile(r"\s+[(\[]([^()\[\]]*)[)\]]|^\(([^()]*)\)(?:\s+|$)")
_COMMA = re.compile(r"[,;](?:\s+|$)|:\s+")
_OPENERS = LINKS | ARTICLES | {"how", "why", "when", "where", "what", "whether", "not"}

Words = tuple[str, ...]


def split(text: str) -> list[str]:
    """At its commas and colons, without the remarks in brackets."""
    pieces = _COMMA.split(_ASIDE.sub("", text), MOST_PARTS)
    return [part for piece in pieces if (part := " ".join(piece.split()).strip(' "“”,'))]


def asides(entry: IndexEntry) -> list[str]:
    found = _ASIDE.findall(entry.heading) + _ASIDE.findall(entry.subheading)
    return [words for pair in found if (words := "".join(pair))]


class Part(NamedTuple):
    """Positions are among `words`. A gap of 0 is one that the part does not have."""

    words: Words
    head: int
    noun_end: int
    """The gap in "influence | on wages" and "sales | restricted"."""
    lacking: int
    """The gap in "loss of | in collision"."""
    possessed: bool
    """It began with "its" or the like, which is not among its words."""


class PartReader:
    def __init__(self, word_forms: WordForms) -> None:
        self._word_forms = word_forms
        self.read = cache(self._read)

    def _read(self, text: str) -> Part:
        words = text.split()
        possessed = len(words) > 1 and words[0].lower() in POSSESSIVES
        words = words[possessed:]
        lower = [word.lower() for word in words]
        start = next((at for at, word in enumerate(lower) if word not in _OPENERS), 0)
        head = start + self._word_forms.head(words[start:])
        later = range(start + 1, len(words))
        lacking = (
            at
            for at in later
            if lower[at - 1] in PREPOSITIONS | ARTICLES and lower[at] in LINKS | {"when"}
        )
        link = next((at for at in later if lower[at] in PREPOSITIONS), len(words))
        end = link if {"and", "or"} & {*lower[head:link]} else head + 1
        return Part(tuple(words), head, end % len(words), next(lacking, 0), possessed)
