from esbi.books.builder import BookBuilder
from esbi.core.book import Kind, Span
from esbi.core.listing import Listing
from esbi.run.passages import context_text, highlights, page_html, row_stems
from tests.tiny import tiny_build


def test_a_context_highlights_the_terms_content_words_only():
    listing = Listing(build := tiny_build())
    row = next(row for row in range(len(listing)) if listing.text(row) == "law of advantage")
    (place,) = build.contexts(listing.terms(row))
    text = context_text(build, place)
    spans = highlights(text, Span(0, len(text)), row_stems(listing, row))
    assert text == "The law of advantage governs attention."
    assert [text[start:end] for start, end in spans] == ["law", "advantage"]


def test_a_page_has_its_headings_and_emphasis_whole_words_and_no_markup_of_the_books():
    builder = BookBuilder()
    builder.begin(Kind.HEADING, 1)
    builder.page("1")
    builder.add("<Tags>")
    builder.begin()
    builder.add("A ")
    builder.add("new", emphasis=True)
    builder.add(" for")
    builder.page("2")
    builder.add("mation.")
    book = builder.finish()
    first, second = (page_html(book, page, Span(0, 0), frozenset()) for page in (0, 1))
    assert first == (
        '<h2 class="heading">&lt;Tags&gt;</h2>'
        '<p class="prose">A <span class="emphasis">new</span> </p>'
    )
    assert second == '<p class="prose">formation.</p>'
