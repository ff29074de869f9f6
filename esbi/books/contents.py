"""Tables of contents and lists of figures, which would be a way round the index."""

import re
from itertools import groupby

from esbi.books.blocks import Block, Run
from esbi.books.titles import CONTENTS
from esbi.core.words import words

_PAGE_AT_END = re.compile(r"(?m)(?:[ .]{2}|\t)(?:\d{1,4}|[ivxl]{1,7})\.? ?$")
_NUMBER_AT_END = re.compile(r"(?i:(?<!chapter)(?<!part)(?<!book)(?<!section)) \d{1,3}$")
_LABEL = frozenset("chapter part section book".split())
_NUMERAL = re.compile(r"\d+|[ivxl]+")
_LONGEST_GAP = 12


def strip_contents(blocks: list[Block]) -> None:
    last_seen = {_key(block): at for at, block in enumerate(blocks)}
    at = 0
    while at < len(blocks):
        titled = len(blocks[at].line) < 80 and CONTENTS.fullmatch(blocks[at].line)
        end = _end(blocks, at, last_seen) if titled else at
        blocks[at:end] = [block.emptied() for block in blocks[at:end]]
        at = max(end, at + 1)
    filled = (at for at, block in enumerate(blocks) if block.line)
    for linked, group in groupby(list(filled), lambda at: _is_link(blocks[at])):
        if len(run := list(group)) >= 3 and linked:
            for at in run:
                blocks[at] = blocks[at].emptied()


def _end(blocks: list[Block], title: int, last_seen: dict[str, int]) -> int:
    """Just past the last block that lists something, before the prose begins."""
    end, lines, gap = title, 0, 0
    openings: list[str] = []
    for at in range(title + 1, len(blocks)):
        block = blocks[at]
        if not block.line:
            continue
        key = _key(block)
        paged = _PAGE_AT_END.search(block.text) or _is_link(block)
        if not paged and (
            _is_prose(block) or key in openings or CONTENTS.fullmatch(block.line[:80])
        ):
            break
        recurs = key and last_seen[key] > at
        if paged or recurs or _is_summary(block) or _lists_pages(block):
            end, lines, gap = at + 1, lines + 1 + block.text.count("\n"), 0
        elif (gap := gap + 1) > _LONGEST_GAP:
            break
        if recurs and len(openings) < 2:
            openings.append(key)
    # A section that is merely called "Maps" lists nothing.
    return end if lines >= 2 or (lines and "contents" in blocks[title].line.lower()) else title


def _key(block: Block) -> str:
    """The wording without its numbering, which contents and heading often give differently."""
    found = words(block.line[:120])
    return " ".join(w for w in found if w not in _LABEL and not _NUMERAL.fullmatch(w)) or " ".join(
        found
    )


def _is_link(block: Block) -> bool:
    runs = [piece for piece in block.pieces if isinstance(piece, Run)]
    linked = any(run.link for run in runs) and not block.is_marked_heading
    return linked and sum(len(run.text.strip()) for run in runs if not run.link) <= min(
        12, len(block.line) / 2
    )


def _lists_pages(block: Block) -> bool:
    return not block.is_marked_heading and _NUMBER_AT_END.search(block.line[-20:]) is not None


def _is_summary(block: Block) -> bool:
    """Topics set off by dashes, or one to a line."""
    lines = block.text.strip().split("\n")
    listed = len(lines) > 1 and sum(
        line.lstrip()[:1].isupper() or line.lstrip()[:1].isdigit() for line in lines
    ) > 0.6 * len(lines)
    dashes = block.line.count("—") + block.line.count("--")
    return (listed and (len(lines) > 3 or len(block.line) < 45 * len(lines))) or dashes >= max(
        2, len(block.line) / 130
    )


def _is_prose(block: Block) -> bool:
    return len(block.line) > 200 and not _is_summary(block)
