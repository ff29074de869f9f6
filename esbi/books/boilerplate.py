"""What Project Gutenberg and its transcribers add to a book."""

import re

from esbi.books.paragraphs import Document, Paragraph
from esbi.books.titles import INDEX, NOTES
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
_LONGEST_NOTE = 100


def strip_boilerplate(document: Document) -> None:
    paragraphs = document.paragraphs
    document.title = _IN_TITLE.sub("", document.title)
    start = next(
        (at for at, paragraph in enumerate(paragraphs) if _START.search(paragraph.line)), None
    )
    if start is not None:
        title = _TITLE.search("\n".join(paragraph.text for paragraph in paragraphs[: start + 1]))
        document.title = title[1].strip() if title else document.title
        paragraphs = paragraphs[start + 1 :]
        first = next((at for at, paragraph in enumerate(paragraphs) if paragraph.line), 0)
        if paragraphs and _CREDIT.match(paragraphs[first].line):
            paragraphs = paragraphs[first + 1 :]
    end = next((at for at, paragraph in enumerate(paragraphs) if _END.search(paragraph.line)), None)
    if start is not None and end is None:
        document.remarks.append(
            "Project Gutenberg's closing line is missing, so the file may be cut off."
            " If you did not shorten it yourself, download it again."
        )
    document.paragraphs = paragraphs = paragraphs[:end]
    at = 0
    while at < len(paragraphs):
        count = _note_length(paragraphs, at) if _TRANSCRIBER.match(paragraphs[at].line) else 0
        paragraphs[at : at + count] = [Paragraph([]) for _ in range(count)]
        at += count or 1


def _note_length(paragraphs: list[Paragraph], start: int) -> int:
    near = paragraphs[start : start + _LONGEST_NOTE]
    for count, paragraph in enumerate(near, 1):
        if _TRANSCRIBER_END.search(paragraph.line):
            return count
    if near[0].line.startswith("["):
        depth = 0
        for count, paragraph in enumerate(near, 1):
            depth += paragraph.line.count("[") - paragraph.line.count("]")
            if depth <= 0:
                return count
    title_only = len(near[0].line) < 30
    closes = start > 0.9 * len(paragraphs) and start + len(near) == len(paragraphs)
    if closes and not any(
        INDEX.fullmatch(p.line[:99]) or NOTES.fullmatch(p.line[:99]) for p in near
    ):
        return len(near)
    for count, paragraph in enumerate(near[1:], 1):
        if paragraph.kind is Kind.HEADING or not (title_only or paragraph.text[:1].isspace()):
            return count
    return 2 if title_only else 1
