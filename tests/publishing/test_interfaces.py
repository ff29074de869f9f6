import pytest
from pytest import approx
from scipy import stats

from esbi.study.analysis_settings import AnalysisSettings
from esbi.study.folder import Study
from tests.analysis.driving import report, rows, subject, tables
from tests.illustrated import FULLTEXT
from tests.publishing.studies import AWKWARD, take_part, three_interfaces
from tests.tiny import tiny_study


def test_the_tables_have_each_interfaces_actions(finished):
    found = tables(finished, subjects=["Zelda 1"])
    counts = found["answers"].drop_duplicates("interface").sort_values("interface")
    assert rows(counts, "interface", "searches", "clicks", "contexts", "reached_answer") == [
        ("fulltext", 3, 0, 1, True),
        ("printed", 0, 2, 1, True),
        ("terms", 3, 1, 1, True),
    ]
    assert rows(found["links"], "kind", "entry", "text", "reached_answer")[:2] == [
        ("reference", "Axon", "Cell", False),
        ("locator", "Cell: parts of", "1", True),
    ]
    assert rows(found["text_searches"], "text", "found", "spellings", "seen", "opened")[:3] == [
        ("Quist", 0, "", 0, 0),
        ("oxigen", 0, "oxygen", 0, 0),
        ("nerve", 1, "", 1, 1),
    ]
    opened = found["contexts"].groupby("condition")["click"].agg(set)
    assert opened["NA"] < set(found["links"]["click"])
    assert opened["=text"] < set(found["text_searches"]["search"])
    checks = found["questionnaires"].query("item == 'check'")
    assert sorted(rows(checks, "condition", "right")) == [
        (n, True) for n in (AWKWARD, "=text", "NA")
    ]


def test_an_answer_from_a_snippet_counts_as_reached(tmp_path):
    study = tiny_study(tmp_path, conditions=FULLTEXT)
    with subject(study) as s:
        for text in ("nerve", "nerve"):
            s.search(text)
            s.run.show_contexts(0, 0)
            s.answer("signals")
    assert rows(tables(study)["answers"], "reached_answer", "opened_answer")[:2] == [
        (True, False),
        (False, False),
    ]
    assert "Searched for and not found" in report(study)[1]


def test_conditions_are_compared_on_accuracy_time_and_giving_up(finished):
    figures, text = report(finished)
    answers = tables(finished)["answers"]
    for name, group in figures["conditions"]["groups"].items():
        own = answers[answers["condition"] == name]
        right = (own["grade"] == 1).fillna(False)
        assert group["correct"] == approx(right.mean())
        assert group["gave_up"] == approx((own["outcome"] == "gave_up").mean())
        assert group["seconds_to_correct"] == approx(
            own[right].groupby("run")["seconds"].mean().mean()
        )
    tests = {(t["first"], t["second"]): t for t in figures["conditions"]["tests"]}
    assert tests[AWKWARD, "NA"]["seconds_to_correct"]["p_corrected"] < 0.001
    assert tests[AWKWARD, "=text"]["seconds_to_correct"]["p"] > 0.05
    assert figures["conditions"]["groups"]["NA"]["searches"] is None
    assert "a search of the full text" in text


def test_partly_accurate_answers_can_count_as_correct(tmp_path):
    study = three_interfaces(tmp_path)
    take_part(study, 1), take_part(study, 2)
    lenient = study.settings.model_copy(update={"analysis": AnalysisSettings(correct_grade=2)})
    groups = report(Study(study.folder, lenient))[0]["conditions"]["groups"].values()
    grades = tables(study)["answers"]["grade"]
    assert sum(6 * group["correct"] for group in groups) == approx((grades <= 2).sum())
    assert (grades == 2).any()


@pytest.mark.parametrize("graded", [0, 3])
def test_accuracy_waits_for_every_grade(tmp_path, graded):
    study = three_interfaces(tmp_path, outcome="correct")
    for number in range(4):
        take_part(study, number + 1, grader="Ann" * (number < graded))
    figures, text = report(study)
    assert all(group["correct"] is None for group in figures["conditions"]["groups"].values())
    assert all("not yet graded" in test["reason"] for test in figures["primary"]["tests"])
    assert "not yet graded" in text[: text.index("Who took part")]


def test_a_scale_after_each_block_is_compared_within_subjects(finished):
    figures, text = report(finished)
    items = {item["item"]: item for item in figures["questionnaires"]}
    given = tables(finished)["questionnaires"].query("item == 'ease'")
    ease = given.pivot(index="run", columns="condition", values="response").astype(float)
    test, expected = items["ease"]["tests"][0]["mean"], stats.ttest_rel(ease[AWKWARD], ease["NA"])
    # No question suits a condition here, so little is added to the t-test's error.
    assert [test["low"], test["high"]] == approx(expected.confidence_interval(), abs=0.02)
    assert (items["check"]["tests"], items["check"]["right"]) == ([], 1)
    assert items["uses"]["counts"] == {"Index": 12, "Search": 12}
    assert "How easy was it?" in text[: text.index("Who took part")]
