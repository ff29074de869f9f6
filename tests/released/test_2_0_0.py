"""Release 2.0.0 made this study, and ran scripted subjects in a browser and in the window."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from esbi import api
from esbi.core.events import Mode
from esbi.run.admission import Admission
from esbi.run.clock import ManualClock
from esbi.run.roster import read_roster
from esbi.workflows.check import check_study


@pytest.fixture
def study(tmp_path):
    return api.open_study(shutil.copytree(Path(__file__).parent / "2.0.0", tmp_path / "study"))


def test_it_needs_no_rebuild_and_its_versions_keep_their_ids(study):
    assert [finding.message for finding in check_study(study) if finding.blocks] == []
    for entry in read_roster(study).runs:
        record = entry.stored.record
        assert Admission(study, Mode.REAL, front_end=record.front_end).version.id == record.version


@pytest.mark.filterwarnings("ignore::esbi.api.StudyWarning")
def test_the_log_alone_gives_the_same_tables(study):
    shutil.rmtree(study.build_folder)
    tables = api.tables(study, include="excluded")
    assert tables["answers"][["condition", "answer", "outcome"]].to_numpy().tolist() == [
        ["List", "scripted terms", "answered"],
        ["Printed", "scripted printed", "answered"],
        ["Search", "scripted fulltext", "answered"],
        ["List", "so far", "unfinished"],
    ]
    assert list(tables["runs"]["exclusion"].fillna("")) == ["", "By rule: too few answers."]
    assert list(tables["runs"]["pasted_characters"]) == [12, 0]
    assert (
        list(tables["clicks"]["text"]) == list(tables["text_searches"]["text"]) == ["waggle dance"]
    )
    assert list(tables["links"]["text"]) == ["16"]
    assert list(tables["questionnaires"]["response"]) == ["4"] * 3
    assert sorted(tables["grades"]["grade"]) == [1, 3]
    assert (len(tables["events"]), len(tables["terms"])) == (48, 792)


def test_its_frozen_plan_and_its_platform_id_are_read(study, esbi):
    assert "scripted-1" in esbi("runs", study.folder).stdout
    study.settings_file.write_text(
        study.settings_file.read_text().replace('"answered"', '"rating"')
    )
    with pytest.warns(api.StudyWarning):
        assert api.figures(study.folder)["primary"]["outcome"] == "answered"


def test_an_unfinished_run_resumes_and_an_id_keeps_its_order(study):
    with closing(Admission(study, Mode.REAL)) as admission:
        stored = admission.earlier_run("S1")
        assert admission.resume(stored, ManualClock()).state.draft == "so far"
        assert admission.new_record("S1", "station", "").blocks == stored.record.blocks
