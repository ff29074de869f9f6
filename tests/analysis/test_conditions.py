import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from esbi.analysis.figures.comparisons import MEASURES
from esbi.analysis.stats.classical import holm
from esbi.core.protocol import Condition, Item, Question
from esbi.study.grades import AnswerKey, save_marks
from tests.analysis.driving import answering, report, rows, subject, tables
from tests.tiny import QUESTIONS, tiny_study

CONDITIONS = [Condition(name="a", sources=["HUM"]), Condition(name="b", sources=["HS"])]
FOUR = [QUESTIONS[0].model_copy(update={"id": f"q{n}", "question": f"Why {n}?"}) for n in range(4)]


@pytest.mark.parametrize("design", ["between", "within"])
def test_conditions_have_their_own_pools_and_are_compared(tmp_path, design):
    conditions = [Condition(name="a", sources=["HUM"]), Condition(name="b", sources=["HS", "TT"])]
    study = tiny_study(tmp_path, FOUR, conditions=conditions, design=design)
    rng, seconds = np.random.default_rng(0), {"a": [], "b": []}
    for number in range(1, 13):
        with subject(study, f"S{number}") as s:
            for _ in FOUR:
                condition = s.run.state.block.condition
                seconds[condition].append(rng.normal(60 if condition == "a" else 30, 5) + number)
                s.search("nerve")
                s.click("nerve cell")
                s.wait(seconds[condition][-1])
                s.answer("x", int(rng.integers(1, 6)))
    figures, text = report(study)
    pools = [(p["condition"], p["pool"], list(p["sources"])) for p in figures["paper"]]
    assert pools == [("a", 5, ["HUM"]), ("b", 7, ["HS", "TT"])]
    reasons = {pair: odds["reason"] for pair, odds in figures["preference"].items()}
    assert "No condition shows both" in reasons["HS:HUM"]
    assert "No condition shows both" not in reasons["HS:TT"]

    a, (test,) = figures["conditions"]["groups"]["a"], figures["conditions"]["tests"]
    estimate = a["estimates"]["seconds"]
    assert (estimate["subjects"], estimate["attempts"]) == (6 if design == "between" else 12, 24)
    assert estimate["low"] < np.mean(seconds["a"]) == approx(estimate["mean"]) != estimate["high"]
    assert test["seconds"]["low"] < 30 < test["seconds"]["high"] and test["seconds"]["d"] > 3
    made = [test[measure] for measure in MEASURES if "p" in test[measure]]
    assert [each["p_corrected"] for each in made] == holm([each["p"] for each in made])
    summary = text[: text.index("Which terms were chosen?")]
    assert re.search(r"A: a B: b .* Seconds to an answer \d+ \d+ A > B", summary)
    assert re.search(r"Difficulty rating \(1 is very easy\) \S+ \S+ no ", summary)
    assert f"compared {design} subjects" in text


def test_drop_outs_and_runs_ended_early_are_not_compared(tmp_path):
    study = tiny_study(tmp_path, conditions=CONDITIONS)
    for name in ("S1", "S2", "S3", "S4"):
        answering(study, name, "x", "x", "x")
    answering(study, "S5", "x")
    with subject(study, "S7") as s:
        s.answer("x")
        s.run.end()
    with subject(study, "S6", training=True):
        pass
    figures, text = report(study)
    groups = figures["conditions"]["groups"].values()
    assert [(g["subjects"], g["unfinished"], g["answers"]) for g in groups] == [
        (2, 2, 3),
        (2, 1, 3),
    ]
    assert re.search(r"terms of HUM \d 2 b a searchable list of the terms of HS \d 1 ", text)


def test_a_subject_who_answers_nothing_in_time_counts_in_their_condition(tmp_path):
    study = tiny_study(tmp_path, conditions=CONDITIONS, minutes=1)
    answering(study, "S1", "x", "x", "x")
    with subject(study, "S3") as s:
        s.wait(61)
        s.run.tick()
    group = report(study)[0]["conditions"]["groups"]["a"]
    assert (group["subjects"], group["answers"], group["answered"]) == (2, 1.5, 1)
    assert group["estimates"]["answers"]["mean"] == approx(1.5)


def test_a_last_question_that_had_all_its_time_counts_as_unanswered(tmp_path):
    study = tiny_study(tmp_path, QUESTIONS[:2], conditions=CONDITIONS, question_seconds=30)
    with subject(study) as s:
        s.answer("x")
        s.wait(31)
        s.run.tick()
    assert report(study)[0]["conditions"]["groups"]["a"]["answered"] == 0.5


def test_early_and_late_are_halves_of_each_block(tmp_path):
    study = tiny_study(tmp_path, FOUR, conditions=CONDITIONS, design="within")
    for name in ("S1", "S3"):
        with subject(study, name) as s:
            for _ in FOUR:
                s.answer("x", 1 if s.run.state.block.condition == "a" else 5)
    assert [half["rating"] for half in report(study)[0]["early_late"]["groups"].values()] == [3, 3]


def test_questionnaires_are_compared_between_conditions(tmp_path):
    after = [Item(id=name, text=f"How {name}?") for name in ("easy", "fun")]
    study = tiny_study(tmp_path, QUESTIONS[:1], conditions=CONDITIONS, after=after)
    for number, point in enumerate(["5", "1", "4", "2", "5", ""], 1):
        with subject(study, f"S{number}") as s:
            s.answer("x")
            s.run.fill_in({"easy": point, "fun": str(number // 2 + 1)})
    figures, text = report(study)
    item, _ = figures["questionnaires"]
    assert item["conditions"]["b"]["counts"] == {"1": 1, "2": 1}
    expected = stats.ttest_ind([5, 4, 5], [1, 2], equal_var=False).pvalue
    test = item["tests"][0]["mean"]
    assert (test["p"], test["p_corrected"]) == approx((expected, 2 * expected))
    assert "1.50 (1.00 to 5.00)" in text and "How easy? “a” against “b” 3.17 (" in text


def test_no_table_of_sources_pools_conditions(tmp_path):
    """HUM does better than HS where they compete, and badly where subjects have nothing else."""
    conditions = [Condition(name="both", sources=["HUM", "HS"]), CONDITIONS[0]]
    study = tiny_study(tmp_path, QUESTIONS[1:2], conditions=conditions)
    for name, terms in (("S1", ["law of advantage", "law", "cell"]), ("S2", ["C++", "AIDS"] * 2)):
        with subject(study, name) as s:
            s.search("zebra" if name == "S2" else "law")
            for term in terms:
                s.search(term)
                s.wait(1)
                s.click(term)
                s.run.open_context(0)
            s.answer("x")
        save_marks(study, "Ann", {AnswerKey(s.id, "q2"): 1 if name == "S1" else 3})
    figures, text = report(study)
    useful = figures["usefulness"]
    assert [useful["sources"][source]["reached_answer"] for source in ("HUM", "HS")] == [1, 0.5]
    assert useful["conditions"]["a"]["sources"]["HUM"]["reached_answer"] == 0
    assert figures["accuracy"]["sources"]["HUM"] == {"1": 1, "2": 0, "3": 0}
    searches = figures["searches"]["conditions"]
    assert [searches[name]["found_nothing"] for name in ("both", "a")] == [0, 1]
    assert (figures["model"]["one_source_clicks"], figures["model"]["search_clicks"]) == (4, 3)
    for title in ("Clicks that led to the answer", "Time to answer", "by the grade of the answer"):
        assert text.count(f"{title}, in the condition") == 2


def test_an_answer_from_a_listed_sentence_reaches_the_answer(tmp_path):
    question = Question(id="q", question="What do red cells carry?", pages="2")
    study = tiny_study(tmp_path, [question])

    def attempt(name, answer, shown=None, then=""):
        with subject(study, name) as s:
            s.search("cell")
            s.click("cell", head=True)
            if shown:
                s.run.show_contexts(*shown)
            if then:
                s.click(then)
            s.wait(9)
            s.answer(answer)

    attempt("on screen", "O2", (0, 2))
    attempt("an old log", "O2")
    attempt("in its words", "they carry oxygen", (0, 2), then="cell")
    attempt("moved on", "no idea", (0, 2), then="cell")
    attempt("below the screen", "O2", (0, 1))
    attempt("gave up", "", (0, 2))
    found = tables(study)
    reached = {name for name, yes in rows(found["answers"], "subject", "reached_answer") if yes}
    assert reached == {"on screen", "an old log", "in its words"}
    assert found["clicks"]["found_in_list"].sum() == found["clicks"]["reached_answer"].sum() == 3
    assert not found["answers"]["opened_answer"].any()
