"""Reads a phrase as a topic and an aspect of it: "mortar" and "strength of"."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from esbi.terms.sources.auto import lexicon
from esbi.terms.sources.auto.features import Described
from esbi.terms.sources.auto.ranking import phrase_of

_PREPOSITIONS = "of in for on by to from with"


class Reading(NamedTuple):
    topic: int
    """A candidate."""
    aspect: str
    """As printed under the topic: "strength of", "in a democracy", "political"."""
    turned: bool
    """Whether the phrase opens with its aspect, and so would be filed where nobody looks."""


class Aspects:
    def __init__(self, described: Described) -> None:
        self._described, text = described, described.found.text
        self._running = np.concatenate([[0], text.codes.cumsum()])
        self._preposition = text.is_any(_PREPOSITIONS)
        self._article, self._joint = text.is_any("a an the"), text.is_any("and 's '")
        self._gerund = text.tagged.has_tag("VBG")

    def readings(self, candidate: int) -> Iterator[Reading]:
        """None for a name, which is not taken apart."""
        described, text = self._described, self._described.found.text
        first, last = int(described.first[candidate]), int(described.last[candidate])
        if first == last or candidate in described.found.persons:
            return
        words = phrase_of(described, candidate).split(" ")
        if self._preposition[first:last].any() and lexicon.senses([" ".join(words)]).any():
            return  # "Calculus of variations" is one word, in effect.
        named = words[0][0].isupper() and words[-1][0].isupper()
        if named or len(words) != last - first + 1 or self._joint[first:last].any():
            return

        def reading(start: int, end: int, aspect: list[str], turned: bool) -> Iterator[Reading]:
            code = self._running[end + 1 : end + 2] - self._running[start]
            topic = int(described.found.find(code)[0])
            # "Generality" is not the topic of "general rule".
            same = text.lemma_ids[described.last[topic]] == text.lemma_ids[end]
            if topic >= 0 and same and (text.noun[end] or self._gerund[end]):
                yield Reading(topic, " ".join(aspect), turned)

        links = np.flatnonzero(self._preposition[first:last]).tolist()
        if links:
            link = first + links[0]
            yield from reading(
                link + 1 + self._article[link + 1], last, words[: links[0] + 1], True
            )
            # "Consciousness to the brain" is what is left of "relation of consciousness to…".
            if words[links[0]] != "to":
                yield from reading(first, link - 1, words[links[0] :], False)
        elif self._article[first + 1]:
            yield from reading(first + 2, last, words[:1], True)
        else:
            for start in range(first + 1, last + 1):
                yield from reading(start, last, words[: start - first], False)
