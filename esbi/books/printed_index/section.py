"""Finds a book's printed indexes among its paragraphs, and takes them out."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from esbi.books.bounds import Bounds, cut_at
from esbi.books.paragraphs import Fragment, Paragraph
from esbi.books.printed_index.entries import parse_index
from esbi.books.printed_index.extent import SAMPLE_LINES, ends_in_locator, last_entry
from esbi.books.printed_index.lines import LETTER_HEADING
from esbi.books.printed_index.links import index_lines
from esbi.books.titles import BACK_MATTER, INDEX, MAYBE_INDEX
from esbi.core.book import IndexEntry, Kind
from esbi.core.words import words

_CLOSING = re.compile(r"(?i:the end|finis)\.?")
_LONGEST_TITLE = 90
_MOST_PARAGRAPHS_BETWEEN = 5
_SAMPLE_DISTANCE = 0.1
"""The share of a book that stands between an example and the real index, at least."""


class _Section(NamedTuple):
    start: int
    end: int
    entries: list[IndexEntry]
    remarks: list[str]


def take_indexes(paragraphs: list[Paragraph], bounds: Bounds) -> tuple[list[IndexEntry], list[str]]:
    """The entries of every index, and remarks on them. Their paragraphs are emptied."""
    paragraphs[:] = [part for paragraph in paragraphs for part in paragraph.parted_at(INDEX)]
    if bounds.index_starts or bounds.index_ends:
        sections = _bounded(paragraphs, bounds)
    else:
        sections = _without_samples(list(_sections(paragraphs, 0)), paragraphs)
    for start, end, _, _ in sections:
        paragraphs[start:end] = [paragraph.emptied() for paragraph in paragraphs[start:end]]
    return (
        [entry for section in sections for entry in section.entries],
        [remark for section in sections for remark in section.remarks],
    )


def whole_file_index(paragraphs: list[Paragraph]) -> tuple[list[IndexEntry], list[str]]:
    """The entries of a file that is all index and has no title; none if it is something else."""
    lines = [line.strip() for p in paragraphs for line in p.text.split("\n") if line.strip()]
    half = sum(map(len, lines)) / 2
    located = sum(len(line) for line in lines if ends_in_locator(line)) > half
    terse = (
        sum(len(line) for line in lines if len(line.split()) <= 5 and line[-1] != ".") > 1.2 * half
    )
    if located or terse or _is_index(paragraphs, titled=False):
        entries, remarks = parse_index(index_lines(paragraphs))
        if located or terse or _is_alphabetical(_headings(entries)):
            return entries, remarks
    return [], []


def _bounded(paragraphs: list[Paragraph], bounds: Bounds) -> list[_Section]:
    """What the experimenter has marked is an index, whatever it looks like."""
    if bounds.index_starts:
        start = cut_at(paragraphs, bounds, "index_starts")
    else:
        found = _without_samples(list(_sections(paragraphs, 0)), paragraphs)
        if not found:
            return []
        start = found[0].start
    first = paragraphs[start]
    titled = _is_title(first) or (len(first.line) < _LONGEST_TITLE and not _has_entries(first))
    if bounds.index_ends:
        end = cut_at(paragraphs, bounds, "index_ends", start)
        return [_read(paragraphs, start, titled, end)]
    stop = _stop(paragraphs, start + 1, first if titled else None)
    end = last_entry(paragraphs, start + titled, stop)
    return [_read(paragraphs, start, titled, end), *_sections(paragraphs, end)]


def _sections(paragraphs: list[Paragraph], at: int) -> Iterator[_Section]:
    while at < len(paragraphs):
        titled = _is_title(paragraphs[at]) or _heads_entries(paragraphs, at)
        marked = paragraphs[at].in_index and not (at and paragraphs[at - 1].in_index)
        end = (
            _end(paragraphs, at + titled, paragraphs[at] if titled else None)
            if titled or marked
            else 0
        )
        if end:
            while further := _continuation(paragraphs, at + titled, end):
                end = further
            yield _read(paragraphs, at, titled, end)
        at = end or at + 1


def _read(paragraphs: list[Paragraph], start: int, titled: bool, end: int) -> _Section:
    own = [p for p in paragraphs[start + titled : end] if not _is_title(p)]
    entries, remarks = parse_index(index_lines(own))
    # Some books call their contents an index. Those are taken out too, but are no entries.
    pages = [int(at.first) for e in entries for at in e.locators[:1] if at.first.isdecimal()]
    rising = sum(a <= b for a, b in pairwise(pages)) > max(0.9 * (len(pages) - 1), 7)
    if rising and not _is_alphabetical(_headings(entries)):
        return _Section(start, end, [], [])
    return _Section(start, end, entries, remarks)


def _without_samples(sections: list[_Section], paragraphs: list[Paragraph]) -> list[_Section]:
    """A short index in the midst of a book that ends in a longer one is an example."""
    lengths = [len(paragraph.text) for paragraph in paragraphs]

    def is_sample(section: _Section) -> bool:
        last = sections[-1]
        between = sum(lengths[section.end : last.start]) - sum(
            sum(lengths[other.start : other.end])
            for other in sections
            if section.start < other.start < last.start
        )
        longest = max(len(other.entries) for other in sections if other.start >= section.start)
        marked = paragraphs[section.end - 1].in_index
        return (
            not marked
            and 0 < 2 * len(section.entries) < longest
            and between > _SAMPLE_DISTANCE * sum(lengths)
        )

    return [section for section in sections if not is_sample(section)]


def _is_title(paragraph: Paragraph, titles: re.Pattern[str] = INDEX) -> bool:
    if not 0 < len(paragraph.line) <= _LONGEST_TITLE:
        return False
    fragments = [piece for piece in paragraph.pieces if isinstance(piece, Fragment)]
    # A link beside a title leads back to the contents. A title that is a link stands in them.
    unlinked = " ".join("".join(f.text for f in fragments if not f.link).replace("[]", "").split())
    if paragraph.is_marked_heading:
        return any(map(titles.fullmatch, (paragraph.line, unlinked)))
    linked = "".join(fragment.text for fragment in fragments if fragment.link)
    return bool(titles.fullmatch(unlinked)) and not re.search(r"\d", linked)


def _heads_entries(paragraphs: list[Paragraph], at: int) -> bool:
    """Whether a heading that only mentions an index has pages or links in the alphabet's order."""
    if paragraphs[at].kind is not Kind.HEADING or not _is_title(paragraphs[at], MAYBE_INDEX):
        return False
    stop = _stop(paragraphs, at + 1, paragraphs[at], at + SAMPLE_LINES)
    entries, _ = parse_index(islice(index_lines(paragraphs[at + 1 : stop]), 2 * SAMPLE_LINES))
    led = sum(any(to.first or to.anchor for to in entry.locators) for entry in entries)
    symbols = sum(not entry.heading[0].isalpha() for entry in entries) > len(entries) / 2
    return led > max(2, len(entries) / 2) and (symbols or _is_alphabetical(_headings(entries)))


def _has_entries(paragraph: Paragraph) -> bool:
    return any(map(ends_in_locator, paragraph.text.split("\n")))


def _end(paragraphs: list[Paragraph], start: int, title: Paragraph | None) -> int:
    """Where the index that begins here ends; 0 if there is no index here."""
    titled = title is not None
    opening = _stop(paragraphs, start, title, start + SAMPLE_LINES)
    if opening == start + SAMPLE_LINES and not any(
        _is_index(paragraphs[start:end], titled) for end in (opening, start + SAMPLE_LINES // 10)
    ):
        return 0
    end = last_entry(paragraphs, start, _stop(paragraphs, start, title))
    closes_book = titled and not any(p.line for p in islice(paragraphs, end, None))
    section = paragraphs[start:end]
    if not (_is_index(section, titled) or (closes_book and _is_word_list(section))):
        return 0
    return end + (end < len(paragraphs) and bool(_CLOSING.fullmatch(paragraphs[end].line)))


def _continuation(paragraphs: list[Paragraph], start: int, end: int) -> int:
    """The end of the letters that follow after a heading, a note or in the next file; else 0."""
    filled = (at for at in range(end, len(paragraphs)) if paragraphs[at].line)
    for at in islice(filled, _MOST_PARAGRAPHS_BETWEEN):
        if _is_title(paragraphs[at]):
            break
        if not _has_entries(paragraphs[at]) and not paragraphs[at].has_links:
            continue
        reached = _initials(paragraphs[max(start, end - SAMPLE_LINES) : end])[-3:]
        further = last_entry(paragraphs, at, _stop(paragraphs, at + 1, None))
        initials = _initials(paragraphs[at : min(further, at + SAMPLE_LINES)])
        goes_on = reached and len(initials) > 2 and min(reached) <= min(initials[:3])
        if goes_on and min(initials[:3]) <= chr(ord(max(reached) or "a") + 3):
            return further if _is_index(paragraphs[at:further], titled=False) else 0
        break
    return 0


def _stop(
    paragraphs: list[Paragraph], start: int, title: Paragraph | None, most: int | None = None
) -> int:
    """The first paragraph that cannot be part of the index."""
    begun = False
    end = min(len(paragraphs), most or len(paragraphs))
    for at in range(start, end):
        if _ends_index(paragraphs[at], title, begun):
            return at
        begun = begun or paragraphs[at].has_links or _has_entries(paragraphs[at])
    return end


def _ends_index(paragraph: Paragraph, title: Paragraph | None, begun: bool) -> bool:
    line = paragraph.line
    if title is None and line and not paragraph.in_index and not LETTER_HEADING.fullmatch(line):
        # With no title to vouch for it, an index holds only entries and their headings.
        is_entry = len(line) < _LONGEST_TITLE or _has_entries(paragraph)
        return paragraph.is_marked_heading or not is_entry
    if not (paragraph.is_marked_heading or line.isupper()) or LETTER_HEADING.fullmatch(line):
        return paragraph.ends_file or bool(not begun and title and _is_title(paragraph))
    if _is_title(paragraph):
        # The title may come again as a running head.
        return not (
            begun and title and (words(line) == words(title.line) or "cont" in line.lower())
        )
    if BACK_MATTER.fullmatch(line) and not ends_in_locator(line):
        return True
    if title and title.is_marked_heading:
        return paragraph.is_marked_heading and paragraph.level <= title.level
    return paragraph.is_marked_heading and not paragraph.in_index


def _headings(entries: list[IndexEntry]) -> list[str]:
    return list(dict.fromkeys(entry.heading for entry in entries))


def _initials(paragraphs: list[Paragraph]) -> list[str]:
    headings = _headings(parse_index(index_lines(paragraphs))[0])
    return [" ".join(words(heading))[:1] for heading in headings if heading[0].isalpha()]


def _is_alphabetical(headings: list[str]) -> bool:
    initials = [" ".join(words(heading))[:1] for heading in headings if heading[0].isalpha()]
    rising = sum(a <= b for a, b in pairwise(initials))
    return bool(initials) and rising >= 0.85 * (len(initials) - 1)


def _is_index(paragraphs: list[Paragraph], titled: bool) -> bool:
    """Whether they begin with entries: in alphabetical order, or else with page numbers."""
    entries, remarks = parse_index(islice(index_lines(paragraphs), 2 * SAMPLE_LINES))
    if not entries or len(remarks) > max(3, len(entries) / 4):
        return False
    headings = _headings(entries)
    if sum(len(heading.split()) <= 14 for heading in headings) < 0.8 * len(headings):
        return False
    paged = sum(any(locator.first for locator in entry.locators) for entry in entries)
    if titled and paged >= len(entries) / 2:
        return True
    # Symbols sort by rules of their own.
    lettered = [heading for heading in headings if heading[0].isalpha()]
    if titled and len(lettered) < len(headings) / 2 and all(e.locators for e in entries[:20]):
        return True
    located = sum(bool(entry.locators or entry.see) for entry in entries) >= len(entries) / 2
    # Sentences that all begin with "The" are in order too.
    fewest = (1 if located else 3) if titled else (2 if paged else 5)
    letters = {heading[0].casefold() for heading in lettered}
    return _is_alphabetical(headings) and (len(letters) >= fewest or len(headings) > 20)


def _is_word_list(paragraphs: list[Paragraph]) -> bool:
    """Entries with no page numbers, too few or too loosely sorted to show the alphabet."""
    lines = [line.split() for p in paragraphs for line in p.text.split("\n") if line.strip()]
    return len(lines) > 1 and all(
        len(line) <= (6 if line[-1][-1] not in ".!?" or line[0][-1] == "," else 2) for line in lines
    )
