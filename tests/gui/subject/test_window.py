import sqlite3
import threading
from contextlib import closing

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QLabel,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QWidget,
)

from esbi.core.events import Action, Mode, Stage
from esbi.core.protocol import Item, Question
from esbi.gui.subject.window import SubjectWindow
from esbi.log import database
from esbi.run.roster import read_roster
from tests.illustrated import FULLTEXT, PRINTED, with_pictures, with_printed_index, with_sheets
from tests.tiny import QUESTIONS, tiny_study

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


class Person:
    def __init__(self, qtbot, study, **options):
        self.qtbot, self.study = qtbot, study
        self.now = 0
        self.window = SubjectWindow(study, Mode.REAL, now=lambda: self.now, **options)
        self.work = self.window.view.workspace
        qtbot.addWidget(self.window)
        with qtbot.waitActive(self.window):
            self.window.resize(1000, 700)
            self.window.show()

    @property
    def card(self):
        return self.window.view.card

    def sees(self, title):
        self.qtbot.waitUntil(
            lambda: self.card is not None and self.card.title == title, timeout=30000
        )

    def look(self, seconds=1):
        self.now += seconds
        self.window._tick()
        QApplication.processEvents()

    def press(self, text):
        self.look()
        buttons = self.window.findChildren(QPushButton) + self.window.findChildren(QRadioButton)
        (button,) = [each for each in buttons if each.isVisible() and each.text() == text]
        self.qtbot.mouseClick(
            button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2)
        )

    def keys(self, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        self.look()
        for key in keys:
            QApplication.processEvents()
            send = self.qtbot.keyClicks if isinstance(key, str) else self.qtbot.keyClick
            send(QApplication.focusWidget(), key, modifier)

    def experimenter(self):
        self.keys(Key.Key_E, modifier=CONTROL | Qt.KeyboardModifier.ShiftModifier)

    def reach_first_question(self):
        self.keys("S1", Key.Key_Return)
        for text in ("I agree", "Start the practice", "Skip practice", "Yes, skip it", "Start"):
            self.press(text)
        return self

    def logged(self, kind):
        events = read_roster(self.study).runs[-1].stored.events()
        return [event.data for event in events if event.kind is kind and event.question]


@pytest.fixture
def person(qtbot, tmp_path):
    threads = set(threading.enumerate())
    yield lambda study=None, window=None, **protocol: Person(
        qtbot, study or tiny_study(tmp_path, **protocol), **window or {}
    )
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads, timeout=30000)


def test_declining_stores_nothing(person):
    subject = person()
    subject.keys("S1", Key.Key_Return)
    subject.press("I do not agree")
    subject.sees("You are not taking part")
    assert not subject.study.logs_folder.exists()


def test_moving_over_rows_is_no_click_and_going_back_keeps_the_list(person, qtmodeltester):
    subject = person().reach_first_question()
    subject.keys("cell", Key.Key_Return, Key.Key_Down, Key.Key_Down, Key.Key_Down)
    assert subject.logged(Action.CLICK) == []
    subject.keys(Key.Key_Return, Key.Key_Right, Key.Key_Down, Key.Key_Return)
    assert "long axon" in subject.work.text.page.text.toPlainText()
    subject.keys(Key.Key_Right, Key.Key_Escape)
    assert [click["text"] for click in subject.logged(Action.CLICK)] == ["nerve cell"]
    assert [turn["label"] for turn in subject.logged(Action.PAGE)] == ["2"]
    contexts = subject.work.text.contexts
    assert contexts.hasFocus()
    assert (contexts.currentIndex().row(), subject.work.search.terms.chosen_rank) == (1, 2)
    qtmodeltester.check(contexts.model())
    qtmodeltester.check(subject.work.search.terms.model())


def test_the_rows_on_screen_are_logged_as_the_list_moves(person):
    subject = person().reach_first_question()
    subject.window.resize(1000, 450)
    subject.keys(Key.Key_B, modifier=CONTROL)
    subject.keys("c")
    terms = subject.work.search.terms
    first, jumped = subject.logged(Action.ROWS_SHOWN)
    assert first["first"] == 0
    assert terms.model().index(jumped["first"]).data() == "C++"
    area = terms.viewport().rect()
    assert area.contains(terms.visualRect(terms.model().index(jumped["last"])).center())
    assert not area.contains(terms.visualRect(terms.model().index(jumped["last"] + 1)).center())


def test_nothing_in_the_window_tells_a_source_or_an_answer(person):
    subject = person().reach_first_question()
    subject.keys(Key.Key_B, modifier=CONTROL)
    subject.keys(Key.Key_Return)
    model = subject.work.search.terms.model()
    texts = [str(model.index(n).data(role)) for n in range(model.rowCount()) for role in range(14)]
    for widget in subject.window.findChildren(QWidget):
        texts += [widget.toolTip(), widget.accessibleName(), str(widget.property("text"))]
    assert "nerve cell" in texts
    assert not [text for text in texts if {"HUM", "HS", "TT", "Signals"} & set(text.split())]


def test_markup_in_a_question_or_a_consent_text_stays_text(person):
    question = Question(id="a", question="<h1>Why?</h1>")
    subject = person(questions=[question], consent="<img src=x> *mine*")
    subject.keys("S1", Key.Key_Return)
    assert any("&lt;img" in each.text() for each in subject.card.findChildren(QLabel))
    assert subject.work.bar.question.textFormat() is Qt.TextFormat.PlainText


def test_keys_typed_as_time_runs_out_do_not_rate_the_question(person):
    subject = person(question_seconds=600).reach_first_question()
    subject.keys(Key.Key_R, modifier=CONTROL)
    subject.keys("about")
    subject.window.run.t += 600
    subject.keys(" 3", Key.Key_Return)
    subject.keys(" ")
    subject.keys("1", Key.Key_Return)
    assert subject.window.run.state.stage is Stage.RATING
    assert not any(option.isChecked() for option in subject.card.options.widgets)
    assert subject.logged(Action.ANSWER) == [
        {"text": "about", "outcome": "timed_out", "seconds": 600}
    ]


def test_only_the_experimenter_resumes_a_run_or_reuses_an_id(person):
    first = person().reach_first_question()
    first.keys(Key.Key_R, modifier=CONTROL)
    first.keys("so far")
    first.window.close()

    second = person(first.study, {"subject": "s01"})
    second.sees("This ID has been used")
    second.keys(Key.Key_Return)
    assert second.card.findChild(QLineEdit).text() == "s01"
    second.keys(Key.Key_Return)
    second.experimenter()
    second.press("Resume it")
    assert second.work.bar.answer.toPlainText() == "so far"
    second.experimenter()
    second.press("End the run")
    second.press("End it")
    second.sees("Thank you")
    second.window.close()

    third = person(first.study, {"subject": "S1"})
    third.sees("This ID has been used")
    third.experimenter()
    assert [each.text() for each in third.card.buttons.widgets] == [
        "Back",
        "Start a separate run with this ID",
    ]


def test_a_log_that_cannot_be_written_halts_the_window(person, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.01)
    subject = person().reach_first_question()
    with closing(sqlite3.connect(next(subject.study.logs_folder.iterdir()))) as other:
        other.execute("BEGIN EXCLUSIVE")
        subject.keys("cell", Key.Key_Return)
        subject.sees("Please call the experimenter")
        assert not subject.work.isVisible()
    subject.press("Try again")
    assert subject.work.search.terms.count == 4
    assert len(subject.logged(Action.SEARCH)) == 1


def test_a_questionnaire_insists_on_what_is_required(person):
    items = [
        Item(id="field", text="Field?", kind="choice", options=["Arts", "Science"], required=True),
        Item(id="skill", text="Skill?", options=["Low", "High"]),
        Item(id="more", text="More?", kind="text"),
    ]
    subject = person(before=items)
    subject.keys("S1", Key.Key_Return)
    for text in ("I agree", "4", "Continue", "Science", "Continue"):
        subject.press(text)
    subject.sees("How it works")
    events = read_roster(subject.study).runs[0].stored.events()
    (answers,) = [event.data["answers"] for event in events if event.kind is Action.QUESTIONNAIRE]
    assert answers == {"field": "Science", "skill": "4", "more": ""}


def test_a_trial_goes_straight_to_its_question(person, qtbot):
    subject = person(window={"trial": QUESTIONS[2:]})
    qtbot.waitUntil(subject.work.isVisible, timeout=30000)
    assert subject.work.bar.question.text() == QUESTIONS[2].question


def hold(key):
    for _ in range(35):
        repeat = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, "", True)
        QApplication.sendEvent(QApplication.focusWidget(), repeat)


def test_a_held_enter_key_presses_one_button_and_searches_once(person):
    subject = person()
    subject.keys("S1", Key.Key_Return)
    subject.press("I agree")
    subject.look()
    hold(Key.Key_Return)
    assert subject.card.title == "How it works"
    for text in ("Start the practice", "Skip practice", "Yes, skip it", "Start"):
        subject.press(text)
    subject.keys("cell", Key.Key_Return)
    hold(Key.Key_Return)
    assert len(subject.logged(Action.SEARCH)) == 1


def test_nothing_that_was_copied_passes_into_or_out_of_a_run(person):
    QApplication.clipboard().setText("the last subject's answer")
    subject = person().reach_first_question()
    assert QApplication.clipboard().text() == ""
    QApplication.clipboard().setText("this subject's answer")
    subject.window.close()
    assert QApplication.clipboard().text() == ""


def test_a_locked_window_closes_only_for_the_experimenter(person):
    subject = person(window={"locked": True}).reach_first_question()
    assert not subject.window.close()
    subject.experimenter()
    subject.press("Close, to resume later")
    assert not subject.window.isVisible()


def test_larger_text_shows_fewer_rows_and_both_are_logged(person):
    subject = person().reach_first_question()
    subject.window.resize(1000, 600)
    subject.keys(Key.Key_B, modifier=CONTROL)
    subject.press("A+")
    subject.press("A+")
    subject.look()
    assert subject.logged(Action.TEXT_SIZE) == [{"percent": 115}, {"percent": 130}]
    shown = subject.logged(Action.ROWS_SHOWN)
    assert shown[-1]["last"] < shown[0]["last"]


def test_a_near_spelling_is_offered_and_taken_by_keyboard(person):
    subject = person().reach_first_question()
    subject.keys("electrik", Key.Key_Return, Key.Key_Down, Key.Key_Return)
    assert subject.work.search.box.text() == "electric"
    assert subject.work.search.terms.model().index(1).data() == "electric current"


def test_every_control_has_an_accessible_name(person, tmp_path):
    subject = person(with_sheets(tmp_path)).reach_first_question()
    subject.keys(
        "nerve", Key.Key_Return, Key.Key_Down, Key.Key_Return, Key.Key_Right, Key.Key_Return
    )
    kinds = QAbstractButton, QAbstractScrollArea, QLineEdit
    controls = [each for kind in kinds for each in subject.work.findChildren(kind)]
    reached = [each for each in controls if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
    assert len(reached) > 15
    assert [each for each in reached if not (each.accessibleName() or each.property("text"))] == []


def test_a_printed_index_is_followed_by_keys_and_by_clicks_on_its_links(person, tmp_path):
    subject = person(with_printed_index(tmp_path, conditions=PRINTED)).reach_first_question()
    subject.keys(Key.Key_Return, Key.Key_Down, Key.Key_Right, Key.Key_Return)
    assert "Red cells" in subject.work.text.page.text.toPlainText()
    terms = subject.work.search.terms
    (_, x, width), y = next(terms._links(3)), terms.rowViewportPosition(3) + 10
    for point in (QPoint(20, y), QPoint(x + width // 2, y)):
        subject.look()
        subject.qtbot.mouseClick(terms.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert [each["text"] for each in subject.logged(Action.LOCATOR)] == ["2-3", "5"]


def test_the_text_is_searched_by_keyboard(person, tmp_path):
    subject = person(conditions=FULLTEXT).reach_first_question()
    subject.keys("laws", Key.Key_Return, Key.Key_Down, Key.Key_Return)
    assert "governs attention" in subject.work.text.page.text.toPlainText()
    assert subject.logged(Action.CONTEXTS_SHOWN) == [{"first": 0, "last": 0}]


@pytest.mark.parametrize(("make", "colour"), [(with_pictures, "#ff0000"), (with_sheets, "#ffe08a")])
def test_a_picture_or_the_mark_on_a_printed_page_is_painted(person, tmp_path, make, colour):
    subject = person(make(tmp_path)).reach_first_question()
    subject.keys("nerve", Key.Key_Return, Key.Key_Down, Key.Key_Down, Key.Key_Return)
    subject.keys(Key.Key_Right, Key.Key_Return)
    page = subject.work.text.page
    image = page.grab().toImage()
    points = [(x, y) for x in range(0, image.width(), 3) for y in range(0, image.height(), 3)]
    assert colour in {image.pixelColor(*point).name() for point in points}
    subject.keys("t")
    assert page.currentWidget() is page.text and page.text.hasFocus()
