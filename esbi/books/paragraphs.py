"""What every flowing format is first read into: paragraphs that have not yet been sorted out."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from esbi.books.layout_marks import LayoutMark
from esbi.core.book import IndexEntry, Kind
from esbi.core.shifts import Shift, marked_shift

_TITLE_WORD = re.compile("I(?:NDEX|ndex)|C(?:ONTENTS|ontents)")


class Fragment(NamedTuple):
    text: str
    """A line break in it is one that the file shows, and spaces after that are an indent."""
    emphasis: bool = False
    literal: bool = False
    link: str = ""
    """The anchor that it leads to."""
    shift: Shift = Shift.NONE
    math: bool = False
    """It is literal as a formula, and not as code."""


class PageMark(NamedTuple):
    label: str


class Anchor(NamedTuple):
    name: str
    mark: LayoutMark | None = None
    """One that has a mark has no name."""


Piece = Fragment | PageMark | Anchor

CELL_BORDER = Fragment(" \t")
"""Between the cells of a table's row."""


@dataclass(eq=False)
class Paragraph:
    pieces: list[Piece]
    kind: Kind = Kind.PROSE
    level: int = 0
    indent: float = 0
    """In characters or ems."""
    tight: bool = False
    """No blank line parts it from the paragraph before."""
    guessed: bool = False
    """Its kind comes from its looks, not from markup."""
    in_index: bool = False
    """Its markup or its file's name suggests that it is part of an index."""
    ends_file: bool = False

    @cached_property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces if isinstance(piece, Fragment))

    @cached_property
    def line(self) -> str:
        """The text with single spaces."""
        return " ".join(self.text.split())

    @property
    def is_marked_heading(self) -> bool:
        return self.kind is Kind.HEADING and not self.guessed

    @property
    def has_links(self) -> bool:
        return any(isinstance(piece, Fragment) and piece.link for piece in self.pieces)

    def parts(self, at_pages: bool = False) -> list["Paragraph"]:
        """Its lines, each with the break that ends it. `at_pages` parts them at page marks too."""
        lines: list[list[Piece]] = [[]]
        for piece in self.pieces:
            if isinstance(piece, Fragment) and "\n" in piece.text:
                *whole, rest = piece.text.split("\n")
                for text in whole:
                    lines[-1].append(piece._replace(text=text + "\n"))
                    lines.append([])
                lines[-1] += [piece._replace(text=rest)] * bool(rest)
            elif at_pages and isinstance(piece, PageMark):
                lines.append([piece])
            else:
                lines[-1].append(piece)
        return [Paragraph(line) for line in lines] if len(lines) > 1 else [self]

    def split(self, part: int, at_pages: bool = False) -> tuple["Paragraph", "Paragraph"]:
        """What comes before this one of its `parts`, and the rest."""
        parts = self.parts(at_pages)
        before, rest = (
            [p for own in half for p in own.pieces] for half in (parts[:part], parts[part:])
        )
        return replace(self, pieces=before), replace(self, pieces=rest)

    def parted_at(self, titles: re.Pattern[str]) -> list["Paragraph"]:
        """Itself, or its parts if one of its lines is such a title, as in typed text."""
        if (
            "\n" not in self.text
            or not _TITLE_WORD.search(self.text)
            or titles.fullmatch(self.line[:200])
        ):
            return [self]
        parts = self.parts()
        for number, part in enumerate(parts):
            first = not any(before.line for before in parts[max(number - 3, 0) : number])
            stands_out = part.line.isupper() or (
                first and part.line.istitle() and self.kind.yields_terms
            )
            if stands_out and len(part.line) < 60 and titles.fullmatch(part.line):
                before, rest = self.split(number)
                return [before, *rest.split(1)]
        return [self]

    def set_pieces(self, pieces: list[Piece]) -> None:
        """For a change to the text, which is cached."""
        self.pieces = pieces
        self.__dict__.pop("text", None)
        self.__dict__.pop("line", None)

    def emptied(self) -> "Paragraph":
        """Without its text, but still turning the page."""
        return Paragraph([piece for piece in self.pieces if isinstance(piece, PageMark)])

    def write_out_shifts(self) -> None:
        """Turn what is raised or lowered into characters that say so."""
        if not any(isinstance(p, Fragment) and p.shift is not Shift.NONE for p in self.pieces):
            return
        pieces: list[Piece] = []
        at = 0
        for shift, group in groupby(self.pieces, shift_of):
            own = list(group)
            fragments = [piece for piece in own if isinstance(piece, Fragment)]
            text = "".join(fragment.text for fragment in fragments)
            start, at = at, at + len(text)
            if shift is not Shift.NONE:
                text = marked_shift(
                    text, shift, self.text[start - 1 : start], self.text[at : at + 1]
                )
                own = [fragments[0]._replace(text=text, shift=Shift.NONE)]
            pieces += own
        self.set_pieces(pieces)


def shift_of(piece: Piece) -> Shift:
    return piece.shift if isinstance(piece, Fragment) else Shift.NONE


@dataclass
class Document:
    paragraphs: list[Paragraph]
    title: str = ""
    entries: list[IndexEntry] = field(default_factory=list)
    """From index marks in the text, or from an index that the reader has taken out."""
    remarks: list[str] = field(default_factory=list)
    index_bounded: bool = False
    """The reader has found the index where the experimenter says that it is."""
    pages_counted: bool = False
    """Its pages have no numbers of their own, and were counted from 1."""
    next_file: str = ""
    """The name of the file that it says comes next."""
    links: list[str] = field(default_factory=list)
    """Every anchor that it leads to, also from its navigation."""
    contents: list[str] = field(default_factory=list)
    """The lines of a table of contents that the reader has left out."""
