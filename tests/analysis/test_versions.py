from dataclasses import replace

import pytest

from esbi.analysis.versions import version_changes
from esbi.core.errors import EsbiError
from esbi.core.events import FrontEnd
from esbi.core.protocol import Condition, Protocol, Question
from esbi.run.version import make_version
from esbi.study.questions import write_questions
from esbi.workflows.grades import Grading
from tests.analysis.driving import answering, command, report, rows, subject, tables
from tests.tiny import QUESTIONS, TERMS, publish, tiny_build, tiny_study


def reword(study, text):
    write_questions(
        study.questions_file, [QUESTIONS[0].model_copy(update={"question": text}), *QUESTIONS[1:]]
    )


def with_protocol(study, **changes):
    protocol = study.settings.protocol.model_copy(update=changes)
    return study.saved_with(study.settings.model_copy(update={"protocol": protocol}))


def attempts(study, **filters):
    return {each["id"]: each["attempts"] for each in report(study, **filters)[0]["questions"]}


def test_a_space_does_not_split_a_study_and_each_version_is_a_check(tiny):
    for number in range(6):
        if number == 3:
            reword(tiny, "What does a  nerve cell carry?")
        with subject(tiny, f"S{number}") as s:
            for term in ["nerve cell", "red cell", "cell"] * 3:
                s.search("cell")
                s.wait(1)
                s.click(term)
            s.answer("x")
    figures, text = report(tiny)
    assert (figures["overview"]["runs"], figures["other_versions"]) == (6, [])
    assert [(each["number"], each["runs"]) for each in figures["versions"]] == [(1, 3), (2, 3)]
    assert "The wording of q1 changed only in spaces" in figures["notices"][0]
    assert figures["model"]["choices"] == 54
    assert [model["choices"] for model in figures["by_version"].values()] == [27, 27]
    assert "Versions 1, 2" in text and "What differed between the versions" in text
    assert len(Grading(tiny, "Ann").questions) == 1


def test_sorting_a_file_that_has_no_ids_keeps_each_question_itself(tiny):
    answering(tiny, "S1", "signals")
    texts = sorted(question.question for question in QUESTIONS)
    tiny.questions_file.write_text("\n".join(["question", *texts]))
    answering(tiny, "S2", "oxygen", "signals", "advantage")
    figures, _ = report(tiny)
    assert [(q["id"], q["text"]) for q in figures["questions"]] == [
        (q.id, q.question) for q in QUESTIONS
    ]
    assert figures["versions"][1]["changes"] == [
        "The questions stand in another order in their file.",
        "Ids changed (q3 became q1, q1 became q2, q2 became q3);"
        " results use each question's first id.",
    ]
    found = tables(tiny, questions="q1")
    assert rows(found["answers"], "question", "answer") == [("q1", "signals"), ("q2", "signals")]
    assert set(found["questions"]["analysed_as"]) == {"q1"}


@pytest.mark.parametrize(
    ("text", "option", "before", "after"),
    [
        ("What does a nerve cell not carry?", "--different", {"q1": 2}, {"q1": 1, "q1 (v2)": 1}),
        ("Name the cargo of a neuron.", "--same", {"q1": 1, "q1 (v2)": 1}, {"q1": 2}),
    ],
)
def test_a_reworded_question_is_what_the_experimenter_says(tiny, text, option, before, after):
    answering(tiny, "S1", "x")
    reword(tiny, text)
    answering(tiny, "S2", "x")
    assert attempts(tiny) == before | {"q2": 2}
    assert f"carry?” to “{text}”" in report(tiny)[1] and "Reworded between" in report(tiny)[1]
    command("versions", tiny.folder, option, "Q1")
    assert attempts(tiny) == after | {"q2": 2}
    assert "as the experimenter decided" in report(tiny)[1]
    assert "Reworded between" not in report(tiny)[1]
    with pytest.raises(EsbiError, match="“q2” was not reworded"):
        command("versions", tiny.folder, option, "q2")


def test_corrected_terms_and_settings_are_pooled_and_named(tiny):
    for name, terms in (("S1", TERMS[:-1]), ("S2", TERMS[1:])):
        publish(tiny, tiny_build(terms))
        with subject(tiny, name) as s:
            s.search("law")
            s.click("law of advantage")
        tiny = with_protocol(tiny, minutes=45, training_question="Find a law.")
    figures, _ = report(tiny)
    assert (figures["paper"][0]["pool"], figures["paper"][0]["selected"]) == (11, 1)
    minutes, training, *terms = figures["versions"][1]["changes"]
    assert minutes == "protocol.minutes went from 60 to 45." and "“Find a law.”" in training
    assert terms == ["1 term added: “AIDS”.", "1 term removed: “cell”."]


def test_other_conditions_sources_or_books_stay_apart_and_several_can_be_chosen(tiny):
    answering(tiny, "S1", "x")
    answering(with_protocol(tiny, minutes=5), "S2", "x")
    answering(with_protocol(tiny, conditions=[Condition(name="a", sources=["HS"])]), "S3", "x")
    publish(tiny, replace(tiny_build(TERMS[:1]), sources=["HS"]))
    answering(tiny, "S4", "x")
    build = tiny_build()
    publish(tiny, replace(build, book=replace(build.book, text=build.book.text[::-1])))
    answering(tiny, "S5", "x")

    def parts(**filters):
        figures, _ = report(tiny, **filters)
        return [[v["number"] for v in p["versions"]] for p in (figures, *figures["other_versions"])]

    assert parts() == [[1, 2], [5], [4], [3]]
    assert "other conditions or other sources or another book" in report(tiny)[1]
    assert parts(version="2, 1") == parts(version=[1, "2"]) == [[1, 2]]
    assert parts(version=3) == [[3]]
    assert "on 3 runs" in command(
        "report", tiny.folder, "--out", tiny.folder / "r.json", "--version=1,2", "--version=4"
    )


def test_a_question_added_later_is_named(tmp_path):
    study = tiny_study(tmp_path, QUESTIONS[:1])
    answering(study, "S1", "x")
    write_questions(study.questions_file, [QUESTIONS[0], Question(id="new", question="Why?")])
    answering(study, "S2", "x", "x")
    assert report(study)[0]["versions"][1]["changes"] == ["Questions added: new."]


def test_a_long_text_s_change_is_quoted_only_while_it_is_small():
    def met(front_end=FrontEnd.WINDOW, **protocol):
        return make_version(Protocol(**protocol), QUESTIONS, tiny_build(), front_end)

    consent = (window := met()).protocol.consent
    (sentence,) = version_changes(window, met(consent=f"{consent} Thanks."))
    assert sentence == "In protocol.consent, nothing became “Thanks.”."
    (sentence,) = version_changes(window, met(consent=consent.replace("you", "we")))
    assert sentence == "The text of protocol.consent was reworded."
    changes = version_changes(window, met(FrontEnd.BROWSER))
    assert changes and all("for the window and the browser" in each for each in changes)
