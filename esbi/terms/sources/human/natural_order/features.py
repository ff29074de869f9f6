"""What the model is told at each step: of the words, of the book's wording, and of the index."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from esbi.core.book import IndexEntry, Span
from esbi.core.build import Ints
from esbi.core.words import content_stems
from esbi.nlp.tagging import TaggedBook
from esbi.terms.sources.human.natural_order.attestation import BETWEEN, Attestation, on_pages
from esbi.terms.sources.human.natural_order.joins import (
    JOINS,
    SCOPES,
    Draft,
    Join,
    possible,
    scoped,
)
from esbi.terms.sources.human.natural_order.parts import LINKS, Part, PartReader, Words, split
from esbi.terms.sources.human.natural_order.usage import COLUMNS, Floats, UsageTable, count_usage
from esbi.terms.sources.human.natural_order.word_features import WordFeatures

OPTIONS: tuple[Join | str, ...] = (*JOINS, *SCOPES)
_SIGNS_OF_RUNNING_IN = 8
_INITIALS = re.compile(r"(?:^| )[A-Z][a-z]{0,3}\.")
_HABIT_COLUMNS = [COLUMNS.index(c) for c in ("adjective", "gerund", "plural", "name", "literal")]


class Entry(NamedTuple):
    heading: list[str]
    subheading: list[str]
    cited: Sequence[Span] = ()

    @classmethod
    def of(cls, entry: IndexEntry, cited: Sequence[Span] = ()) -> "Entry":
        return cls(
            split(entry.heading) or [entry.heading.strip() or "-"], split(entry.subheading), cited
        )


class Step(NamedTuple):
    """A choice to be made: the scope of the heading, or how the next part is joined."""

    entry: Entry
    draft: Draft
    remaining: tuple[str, ...]
    """The parts still to be joined."""
    last: int
    """The position in `OPTIONS` of the choice before; -1 if the scope is still open."""


class Inputs(NamedTuple):
    """A row for each step."""

    words: Ints
    """Rows of `WordFeatures.table`."""
    facts: Floats
    support: Floats
    """Shaped (steps, options, kinds): what speaks for each option."""
    possible: np.ndarray


class Features:
    def __init__(
        self, tagged: TaggedBook, book: Attestation, entries: Sequence[Entry], english: UsageTable
    ) -> None:
        """`entries` are a whole index, since an entry's neighbours show its indexer's habits."""
        word_forms = tagged.wording.word_forms
        self.book, self.read = book, PartReader(word_forms).read
        parts = {part for entry in entries for part in entry.heading + entry.subheading}
        words = [word for part in parts for word in part.split()]
        self.words = WordFeatures(words, word_forms, count_usage(tagged), english)
        self.stems = cache(lambda text: frozenset(content_stems(text)))
        self._phrase = cache(self._describe_phrase)
        self._headings = {self.stems(entry.heading[0]) for entry in entries}
        self._pairs = {
            (self.stems(entry.heading[0]), self.stems(second))
            for entry in entries
            for second in (entry.subheading or entry.heading[1:])[:1]
        }
        self._with_own_line = {tuple(entry.heading) for entry in entries if not entry.subheading}
        self._lines = Counter(line[0] for line in {tuple(entry.heading) for entry in entries})
        self._first_words = Counter(heading.split()[0].lower() for heading in self._lines)
        families = defaultdict(list)
        for entry in entries:
            for second in (entry.subheading or entry.heading[1:])[:1]:
                families[entry.heading[0]].append(self._habit(entry, second))
        none = self._habit(Entry(["-"], []), "-")
        self._families = {
            heading: [math.log(len(rows)) / 3, *np.mean(rows, axis=0).tolist()]
            for heading, rows in families.items()
        }
        self._no_family = [0.0] * (1 + len(none))
        habits = np.mean([none, *(row for rows in families.values() for row in rows)], axis=0)
        runs_in = (self._runs_in(e) for e in entries if e.subheading and " " in e.heading[0])
        self._index = np.r_[habits, np.mean([[0.0] * _SIGNS_OF_RUNNING_IN, *runs_in], axis=0)]

    def _row(self, word: str) -> int:
        rows = self.words.rows
        return rows.get(word) or rows.get(word.rstrip(",").removesuffix("'s").rstrip("'"), 0)

    def _runs_in(self, entry: Entry) -> list[float]:
        """Signs that a heading's later words are its first sub-entry, as in "Sewer air: pipes"."""
        first, _, rest = entry.heading[0].partition(" ")
        if not (rest and entry.subheading):
            return [0.0] * _SIGNS_OF_RUNNING_IN
        sub, meetings = entry.subheading[0], self.book.meetings
        in_order = rest.lower() < sub.lower()
        alone = self._first_words[first.lower()] == 1
        own_line = tuple(entry.heading) in self._with_own_line
        opens_alike = rest.split()[0] == sub.split()[0]
        return [
            *(1, in_order, alone, own_line, opens_alike, in_order and alone and own_line),
            *(bool(meetings(start, sub, 0)) for start in (first, entry.heading[0])),
        ]

    def _habit(self, entry: Entry, second: str) -> list[float]:
        part, first = self.read(second), entry.heading[0]
        forwards = {link for _, link in self.book.meetings(first, second, 0)}
        backwards = {link for _, link in self.book.meetings(second, first, 0)}
        row = self._row(part.words[-1])
        under_a_comma = bool(entry.subheading) and len(entry.heading) > 1
        return [
            *(part.words[at] in LINKS for at in (0, -1)),
            *(text[0].isupper() for text in (first, second)),
            len(part.words) == 1,
            *self._runs_in(entry),
            bool(entry.subheading),
            under_a_comma,
            # Signs that the heading's line holds the first of the sub-entries.
            under_a_comma and entry.heading[1].lower() < second.lower(),
            under_a_comma and not LINKS.isdisjoint(entry.heading[1].split()),
            under_a_comma and tuple(entry.heading) in self._with_own_line,
            self.stems(second) in self._headings,
            self.stems(first) <= self.stems(second),
            *(link in found for found in (forwards, backwards) for link in (0, 1)),
            *self.words.rates[row, _HABIT_COLUMNS].tolist(),
        ]

    def _describe_phrase(self, words: Words, head: int) -> tuple[list[int], list[float]]:
        """The rows of its first, head and last word, and what else is known of it."""
        text, inner = " ".join(words), words[1:-1]
        capitals = sum(word[0].isupper() or word in LINKS for word in words)
        facts = [
            *(min(len(words), 5) == count for count in range(1, 6)),
            len(words) > 1 and capitals == len(words),
            capitals / len(words),
            *("of" in inner, "and" in inner, not LINKS.isdisjoint(inner)),
            *(head == 0, head == len(words) - 1),
            bool(_INITIALS.search(text)),
            math.log1p(self.book.count(text)) / 3,
            self.stems(text) in self._headings,
        ]
        return [self._row(words[at]) for at in (0, head, -1)] if text else [0] * 3, facts

    def inputs(self, steps: Sequence[Step]) -> Inputs:
        words, facts, met, allowed = map(np.array, zip(*map(self._describe, steps), strict=True))
        met = np.log1p(met.astype(np.float32)).clip(max=4) / 2
        heads = words[:, 1].tolist(), words[:, 4].tolist()
        links = np.zeros((len(steps), 2, 2, len(BETWEEN)), np.float32)
        for order, (first, second) in enumerate((heads, heads[::-1])):
            links[:, order, 0, :-1] = self.words.before_links(first)
            links[:, order, 1, :-1] = self.words.after_links(second)
        # Shaped (steps, orders, kinds, links).
        evidence = np.concatenate([met.reshape(len(steps), 2, -1, len(BETWEEN)), np.sqrt(links)], 2)
        support = evidence[:, _ORDERS, :, _LINKS].transpose(1, 0, 2) * _HAS_EVIDENCE[:, None]
        totals = evidence[:, :, :-2].sum(axis=3).reshape(len(steps), -1)
        plain = evidence[:, :, :-2, :2].reshape(len(steps), -1)
        index = np.broadcast_to(self._index, (len(steps), len(self._index)))
        return Inputs(
            words, np.hstack([facts, totals, plain, index], dtype=np.float32), support, allowed
        )

    def joins_possible(self, step: Step) -> list[bool]:
        entry, draft, remaining, _ = step
        has_more = 1 < len(remaining) == len(entry.subheading)
        return possible(entry.heading[0], draft, self.read(remaining[0]), has_more)

    def _describe(self, step: Step) -> tuple[list[int], list[float], list[int], list[bool]]:
        entry, draft, remaining, last = step
        scoping = last < 0
        part = self.read(remaining[0])
        if scoping:
            # The part that would be left out, against the one that would take its place.
            rest = entry.heading[1] if len(entry.heading) > 1 else " ".join(draft.words[1:])
            allowed = [False] * len(JOINS) + [bool(scoped(entry.heading, s)) for s in SCOPES]
        else:
            rest = remaining[1] if len(remaining) > 1 else ""
            allowed = self.joins_possible(step) + [False] * len(SCOPES)
        other = self.read(rest) if rest else Part(("",), 0, 0, 0, False)
        rows, facts = [], []
        for words, head in (draft, part[:2], other[:2]):
            its_rows, its_facts = self._phrase(words, head) if words[0] else _NO_PHRASE
            rows += its_rows
            facts += its_facts
        inside = 1, part.noun_end, len(part.words) - 2
        rows += [self._row(part.words[at]) if 0 < at < len(part.words) else 0 for at in inside]
        base, text = draft.text, " ".join(part.words)
        own, new = self.stems(base), self.stems(text)
        heads = draft.words[draft.head], part.words[part.head]
        in_heading = len(remaining) > len(entry.subheading)
        facts += [
            *(scoping, in_heading, len(remaining) == len(entry.subheading), len(remaining) > 2),
            *(bool(entry.subheading), len(entry.heading) > 1, len(entry.heading) > 2),
            *(part.possessed, part.lacking > 0, part.noun_end > 0),
            *(own <= new, new <= own, bool(own & new), self.stems(heads[0]) <= new),
            self.stems(heads[0]) == self.stems(heads[1]),
            draft.words[0][:4].lower() == part.words[0][:4].lower(),
            (new, own) in self._pairs,
            tuple(entry.heading) in self._with_own_line,
            self._lines[entry.heading[0]] > 1,
            rest.lower() < text.lower(),
            *(other.words[at].lower() == part.words[at].lower() for at in (0, -1)),
            part.words[0] in draft.words,
            *(_alike(self.words.shapes, rows[3 + at], rows[6 + at]) for at in (0, 2)),
            *(self._shortened(entry, text) if scoping else (0, 0, 0, 0)),
            *self._runs_in(entry),
            *self._families.get(entry.heading[0], self._no_family),
            *_EARLIER[last],
        ]
        met = self._met(base, text, *heads, draft.words[-1], part.words[0], entry.cited)
        met += self._met(text, base, *heads[::-1], part.words[-1], draft.words[0], entry.cited)
        return rows, facts, met, allowed

    def _met(
        self, first: str, second: str, first_head: str, second_head: str, last_word: str,
        first_word: str, cited: Sequence[Span],
    ) -> list[int]:  # fmt: skip
        """For each of `BETWEEN`, how often the book has it between the two phrases, between their
        heads and between their facing words; and the first two of these on the cited pages."""
        meetings, width = self.book.meetings, len(BETWEEN)
        counts = [0] * (5 * width)
        facing = meetings(last_word, first_word, 0)
        whole = facing and meetings(first, second, 0)
        for kind, found in enumerate((whole, meetings(first_head, second_head, 2), facing)):
            for offset, link in found:
                counts[kind * width + link] += 1
                if cited and kind < 2 and on_pages(offset, cited):
                    counts[(3 + kind) * width + link] += 1
        return counts

    def _shortened(self, entry: Entry, part: str) -> list[float]:
        """Whether the book joins the part to the heading's first word, or to its second part."""
        words = entry.heading[0].split()[0], entry.heading[-1].split()[-1]
        pairs = [pair for word in words for pair in ((word, part), (part, word))]
        return [math.log1p(len(self.book.meetings(*pair, 0))) / 2 for pair in pairs]


def _alike(shapes: np.ndarray, one: int, other: int) -> bool:
    return bool(one and other) and shapes[one].tobytes() == shapes[other].tobytes()


_NO_PHRASE: tuple[list[int], list[float]] = [0] * 3, [0] * 15
_EARLIER = np.eye(len(OPTIONS) + 1, len(OPTIONS), dtype=int).tolist()
_ORDERS = np.array([join.place != "before" for join in JOINS] + [0] * len(SCOPES), int)
_LINKS = np.array([BETWEEN.index(join.link.strip("',")) for join in JOINS] + [0] * len(SCOPES), int)
_HAS_EVIDENCE = np.array(
    [join.place not in ("alone", "gone", "around") and join.link != "," for join in JOINS]
    + [False] * len(SCOPES)
)
