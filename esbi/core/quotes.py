"""A place in a book, named by its words, so that it outlasts a rebuild and a spreadsheet."""

import re
import unicodedata

from esbi.core.book import Book, Span
from esbi.core.words import fold

_MOST_ADDED_CHARACTERS = 2000
_MOST_TYPED_LETTERS = 2000
_LEAST_LIKENESS = 70


def find_quote(book: Book, quote: str) -> Span | None:
    """The first place that has these words, however they are spaced.

    Failing that, the first with their letters and digits: a quote that was typed, or copied from
    a PDF, has other quotation marks, capitals, ligatures and hyphens.
    """
    words = quote.split()
    found = re.search(r"\s+".join(map(re.escape, words)), book.text) if words else None
    letters = re.findall(r"[^\W_]", unicodedata.normalize("NFKC", quote))
    if not found and 0 < len(letters) <= _MOST_TYPED_LETTERS:
        found = re.search(r"(?i)\b" + r"[\W_]*+".join(letters), book.text)
    return Span(*found.span()) if found else None


def quote_of(book: Book, span: Span) -> str:
    """The words at the span, and as many of the next as tell it from any earlier place."""
    text, (start, end) = book.text, span
    start += len(text[start:end]) - len(text[start:end].lstrip())
    limit = min(end + _MOST_ADDED_CHARACTERS, len(text))
    while end < limit and (first := find_quote(book, text[start:end])) and first.start != start:
        end = text.find(" ", end + 20, limit) % (limit + 1)
    return " ".join(text[start:end].split())


def find_letters(text: str, words: str, near: float) -> Span | None:
    """Where another setting of the words is, going by letters and digits alone.

    Of several places it gives the one whose share of the way through the text is nearest `near`.
    """
    from rapidfuzz.fuzz import partial_ratio_alignment

    (letters, offsets), (wanted, _) = _letters(text), _letters(words)
    if not (wanted and letters):
        return None
    if starts := [found.start() for found in re.finditer(f"(?={re.escape(wanted)})", letters)]:
        start = min(starts, key=lambda at: abs(at / len(letters) - near))
        end = start + len(wanted)
    elif best := partial_ratio_alignment(wanted, letters, score_cutoff=_LEAST_LIKENESS):
        start, end = best.dest_start, best.dest_end
    else:
        return None
    return Span(offsets[start], offsets[end - 1] + 1)


def _letters(text: str) -> tuple[str, list[int]]:
    plain = {each: "".join(filter(str.isalnum, fold(each))) for each in set(text)}
    offsets = [at for at, each in enumerate(text) for _ in plain[each]]
    return "".join(map(plain.__getitem__, text)), offsets
