"""Grading answers, blind to subject and source. ESBI orders the answers; it never marks one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from esbi.analysis.destination import check_destination
from esbi.analysis.selection import Filters, Selection, select
from esbi.analysis.stats.agreement import Agreement, agreement
from esbi.analysis.stats.results import TooLittleData
from esbi.core.errors import DataError, LogError
from esbi.core.events import Action, Stage
from esbi.core.protocol import Question
from esbi.core.tables import read_table, write_table
from esbi.coverage import CoveredSpans, covered_spans, term_coverage
from esbi.study.answer_keys import with_key
from esbi.study.decisions import Verdict, read_decisions
from esbi.study.folder import Study
from esbi.study.grades import (
    SCALE,
    AnswerKey,
    forget_run,
    grader_name,
    graders,
    parse_grade,
    read_grades,
    read_marks,
    save_marks,
)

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

_EVERY_RUN = Filters(include=("pilot", "simulated", "excluded"))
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
        self.notices = selection.notices
        self._marks = read_marks(study, self.grader)

    def grade_of(self, answer: Answer) -> int | None:
        return self._marks.get(answer.key)

    @property
    def graded(self) -> int:
        return sum(answer.key in self._marks for answer in self.answers)

    def mark(self, answer: Answer, grade: int | None) -> None:
        """It is on the disk when this returns. None takes the mark back."""
        self._marks = save_marks(self._study, self.grader, {answer.key: grade})

    def agreement(self) -> Agreement | TooLittleData:
        """Among all the graders, on these answers."""
        grades, names = read_grades(self._study), graders(self._study)
        marks = [grades.get(answer.key, {}) for answer in self.answers]
        return agreement([[each.get(name, float("nan")) for name in names] for each in marks])

    def write_sheet(self, path: Path) -> None:
        """The answers with this grader's marks so far, to be filled in and imported."""
        if path.suffix.lower() not in _SHEET_SUFFIXES:
            raise DataError("This is no spreadsheet's name.", "End it in .xlsx or .csv.", path)
        check_destination(self._study, path)
        if path.exists():
            problem = "The file exists, and may hold grades that were not imported."
            raise DataError(problem, "Choose another name, or delete it.", path)
        rows = [
            (answer.id, group.question, group.reference, answer.text, self.grade_of(answer))
            for group in self.questions
            for answer in group.answers
        ]
        write_table(path, ("id", "question", "reference answer", "answer", _GRADE_HEADER), rows)


class Imported(NamedTuple):
    grader: str
    added: int
    changed: int
    unchanged: int
    withdrawn: int
    """Marks that were dropped, because their subjects have withdrawn."""


def import_sheet(study: Study, grader: str, path: Path) -> Imported:
    """Store all of a sheet's grades, or none. An empty cell leaves an earlier mark as it is."""
    grader = grader_name(study, grader)
    rows = read_table(path, _SHEET_COLUMNS, ["id", "grade"]).rows
    selection = select(study, _EVERY_RUN)
    records = [entry.stored.record for entry in selection.runs]
    keys = {a.id: a.key for question in _grouped(selection) for a in question.answers}
    asked = {q for record in records for block in record.blocks for q in block.questions}
    gone = {
        AnswerKey(decision.run, question).blind_id
        for decision in read_decisions(study)
        if decision.verdict is Verdict.WITHDRAW
        for question in asked
    }
    marks: dict[AnswerKey, int] = {}
    withdrawn = 0
    for row in rows:
        if (grade := parse_grade(row, path)) is None:
            continue
        if (blind_id := row["id"].lower()) in gone:
            withdrawn += 1
        elif blind_id not in keys:
            remedy = "Leave the id column as ESBI wrote it, and check that all logs can be read."
            problem = f"No answer in this study has the id “{row['id']}”."
            raise DataError(problem, remedy, path, row.line)
        elif marks.setdefault(keys[blind_id], grade) != grade:
            problem = f"The answer “{row['id']}” has another grade further up."
            raise DataError(problem, "Delete one of the two rows.", path, row.line)
    if not marks and not withdrawn:
        raise DataError("The grade column is empty.", "Fill it in, and save the file.", path)
    before = read_marks(study, grader)
    save_marks(study, grader, marks)
    added = len(marks.keys() - before.keys())
    unchanged = len(marks.items() & before.items())
    return Imported(grader, added, len(marks) - added - unchanged, unchanged, withdrawn)


def _grouped(selection: Selection) -> list[QuestionAnswers]:
    groups: dict[tuple[str, str, str], list[Answer]] = {}
    for questions, run_id, texts in _given(selection):
        for question in questions:
            answers = groups.setdefault((question.id, question.question, question.answer), [])
            if (text := texts.get(question.id, "")).strip():
                key, coverage = AnswerKey(run_id, question.id), term_coverage(question.answer, text)
                answers.append(Answer(key.blind_id, text, question.answer, coverage, key))
    # Ties go by text and id, since the order of the runs would tell who answered.
    return [
        QuestionAnswers(
            *question, sorted(answers, key=lambda a: (-(a.coverage or 0), a.text.casefold(), a.id))
        )
        for question, answers in groups.items()
        if answers
    ]


def _given(selection: Selection) -> Iterator[tuple[Sequence[Question], str, dict[str, str]]]:
    """For each run: its questions with their key, its id, and its answers by question."""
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
            and selection.takes(event.stage, event.question, condition[event.question])
        }
        yield keyed[key], record.id, texts
