"""Finds a book's printed indexes among its paragraphs, and takes them out."""

import re
from itertools import islice, pairwise

from esbi.books.paragraphs import Fragment, Paragraph
from esbi.books.printed_index.entries import parse_index
from esbi.books.printed_index.lines import LETTER_HEADING, SEE
from esbi.books.printed_index.links import index_lines
from esbi.books.printed_index.locators import is_locators, split_locators
from esbi.books.titles import BACK_MATTER, INDEX
from esbi.core.book import IndexEntry
from esbi.core.words import words

_SAMPLE = 150
"""How many lines it takes to tell an index from a section that is only called one."""
_LONGEST_GAP = 36
"""In lines with no locator."""
_CLOSING = re.compile(r"(?i:the end|finis)\.?")


def take_indexes(paragraphs: list[Paragraph]) -> tuple[list[IndexEntry], list[str]]:
    """The entries of every index, and remarks on them. Their paragraphs are emptied."""
    entries: list[IndexEntry] = []
    remarks: list[str] = []
    at = 0
    while at < len(paragraphs):
        titled = _is_title(paragraphs[at])
        marked = paragraphs[at].in_index and not (at and paragraphs[at - 1].in_index)
        end = (
            _end(paragraphs, at + titled, paragraphs[at] if titled else None)
            if titled or marked
            else 0
        )
        if end:
            found, unread = parse_index(index_lines(paragraphs[at + titled : end]))
            entries += found
            remarks += unread
            paragraphs[at:end] = [Paragraph([]) for _ in range(at, end)]
        at = end or at + 1
    return entries, remarks


def whole_file_index(paragraphs: list[Paragraph]) -> tuple[list[IndexEntry], list[str]]:
    """The entries of a file that is all index and has no title; none if it is something else."""
    lines = [
        line.strip()
        for paragraph in paragraphs
        for line in paragraph.text.split("\n")
        if line.strip()
    ]
    located = sum(map(_ends_in_locator, lines)) > len(lines) / 2
    terse = sum(len(line.split()) <= 5 and line[-1] != "." for line in lines) > 0.8 * len(lines)
    if located or terse or _is_index(paragraphs, titled=False):
        return parse_index(index_lines(paragraphs))
    return [], []


def _is_title(paragraph: Paragraph) -> bool:
    if len(paragraph.line) > 90 or not INDEX.fullmatch(paragraph.line):
        return False
    return paragraph.is_marked_heading or not _has_links(paragraph)


def _end(paragraphs: list[Paragraph], start: int, title: Paragraph | None) -> int:
    """Where the index that begins here ends; 0 if there is no index here."""
    end = last_located = start
    located = unlocated = gap = 0
    while end < len(paragraphs) and not _ends_index(paragraphs[end], title, located > 0):
        if end - start == _SAMPLE and not _is_index(paragraphs[start:end], title is not None):
            return 0
        paragraph, end = paragraphs[end], end + 1
        if _has_links(paragraph) or _ends_in_locator(paragraph.line):
            last_located, located, gap = end, located + 1, 0
        elif paragraph.line and not LETTER_HEADING.fullmatch(paragraph.line):
            unlocated, gap = unlocated + 1, gap + 1 + len(paragraph.line) // 50
            if gap > _LONGEST_GAP and located > unlocated / 2:
                break
    # What follows the last locator is a printer's line or an advertisement.
    trailing = sum(bool(paragraph.line) for paragraph in paragraphs[last_located:end])
    if located > (unlocated - trailing) / 2 and (located >= 3 or located >= trailing):
        end = last_located
    closes_book = title is not None and not any(b.line for b in islice(paragraphs, end, None))
    section = paragraphs[start:end]
    if not (_is_index(section, title is not None) or (closes_book and _is_word_list(section))):
        return 0
    return end + (end < len(paragraphs) and bool(_CLOSING.fullmatch(paragraphs[end].line)))


def _ends_index(paragraph: Paragraph, title: Paragraph | None, begun: bool) -> bool:
    line = paragraph.line
    if title is None and line and not paragraph.in_index:
        return True
    if not (paragraph.is_marked_heading or line.isupper()) or LETTER_HEADING.fullmatch(line):
        return paragraph.ends_file or bool(_is_title(paragraph) and not begun and title)
    if _is_title(paragraph):
        # The title may come again as a running head.
        return not (begun and title and words(line) == words(title.line))
    if BACK_MATTER.fullmatch(line) and not _ends_in_locator(line):
        return True
    if title and title.is_marked_heading:
        return paragraph.is_marked_heading and paragraph.level <= title.level
    return paragraph.is_marked_heading and not paragraph.in_index


def _is_index(paragraphs: list[Paragraph], titled: bool) -> bool:
    """Whether they begin with entries: in alphabetical order, or else with page numbers."""
    entries, remarks = parse_index(islice(index_lines(paragraphs), 2 * _SAMPLE))
    if not entries or len(remarks) > max(3, len(entries) / 4):
        return False
    headings = list(dict.fromkeys(entry.heading for entry in entries))
    if sum(len(heading.split()) <= 14 for heading in headings) < 0.8 * len(headings):
        return False
    paged = sum(any(locator.first for locator in entry.locators) for entry in entries)
    if titled and paged >= len(entries) / 2:
        return True
    # Symbols sort by rules of their own.
    lettered = [heading for heading in headings if heading[0].isalpha()]
    if titled and len(lettered) < len(headings) / 2 and all(e.locators for e in entries[:20]):
        return True
    initials = [" ".join(words(heading))[:1] for heading in lettered]
    ordered = sum(a <= b for a, b in pairwise(initials)) >= 0.85 * (len(initials) - 1) and bool(
        initials
    )
    located = sum(bool(entry.locators or entry.see) for entry in entries) >= len(entries) / 2
    # Sentences that all begin with "The" are in order too.
    fewest = (1 if located else 3) if titled else (2 if paged else 5)
    return ordered and (len(set(initials)) >= fewest or len(headings) > 20)


def _is_word_list(paragraphs: list[Paragraph]) -> bool:
    """Entries with no page numbers, too few or too loosely sorted to show the alphabet."""
    lines = [
        line.split()
        for paragraph in paragraphs
        for line in paragraph.text.split("\n")
        if line.strip()
    ]
    return len(lines) > 1 and all(
        len(line) <= (6 if line[-1][-1] not in ".!?" or line[0][-1] == "," else 2) for line in lines
    )


def _has_links(paragraph: Paragraph) -> bool:
    return any(isinstance(piece, Fragment) and piece.link for piece in paragraph.pieces)


def _ends_in_locator(line: str) -> bool:
    """Or in a cross-reference."""
    tail = line[-80:].rstrip(";:, ")
    if split_locators(tail, spaced=True)[1] or is_locators(tail):
        return True
    see = SEE.search(line[-200:])
    return see is not None and (len(line) < 200 or bool(re.search(r", \d", line)))
