"""The page numbers that a reflowed book keeps in its text: "{12}", "[Pg 12]".

Its index cites these, and not the pages of the PDF.
"""

import re
from bisect import bisect_right
from typing import NamedTuple

from esbi.books.formats.page_marks import mark_style
from esbi.books.formats.pdf.lines import Line, line_parts

_FEWEST_MARKS = 5


class Turn(NamedTuple):
    page: int
    y: float
    label: str


def take_page_marks(pages: list[list[Line]]) -> list[Turn]:
    """Remove the marks from `pages`, and return where each stood."""
    text = "\n".join(_spelled(line) for page in pages for line in page)
    style = mark_style(text)
    if style is None or len(style.findall(text)) < max(_FEWEST_MARKS, len(pages) / 4):
        return []
    turns = []
    for number, page in enumerate(pages):
        kept = []
        for line in page:
            if marks := list(style.finditer(_spelled(line))):
                turns += [Turn(number, line.y - line.size / 2, mark[1]) for mark in marks]
                kept += _without(line, marks)
            else:
                kept.append(line)
        pages[number] = kept
    return _in_step(sorted(turns, key=lambda turn: turn[:2]))


def _in_step(turns: list[Turn]) -> list[Turn]:
    """Without the likes of "[p. 20]" in a citation, which follow neither neighbour."""

    def follows(at: int) -> bool:
        if not 0 < at < len(turns):
            return False
        a, b = turns[at - 1].label, turns[at].label
        return a.isdecimal() and 0 < int(b) - int(a) <= 20 if b.isdecimal() else False

    return [t for at, t in enumerate(turns) if t.label.isalpha() or follows(at) or follows(at + 1)]


def renumber(lines: list[Line], turns: list[Turn]) -> list[str]:
    """Put each line on its original page, and return those pages' labels."""
    places = [turn[:2] for turn in turns]
    for line in lines:
        line.page = bisect_right(places, (line.page, line.y))
    return ["front", *(turn.label for turn in turns)]


def _spelled(line: Line) -> str:
    return "".join(" " * printed.spaced + printed.text for printed in line.printed_texts)


def _without(line: Line, marks: list[re.Match[str]]) -> list[Line]:
    gone = {at for mark in marks for at in range(*mark.span())}
    start = 0
    for printed in line.printed_texts:
        start += printed.spaced
        letters = [letter for at, letter in enumerate(printed.text, start) if at not in gone]
        start, printed.text = start + len(printed.text), "".join(letters).strip()
    return line_parts((printed for printed in line.printed_texts if printed.text), line.page)
