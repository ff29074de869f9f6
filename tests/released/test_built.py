"""A study that release 1.0.0 built, and ran with two scripted subjects, goes on as it is."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from whoosh import index
from whoosh.filedb.filestore import FileStorage, copy_to_ram

from esbi import api
from esbi.core.events import Mode
from esbi.run.admission import Admission
from esbi.run.roster import read_roster
from esbi.workflows.check import check_study
from tests.analysis.driving import subject


@pytest.fixture
def study(tmp_path):
    return api.open_study(shutil.copytree(Path(__file__).parent / "1.0.0-built", tmp_path / "s"))


def test_it_passes_the_check_without_a_rebuild(study):
    assert [finding.message for finding in check_study(study) if finding.blocks] == []


def test_its_version_keeps_its_id(study):
    stored = read_roster(study).runs[0].stored
    assert stored.version().id == stored.record.version
    assert Admission(study, Mode.REAL).version.id == stored.record.version


def test_it_takes_more_subjects_and_gives_one_analysis(study, esbi, tmp_path):
    (log,) = study.logs_folder.iterdir()
    with subject(study, "S3", log=log.stem) as person:
        person.search("queen")
        person.wait(2)
        person.run.click(1)
        person.answer("scripted")
    esbi("report", study.folder, "--out", tmp_path / "report.json")
    assert not json.loads((tmp_path / "report.json").read_bytes()).get("other_versions")
    assert set(api.tables(study)["clicks"]["subject"]) == {"S1", "S2", "S3"}


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_the_search_index_that_came_with_it_is_never_opened(study, tmp_path, monkeypatch):
    monkeypatch.setenv("ESBI_DATA_DIR", str(tmp_path / "another machine"))
    (folder,) = study.build_folder.glob("*/index")
    with monkeypatch.context() as patch:
        dumps = pickle.dumps
        patch.setattr(pickle, "dumps", lambda *_: dumps(Trap(tmp_path / "ran")))
        index.create_in(str(folder), index.open_dir(str(folder)).schema)
    assert len(api.search(study, "queen")) > 1
    assert not (tmp_path / "ran").exists()
    with pytest.raises(Exception):  # noqa: B017
        copy_to_ram(FileStorage(str(folder))).open_index().schema.names()
    assert (tmp_path / "ran").exists(), "The trap works on whoever does open it."
