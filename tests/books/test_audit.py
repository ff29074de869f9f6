from dataclasses import replace
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.books.audit.whole import audit
from esbi.books.bounds import Bounds
from esbi.books.builder import BookBuilder
from esbi.books.reading import read_book
from esbi.core.book import IndexEntry, Kind, Locator
from esbi.core.errors import BookError
from tests.books.helpers import PROSE, read, rows

TOPICS = [f"{a}{b}rlow" for a in ascii_lowercase for b in "aou"]
INDEX = [IndexEntry(topic, "", (Locator(str(n), str(n)),)) for n, topic in enumerate(TOPICS, 1)]
LISTED = [f"{topic}, {page}" for page, topic in enumerate(TOPICS, 1)]


def made(index=INDEX, before=(), after=(), label=str, extra=""):
    """A page for each topic."""
    builder = BookBuilder()
    builder.index = list(index)

    def add(text, kind=Kind.PROSE):
        builder.begin(kind)
        builder.add(text)

    for text in before:
        add(text)
    for page, topic in enumerate(TOPICS, 1):
        builder.page(label(page))
        add(f"The {topic}", Kind.HEADING)
        add(f"{PROSE} So does the {topic}")
        add(extra)
    for text in after:
        add(text)
    return builder.finish()


def reworded(wording):
    return [replace(entry, heading=wording.format(entry.heading)) for entry in INDEX]


def test_a_book_that_is_read_rightly_has_no_findings():
    assert audit(made()) == []


@pytest.mark.parametrize(
    ("sign", "book"),
    [
        ("index-gap", made(INDEX[:30])),
        ("index-order", made(INDEX[::2] + INDEX[::-2])),
        ("index-numbers", made(reworded("{}, *12"))),
        ("index-markup", made(reworded("{}[style=bold]"))),
        ("index-prose", made(INDEX + [IndexEntry(f"Zebra Press book {c}") for c in "ABCDEFGHIJ"])),
        ("index-pages", made(label=lambda page: str(page + 4))),
        ("index-in-text", made([], after=["Hakemisto", *LISTED])),
        ("index-in-text", made([], after=[" ".join(LISTED)])),
        ("contents-in-text", made(before=["Sisällys", *(f"The {topic}" for topic in TOPICS)])),
        ("page-labels", made([], label=lambda page: str(page % 20 + 1))),
        ("furniture", made(extra="FOURTH PASS PAGES")),
        ("code-in-prose", made(extra="if (a == b) { f(); } else { g(); } while (c != d) { h(); }")),
        ("not-words", made(extra="WKH FXUOHZ IHHGV RQ WKH PXG ZKHQ WKH WLGH IDOOV DQG WKH ZLQG")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_spoil_a_study(sign, book):
    assert sign in [found.sign for found in audit(book) if found.spoils]


@given(st.lists(st.text("ab 1,.\n·é", max_size=40), max_size=30), st.lists(st.text(max_size=4)))
def test_any_book_can_be_audited(texts, headings):
    builder = BookBuilder()
    builder.index = [IndexEntry(heading, "", (Locator("1", "1"),)) for heading in headings * 7]
    for number, text in enumerate(texts):
        builder.page(str(number % 7))
        builder.begin()
        builder.add(text)
    assert all(found.problem for found in audit(builder.finish()))


def test_one_stray_form_feed_makes_no_pages(tmp_path):
    book = read(tmp_path, "b.txt", "A title.\n\f" + f"{PROSE}\n\n" * 200)
    assert not book.printed_pages
    assert max(end - start for start, end in map(book.page_span, range(len(book.pages)))) < 2500


def test_a_long_page_is_divided_and_keeps_its_label():
    book = made(after=[PROSE] * 100)
    last = [page for page in book.pages if page.label == str(len(TOPICS))]
    assert len(last) > 10
    assert "long-pages" in [found.sign for found in audit(book)]


@pytest.mark.parametrize(
    "bounds",
    [
        Bounds("2", "p. 3", "Finder", "mud, 2"),
        Bounds("The marsh", "third page ends", "4", "4"),
        Bounds("two. The tide", "3", "eel"),
    ],
)
def test_the_experimenter_says_where_the_parts_are(tmp_path, bounds):
    text = (
        f"[Pg 1] A letter about the marsh. {PROSE}\n\n[Pg 2] THE MARSH\n\nPage two. {PROSE}\n\n"
        "[Pg 3] The third page ends.\n\n[Pg 4] Finder\n\neel, 2\ngull, 3\nmud, 2\n\n[Pg 5] Buy it!"
    )
    (tmp_path / "b.txt").write_text(text)
    book = read_book(tmp_path / "b.txt", bounds=bounds)
    assert rows(book.index) == ["eel||2", "gull||3", "mud||2"]
    assert book.text.removeprefix("THE MARSH\n") == f"Page two. {PROSE}\nThe third page ends."
    assert [page.label for page in book.pages] == ["2", "3"]
    with pytest.raises(BookError, match="body_ends” is “99”, which the book does not have"):
        read_book(tmp_path / "b.txt", bounds=bounds._replace(body_ends="99"))
