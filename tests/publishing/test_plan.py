import json
import re

import lxml.html
import pytest
from pytest import approx
from typer.testing import CliRunner

from esbi import api
from esbi.books.fingerprint import is_current
from esbi.cli.main import app
from esbi.core.errors import StudyError
from esbi.run.messages import Messages
from esbi.run.roster import read_roster
from esbi.study.decisions import Verdict, decide
from esbi.study.folder import Study
from esbi.study.questions import write_questions
from esbi.workflows.check import check_study
from esbi.workflows.plan import freeze_plan, write_plan
from esbi.workflows.runs import flags, with_rules
from tests.analysis.driving import command, report, tables
from tests.publishing.studies import AWKWARD, QUESTIONS, declare, take_part, three_interfaces
from tests.stations import up_to_date


def text_of(path):
    page = lxml.html.parse(path).getroot()
    assert not page.xpath("//script | //*[@src]")
    return " ".join(" ".join(page.body.itertext()).split())


def edited(study, **tables):
    settings = study.settings.model_dump()
    for name, values in tables.items():
        settings[name] |= values
    return study.saved_with(type(study.settings).model_validate(settings))


def test_the_document_has_all_that_a_board_asks_for(tmp_path):
    plan = {"hypothesis": "<script>Lists</script> win.", "outcome": "Ease", "subjects": 36}
    study = three_interfaces(tmp_path, **plan, exclude={"failed_checks": 2})
    own = {"consent_statements": ["I am willing."], "messages": {"give_up": "Pass"}}
    study = edited(study, protocol=own, source_notes={"hum": "By a model.\nPrompt: index it."})
    assert is_current(study)
    command("plan", study.folder)
    text = text_of(study.folder / "plan.html")
    for words in (
        "This plan has not been frozen",
        "<script>Lists</script> win.",
        "How easy was it?: every pair of conditions. Its analysis A paired t-test is used.",
        "36 subjects",
        "fails 2 attention checks or more",
        "NA the index of HUM, laid out as a book prints it 20",
        "min_frequency = 2",
        "How HUM was made By a model. Prompt: index it.",
        "☐ I am willing.",
        "searching its text",
        "Only those who answer “Yes” may go on",
        "give_up Pass",
        "Nothing is stored until a subject consents",
        *(question.question for question in QUESTIONS),
        *(" ".join(each.split()) for each in Messages(own["messages"]).all.values()),
    ):
        assert words in text
    assert "id at the recruiting platform" not in text
    write_plan(edited(study, plan={"front_end": "browser"}))
    assert "id at the recruiting platform" in text_of(study.folder / "plan.html")


@pytest.mark.parametrize(
    ("plan", "problem"),
    [
        ({}, "needs a primary outcome"),
        ({"outcome": "speed"}, "not an outcome.*Choose from preference, correct"),
        ({"outcome": "check"}, "not an outcome"),
        ({"outcome": "correct", "compare": ["NA", "HUM"]}, "“HUM”, which is not a condition"),
        ({"outcome": "preference", "compare": ["HUM", "TT"]}, "two sources in one list"),
        ({"outcome": "correct", "exclude": {"failed_checks": 4}}, "the 3 attention checks"),
    ],
)
def test_a_plan_that_cannot_be_followed_is_not_frozen(tmp_path, plan, problem):
    with pytest.raises(StudyError, match=f"(?s){problem}"):
        freeze_plan(three_interfaces(tmp_path, **plan))
    assert not list(tmp_path.rglob("plan*"))


def test_freezing_records_digest_and_date_once(tmp_path, esbi):
    study = three_interfaces(tmp_path, outcome="correct", subjects=6)
    utc, digest = esbi("plan", study.folder, "--freeze").stdout.split()
    frozen = freeze_plan(study).frozen
    assert (frozen.utc, frozen.digest, len(digest)) == (utc, digest, 64)
    assert f"Frozen on {utc[:10]}" in text_of(frozen.document) and digest in text_of(
        frozen.document
    )
    assert api.plan(study, tmp_path / "again.html").read_bytes() == frozen.document.read_bytes()
    content = json.loads(frozen.file.read_text("utf-8"))
    frozen.file.write_text(json.dumps(content | {"frozen": "2020-01-01T00:00:00.000+00:00"}))
    with pytest.raises(StudyError, match="edited after it was frozen"):
        report(study)


def test_the_report_leads_with_the_declared_outcome(finished):
    figures, text = report(finished)
    (test,) = figures["primary"]["tests"]
    assert (test["first"], test["second"], test["p_corrected"]) == ("=text", "NA", test["p"])
    assert test["low"] < -20 < test["high"] < 0
    assert text.index("Lower in “=text” than in “NA”") < text.index("Share of attempts correct")
    assert "The plan was never frozen" in text


def test_the_rules_are_applied_everywhere_and_can_be_overruled(tmp_path):
    rules = {"failed_checks": 3, "unfinished": True, "least_seconds": 10, "least_answers": 2}
    study = three_interfaces(tmp_path, exclude=rules)
    ways = [{}, {"check": "5"}, {"adult": "No"}, {"pace": 0.1}, {"questions": 4}]
    runs = [take_part(study, number, **way) for number, way in enumerate(ways, 1)]
    assert list(tables(study)["runs"]["run"]) == runs[:1]
    assert list(tables(study, include=["excluded"])["runs"]["exclusion"]) == [
        "",
        "By rule: failed attention checks.",
        "Screened out.",
        "By rule: too fast.",
        "By rule: did not finish.",
    ]
    decide(study, runs[3], Verdict.INCLUDE, "Knows the book well.")
    figures, text = report(study)
    assert (figures["flow"]["began"], figures["flow"]["analysed"]) == (5, 2)
    assert "Consented: 5 Screened out: 1 Passed screening: 4" in text
    assert "Excluded by rule: failed attention checks: 1" in text
    few = tables(declare(study, exclude={"least_answers": 5}), include=["excluded"])["runs"]
    assert list(few["exclusion"])[-1] == "By rule: too few answers."


def test_every_later_change_is_listed_and_the_plan_still_followed(tmp_path):
    study = three_interfaces(tmp_path, outcome="gave_up", subjects=3)
    freeze_plan(study)
    # Before the first run another plan may take its place.
    first = freeze_plan(study := declare(study, outcome="correct", subjects=3)).frozen
    runs = [take_part(study, number, check="5") for number in (1, 2, 3)]
    figures, text = report(study)
    assert figures["plan"]["changes"] == [] and figures["plan"]["frozen"]["digest"] == first.digest
    assert "before any real run. Nothing has changed since." in text

    study = declare(study, outcome="rating", subjects=3, exclude={"failed_checks": 1})
    assert "The report follows the plan that was frozen" in " ".join(freeze_plan(study).notices)
    study = edited(study, plan={"subjects": 9}, protocol={"minutes": 50}, analysis={"seen_ms": 100})
    changed = {"question": "Who measured the current?"}, {"pages": "2"}
    questions = [q.model_copy(update=new) for q, new in zip(QUESTIONS, changed, strict=False)]
    write_questions(study.questions_file, [*questions, *QUESTIONS[2:]])
    take_part(study, 4), take_part(study, 5)
    decide(study, runs[0], Verdict.EXCLUDE, "Fire alarm.")
    figures, text = report(study, conditions=[AWKWARD, "NA"])
    assert (figures["primary"]["outcome"], figures["runs"]) == ("correct", 4)
    listed = " ".join(change["what"] for change in figures["plan"]["changes"])
    for words in (
        "frozen again after 3 real runs",
        "plan.outcome went from “correct” to “rating”",
        "plan.exclude.failed_checks went from 0 to 1",
        "plan.subjects went from 3 to 9",
        "protocol.minutes went from 60 to 50",
        "Who measured the current?",
        "The pages of 02 went from “1” to “2”",
        "analysis.seen_ms went from 250 to 100",
        "“Zelda 1” was excluded by the experimenter: Fire alarm.",
        "only these conditions",
        "The plan was for 3 subjects, and this report has 4",
    ):
        assert words in listed and words in text


def test_a_plan_frozen_late_says_so(tmp_path):
    study = three_interfaces(tmp_path, outcome="correct")
    take_part(study, 1)
    assert "after 1 real run had begun" in text_of(freeze_plan(study).file)
    assert "after 1 real run had begun" in report(study)[1]


def test_a_declared_preference_is_given_in_its_own_direction(preferring):
    plan = preferring.settings.plan.model_copy(
        update={"outcome": "preference", "compare": ["hs", "HUM"]}
    )
    study = Study(preferring.folder, preferring.settings.model_copy(update={"plan": plan}))
    figures, text = report(study, include=["simulated"])
    (test,), odds = figures["primary"]["tests"], figures["preference"]["HS:HUM"]
    assert [test[key] for key in ("estimate", "low", "high")] == approx(
        [odds[key] for key in ("odds", "low", "high")]
    )
    assert re.search(
        r"“HS” was chosen less than “HUM”: odds 0\.\d+ \(.*?\)\. With length held equal", text
    )
    assert "HUM was preferred to HS" not in text and "HUM was preferred to TT" in text


def test_a_note_for_no_source_is_named(tiny):
    study = up_to_date(edited(tiny, source_notes={"LMM": "A model."}))
    assert "the note for “LMM”" in command("plan", study.folder)


def test_the_list_of_runs_shows_what_the_frozen_rules_exclude(tmp_path):
    rules = {"failed_checks": 1, "least_answers": 5}
    plan = freeze_plan(study := three_interfaces(tmp_path, outcome="correct", exclude=rules)).frozen
    ways = [{}, {"check": "5"}, {"questions": 2}, {"check": "5"}]
    runs = [take_part(study, number, **way) for number, way in enumerate(ways, 1)]
    decide(study := declare(study), runs[3], Verdict.INCLUDE, "Misread the check.")
    roster = with_rules(study, read_roster(study))
    assert [flags(roster, entry) for entry in roster.runs] == [
        [],
        ["excluded", "by rule: failed attention checks"],
        ["excluded", "by rule: too few answers (so far)"],
        [],
    ]
    printed = CliRunner().invoke(app, ["runs", str(study.folder)]).stdout
    assert "excluded; by rule: failed attention checks" in printed
    assert list(tables(study)["runs"]["run"]) == [runs[0], runs[3]]
    plan.file.write_text("{}")
    assert "rules are not shown" in with_rules(study, read_roster(study)).notices[0]


def test_check_warns_of_a_plan_that_is_unsound_or_not_frozen(tmp_path):
    def warnings(study):
        return " ".join(each.message for each in check_study(up_to_date(study)))

    study = three_interfaces(tmp_path)
    assert "plan" not in warnings(study)
    assert "not an outcome of this study" in warnings(declare(study, outcome="luck"))
    assert "3 attention checks" in warnings(declare(study, exclude={"failed_checks": 4}))
    study = declare(study, outcome="correct")
    assert "The plan is not frozen" in warnings(study)
    freeze_plan(study)
    assert "plan" not in warnings(study)
