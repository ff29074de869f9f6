import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QTableView

from esbi.core.events import Mode, Stage
from esbi.core.protocol import Question
from esbi.gui.studio.table import TableView
from esbi.run.roster import read_roster
from esbi.study.corrections import Correction, read_corrections
from esbi.study.folder import Study
from esbi.workflows.pack import pack_study
from tests.stations import holding, subjects, take_part
from tests.tiny import QUESTIONS, TERMS, publish, tiny_build, tiny_study

PAGES = ["Book", "Terms", "Questions", "Protocol", "Run", "Results"]


def saved(study):
    return Study.open(study.folder).settings


def test_every_model_passes_the_tester_and_every_page_fits(user, tiny, qtmodeltester):
    take_part(tiny, "S1")
    user.open(tiny)
    for page in PAGES:
        user.go(page)
        needs = user.window.layout().minimumSize()
        assert needs.width() <= 1340 and needs.height() <= 660, page
    user.wait(lambda: user.open_study.overview)
    tables = user.window.findChildren(TableView)
    assert len(tables) == 9
    for table in tables:
        qtmodeltester.check(table.model())
        table.repaint_rows()
        table.show_items(table.rows.items[:1])


def test_terms_are_filtered_sorted_and_corrected(user, tiny):
    user.open(tiny)
    user.go("Terms")
    user.type("Find a term", "cell")
    table = user.find("Terms", QTableView)
    table.horizontalHeader().setSortIndicator(1, Qt.SortOrder.DescendingOrder)
    assert table.model().index(0, 1).data() == "red cell" and table.model().rowCount() == 3
    user.will_reply("Change", Head="blood")
    user.press("Change head…")
    user.press("Exclude")
    user.settle()
    assert "out of date" in user.text()
    user.tab("Corrections")
    user.press("Take back")
    assert read_corrections(tiny.records_folder) == [Correction("exclude", "red cell")]


def test_questions_are_imported_reordered_and_put_in_sets(user, tiny, tmp_path):
    text = 'My list\r\nQUESTION;Notes\r\n"Où\r\nest-il?";à voir\r\n;\r\n'
    (tmp_path / "more.csv").write_bytes(text.encode("cp1252"))
    user.open(tiny)
    user.go("Questions")
    user.will_choose(tmp_path / "more.csv")
    user.will_reply("Add", Set="French")
    user.press("Import…")
    user.press("Move up")
    user.qtbot.keyClick(user.find("The set that subjects get"), Qt.Key.Key_Down)
    user.press("Save")
    study = Study.open(tiny.folder)
    assert [question.id for question in study.all_questions()] == ["q1", "q2", "q4", "q3"]
    added = Question(id="q4", question="Où\nest-il?", set="French", extra={"Notes": "à voir"})
    assert study.questions() == [added]


def test_wording_that_favours_a_source_is_shown_when_asked_for(user, tiny):
    user.open(tiny)
    user.go("Questions")
    user.type("Question", "Who was Ampere?")
    user.type("Answer pages", "2")
    user.press("Show which terms it favours")
    user.wait(lambda: "lead to the answer only in HUM" in user.text())
    assert user.rows("Reach by source")[0] == ["HUM", "1: Ampère", "1: Ampère", "1: Ampère"]


def test_a_question_is_tried_as_a_pilot_even_in_a_design_with_blocks(user, tmp_path):
    conditions = [{"name": "A", "sources": ["HUM"]}, {"name": "B", "sources": ["TT"]}]
    study = tiny_study(tmp_path / "blocks", design="within", conditions=conditions)
    user.open(study)
    user.go("Questions")
    user.press("Try it as a subject")
    user.wait(lambda: user.screen.run)
    state = user.screen.run.state
    assert (state.stage, state.question.id, state.record.mode) == (Stage.QUESTION, "q1", Mode.PILOT)


def test_the_protocol_is_edited_and_its_mistakes_are_named(user, tiny):
    user.open(tiny)
    user.go("Protocol")
    user.type("For all the questions", "45")
    user.press("Balanced Latin square")
    user.tab("Conditions")
    user.press("Add a condition")
    user.press("HS")
    user.tab("Consent")
    user.type("Consent, in Markdown", "**Agree?**")
    user.tab("Questionnaires")
    user.press("Add an item")
    user.will_reply("Close")
    user.press("Save")
    assert "The questionnaire before, item 1 has no text" in user.asked[-1]
    user.type("Item 1", "How was it?")
    user.press("Save")
    protocol = saved(tiny).protocol
    assert (protocol.minutes, protocol.order, protocol.consent) == (45, "latin", "**Agree?**")
    assert (protocol.conditions[0].sources, protocol.before[0].text) == (
        ["HUM", "TT"],
        "How was it?",
    )
    assert (
        protocol.instructions == ""
        and "# The time limit for one" in tiny.settings_file.read_text("utf-8")
    )


def test_a_term_list_becomes_a_source(user, tiny, tmp_path):
    (tmp_path / "mine.txt").write_text("nerve cell\n")
    user.open(tiny)
    user.go("Book")
    user.tab("Sources and settings")
    user.press("Head sorting (HS)")
    user.will_choose(tmp_path / "mine.txt")
    user.will_reply("Add")
    user.press("Add your own term list…")
    user.settle()
    user.press("Save")
    assert saved(tiny).terms.all_sources == ["HUM", "TT", "MINE"]
    assert tiny.path(saved(tiny).terms.lists["MINE"]).read_text() == "nerve cell\n"


@pytest.mark.parametrize(
    ("reply", "closes", "title"),
    [("Cancel", False, ""), ("Discard them", True, ""), ("Save", True, "New")],
)
def test_unsaved_edits_are_asked_about(user, tiny, reply, closes, title):
    user.open(tiny)
    user.go("Book")
    user.tab("Sources and settings")
    user.type("The study's title", "New")
    user.will_reply(reply)
    assert (user.window.close(), saved(tiny).title) == (closes, title)


@pytest.mark.parametrize(
    ("reply", "on_disk", "shown"),
    [
        ("Cancel", "Theirs", "Mine"),
        ("Load theirs", *["Theirs"] * 2),
        ("Overwrite with mine", *["Mine"] * 2),
    ],
)
def test_a_file_changed_outside_is_not_silently_overwritten(user, tiny, reply, on_disk, shown):
    user.open(tiny)
    user.go("Questions")
    user.type("Question", "Mine")
    tiny.questions_file.write_text("question\nTheirs\n")
    user.will_reply(reply)
    user.press("Save")
    assert (tiny.questions()[0].question, user.find("Question").toPlainText()) == (on_disk, shown)


def test_files_broken_outside_are_named_by_line_and_stop_a_run(user, tiny):
    user.open(tiny)
    tiny.questions_file.write_text("id,question\na,One?\na,Two?\n")
    user.open_study.catch_up()
    user.go("Questions")
    assert "questions.csv, line 3" in user.text()
    tiny.settings_file.write_text("titel = 'x'\n")
    user.open_study.catch_up()
    user.go("Run")
    assert "cannot be run" in user.text() and "study.toml, line 1" in user.text()


def test_changing_a_study_with_real_runs_is_warned_of(user, tiny):
    take_part(tiny, "S1")
    user.open(tiny)
    user.go("Questions")
    user.type("Reference answer", "No warning for this")
    user.press("Save")
    user.type("Question", "Reworded?")
    user.will_reply("Cancel")
    user.press("Save")
    assert "1 real run" in user.asked[-1] and tiny.questions()[0].question == QUESTIONS[0].question
    user.will_reply("Change it anyway")
    user.press("Save")
    assert tiny.questions()[0].question == "Reworded?"


def test_runs_are_packed_for_imported_annotated_and_withdrawn(user, tiny, tmp_path):
    take_part(tiny, "S1", "private")
    user.open(tiny)
    user.will_choose(tmp_path)
    user.will_reply("Close")
    user.press("Pack for another station…")
    user.settle()
    take_part(Study.open(tmp_path / "tiny station"), "S1", "private", station="away")
    user.will_choose(tmp_path / "tiny station")
    user.will_reply("Close")
    user.press("Import a station's logs…")
    user.settle()
    assert "id shared" in user.rows("Runs")[0][-1]
    for action in ("Link", "Relabel", "Exclude"):
        user.will_reply(action, Reason="Because")
        user.press(f"{action}…")
        user.settle()
    (marked,) = (entry for entry in read_roster(tiny).runs if entry.notes)
    assert (marked.mode, marked.exclusion, marked.shares_id) == (Mode.PILOT, "Because", False)
    user.press("Replay")
    user.will_reply("Erase 2 runs")
    user.will_reply("Close")
    user.press("Withdraw…")
    user.settle()
    assert subjects(tiny) == holding(tiny.folder, "private") == user.rows("Runs") == []


def test_a_stations_copy_only_runs_subjects(user, tiny, tmp_path):
    user.open(pack_study(tiny, tmp_path / "away"))
    assert user.find("Run a subject") and "Questions" not in user.text()


def test_users_text_is_never_markup(user, tmp_path):
    markup = "<b>bold</b>"
    terms = [(markup, markup, [], {"HUM": "nerve cell"})]
    study = tiny_study(tmp_path / "markup", [Question(id=markup, question=markup)], terms)
    user.open(study)
    user.go("Terms")
    tip = user.find("Terms", QTableView).model().index(0, 1).data(Qt.ItemDataRole.ToolTipRole)
    assert "&lt;b&gt;" in tip
    showing = [label for label in user.window.findChildren(QLabel) if markup in label.text()]
    assert showing and all(label.textFormat() is Qt.TextFormat.PlainText for label in showing)


@pytest.mark.qt_no_exception_capture
def test_a_bug_in_a_slot_is_shown_and_loses_nothing(user, tiny, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", user.window.show_failure)
    user.open(tiny)
    user.go("Book")
    user.tab("Sources and settings")
    user.type("The study's title", "Kept")
    with monkeypatch.context() as broken:
        broken.setattr(user.open_study.editor, "save", lambda: 1 / 0)
        user.will_reply("Close")
        user.press("Save")
        user.wait(lambda: user.asked)
    assert "ESBI has a fault" in user.asked[0]
    user.press("Save")
    assert saved(tiny).title == "Kept"


def test_a_study_with_a_mistake_is_refused_by_line(user, tiny):
    tiny.settings_file.write_text('[book]\nfile = "book.txt"\n[protocol]\nminutes = -1\n')
    user.will_reply("Close")
    user.window.open_study(tiny.folder)
    user.wait(lambda: user.asked)
    assert "study.toml, line 4" in user.asked[0] and user.find("New study…")


def test_a_new_build_replaces_the_terms_and_keeps_the_selection(user, tiny):
    user.open(tiny)
    user.go("Terms")
    table = user.find("Terms", QTableView)
    table.selectRow(len(TERMS) - 1)
    publish(tiny, tiny_build(TERMS[7:]))
    user.open_study.catch_up()
    user.settle()
    assert table.model().rowCount() == 4 and table.currentIndex().row() == 3


def test_a_build_that_fails_says_why(user, tiny):
    tiny.path("book.txt").write_text("Another book, with no index.")
    user.open(tiny)
    user.press("Build")
    user.settle()
    assert "no index was found" in user.text()
