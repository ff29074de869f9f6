"""Finds a book's printed indexes among its blocks, and takes them out."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from esbi.books.blocks import Anchor, Block, Run
from esbi.books.index_lines import SEE, IndexLine
from esbi.books.locators import is_locators, link_tag
from esbi.books.printed_index import parse_index
from esbi.books.titles import BACK_MATTER, INDEX
from esbi.core.book import IndexEntry
from esbi.core.words import words

_SAMPLE_LINES = 150
_LONGEST_GAP = 12
_LOCATED = re.compile(r"(?m)(?:[,:\t] *+|\w )\d{1,4}[^\s,]{0,9}(?: [a-z. ]{1,9})?(?:[,;]| *+$)")


def take_indexes(blocks: list[Block]) -> tuple[list[IndexEntry], list[str]]:
    """The entries of every index, and remarks on them. Their blocks are emptied."""
    entries: list[IndexEntry] = []
    remarks: list[str] = []
    at = 0
    while at < len(blocks):
        titled = _is_title(blocks[at])
        marked = blocks[at].in_index and not (at and blocks[at - 1].in_index)
        end = _end(blocks, at + titled, titled) if titled or marked else None
        if end:
            found, unread = read_blocks(blocks[at + titled : end])
            entries += found
            remarks += unread
            blocks[at:end] = [Block([]) for _ in range(at, end)]
        at = end or at + 1
    return entries, remarks


def read_blocks(blocks: list[Block]) -> tuple[list[IndexEntry], list[str]]:
    return parse_index(_lines(blocks))


def is_index(blocks: list[Block], titled: bool) -> bool:
    """Whether the blocks begin with entries: in alphabetical order, or else with page numbers."""
    lines = [line for line, _ in zip(_lines(blocks), range(_SAMPLE_LINES), strict=False)]
    entries, remarks = parse_index(lines)
    headings = [" ".join(words(name))[:2] for name in dict.fromkeys(e.heading for e in entries)]
    if len(remarks) > max(3, len(entries) / 4) or not entries:
        return False
    ordered = sum(before <= after for before, after in pairwise(headings)) >= 0.85 * (
        len(headings) - 1
    )
    located = sum(bool(e.locators or e.see) for e in entries) >= len(entries) / 2
    paged = sum(any(locator.first for locator in e.locators) for e in entries) >= len(entries) / 2
    brief = sum(len(e.heading.split()) <= 12 for e in entries) >= 0.8 * len(entries)
    return (titled and paged) or (
        ordered and brief and len(headings) >= (1 if located and titled else 3 if titled else 5)
    )


def _is_title(block: Block) -> bool:
    linked = any(isinstance(piece, Run) and piece.link for piece in block.pieces)
    return (
        len(block.line) < 90
        and (block.is_marked_heading or not linked)
        and INDEX.fullmatch(block.line) is not None
    )


def _end(blocks: list[Block], start: int, titled: bool) -> int | None:
    """Where the index that begins here ends; None if there is no index here."""
    end = start
    last_located, located, gap = start, 0, 0
    while end < len(blocks) and not _ends_index(
        blocks[end], blocks[start - titled], bool(end - start)
    ):
        if end - start == _SAMPLE_LINES and not is_index(blocks[start:end], titled):
            return None
        block = blocks[end]
        end += 1
        if _has_locators(block):
            last_located, located, gap = end, located + 1, 0
        elif block.line:
            gap += 1 + len(block.line) // 50
            if gap > 3 * _LONGEST_GAP and located * 3 > last_located - start:
                break
    if located * 3 > last_located - start and located >= min(3, (end - start) / 3):
        closing = end < len(blocks) and re.fullmatch(r"(?i:the end|finis)\.?", blocks[end].line)
        end = end + 1 if closing and end == last_located else last_located
    return end if is_index(blocks[start:end], titled) else None


def _ends_index(block: Block, title: Block, begun: bool) -> bool:
    if len(block.line) > 90 or not block.line:
        return block.ends_file and begun
    if block.is_marked_heading and len(block.line) > 8 and not block.in_index:
        return not title.is_marked_heading or block.level <= title.level or _is_title(block)
    set_apart = block.is_marked_heading or block.line.isupper()
    if (
        block.is_marked_heading
        and len(block.line) > 3
        and block.level <= title.level
        and block.line.lower() not in ("symbols", "numbers")
    ):
        return begun
    return begun and set_apart and bool(BACK_MATTER.fullmatch(block.line) or _is_title(block))


def _has_locators(block: Block) -> bool:
    if any(isinstance(piece, Run) and piece.link for piece in block.pieces):
        return True
    if len(block.line) < 200 and (SEE.search(block.line) or is_locators(block.line)):
        return True
    tail = block.text.rstrip()[-40:]
    return any(match.end() >= len(tail) - 1 for match in _LOCATED.finditer(tail)) or is_locators(
        tail.rpartition(",")[2]
    )


def _lines(blocks: list[Block]) -> Iterator[IndexLine]:
    # Links that stay within the index are cross-references and jumps to letters.
    inner = {piece.name for block in blocks for piece in block.pieces if isinstance(piece, Anchor)}
    for block in blocks:
        if not block.line:
            continue
        if not block.tight:
            yield IndexLine("")
        if _is_alphabet(block.line) or (block.is_marked_heading and len(block.line) < 9):
            continue
        for line in _tagged(block, inner).split("\n"):
            margin = line[: len(line) - len(line.lstrip())].expandtabs(4)
            yield IndexLine(line, block.indent + len(margin))


def _is_alphabet(line: str) -> bool:
    letters = re.findall(r"(?<![\w.])[A-Z](?![\w.])", line[:300])
    return (
        len(letters) >= 3
        and len(words(line[:300])) <= len(letters) + 2
        and not re.search(r", \d", line)
    )


def _tagged(block: Block, inner: set[str]) -> str:
    """The text, with a tag for each link that is a locator."""
    parts: list[str] = []
    own_links: list[str] = []
    worded = False
    runs = (piece for piece in block.pieces if isinstance(piece, Run))
    for link, group in groupby(runs, lambda run: run.link):
        text = "".join(run.text for run in group)
        if (
            not link
            or link in inner
            or (parts and SEE.search(parts[-1][-12:]) and not is_locators(text))
        ):
            if own_links and "\n" in text:
                text = text.replace("\n", f", {own_links.pop()}\n", 1)
            worded = bool(text.rpartition("\n")[2].strip()) or (worded and "\n" not in text)
            parts.append(text)
        elif not worded and not (parts == [] and is_locators(text) and block.indent):
            # The words themselves are the link, so any that follow are only its section's title.
            parts.append(text)
            own_links, worded = [link_tag(link)], True
        elif own_links and not re.fullmatch(r"\[?\d+\]?", text.strip()):
            parts.append(f", {own_links.pop()}")
        elif is_locators(text) and not text.startswith("["):
            parts.append(text + link_tag(link))
        else:
            before = f", {own_links.pop()}" if own_links else ""
            ranged = parts[-1].strip() in ("-", "–")
            parts.append(before + ("" if ranged else ", ") + link_tag(link))
    return "".join(parts) + "".join(f", {tag}" for tag in own_links)


def whole_file_index(blocks: list[Block]) -> tuple[list[IndexEntry], list[str]]:
    """The entries of a file that is all index and has no title; none if it is something else."""
    filled = [block for block in blocks if block.line]
    lines = [line for block in filled for line in block.text.split("\n") if line.strip()]
    mostly_located = sum(map(_has_locators, filled)) * 2 > len(filled)
    terse = sum(
        len(line.split()) <= 5 and not line.rstrip().endswith(".") for line in lines
    ) > 0.8 * len(lines)
    return (
        read_blocks(blocks)
        if mostly_located or terse or is_index(blocks, titled=False)
        else ([], [])
    )
