"""What Project Gutenberg and its transcribers add to a book."""

import re

from esbi.books.paragraphs import Block, Document
from esbi.core.book import Kind

_START = re.compile(r"\*\*\* ?START OF TH\w+ PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT", re.I)
_END = re.compile(
    r"\*\*\* ?END OF TH\w+ PROJECT GUTENBERG|^End of (?:the |this )?Project Gutenberg", re.I
)
_TITLE = re.compile(r"(?m)^ *Title: *(\S.*)")
_IN_TITLE = re.compile(r"^The Project Gutenberg e-?(?:Book|text) of | \| Project Gutenberg$", re.I)
_CREDIT = re.compile(
    r"(?:This )?(?:e-?(?:text|book) (?:was )?)?(?:prepared|produced|transcribed) (?:by|from) ", re.I
)
_TRANSCRIBER = re.compile(
    r"[\[|+ -]*+(?:original )?transcriber['’]?s?['’]? (?:notes?|corrections|changes)", re.I
)
_TRANSCRIBER_END = re.compile(r"\[?End (?:of )?transcriber", re.I)
_LONGEST_NOTE_BLOCKS = 100


def strip_boilerplate(document: Document) -> None:
    blocks = document.blocks
    document.title = _IN_TITLE.sub("", document.title)
    start = next((at for at, block in enumerate(blocks) if _START.search(block.line)), None)
    if start is not None:
        title = _TITLE.search("\n".join(block.text for block in blocks[: start + 1]))
        document.title = title[1].strip() if title else document.title
        blocks = blocks[start + 1 :]
        first = next((at for at, block in enumerate(blocks) if block.line), 0)
        if blocks and _CREDIT.match(blocks[first].line):
            blocks = blocks[first + 1 :]
    end = next((at for at, block in enumerate(blocks) if _END.search(block.line)), None)
    if start is not None and end is None:
        document.remarks.append(
            "Project Gutenberg's closing line is missing, so the file may be cut off."
            " If you did not shorten it yourself, download it again."
        )
    document.blocks = blocks = blocks[:end]
    at = 0
    while at < len(blocks):
        count = _note_length(blocks, at) if _TRANSCRIBER.match(blocks[at].line) else 0
        blocks[at : at + count] = [Block([]) for _ in range(count)]
        at += count or 1


def _note_length(blocks: list[Block], start: int) -> int:
    near = blocks[start : start + _LONGEST_NOTE_BLOCKS]
    for count, block in enumerate(near, 1):
        if _TRANSCRIBER_END.search(block.line):
            return count
    if near[0].line.startswith("["):
        depth = 0
        for count, block in enumerate(near, 1):
            depth += block.line.count("[") - block.line.count("]")
            if depth <= 0:
                return count
    title_only = len(near[0].line) < 30
    if start > 0.9 * len(blocks) and start + len(near) == len(blocks):
        return len(near)
    for count, block in enumerate(near[1:], 1):
        if block.kind is Kind.HEADING or not (title_only or block.text[:1].isspace()):
            return count
    return 2 if title_only else 1
