"""Graders' marks, a file for each grader. The files hold no answer and no subject id."""

import hashlib
import math
import re
import statistics
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from esbi.core.errors import DataError, StudyError
from esbi.core.tables import Row, read_table, write_table
from esbi.study.folder import Study

SCALE = {1: "very accurate", 2: "partly accurate", 3: "not at all accurate"}

_COLUMNS = ("run", "question", "grade")
_GRADER = re.compile(r"\w[\w .'-]{0,59}")


class AnswerKey(NamedTuple):
    run: str
    question: str

    @property
    def blind_id(self) -> str:
        """What a grading sheet calls the answer."""
        # The letter keeps a spreadsheet from reading the id as a number.
        return "a" + hashlib.sha256("\n".join(self).encode()).hexdigest()[:12]


Marks = dict[AnswerKey, int]


def _folder(study: Study) -> Path:
    return study.records_folder / "grades"


def _files(study: Study) -> list[Path]:
    """Hidden files are half-written, and those with "~$" are Excel's locks."""
    return sorted(path for path in _folder(study).glob("*.csv") if path.name[0] not in ".~")


def graders(study: Study) -> list[str]:
    return [path.stem for path in _files(study)]


def grader_name(study: Study, typed: str) -> str:
    """The name as it is filed: "ann" is the grader who began as "Ann"."""
    if not (name := " ".join(typed.split())):
        raise StudyError("The grader has no name.", "Give your name or initials first.")
    known = {grader.casefold(): grader for grader in graders(study)}
    if name.casefold() not in known and not _GRADER.fullmatch(name):
        remedy = "Use up to 60 letters, digits and spaces."
        raise StudyError(f"“{typed}” cannot be a grader's name.", remedy)
    return known.get(name.casefold(), name)


def _file(study: Study, grader: str) -> Path:
    return _folder(study) / f"{grader_name(study, grader)}.csv"


def parse_grade(row: Row, path: Path) -> int | None:
    """The row's grade, as a number or in the scale's words; None if the cell is empty."""
    text = " ".join(row["grade"].casefold().split())
    if not text:
        return None
    with suppress(ValueError):
        text = f"{float(text.replace(',', '.')):g}"
    for grade, label in SCALE.items():
        if re.fullmatch(rf"{grade}|({grade}\W+)?{label}\W*", text):
            return grade
    remedy = f"Give {', '.join(f'{n} ({label})' for n, label in SCALE.items())}, or nothing."
    raise DataError(f"“{row['grade']}” is not a grade.", remedy, path, row.line)


def _read(path: Path) -> Marks:
    rows = read_table(path, dict.fromkeys(_COLUMNS, ()), _COLUMNS).rows if path.exists() else []
    marks = {AnswerKey(row["run"], row["question"]): parse_grade(row, path) for row in rows}
    return {key: grade for key, grade in marks.items() if grade}


def read_marks(study: Study, grader: str) -> Marks:
    return _read(_file(study, grader))


def read_grades(study: Study) -> dict[AnswerKey, dict[str, int]]:
    """For each graded answer, each grader's mark."""
    grades: dict[AnswerKey, dict[str, int]] = {}
    for path in _files(study):
        for key, grade in _read(path).items():
            grades.setdefault(key, {})[path.stem] = grade
    return grades


def consensus(marks: Collection[int]) -> int | None:
    """The median; a half goes to the worse grade."""
    return math.ceil(statistics.median(marks)) if marks else None


def save_marks(study: Study, grader: str, changes: Mapping[AnswerKey, int | None]) -> Marks:
    """Store all the changes or none, and return the grader's marks. None takes a mark back."""
    if wrong := set(changes.values()) - {*SCALE, None}:
        raise StudyError(f"{wrong.pop()!r} is not a grade.", "Give 1, 2 or 3.")
    path = _file(study, grader)
    with _locked(study):
        marks = {key: grade for key, grade in {**_read(path), **changes}.items() if grade}
        _write(path, marks)
    return marks


def forget_run(study: Study, run_id: str) -> None:
    """Erase every grader's marks for a run."""
    for path in _files(study):
        with _locked(study):
            marks = _read(path)
            _write(path, {key: grade for key, grade in marks.items() if key.run != run_id})


def _write(path: Path, marks: Marks) -> None:
    write_table(path, _COLUMNS, [(*key, grade) for key, grade in marks.items()])


@contextmanager
def _locked(study: Study) -> Iterator[None]:
    from filelock import FileLock

    _folder(study).mkdir(parents=True, exist_ok=True)
    with FileLock(_folder(study) / ".lock"):
        yield
