import shutil

import pytest

from esbi.core.errors import StudyError
from esbi.core.protocol import Question
from esbi.study.editor import StudyEditor, bring_file
from esbi.study.folder import Study
from esbi.study.questions import write_questions
from esbi.study.recent import recent_studies, remember
from esbi.study.settings import QuestionSettings
from tests.tiny import QUESTIONS


def reword(editor, at, **changes):
    editor.questions[at] = editor.questions[at].model_copy(update=changes)


def test_saving_keeps_comments_and_extra_columns_and_touches_only_edited_files(tiny):
    tiny.questions_file.write_text("# Pilot set\nQuestion;Mine\nWhy?;kept\n", encoding="utf-8")
    settings = tiny.settings_file.read_bytes()
    editor = StudyEditor(tiny.folder)
    reword(editor, 0, question="How?")
    editor.questions.append(Question(id="blank", question=""))
    editor.save()
    (saved,) = tiny.questions()
    assert (saved.question, saved.extra) == ("How?", {"Mine": "kept"})
    assert "# Pilot set" in tiny.questions_file.read_text("utf-8")
    assert tiny.settings_file.read_bytes() == settings and not editor.edited_files()


def test_an_outside_change_is_taken_in_unless_it_meets_an_edit(tiny):
    editor = StudyEditor(tiny.folder)
    editor.settings["protocol"]["minutes"] = 30
    tiny.questions_file.write_text("question\nFrom outside?\n", encoding="utf-8")
    tiny.settings_file.write_text("not toml", encoding="utf-8")
    assert editor.catch_up() and editor.questions[0].question == "From outside?"
    assert editor.conflicts() == [tiny.settings_file]
    editor.save()
    assert Study.open(tiny.folder).settings.protocol.minutes == 30


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"id": "Q2"}, "Two questions"), ({"question": " "}, "q1 is empty"), ({"id": ""}, "no id")],
)
def test_a_mistake_is_named_and_nothing_is_written(tiny, changes, message):
    editor = StudyEditor(tiny.folder)
    reword(editor, 0, **changes)
    with pytest.raises(StudyError, match=message):
        editor.save()
    assert tiny.questions() == QUESTIONS


def test_only_what_subjects_meet_counts_as_a_new_version(tiny):
    editor = StudyEditor(tiny.folder)
    reword(editor, 0, answer="Impulses", pages="2")
    editor.settings["title"] = "Another"
    assert not editor.changes_what_subjects_meet()
    reword(editor, 0, seconds=30)
    assert editor.changes_what_subjects_meet()


def test_imported_questions_get_free_ids_and_are_not_repeated(tiny):
    editor = StudyEditor(tiny.folder)
    assert editor.add_questions([QUESTIONS[1], Question(id="Q1", question="New?")]) == 1
    assert [question.id for question in editor.questions] == ["q1", "q2", "q3", "q4"]


def test_a_file_brought_in_replaces_no_other(tiny, tmp_path):
    names = []
    for text in ("one", "one", "two"):
        (tmp_path / "terms.txt").write_text(text)
        names.append(bring_file(tiny, tmp_path / "terms.txt", "lists"))
    assert names == ["lists/terms.txt", "lists/terms.txt", "lists/2-terms.txt"]


def test_recent_studies_are_latest_first_and_exist(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("ESBI_DATA_DIR", str(tmp_path / "user"))
    for title, folder in (("A", tiny.folder), ("B", tmp_path), ("C", tmp_path / "gone")):
        remember(title, folder)
    remember("A again", tiny.folder)
    assert [recent.title for recent in recent_studies()] == ["A again", "B"]


def test_edits_to_questions_in_a_workbook_are_saved_beside_it(tiny):
    workbook = tiny.path("mine.xlsx")
    write_questions(workbook, tiny.questions())
    before = workbook.read_bytes()
    tiny.saved_with(
        tiny.settings.model_copy(update={"questions": QuestionSettings(file="mine.xlsx")})
    )
    editor = StudyEditor(tiny.folder)
    del editor.questions[0]
    editor.save()
    assert workbook.read_bytes() == before
    assert [question.id for question in Study.open(tiny.folder).questions()] == ["q2", "q3"]
    assert editor.edited_files() == []


@pytest.mark.parametrize("name", ["../theirs.csv", "{outside}", "../absent.csv"])
def test_questions_are_never_saved_outside_the_study(tiny, name):
    outside = shutil.copy(tiny.questions_file, tiny.folder.parent / "theirs.csv")
    chosen = QuestionSettings(file=name.format(outside=outside))
    tiny.saved_with(tiny.settings.model_copy(update={"questions": chosen}))
    editor = StudyEditor(tiny.folder)
    editor.questions.append(Question(id="new", question="Why?"))
    editor.save()
    assert outside.read_bytes() == tiny.questions_file.read_bytes()
    assert {path.name for path in tiny.folder.parent.iterdir()} == {"tiny", "theirs.csv"}
    assert Study.open(tiny.folder).questions()[-1].id == "new"
