"""A book's layout, from the marks that have come through with its text."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from esbi.books.layout_marks import (
    BulletMark,
    CellEnd,
    CellStart,
    PictureMark,
    PlacedMark,
    PrintedFile,
    PrintMark,
)
from esbi.books.pictures import MAX_PICTURES, PictureStore, StoredPicture
from esbi.core.book import Book, Passage
from esbi.core.files import read_bytes
from esbi.core.layout import Bullet, Cell, Grid, Picture, Sheet
from esbi.core.words import counted

_TALLEST_IN_LINE = 60
_BETWEEN_CELLS = " \n·|"


def lay_out(book: Book, marks: list[PlacedMark], store: PictureStore | None) -> None:
    """With no store, it has neither pictures nor sheets."""
    layout, starts = book.layout, {passage.start for passage in book.passages}
    cells: list[tuple[CellStart, Cell]] = []
    opened: PlacedMark | None = None
    first_picture = 0
    bullets: dict[int, Bullet] = {}
    for placed in marks:
        mark = placed.mark
        if isinstance(mark, PictureMark) and store:
            in_limit = len(layout.pictures) < MAX_PICTURES
            stored = store.picture(mark.load()) if in_limit else StoredPicture()
            layout.pictures.append(_picture(placed, mark, stored, starts, len(book.text)))
        elif isinstance(mark, CellStart):
            opened, first_picture = placed, len(layout.pictures)
        elif isinstance(mark, CellEnd) and opened and isinstance(start := opened.mark, CellStart):
            inside = tuple(range(first_picture, len(layout.pictures)))
            begins = min(opened.after, placed.before)
            cells.append((start, Cell(begins, placed.before, start.columns, start.rows, inside)))
            opened = None
        elif isinstance(mark, BulletMark) and placed.after in starts:
            bullets[placed.after] = Bullet(placed.after, *mark)
    layout.grids, layout.bullets = list(_grids(book, cells)), list(bullets.values())
    for at in (n for grid in layout.grids for row in grid.rows for c in row for n in c.pictures):
        layout.pictures[at] = layout.pictures[at]._replace(stands="in_cell")
    layout.sheets = list(_sheets(marks, store)) if store else []
    if gaps := sum(not picture.file for picture in layout.pictures):
        book.remarks.append(
            f"{counted(gaps, 'picture')} of {len(layout.pictures):,} cannot be shown: missing from"
            " the book's folder, drawn by code, in a format that ESBI does not read, or too large."
        )


def _picture(
    placed: PlacedMark, mark: PictureMark, stored: StoredPicture, starts: set[int], length: int
) -> Picture:
    width, height = stored.width, stored.height
    if mark.width and mark.height:
        width, height = mark.width, mark.height
    elif width and height and (scale := mark.width / width or mark.height / height):
        width, height = round(width * scale), round(height * scale)
    within = placed.after not in starts and placed.after < length
    picture = Picture(placed.after, stored.file, mark.alternative, width, height)
    return (
        picture._replace(stands="in_line") if within and 0 < height <= _TALLEST_IN_LINE else picture
    )


def _grids(book: Book, cells: list[tuple[CellStart, Cell]]) -> Iterator[Grid]:
    """A table is parted where a note stands between its rows."""
    for table, own in groupby(cells, lambda found: found[0].table):
        parts: list[list[list[Cell]]] = [[]]
        done = -1
        for _, found in groupby(own, lambda found: found[0].row):
            row = [cell for _, cell in found]
            filled = [cell for cell in row if cell.start < cell.end]
            if not filled and not any(cell.pictures for cell in row):
                continue
            if filled and done >= 0 and book.text[done : filled[0].start].strip(_BETWEEN_CELLS):
                parts.append([])
            # An empty cell belongs with its own row, and not with the end of the one above.
            least = filled[0].start if filled else 0
            parts[-1].append(
                [c._replace(start=max(c.start, least), end=max(c.end, least)) for c in row]
            )
            done = filled[-1].end if filled else done
        for number, rows in enumerate(parts):
            filled = [cell for row in rows for cell in row if cell.start < cell.end]
            if not filled:
                continue
            start = _passage_at(book, filled[0].start).start
            end = _passage_at(book, filled[-1].end - 1).end
            edges = [start, *(edge for cell in filled for edge in cell[:2]), end]
            between = (book.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
            if not any(text.strip(_BETWEEN_CELLS) for text in between):
                rows = [
                    [c._replace(start=max(c.start, start), end=max(c.end, start)) for c in row]
                    for row in rows
                ]
                yield Grid(
                    start,
                    end,
                    rows,
                    0 if number else min(table.header_rows, len(rows) - 1),
                )


def _passage_at(book: Book, offset: int) -> Passage:
    return book.passages[bisect_right(book.passages, offset, key=lambda p: p.start) - 1]


def _sheets(marks: list[PlacedMark], store: PictureStore) -> Iterator[Sheet]:
    """A paragraph that did not come through whole is hidden, as is the index."""
    files: defaultdict[PrintedFile, list[tuple[PrintMark, int]]] = defaultdict(list)
    for placed in marks:
        if isinstance(placed.mark, PrintMark):
            files[placed.mark.file].append((placed.mark, placed.after))
    for file, own in files.items():
        name = store.keep(read_bytes(file.path), ".pdf")
        begun = {mark.paragraph for mark, _ in own if not mark.ends}
        shown = begun & {mark.paragraph for mark, _ in own if mark.ends}
        starts: dict[int, int] = {}
        for mark, at in own:
            if not mark.ends:
                starts.setdefault(mark.page, at)
        pages, start = sorted(starts), 0
        for page in range(pages[0], pages[-1] + 1) if pages else ():
            boxes = file.boxes[page]
            if page in starts or page in file.pictures or not shown.isdisjoint(boxes):
                start = max(start, starts[pages[bisect_left(pages, page)]])
                hidden = (box for key, lines in boxes.items() if key not in shown for box in lines)
                yield Sheet(start, name, page, *file.sizes[page], tuple(hidden))
