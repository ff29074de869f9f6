import subprocess
import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from esbi.core.events import Action, Mode
from esbi.core.files import resource
from esbi.run.roster import read_roster
from esbi.study.builds import is_built
from esbi.study.folder import Study


def create(user, folder):
    user.will_choose(resource("sample", "book.md"))
    user.press("New study…")
    user.settle()
    user.type("The study's folder", str(folder))
    user.press("Create and build")
    user.wait(lambda: user.window.study_view)


def answer(user, text):
    boxes = user.screen.findChildren(QPlainTextEdit)
    user.qtbot.keyClicks(next(box for box in boxes if box.isVisible()), text)
    user.press("Submit answer")


def test_from_new_study_to_a_finished_run(user, tmp_path):
    create(user, tmp_path / "study")
    user.press("Write a question")
    user.type("Question", "What is this book about?")
    user.type("Reference answer", "KEY")
    user.press("Next: Protocol")
    user.press("Next: Run")
    user.press("Run a subject")

    user.wait(lambda: user.window.subject_window)
    assert user.screen.isFullScreen() and not user.window.isVisible()
    user.find("Subject ID", QLineEdit).setText("S01")
    user.press("Continue")
    user.press("I agree")
    user.press("Start the practice")
    answer(user, "practice")
    user.press("Start")
    user.press("Browse")
    answer(user, "my answer")
    user.press("Easy")
    user.press("Continue")
    user.screen.activateWindow()
    user.wait(user.screen.isActiveWindow)
    keys = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    user.qtbot.keyClick(user.screen, Qt.Key.Key_E, keys)

    user.wait(user.window.isVisible)
    user.settle()
    assert user.rows("Runs")[0][:4] == ["S01", "real", "finished", "1"]
    (entry,) = read_roster(Study.open(tmp_path / "study")).runs
    answers = [e.data["text"] for e in entry.stored.events() if e.kind is Action.ANSWER]
    assert (entry.mode, answers) == (Mode.REAL, ["practice", "my answer"])


def test_a_build_can_be_cancelled(user, tmp_path):
    create(user, tmp_path / "study")
    user.press("Cancel the build")
    user.settle()
    assert not is_built(Study.open(tmp_path / "study"))
    assert user.find("Build now")


def test_a_file_that_is_no_book_is_explained(user, tmp_path):
    (tmp_path / "empty.txt").write_text("")
    user.will_choose(tmp_path / "empty.txt")
    user.press("New study…")
    user.settle()
    assert "The book was not read" in user.text() and "empty.txt: " in user.text()


def test_the_welcome_loads_nothing_heavy_and_a_study_no_spacy():
    script = (
        "import sys, esbi.gui.studio.window\n"
        "assert not {'numpy', 'pandas', 'pydantic'} & set(sys.modules)\n"
        "import esbi.gui.studio.study_view, esbi.gui.studio.new_study\n"
        "assert 'spacy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
