"""A book's candidate headings, best first."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from esbi.core.build import Ints
from esbi.nlp.tagging import TaggedBook
from esbi.terms.sources.auto.candidates import find_candidates
from esbi.terms.sources.auto.features import Described, heading_features
from esbi.terms.sources.auto.keys import Key, phrase_key
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.model import Network, as_rows
from esbi.terms.sources.auto.text import Text


@dataclass
class Ranking:
    described: Described
    order: Ints

    @cached_property
    def ranks(self) -> Ints:
        return np.argsort(self.order)

    def distinct(self) -> Iterator[tuple[int, str]]:
        """Each candidate with its heading, unless a better one has the same words."""
        seen: set[Key] = set()
        for candidate in self.order.tolist():
            heading = heading_of(self.described, candidate)
            if (key := phrase_key(heading)) not in seen:
                seen.add(key)
                yield candidate, heading


def phrase_of(described: Described, candidate: int) -> str:
    """The candidate as running text would have it."""
    if person := described.found.persons.get(candidate):
        return person.natural
    return spelled(described.found.text, described.first[candidate], described.last[candidate])


def heading_of(described: Described, candidate: int) -> str:
    """The candidate as an index files it: people by their surnames."""
    person = described.found.persons.get(candidate)
    return person.inverted if person else phrase_of(described, candidate)


def spelled(text: Text, first: int, last: int) -> str:
    """Tokens without the capitals that only a title or a sentence's start gave them."""
    phrase = text.tagged.text(first, last + 1)
    if phrase.count(".") == 1 and not text.title[last]:
        phrase = phrase.removesuffix(".")
    named = text.usually_capital[first] or (last > first and text.capital[last])
    if text.shows_case[first] and (named or not text.capital[first]):
        return phrase
    return text.tagged.wording.speller.spell(phrase)


def describe(tagged: TaggedBook) -> Described:
    return Described(find_candidates(Text(tagged)))


def rank(described: Described, network: Network, rows: Floats | None = None) -> Ranking:
    """`rows` is the candidates' features, for a caller that has them already."""
    if not len(described.found):
        return Ranking(described, np.zeros(0, np.int64))
    scores = network.raw(as_rows(heading_features(described)) if rows is None else rows)
    return Ranking(described, np.argsort(-scores, kind="stable"))
