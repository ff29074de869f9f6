import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.books.builder import BookBuilder
from esbi.core.build import Build
from esbi.search.text_search import MOST_HITS, TextSearch


def searcher(*paragraphs):
    builder = BookBuilder()
    for text in paragraphs:
        builder.begin()
        builder.add(text)
    book = builder.finish()
    sentences = np.array([found.span() for found in re.finditer(r"\S[^.]*\.", book.text)])
    build = Build(book, sentences, [], [])
    search = TextSearch(build)
    return search, lambda text: [
        book.text[slice(*build.sentence_at(at))] for at in search.search(text).contexts
    ]


SEARCH, SENTENCES = searcher(
    "Bees fly. The queen lays eggs in cells.",
    "A mouse may enter the hive in winter.",
    "Workers clean the cell of the queen. Laying stops in winter.",
    "The café is not a hive.",
)
LAYS, MOUSE, CLEAN = (
    "The queen lays eggs in cells.",
    "A mouse may enter the hive in winter.",
    "Workers clean the cell of the queen.",
)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Where does the queen lay her egg?", [LAYS, CLEAN]),
        ("mice", [MOUSE]),
        ('"cell of the queen"', [CLEAN]),
        ("“cells of the queen", [CLEAN]),
        ('"in winter" hive', [MOUSE, "Laying stops in winter."]),
        ('"fly the queen"', []),
        ("CAFE", ["The café is not a hive."]),
        ("not", ["The café is not a hive."]),
        ('* "" ?', []),
    ],
)
def test_it_finds_what_an_ordinary_search_would(query, expected):
    assert SENTENCES(query) == expected


def test_every_form_that_was_found_is_highlighted():
    assert SEARCH.search("the mice").stems == ["mous"]


def test_a_misspelt_word_is_put_right_from_the_book():
    assert SEARCH.respelled("qeuen") == ["queen"]
    assert SEARCH.respelled("zzzzzz") == []


def test_a_common_word_gives_the_best_few_and_counts_all():
    hits = searcher(*["Bees fly."] * 150)[0].search("bee")
    assert (hits.found, len(hits.contexts)) == (150, MOST_HITS)


WORDS = st.sampled_from(["wax", "comb", "drone", "swarm"])


@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=9), min_size=1, max_size=9),
    st.sets(WORDS, min_size=1),
)
def test_the_order_is_that_of_bm25(pieces, query):
    mean = sum(map(len, pieces)) / len(pieces)

    def score(piece):
        total = 0
        for word in query:
            holding, count = sum(word in other for other in pieces), piece.count(word)
            rarity = math.log(1 + (len(pieces) - holding + 0.5) / (holding + 0.5))
            total += rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * len(piece) / mean))
        return total

    found = searcher(*(" ".join(piece) + "." for piece in pieces))[1](" ".join(query))
    expected = sorted(filter(None, map(score, pieces)), reverse=True)
    assert [score(sentence[:-1].split()) for sentence in found] == pytest.approx(expected)
