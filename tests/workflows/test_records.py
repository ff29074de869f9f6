"""What sync clients, spreadsheets and copied folders do to a study's records."""

import gzip
import shutil
import tarfile
import zipfile
from dataclasses import replace

import pytest

from esbi.core.errors import EsbiError
from esbi.core.protocol import Question
from esbi.core.tables import read_table, write_table
from esbi.run.roster import read_roster
from esbi.study.analysis_settings import AnalysisSettings
from esbi.study.decisions import Verdict, decide
from esbi.study.folder import Study
from esbi.study.grades import AnswerKey, graders, read_history, read_marks, save_marks
from esbi.study.questions import answer_pages, unknown_pages, write_questions
from esbi.workflows.grades import Grading, import_sheet
from esbi.workflows.import_runs import import_logs
from esbi.workflows.withdraw import erase_withdrawn, withdraw
from tests.analysis.driving import answering, command, report, rows, subject, tables
from tests.stations import holding, subjects, take_part
from tests.tiny import QUESTIONS, tiny_build, tiny_study

COPIES = [
    "{} (conflicted copy).csv",
    "{} (Bo's conflicted copy 2027-01-04).csv",
    "{}.sync-conflict-20270104-120000-ABCDEFG.csv",
    "{}-DESKTOP-1A2B3C.csv",
    "{}-LabMac.csv",
    "{} 2.csv",
    "Copy of {}.CSV",
]


def notices(study, **filters):
    return " ".join(report(study, **filters)[0]["notices"])


@pytest.mark.parametrize("name", COPIES)
def test_a_conflicted_copy_of_marks_is_the_same_grader_s(tiny, name):
    one, two, three = (
        AnswerKey(run, q) for run in [answering(tiny, "S1", *"xyz")] for q in ("q1", "q2", "q3")
    )
    main = tiny.records_folder / "grades/Ann.csv"
    save_marks(tiny, "Ann", {one: 1, two: 1, three: 1})
    before = main.read_bytes()
    save_marks(tiny, "Ann", {two: 3, three: None})
    main.rename(main.with_name(name.format("Ann")))
    main.write_bytes(before)
    assert (graders(tiny), read_marks(tiny, "Ann")) == (["Ann"], {one: 1, two: 3})
    assert "second copy of “Ann.csv”" in notices(tiny)
    save_marks(tiny, "Ann", {two: 2})
    assert read_marks(tiny, "Ann") == {one: 1, two: 2} and not notices(tiny)


def test_graders_with_like_names_stay_two_and_old_files_are_merged_by_name(tiny):
    key = AnswerKey(run := answering(tiny, "S1", "x", "y"), "q1")
    for grader in ("Grader", "Grader 2", "Lab copy"):
        save_marks(tiny, grader, {key: 1})
    for name, row in (("Bo", "q1,2"), ("Bo (conflicted copy)", "q2,3")):
        (tiny.records_folder / f"grades/{name}.csv").write_text(f"run,question,grade\n{run},{row}")
    assert graders(tiny) == ["Bo", "Grader", "Grader 2", "Lab copy"]
    assert list(read_marks(tiny, "Bo").values()) == [3, 2]


@pytest.mark.parametrize("name", COPIES)
def test_a_conflicted_copy_of_decisions_counts(tiny, name):
    kept, excluded, gone = (answering(tiny, f"S{n}", f"words of S{n}") for n in (1, 2, 3))
    main = tiny.records_folder / "runs.csv"
    decide(tiny, kept, Verdict.EXCLUDE, "by mistake")
    decide(tiny, gone, Verdict.NOTE, "has a rare illness")
    before = main.read_bytes()
    decide(tiny, excluded, Verdict.EXCLUDE, "slept")
    decide(tiny, gone, Verdict.WITHDRAW, "asked")
    copy = main.rename(main.parent / "aside")
    main.write_bytes(before)
    decide(tiny, kept, Verdict.INCLUDE, "fine after all")
    copy.rename(main.with_name(name.format("runs")))
    assert list(tables(tiny)["runs"]["subject"]) == ["S1"] and subjects(tiny) == ["S1", "S2"]
    assert "second copy of “runs.csv”" in notices(tiny)
    assert erase_withdrawn(tiny) == []
    assert holding(tiny.folder, "words of S3") == holding(tiny.folder, "illness") == []


def test_decisions_typed_by_hand_apply_or_are_named(tiny):
    for name in ("007", "S2", "S3", "S4", "S4", "S5"):
        answering(tiny, name, f"words of {name}")
    unreasoned = read_roster(tiny).runs[1].stored.record.id
    lines = [
        "7,Excluded,,slept",
        f"{unreasoned.upper()},exclude,,",
        "S4,exclude,,x",
        "S9,note,,x",
        "s5,withdraw,,",
    ]
    (tiny.records_folder / "runs.csv").write_text("\n".join(["run,verdict,value,reason", *lines]))
    assert list(tables(tiny)["runs"]["subject"]) == ["S3", "S4", "S4"]
    assert "“S4”, which names several people" in notices(tiny)
    assert "“S9”, which names no run here" in command("runs", tiny.folder)
    # Once carried out, a withdrawal names the run, and spares the next holder of the id.
    assert erase_withdrawn(tiny) == holding(tiny.folder, "words of S5") == []
    answering(tiny, "S5", "another person")
    assert "S5" in subjects(tiny)


def test_ids_that_lost_their_zeros_still_match_and_strays_are_named(tmp_path):
    study = tiny_study(tmp_path, [QUESTIONS[0].model_copy(update={"id": "01"})])
    run = answering(study, "S1", "x")
    (key,) = (study.records_folder / "answer_keys").iterdir()
    key.write_text("id,question,answer,pages\n1,Retyped,Impulses,1")
    (study.records_folder / "grades").mkdir()
    (study.records_folder / "grades/Ann.csv").write_text(
        f"run,question,grade\n{run},1,2\n{run},2-Jan,3"
    )
    found = tables(study)
    assert (list(found["answers"]["grade"]), list(found["questions"]["reference"])) == (
        [2],
        ["Impulses"],
    )
    assert Grading(study, "Ann").graded == 1
    assert "Not counted: 1 mark of Ann" in notices(study)


def fill_in(path, *grades):
    table = read_table(path, {"id": ()}, ["id"])
    cells = [[*list(row.cells.values())[:-1], g] for row, g in zip(table.rows, grades, strict=True)]
    write_table(path, table.columns, cells)


def test_a_sheet_knows_whose_it_is_and_an_import_loses_no_mark(tiny, tmp_path):
    answering(tiny, "S1", *"xyz")
    sheet, ann, bob = tmp_path / "sheet.xlsx", Grading(tiny, "Ann"), Grading(tiny, "Bob")
    first, second, _ = ann.answers
    bob.mark(first, 3)
    ann.mark(first, 1)
    ann.write_sheet(sheet)
    fill_in(sheet, 1, 2, 2)
    with pytest.raises(EsbiError, match="Ann's sheet, not Bob's"):
        import_sheet(tiny, "Bob", sheet)
    assert read_marks(tiny, "Bob") == {first.key: 3}

    ann.mark(first, 2)
    assert "Ann: 2 new, 0 changed" in command("grades", "import", tiny.folder, sheet)
    ann.mark(second, 3)
    assert import_sheet(tiny, "", sheet).outdated == 2
    assert list(read_marks(tiny, "Ann").values()) == [2, 3, 2]
    for grade in (1, 2):
        fill_in(sheet, 1, 2, grade)
        assert import_sheet(tiny, "", sheet).changed == 1
    assert [mark.grade for mark in read_history(tiny, "Ann")] == [1, 2, 2, 2, 3, 1, 2]


def test_a_sheet_of_release_1_0_is_known_by_its_marks(tiny, tmp_path):
    answering(tiny, "S1", "x")
    (answer,) = Grading(tiny, "Bob").answers
    save_marks(tiny, "Bob", {answer.key: 3})
    (sheet := tmp_path / "old.csv").write_text(f"id,grade\n{answer.id},1")
    assert import_sheet(tiny, "Ann", sheet).added == 1
    with pytest.raises(EsbiError, match="just the marks of Ann"):
        import_sheet(tiny, "Bob", sheet)


@pytest.fixture
def reader(tiny):
    """A subject who opened page 2 for q1, whose key says page 1."""
    with subject(tiny) as s:
        s.search("red")
        s.click("red cell")
        s.run.open_context(0)
        s.answer("x")


def reached(study):
    return rows(tables(study, questions="q1")["answers"], "reached_answer")[0][0]


def test_a_corrected_key_is_offered_to_past_runs_and_then_named(tiny, reader):
    edited = QUESTIONS[0].model_copy(update={"pages": "2", "question": "What do cells carry?"})
    write_questions(
        tiny.questions_file, [edited, QUESTIONS[1].model_copy(update={"answer": "New"})]
    )
    assert reached(tiny) is False and "for q1, q2 than earlier runs had" in notices(tiny)
    command("keys", tiny.folder, "--correct", "q1")
    assert reached(tiny) is True
    assert "for q2 than earlier" in notices(tiny) and "corrected for q1 (pages)" in notices(tiny)
    with pytest.raises(EsbiError, match="no different"):
        command("keys", tiny.folder, "--correct", "q1")


def test_a_lost_key_is_not_replaced_unasked(tiny, reader):
    shutil.rmtree(tiny.records_folder)
    assert reached(tiny) is False and not notices(tiny), "today's file is that very key"
    write_questions(tiny.questions_file, [QUESTIONS[0].model_copy(update={"pages": "2"})])
    assert reached(tiny) is None and "is missing, so 1 run" in notices(tiny)
    command("keys", tiny.folder, "--all")
    assert reached(tiny) is True and "missing" not in notices(tiny)


def test_a_key_s_pages_as_a_date_or_in_a_differing_copy(tiny, reader):
    (key,) = (tiny.records_folder / "answer_keys").iterdir()
    original = key.read_text("utf-8-sig")
    key.write_text(original.replace("Signals,1", "Signals,2-Mar"))
    assert reached(tiny) is True
    key.write_text(original.replace("Signals,1", "Signals,45719"))
    assert reached(tiny) is None and "for q1. The book has no page “45719”" in notices(tiny)
    key.with_stem(f"{key.stem} (conflicted copy)").write_text(original)
    assert "that differs from it" in notices(tiny)


def test_the_keys_of_another_copy_come_with_its_runs(tiny, tmp_path):
    other = Study.open(shutil.copytree(tiny.folder, tmp_path / "other"))
    write_questions(other.questions_file, [QUESTIONS[0].model_copy(update={"answer": "Theirs"})])
    take_part(other, "S1")
    import_logs(tiny, [other.folder])
    assert list(tables(tiny)["questions"]["reference"]) == ["Theirs"]


def test_pages_of_a_book_that_marks_none():
    book = replace(tiny_build().book, printed_pages=[])

    def asking(pages, passage=""):
        return Question(id="q", question="?", pages=pages, passage=passage)

    assert answer_pages(asking("1"), book) == ([], ["1"])
    assert "marks no pages" in unknown_pages(asking("p. 1"), book)
    assert answer_pages(asking("part 1"), book) == ([0], [])
    assert answer_pages(asking("72", "law of  advantage"), book) == ([0], [])
    assert answer_pages(asking("5", "law of advantage"), tiny_build().book) == ([2, 4], [])
    assert "does not have the passage" in unknown_pages(asking("", "law of zebras"), book)


def test_a_passage_is_kept_in_the_key_and_places_the_answer(tmp_path):
    study = tiny_study(tmp_path, [Question(id="q1", question="?", passage="Red cells carry")])
    with subject(study) as s:
        s.search("red")
        s.click("red cell")
        s.run.open_context(0)
    study.questions_file.unlink()
    assert reached(study) is True


def test_a_change_of_seen_ms_is_recorded_and_named(tiny):
    def seen_for(ms):
        return tiny.saved_with(
            tiny.settings.model_copy(update={"analysis": AnalysisSettings(seen_ms=ms)})
        )

    answering(planned := seen_for(400), "S1", "x")
    assert not notices(planned)
    assert "seen_ms was changed from 400 to 1000 after runs had begun" in notices(seen_for(1000))
    both = notices(seen_for(400))
    assert "from 400 to 1000" in both and "from 1000 to 400" in both


def test_copying_the_logs_of_a_copy_on_the_same_machine_erases_nobody(tiny, tmp_path):
    def copied():
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        return Study.open(shutil.copytree(tiny.folder, tmp_path / "copy"))

    for first in (1, 4):
        other = copied()
        for number, study in enumerate((tiny, other, tiny), first):
            take_part(study, f"S{number}")
        shutil.copytree(other.logs_folder, tiny.logs_folder, dirs_exist_ok=True)
    assert subjects(tiny) == [f"S{number}" for number in range(1, 7)]


def test_withdrawal_finds_sheets_in_any_encoding_and_logs_in_archives(tiny):
    answering(tiny, "S1", "kept")
    shutil.make_archive(tiny.folder / "earlier", "zip", tiny.logs_folder)
    gone, folder = answering(tiny, "S2", "secret"), tiny.folder
    Grading(tiny, "Ann").write_sheet(sheet := folder / "sheet.csv")
    text = sheet.read_text("utf-8-sig")
    sheet.rename(folder / "sheet.txt")
    for encoding in ("utf-16", "utf-16-be"):
        (folder / f"{encoding}.csv").write_text(text, encoding)
    shutil.make_archive(folder / "logs", "zip", tiny.logs_folder)
    with zipfile.ZipFile(folder / "nested.zip", "w", zipfile.ZIP_DEFLATED) as outer:
        outer.write(folder / "logs.zip")
    with tarfile.open(folder / "logs.tgz", "w:gz") as archive:
        archive.add(tiny.logs_folder)
    (folder / "cut.gz").write_bytes(gzip.compress(text.encode())[:30])
    (visitor := tiny.records_folder / "visitors" / f"{gone}.json").parent.mkdir()
    visitor.write_text("{}")
    named = ["cut.gz", "logs.tgz", "logs.zip", "nested.zip", "sheet.txt", "16-be.csv", "16.csv"]
    assert all(name in problem for name, problem in zip(named, withdraw(tiny, [gone]), strict=True))
    assert not visitor.exists()


@pytest.mark.parametrize(
    ("name", "changed", "is_copy"),
    [
        ("Ann 2", 0, True),
        ("ann 2", 1, True),
        ("Ann-LabMac", 0, True),
        ("Ann 2", 3, False),
        ("Ann-Marie", 1, False),
        ("Ann B", 0, False),
    ],
)
def test_a_copy_of_an_old_grade_file_is_told_from_a_grader_by_its_marks(
    tiny, name, changed, is_copy
):
    runs = [answering(tiny, f"S{number}", *"xyz") for number in range(4)]
    keys = [AnswerKey(run, question) for run in runs for question in ("q1", "q2", "q3")]
    (folder := tiny.records_folder / "grades").mkdir()
    for stem, marks in (("Ann", [1] * 11), (name, [2] * changed + [1] * (12 - changed))):
        lines = [f"{run},{q},{mark}" for (run, q), mark in zip(keys, marks, strict=False)]
        (folder / f"{stem}.csv").write_text("\n".join(["run,question,grade", *lines]))
    assert graders(tiny) == ["Ann"] + [name] * (not is_copy)
    assert read_marks(tiny, "Ann") == dict.fromkeys(keys[: 11 + is_copy], 1)
    assert (f"“{name}.csv”" in notices(tiny)) == (name != "Ann B")
    save_marks(tiny, "Ann", dict.fromkeys(keys, 2))
    assert len(graders(tiny)) == 2 - is_copy
