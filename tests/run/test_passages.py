from esbi.core.book import Span
from esbi.core.listing import Listing
from esbi.run.passages import context_text, highlights, row_stems
from tests.tiny import tiny_build


def test_a_context_highlights_the_terms_content_words_only():
    listing = Listing(build := tiny_build())
    row = next(row for row in range(len(listing)) if listing.text(row) == "law of advantage")
    (place,) = build.contexts(listing.terms(row))
    text = context_text(build, place)
    spans = highlights(text, Span(0, len(text)), row_stems(listing, row))
    assert text == "The law of advantage governs attention."
    assert [text[start:end] for start, end in spans] == ["law", "advantage"]
