"""The order in which a page's lines are read."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from statistics import median, median_high

from esbi.books.formats.pdf.lines import Line, merged, rows

MAX_COLUMNS = 4

_CANDIDATE_GUTTERS = 5
_LOCATOR = re.compile(r"[^\W\d][.)]?,? \d+[-–\d, ]*$|\b[Ss]ee\b")
_WORD = re.compile(r"[^\W\d_]{4}")
_RUNNING_TEXT_CHARACTERS = 22


def in_reading_order(pages: list[list[Line]], body_size: float) -> list[Line]:
    """The book's whole lines, each knowing its column and that column's edges."""
    columns: list[list[Line]] = []
    for page in pages:
        notes = _side_notes(page, body_size)
        if text := [line for line in page if not line.beside]:
            columns += map(_ordered, _columns(text, MAX_COLUMNS) + notes)
    edges = [_edges(column) for column in columns]
    widths = [b - a for (a, b), column in zip(edges, columns, strict=True) for _ in column]
    usual_width = median(widths) if widths else 0
    shared_pages = {
        a[0].page for a, b in pairwise(columns) if a[0].page == b[0].page and not b[0].beside
    }
    for number, (column, (left, right)) in enumerate(zip(columns, edges, strict=True)):
        if (
            not (column[0].page in shared_pages or column[0].beside)
            and right - left < 0.7 * usual_width
        ):
            right = left + usual_width  # A page of short lines does not show its margin.
        for line in column:
            line.column, line.margin, line.limit = number, left, right
    return [line for column in columns for line in column]


def _side_notes(page: list[Line], body_size: float) -> list[list[Line]]:
    """Mark and return the narrow stacks of small type that stand beside the running text."""
    small: list[list[Line]] = []
    for line in page:
        if line.size < 0.92 * body_size:
            last = small[-1][-1] if small else None
            if last and 0 <= line.y - last.y < 2 * line.size and _overlap(last, line):
                small[-1].append(line)
            else:
                small.append([line])
    notes = []
    text = [a for a in page if small and a.size > 0.95 * body_size and len(a.text) > 40]
    for note in small:
        width = max(line.right for line in note) - min(line.left for line in note)
        top, bottom = note[0].y - 0.7 * body_size, note[-1].y + 0.7 * body_size
        near = [line for line in text if top < line.y < bottom]
        worded = any(_WORD.search(line.text) and not line.code_share for line in note)
        if worded and any(
            width < 0.6 * (line.right - line.left) and not any(_overlap(line, own) for own in note)
            for line in near
        ):
            notes.append(note)
            for line in note:
                line.beside = True
    return notes


def _overlap(a: Line, b: Line) -> bool:
    return a.left < b.right and b.left < a.right


def _edges(column: list[Line]) -> tuple[float, float]:
    """Not quite the extremes, for a long listing or address may stick out."""
    rights = sorted(line.right for line in column if line.code_share < 0.9)
    right = rights[-1 - len(rights) // 12] if rights else max(line.right for line in column)
    return min(line.left for line in column), right


def _ordered(column: list[Line]) -> list[Line]:
    """Top to bottom, but what the file keeps together (a cell, a sidebar) stays together."""
    stacks: list[list[Line]] = []
    for line in map(merged, rows(column)):
        if stacks and -0.5 * line.size < line.y - stacks[-1][-1].y < 2.2 * line.size:
            stacks[-1].append(line)
        else:
            stacks.append([line])
    stacks.sort(key=lambda stack: stack[0].y)
    return list(map(merged, rows(line for stack in stacks for line in stack)))


def _columns(lines: list[Line], most: int) -> list[list[Line]]:
    """Cut at the gutter that best divides the lines, and then cut each side again."""
    best: list[tuple[list[Line], list[Line]]] = []
    best_score = 0
    for gutter in _gutters(lines) if most > 1 else ():
        bands = _bands(lines, gutter)
        if (score := sum(len(left) + len(right) for left, right in bands if right)) > best_score:
            best, best_score = bands, score
    if not best:
        return [lines]
    columns = []
    for left, right in best:
        columns += _columns(left, most - 1) + _columns(right, most - 1) if right else [left]
    return columns


def _gutters(lines: list[Line]) -> list[float]:
    """Places just left of where several lines start, away from the left margin."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    inner = [line for line in lines if line.left > left + 0.18 * (right - left)]
    gutters = set()
    for x, count in Counter(round(line.left) for line in inner).most_common(_CANDIDATE_GUTTERS):
        near = [line.left for line in inner if x - 4 * line.size < line.left < x + 1]
        if near and (count > 1 or len(near) > 2):
            gutters |= {x - 2, round(min(near)) - 2}
    return sorted(gutters)


def _bands(lines: list[Line], gutter: float) -> list[tuple[list[Line], list[Line]]]:
    """From top to bottom: two columns side by side, or full-width lines with no right side."""
    crossings = sorted(line.y for line in lines if line.left < gutter < line.right)
    if len(crossings) > 0.8 * len(lines):
        return []
    slices: dict[tuple[int, bool], list[Line]] = {}
    for line in lines:
        at = bisect_left(crossings, line.y - 0.5 * line.size)
        crossed = at < len(crossings) and crossings[at] < line.y + 0.5 * line.size
        slices.setdefault((at, crossed), []).append(line)
    bands: list[tuple[list[Line], list[Line]]] = []
    for (_, crossed), part in sorted(slices.items()):
        title = part if crossed else _title(part)
        rest = [] if crossed else [line for line in part if line not in title]
        if not _are_columns(rest, gutter):
            title, rest = part, []
        if title and bands and not bands[-1][1]:
            bands[-1][0].extend(title)
        elif title:
            bands.append((list(title), []))
        if rest:
            left = [line for line in rest if line.left < gutter]
            bands.append((left, [line for line in rest if line.left >= gutter]))
    position = {line: at for at, line in enumerate(lines)}
    return [(sorted(left, key=position.__getitem__), right) for left, right in bands]


def _title(lines: list[Line]) -> list[Line]:
    """A lone line above the columns, which may be too short to cross a gutter."""
    first, *others = sorted(lines, key=lambda line: line.y)
    return [first] if others and others[0].y - first.y > 1.6 * others[0].size else []


def _are_columns(lines: list[Line], gutter: float) -> bool:
    """Tell columns from a table, whose rows are to be read across."""
    left = [line for line in lines if line.left < gutter]
    right = [line for line in lines if line.left >= gutter]
    if len(left) < 3 or len(right) < 2:
        return False
    tops, bottoms = (
        [edge(line.y for line in side) for side in (left, right)] for edge in (min, max)
    )
    if max(tops) >= min(bottoms):
        return False
    lengths = [median_high(len(line.text) for line in side) for side in (left, right)]
    turns = sum((a.left < gutter) != (b.left < gutter) for a, b in pairwise(lines))
    if turns <= min(2, len(right) - 1):
        return min(lengths) > 5
    if all(
        sum(bool(_LOCATOR.search(a.text)) for a in side) > len(side) / 3 for side in (left, right)
    ):
        return True
    plain = sum(line.code_share < 0.5 for line in lines) > len(lines) / 2
    return plain and min(len(left), len(right)) >= 6 and min(lengths) >= _RUNNING_TEXT_CHARACTERS
