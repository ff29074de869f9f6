"""Puts each note and caption after the paragraph that it belongs to."""

import re

from esbi.books.paragraphs import Anchor, Block, PageMark, Piece, Run
from esbi.core.book import Kind

CITES = "cites "
"""Begins the name of an anchor that stands where a note is referred to; the note's follows."""

_OPENING = re.compile(
    r"\[(?:Footnote|Illustration|Sidenote|Note)(?: \w{1,4})?(?:[:.] ?|(?=\]))"
    r"|\[(?=(?:Fig|Figure|Plate)s?\b\.? ?\w{1,4}\.)|\[End (?:of )?[Ff]ootnote(?=\])"
)
_BRACKET = re.compile(rf"(?P<opening>{_OPENING.pattern})|\[|\]")
_FOOTNOTE = re.compile(r"#(?:foot|fn)", re.IGNORECASE)
_LONGEST_NOTE = 30
"""In paragraphs."""


def lift_bracketed_notes(blocks: list[Block]) -> list[Block]:
    """Take "[Footnote: …]" and its like out of the sentences that they would break."""
    lifted: list[Block] = []
    depth = 0
    for at, block in enumerate(blocks):
        is_listing = block.kind is Kind.CODE and not block.guessed
        if not depth and (is_listing or not _OPENING.search(block.text)):
            lifted.append(block)
            continue
        runs_on = depth > 0 or _closes(blocks[at : at + _LONGEST_NOTE])
        body, notes, depth = _parted(block.pieces, depth)
        depth = depth if runs_on else 0
        lifted.append(
            Block(body, block.kind, block.level, block.indent, block.tight, block.guessed)
        )
        lifted += [Block(note, Kind.NOTE) for note in notes]
    return lifted


def _closes(blocks: list[Block]) -> bool:
    """Whether a later paragraph closes the bracket that the first leaves open."""
    for block in blocks[1:]:
        if _OPENING.search(block.text):
            return False
        if block.text.count("]") > block.text.count("["):
            return True
    return False


def _parted(pieces: list[Piece], depth: int) -> tuple[list[Piece], list[list[Piece]], int]:
    """The text outside notes, each note, and how many brackets are still open."""
    body: list[Piece] = []
    notes: list[list[Piece]] = [[]] if depth else []
    for piece in pieces:
        if not isinstance(piece, Run):
            body.append(piece)
            continue
        start = 0
        for bracket in _BRACKET.finditer(piece.text):
            if not depth and bracket["opening"]:
                body.append(piece._replace(text=piece.text[start : bracket.start()]))
                notes.append([])
                start, depth = bracket.end(), 1
            elif depth and not (depth := depth + (-1 if bracket[0] == "]" else 1)):
                notes[-1].append(piece._replace(text=piece.text[start : bracket.start()]))
                start = bracket.end()
        rest = piece._replace(text=piece.text[start:]) if start else piece
        (notes[-1] if depth else body).append(rest)
    return body, notes, depth


def return_footnotes(blocks: list[Block]) -> list[Block]:
    """Footnotes that were gathered at the end of a file go back to their own pages."""
    if not any(isinstance(piece, PageMark) for block in blocks for piece in block.pieces):
        return blocks
    groups: list[list[Block]] = []
    citing: dict[str, list[Block]] = {}
    home: list[Block] | None = None
    for block in blocks:
        names = [piece.name for piece in block.pieces if isinstance(piece, Anchor)]
        continued = home if block.kind is Kind.NOTE and not names else None
        home = next((citing.pop(name) for name in names if name in citing), continued)
        if home is not None and block.kind is not Kind.HEADING:
            home.append(Block([p for p in block.pieces if not isinstance(p, PageMark)], Kind.NOTE))
            # Only a page that opens just before the note is one of the text's own.
            groups.append([Block([p for p in block.pieces[:1] if isinstance(p, PageMark)])])
            continue
        groups.append([block])
        for name in names:
            if name.startswith(CITES) and _FOOTNOTE.search(name):
                citing[name.removeprefix(CITES)] = groups[-1]
    return [block for group in groups for block in group]
