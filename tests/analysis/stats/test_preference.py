import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from statsmodels.discrete.conditional_models import ConditionalLogit

from esbi.analysis.stats import mixed_logit
from esbi.analysis.stats.choices import (
    Click,
    SeenRow,
    choices_frame,
    heads_credited,
    term_form,
    without_heads,
)
from esbi.analysis.stats.design import choice_design
from esbi.analysis.stats.preference import fit_choices, leave_one_question_out
from esbi.analysis.stats.results import Odds, TooLittleData

SOURCES = ["HUM", "HS", "TT"]
USUAL = [("HUM",), ("HUM", "HS"), ("HS",), ("HS",), ("HS",), ("HS", "TT"), ("TT",)]
TEXTS = ["law", "old law", "very old law", "effect law"]


def study(odds=None, sd=0, subjects=20, clicks=30, kinds=USUAL, length=1, seed=0, texts=None):
    """Clicks on lists of a head row and seven terms; `sd` is that of each source in `odds`."""
    rng = np.random.default_rng(seed)
    made = []
    for subject in range(subjects):
        taste = {s: math.log(o) + sd * rng.normal() for s, o in (odds or {}).items()}
        for click in range(clicks):
            rows = [SeenRow("law", (), True)]
            for kind, pick in rng.integers(0, [len(kinds), 4], (7, 2)):
                rows.append(SeenRow((texts or {}).get(kinds[kind], TEXTS)[pick], kinds[kind]))
            utility = [
                sum(taste.get(s, 0) for s in row.sources)
                + math.log(length) * len(row.text.split())
                - 0.5 * math.log(place)
                for place, row in enumerate(rows, 1)
            ]
            chosen = int(np.argmax(utility + rng.gumbel(size=8)))
            made.append(Click(f"s{subject}", f"q{click % 5}", "Which effect?", "law", rows, chosen))
    return made


def fit(clicks, sources=SOURCES, **options):
    return fit_choices(choices_frame(clicks, sources), sources, **options)


def covers(odds, truth):
    return odds.low < truth < odds.high


def test_predictors():
    texts = ["law", "laws of effect", "by-law", "effect"]
    rows = [SeenRow(text, ("HS",)) for text in texts]
    frame = choices_frame([Click("s", "q", "What is the law of effect?", "Laws", rows, 1)], SOURCES)
    assert frame["position"].tolist() == approx([0, 1, math.log2(3), 2])
    assert frame["exact_match"].tolist() == [1, 0, 1, 0]
    assert frame["query_match"].tolist() == [1, 1, 1, 0]
    assert frame["question_match"].tolist() == [0, 1, 0, 1]
    assert frame["further_matches"].tolist() == [0, 0, 0, 0]
    assert frame["chosen"].tolist() == [False, True, False, False]
    assert [term_form(text) for text in texts[1:3]] == [(3, 1), (1, 0)]


def test_browse_has_only_the_question_to_match():
    rows = [SeenRow(text, ("HS",)) for text in ("law of effect", "of")]
    frame = choices_frame([Click("s", "q", "What is the law of effect?", "", rows, 1)], SOURCES)
    matches = frame[["exact_match", "query_match", "question_match", "further_matches"]]
    assert matches.to_numpy().tolist() == [[0, 0, 1, 1], [0, 0, 0, 0]]


def test_a_clicked_row_is_no_longer_an_alternative():
    rows = [SeenRow(text, ("HS",)) for text in "abc"]
    turns = [(1, ()), (1, {1}), (2, {1}), (0, {1, 2})]
    frame = choices_frame([Click("s", "q", "", "", rows, *turn) for turn in turns], SOURCES)
    assert frame.groupby("choice")["text"].apply("".join).tolist() == ["abc", "ac"]
    assert frame["position"].iloc[-1] == approx(math.log2(3))


def test_head_rows_dropped_and_credited():
    rows = [
        SeenRow("law", ("HUM",), True),
        SeenRow("law", ("HUM",)),
        SeenRow("rule", (), True),
        SeenRow("old rule", ("HS",)),
    ]
    frame = choices_frame([Click("s", "q", "", "", rows, n) for n in range(4)], SOURCES)
    assert without_heads(frame)["choice"].tolist() == [1, 1, 3, 3]
    credited = heads_credited(frame)
    assert len(credited) == 12
    clicked = credited[credited["chosen"]]
    assert clicked["text"].tolist() == ["law", "law", "rule", "old rule"]
    assert clicked["head"].tolist() == [False, False, True, False]


def test_where_nothing_varies_the_fit_is_that_of_statsmodels(monkeypatch):
    monkeypatch.setattr(mixed_logit, "_MAX_VARIANCE", 0)
    frame = choices_frame(study({"HUM": 3}, subjects=4), SOURCES)
    x = frame[["source:HUM", "source:HS", "source:TT", "head", "position"]].to_numpy(float)
    ours = mixed_logit.fit(choice_design(frame, SOURCES, ["position"]))
    theirs = ConditionalLogit(frame["chosen"].to_numpy(), x, groups=frame["choice"])
    theirs = theirs.fit(method="newton", disp=False)
    assert ours.state.coefficients == approx(theirs.params, abs=2e-3)
    assert np.sqrt(ours.covariance.diagonal()) == approx(theirs.bse, rel=1e-2)


def test_subjects_who_agree_on_a_term_do_not_make_its_source_preferred():
    """Every question has a favourite among its eight terms, which is in HUM for three of five."""
    rng, clicks = np.random.default_rng(0), []
    for subject, question in np.ndindex(100, 5):
        rows = [SeenRow(f"term {n}", (("HUM", "HS")[n % 2],)) for n in rng.permutation(8)]
        utility = [3 * (row.text == f"term {question % 2}") for row in rows] + rng.gumbel(size=8)
        clicks.append(Click(f"s{subject}", f"q{question}", "", "x", rows, int(utility.argmax())))
    share = np.mean([click.seen[click.chosen].sources == ("HUM",) for click in clicks])
    assert abs(share - 0.5) > 2 * 0.5 / math.sqrt(len(clicks))
    model = fit(clicks, ["HUM", "HS"])
    assert model.preference["HUM", "HS"].p > 0.2 and model.term_sd > 0.8


def test_a_planted_preference_and_its_spread_are_recovered():
    model = fit(study({"HUM": 4}, sd=1, subjects=100))
    odds = model.preference["HUM", "HS"]
    assert covers(odds, 4) and odds.high / odds.low < 1.8
    assert covers(model.preference["HS", "TT"], 1)
    assert model.preference["HS", "HUM"].low == approx(1 / odds.high)
    assert model.subject_sd["HUM"] == approx(1, abs=0.2) and model.subject_sd["TT"] < 0.4
    assert covers(model.effects["position"], 2**-0.5)
    assert (model.choices, model.subjects) == (3000, 100)


def test_the_order_of_choices_and_of_sources_does_not_matter():
    clicks = study({"HUM": 2}, sd=1, subjects=8)
    mixed = [clicks[n] for n in np.random.default_rng(0).permutation(len(clicks))]
    expected = vars(fit(clicks).preference["HUM", "TT"])
    assert vars(fit(mixed, SOURCES[::-1]).preference["HUM", "TT"]) == approx(expected, rel=0.02)


def test_the_second_model_tells_length_from_source():
    longer = {("HUM",): ["law of effect", "law of old effects", "new law", "very new law"]}
    clicks = study(length=3, kinds=[("HUM",), ("HS",)], texts=longer, subjects=40)
    assert fit(clicks).preference["HUM", "HS"].low > 1.2
    second = fit(clicks, form=True)
    assert covers(second.preference["HUM", "HS"], 1)
    assert second.effects["words"].odds == approx(3, rel=0.25)
    assert any("“prepositions” varies only among terms of HUM" in n for n in second.notices)
    assert not any("words" in notice for notice in second.notices)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"kinds": [("HUM",), ("HS",)]}, "No term of TT was seen"),
        ({"kinds": [("HUM",), ("HS", "TT")]}, "the same seen terms"),
        ({"odds": {"TT": 1e-30}}, "No term of TT was chosen"),
    ],
)
def test_one_pair_without_odds_leaves_the_others(options, reason):
    preference = fit(study(**options)).preference
    assert reason in preference["HS", "TT"].reason
    assert isinstance(preference["HUM", "HS"], Odds) == ("same" not in reason)


def test_a_source_inside_another_is_compared_with_the_rest_of_it():
    model = fit(study({"HUM": 4}, kinds=[("HS",), ("HS", "HUM"), ("HS", "TT")]))
    assert covers(model.preference["HUM", "HS"], 4) and covers(model.preference["HUM", "TT"], 4)
    assert covers(model.preference["HS", "TT"], 1)
    assert sum("with a term of HS alone" in notice for notice in model.notices) == 2


def test_a_source_that_always_wins_has_no_odds():
    preference = fit(study({"HUM": 1e30})).preference
    assert "no bound" in preference["HUM", "HS"].reason
    assert covers(preference["HS", "TT"], 1)


def test_sources_of_separate_groups_are_not_compared():
    other = [c._replace(subject=f"{c.subject}b") for c in study(kinds=[("HS",)], subjects=5)]
    model = fit(study(kinds=[("HUM",)], subjects=5) + other)
    assert "in the same list" in model.preference["HUM", "HS"].reason


@pytest.mark.parametrize("heads", ["own", "dropped", "credited"])
@pytest.mark.parametrize("subjects", [0, 2])
def test_too_few_subjects(subjects, heads):
    frame = choices_frame(study(subjects=subjects), SOURCES)
    assert "3 or more subjects" in fit_choices(frame, SOURCES, heads).reason
    assert leave_one_question_out(frame, SOURCES) == {}


def test_leaving_a_question_out_is_fitting_the_rest():
    clicks = study({"HUM": 3}, sd=0.7, subjects=8)
    clicks += [click._replace(subject="once") for click in clicks[:1]]
    results = leave_one_question_out(choices_frame(clicks, SOURCES), SOURCES)
    assert list(results) == [f"q{n}" for n in range(5)]
    rest = fit([click for click in clicks if click.question != "q0"])
    expected = vars(rest.preference["HUM", "HS"])
    assert vars(results["q0"]["HUM", "HS"]) == approx(expected, rel=0.02, abs=1e-3)


@settings(max_examples=40)
@given(
    kinds=st.lists(st.sets(st.sampled_from(["head", "a:b", "é"]), min_size=1), min_size=1),
    odds=st.sampled_from([1e-9, 1, 30]),
    sd=st.sampled_from([0, 8]),
    subjects=st.integers(3, 7),
    heads=st.sampled_from(["own", "dropped", "credited"]),
)
def test_sparse_and_lopsided_data_give_odds_or_a_reason(kinds, odds, sd, subjects, heads):
    clicks = study({"head": odds}, sd, subjects, 8, [tuple(sorted(kind)) for kind in kinds])
    model = fit(clicks, ["head", "a:b", "é"], heads=heads, form=True)
    if not isinstance(model, TooLittleData):
        assert len(model.preference) == 6
        for result in [*model.preference.values(), *model.effects.values()]:
            if isinstance(result, Odds):
                assert 0 < result.low < result.odds < result.high < math.inf
                assert (result.p < 0.05) != covers(result, 1)
