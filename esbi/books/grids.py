"""A book's tables, from the cells that have come through with its text."""

from collections.abc import Iterator
from itertools import groupby

from esbi.books.layout_marks import CellStart
from esbi.core.book import Book, Passage
from esbi.core.layout import Cell, Grid, some_rows

_BETWEEN_CELLS = " \n·|"


def grids(book: Book, cells: list[tuple[CellStart, Cell]]) -> Iterator[Grid]:
    for table, own in groupby(cells, lambda found: found[0].table):
        by_number = {n: [cell for _, cell in row] for n, row in groupby(own, lambda at: at[0].row)}
        rows = [by_number.get(number, []) for number in range(min(by_number), max(by_number) + 1)]
        rows = _without_fillers(rows) if table.has_fillers else rows
        for number, numbers in enumerate(_parts(book, rows)):
            filled = [cell for at in numbers for cell in rows[at] if cell.start < cell.end]
            if not filled:
                continue
            start = _passage_at(book, filled[0].start).start
            end = _passage_at(book, filled[-1].end - 1).end
            edges = [start, *(edge for cell in filled for edge in cell[:2]), end]
            between = (book.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
            if not any(text.strip(_BETWEEN_CELLS) for text in between):
                shown = [_placed(row, start) for row in some_rows(rows, numbers)]
                yield Grid(start, end, shown, 0 if number else _header(shown, table.header_rows))


def _holds_something(cell: Cell) -> bool:
    return cell.start < cell.end or bool(cell.pictures)


def _without_fillers(rows: list[list[Cell]]) -> list[list[Cell]]:
    """A cell reaches down only as far as those below it are empty."""
    kept: list[list[Cell]] = []
    above: dict[int, tuple[int, int]] = {}
    for number, row in enumerate(rows):
        kept.append([])
        column = 0
        for cell in row:
            if column in above:
                top, at = above[column]
                tall = kept[top][at]
                reaches = top + tall.rows > number
                if reaches and tall.columns == cell.columns and not _holds_something(cell):
                    column += cell.columns
                    continue
                kept[top][at] = tall._replace(rows=min(tall.rows, number - top))
            above[column] = number, len(kept[number])
            kept[number].append(cell)
            column += cell.columns
    return kept


def _parts(book: Book, rows: list[list[Cell]]) -> list[list[int]]:
    """The numbers of the rows that hold something, parted where a note stands between them."""
    parts: list[list[int]] = [[]]
    done = -1
    for number, row in enumerate(rows):
        if filled := [cell for cell in row if cell.start < cell.end]:
            if done >= 0 and book.text[done : filled[0].start].strip(_BETWEEN_CELLS):
                parts.append([])
            done = filled[-1].end
        parts[-1] += [number] * any(map(_holds_something, row))
    return parts


def _placed(row: list[Cell], start: int) -> list[Cell]:
    """An empty cell belongs with its own row, and not with the end of the one above."""
    least = next((cell.start for cell in row if start <= cell.start < cell.end), start)
    return [c._replace(start=max(c.start, least), end=max(c.end, least)) for c in row]


def _header(rows: list[list[Cell]], marked: int) -> int:
    """It takes in the rows that its cells reach down to, if those are few."""
    reach = max((n + cell.rows for n, row in enumerate(rows[:marked]) for cell in row), default=0)
    return min(reach if reach <= marked + 2 else marked, len(rows) - 1)


def _passage_at(book: Book, offset: int) -> Passage:
    return book.passages[book.passage_at(offset)]
