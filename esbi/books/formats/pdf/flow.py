"""Paragraphs joined across columns and pages, with notes moved out of their way."""

from itertools import pairwise

from esbi.books.formats.pdf.line_groups import (
    LineGroup,
    ends_in_hyphen,
    ends_sentence,
    is_full,
    runs_on,
    starts_item,
)
from esbi.core.book import Kind

_MOST_GROUPS_BETWEEN = 300
_MOST_PAGES_BETWEEN = 4


def join_paragraphs(groups: list[LineGroup]) -> list[LineGroup]:
    """Each paragraph takes in its continuations, and is followed by what interrupted it."""
    indents = _indents_paragraphs(groups)
    taken: set[LineGroup] = set()
    for at, group in enumerate(groups):
        if group not in taken and group.is_running_text:
            while rest := _continuation(group, groups, at, indents):
                taken.add(groups[at := rest])
                group.lines += groups[at].lines
    return [group for group in groups if group not in taken]


def _indents_paragraphs(groups: list[LineGroup]) -> bool:
    long = [group for group in groups if group.kind is Kind.PROSE and len(group.lines) > 2]
    indented = sum(g.lines[0].indent > g.lines[1].indent + 0.6 for g in long)
    return indented > len(long) / 4


def _continuation(
    paragraph: LineGroup, groups: list[LineGroup], at: int, indents: bool
) -> int | None:
    """The position of the group that goes on with the paragraph, past footnotes and figures."""
    last = paragraph.lines[-1]
    passed_caption = False
    for position in range(at + 1, min(at + _MOST_GROUPS_BETWEEN, len(groups))):
        group = groups[position]
        first = group.lines[0]
        if first.page - last.page > _MOST_PAGES_BETWEEN:
            break
        # Half a word shows that what follows is a figure, though it has no caption.
        if not group.aside and (
            group.is_running_text or not ends_in_hyphen(last) or first.text[:1].islower()
        ):
            parted = passed_caption or first.column != last.column or runs_on(last, first)
            return position if parted and _goes_on(paragraph, group, indents) else None
        passed_caption |= group.caption
    return None


def _goes_on(paragraph: LineGroup, group: LineGroup, indents: bool) -> bool:
    last, first = paragraph.lines[-1], group.lines[0]
    if group.kind is not Kind.PROSE:
        # A last line that is all mathematics or an address.
        short = len(group.lines) == 1 and group.kind is not Kind.HEADING and first.indent < 0.5
        return short and is_full(last, first) and not ends_sentence(last) and ends_sentence(first)
    if abs(last.size / first.size - 1) > 0.15 or starts_item(first, last) or last.tabular:
        return False
    if not is_full(last, first):
        return len(paragraph.lines) > 1 and runs_on(last, first) and last.code_share == 0
    if not ends_sentence(last):
        return True
    hangs = any(abs(a.indent - b.indent) > 0.6 for a, b in pairwise(group.lines[:2]))
    return indents and not hangs and abs(first.indent - last.indent) < 0.6
