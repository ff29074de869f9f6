import openpyxl
import pytest

from esbi.analysis.selection import Filters
from esbi.core.errors import EsbiError
from esbi.core.events import Mode
from esbi.study.decisions import Verdict, decide
from esbi.study.grades import read_grades
from esbi.study.questions import write_questions
from esbi.workflows.grades import Grading, forget_run, graders, import_sheet
from tests.analysis.driving import answering, command, rows, tables
from tests.tiny import QUESTIONS


@pytest.fixture
def runs(tiny):
    return [
        answering(tiny, "Maria", "=1+1", "the law of advantage", ""),
        answering(tiny, "Omar", "A signal", "gravity", "blood"),
    ]


def marks(study, grader):
    grading = Grading(study, grader)
    return [grading.grade_of(answer) for answer in grading.answers]


def test_answers_are_grouped_ordered_by_coverage_and_never_graded_unasked(tiny, runs):
    answering(tiny, "P", "pilot", mode=Mode.PILOT)
    grading = Grading(tiny, "Ann")
    assert [(q.reference, [a.text for a in q.answers]) for q in grading.questions] == [
        ("Signals", ["A signal", "=1+1"]),
        ("Advantage", ["the law of advantage", "gravity"]),
        ("Oxygen", ["blood"]),
    ]
    assert grading.answers[0].covered.text == [(2, 8)]
    assert (grading.graded, read_grades(tiny)) == (0, {})
    assert len(Grading(tiny, "Ann", Filters(include="pilot")).answers) == 6


def test_an_answer_is_graded_against_the_key_of_its_day(tiny, runs):
    write_questions(tiny.questions_file, [QUESTIONS[0].model_copy(update={"answer": "Impulses"})])
    answering(tiny, "Pia", "impulses")
    groups = [(q.reference, len(q.answers)) for q in Grading(tiny, "Ann").questions if q.id == "q1"]
    assert groups == [("Signals", 2), ("Impulses", 1)]


def test_each_mark_is_saved_at_once_and_two_windows_lose_nothing(tiny, runs):
    one, other = Grading(tiny, "Ann"), Grading(tiny, "Ann")
    one.mark(one.answers[0], 1)
    other.mark(other.answers[1], 3)
    one.mark(one.answers[2], 2)
    one.mark(one.answers[2], None)
    with pytest.raises(EsbiError, match="not a grade"):
        one.mark(one.answers[0], 4)
    assert (marks(tiny, " ANN"), graders(tiny)) == ([1, 3, None, None, None], ["Ann"])
    with pytest.raises(EsbiError, match="grader's name"):
        Grading(tiny, "../runs")


def test_agreement_consensus_and_forgetting(tiny, runs):
    for grader, grades in (("Ann", [1, 3, 1, 3, 2]), ("Bo", [1, 3, 2, 1, 2])):
        grading = Grading(tiny, grader)
        for answer, grade in zip(grading.answers, grades, strict=True):
            grading.mark(answer, grade)
    assert grading.agreement().exact == 0.6
    graded = dict(rows(tables(tiny)["answers"], "answer", "grade"))
    assert (graded["the law of advantage"], graded["gravity"], graded[""]) == (2, 2, None)
    forget_run(tiny, runs[0])
    assert {key.run for key in read_grades(tiny)} == {runs[1]}
    assert not any(runs[0].encode() in f.read_bytes() for f in tiny.records_folder.rglob("*.csv"))


def test_a_blind_sheet_goes_out_and_comes_back(tiny, runs, tmp_path):
    path = tmp_path / "ann.xlsx"
    command("grades", "export", tiny.folder, "--grader", "Ann", "--out", path)
    workbook = openpyxl.load_workbook(path)
    sheet = workbook.active
    everything = str(list(sheet.values))
    assert not any(secret in everything for secret in ("Maria", "Omar", "HUM", *runs))
    assert (sheet["D3"].value, sheet["D3"].data_type) == ("=1+1", "s")
    sheet["E2"], sheet["E3"], sheet["E4"] = 1, "Not at all accurate", 2.0
    workbook.save(path)
    assert "3 new" in command("grades", "import", tiny.folder, path, "--grader", "ann")
    assert marks(tiny, "Ann") == [1, 3, 2, None, None]
    assert import_sheet(tiny, "Ann", path)[1:] == (0, 0, 3, 0, 0)
    with pytest.raises(EsbiError, match="may hold grades"):
        Grading(tiny, "Ann").write_sheet(path)

    decide(tiny, runs[0], Verdict.WITHDRAW, "asked")
    forget_run(tiny, runs[0])
    assert import_sheet(tiny, "Ann", path).withdrawn == 2
    assert {key.run for key in read_grades(tiny)} == {runs[1]}


@pytest.mark.parametrize(
    ("line", "problem"),
    [("{1};1.5", "not a grade"), ("a123;2", "No answer"), ("{0};2", "another grade")],
)
def test_a_sheet_with_a_mistake_stores_nothing(tiny, runs, tmp_path, line, problem):
    ids = [answer.id for answer in Grading(tiny, "Ann").answers]
    (tmp_path / "sheet.csv").write_text(f"ID;Grade\n{ids[0]};1\n{line.format(*ids)}\n")
    with pytest.raises(EsbiError, match=f"line 3: .*{problem}"):
        import_sheet(tiny, "Ann", tmp_path / "sheet.csv")
    assert read_grades(tiny) == {}


def test_a_grader_is_asked_for_a_name(tiny):
    with pytest.raises(EsbiError, match="name or initials"):
        Grading(tiny, " ")
