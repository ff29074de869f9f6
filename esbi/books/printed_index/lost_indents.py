"""Where an index has lost its indents, lines that break the alphabet still show the sub-entries."""

from collections.abc import Callable
from itertools import pairwise

from esbi.books.printed_index.lines import SAME_INDENT, Item
from esbi.core.words import fold


def restore_indents(items: list[Item]) -> None:
    outer = [item for item in items if item.indent <= SAME_INDENT]
    for is_heading in (_begins_paragraph, _is_capitalised):
        headings = [item for item in outer if is_heading(item) and _initial(item).isalpha()]
        others = [item for item in outer if not is_heading(item) and _initial(item).isalpha()]
        in_order = sum(_initial(a) <= _initial(b) for a, b in pairwise(headings))
        is_sorted = in_order >= 0.9 * (len(headings) - 1) and len(headings) > len(outer) / 3
        if is_sorted and _strays(outer, is_heading) > len(others) / 2:
            for item in others:
                item.indent = 1
            return


def _strays(items: list[Item], is_heading: Callable[[Item], bool]) -> int:
    """How many of the other lines do not sort between the headings on either side."""
    strays, before = 0, ""
    between: list[str] = []
    for item in items:
        if is_heading(item):
            strays += sum(not before <= initial <= _initial(item) for initial in between)
            before, between = _initial(item), []
        elif before and _initial(item).isalpha():
            between.append(_initial(item))
    return strays


def _begins_paragraph(item: Item) -> bool:
    return item.after_gap


def _is_capitalised(item: Item) -> bool:
    return not item.parts[0][0].islower()


def _initial(item: Item) -> str:
    return fold(item.parts[0].lstrip("\"'“‘")[:1])
