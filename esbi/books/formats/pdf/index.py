"""Finds the pages and columns of a printed index, and hands their lines to the index parser."""

import re
from collections import defaultdict
from itertools import groupby, pairwise
from statistics import median_low

from esbi.books.bounds import BookLine, Bounds, find_line, not_found
from esbi.books.formats.pdf.hyphens import Hyphens
from esbi.books.formats.pdf.line_groups import Body, is_full
from esbi.books.formats.pdf.lines import Line
from esbi.books.printed_index.entries import IndexLine, parse_index
from esbi.books.printed_index.lines import SEE, SOFT_HYPHEN
from esbi.books.titles import BACK_MATTER, INDEX
from esbi.core.book import IndexEntry
from esbi.core.words import fold

_LOCATED = re.compile(
    r"(?:\d(?: ?[a-z]{1,2}\.?| et seqq?\.| passim)?|, [ivxl]{1,7})[-–,;.)]{0,2}$|\d[,;] "
)
_TRANSCRIBED = re.compile(
    r"(?i)end of .{0,5}project gutenberg|^\W*transcriber.s? note|^footnotes:?$"
)
_UNTITLED_LINES = 20


def take_index(
    lines: list[Line], body: Body, hyphens: Hyphens
) -> tuple[list[Line], list[IndexEntry], list[str]]:
    """The lines outside every index, the entries, and remarks on what was not read as one."""
    pages = [list(page) for _, page in groupby(lines, lambda line: line.page)]
    kept: list[Line] = []
    entries: list[IndexEntry] = []
    remarks: list[str] = []
    at = 0
    while at < len(pages):
        page = pages[at]
        start = _start(pages, at, body, untitled=not entries and not 0 < at < 0.75 * len(pages))
        if start is None:
            kept += page
            at += 1
            continue
        title = page[start - 1] if start else None
        kept += page[: max(start - 1, 0)]
        if start > 1 and INDEX.fullmatch(f"{kept[-1].text} index") and kept[-1].size > body.size:
            kept.pop()  # "Appendix D", above the title.
        pages[at] = page[start:]
        own, at = _take_pages(pages, at, title, body)
        found, unread = parse_index(_index_lines(own, hyphens))
        entries += found
        remarks += unread
    return kept, entries, remarks


def take_bounded_index(
    lines: list[Line], body: Body, hyphens: Hyphens, labels: list[str], bounds: Bounds
) -> tuple[list[Line], list[IndexEntry], list[str]] | None:
    """As `take_index`, where the experimenter says. None if that is not in this file."""
    named = [BookLine(labels[a.page], a.text, a.size > 1.1 * body.size) for a in lines]
    if bounds.index_starts:
        start = find_line(named, bounds, "index_starts")
    else:
        kept = set(take_index(lines, body, hyphens)[0])
        start = next((at for at, line in enumerate(lines) if line not in kept), None)
    if start is None:
        return None
    title = (
        None
        if _is_located(lines[start]) or not (named[start].is_heading or lines[start].bold)
        else lines[start]
    )
    if not bounds.index_ends:
        pages = [list(page) for _, page in groupby(lines[start + bool(title) :], lambda a: a.page)]
        end = start + bool(title) + len(_take_pages(pages, 0, title, body)[0])
    elif (found := find_line(named, bounds, "index_ends", start)) is None:
        raise not_found(bounds, "index_ends", has_pages=True)
    else:
        end = found
    own = [line for line in lines[start + bool(title) : end] if not _is_title(line, body)]
    entries, remarks = parse_index(_index_lines(own, hyphens))
    rest, more, unread = (
        (lines[end:], [], []) if bounds.index_ends else take_index(lines[end:], body, hyphens)
    )
    return lines[:start] + rest, entries + more, remarks + unread


def _take_pages(
    pages: list[list[Line]], at: int, title: Line | None, body: Body
) -> tuple[list[Line], int]:
    """Take an index's lines off the pages from this one on. Also return the first page left."""
    own: list[Line] = []
    while at < len(pages):
        end = _end(pages[at], title, body)
        if own and not _mostly_located(pages[at][:end]):
            break
        own += pages[at][:end]
        pages[at] = pages[at][end:]
        if pages[at]:
            break
        at += 1
    return own, at


def _is_located(line: Line) -> bool:
    return bool(_LOCATED.search(line.text) or SEE.search(line.text))


def _is_initial(line: Line) -> bool:
    """The letter or symbol above a group of entries."""
    return len(line.text) < 3 and not line.text.isdigit()


def _mostly_located(lines: list[Line]) -> bool:
    worded = [line for line in lines if not _is_initial(line)]
    return sum(map(_is_located, worded)) > 0.3 * len(worded)


def _alphabetical(lines: list[Line]) -> bool:
    starts = [fold(a.text[:2]) for a in lines if a.indent < 0.5 and a.text[:1].isalpha()]
    rising = sum(a <= b for a, b in pairwise(starts))
    return len(starts) > 1 and rising >= 0.8 * (len(starts) - 1)


def _is_title(line: Line, body: Body) -> bool:
    text = line.text
    if len(text) < 50 and text.lower().endswith(" index") and line.size > 1.3 * body.size:
        return True
    if len(text) > 90 or not INDEX.fullmatch(text):
        return False
    return line.size > 1.1 * body.size or line.bold or text.isupper() or text.count(" ") < 2


def _start(pages: list[list[Line]], at: int, body: Body, untitled: bool) -> int | None:
    """The position on the page of an index's first line."""
    page = pages[at]
    for position, line in enumerate(page):
        if _is_title(line, body) and line.text[0].isalnum() and not line.text[0].islower():
            sample = page[position + 1 :]
            if len(sample) < 10 and at + 1 < len(pages):
                following = pages[at + 1]
                sample += following if not sample or _mostly_located(following) else []
            sample = sample[: _end(sample, line, body)]
            plain = sum(entry.code_share < 0.9 for entry in sample) > len(sample) / 2
            commas = sum(bool(re.search(r"\D, ?\d", a.text)) for a in sample) > len(sample) / 2
            leaders = sum(". . . " in entry.text for entry in sample) > len(sample) / 2
            listed = (plain and commas) or (leaders and line.size > 1.3 * body.size)
            if _mostly_located(sample) and (_alphabetical(sample) or listed):
                return position + 1
    # Some indexes are named only by their running heads, or by the file that they fill.
    if untitled and len(page) >= (_UNTITLED_LINES if at else 3):
        short = sum(bool(re.search(r"[^\d\s], \d{1,3}(?:[-–,]|$)", a.text)) for a in page)
        if short > 0.6 * len(page) and _alphabetical(page) and _end(page, None, body):
            return 0
    return None


def _end(lines: list[Line], title: Line | None, body: Body) -> int:
    """The position of the heading that ends the index, if it is among these lines."""
    for position, line in enumerate(lines):
        text = line.text
        if len(text) < 4 or _is_located(line) or text.lower() in ("symbols", "numbers"):
            continue
        large = line.size > 1.15 * body.size and (title is None or line.size > 0.9 * title.size)
        set_apart = line.size > 1.1 * body.size or line.bold or text.isupper()
        if (
            large
            or _TRANSCRIBED.search(text)
            or (set_apart and (BACK_MATTER.fullmatch(text) or INDEX.fullmatch(text)))
        ):
            return position
    return len(lines)


def _index_lines(lines: list[Line], hyphens: Hyphens) -> list[IndexLine]:
    margins = _margins(lines)
    size = median_low(line.size for line in lines) if lines else 1
    gaps = [b.y - a.y for a, b in pairwise(lines) if a.column == b.column and b.y > a.y]
    leading = sorted(gaps)[len(gaps) // 20] if gaps else size
    hangs = _hangs(lines, size)
    result = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        text = line.text
        if following and hyphens.breaks_word(text, following.text) and is_full(line, following):
            text = text[:-1] + SOFT_HYPHEN
        left = line.left - (0 if text.startswith("\\") else hangs.get(line.column, 0))
        is_initial = _is_initial(line) and line.size > 1.2 * size
        result.append(IndexLine("" if is_initial else text, (left - margins[line.column]) / size))
        if following and following.column == line.column and following.y - line.y > 1.4 * leading:
            result.append(IndexLine(""))
    return result


def _hangs(lines: list[Line], size: float) -> dict[int, float]:
    """For each column, how far the backslashes of commands hang out beyond the other entries."""
    hangs = {}
    for column, group in groupby(lines, lambda line: line.column):
        hang = min((a.left - a.margin for a in group if not a.text.startswith("\\")), default=0)
        if hang < 0.7 * size:
            hangs[column] = hang
    return hangs


def _margins(lines: list[Line]) -> dict[int, float]:
    """Each column's left edge. One with only sub-entries takes it from a page like its own."""
    columns = {line.column: line for line in lines}
    like: defaultdict[int, set[float]] = defaultdict(set)
    for line in columns.values():
        like[line.page % 2].add(line.margin)
    margins = {}
    for column, line in columns.items():
        near = [m for m in like[line.page % 2] if 0.6 < (line.margin - m) / line.size < 4.5]
        margins[column] = min(near, default=line.margin)
    return margins
