"""Grading answers, blind to subject and source. ESBI orders the answers; it never marks one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from esbi.analysis.destination import check_destination
from esbi.analysis.selection import EVERY_RUN, Filters, Selection, select
from esbi.analysis.stats.agreement import Agreement, agreement
from esbi.analysis.stats.results import TooLittleData
from esbi.core.errors import DataError, LogError
from esbi.core.events import Action, RunRecord, Stage
from esbi.core.protocol import Question
from esbi.core.tables import read_table, write_table
from esbi.coverage import CoveredSpans, covered_spans, term_coverage
from esbi.study.answer_keys import with_key
from esbi.study.folder import Study
from esbi.study.grades import (
    SCALE,
    AnswerKey,
    forget_run,
    grader_name,
    graders,
    marks_file,
    parse_grade,
    read_grades,
    read_history,
    read_marks,
    save_marks,
)
from esbi.study.questions import wording_key

__all__ = [
    "SCALE",
    "Answer",
    "Grading",
    "Imported",
    "QuestionAnswers",
    "forget_run",
    "graders",
    "import_sheet",
]

_ID_PARTS = "/"
_SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
_GRADE_HEADER = f"grade ({', '.join(f'{n} {label}' for n, label in SCALE.items())})"
_SHEET_COLUMNS = {"id": ("answer id",), "grade": (_GRADE_HEADER, "grades", "mark", "score")}


@dataclass(frozen=True)
class Answer:
    id: str
    """Tells nothing of the subject, nor which answers are the same subject's."""
    text: str
    reference: str
    coverage: float | None
    """The share of the reference's terms that it holds; None if there is no reference."""
    key: AnswerKey = field(repr=False)
    """For storing its marks; never to be shown."""

    @property
    def covered(self) -> CoveredSpans:
        """What to highlight in `reference` and in `text`."""
        return covered_spans(self.reference, self.text)


class QuestionAnswers(NamedTuple):
    id: str
    question: str
    reference: str
    answers: list[Answer]
    """Best covered first, and alike answers together."""


class Grading:
    """One grader's work on the answers that have any text. Others' marks are not shown."""

    def __init__(self, study: Study, grader: str, filters: Filters | None = None) -> None:
        self._study, self.grader = study, grader_name(study, grader)
        selection = select(study, filters or Filters())
        self.questions = _grouped(selection)
        """A question whose wording or reference answer changed comes once for each form."""
        self.answers = [answer for question in self.questions for answer in question.answers]
        selection.notice_records()
        self.notices, self._asked = selection.notices, selection.asked
        self._marks = read_marks(study, self.grader, self._asked)

    def grade_of(self, answer: Answer) -> int | None:
        return self._marks.get(answer.key)

    @property
    def graded(self) -> int:
        return sum(answer.key in self._marks for answer in self.answers)

    def mark(self, answer: Answer, grade: int | None) -> None:
        """It is on the disk when this returns. None takes the mark back."""
        self._marks = save_marks(self._study, self.grader, {answer.key: grade}, self._asked)

    def agreement(self) -> Agreement | TooLittleData:
        """Among all the graders, on these answers."""
        grades, names = read_grades(self._study, self._asked), graders(self._study)
        marks = [grades.get(answer.key, {}) for answer in self.answers]
        return agreement([[each.get(name, float("nan")) for name in names] for each in marks])

    def write_sheet(self, path: Path) -> None:
        """The answers with this grader's marks so far, to be filled in and imported."""
        if path.suffix.lower() not in _SHEET_SUFFIXES:
            raise DataError(
                "This is not the name of a spreadsheet.", "End it in .xlsx or .csv.", path
            )
        check_destination(self._study, path)
        if path.exists():
            problem = "The file exists, and may hold grades that were not imported."
            raise DataError(problem, "Choose another name, or delete it.", path)
        rows = [
            (
                self._row_id(answer),
                group.question,
                group.reference,
                answer.text,
                self.grade_of(answer),
            )
            for group in self.questions
            for answer in group.answers
        ]
        write_table(path, ("id", "question", "reference answer", "answer", _GRADE_HEADER), rows)

    def _row_id(self, answer: Answer) -> str:
        """Each row says whose it is and what mark it went out with, however the sheet is cut up."""
        return _ID_PARTS.join([answer.id, self.grader, str(self.grade_of(answer) or "")]).rstrip(
            _ID_PARTS
        )


class Imported(NamedTuple):
    grader: str
    added: int
    changed: int
    unchanged: int
    withdrawn: int
    """Marks that were dropped, because their subjects have withdrawn."""
    outdated: int
    """Marks that the grader has changed elsewhere since, and that stay as they are now."""

    def summary(self, study: Study) -> str:
        kept = marks_file(study, self.grader).relative_to(study.folder)
        return (
            f"Grades of {self.grader}: {self.added} new, {self.changed} changed,"
            f" {self.unchanged} as before."
            + f" Dropped, as their subjects withdrew: {self.withdrawn}." * bool(self.withdrawn)
            + f" Left alone, as newer marks were given elsewhere: {self.outdated}."
            * bool(self.outdated)
            + f" The marks that were replaced are kept in {kept}." * bool(self.changed)
        )


class _SheetRow(NamedTuple):
    line: int
    answer: str
    grader: str
    """Empty in a sheet that 1.0.0 wrote."""
    went_out_with: str
    grade: int


def import_sheet(study: Study, grader: str, path: Path) -> Imported:
    """Store all of a sheet's grades, or none. `grader` may be empty if the sheet names one.

    A cell that is empty, or that is as it was before a later mark, leaves that mark as it is.
    """
    rows = [
        _SheetRow(row.line, answer.lower(), owner, earlier, grade)
        for row in read_table(path, _SHEET_COLUMNS, ["id", "grade"]).rows
        if (grade := parse_grade(row, path))
        for answer, owner, earlier, *_ in [[*row["id"].split(_ID_PARTS), "", ""]]
    ]
    if not rows:
        raise DataError("The grade column is empty.", "Fill it in, and save the file.", path)
    grader = _owner(study, grader, rows, path)
    selection = select(study, EVERY_RUN)
    graded, withdrawn = _matched(rows, selection, path)
    before = read_marks(study, grader, selection.asked)
    history = read_history(study, grader, selection.asked)
    last_from = {mark.key: mark.sheet for mark in history}
    imported = {(mark.key, mark.grade) for mark in history if mark.sheet == path.name}
    differing = {key: row for key, row in graded.items() if before.get(key) != row.grade}
    marks = {
        key: row.grade
        for key, row in differing.items()
        if last_from.get(key, path.name) == path.name
        or not (row.went_out_with == str(row.grade) or (key, row.grade) in imported)
    }
    changed = len(marks.keys() & before.keys())
    if changed and not rows[0].grader:
        _refuse_anothers(study, grader, {key: row.grade for key, row in graded.items()}, path)
    save_marks(study, grader, marks, selection.asked, path.name)
    unchanged, outdated = len(graded) - len(differing), len(differing) - len(marks)
    return Imported(grader, len(marks) - changed, changed, unchanged, withdrawn, outdated)


def _owner(study: Study, typed: str, rows: list[_SheetRow], path: Path) -> str:
    grader = grader_name(study, typed.strip() or rows[0].grader)
    for row in rows:
        if row.grader and row.grader.casefold() != grader.casefold():
            problem = f"This is {row.grader}'s sheet, not {grader}'s."
            remedy = f"Import it as {row.grader}, and export a sheet of their own for {grader}."
            raise DataError(problem, remedy, path, row.line)
    return grader


def _refuse_anothers(study: Study, grader: str, marks: dict[AnswerKey, int], path: Path) -> None:
    """A sheet that names no grader gives itself away by its marks."""
    for other in graders(study):
        if other != grader and marks.items() <= read_marks(study, other).items():
            problem = f"These are just the marks of {other}, and would replace those of {grader}."
            raise DataError(problem, f"Export a new sheet for {grader}.", path)


def _matched(
    rows: list[_SheetRow], selection: Selection, path: Path
) -> tuple[dict[AnswerKey, _SheetRow], int]:
    """Each answer's row, and how many rows are of subjects who have withdrawn."""
    keys = {a.id: a.key for question in _grouped(selection) for a in question.answers}
    gone = {
        AnswerKey(run_id, question).blind_id
        for question in set().union(*selection.asked.values())
        for ids in selection.roster.withdrawn.values()
        for run_id in ids
    }
    graded: dict[AnswerKey, _SheetRow] = {}
    for row in (kept := [row for row in rows if row.answer not in gone]):
        if row.answer not in keys:
            remedy = "Leave the id column as ESBI wrote it, and check that all logs can be read."
            problem = f"No answer in this study has the id “{row.answer}”."
            raise DataError(problem, remedy, path, row.line)
        if graded.setdefault(keys[row.answer], row).grade != row.grade:
            problem = f"The answer “{row.answer}” has another grade further up."
            raise DataError(problem, "Delete one of the two rows.", path, row.line)
    return graded, len(rows) - len(kept)


def _grouped(selection: Selection) -> list[QuestionAnswers]:
    groups: dict[tuple[str, str, str], list[Answer]] = {}
    wordings: dict[str, str] = {}
    for questions, record, texts in _given(selection):
        for question in questions:
            wording = wordings.setdefault(wording_key(question.question), question.question)
            name = selection.grouped.question_name(record.version, question.id)
            answers = groups.setdefault((name, wording, question.answer), [])
            if (text := texts.get(question.id, "")).strip():
                key = AnswerKey(record.id, question.id)
                coverage = term_coverage(question.answer, text)
                answers.append(Answer(key.blind_id, text, question.answer, coverage, key))
    # Ties go by text and id, since the order of the runs would tell who answered.
    return [
        QuestionAnswers(
            *question, sorted(answers, key=lambda a: (-(a.coverage or 0), a.text.casefold(), a.id))
        )
        for question, answers in groups.items()
        if answers
    ]


def _given(selection: Selection) -> Iterator[tuple[Sequence[Question], RunRecord, dict[str, str]]]:
    """For each run: its questions with their key, its record, and its answers by question."""
    keyed: dict[tuple[str, str], list[Question]] = {}
    for entry in selection.runs:
        stored, record = entry.stored, entry.stored.record
        try:
            if (key := (record.version, record.answer_key)) not in keyed:
                keyed[key] = with_key(selection.study, key[1], stored.version().questions)
            events = stored.events()
        except LogError as error:
            selection.notice(f"Not read: {error}")
            continue
        condition = {q: block.condition for block in record.blocks for q in block.questions}
        texts = {
            event.question: event.data["text"]
            for event in events
            if event.kind is Action.ANSWER
            and event.stage is Stage.QUESTION
            and selection.takes(record, event.stage, event.question, condition[event.question])
        }
        yield keyed[key], record, texts
