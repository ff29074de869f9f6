import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QTableView

from esbi.study.corrections import read_corrections
from esbi.workflows.review import waiting_entries
from tests.doubtful import doubtful_study


@pytest.fixture
def study(tmp_path):
    return doubtful_study(tmp_path / "study")


def chosen(study):
    return {each.target: each.value for each in read_corrections(study.records_folder)}


def test_entries_are_reviewed_by_keyboard_and_show_at_once(user, study):
    first, second, third, *_ = waiting_entries(study)
    user.open(study)
    user.go("Terms")
    user.tab("To review")
    queue, keys = user.find("Review queue", QTableView), user.qtbot
    assert first.entry in user.text() and first.wordings[1] in user.text()
    keys.keyClick(queue, "2")
    keys.keyClick(queue, Qt.Key.Key_Return)
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_1, Qt.KeyboardModifier.NoModifier, "1", True)
    QApplication.sendEvent(queue, held)
    keys.keyClick(queue, "m")
    box = user.find("Your own wording")
    keys.keyClicks(box, "y own 2 words")
    keys.keyClick(box, Qt.Key.Key_Return)
    picks = {first.entry: first.wordings[1], second.entry: second.wordings[0]}
    assert chosen(study) == picks | {third.entry: "my own 2 words"}
    user.tab("Merged list")
    user.type("Find a term", "own 2")
    assert [row[1] for row in user.rows("Terms")] == ["my own 2 words"]
    user.tab("To review")
    keys.keyClick(queue, Qt.Key.Key_Backspace)
    assert chosen(study) == picks and queue.current == third
    user.settle()


def test_the_run_page_leads_to_the_queue_before_the_first_real_subject(user, study):
    user.open(study)
    user.go("Run")
    user.wait(lambda: "await review" in user.text())
    user.press("Review the wording")
    assert user.window.focusWidget() is user.find("Review queue", QTableView)
    user.settle()
