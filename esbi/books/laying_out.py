"""A book's layout, from the marks that have come through with its text."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from esbi.books.grids import grids
from esbi.books.layout_marks import (
    BulletMark,
    CellEnd,
    CellStart,
    PictureMark,
    PlacedMark,
    PrintedFile,
    PrintMark,
    ShiftMark,
)
from esbi.books.pictures import MAX_PICTURES, PictureStore, StoredPicture
from esbi.core.book import Book
from esbi.core.files import read_bytes
from esbi.core.layout import Bullet, Cell, Picture, Sheet, Span
from esbi.core.words import counted

_TALLEST_IN_LINE = 60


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
            if opened and isinstance(same := opened.mark, CellStart) and same[:2] == mark[:2]:
                # LaTeX says how far a cell reaches once it has begun.
                placed.mark = CellStart(*mark[:2], *map(max, same[2:], mark[2:]))
            opened, first_picture = placed, len(layout.pictures)
        elif isinstance(mark, CellEnd) and opened and isinstance(start := opened.mark, CellStart):
            inside = tuple(range(first_picture, len(layout.pictures)))
            begins = min(opened.after, placed.before)
            cells.append((start, Cell(begins, placed.before, start.columns, start.rows, inside)))
            opened = None
        elif isinstance(mark, BulletMark) and placed.after in starts:
            bullets[placed.after] = Bullet(placed.after, *mark)
    layout.grids, layout.bullets = list(grids(book, cells)), list(bullets.values())
    for at in (n for grid in layout.grids for row in grid.rows for c in row for n in c.pictures):
        layout.pictures[at] = layout.pictures[at]._replace(stands="in_cell")
    layout.shifts = list(_shifts(book, marks))
    layout.sheets = list(_sheets(marks, store)) if store else []
    if layout.sheets:
        layout.code, layout.formulas = [], []
    if gaps := sum(not picture.file for picture in layout.pictures):
        book.remarks.append(
            f"{counted(gaps, 'picture')} of {len(layout.pictures):,} cannot be shown: missing from"
            " the book's folder, drawn by code, damaged, in a format that ESBI does not read, or"
            " too large."
        )


def _picture(
    placed: PlacedMark, mark: PictureMark, stored: StoredPicture, starts: set[int], length: int
) -> Picture:
    width, height = stored.width, stored.height
    if mark.width and mark.height:
        # Word gives the size of a photograph as it was before it was turned upright.
        turned = width and abs(width * mark.width / (height * mark.height) - 1) < 0.02
        width, height = (mark.height, mark.width) if turned else (mark.width, mark.height)
    elif width and height and (scale := mark.width / width or mark.height / height):
        width, height = round(width * scale), round(height * scale)
    within = placed.after not in starts and placed.after < length
    picture = Picture(placed.after, stored.file, mark.alternative, width, height)
    return (
        picture._replace(stands="in_line") if within and 0 < height <= _TALLEST_IN_LINE else picture
    )


def _shifts(book: Book, marks: list[PlacedMark]) -> Iterator[Span]:
    """Only the outermost, since a window has one raised and one lowered level."""
    starts: list[int] = []
    for placed in marks:
        if isinstance(placed.mark, ShiftMark) and not placed.mark.ends:
            starts.append(placed.after)
        elif isinstance(placed.mark, ShiftMark) and starts:
            written = book.text[(start := starts.pop()) : placed.before]
            if not starts and written.startswith(("^", "_")) and "\n" not in written:
                yield Span(start, placed.before)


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
