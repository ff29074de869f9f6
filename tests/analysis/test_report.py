import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from esbi.analysis.figures.paper import WordMatcher
from esbi.core.events import Mode
from esbi.core.protocol import Condition, Item, Question
from esbi.search.query import Query
from esbi.search.term_search import TermSearch
from esbi.study.decisions import Verdict, decide
from esbi.study.grades import AnswerKey, save_marks
from tests.analysis.driving import answering, report, subject
from tests.tiny import QUESTIONS, TERMS, publish, tiny_build, tiny_study

HOSTILE = "<script>alert(1)</script> $x$"


def made_terms(counts):
    """Terms such as "HS TT 12", from how many each set of sources has."""
    return [
        (f"{sources} {number}", sources, [], dict.fromkeys(sources.split(), "nerve cell"))
        for sources, count in counts.items()
        for number in range(count)
    ]


def test_the_papers_figures(tmp_path):
    pool = {"HUM": 672, "HUM HS": 1, "HS": 7531, "HS TT": 448, "TT": 1340}
    selected = {"HUM": 88, "HUM HS": 1, "HS": 103, "HS TT": 10, "TT": 21}
    study = tiny_study(tmp_path, terms=made_terms(pool))
    with subject(study) as s:
        s.run.browse()
        listing = s.run.state.listing
        ranks = {listing.text(row): row for row in range(len(listing))}
        for text, *_ in made_terms(selected) * 2:
            s.run.click(ranks[text])
        s.run.click(0)
    figures, text = report(study)
    (paper,) = figures["paper"]
    assert (paper["pool"], paper["selected"]) == (9992, 223)
    assert "HUM 673 6.74% 89 13.22% 39.91%" in text
    assert "HS 7,980 79.86% 114 1.43% 51.12%" in text
    assert "TT 1,788 17.89% 31 1.73% 13.90%" in text
    p = {pair: test["by_pool"]["p"] for pair, test in paper["tests"].items()}
    assert max(p["HUM:HS"], p["HUM:TT"]) < 0.0001
    assert round(p["HS:TT"], 3) == 0.338
    assert "favours" not in text
    assert re.search(r"HS against TT 10 t\(222\) = \S+, p = 0.338", text)


@pytest.fixture(scope="module")
def preferring(tmp_path_factory):
    """Eight graded subjects, whose odds for HUM are 4."""
    questions = [
        Question(id=f"q{n}", question=f"Why {n}?", answer="signals", pages="1", difficulty=n)
        for n in range(1, 6)
    ]
    terms = [
        (f"{'cell of ' * (n % 2)}{n} cell", "cell", [], {("HUM", "HS", "TT")[n % 3]: "nerve cell"})
        for n in range(9)
    ]
    study = tiny_study(tmp_path_factory.mktemp("preferring"), questions, terms)
    rng = np.random.default_rng(0)
    for number in range(8):
        with subject(study, f"S{number}") as s:
            listing = s.run.state.listing
            odds = np.array([1] + [4 if "HUM" in term.ranks else 1 for term in listing.build.terms])
            for rating in range(1, 6):
                for _ in range(8):
                    s.search("cell")
                    s.wait(rating + rng.random())
                    s.run.click(int(rng.choice(len(odds), p=odds / odds.sum())))
                s.run.open_context(0)
                s.answer("signals", rating)
        for grader in ("Ann", "Bo"):
            save_marks(study, grader, {AnswerKey(s.id, f"q{n}"): n for n in (1, 2, 3)})
    return report(study)


def test_a_planted_preference_is_found(preferring):
    figures, text = preferring
    preference = figures["preference"]
    assert len(preference) == 6
    assert 1 < preference["HUM:HS"]["low"] < 4 < preference["HUM:HS"]["high"]
    assert preference["HS:TT"]["low"] < 1 < preference["HS:TT"]["high"]
    assert preference["HS:HUM"]["odds"] == approx(1 / preference["HUM:HS"]["odds"])
    assert f"HUM was preferred to HS: odds {preference['HUM:HS']['odds']:.2f}" in text
    assert "No clear preference between HS and TT" in text
    assert len(figures["without_question"]) == 5
    halves = figures["early_late"]["models"]
    assert (figures["model"]["choices"], halves["early"]["choices"]) == (320, 128)


def test_ratings_learning_and_accuracy(preferring):
    figures, text = preferring
    assert figures["difficulty"]["correlation"]["rho"] == approx(1)
    early, late = figures["early_late"]["groups"].values()
    assert (early["rating"], late["rating"]) == (1.5, 4.5)
    assert figures["early_late"]["tests"][0]["rating"]["estimate"] == approx(-3)
    accuracy = figures["accuracy"]
    table = [list(counts.values()) for counts in accuracy["sources"].values()]
    expected = stats.chi2_contingency(table, lambda_="log-likelihood")
    assert accuracy["test"]["p"] == approx(expected.pvalue)
    assert (accuracy["grades"], accuracy["agreement"]["alpha"]) == ({"1": 8, "2": 8, "3": 8}, 1)
    assert "simulated" not in text


def test_verdicts_come_only_from_calibrated_methods(preferring):
    figures, text = preferring
    assert figures["paper"][0]["form"]["selected_against_not"] and "G²(4) =" in text
    assert not re.search("test favours|is related to|shows no clear relation to the answers", text)
    equal = figures["variants"]["with_form"]["preference"]["HUM:HS"]["odds"]
    summary = text[: text.index("Which terms were chosen?")]
    assert f"With length held equal: odds {equal:.2f}" in summary


def test_figures_worked_out_from_their_definitions(tmp_path):
    question = Question(id="q1", question="What?", answer="signals, axon, oxygen, law", pages="1")
    study = tiny_study(tmp_path, [question, *QUESTIONS[1:]])
    with subject(study) as s:
        for text in ("cell", "Cell", "law", "Zebra ", "zebra", "cell"):
            s.search(text)
        s.click("red cell")
        s.run.open_context(0)
        s.click("nerve cell")
        s.run.open_context(0)
        s.run.open_context(1)
        s.wait(30)
        s.answer("signals")
        s.answer("a guess")
    figures, _ = report(study)
    (paper,) = figures["paper"]
    exposure = {source: of["share_of_exposure"] for source, of in paper["sources"].items()}
    assert exposure == approx({"HUM": (1 / 3 + 1 / 2) / 2, "HS": 3 / 4, "TT": 1 / 3})
    assert paper["form"]["sources"]["HUM"] == approx(
        {"terms": 5, "words": 8 / 5, "prepositions": 1 / 5, "content_words": 7 / 5}
    )
    assert figures["overlaps"]["TT"] == {"also_in": {"HUM": 1, "HS": 2, "TT": 3}, "alone": 1}
    hum, hs, _ = figures["usefulness"]["sources"].values()
    assert (hum["reached_answer"], hs["reached_answer"]) == (1, 0.5)
    assert (hum["median_seconds"], hs["median_seconds"]) == (30, None)
    assert (hs["context_coverage"], hs["attempt_coverage"], hs["page_coverage"]) == (
        0.25,
        0.5,
        0.75,
    )
    assert figures["searches"]["not_found"] == [
        {"text": "zebra", "searches": 2, "subjects": 1, "questions": ["q1"]}
    ]
    assert [each["answer"] for each in figures["unread_answers"]["answers"]] == ["a guess"]


@pytest.fixture(scope="module")
def finders():
    return WordMatcher(tiny_build().terms), TermSearch(tiny_build())


@given(
    st.sampled_from(["cell", "cells", "c++", "c", "a", "ampere", "of", "la", "+"]), st.booleans()
)
def test_a_search_words_terms_are_those_that_a_search_finds(finders, word, substring):
    matcher, index = finders
    assert list(matcher.matching(word, substring)) == list(index.search(Query(word, substring)))


def test_no_runs_and_only_simulated_runs(tiny):
    assert "The study has no runs yet." in report(tiny)[1]
    answering(tiny, "SIM1", "x", mode=Mode.SIMULATED)
    figures, text = report(tiny)
    assert (figures["runs"], figures["preference"]) == (0, {})
    assert "--include simulated" in text
    assert "These subjects are simulated." in report(tiny, include="simulated")[1]
    answering(tiny, "S1", "x")
    assert "Some of these subjects are simulated." in report(tiny, include="simulated")[1]


def test_too_few_data_are_told_in_words(tiny):
    with subject(tiny, training=True):
        pass
    assert "Nobody reached a question." in report(tiny)[1]
    answering(tiny, "S2", "", "x")
    figures, text = report(tiny, include="training")
    for sentence in ("No row was clicked.", "No answer has been graded", "No preference can be"):
        assert sentence in text
    assert figures["preference"]["HUM:HS"]["odds"] is None
    assert "The model needs" in figures["preference"]["HUM:HS"]["reason"]


@pytest.mark.parametrize("sources", [["HUM"], ["HUM", "EMPTY"]])
def test_one_source(tiny, sources):
    build = tiny_build([term for term in TERMS if list(term[3]) == ["HUM"]])
    build.sources = sources
    publish(tiny, build)
    with subject(tiny) as s:
        s.run.browse()
        s.click("C++")
        s.answer("x")
    figures, text = report(tiny)
    assert ("The study has one source" in text) == (len(sources) == 1)
    assert figures["paper"][0]["sources"]["HUM"]["share_selected"] == 0.25


def test_namesakes_are_two_people_until_linked(tiny):
    first, second = answering(tiny, "S1", "x"), answering(tiny, "s01", "x")
    figures, text = report(tiny)
    assert figures["overview"]["subjects"] == 2
    assert "More than one run has the id" in text
    decide(tiny, second, Verdict.LINK, "the same student", first)
    assert report(tiny)[0]["overview"]["subjects"] == 1


def test_users_text_stays_text(tmp_path):
    question = Question(id=HOSTILE, question=HOSTILE)
    condition = Condition(name=HOSTILE, sources=["HUM", "HS"])
    before = [Item(id="age", text=HOSTILE)]
    study = tiny_study(tmp_path, [question], conditions=[condition], before=before)
    with subject(study, HOSTILE) as s:
        s.search(HOSTILE)
        s.answer(HOSTILE)
    assert report(study)[1].count(HOSTILE) >= 8


def test_the_command_writes_json_and_names_an_unreadable_log(esbi, tiny, tmp_path):
    answering(tiny, "P1", "x", mode=Mode.PILOT)
    (tiny.logs_folder / "junk.sqlite").write_bytes(b"junk" * 100)
    result = esbi(
        "report", tiny.folder, "--out", tmp_path / "r.JSON", "--include", "pilot,training"
    )
    figures, text = report(tiny, include=["pilot", "training"])
    assert json.loads((tmp_path / "r.JSON").read_text("utf-8")) == figures
    assert figures["runs"] == 1
    assert "junk.sqlite" in result.stderr
    assert "junk.sqlite" in text
