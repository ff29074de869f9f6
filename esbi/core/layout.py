"""What a page shows besides its running text: pictures, tables, lists and a PDF's own sheets.

Positions are offsets into `Book.text`, and each list is in their order. Files are named by their
content, and lie in the study's folder of pictures.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of a sheet's width and height as it is shown."""

MOST_SPANNED = 100
"""The rows or columns of one cell."""
_SPANS = "shifts", "code", "formulas"
"""Stored only if there are any, so that a build without them keeps its id."""


class Span(NamedTuple):
    start: int
    end: int


class Picture(NamedTuple):
    at: int
    """It stands before this character."""
    file: str
    """PNG, JPEG or SVG; empty if it cannot be shown, and leaves a labelled gap."""
    alternative: str = ""
    width: int = 0
    height: int = 0
    """In CSS pixels, as the book would show it."""
    stands: Literal["alone", "in_line", "in_cell"] = "alone"


class Cell(NamedTuple):
    start: int
    end: int
    """An empty cell has an empty span, between those of its neighbours."""
    columns: int = 1
    rows: int = 1
    pictures: tuple[int, ...] = ()
    """Positions in `Layout.pictures`."""


class Grid(NamedTuple):
    """A table in the book. It covers whole passages."""

    start: int
    end: int
    rows: list[list[Cell]]
    header_rows: int = 0


def cell_columns(rows: Sequence[Sequence[Cell]]) -> list[list[int]]:
    """The column in which each cell starts, beside those that reach down from above."""
    free_from: dict[int, int] = {}
    columns: list[list[int]] = [[] for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while free_from.get(column, 0) > number:
                column += 1
            columns[number].append(column)
            free_from |= dict.fromkeys(range(column, column + cell.columns), number + cell.rows)
            column += cell.columns
    return columns


def some_rows(rows: Sequence[Sequence[Cell]], numbers: Sequence[int]) -> list[list[Cell]]:
    """The rows with these rising numbers, with the cells that reach into them from others."""
    chosen: list[dict[int, Cell]] = [{} for _ in numbers]
    top = max(numbers[0] - MOST_SPANNED, 0) if numbers else 0
    near = rows[top : numbers[-1] + 1] if numbers else []
    for number, (row, columns) in enumerate(zip(near, cell_columns(near), strict=True), top):
        first = bisect_left(numbers, number)
        for cell, column in zip(row, columns, strict=True):
            if count := bisect_left(numbers, number + cell.rows) - first:
                chosen[first][column] = cell if count == cell.rows else cell._replace(rows=count)
    return [[row[column] for column in sorted(row)] for row in chosen]


class Bullet(NamedTuple):
    """A passage that belongs to a list."""

    start: int
    depth: int
    """From 1."""
    marker: str
    """Such as "•" or "3."; empty for a later paragraph of the same item."""


class Sheet(NamedTuple):
    """A page of a PDF that subjects may see. One of index or contents alone has none."""

    start: int
    """Where its text begins. One with only a picture has the start of the next."""
    file: str
    number: int
    """From 0."""
    width: float
    height: float
    """In points, as it is shown: cropped and turned."""
    hidden: tuple[Box, ...] = ()
    """Where index or contents share it with the body."""


@dataclass
class Layout:
    pictures: list[Picture] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    bullets: list[Bullet] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)
    shifts: list[Span] = field(default_factory=list)
    """Raised or lowered characters that the text gives after "^" or "_", with that sign."""
    code: list[Span] = field(default_factory=list)
    formulas: list[Span] = field(default_factory=list)
    """These two stand within a line of prose."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def files(self) -> set[str]:
        return ({each.file for each in self.pictures} | {each.file for each in self.sheets}) - {""}

    def stored(self) -> dict[str, Any]:
        """For JSON. Logs hold it, so add to it and never change it."""
        return {name: each for name, each in vars(self).items() if each or name not in _SPANS}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Layout":
        return cls(
            [Picture(*each) for each in stored.get("pictures", ())],
            [
                Grid(start, end, [list(map(_cell, row)) for row in rows], header)
                for start, end, rows, header in stored.get("grids", ())
            ],
            [Bullet(*each) for each in stored.get("bullets", ())],
            [
                Sheet(start, file, number, width, height, tuple(map(tuple, hidden)))
                for start, file, number, width, height, hidden in stored.get("sheets", ())
            ],
            *(list(map(Span._make, stored.get(name, ()))) for name in _SPANS),
        )


def _cell(stored: list[Any]) -> Cell:
    start, end, columns, rows, pictures = stored
    return Cell(start, end, columns, rows, tuple(pictures))
