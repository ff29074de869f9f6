"""One source's index, set in lines as a book would set it.

Logs name these lines by rank, so how they are broken must never change.
"""

import textwrap
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

from esbi.core.build import Build
from esbi.core.listing import Listing
from esbi.core.printed import PrintedEntry, PrintedLocator, PrintedReference
from esbi.core.words import words

_WIDTH = 46
_TURNOVER = 2
"""The indent of a line that goes on from the one before."""

Link = PrintedLocator | PrintedReference


class PrintedLine(NamedTuple):
    entry: int
    text: str
    indent: int
    is_heading: bool
    links: list[Link]


class PrintedLines:
    def __init__(self, build: Build, source: str) -> None:
        self.entries = build.printed.get(source) or list(_from_terms(build, source))
        self.lines: list[PrintedLine] = []
        self.rank_of_entry: list[int] = []
        heading = None
        for number, entry in enumerate(self.entries):
            self.rank_of_entry.append(len(self.lines))
            if entry.subheading and entry.heading != heading:
                self._set(number, entry.heading, 0, [])
            heading = entry.heading
            links: list[Link] = [*entry.locators, *entry.references]
            self._set(number, entry.subheading or heading, int(bool(entry.subheading)), links)

    def _set(self, entry: int, text: str, indent: int, links: list[Link]) -> None:
        for at, part in enumerate(textwrap.wrap(text, _WIDTH - 2 * _TURNOVER) or [""]):
            self.lines.append(PrintedLine(entry, part, _TURNOVER if at else indent, not indent, []))
        used = len(self.lines[-1].text) + 2 * self.lines[-1].indent
        for link in links:
            length = len(link.text) + (2 if isinstance(link, PrintedLocator) else 11)
            if (used := used + length) > _WIDTH:
                self.lines.append(PrintedLine(entry, "", _TURNOVER, False, []))
                used = 2 * _TURNOVER + length
            self.lines[-1].links.append(link)

    def rank_of(self, start: str) -> int:
        """Of the first heading that begins like this, or else of the next in the alphabet.

        An index need not be in the order that ESBI would give it, so this is no bisection.
        """
        wanted = "".join(words(start))
        filed = ["".join(words(entry.heading))[: len(wanted)] for entry in self.entries]
        nearest = min((each for each in filed if each >= wanted), default=filed[-1])
        runs = [(key, len(list(group))) for key, group in groupby(filed)]
        # A stray heading, such as one filed under its second word, is not the letter's start.
        longest = max(range(len(runs)), key=lambda at: (runs[at][0] == nearest, runs[at][1], -at))
        return self.rank_of_entry[sum(length for _, length in runs[:longest])]


_made: WeakKeyDictionary[Listing, dict[str, PrintedLines]] = WeakKeyDictionary()


def printed_lines(listing: Listing, source: str) -> PrintedLines:
    """Made once for all runs."""
    made = _made.setdefault(listing, {})
    if source not in made:
        made[source] = PrintedLines(listing.build, source)
    return made[source]


def _from_terms(build: Build, source: str) -> Iterator[PrintedEntry]:
    """A source with no arrangement of its own has its heads as headings."""
    for term in build.terms:
        by_page = groupby(term.contexts.get(source, ()), build.book.label_at)
        if locators := [PrintedLocator(label, list(offsets)) for label, offsets in by_page]:
            yield PrintedEntry(term.head, "" if term.text == term.head else term.text, locators, [])
