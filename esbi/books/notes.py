"""Puts each note and caption after the paragraph that it belongs to."""

import re

from esbi.books.paragraphs import Anchor, Fragment, PageMark, Paragraph, Piece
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


def lift_bracketed_notes(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Take "[Footnote: …]" and its like out of the sentences that they would break."""
    lifted: list[Paragraph] = []
    depth = 0
    for at, paragraph in enumerate(paragraphs):
        is_listing = paragraph.kind is Kind.CODE and not paragraph.guessed
        if not depth and (is_listing or not _OPENING.search(paragraph.text)):
            lifted.append(paragraph)
            continue
        runs_on = depth > 0 or _closes(paragraphs[at : at + _LONGEST_NOTE])
        body, notes, depth = _parted(paragraph.pieces, depth)
        depth = depth if runs_on else 0
        lifted.append(
            Paragraph(
                body,
                paragraph.kind,
                paragraph.level,
                paragraph.indent,
                paragraph.tight,
                paragraph.guessed,
            )
        )
        lifted += [Paragraph(note, Kind.NOTE) for note in notes]
    return lifted


def _closes(paragraphs: list[Paragraph]) -> bool:
    """Whether a later paragraph closes the bracket that the first leaves open."""
    for paragraph in paragraphs[1:]:
        if _OPENING.search(paragraph.text):
            return False
        if paragraph.text.count("]") > paragraph.text.count("["):
            return True
    return False


def _parted(pieces: list[Piece], depth: int) -> tuple[list[Piece], list[list[Piece]], int]:
    """The text outside notes, each note, and how many brackets are still open."""
    body: list[Piece] = []
    notes: list[list[Piece]] = [[]] if depth else []
    for piece in pieces:
        if not isinstance(piece, Fragment):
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


def return_footnotes(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Footnotes that were gathered at the end of a file go back to their own pages."""
    if not any(
        isinstance(piece, PageMark) for paragraph in paragraphs for piece in paragraph.pieces
    ):
        return paragraphs
    groups: list[list[Paragraph]] = []
    citing: dict[str, list[Paragraph]] = {}
    home: list[Paragraph] | None = None
    for paragraph in paragraphs:
        names = [piece.name for piece in paragraph.pieces if isinstance(piece, Anchor)]
        continued = home if paragraph.kind is Kind.NOTE and not names else None
        home = next((citing.pop(name) for name in names if name in citing), continued)
        if home is not None and paragraph.kind is not Kind.HEADING:
            home.append(
                Paragraph([p for p in paragraph.pieces if not isinstance(p, PageMark)], Kind.NOTE)
            )
            # Only a page that opens just before the note is one of the text's own.
            groups.append([Paragraph([p for p in paragraph.pieces[:1] if isinstance(p, PageMark)])])
            continue
        groups.append([paragraph])
        for name in names:
            if name.startswith(CITES) and _FOOTNOTE.search(name):
                citing[name.removeprefix(CITES)] = groups[-1]
    return [paragraph for group in groups for paragraph in group]
