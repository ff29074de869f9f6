import importlib
import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.books.printed_index.table import index_as_tsv
from esbi.core.book import IndexEntry, Locator
from esbi.terms.evaluation import (
    HumanIndex,
    by_key,
    citation_agreement,
    citations,
    evaluate_source,
    heading_f1,
    topics_f1,
)
from esbi.terms.sources.auto.keys import phrase_key

TEXT = """{1}The neap tide is low. John Adams saw the neap tide.
    {2}A whale eats plankton in the sea.
    {3}The neap tide came again, with a whale."""
INDEX = ["Tide, neap||1-2", "Adams, John||1", "Whales|food of|2", "Storms||3"]


def test_headings_match_whatever_their_order_case_and_number():
    headings = by_key(["Adams, John", "Tides, neap", "Café (the)", "storm"])
    terms = ["John Adams", "adams john", "the", "neap tide", "whale", "cafe", "storm"]
    assert heading_f1(terms, headings) == 3 / 4


@given(st.text("abes AÉéæø,-'()_1ß", max_size=20) | st.sampled_from(["Laws of", "Kepler’s laws"]))
def test_keys_are_those_of_the_shared_scorer(scorer, phrase):
    assert phrase_key(phrase) == scorer["key"](phrase)


@pytest.fixture(scope="module")
def scorer(shared):
    return runpy.run_path(str(shared / "tools" / "score_terms.py"))


def test_a_list_is_scored_on_headings_entries_and_pages(make, tag, tmp_path):
    (tmp_path / "mine.txt").write_text("neap tide\nwhale\nplankton in the sea\n")
    made = make(TEXT, "", INDEX, folder=tmp_path, lists={"MINE": "mine.txt"})
    scores = evaluate_source(made.build, "MINE", HumanIndex(tag(TEXT, INDEX).book))
    assert scores.heading_f1 == 2 / 4
    assert scores.headings == (2, 3, 4)
    assert scores.headings.f1 == pytest.approx(4 / 7)
    assert scores.entries == (1, 3, 4)
    # Tide: pages 1 and 3 against 1 and 2. Whale: 2 and 3 against 2.
    assert scores.locators == (2, 4, 3)
    assert scores.mean_words == pytest.approx(7 / 3)
    assert scores.with_preposition == pytest.approx(1 / 3)
    assert scores.missed_headings == ["Adams, John", "Storms"]
    assert scores.missed_entries == ["Whales, food of"]
    assert scores.extra_terms == ["plankton in the sea"]


def test_page_numbers_are_not_scored_against_a_text_without_pages(make, tag):
    text = "The neap tide is low. The neap tide is slow."
    made = make(text, "TT", INDEX)
    assert evaluate_source(made.build, "TT", HumanIndex(tag(text, INDEX).book)).locators is None


def test_topics_and_entries_with_pages(make, tag, tmp_path):
    (tmp_path / "mine.txt").write_text("neap tide\nplankton\nwhale\nAdams\nsea\n")
    made = make(TEXT, "", INDEX, folder=tmp_path, lists={"MINE": "mine.txt"})
    scores = evaluate_source(made.build, "MINE", HumanIndex(tag(TEXT, INDEX).book))
    assert scores.topics_f1 == 3 / 4
    # Only "neap tide, 1" matches: "whale" is too far from "whales, food of".
    assert scores.entries_with_pages == (1, 6, 4)


PHRASES = st.lists(
    st.sampled_from(["tide", "tides,", "neap", "of", "sea:", "Cæsar", "(x)"]), max_size=4
)
LOCATORS = st.lists(
    st.sampled_from(["3", "4", "2-5", "12–4", "1-40", "iv", "13ff.", "9-2"]),
    max_size=3,
    unique=True,
)
ROWS = st.lists(st.tuples(PHRASES.map(" ".join), PHRASES.map(" ".join), LOCATORS), max_size=8)


@given(ROWS, ROWS)
def test_both_measures_are_those_of_the_shared_scorer(shared, tmp_path_factory, made, human):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(shared / "tools")
        scorer = importlib.import_module("score_entries")
    files, indexes = [], []
    for name, rows in (("made", made), ("human", [("storm", "", ["3"]), *human])):
        indexes.append([IndexEntry(h, s, tuple(map(Locator, at))) for h, s, at in rows])
        files.append(tmp_path_factory.getbasetemp() / f"{name}.tsv")
        files[-1].write_text(index_as_tsv(indexes[-1]), encoding="utf-8")
    ranked = [entry.heading for entry in indexes[0]]
    assert topics_f1(ranked, indexes[1]) == scorer.topics_f1(ranked, files[1])
    found = citation_agreement(*map(citations, indexes))
    assert (found.precision, found.recall, found.f1) == scorer.entries_f1(*files)
