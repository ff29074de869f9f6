"""A place in a book, named by its words, so that it outlasts a rebuild and a spreadsheet."""

import re

from esbi.core.book import Book, Span

_MOST_ADDED_CHARACTERS = 2000


def find_quote(book: Book, quote: str) -> Span | None:
    """The first place that has these words, however they are spaced."""
    words = quote.split()
    found = re.search(r"\s+".join(map(re.escape, words)), book.text) if words else None
    return Span(*found.span()) if found else None


def quote_of(book: Book, span: Span) -> str:
    """The words at the span, and as many of the next as tell it from any earlier place."""
    text, (start, end) = book.text, span
    start += len(text[start:end]) - len(text[start:end].lstrip())
    limit = min(end + _MOST_ADDED_CHARACTERS, len(text))
    while end < limit and (first := find_quote(book, text[start:end])) and first.start != start:
        end = text.find(" ", end + 20, limit) % (limit + 1)
    return " ".join(text[start:end].split())
