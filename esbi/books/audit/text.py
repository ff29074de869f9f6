"""Signs in the pages and in the words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from esbi.books.audit.signs import finding, longest_rise, quoted
from esbi.books.legibility import word_share
from esbi.core.book import AuditFinding, Book, Kind
from esbi.core.words import counted

_LONGEST_JUMP = 12
"""Plates and blank leaves take numbers too."""
_EDGE_WORDS = 4
_CODE_SIGN = re.compile(r"[{}\\]|[=<>!]=|\w\(\)|\);|->|::|</|\w_\w+_")
_MISDECODED = re.compile("[ÃÂ][\x80-\xbf]|â€|\ufffd|\\(cid:\\d")
_SAMPLE_CHARACTERS = 300


def page_labels(book: Book) -> Iterator[AuditFinding]:
    numbers = [int(page.label) for page in book.printed_pages if page.label.isdecimal()]
    # A picture that was moved to the end of its paragraph may take its page along.
    steps = [
        (a, b) for a, b in pairwise(numbers) if not (-3 < b - a <= _LONGEST_JUMP and b > (a > 1))
    ]
    if steps:
        falls = [(a, b) for a, b in steps if b < a]
        before, after = (falls or steps)[0]
        problem = (
            f"The page numbers jump or start again {counted(len(steps), 'time')},"
            f" as from {before} to {after}."
        )
        astray = (
            len(numbers)
            - len(set(longest_rise(numbers)))
            - sum(a == b for a, b in pairwise(numbers))
        )
        spoils = astray > max(len(numbers) / 10, 1) or len(steps) > max(5, len(numbers) / 30)
        yield finding("page-labels", spoils, problem, str(after))


def long_pages(book: Book) -> Iterator[AuditFinding]:
    longest = book.longest_page
    long = [
        (end - page.start, page.label)
        for page, end in book.printed_spans
        if end - page.start > longest
    ]
    if long:
        label = max(long)[1]
        others = f", as {'was' if len(long) == 2 else 'were'} {counted(len(long) - 1, 'other')}"
        problem = (
            f"Page {label} is far longer than a page, and was divided{others * (len(long) > 1)}."
        )
        by_page = any(
            at.first and at.anchor not in book.anchors for e in book.index for at in e.locators
        )
        share = sum(length for length, _ in long) / len(book.text)
        yield finding("long-pages", by_page and share > 0.25, problem, label)


def furniture(book: Book) -> Iterator[AuditFinding]:
    """The same words, but for their numbers, at the head or foot of page after page."""
    places: defaultdict[str, dict[int, str]] = defaultdict(dict)

    def note(page: int, text: str) -> None:
        if len(key := re.sub(r"[\W\d]+", "", text.lower())) >= 8:
            places[key].setdefault(page, text)

    spans = map(book.page_span, range(len(book.pages) if book.printed_pages else 0))
    edges = [
        (book.text[a : min(a + 200, b)].split(), book.text[max(b - 200, a) : b].split())
        for a, b in spans
    ]
    # A whole paragraph that comes again and again is a refrain, and the book's own.
    beyond = Counter(
        " ".join(words) for head, foot in edges for words in (head[16:24], foot[-24:-16])
    )
    for page, (head, foot) in enumerate(edges):
        for words, further in (
            (head[:_EDGE_WORDS], head[16:24]),
            (foot[-_EDGE_WORDS:], foot[-24:-16]),
        ):
            if further and beyond[" ".join(further)] == 1:
                note(page, " ".join(words))
    for passage in book.passages:
        if passage.end - passage.start < 100 and passage.kind.yields_terms:
            note(book.page_at(passage.start), book.text[passage.start : passage.end])
    pages = max(places.values(), key=len, default={})
    if len(pages) >= max(5, 0.4 * len(book.pages)):
        first = min(pages)
        problem = (
            f"{quoted([pages[first]])} stands on {len(pages):,} of {len(book.pages):,} pages,"
            " as a running head does."
        )
        yield finding(
            "furniture",
            len(pages) > (0.5 if book.printed_pages else 0.8) * len(book.pages),
            problem,
            book.pages[first].label,
        )


def wording(book: Book) -> Iterator[AuditFinding]:
    """Code or nonsense in the passages that terms are taken from."""
    text = _without_literals(book)
    prose = [p for p in book.passages if p.kind is Kind.PROSE and p.end - p.start >= 20]
    total = sum(p.end - p.start for p in prose)
    step = max(len(prose) // 400, 1)
    code, nonsense = [], []
    for passage in prose[::step]:
        own = text[passage.start : min(passage.end, passage.start + _SAMPLE_CHARACTERS)]
        if len(_CODE_SIGN.findall(own)) > max(len(own) / 50, 1):
            code.append(passage)
        elif len(_MISDECODED.findall(own)) > 1 or (
            sum(map(str.isalpha, own)) > 40 and word_share(own) < 0.4
        ):
            nonsense.append(passage)
    for sign, found, what, some, most in (
        ("code-in-prose", code, "looks like code or markup, and will yield terms", 0.02, 0.1),
        ("not-words", nonsense, "is not words", 0.01, 0.05),
    ):
        share = min(step * sum(p.end - p.start for p in found) / max(total, 1), 1)
        if share > some:
            example = found[len(found) // 2]
            page = book.label_at(example.start)
            problem = (
                f"About {share:.0%} of the prose {what}, as on page {page}:"
                f" {quoted([book.text[example.start : example.end]])}."
            )
            yield finding(sign, share > most and len(found) > 1, problem, page)


def _without_literals(book: Book) -> str:
    """The text, with spaces in place of the code and formulas that are known as such."""
    parts, at = [], 0
    for start, end in book.literals:
        parts += [book.text[at:start], " " * (end - start)]
        at = end
    return "".join([*parts, book.text[at:]])
