"""Whatever a term or a question holds, the studio shows it as typed."""

import pytest
from PySide6 import QtGui
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument, QTextDocumentFragment
from PySide6.QtWidgets import QLabel, QTableView, QTextBrowser

from esbi.core.protocol import Question
from esbi.gui.studio.results.replay import ReplayWindow
from esbi.run.roster import read_roster
from esbi.study.corrections import read_corrections
from tests import tiny
from tests.analysis.driving import subject
from tests.stations import up_to_date

TERM = "=cmd <script>x</script> <b>cell &amp; wall"


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setattr(tiny, "PAGES", [f"A {TERM} is rare."])
    terms = [(TERM, TERM, [], {"HUM": "=cmd", "HS": "=cmd"})]
    question = Question(id="q1", question=TERM, answer=TERM, pages="1")
    study = up_to_date(tiny.tiny_study(tmp_path, [question], terms))
    with subject(study, TERM) as person:
        person.search("cell")
        person.click(TERM)
        person.answer(TERM)
    return study


def as_rendered(label):
    guessed = label.textFormat() is Qt.TextFormat.AutoText and QtGui.Qt.mightBeRichText(
        label.text()
    )
    if not guessed and label.textFormat() is not Qt.TextFormat.RichText:
        return label.text()
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText()


def test_on_every_page(user, study):
    user.open(study)
    user.wait(lambda: user.open_study.overview)
    for page, table in (("Terms", "Terms"), ("Questions", "Questions"), ("Run", "Runs")):
        user.go(page)
        column = user.rows(table)[0].index(TERM)
        tip = (
            user.find(table, QTableView).model().index(0, column).data(Qt.ItemDataRole.ToolTipRole)
        )
        (document := QTextDocument()).setHtml(tip)
        assert document.toPlainText() == TERM
    labels = [label for label in user.window.findChildren(QLabel) if "=cmd" in label.text()]
    assert labels and all(TERM in as_rendered(label) for label in labels)
    user.go("Terms")
    assert f"A {TERM} is rare." in user.find("Contexts", QTextBrowser).toPlainText()
    user.will_reply("Change it anyway")
    user.press("Exclude")
    user.settle()
    assert [each.target for each in read_corrections(study.records_folder)] == [TERM]
    assert f"'{TERM}" in (study.records_folder / "corrections.csv").read_text("utf-8")


def test_in_a_replay(qtbot, study):
    qtbot.addWidget(window := ReplayWindow(read_roster(study).runs[0].stored))
    (click,) = window.steps.findItems(f"Chose “{TERM}”", Qt.MatchFlag.MatchEndsWith)
    window.steps.setCurrentItem(click)
    assert as_rendered(window.view.workspace.bar.question) == TERM
    assert window.view.workspace.search.terms.model().index(1, 0).data() == TERM
