"""Paragraphs joined across columns and pages, with notes moved out of their way."""

from itertools import pairwise

from esbi.books.pdf.blocks import Block, ends_sentence, is_full, runs_on, starts_item
from esbi.core.book import Kind

_MOST_BLOCKS_BETWEEN = 150
_MOST_PAGES_BETWEEN = 4


def join_paragraphs(blocks: list[Block]) -> list[Block]:
    """Each paragraph takes in its continuations, and is followed by what interrupted it."""
    captioned = {block.lines[0].column for block in blocks if block.caption}
    indents = _indents_paragraphs(blocks)
    taken: set[Block] = set()
    for at, block in enumerate(blocks):
        if block.kind is Kind.PROSE and block not in taken:
            while rest := _continuation(block, blocks, at, captioned, indents):
                taken.add(blocks[at := rest])
                block.lines += blocks[at].lines
    return [block for block in blocks if block not in taken]


def _indents_paragraphs(blocks: list[Block]) -> bool:
    long = [block for block in blocks if block.kind is Kind.PROSE and len(block.lines) > 2]
    indented = sum(b.lines[0].indent > b.lines[1].indent + 0.6 for b in long)
    return indented > len(long) / 4


def _continuation(
    paragraph: Block, blocks: list[Block], at: int, captioned: set[int], indents: bool
) -> int | None:
    """The position of the block that goes on with the paragraph, past footnotes and figures."""
    last = paragraph.lines[-1]
    passed_caption = passed_other = False
    for position in range(at + 1, min(at + _MOST_BLOCKS_BETWEEN, len(blocks))):
        block = blocks[position]
        first = block.lines[0]
        if first.page - last.page > _MOST_PAGES_BETWEEN:
            break
        if block.kind is Kind.NOTE:
            passed_caption |= block.caption
            continue
        in_float = first.column in captioned
        if block.kind is Kind.PROSE and (block.is_running_text or not in_float):
            parted = passed_caption or (first.column != last.column and not passed_other)
            if parted and _goes_on(paragraph, block, indents):
                return position
            if not in_float or len(block.lines) > 1 or passed_caption:
                break
        elif not in_float or block.kind is Kind.HEADING:
            break
        passed_other = True
    return None


def _goes_on(paragraph: Block, block: Block, indents: bool) -> bool:
    last, first = paragraph.lines[-1], block.lines[0]
    if abs(last.size / first.size - 1) > 0.15 or starts_item(first, last) or last.tabular:
        return False
    if not is_full(last, first):
        return len(paragraph.lines) > 1 and runs_on(last, first) and last.code_share == 0
    if not ends_sentence(last):
        return True
    hangs = any(abs(a.indent - b.indent) > 0.6 for a, b in pairwise(block.lines[:2]))
    return indents and not hangs and abs(first.indent - last.indent) < 0.6
