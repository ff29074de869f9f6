import pytest
from PySide6.QtWidgets import QComboBox, QFileDialog

from esbi.analysis.plan.frozen import frozen_plans
from esbi.gui.studio import plan_tab
from esbi.gui.studio.results.sharing import LIST, SHARE
from esbi.study.folder import Study
from tests.publishing.studies import AWKWARD, take_part, three_interfaces


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.setattr(plan_tab, "open_outside", (files := []).append)
    return files


def test_from_a_frozen_plan_to_a_report_a_paper_and_a_shared_folder(
    user, opened, tmp_path, monkeypatch
):
    study = three_interfaces(tmp_path / "study")
    user.open(study)
    user.go("Protocol")
    user.tab("Plan")
    assert not user.open_study.editor.edited_files()
    user.find("Primary outcome", QComboBox).setCurrentText("How easy was it?")
    user.find("Compared", QComboBox).setCurrentText(f"NA against {AWKWARD}")
    user.type("Planned number", "3")
    user.type("Fails this many attention checks", "1")
    user.will_reply("Freeze")
    user.press("Freeze the plan…")
    user.settle()
    study = Study.open(study.folder)
    (frozen,) = frozen_plans(study)
    assert frozen.digest[:12] in user.text() and opened == [study.folder / "plan.html"]
    declared = frozen.plan.declared
    assert (declared.outcome, declared.compare) == ("after_block.ease", ["NA", AWKWARD])

    for number in range(1, 5):
        take_part(study, number, check="2" if number < 4 else "1")
    user.go("Results")
    assert "3 runs chosen" in user.text()
    user.will_choose(tmp_path)
    user.press("Write the folder…")
    user.settle()
    methods = (tmp_path / "study paper" / "methods.txt").read_text("utf-8")
    assert "before any real run" in methods and "1 excluded by rule" in methods

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "t.csv"), ""))
    for choice in (LIST, SHARE):
        user.will_reply(choice)
        user.press("Share the data…")
        user.settle()
    assert "Zelda" in (tmp_path / "t.csv").read_text("utf-8")
    assert "after_block.ease" in (tmp_path / "study data" / "results.csv").read_text("utf-8")
    assert "Zelda" not in "".join(
        f.read_text("utf-8") for f in (tmp_path / "study data").rglob("*.*")
    )
