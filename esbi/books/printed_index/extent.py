"""Where an index's entries end, and advertisements, notes or a printer's line begin."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice
from math import log
from typing import NamedTuple

from esbi.books.paragraphs import Paragraph
from esbi.books.printed_index.lines import LETTER_HEADING, SEE
from esbi.books.printed_index.locators import is_locators, split_locators

SAMPLE_LINES = 150
"""How many it takes to tell an index from a section that is only called one."""

_LOCATED_ELSEWHERE = 0.1
"""The share of lines outside an index that end as entries do."""
_HOPELESS = 200
_LINE_CHARACTERS = 70
_PRICE = re.compile(r"[$£€] ?\d|\b\d+s\.|\d+ ?(?:cents|cts|net)\b|\b\d+(?:mo|vo)\b")
_DECIMAL_AT_END = re.compile(r"\.\d\d\.?$")
_PAGE = re.compile(r"(?<![\w.$£])\d{1,4}(?!\d|\.\d)|, [ivxl]+\b")


class _Line(NamedTuple):
    paragraph: int
    number: int
    """Within the paragraph."""
    text: str
    linked: bool


def ends_in_locator(line: str) -> bool:
    """Or in a cross-reference."""
    tail = line[-80:].rstrip(";:, ")
    if split_locators(tail, spaced=True)[1] or is_locators(tail):
        return True
    see = SEE.search(line[-200:])
    return see is not None and (len(line) < 200 or bool(re.search(r", \d", line)))


def last_entry(paragraphs: list[Paragraph], start: int, stop: int) -> int:
    """Just past the paragraph after which lines no longer end as the first ones do.

    Each line is evidence for or against still being in the index, and the end is where the sum of
    the evidence peaks. A stray number among advertisements therefore does not prolong it.
    """
    sample = list(islice(_lines(paragraphs, start, stop), SAMPLE_LINES))
    by_links = sum(line.linked for line in sample) > len(sample) / 2
    by_pages = sum(bool(_PAGE.search(line.text)) for line in sample) > len(sample) / 2

    def is_located(line: _Line) -> bool:
        if line.linked or SEE.search(line.text):
            return line.linked or ends_in_locator(line.text)
        if _PRICE.search(line.text) or (by_pages and _DECIMAL_AT_END.search(line.text)):
            return False
        return ends_in_locator(line.text)

    located = list(map(is_located, sample))
    # An index may be shorter than the sample.
    share = max(
        (
            total / count
            for count, total in enumerate(accumulate(located), 1)
            if count >= min(20, len(located))
        ),
        default=0,
    )
    if share < 3 * _LOCATED_ELSEWHERE:
        return stop
    share = min(share, 0.8)
    gain = log(share / _LOCATED_ELSEWHERE)
    loss = log((1 - _LOCATED_ELSEWHERE) / (1 - share))
    total, best, last = 0.0, float("-inf"), sample[0]
    for line in _lines(paragraphs, start, stop):
        if is_located(line):
            total += gain / 2 if by_links and not line.linked else gain
            # The heading above the last entries must not outweigh them.
            if total >= best - loss:
                best, last = max(best, total), line
        else:
            weight = 3 if paragraphs[line.paragraph].is_marked_heading else 0.5
            total -= loss * (weight + len(line.text) / _LINE_CHARACTERS)
            if total < best - _HOPELESS:
                break
    parts = paragraphs[last.paragraph].parts()
    blank = next((n for n in range(last.number + 1, len(parts)) if not parts[n].line), len(parts))
    if any(part.line for part in parts[blank:]):
        paragraphs[last.paragraph : last.paragraph + 1] = paragraphs[last.paragraph].split(blank)
    return last.paragraph + 1


def _lines(paragraphs: list[Paragraph], start: int, stop: int) -> Iterator[_Line]:
    for at in range(start, stop):
        for number, part in enumerate(paragraphs[at].parts()):
            if part.line and not LETTER_HEADING.fullmatch(part.line):
                yield _Line(at, number, part.line, part.has_links)
