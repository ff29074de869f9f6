"""What a reader notes besides the text. Each rides on an anchor, and goes with its paragraph."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from esbi.core.layout import Box


class PictureMark(NamedTuple):
    load: Callable[[], bytes]
    """Gives nothing if the picture is not in the book's own file or folder."""
    alternative: str = ""
    width: int = 0
    height: int = 0


@dataclass(eq=False)
class TableMark:
    header_rows: int
    has_fillers: bool = False
    """As in Word and LaTeX, a row has an empty cell where one from above reaches into it."""


class CellStart(NamedTuple):
    table: TableMark
    row: int
    columns: int = 1
    rows: int = 1


class CellEnd:
    pass


class ShiftMark(NamedTuple):
    ends: bool


class BulletMark(NamedTuple):
    depth: int
    marker: str


@dataclass(eq=False)
class PrintedFile:
    """A PDF, with where its paragraphs and its index stand on each of its pages."""

    path: Path
    sizes: list[tuple[float, float]]
    boxes: list[dict[int, list[Box]]]
    """For each page, the lines of each paragraph by its number."""
    pictures: list[int]
    """The pages that are only a picture."""


class PrintMark(NamedTuple):
    """Where a PDF's paragraph starts, goes on onto a page, or ends."""

    file: PrintedFile
    page: int
    paragraph: int
    ends: bool = False


LayoutMark = PictureMark | CellStart | CellEnd | BulletMark | PrintMark | ShiftMark


@dataclass(slots=True)
class PlacedMark:
    mark: LayoutMark
    before: int
    """The end of the text before it."""
    after: int = -1
    """The start of the text after it."""
