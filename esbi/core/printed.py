"""A source's index as a book prints it, with where each locator and reference leads."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class PrintedLocator(NamedTuple):
    text: str
    contexts: Sequence[int]
    """Offsets into the book's text, in order; never empty."""


class PrintedReference(NamedTuple):
    text: str
    also: bool
    entry: int | None
    """The position of the entry that it names; None if the index has none."""


class PrintedEntry(NamedTuple):
    heading: str
    subheading: str
    locators: Sequence[PrintedLocator]
    references: Sequence[PrintedReference]


PrintedIndexes = dict[str, list[PrintedEntry]]
"""By source, for those that have an arrangement of their own."""


def printed_from_stored(stored: Mapping[str, Any]) -> PrintedIndexes:
    return {
        source: [
            PrintedEntry(
                heading,
                subheading,
                list(map(PrintedLocator._make, locators)),
                list(map(PrintedReference._make, references)),
            )
            for heading, subheading, locators, references in entries
        ]
        for source, entries in stored.items()
    }
