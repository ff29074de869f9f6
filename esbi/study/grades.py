"""Graders' marks, a file for each grader. The files hold no answer and no subject id.

A file keeps every mark that was ever given, oldest first, and an answer's last one counts.
"""

import hashlib
import math
import re
import statistics
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from esbi.core.errors import DataError, StudyError
from esbi.core.events import RunRecord
from esbi.core.folders import barred_on_windows
from esbi.core.tables import Row, read_table, write_table
from esbi.core.words import counted
from esbi.study.folder import Study
from esbi.study.record_files import (
    copy_notice,
    locked,
    matching_id,
    merged,
    now,
    original_name,
    tables_in,
)

SCALE = {1: "very accurate", 2: "partly accurate", 3: "not at all accurate"}

_COLUMNS = ("run", "question", "grade", "grader", "sheet", "utc")
_GRADER = re.compile(r"\w[\w .'-]{0,59}")
_COPY_AGREEMENT = 0.9


class AnswerKey(NamedTuple):
    run: str
    question: str

    @property
    def blind_id(self) -> str:
        """What a grading sheet calls the answer."""
        # The letter keeps a spreadsheet from reading the id as a number.
        return "a" + hashlib.sha256("\n".join(self).encode()).hexdigest()[:12]


class Mark(NamedTuple):
    key: AnswerKey
    grade: int | None
    """None takes the mark back."""
    sheet: str
    """The name of the file that it was imported from; empty if it was given in the studio."""
    utc: str


Marks = dict[AnswerKey, int]
Asked = Mapping[str, Collection[str]]
"""For each run's id, the ids of its questions."""

_AS_WRITTEN: Asked = {}


def questions_of(records: Iterable[RunRecord]) -> Asked:
    return {each.id: [q for block in each.blocks for q in block.questions] for each in records}


def _folder(study: Study) -> Path:
    return study.records_folder / "grades"


def _rows(path: Path) -> list[Row]:
    return read_table(path, dict.fromkeys(_COLUMNS, ()), _COLUMNS[:3]).rows


def _files(study: Study) -> dict[str, list[Path]]:
    """Each grader's file, and then the copies that a sync client made of it."""
    files: dict[str, list[Path]] = {}
    names: dict[str, str] = {}
    paths = sorted(tables_in(_folder(study)), key=lambda path: len(path.name))
    for path in paths:
        name = original_name(path)
        # "Ann 2" may be a copy of "Ann", or another grader. The rows know, unless they are old.
        if name != path.stem or any(name.casefold().startswith(other) for other in names):
            if signed := _signed(path):
                name = signed
            elif (other := _named_after(path, files)) and _repeats(path, files[other][0]):
                name = other
        files.setdefault(names.setdefault(name.casefold(), name), []).append(path)
    return dict(sorted(files.items()))


def _signed(path: Path) -> str:
    """The grader whom the rows name. Those of release 1.0.0 name none."""
    return next((row["grader"] for row in _rows(path) if row["grader"]), "")


def _named_after(path: Path, graders: Iterable[str]) -> str:
    """The grader whose file's copy could have this name: with a number, or a computer's name."""
    name = original_name(path)
    fits = (g for g in graders if re.fullmatch(rf"{re.escape(g)}([ _]\d+|-.+)", name, re.I))
    return max(fits, key=len, default="")


def _repeats(path: Path, original: Path) -> bool:
    """Whether the two agree more closely than two graders do."""
    # Only marks without a time, so that later grading does not change the verdict.
    given = {(mark.key, mark.grade) for mark in _read(original) if not mark.utc}
    graded = {key for key, _ in given}
    same = [(mark.key, mark.grade) in given for mark in _read(path) if mark.key in graded]
    # "Ann-Marie" is a likelier grader than "Ann 2".
    least = _COPY_AGREEMENT if original_name(path)[-1].isdigit() else 1
    return bool(same) and statistics.mean(same) >= least


def graders(study: Study) -> list[str]:
    return list(_files(study))


def grader_name(study: Study, typed: str) -> str:
    """The name as it is filed: "ann" is the grader who began as "Ann"."""
    if not (name := unicodedata.normalize("NFC", " ".join(typed.split()))):
        raise StudyError("The grader has no name.", "Give your name or initials first.")
    known = {grader.casefold(): grader for grader in graders(study)}
    if name.casefold() not in known and not _GRADER.fullmatch(name):
        remedy = "Use up to 60 letters, digits and spaces."
        raise StudyError(f"“{typed}” cannot be a grader's name.", remedy)
    # On any system, since the records may be opened on Windows later.
    if name.casefold() not in known and barred_on_windows(f"{name}.csv"):
        problem = f"A grader's marks are filed by name, and Windows allows no file “{name}”."
        raise StudyError(problem, "Add an initial or a surname.")
    return known.get(name.casefold(), name)


def marks_file(study: Study, grader: str) -> Path:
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


def _read(path: Path) -> list[Mark]:
    return [
        Mark(
            AnswerKey(row["run"].lower(), row["question"]),
            parse_grade(row, path),
            row["sheet"],
            row["utc"],
        )
        for row in _rows(path)
    ]


def _history(files: list[Path], asked: Asked) -> list[Mark]:
    """With each question's id as it was asked, whatever a spreadsheet has made of it."""

    def mended(mark: Mark) -> Mark:
        run, question = mark.key
        return mark._replace(
            key=AnswerKey(run, matching_id(question, asked.get(run, ())) or question)
        )

    return merged(([*map(mended, _read(path))] for path in files), lambda mark: mark.utc)


def _current(history: list[Mark]) -> Marks:
    last = {mark.key: mark.grade for mark in history}
    return {key: grade for key, grade in last.items() if grade}


def read_history(study: Study, grader: str, asked: Asked = _AS_WRITTEN) -> list[Mark]:
    return _history(_files(study).get(grader_name(study, grader), []), asked)


def read_marks(study: Study, grader: str, asked: Asked = _AS_WRITTEN) -> Marks:
    return _current(read_history(study, grader, asked))


def read_grades(study: Study, asked: Asked = _AS_WRITTEN) -> dict[AnswerKey, dict[str, int]]:
    """For each graded answer, each grader's mark."""
    grades: dict[AnswerKey, dict[str, int]] = {}
    for grader, files in _files(study).items():
        for key, grade in _current(_history(files, asked)).items():
            grades.setdefault(key, {})[grader] = grade
    return grades


def grade_notices(study: Study, asked: Asked, withdrawn: Collection[str]) -> Iterator[str]:
    """About copies of the files, and marks that belong to no answer."""
    for grader, (main, *copies) in (files := _files(study)).items():
        yield from _doubts(files, grader)
        own = set(history := _history([main], asked))
        for copy in copies:
            yield from copy_notice(copy, main, len(set(_history([copy], asked)) - own))
        marks = _current(_history([main, *copies], asked) if copies else history)
        strays = [
            key
            for key in marks
            if key.question not in asked.get(key.run, ()) and key.run not in withdrawn
        ]
        if strays:
            yield (
                f"Not counted: {counted(len(strays), 'mark')} of {grader} that no answer here"
                f" matches, such as that for run “{strays[0].run}”, question"
                f" “{strays[0].question}”. Correct records/grades/{main.name}, or import the log."
            )


def _doubts(files: Mapping[str, list[Path]], grader: str) -> Iterator[str]:
    for path in files[grader]:
        if (other := _named_after(path, files)) and not _signed(path):
            if other == grader:
                yield (
                    f"“{path.name}” repeats the marks of {other}, and so does not count as another"
                    f" grader. If it is one, give the file a name that does not begin “{other}”."
                )
            else:
                yield (
                    f"“{path.name}” counts as another grader than {other}, as their marks differ."
                    f" If it is a copy, rename it “{other} copy.csv”."
                )


def consensus(marks: Collection[int]) -> int | None:
    """The median; a half goes to the worse grade."""
    return math.ceil(statistics.median(marks)) if marks else None


def save_marks(
    study: Study,
    grader: str,
    changes: Mapping[AnswerKey, int | None],
    asked: Asked = _AS_WRITTEN,
    sheet: str = "",
) -> Marks:
    """Store all the changes or none, and return the grader's marks. None takes a mark back."""
    if wrong := set(changes.values()) - {*SCALE, None}:
        raise StudyError(f"{wrong.pop()!r} is not a grade.", "Give 1, 2 or 3.")
    grader = grader_name(study, grader)
    with locked(_folder(study)):
        history = read_history(study, grader, asked)
        marks, time = _current(history), now()
        history += [Mark(k, new, sheet, time) for k, new in changes.items() if new != marks.get(k)]
        _write(marks_file(study, grader), grader, history)
    return _current(history)


def adopt_marks(study: Study, other: Study, asked: Asked) -> dict[str, int]:
    """Take over the marks that another copy of the study has for these runs; how many were new."""
    added = {}
    for name, files in _files(other).items():
        theirs = [mark for mark in _history(files, asked) if mark.key.run in asked]
        if theirs:
            with locked(_folder(study)):
                ours = read_history(study, grader := grader_name(study, name), asked)
                if len(both := merged([ours, theirs], lambda mark: mark.utc)) > len(ours):
                    _write(marks_file(study, grader), grader, both)
                    added[grader] = len(both) - len(ours)
    return added


def forget_run(study: Study, run_id: str) -> None:
    """Erase every grader's marks for a run."""
    for grader, files in _files(study).items():
        with locked(_folder(study)):
            for path in files:
                _write(path, grader, [mark for mark in _read(path) if mark.key.run != run_id])


def _write(path: Path, grader: str, history: list[Mark]) -> None:
    write_table(path, _COLUMNS, [(*m.key, m.grade, grader, m.sheet, m.utc) for m in history])
