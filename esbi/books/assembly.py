"""Sorts a document's blocks into the readable text and the index."""

import re

from esbi.books.blocks import CELL_BORDER, Block, Document, PageMark, Run
from esbi.books.builder import BookBuilder
from esbi.books.contents import strip_contents
from esbi.books.index_section import take_indexes
from esbi.books.printed_index import merge_entries
from esbi.books.titles import BIBLIOGRAPHY, NOTES
from esbi.core.book import Book, Kind

_CITATION = re.compile(
    r"\b(?:1[5-9]|20)\d\d\b|\b(?:pp|[Vv]ols?|[Cc]haps?|eds?)\.|\b[A-Z]\. ?[A-Z]|https?:"
)
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_])-\n *(?=[^\W\d_])")
_HYPHENATED = re.compile(r"([^\W\d_]{1,30})-\n *+([^\W\d_]{1,30})")


def assemble(document: Document) -> Book:
    blocks = document.blocks
    printed, remarks = take_indexes(blocks)
    strip_contents(blocks)
    _mark_sections(blocks)
    builder = BookBuilder()
    builder.title = document.title or next((b.line for b in blocks if b.kind is Kind.HEADING), "")
    # An index that is printed from marks repeats them, less exactly.
    builder.index = merge_entries(document.entries or printed)
    builder.remarks = document.remarks + ([] if document.entries else remarks)
    mend = _Hyphens(blocks)
    for block in _rejoined(blocks):
        builder.begin(block.kind, block.level)
        in_cell = False
        for piece in block.pieces:
            if piece is CELL_BORDER:
                builder.add(" · " if in_cell else "")
                in_cell = False
            elif isinstance(piece, Run):
                in_cell = in_cell or bool(piece.text.strip())
                text = piece.text if block.kind is Kind.CODE else mend(piece.text)
                builder.add(text, piece.emphasis and block.kind is not Kind.HEADING, piece.literal)
            elif isinstance(piece, PageMark):
                builder.page(piece.label)
            else:
                builder.anchor(piece.name)
    return builder.finish()


def _mark_sections(blocks: list[Block]) -> None:
    """Give what stands under "References" or "Footnotes" its kind."""
    starts = [at for at, block in enumerate(blocks) if _is_heading(block)]
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        section = [
            block for block in blocks[start + 1 : end] if block.line and block.kind is Kind.PROSE
        ]
        if NOTES.fullmatch(blocks[start].line):
            kind = Kind.NOTE
        # A chapter on C++ has "References" too.
        elif BIBLIOGRAPHY.fullmatch(blocks[start].line) and sum(map(_cites, section)) * 2 > len(
            section
        ):
            kind = Kind.BIBLIOGRAPHY
        else:
            continue
        for block in section:
            block.kind = kind


def _is_heading(block: Block) -> bool:
    return block.kind is Kind.HEADING or (
        len(block.line) < 60 and bool(BIBLIOGRAPHY.fullmatch(block.line))
    )


def _cites(block: Block) -> bool:
    titles = (piece for piece in block.pieces if isinstance(piece, Run) and piece.emphasis)
    return bool(_CITATION.search(block.line)) or any(
        run.text.count(" ") and run.text[0].isupper() for run in titles
    )


def _rejoined(blocks: list[Block]) -> list[Block]:
    """Mend paragraphs that a page break, a picture or a note parted in mid-sentence."""
    joined: list[Block] = []
    between: list[Block] = []
    unfinished = False
    for block in blocks:
        if not block.line or block.kind is Kind.NOTE:
            between.append(block)
            continue
        parted = any(b.line or any(isinstance(p, PageMark) for p in b.pieces) for b in between)
        if (
            unfinished
            and block.kind is Kind.PROSE
            and block.line[0].islower()
            and (parted or isinstance(block.pieces[0], PageMark))
        ):
            marks = [piece for b in between if not b.line for piece in b.pieces]
            joined[last].pieces += [*marks, Run(" "), *block.pieces]
            joined += [b for b in between if b.line]
        else:
            joined += between
            last = len(joined)
            joined.append(block)
        between = []
        unfinished = block.kind is Kind.PROSE and (
            block.line[-1].isalnum() or block.line[-1] in ",;-"
        )
    return joined + between


class _Hyphens:
    """Joins a word that is broken at a line's end, unless the book writes it with a hyphen."""

    def __init__(self, blocks: list[Block]) -> None:
        broken = any("-\n" in block.text for block in blocks)
        text = " ".join(block.text for block in blocks).lower() if broken else ""
        self._words = set(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)?", text))

    def __call__(self, text: str) -> str:
        if "-\n" in text:
            text = _HYPHENATED.sub(self._joined, text)
        return text.replace("—\n", "—")

    def _joined(self, match: re.Match[str]) -> str:
        solid, compound = match[1] + match[2], f"{match[1]}-{match[2]}"
        return (
            solid
            if solid.lower() in self._words and compound.lower() not in self._words
            else compound
        )
