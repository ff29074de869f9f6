"""From scored phrases and pages to an index: headings, sub-entries, locators, cross-references."""

from collections import defaultdict
from math import log

import numpy as np

from esbi.core.book import Book
from esbi.core.words import PREPOSITIONS
from esbi.terms.sources.auto import variants
from esbi.terms.sources.auto.citing import Citing, Discussion
from esbi.terms.sources.auto.entry import Entry, Range
from esbi.terms.sources.auto.keys import Key, nearly_same
from esbi.terms.sources.auto.model import TOPIC, expit
from esbi.terms.sources.auto.ranking import Ranking
from esbi.terms.sources.auto.striking import passing, unfit
from esbi.terms.sources.auto.subentries import Aspects
from esbi.terms.sources.auto.subjects import Subject, gather_subjects

WORDS_PER_HEADING = 230
MOST_LOCATORS = 8
"""With more, a reader would be left to try them one by one."""
_FEWEST_HEADINGS = 15
_MOST_SEE_ALSO = 5
_LIKELY = 0.14
_LOCATORS_PER_HEADING = 2.1
"""The chance that a locator needs lies between `_LIKELY` and what would give so many of them."""
_SELECTIVE = 2
_SUBENTRY_BAR = 0.6
"""These two multiply that chance."""
_PAGE_WEIGHT = 1.5
_TURN_MARGIN = 0.5
"""By how much "strength of mortar" must outscore "mortar" to be a heading and no sub-entry."""
_HOPELESS = -3.3
_OWN_RIGHT = -1
"""Scores as a topic: too low for any entry, and high enough to stand beside a similar one."""
_DOUBTFUL = 0.27
"""The chance of being struck at which a phrase is left out."""
_SAID_ALREADY = 0.6
"""What is left of a locator's chance when a nearly equal or narrower entry has the page."""


def suitable_length(book: Book) -> int:
    words = sum(
        book.text.count(" ", p.start, p.end) + 1 for p in book.passages if p.kind.yields_terms
    )
    return max(_FEWEST_HEADINGS, round(words / WORDS_PER_HEADING))


def make_entries(
    ranking: Ranking, length: int = 0, literals: bool = True, selective: bool = False
) -> list[Entry]:
    """The best `length` headings, best first; with 0, as many as suit the book.

    Without `literals`, none that is set as code. If `selective`, with their main pages only.
    """
    described, found = ranking.described, ranking.described.found
    if not len(found):
        return []
    struck = unfit(described)
    if not literals:
        struck |= found.mean(found.over_tokens(found.text.literal) > 0) > 0.5
    draft = _Draft(ranking, gather_subjects(ranking, struck))
    length = length or suitable_length(described.found.text.tagged.book)
    bar = draft.bar(length) * (_SELECTIVE if selective else 1)
    draft.choose(length, _SUBENTRY_BAR * bar)
    entries = draft.cite(bar)
    _refer(entries)
    return entries


class _Draft:
    def __init__(self, ranking: Ranking, subjects: dict[int, Subject]) -> None:
        citing = Citing(ranking)
        self._subjects, self._aspects = subjects, Aspects(ranking.described)
        self._counts = ranking.described.found.counts
        self._discussions = {
            s: citing.discussions(s.phrases) for s in dict.fromkeys(subjects.values())
        }
        last_resort = np.where(passing(ranking.described)[ranking.shortlist], 0, _HOPELESS)
        self._doubtful = (ranking.scores[:, TOPIC] < last_resort) | (
            expit(ranking.doubts) > _DOUBTFUL
        )
        self._headings: dict[Subject, dict[Subject, str]] = {}
        """Each with its sub-entries, and how they are printed."""
        self._chosen_for: defaultdict[int, list[Subject]] = defaultdict(list)

    def bar(self, length: int) -> float:
        chances = sorted(
            d.chance for s, found in self._discussions.items() if self._sound(s) for d in found
        )
        wanted = chances[-round(_LOCATORS_PER_HEADING * length) :]
        return (_LIKELY * wanted[0]) ** 0.5 if wanted else _LIKELY

    def _merit(self, subject: Subject) -> float:
        """A heading should be a topic of the book, and have a page worth turning to."""
        return subject.score + _PAGE_WEIGHT * log(self._discussions[subject][0].chance + 1e-6)

    def _sound(self, subject: Subject) -> bool:
        """The others serve only to make up the number in a short book."""
        return not self._doubtful[subject.phrases].all()

    def choose(self, length: int, bar: float) -> None:
        """Take headings by merit. Once there are enough, a phrase can only be a sub-entry."""
        headings, filed = self._headings, set()
        for subject in sorted(
            self._discussions, key=lambda s: (not self._sound(s), -self._merit(s))
        ):
            full = len(headings) == length
            likely = self._sound(subject) and self._discussions[subject][0].chance >= bar
            if subject in headings or (full and not likely) or self._repeats(subject):
                continue
            homes = [
                (topic, reading.aspect)
                for reading in self._aspects.readings(subject.candidate)
                if (topic := self._subjects.get(reading.topic))
                and topic is not subject
                and topic not in filed
                and (topic in headings or self._sound(topic))
                and (topic in headings if full else reading.turned)
                and (full or topic.score > subject.score - _TURN_MARGIN)
            ]
            if homes and not subject.entry.aliases:
                topic, aspect = max(homes, key=lambda home: home[0].score)
                headings.setdefault(topic, {})[subject] = aspect
                filed.add(subject)
            elif not full:
                headings[subject] = {}
            else:
                continue
            for page in self._pages(subject):
                self._chosen_for[page].append(subject)

    def _pages(self, subject: Subject) -> range:
        best = self._discussions[subject][0].pages
        return range(best.first, best.last + 1)

    def _repeats(self, subject: Subject) -> bool:
        """As "total production of cheese" does "production of cheese", for the same page."""
        others = (other for page in self._pages(subject) for other in self._chosen_for[page])
        return any(self._same_thing(subject, other) for other in others)

    def _same_thing(self, subject: Subject, other: Subject) -> bool:
        key, other_key = subject.key, other.key
        fewer, more = sorted(self._counts[[subject.candidate, other.candidate]])
        # "Brie" is "Brie cheese" if the book seldom has the one without the other.
        held = (key < other_key or other_key < key) and 4 * fewer >= 3 * more
        held &= not (subject.entry.surname or other.entry.surname)
        return held or (subject.score < _OWN_RIGHT and nearly_same(key, other_key))

    def cite(self, bar: float) -> list[Entry]:
        """Every line gets its best locator, unless it has sub-entries, and the others that pass."""
        topic_of = {sub: topic for topic, subs in self._headings.items() for sub in subs}
        offers: list[tuple[Discussion, Subject]] = [
            (discussion, subject)
            for subject in (*self._headings, *topic_of)
            for discussion in self._discussions[subject]
        ]
        on_page: defaultdict[int, list[Key]] = defaultdict(list)
        for (chance, pages), subject in sorted(offers, key=lambda offer: -offer[0].chance):
            key, ranges = subject.key, subject.entry.ranges
            numbers = range(pages.first, pages.last + 1)
            if any(key < other or nearly_same(key, other) for n in numbers for other in on_page[n]):
                chance *= _SAID_ALREADY
            needed = not ranges and not self._headings.get(subject)
            if needed or (chance >= bar and len(ranges) < MOST_LOCATORS):
                ranges.append(pages)
                for number in numbers:
                    on_page[number].append(key)
        for topic, subs in self._headings.items():
            topic.entry.ranges = _joined(topic.entry.ranges)
            topic.entry.subentries = [
                Entry(aspect, sub.entry.phrase, _joined(sub.entry.ranges))
                for sub, aspect in subs.items()
            ]
        return [topic.entry for topic in sorted(self._headings, key=lambda topic: -topic.score)]


def _joined(ranges: list[Range]) -> list[Range]:
    """In book order, with 68-69 and 70-71 as 68-71."""
    joined: list[Range] = []
    for pages in sorted(ranges):
        if joined and joined[-1].last + 1 == pages.first:
            before = joined.pop()
            pages = Range(before.first, pages.last, before.positions + pages.positions)
        joined.append(pages)
    return joined


def _refer(entries: list[Entry]) -> None:
    """From "selection" to "natural selection", which is filed far from it."""
    common = [entry for entry in entries if not entry.surname]
    by_spelling = {variants.solid(entry.text): entry for entry in common}
    for entry in common:
        words = entry.text.split()
        if not PREPOSITIONS.isdisjoint(words) or "and" in words:
            continue
        for start in range(1, len(words)):
            broader = by_spelling.get(variants.solid(" ".join(words[start:])))
            if broader and broader is not entry:
                # "New York" is no kind of York, nor "Lake Erie" of Erie.
                if not words[-1][0].isupper() and len(broader.see_also) < _MOST_SEE_ALSO:
                    broader.see_also.append(entry.text)
                break
