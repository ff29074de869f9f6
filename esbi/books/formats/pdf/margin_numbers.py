"""The numbers that count the lines in the margin of a manuscript, a proof or a poem."""

import re
from collections import defaultdict
from itertools import pairwise

from esbi.books.formats.pdf.extract import PrintedText

_NUMBER = re.compile(r"[A-Z]?(\d{1,5})[A-Z]?")
_FEWEST = 3


def without_margin_numbers(pages: list[list[PrintedText]]) -> list[list[PrintedText]]:
    found = [_counters(page) for page in pages]
    # On a few pages only, numbers that go up by one are those of a list or of a table's rows.
    usual = sum(map(bool, found)) > sum(map(bool, pages)) / 2
    kept = []
    for page, columns in zip(pages, found, strict=True):
        gone = {id(number) for step, column in columns if usual or step > 1 for number in column}
        kept.append([printed for printed in page if id(printed) not in gone] if gone else page)
    return kept


def _counters(page: list[PrintedText]) -> list[tuple[int, list[PrintedText]]]:
    """Each column of numbers beside the text that go up evenly, after its step."""
    numbers = [p for p in page if len(p.text) < 8 and _NUMBER.fullmatch(p.text)]
    if len(numbers) < _FEWEST:
        return []
    worded = [printed for printed in page if len(printed.text) >= 8]
    if not worded:
        return []
    # A running head may stand further out than the text.
    lefts, rights = sorted(p.left for p in worded), sorted(p.right for p in worded)
    left, right = lefts[len(worded) // 15], rights[-1 - len(worded) // 15]
    sides: defaultdict[bool, list[PrintedText]] = defaultdict(list)
    for number in numbers:
        if number.right < left or number.left > right:
            sides[number.right < left].append(number)
    rows = {round(printed.y / printed.size) for printed in worded}
    columns = []
    for column in sides.values():
        column.sort(key=lambda number: number.y)
        values = [int(_NUMBER.findall(number.text)[0]) for number in column]
        steps = [b - a for a, b in pairwise(values)]
        step = max(steps, key=steps.count, default=0)
        even = len(column) >= _FEWEST and steps.count(step) >= 0.8 * len(steps)
        # A table's numbers stand on lines in a row, whatever their step.
        spans = [b.y - a.y > 0.8 * step * a.size for a, b in pairwise(column)]
        counts_lines = len(column) * step > 0.6 * len(rows) and sum(spans) >= 0.8 * len(spans)
        if even and step in (1, 2, 3, 4, 5, 10) and counts_lines:
            columns.append((step, column))
    return columns
