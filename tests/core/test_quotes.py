from hypothesis import given
from hypothesis import strategies as st

from esbi.core.book import Book, Span
from esbi.core.quotes import find_quote, quote_of


@given(st.lists(st.sampled_from(["a ", "b\n", "(a) ", "a.  "]), min_size=1, max_size=60), st.data())
def test_a_quote_leads_back_to_its_own_place(words, data):
    book = Book("", "".join(words) + "end", [])
    first = data.draw(st.integers(0, len(words) - 1))
    start = len("".join(words[:first]))
    assert find_quote(book, quote_of(book, Span(start, start + len(words[first])))).start == start


def test_words_that_the_book_lacks_are_not_found():
    assert find_quote(Book("", "a b", []), "b a") is find_quote(Book("", "a b", []), " ") is None


def test_a_quote_is_found_as_people_type_or_paste_it():
    book = Book("", "Wax. The queen’s first flight — in June — is short.", [])
    for quote in ("“the queen's ﬁrst flight - in June…”", "The queen’s first fli-\nght, in June"):
        assert book.text[slice(*find_quote(book, quote))] == "The queen’s first flight — in June"
    assert find_quote(book, "The queen’s last flight") is None
