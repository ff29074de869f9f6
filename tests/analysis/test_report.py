import json
import re

import lxml.html
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from esbi.analysis.figures import study_figures
from esbi.analysis.figures.paper import WordMatcher
from esbi.analysis.report import render
from esbi.analysis.selection import Filters
from esbi.core.events import Mode
from esbi.core.protocol import Condition, Item, Question
from esbi.search.query import Query
from esbi.search.term_search import TermSearch
from esbi.study.decisions import Verdict, decide
from esbi.study.grades import AnswerKey, save_marks
from tests.analysis.driving import answering, subject
from tests.tiny import QUESTIONS, TERMS, publish, tiny_build, tiny_study

HOSTILE = "<script>alert(1)</script> $x$"


def report(study, **filters):
    """The figures and the page's text, checked for what every report must be."""
    figures = json.loads(json.dumps(study_figures(study, Filters(**filters)), allow_nan=False))
    page = lxml.html.fromstring(render(figures))
    assert not page.xpath("//script | //*[@src] | //link | //a[not(starts-with(@href, '#'))]")
    assert all(f.xpath("figcaption/p")[0].text.endswith(".") for f in page.iter("figure"))
    text = " ".join(" ".join(page.body.itertext()).split())
    assert not re.search(r"\b(nan|none|inf|null)\b|<NA>", text, re.I)
    return figures, text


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
    assert figures["early_late"]["tests"][0]["seconds"]["p"] < 0.001
    accuracy = figures["accuracy"]
    table = [list(counts.values()) for counts in accuracy["sources"].values()]
    expected = stats.chi2_contingency(table, lambda_="log-likelihood")
    assert accuracy["test"]["p"] == approx(expected.pvalue)
    assert (accuracy["grades"], accuracy["agreement"]["alpha"]) == ({"1": 8, "2": 8, "3": 8}, 1)
    assert "simulated" not in text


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
    return WordMatcher(tiny_build()), TermSearch(tiny_build())


@given(
    st.sampled_from(["cell", "cells", "c++", "c", "a", "ampere", "of", "la", "+"]), st.booleans()
)
def test_a_search_words_terms_are_those_that_a_search_finds(finders, word, substring):
    matcher, index = finders
    assert list(matcher.matching(word, substring)) == list(index.search(Query(word, substring)))


@pytest.mark.parametrize(
    ("design", "test"), [("between", stats.ttest_ind), ("within", stats.ttest_rel)]
)
def test_conditions_have_their_own_pools_and_are_compared(tmp_path, design, test):
    conditions = [Condition(name="a", sources=["HUM"]), Condition(name="b", sources=["HS", "TT"])]
    study = tiny_study(tmp_path, QUESTIONS[:2], conditions=conditions, design=design)
    seconds = {"a": {}, "b": {}}
    for number in range(1, 7):
        with subject(study, f"S{number}") as s:
            for _ in range(2):
                condition = s.run.state.block.condition
                seconds[condition][number] = number ** (2 if condition == "a" else 1)
                s.search("nerve")
                s.click("nerve cell")
                s.wait(seconds[condition][number])
                s.answer("x")
    figures, text = report(study)
    pools = [(p["condition"], p["pool"], list(p["sources"])) for p in figures["paper"]]
    assert pools == [("a", 5, ["HUM"]), ("b", 7, ["HS", "TT"])]
    options = {"equal_var": False} if design == "between" else {}
    expected = test(*(list(each.values()) for each in seconds.values()), **options)
    assert figures["conditions"]["tests"][0]["seconds"]["p"] == approx(expected.pvalue)
    assert f"compared {design} subjects" in text
    reasons = {pair: odds["reason"] for pair, odds in figures["preference"].items()}
    assert "No condition shows both" in reasons["HS:HUM"]
    assert "No condition shows both" not in reasons["HS:TT"]


CONDITIONS = [Condition(name="a", sources=["HUM"]), Condition(name="b", sources=["HS"])]


def test_a_subject_who_answers_nothing_in_time_counts_in_their_condition(tmp_path):
    study = tiny_study(tmp_path, conditions=CONDITIONS, minutes=1)
    answering(study, "S1", "x", "x")
    with subject(study, "S3") as s:
        s.wait(61)
        s.run.tick()
    group = report(study)[0]["conditions"]["groups"]["a"]
    assert (group["subjects"], group["answers"], group["answered"]) == (2, 1, 1)


def test_a_last_question_that_had_all_its_time_counts_as_unanswered(tmp_path):
    study = tiny_study(tmp_path, QUESTIONS[:2], conditions=CONDITIONS, question_seconds=30)
    with subject(study) as s:
        s.answer("x")
        s.wait(31)
        s.run.tick()
    assert report(study)[0]["conditions"]["groups"]["a"]["answered"] == 0.5


def test_questionnaires_are_compared_between_conditions(tmp_path):
    after = [Item(id="ease", text="How easy?", kind="scale", required=False)]
    study = tiny_study(tmp_path, QUESTIONS[:1], conditions=CONDITIONS, after=after)
    for number, point in enumerate(["5", "1", "4", "2", "5", ""], 1):
        with subject(study, f"S{number}") as s:
            s.answer("x")
            s.run.fill_in({"ease": point})
    figures, text = report(study)
    (item,) = figures["questionnaires"]
    assert item["conditions"]["b"] == {"responses": 2, "mean": 1.5, "counts": {"1": 1, "2": 1}}
    expected = stats.ttest_ind([5, 4, 5], [1, 2], equal_var=False)
    assert item["tests"][0]["mean"]["p"] == approx(expected.pvalue)
    assert "“How easy?”: 4.67 for “a” against 1.50 for “b”" in text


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


def test_versions_are_reported_apart(tiny):
    answering(tiny, "S1", "x")
    answering(tiny, "S2", "x")
    publish(tiny, tiny_build(TERMS[:5]))
    answering(tiny, "S3", "x")
    figures, text = report(tiny)
    both = figures, *figures["other_versions"]
    found = [(v["version"]["number"], v["overview"]["runs"], v["paper"][0]["pool"]) for v in both]
    assert found == [(1, 2, 11), (2, 1, 5)]
    assert "The main figures are those of version 1" in text
    chosen, _ = report(tiny, version=both[1]["version"]["id"])
    assert (chosen["paper"][0]["pool"], chosen["other_versions"]) == (5, [])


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
