import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbi.analysis.dictionary import TABLES
from esbi.analysis.exposure import Exposure
from esbi.analysis.selection import Filters, select
from esbi.analysis.tables import Reader
from esbi.core.errors import StudyError
from esbi.core.events import Mode
from esbi.core.protocol import Condition, Item
from esbi.study.decisions import Verdict, decide
from esbi.study.questions import write_questions
from tests.analysis.driving import answering, rows, subject, tables
from tests.tiny import QUESTIONS, TERMS, publish, tiny_build, tiny_study

CONDITIONS = [
    Condition(name="index", sources=["HUM"]),
    Condition(name="auto", sources=["HS", "TT"]),
]


@pytest.fixture
def one_question(tiny):
    with subject(tiny) as s:
        s.search("zebra")
        s.wait(2)
        s.search("cell", shown=(0, 1))
        s.wait(0.1)
        s.run.show_rows(1, 3)
        s.wait(1)
        s.click("nerve cell")
        s.wait(1)
        s.run.open_context(1)
        s.wait(4)
        s.run.turn_page(1)
        s.wait(3)
        s.run.back()
        s.run.pause()
        s.wait(500)
        s.run.resume()
        s.click("nerve cell")
        s.click("cell", head=True)
        s.wait(1)
        s.run.browse()
        s.wait(2)
        s.answer("It carries signals", rating=2)
        s.run.write("half a thou")
    return tables(tiny)


def test_each_action_is_a_row(one_question):
    t = one_question
    assert {name: list(table) for name, table in t.items()} == {
        name: table.names for name, table in TABLES.items()
    }
    assert rows(
        t["searches"], "text", "browse", "terms", "rows", "rows_seen", "clicks", "seconds"
    ) == [
        ("zebra", False, 0, 0, 0, 0, 2),
        ("cell", False, 3, 4, 4, 3, 10.1),
        ("", True, 11, 19, 0, 0, 2),
    ]
    assert rows(
        t["clicks"], "text", "rank", "head", "sources", "repeat", "opened", "reached_answer"
    ) == [
        ("nerve cell", 2, False, "HUM+HS+TT", False, 1, True),
        ("nerve cell", 2, False, "HUM+HS+TT", True, 0, False),
        ("cell", 0, True, "", False, 0, False),
    ]
    assert rows(t["contexts"], "sentence", "sources", "page", "answer_page") == [
        ("The cell has a long axon.", "HUM", "1", True)
    ]
    assert rows(t["pages"], "page", "turned", "seconds", "answer_page") == [
        ("1", False, 4, True),
        ("2", True, 3, False),
    ]
    assert rows(t["answers"], "order", "answer", "outcome", "seconds", "rating", "coverage") == [
        (1, "It carries signals", "answered", 14.1, 2, 1),
        (2, "half a thou", "unfinished", 0, None, 0),
    ]


def test_a_list_stays_on_screen_while_reading_but_not_in_a_pause(one_question):
    assert rows(one_question["exposures"], "text", "head", "seconds", "seen", "clicked") == [
        ("cell", True, 0.1, True, True),
        ("cell", False, 10.1, True, False),
        ("nerve cell", False, 10, True, True),
        ("red cell", False, 10, True, False),
    ]


def test_lists_give_back_the_rows_returned(tiny):
    with subject(tiny) as s:
        returned = []
        for text in ("a", "l", "zebra", "a"):
            s.search(text, substring=True)
            returned.append(s.run.state.results.rows.tolist())
    t = tables(tiny)
    assert t["lists"]["list"].nunique() == 2
    for list_id, expected in zip(t["searches"]["list"], returned, strict=True):
        stretches = rows(t["lists"][t["lists"]["list"] == list_id], "rank", "first_row", "last_row")
        assert [r for _, first, last in stretches for r in range(first, last + 1)] == expected
        assert all(expected[rank] == first for rank, first, _ in stretches)
    searched = t["events"].query("kind == 'search'")["data"].map(json.loads)
    assert [data["list"] for data in searched] == list(t["searches"]["list"])


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 6), st.sampled_from([0, 1, 2, 5, 9]))))
def test_exposure_is_each_rows_summed_time(showings):
    exposure, t, ticks = Exposure(0.25), 0.1, Counter()
    for first, more, twentieths in showings:
        exposure.show(t, first, first + more)
        t += twentieths / 20
        ticks.update(dict.fromkeys(range(first, first + more + 1), twentieths))
    found = [(r, round(b.seconds * 20, 6), b.seen) for b in exposure.bands(t) for r in b.ranks]
    assert found == [(rank, ticks[rank], ticks[rank] >= 5) for rank in sorted(ticks)]


def test_a_choice_is_among_the_rows_seen_by_then(tiny):
    with subject(tiny) as s:
        s.search("cell", shown=(0, 3))
        s.wait(0.2)
        s.run.show_rows(0, 2)
        s.wait(1)
        s.click("nerve cell")
        s.click("nerve cell")
        s.run.show_rows(0, 3)
        s.wait(0.05)
        s.click("cell")
        s.search("red cell")
        s.wait(1)
        s.click("red cell")
    (version,) = Reader(select(tiny, Filters())).pooled()
    assert rows(version.choices(), "choice", "text", "head", "chosen", "source:HS") == [
        (0, "cell", True, False, True),
        (0, "cell", False, False, True),
        (0, "nerve cell", False, True, True),
        (1, "cell", True, False, True),
        (1, "cell", False, True, True),
        (1, "red cell", False, False, True),
        (2, "cell", True, False, False),
        (2, "red cell", False, True, True),
    ]
    assert version.choices(browse=True).empty


def test_marked_data_are_left_out_unless_asked_for(tiny):
    with subject(tiny, "S1", training=True) as s:
        s.search("law")
        s.begin()
        s.answer("real")
    answering(tiny, "P1", "pilot", mode=Mode.PILOT)
    answering(tiny, "SIM1", "simulated", mode=Mode.SIMULATED)
    decide(tiny, answering(tiny, "S2", "excluded"), Verdict.EXCLUDE, "asleep")
    decide(tiny, answering(tiny, "S3", "withdrawn"), Verdict.WITHDRAW, "asked")

    def answers(*include):
        return set(tables(tiny, include=include)["answers"]["answer"]) - {""}

    assert answers() == {"real"}
    assert answers("Pilot, simulated", "excluded") == {"real", "pilot", "simulated", "excluded"}
    plain, trained = tables(tiny), tables(tiny, include="training")
    assert plain["searches"].empty
    assert not plain["events"]["training"].any()
    assert rows(trained["searches"], "text", "training") == [("law", True)]
    assert list(trained["events"]["seq"]) == list(range(trained["runs"]["events"][0]))
    assert "--include simulated" in " ".join(select(tiny, Filters()).notices)


def test_filters_and_conditions(tmp_path):
    study = tiny_study(tmp_path, conditions=CONDITIONS, design="within")
    for name in ("S1", "S2"):
        with subject(study, name) as s:
            for _ in QUESTIONS:
                s.search("nerve")
                s.click("nerve cell")
                s.answer("x")
    assert set(rows(tables(study)["clicks"], "condition", "sources")) == {
        ("index", "HUM"),
        ("auto", "HS+TT"),
    }
    for filters, expected in [
        ({"subjects": ["s-02"], "questions": ["Q1,q3"]}, {("S2", "q1"), ("S2", "q3")}),
        ({"conditions": ["index"]}, {("S1", "q1"), ("S2", "q2"), ("S2", "q3")}),
    ]:
        t = tables(study, **filters)
        for name in ("answers", "searches", "clicks", "exposures", "events"):
            assert set(rows(t[name].query("question != ''"), "subject", "question")) == expected


@pytest.mark.parametrize("name", ["include", "subjects", "questions", "conditions", "version"])
def test_a_mistyped_filter_is_refused(tiny, name):
    answering(tiny, "S1", "x")
    with pytest.raises(StudyError, match="“nope”, which is not known"):
        tables(tiny, **{name: "nope"})


def test_results_come_from_the_log_and_versions_stay_apart(tiny):
    for name, terms in (("S1", TERMS), ("S2", TERMS[5:])):
        publish(tiny, tiny_build(terms))
        with subject(tiny, name) as s:
            s.search("advantage")
            s.click("law of advantage")
    shutil.rmtree(tiny.build_folder)
    write_questions(tiny.questions_file, [QUESTIONS[0].model_copy(update={"answer": "New"})])
    t = tables(tiny)
    joined = t["clicks"].merge(t["terms"], on=["version", "term"])
    assert rows(joined, "version", "text_y") == [(1, "law of advantage"), (2, "law of advantage")]
    assert joined["term"].nunique() == 2
    assert set(t["questions"].query("question == 'q1'")["reference"]) == {"Signals"}
    assert rows(tables(tiny, version=2)["runs"], "subject", "version") == [("S2", 2)]


def test_what_cannot_be_read_is_named_and_the_rest_is_analysed(tiny):
    for name in ("material", "events", "good"):
        answering(tiny, name, "x", log=name)
    (tiny.logs_folder / "junk.sqlite").write_bytes(b"not a database" * 100)
    for name, damage in [
        ("material", "builds SET material = x'00'"),
        ("events", "events SET data = '{'"),
    ]:
        with closing(sqlite3.connect(tiny.logs_folder / f"{name}.sqlite")) as db, db:
            db.execute(f"UPDATE {damage}")
    selection = select(tiny, Filters())
    assert list(Reader(selection).frames()["runs"]["subject"]) == ["good"]
    assert len(selection.notices) == 3
    assert all(f"{n}.sqlite" in "".join(selection.notices) for n in ("junk", "material", "events"))


def test_questionnaires(tmp_path):
    items = [Item(id="age", text="Age?"), Item(id="why", text="Why?", kind="text")]
    answering(study := tiny_study(tmp_path, before=items), "S1")
    assert rows(tables(study)["questionnaires"], "when", "item", "response") == [
        ("before", "age", "3"),
        ("before", "why", ""),
    ]
