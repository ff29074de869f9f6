"""Finding concepts' names in a text, whatever their letter case, accents, hyphens or number."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from esbi.core.plurals import number_key
from esbi.core.words import FUNCTION_WORDS, WORD, fold
from esbi.vocabulary.concept import Concept

_LONGEST_ACRONYM = 5
_MOST_WORDS = 40
_PAUSE = "."
# A word with its accents and any possessive, or else a pause, which a name does not run across.
_TOKEN = re.compile(rf"({WORD.pattern})(?:['’][sS]\b)?|[.,;:!?](?!\w)|\n[^\S\n]*\n")
_QUALIFIER = re.compile(r"(?: \([^()]*\)|,? NOS)$")


class Mention(NamedTuple):
    start: int
    end: int
    ids: tuple[str, ...]
    """The concepts that bear this name; more than one only if it is ambiguous."""


@lru_cache(maxsize=200_000)
def _key(word: str) -> str:
    """What a word shares with its plural. Stems would join "organ" and "organism"."""
    return number_key(fold(word)) if word else _PAUSE


def _is_acronym(word: str) -> bool:
    return len(word) <= _LONGEST_ACRONYM and word.isupper()


class Finder:
    def __init__(self, concepts: Collection[Concept]) -> None:
        # Where every name is in capitals, they do not mark an acronym.
        self._has_case = not all(" ".join([c.label, *c.synonyms]).isupper() for c in concepts)
        self._ids: dict[str, tuple[str, ...]] = {}
        # A name belongs to the concepts with the best claim: a label beats a synonym, and both
        # beat what is left of a name without its qualifier, as in "Gout (disorder)".
        for names in (_labels, _synonyms, _unqualified):
            claims: dict[str, list[str]] = {}
            for concept in concepts:
                for key in {key for name in names(concept) for key in self._keys(name)}:
                    if key not in self._ids:
                        claims.setdefault(key, []).append(concept.id)
            self._ids.update((key, tuple(ids)) for key, ids in claims.items())
        self._phrases = sorted(key for key in self._ids if " " in key)

    def _keys(self, name: str) -> list[str]:
        tokens = _TOKEN.findall(name)
        words = [token for token in tokens if token]
        if len(words) > _MOST_WORDS or sum(map(len, words)) < 2 or all(map(str.isdigit, words)):
            return []
        if len(words) == 1 and self._has_case and _is_acronym(words[0]):
            return words
        if all(word.lower() in FUNCTION_WORDS for word in words):
            return []
        return [" ".join(map(_key, words)), " ".join(map(_key, tokens)).strip(f" {_PAUSE}")]

    def find(self, text: str) -> list[Mention]:
        tokens = list(_TOKEN.finditer(text))
        keys = [_key(token[1]) for token in tokens]
        mentions, at = [], 0
        while at < len(tokens):
            word = tokens[at][1] or ""
            last, ids = at, self._acronym(word) or self._ids.get(keys[at])
            phrase, end = keys[at], at + 1
            while end < len(keys) and self._continues(phrase):
                phrase = f"{phrase} {keys[end]}"
                if phrase in self._ids:
                    last, ids = end, self._ids[phrase]
                end += 1
            if ids:
                mentions.append(Mention(tokens[at].start(), tokens[last].end(1), ids))
            at = last + 1
        return mentions

    def _acronym(self, word: str) -> tuple[str, ...] | None:
        singular = word.removesuffix("s")
        return self._ids.get(singular) if singular.isupper() else None

    def _continues(self, phrase: str) -> bool:
        opening = f"{phrase} "
        at = bisect_right(self._phrases, opening)
        return at < len(self._phrases) and self._phrases[at].startswith(opening)


def _labels(concept: Concept) -> tuple[str, ...]:
    return (concept.label,)


def _synonyms(concept: Concept) -> tuple[str, ...]:
    return concept.synonyms


def _unqualified(concept: Concept) -> Iterator[str]:
    for name in (concept.label, *concept.synonyms):
        if (bare := _QUALIFIER.sub("", _QUALIFIER.sub("", name))) != name:
            yield bare
