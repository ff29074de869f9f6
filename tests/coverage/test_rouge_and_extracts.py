from itertools import combinations
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from esbi.coverage.extracts import ideal_sentences, random_extract, split_sentences
from esbi.coverage.rouge import rouge_1_recall, rouge_l_recall

ROUGE = RougeScorer(["rouge1", "rougeL"], tokenizer=SimpleNamespace(tokenize=list))


@given(st.text("abcde", min_size=1, max_size=150), st.text("bcdef", max_size=150))
def test_rouge_agrees_with_rouge_score(reference, text):
    expected = ROUGE.score(reference, text)
    assert rouge_1_recall(reference, text) == expected["rouge1"].recall
    assert rouge_l_recall(reference, text) == expected["rougeL"].recall


@settings(max_examples=300)
@given(
    st.lists(st.text("abcdexy", max_size=6), min_size=4, max_size=9),
    st.text("abcdef", min_size=1, max_size=14),
)
def test_ideal_sentences_equal_brute_force(sentences, target):
    f_scores = {
        chosen: ROUGE.score(target, "".join(sentences[at] for at in chosen))["rougeL"].fmeasure
        for chosen in combinations(range(len(sentences)), 3)
    }
    assert f_scores[ideal_sentences(sentences, target)] == pytest.approx(max(f_scores.values()))


def test_a_short_source_is_its_own_extract():
    assert ideal_sentences(["x", "a"], "a") == (0, 1)
    assert ideal_sentences([], "a") == ()
    assert random_extract(["One.", "Two."], "seed") == "One.\n\nTwo."


def test_random_extracts_follow_the_seed_and_keep_the_order():
    extracts = [random_extract("abcdefghij", str(seed)).split() for seed in (0, 0, 1)]
    assert extracts[0] == extracts[1] != extracts[2]
    assert all(len(set(extract)) == 3 and extract == sorted(extract) for extract in extracts)


def test_sentences():
    sentences = [
        "Dr. Ash gave 2.5 mg (e.g. Drug A vs. Drug B) in the\nU.S. Army.[4][5]",
        "Was E. coli found?",
        "“Seldom.”",
        "Results",
    ]
    text = " ".join(sentences) + "\n\nSigns\n- fever\n\nIt is."
    assert split_sentences(text) == [*sentences, "Signs", "- fever"]
