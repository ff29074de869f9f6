"""The book's text as subjects see it: one rule of highlighting for every source."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from html import escape
from itertools import pairwise

from esbi.core.book import Span
from esbi.core.build import Build
from esbi.core.listing import Listing
from esbi.core.words import WORD, content_stems, stem

_LONGEST_CONTEXT = 700


def row_stems(listing: Listing, row: int) -> frozenset[str]:
    """The content words to highlight for a row."""
    term = listing.build.terms[listing.terms(row)[0]]
    text = listing.text(row)
    forms = term.forms if term.text == text else []
    return frozenset(content_stems(" ".join([text, *forms])))


def context_text(build: Build, offset: int) -> str:
    """The sentence, cut to the part round `offset` if it is very long."""
    text, whole = build.book.text, build.sentence_at(offset)
    start, end = whole
    if end - start > _LONGEST_CONTEXT:
        start = max(start, text.find(" ", max(offset - _LONGEST_CONTEXT // 2, 0), offset) + 1)
        end = min(end, start + _LONGEST_CONTEXT)
    return f"{'… ' * (start > whole.start)}{text[start:end]}{' …' * (end < whole.end)}"


def context_parts(build: Build, offset: int, stems: frozenset[str]) -> list[str]:
    """`context_text` in pieces, of which every second is highlighted."""
    text = context_text(build, offset)
    edges = [edge for span in highlights(text, Span(0, len(text)), stems) for edge in span]
    return [text[start:end] for start, end in pairwise([0, *edges, len(text)])]


@lru_cache(maxsize=8)
def markdown_html(text: str) -> str:
    """HTML in the text shows as typed, and links lead nowhere."""
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default").disable(["link", "autolink", "image"]).render(text)


def highlights(text: str, within: Span, stems: frozenset[str]) -> list[Span]:
    """The words with these stems; neighbours make one span."""
    spans: list[Span] = []
    for word in WORD.finditer(text, *within):
        if stem(word[0]) in stems:
            joins = spans and text[spans[-1].end : word.start()] in (" ", "-")
            spans.append(Span(spans.pop().start if joins else word.start(), word.end()))
    return spans


def marked_html(text: str, shown: Span, marks: Mapping[str, Iterable[Span]]) -> str:
    """Escaped text, in a <span> for each mark that covers it; later marks nest inside."""
    edges = {edge for spans in marks.values() for span in spans for edge in span}
    cuts = sorted({*shown, *(edge for edge in edges if shown.start < edge < shown.end)})
    parts = []
    for start, end in pairwise(cuts):
        names = [name for name, spans in marks.items() if any(a <= start < b for a, b in spans)]
        opening = "".join(f'<span class="{name}">' for name in names)
        parts.append(f"{opening}{escape(text[start:end])}{'</span>' * len(names)}")
    return "".join(parts)
