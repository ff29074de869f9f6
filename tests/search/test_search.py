import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.search.query import Query
from esbi.search.term_search import TermSearch
from tests.tiny import tiny_build

BUILD = tiny_build()


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Query("cell"), ["cell", "nerve cell", "red cell"]),
        (Query("cells"), ["cell", "red cell"]),
        (Query("CELL  nerve"), ["nerve cell"]),
        (Query('"nerve-cell"?'), ["nerve cell"]),
        (Query("cel"), []),
        (Query("el ner", substring=True), ["nerve cell"]),
        (Query("of"), ["law of advantage"]),
        (Query("a"), ["vitamin A"]),
        (Query("c++"), ["C++"]),
        (Query("ampere"), ["Ampère"]),
        (Query("Ampe\u0300re", case_sensitive=True), ["Ampère"]),
        (Query("aids"), ["AIDS"]),
        (Query("aids", case_sensitive=True), []),
        (Query("*", substring=True), []),
        (Query("cel*", substring=True), []),
        (Query("cell OR law"), []),
        (Query("words:cell"), []),
        (Query('"'), []),
        (Query("\x00", substring=True), []),
        (Query(" "), []),
    ],
)
def test_whatever_is_typed_is_only_text(query, expected, warm):
    index = TermSearch(BUILD)
    found = (index.warm() if warm else index).search(query)
    assert [BUILD.terms[term].text for term in found] == expected


@given(
    st.lists(st.from_regex(r"[abAB+]{1,4}( [abAB]{1,4}){0,2}", fullmatch=True), min_size=1),
    st.lists(st.text("abAB+", min_size=1, max_size=3), min_size=1, max_size=2),
    st.booleans(),
    st.booleans(),
)
def test_a_search_equals_a_plain_scan(texts, words, substring, case_sensitive):
    build = tiny_build([(text, text, [], {"HS": "cell"}) for text in texts])

    def holds(text, word):
        before = r"\b" if word[0] != "+" and not substring else ""
        after = r"\b" if word[-1] != "+" and not substring else ""
        return re.search(before + re.escape(word) + after, text, 0 if case_sensitive else re.I)

    scan = [n for n, term in enumerate(build.terms) if all(holds(term.text, w) for w in words)]
    query = Query(" ".join(words), substring, case_sensitive)
    assert TermSearch(build).warm().search(query).tolist() == scan
