"""An index or contents that was left in the text, found by its shape and not by its title."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from esbi.books.audit.index import PageWords, initial
from esbi.books.audit.signs import finding, longest_rise, quoted
from esbi.books.titles import title_key
from esbi.core.book import AuditFinding, Book, Kind

_NUMBERS = re.compile(
    r"(?<=[^\d\s])(?:,? | · |(?>(?: ?\.){2,}) ?)\*?(\d{1,4})(?![.,/:]?\d|[^\W\d_]{3}|%)"
    r"(?>(?:(?:[-–]|, \*?)\d{1,4}| ?(?:ff?|n)\b\.?){0,200})[.;]?(?=\s|$)"
)
_LONGEST_WORDING = 150
_FEWEST_ENTRIES = 12
_MANY_ENTRIES = 100
_FEWEST_HEADINGS = 5


class _Listed(NamedTuple):
    """Words that are followed by a number."""

    start: int
    wording: str
    number: int
    comma: bool


def left_in_text(book: Book, pages: PageWords) -> Iterator[AuditFinding]:
    lists = list(_numbered_lists(book))
    indexes = [listed for listed in lists if _is_index(listed, book, pages)]
    if indexes:
        longest = max(indexes, key=len)
        count, page = sum(map(len, indexes)), book.label_at(longest[0].start)
        problem = (
            f"The text that subjects can read holds what looks like an index of {count:,} entries,"
            f" on page {page}: {quoted(f'{item.wording}, {item.number}' for item in longest)}."
        )
        yield finding("index-in-text", count > len(book.index) / 10, problem, page)
    if contents := max(
        [
            _echoed_headings(book),
            *(_as_contents(listed, book, pages) for listed in lists if listed not in indexes),
        ],
        key=len,
    ):
        page = book.label_at(contents[0][0])
        problem = (
            "The text that subjects can read holds what looks like a table of contents,"
            f" on page {page}: {quoted(wording for _, wording in contents)}."
        )
        # A list within a chapter may well name the sections that follow it.
        before = (p for p in book.passages if p.start < contents[0][0] and p.end - p.start > 500)
        outside = sum(1 for _ in before) < _FEWEST_ENTRIES or contents[0][0] > 0.9 * len(book.text)
        yield finding("contents-in-text", outside or len(contents) > 30, problem, page)


def _numbered_lists(book: Book) -> Iterator[list[_Listed]]:
    listed: list[_Listed] = []
    end = 0
    for found in _NUMBERS.finditer(book.text):
        if found.start() - end > 3 * _LONGEST_WORDING:
            yield from [listed] * (len(listed) >= _FEWEST_HEADINGS)
            listed = []
        start = max(end, found.start() - _LONGEST_WORDING)
        wording, end = book.text[start : found.start()].rpartition("\n")[2].strip(), found.end()
        if any(map(str.isalpha, wording)):
            listed.append(_Listed(found.start(), wording, int(found[1]), found[0][0] == ","))
    yield from [listed] * (len(listed) >= _FEWEST_HEADINGS)


def _leads_to_words(listed: list[_Listed], pages: PageWords) -> float:
    sample = listed[:: max(len(listed) // 50, 1)]
    return sum(pages.on_page(item.wording, str(item.number), 0.49) for item in sample) / len(sample)


def _is_index(listed: list[_Listed], book: Book, pages: PageWords) -> bool:
    if len(listed) < _FEWEST_ENTRIES:
        return False
    wordy = sum(len(item.wording) > 90 for item in listed) > len(listed) / 3
    years = sum(item.number > 1200 for item in listed) > len(listed) / 4
    if wordy or years:
        return False
    # Sub-entries stand between the headings. About twice the square root are in order by chance.
    keys = [initial(item.wording) + item.wording[1:3].lower() for item in listed]
    ordered = len(set(longest_rise(keys))) >= max(8, min(len(keys) * 0.6, 2.4 * len(keys) ** 0.5))
    is_long, closes = len(listed) >= _MANY_ENTRIES, listed[-1].start > 0.9 * len(book.text)
    if (
        book.printed_pages
        and (ordered or (is_long and closes))
        and _leads_to_words(listed, pages) > 0.6
    ):
        return True
    commas = sum(item.comma for item in listed) > 0.7 * len(listed)
    return ordered and (commas and closes if book.printed_pages else commas or (is_long and closes))


def _as_contents(listed: list[_Listed], book: Book, pages: PageWords) -> list[tuple[int, str]]:
    """The list, if its numbers are rising pages that hold its words."""
    numbers = [item.number for item in listed]
    rising = sum(a <= b for a, b in pairwise(numbers)) >= 0.85 * (len(numbers) - 1)
    spans_book = (
        max(numbers) - min(numbers) > len(book.pages) / 3 and len(set(numbers)) >= _FEWEST_HEADINGS
    )
    compact = listed[-1].start - listed[0].start < len(book.text) / 5 or len(book.text) < 20_000
    if (
        book.printed_pages
        and rising
        and spans_book
        and compact
        and _leads_to_words(listed, pages) > 0.85
    ):
        return [(item.start, item.wording) for item in listed]
    return []


def _echoed_headings(book: Book) -> list[tuple[int, str]]:
    """The longest row of short passages that repeat headings from all over the book."""
    short = [
        (p, title_key(book.text[p.start : p.end]))
        for p in book.passages
        if p.end - p.start < _LONGEST_WORDING
    ]
    headings = {
        key: p.start for p, key in short if p.kind is Kind.HEADING and key and not key.isdigit()
    }
    rows: list[list[tuple[int, int, str]]] = [[]]
    for passage, key in short:
        if headings.get(key, 0) > passage.start:
            if rows[-1] and passage.start - rows[-1][-1][0] > 3 * _LONGEST_WORDING:
                rows.append([])
            rows[-1].append((passage.start, headings[key], book.text[passage.start : passage.end]))
    best: list[tuple[int, str]] = []
    for row in rows:
        ordered = sorted(set(longest_rise([target for _, target, _ in row])))
        if (
            len(ordered) >= max(_FEWEST_HEADINGS, len(row) / 2)
            and ordered[-1] - ordered[0] > len(book.text) / 2
        ):
            best = max(best, [(start, wording) for start, _, wording in row], key=len)
    return best
