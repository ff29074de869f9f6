"""What an index is made of."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Range(NamedTuple):
    """Consecutive pages, as positions in `Book.pages`."""

    first: int
    last: int
    positions: tuple[int, ...]
    """Offsets of the most telling mentions, one a page at most."""


@dataclass
class Entry:
    text: str
    """As printed: "Adams, John", or under a heading "in a democracy"."""
    phrase: str
    """Standing alone, in natural order."""
    ranges: list[Range] = field(default_factory=list)
    subentries: list["Entry"] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    """Acronyms and synonyms, each of which gets a *see* reference."""
    spellings: list[str] = field(default_factory=list)
    acronym: str = ""
    surname: str = ""
    see_also: list[str] = field(default_factory=list)

    @property
    def all_ranges(self) -> list[Range]:
        return sorted(self.ranges + [found for sub in self.subentries for found in sub.ranges])
