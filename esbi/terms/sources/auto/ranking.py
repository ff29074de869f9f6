"""A book's candidate headings, best first, and the pages that discuss them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from esbi.core.build import Ints
from esbi.nlp.tagging import TaggedBook
from esbi.terms.sources.auto.candidates import find_candidates
from esbi.terms.sources.auto.company import beside_the_rest, company_features, shortlist
from esbi.terms.sources.auto.features import Columns, Described, heading_features
from esbi.terms.sources.auto.keys import Key, phrase_key
from esbi.terms.sources.auto.lexicon import Floats
from esbi.terms.sources.auto.locators import Visits, editor_features, page_features
from esbi.terms.sources.auto.model import TOPIC, Model
from esbi.terms.sources.auto.precedents import precedent_features
from esbi.terms.sources.auto.text import Text, unmarked


@dataclass
class Ranking:
    """Each step is worked out when it is first needed. There must be a candidate."""

    described: Described
    model: Model

    @cached_property
    def first_features(self) -> Columns:
        described = self.described
        return heading_features(described) | precedent_features(described, self.model.precedents)

    @cached_property
    def first_scores(self) -> Floats:
        return self.model.first_look.scores(self.first_features)

    @cached_property
    def shortlist(self) -> Ints:
        return shortlist(self.described, self.first_scores)

    @cached_property
    def second_features(self) -> Columns:
        own = {name: values[self.shortlist] for name, values in self.first_features.items()}
        return own | company_features(self.described, self.first_scores, self.shortlist)

    @cached_property
    def scores(self) -> Floats:
        """Of the shortlist."""
        return self.model.second_look.scores(beside_the_rest(self.second_features))

    @cached_property
    def visits(self) -> Visits:
        return Visits(self.described, self.shortlist)

    @cached_property
    def page_scores(self) -> Floats:
        return self.model.pages.scores(
            page_features(self.visits, self.scores, self.second_features)
        )

    @cached_property
    def doubts(self) -> Floats:
        """For the shortlist, the log-odds that an editor would strike it."""
        columns = editor_features(self.visits, self.scores, self.page_scores, self.second_features)
        return self.model.editor.scores(columns)[:, 0]

    @cached_property
    def order(self) -> Ints:
        """All the candidates, the likeliest topic first."""
        merit = self.first_scores[:, TOPIC] - 1000
        merit[self.shortlist] = self.scores[:, TOPIC]
        return np.argsort(-merit, kind="stable")

    def topics(self) -> Iterator[str]:
        """In `order`, without repeats. As a topic, a person is a surname."""
        seen: set[Key] = set()
        for candidate in self.order.tolist():
            person = self.described.found.persons.get(candidate)
            topic = person.surname if person else phrase_of(self.described, candidate)
            if (key := phrase_key(topic)) not in seen:
                seen.add(key)
                yield topic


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
    phrase = unmarked(text.tagged.text(first, last + 1))
    if phrase.count(".") == 1 and not text.title[last]:
        phrase = phrase.removesuffix(".")
    inside = np.arange(first, last + 1)
    capitals = last > first and text.capital[inside][text.content[inside]].all()
    if not phrase.isupper() or first == last:
        if text.shows_case[first] and (
            capitals or text.usually_capital[first] or not text.capital[first]
        ):
            return phrase
        if capitals and not text.in_title[last] and text.common_word[last]:
            return phrase
    if first == last and phrase.istitle() and text.unseen_name[first]:
        return phrase
    phrase = text.tagged.wording.speller.spell(phrase)
    if first == last or (capitals and text.shows_case[last]):
        return phrase
    # The speller takes "Qualities" in the title "Qualities of Cheddar" for part of the name.
    common = {text.tagged.words[at].title() for at in inside[text.common_word[inside]]}
    return " ".join(word.lower() if word in common else word for word in phrase.split(" "))


def describe(tagged: TaggedBook) -> Described:
    return Described(find_candidates(Text(tagged)))
