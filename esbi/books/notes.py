"""Notes and captions that a text gives in brackets: "[Footnote 1: …]", "[Illustration: …]"."""

import re
from dataclasses import replace

from esbi.books.note_marks import numbered_note
from esbi.books.paragraphs import Anchor, Fragment, Paragraph, Piece
from esbi.core.book import Kind

_OPENING = re.compile(
    r"\[(?:Footnote|Illustration|Sidenote|Note)(?: (?P<label>[\w*]{1,4}))?(?:[:.] ?|(?=\]))"
    r"|\[(?=(?:Fig|Figure|Plate)s?\b\.? ?\w{1,4}\.)|\[End (?:of )?[Ff]ootnote(?=\])"
)
_BRACKET = re.compile(rf"(?P<opening>{_OPENING.pattern})|\[|\]")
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
        lifted.append(replace(paragraph, pieces=body))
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
                is_numbered = bracket["label"] and "ote" in bracket[0]
                notes.append([Anchor(numbered_note(bracket["label"]))] if is_numbered else [])
                start, depth = bracket.end(), 1
            elif depth and not (depth := depth + (-1 if bracket[0] == "]" else 1)):
                notes[-1].append(piece._replace(text=piece.text[start : bracket.start()]))
                start = bracket.end()
        rest = piece._replace(text=piece.text[start:]) if start else piece
        (notes[-1] if depth else body).append(rest)
    return body, notes, depth
