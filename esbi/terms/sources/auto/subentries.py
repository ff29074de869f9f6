"""Says what each of a heading's many locators is about, in a phrase that the book has there."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from esbi.terms.sources.auto.keys import Key, phrase_key
from esbi.terms.sources.auto.ranking import Ranking, spelled
from esbi.terms.sources.auto.text import shifted

_LINKS = "of in for between among on during under with against as"
_MOST_WORDS = 2


class Wording(NamedTuple):
    """Tokens round a mention of a heading."""

    first: int
    last: int
    heading_first: int
    heading_last: int


class Subentry(NamedTuple):
    subheading: str
    """As printed under the heading: "in a democracy"."""
    phrase: str
    """Standing alone: "participation in a democracy"."""
    tokens: dict[int, list[int]]
    """For each of its locators, by position, where the heading is in this phrase."""


class Phraser:
    def __init__(self, ranking: Ranking, headings: Collection[Key]) -> None:
        self._found, self._headings = ranking.described.found, headings
        text = self._text = self._found.text
        tagged = text.tagged
        self._joined = (~tagged.opens_sentence & text.readable).tolist()
        telling = ~text.vague & text.spelled(lambda word: len(word) > 2)
        self._modifier = (text.modifier & telling & ~tagged.has_tag("JJS")).tolist()
        self._noun = (text.noun & telling).tolist()
        self._any_modifier, self._any_noun = text.modifier.tolist(), text.noun.tolist()
        self._link, self._of = text.is_any(_LINKS).tolist(), text.is_any("of").tolist()
        self._adjective = (
            tagged.has_tag("JJ") | (text.share_by_word(tagged.has_tag("JJ")) > 0.5)
        ).tolist()
        self._proper = text.proper.tolist()
        self._after_and = shifted(text.is_any("and or"), -1).tolist()
        self._article = text.is_any("a an the").tolist()
        self._goes_on = (shifted(text.is_any("of and or") | tagged.has_tag("POS"), 1)).tolist()
        self._weight = (1 + 2 * text.in_title + text.emphasised).tolist()
        self._running = np.concatenate([[0], text.codes.cumsum()])
        merit = -np.log(ranking.ranks / len(ranking.order) + 0.007)
        self._merits = dict(zip(self._found.codes.tolist(), merit.tolist(), strict=True))
        self._repeated = set(self._found.codes[self._found.counts > 1].tolist())

    def subentries(self, locators: Sequence[Sequence[int]]) -> list[Subentry]:
        """For a heading whose locators are given as their mentions. Each gets one at most."""
        uses: list[Counter[int]] = [Counter() for _ in locators]
        wordings: defaultdict[int, dict[int, list[Wording]]] = defaultdict(dict)
        for number, mentions in enumerate(locators):
            for mention in mentions:
                for wording in self._around(mention):
                    code = self._code(wording.first, wording.last)
                    uses[number][code] += self._weight[wording.first]
                    wordings[code].setdefault(number, []).append(wording)
        chosen: defaultdict[int, dict[int, list[Wording]]] = defaultdict(dict)
        for number, counts in enumerate(uses):
            merits = {
                code: self._merit(code, wordings[code][number][0], count, len(wordings[code]))
                for code, count in counts.items()
            }
            for code in sorted(merits, key=lambda code: -merits[code]):
                wording = wordings[code][number][0]
                key = phrase_key(self._text.tagged.text(wording.first, wording.last + 1))
                if merits[code] >= 2 and key not in self._headings:
                    chosen[code][number] = wordings[code][number]
                    break
        return [self._subentry(found) for found in chosen.values()]

    def _code(self, first: int, last: int) -> int:
        return int(self._running[last + 1] - self._running[first])

    def _merit(self, code: int, wording: Wording, uses: int, locators: int) -> float:
        """A phrase that is repeated, or is much like a term, or adds a word that is."""
        added = [
            self._merits.get(self._code(token, token), 0)
            for token in range(wording.first, wording.last + 1)
            if self._any_modifier[token]
            and not wording.heading_first <= token <= wording.heading_last
        ]
        linked = any(self._link[wording.first : wording.last])
        repeated = np.log(uses) + 0.5 * np.log(locators)
        return 1.2 * repeated + 0.6 * self._merits.get(code, 0) + 0.4 * max(added) + 0.7 * linked

    def _around(self, mention: int) -> Iterator[Wording]:
        """Such as "direct participation", "participation in a club", "cost of participation"."""
        found = self._found
        first, last = int(found.firsts[mention]), int(found.lasts[mention])
        if not self._any_noun[last]:
            return
        if found.free_left[mention] and found.free_right[mention]:
            yield from self._linked(first, last)
        elif found.free_left[mention]:
            compound = self._phrase_end(last + 1) == last + 1 and not self._adjective[last]
            if compound and self._is_set(first, last + 1):
                yield Wording(first, last + 1, first, last)
        elif found.free_right[mention]:
            start = self._phrase_start(first)
            if (
                start is not None
                and start < first
                and not self._after_and[start]
                and self._is_set(start, last)
            ):
                yield Wording(start, last, first, last)

    def _linked(self, first: int, last: int) -> Iterator[Wording]:
        if self._at(self._link, last + 1) and self._joined[last + 1]:
            after = last + 2 + self._at(self._article, last + 2)
            end = self._phrase_end(after)
            # What follows a name is mostly the sentence's business: "met Lincoln in Boston".
            if end is not None and self._is_set(first if self._proper[last] else after, end):
                yield Wording(first, end, first, last)
        link = first - 1 - self._at(self._article, first - 1)
        if not (self._at(self._of, link) and self._at(self._noun, link - 1)) or self._goes_on[last]:
            return
        start = self._phrase_start(link - 1)
        if start is None or not self._is_set(start, link - 1):
            start = link - 1
        # "Sherman of Connecticut" says nothing of Connecticut.
        named = self._proper[link - 1] and not self._is_set(start, last)
        if all(self._joined[link : first + 1]) and not named:
            yield Wording(start, last, first, last)

    def _is_set(self, first: int, last: int) -> bool:
        """A word, or a phrase that the book has more than once."""
        return first == last or self._code(first, last) in self._repeated

    @staticmethod
    def _at(flags: list[bool], token: int) -> bool:
        return 0 <= token < len(flags) and flags[token]

    def _phrase_start(self, token: int) -> int | None:
        """Where the modifiers before the token start, unless they are vague or too many."""
        start = token
        while self._at(self._any_modifier, start - 1) and self._joined[start]:
            start -= 1
            if token - start > _MOST_WORDS or not self._modifier[start]:
                return None
        return start

    def _phrase_end(self, token: int) -> int | None:
        """The last noun of the short, whole noun phrase that starts at the token."""
        end = token
        while self._at(self._any_modifier, end) and self._joined[end]:
            if end - token >= _MOST_WORDS or not self._modifier[end]:
                return None
            end += 1
        return (
            end - 1 if end > token and self._noun[end - 1] and not self._goes_on[end - 1] else None
        )

    def _subentry(self, wordings: dict[int, list[Wording]]) -> Subentry:
        text = self._text
        first, last, heading_first, heading_last = max(
            chain.from_iterable(wordings.values()),
            key=lambda wording: bool(text.shows_case[wording.first] & ~text.capital[wording.first]),
        )
        phrase = spelled(text, first, last)
        parts = phrase.split(" ")
        size = text.tagged.text(heading_first, heading_last + 1).count(" ") + 1
        if first < heading_first:
            kept = parts[: -size - self._article[heading_first - 1]]
        else:
            kept = parts[size:] if self._link[heading_last + 1] else parts
        tokens = {at: [use.heading_first for use in uses] for at, uses in wordings.items()}
        return Subentry(" ".join(kept) or phrase, phrase, tokens)
