import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QPushButton

from esbi.core.events import Mode
from esbi.core.protocol import Condition
from esbi.gui.studio.results.changes import ChangesDialog
from esbi.gui.studio.results.page import ResultsPage
from esbi.gui.studio.results.power import PowerDialog
from esbi.run.admission import Admission
from esbi.run.clock import ManualClock
from esbi.search.query import Query
from esbi.study.grades import read_marks
from esbi.study.questions import write_questions
from tests.analysis.driving import answering, rows, tables
from tests.stations import up_to_date
from tests.tiny import QUESTIONS, tiny_study


@pytest.fixture
def page(qtbot, tiny):
    admission = Admission(tiny, Mode.REAL)
    for subject, answer in (("Ann1", "<b>no idea</b>"), ("Bob2", "It carries signals")):
        run = admission.start(subject, clock := ManualClock())
        for step in (run.proceed, run.give_up, run.proceed):
            step()
        clock.advance(10)
        run.search(Query("cell"))
        run.show_rows(0, 3)
        clock.advance(10)
        run.click(2)
        run.open_context(0)
        for length in (3, len(answer)):
            clock.advance(1)
            run.write(answer[:length])
        run.submit()
    admission.close()
    page = ResultsPage()
    qtbot.addWidget(page)
    page.set_study(tiny)
    qtbot.waitUntil(lambda: page.runs.count() == 2, timeout=60000)
    yield page
    if page.opened:
        page.opened.close()


def press(qtbot, page, text):
    (button,) = [each for each in page.findChildren(QPushButton) if each.text() == text]
    button.click()
    qtbot.waitUntil(lambda: not page.bar.task.busy, timeout=60000)


def test_grading_by_keyboard_is_ordered_by_coverage_and_saved_at_once(qtbot, page, tiny):
    page.grader.setText("AB")
    press(qtbot, page, "Grade")
    window = page.opened
    qtbot.waitUntil(window.isActiveWindow)
    assert window.minimumSizeHint().width() <= 910
    assert '<span class="covered">signals</span>' in window.answer.text()
    qtbot.keyClick(window, "1")
    assert list(read_marks(tiny, "AB").values()) == [1]
    assert "&lt;b&gt;no idea" in window.answer.text()
    qtbot.keyClick(window, "3")
    qtbot.keyClick(window, Qt.Key.Key_Left)
    assert window.marks[1].isChecked()
    qtbot.keyClick(window, Qt.Key.Key_Backspace)
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    assert list(read_marks(tiny, "AB").values()) == [3]
    assert "1 of 2" in page.outcome.text()


def test_replay_shows_what_the_subject_saw_at_any_time(qtbot, page):
    page.runs.setCurrentIndex(page.runs.findText("Bob2", Qt.MatchFlag.MatchStartsWith))
    press(qtbot, page, "Replay")
    window, work = page.opened, page.opened.view.workspace
    window._slider.setValue(21)
    assert (work.bar.answer.toPlainText(), work.bar.time.text()) == ("It ", "Time left 59:39")
    assert "long axon" in work.text.page.text.toPlainText()
    window._slider.setValue(15)
    assert (work.search.box.text(), work.search.terms.chosen_rank) == ("cell", None)
    window.forward.click()
    assert work.search.terms.chosen_rank == 2
    assert window.steps.currentItem().text().endswith("Chose “nerve cell”")
    window._speed.setCurrentText("30×")
    window.play.click()
    qtbot.waitUntil(lambda: window.play.text() == "Play")
    assert window.view.card.title.startswith("How hard")


def test_report_and_export_follow_the_filters(qtbot, page, tiny, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tiny.folder))
    page.data.only["subjects"].setText("bob2")
    press(qtbot, page, "Export…")
    answers = (tiny.folder / "export/answers.csv").read_text("utf-8")
    assert "Bob2" in answers
    assert "Ann1" not in answers
    press(qtbot, page, "Open the report")
    assert [url.fileName() for url in opened] == ["report.html"]
    assert "</html>" in (tiny.folder / "report.html").read_text("utf-8")


def test_the_report_and_a_grading_sheet_are_saved_where_the_user_says(
    qtbot, page, tmp_path, monkeypatch
):
    page.grader.setText("AB")
    names = iter(["", str(tmp_path / "r.json"), str(tmp_path / "sheet.csv")])
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (next(names), ""))
    press(qtbot, page, "Save as…")
    assert not page.outcome.text()
    press(qtbot, page, "Save as…")
    assert "preference" in json.loads((tmp_path / "r.json").read_bytes())
    press(qtbot, page, "Export a sheet…")
    qtbot.waitUntil(lambda: "sheet.csv" in page.outcome.text())
    assert "It carries signals" in (tmp_path / "sheet.csv").read_text("utf-8")


def test_a_key_is_corrected_and_a_rewording_decided_for_past_runs(qtbot, page, tiny, monkeypatch):
    press(qtbot, page, "Review changes since earlier runs…")
    assert "Past runs have today's" in page.outcome.text()
    edit = {"pages": "2", "question": "What does the nerve cell carry?"}
    write_questions(tiny.questions_file, [QUESTIONS[0].model_copy(update=edit), *QUESTIONS[1:]])
    answering(tiny, "Cy3", "x")

    def answer(dialog):
        ((_, tick),), ((_, box),) = dialog.corrections, dialog.verdicts
        assert tick.accessibleName() == "q1, pages: 2 runs had “1”; now “2”."
        tick.click()
        box.setCurrentText("A different question")
        return "Apply"

    monkeypatch.setattr(ChangesDialog, "answer", answer)
    press(qtbot, page, "Review changes since earlier runs…")
    qtbot.waitUntil(lambda: "corrected for q1 (pages)" in page.data.summary.text())
    questions = tables(tiny)["questions"].query("question == 'q1'")
    assert rows(questions, "pages", "analysed_as") == [("2", "q1"), ("2", "q1 (v2)")]


def test_the_size_of_a_study_is_worked_out(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("esbi.workflows.power.CONDITION_SIZES", (10, 60))
    conditions = [Condition(name=name, sources=[name]) for name in ("HUM", "HS")]
    study = up_to_date(tiny_study(tmp_path, conditions=conditions))
    qtbot.addWidget(parent := ResultsPage())
    dialog = PowerDialog(parent, study)
    dialog.go.click()
    qtbot.waitUntil(lambda: not dialog.bar.task.busy, timeout=60000)
    assert dialog.outcome.text().startswith("HUM against HS, 80% against 65% answered: over 1000")
    assert "Even 1000 subjects need" in dialog.outcome.text()
