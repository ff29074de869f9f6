"""Signs in the entries of an index."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise

from esbi.books.audit.signs import finding, quoted
from esbi.core.book import AuditFinding, Book, IndexEntry
from esbi.core.words import WORD, fold

_FEWEST = 20
"""Fewer entries than this show no habits."""
_MOST_WRONG = 0.07
_SOME_WRONG = 0.03
_SAMPLE = 300
_STEM = 4
_PAGE_IN_WORDING = re.compile(
    r"(?:,|(?<=[^\W\d_]{2})) \W?\d{1,3}(?:[-–]\d{1,3})?(?: ?[a-z]{1,2}\.?)?(?:,|$)"
)
_MARKUP = re.compile(r"\w=\w*[,\]]|\\[A-Za-z]+\{|</\w+>|&\w+;|^[―‒—_\"”„〃]+[ ,]")


def initial(heading: str) -> str:
    return next((letter for letter in fold(heading[:8]) if letter.isalnum()), "")


def in_entries(entries: list[IndexEntry]) -> Iterator[AuditFinding]:
    """What the entries show by themselves."""
    if len(entries) < _FEWEST:
        return
    yield from _share("index-markup", entries, _marked_up(entries), "hold signs that are no words")
    if _is_printed(entries):
        yield from _share(
            "index-numbers", entries, _numbered(entries), "seem to have locators in their wording"
        )
        yield from _share(
            "index-prose", entries, _prose(entries), "seem to be other text, such as advertisements"
        )
        yield from _disorder(entries)


def _is_printed(entries: list[IndexEntry]) -> bool:
    """Marks are exact, and come in the order of the text."""
    marked = sum("index mark" in at.anchor for entry in entries for at in entry.locators[:1])
    return marked < len(entries) / 2


def _wording(entry: IndexEntry) -> str:
    return f"{entry.heading}, {entry.subheading}" if entry.subheading else entry.heading


def _share(
    sign: str, entries: list[IndexEntry], wrong: list[IndexEntry], fault: str
) -> Iterator[AuditFinding]:
    if len(wrong) >= max(_SOME_WRONG * len(entries), 3):
        problem = (
            f"{len(wrong):,} of the index's {len(entries):,} entries {fault}:"
            f" {quoted(map(_wording, wrong))}."
        )
        yield finding(sign, len(wrong) >= _MOST_WRONG * len(entries), problem)


def _marked_up(entries: list[IndexEntry]) -> list[IndexEntry]:
    return [entry for entry in entries if _MARKUP.search(_wording(entry))]


def _numbered(entries: list[IndexEntry]) -> list[IndexEntry]:
    """With a page's number, or with the word that stood for a link."""
    unled = [
        _wording(e).rpartition(" ")[2] for e in entries if not (e.locators or e.see or e.see_also)
    ]
    link_words = {
        word
        for word, count in Counter(unled).items()
        if word.istitle() and count > max(len(entries) / 20, 5)
    }
    return [
        entry
        for entry in entries
        if _PAGE_IN_WORDING.search(_wording(entry))
        or (not entry.locators and _wording(entry).rpartition(" ")[2] in link_words)
    ]


def _prose(entries: list[IndexEntry]) -> list[IndexEntry]:
    """The entries at either end that lead nowhere, where most lead somewhere; and sentences."""
    leads = [
        bool(entry.see or entry.see_also or any(at.first or at.anchor for at in entry.locators))
        for entry in entries
    ]
    wrong = {
        at for at, entry in enumerate(entries) if len(entry.heading.split()) > 25 and not leads[at]
    }
    if sum(leads) > len(entries) / 2:
        for order in (range(len(entries)), range(len(entries) - 1, -1, -1)):
            balance = best = length = 0
            for count, at in enumerate(order, 1):
                balance += -1 if leads[at] else 1
                best, length = (balance, count) if balance > best else (best, length)
            wrong.update(order[:length] if best > 2 else ())
    return [entries[at] for at in sorted(wrong)]


def _disorder(entries: list[IndexEntry]) -> Iterator[AuditFinding]:
    headings = [heading for heading, _ in groupby(entry.heading for entry in entries)]
    lettered = [heading for heading in headings if heading[:1].isalpha()]
    falls = [(a, b) for a, b in pairwise(lettered) if initial(b) < initial(a)]
    if len(falls) >= max(_SOME_WRONG * len(lettered), 5):
        before, after = falls[len(falls) // 2]
        problem = (
            f"The index goes back in the alphabet {len(falls):,} times, as from {quoted([before])}"
            f" to {quoted([after])}, so sub-entries may have been taken for headings."
        )
        yield finding("index-order", len(falls) >= _MOST_WRONG * len(lettered), problem)


def gaps(book: Book) -> Iterator[AuditFinding]:
    """Letters that begin many of the book's words, and none of its index's headings."""
    headings = Counter(map(initial, {entry.heading for entry in book.index}))
    vocabulary = {
        word.lower() for word in book.text[:400_000].split() if len(word) > 5 and word.isalpha()
    }
    expected = Counter(initial(word[0]) for word in vocabulary)
    if not _is_printed(book.index) or not expected:
        return
    missing = []
    for lacks, group in groupby(sorted(expected), lambda letter: not headings[letter]):
        letters = list(group)
        share = sum(map(expected.__getitem__, letters)) / expected.total()
        if lacks and share > 0.06 and (1 - share) ** headings.total() < 1e-4:
            missing.append(
                (
                    share,
                    [
                        letter.upper()
                        for letter in letters
                        if expected[letter] * 500 > expected.total()
                    ],
                )
            )
    if missing:
        named = ", ".join(
            found[0] + f" to {found[-1]}" * (len(found) > 1) for _, found in missing if found
        )
        problem = f"The index has no headings under {named}, so part of it may have been missed."
        yield finding("index-gap", sum(share for share, _ in missing) > 0.1, problem)


class PageWords:
    """Tells whether an entry's words are on a printed page, in any inflection."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)
        for number, page in enumerate(book.pages if book.printed_pages else ()):
            self._numbers[page.label].append(number)
        self._text = cache(lambda page: fold(book.page_text(page)))

    def has_page(self, label: str) -> bool:
        return label in self._numbers

    def on_page(self, wording: str, label: str, share: float = 0) -> bool:
        """Whether more than this share of them are."""
        stems = [
            word[: max(_STEM, len(word) - 3)]
            for word in WORD.findall(fold(wording))
            if len(word) >= _STEM
        ]
        stems = stems or WORD.findall(fold(wording))
        text = " ".join(map(self._text, self._numbers.get(label, ())))
        return sum(stem in text for stem in stems) > share * len(stems)


def stray_locators(book: Book, pages: PageWords) -> Iterator[AuditFinding]:
    cited = [
        (entry, at.first)
        for entry in book.index
        for at in entry.locators[:2]
        if at.first and at.anchor not in book.anchors
    ]
    if not book.printed_pages or len(cited) < _FEWEST:
        return
    sample = cited[:: max(len(cited) // _SAMPLE, 1)]
    astray = [(entry, page) for entry, page in sample if not pages.on_page(_wording(entry), page)]
    if (share := len(astray) / len(sample)) > 0.25:
        entry, page = astray[len(astray) // 2]
        lack = "lacks those words" if pages.has_page(page) else "is not in the book"
        problem = (
            f"About {share:.0%} of the index's page numbers do not lead to their entry's words:"
            f" {quoted([_wording(entry)])} cites page {page}, which {lack}."
        )
        yield finding("index-pages", share > 0.4, problem)
