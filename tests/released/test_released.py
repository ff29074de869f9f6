"""What users stored with a released ESBI opens whole. Never edit or remake these folders."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from esbi import api
from esbi.core.events import Mode
from esbi.run.admission import Admission
from esbi.run.clock import ManualClock
from esbi.run.replay import Replay, describe
from esbi.run.roster import read_roster
from esbi.search.query import Query
from esbi.study.corrections import read_corrections


@pytest.fixture
def study(tmp_path):
    return api.open_study(shutil.copytree(Path(__file__).parent / "1.0.0", tmp_path / "study"))


def rows(frame, *columns):
    return frame[list(columns)].astype(object).where(frame.notna(), None).to_numpy().tolist()


def test_settings_questions_and_records(study):
    protocol = study.settings.protocol
    assert (protocol.minutes, protocol.design, protocol.after[0].id) == (4, "within", "ease")
    assert [question.answer for question in study.questions()] == ["Signals", "Advantage", "Oxygen"]
    assert read_corrections(study.records_folder) == [("exclude", "long axon", "")]
    assert [entry.notes for entry in read_roster(study).runs] == [["Scripted"], []]


def test_the_log_alone_gives_the_same_tables(study):
    shutil.rmtree(study.build_folder)
    tables = api.tables(study)
    columns = "subject", "condition", "question", "answer", "outcome", "seconds", "rating", "grade"
    assert rows(tables["answers"], *columns) == [
        ["S1", "All", "q1", "Signals", "answered", 22, 2, 1],
        ["S1", "Human", "q2", "advant", "timed_out", 90, 4, None],
        ["S1", "Human", "q3", "", "gave_up", 2, 5, None],
        ["S2", "Human", "q1", "so far", "unfinished", 20, None, None],
    ]
    assert rows(tables["clicks"], "text", "head", "reached_answer") == [
        ["cell", True, False],
        ["nerve cell", False, True],
        ["law of advantage", False, False],
    ]
    assert rows(tables["questionnaires"], "item", "response") == [["ease", "3"]]
    assert (len(tables["exposures"]), len(tables["terms"])) == (12, 11)


def test_a_run_replays(study):
    replay = Replay(read_roster(study).runs[0].stored)
    replay.go_to_step([describe(step) for step in replay.steps].index("Turned to page 2"))
    assert replay.state.listing.text(replay.state.results.choice.row) == "nerve cell"


def test_an_unfinished_run_resumes_on_the_stored_build(study):
    with closing(Admission(study, Mode.REAL)) as admission:
        run = admission.resume(admission.earlier_run("S2"), ManualClock())
        run.search(Query("ampere"))
    assert (run.state.draft, run.state.block_left(run.t)) == ("so far", 100)
    assert len(run.state.results.rows) == 2
