"""A study being edited: what has changed here, and what has changed on the disk meanwhile."""

import filecmp
import itertools
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from esbi.core.errors import EsbiError, StudyError, explain
from esbi.core.files import replacing
from esbi.core.protocol import Question
from esbi.study.folder import Study
from esbi.study.questions import read_questions, write_questions
from esbi.study.settings import Settings

_PLACES = {
    "conditions": "Condition",
    "before": "The questionnaire before, item",
    "after_block": "The questionnaire after each block, item",
    "after": "The questionnaire after, item",
}


class StudyEditor:
    """Edit `settings` and `questions` in place. They may be invalid until they are saved."""

    def __init__(self, folder: Path) -> None:
        self.study = Study.open(folder)
        self._read: dict[Path, bytes | None] = {}
        self._take_settings()
        self._take_questions()

    def _take_settings(self) -> None:
        self._note(self.study.settings_file)
        self.settings: dict[str, Any] = self.study.settings.model_dump()

    def _take_questions(self) -> None:
        path = self.study.questions_file
        self._note(path)
        self.unreadable = ""
        """Why the question file cannot be read. It is then left alone."""
        try:
            self._saved_questions = read_questions(path) if path.exists() else []
        except (EsbiError, OSError) as error:
            self._saved_questions, self.unreadable = [], explain(error)
        self.questions = list(self._saved_questions)

    def _note(self, path: Path) -> None:
        self._read[path] = _contents(path)

    def _changed_outside(self, path: Path) -> bool:
        return _contents(path) != self._read[path]

    @property
    def written_questions(self) -> list[Question]:
        """Without any that was added and left blank."""
        return [q for q in self.questions if (q.question + q.answer + q.pages).strip()]

    def edited_files(self) -> list[Path]:
        return [
            *[self.study.settings_file] * (self.settings != self.study.settings.model_dump()),
            *[self.study.questions_file] * (self.written_questions != self._saved_questions),
        ]

    def conflicts(self) -> list[Path]:
        """The files that saving would overwrite although something else has changed them."""
        return list(filter(self._changed_outside, self.edited_files()))

    def catch_up(self, dropping: Sequence[Path] = ()) -> bool:
        """Read the files that changed outside and have no edits here, and those in `dropping`."""
        edited = self.edited_files()

        def is_due(path: Path) -> bool:
            return path in dropping or (path not in edited and self._changed_outside(path))

        questions_file = self.study.questions_file
        if settings_due := is_due(self.study.settings_file):
            study = Study.open(self.study.folder)
            if study.questions_file != questions_file and questions_file in {*edited} - {*dropping}:
                return False
            self.study = study
            self._take_settings()
        if questions_due := self.study.questions_file != questions_file or is_due(questions_file):
            self._take_questions()
        return settings_due or questions_due

    def changes_what_subjects_meet(self) -> bool:
        def met(settings: dict[str, Any], questions: list[Question]) -> object:
            chosen = settings["questions"]["set"].casefold()
            asked = [q.without_key() for q in questions if chosen in ("", q.set.casefold())]
            return settings["book"], settings["terms"], settings["protocol"], asked

        saved = met(self.study.settings.model_dump(), self._saved_questions)
        return met(self.settings, self.written_questions) != saved

    def validated(self) -> Settings:
        """The settings, if they and the questions can be saved."""
        ids: set[str] = set()
        for question in self.written_questions:
            if not question.id.strip():
                raise StudyError(f"The question “{question.question}” has no id.", "Give it one.")
            if not question.question.strip():
                raise StudyError(f"Question {question.id} is empty.", "Write it, or delete it.")
            if (key := question.id.strip().casefold()) in ids:
                raise StudyError(f"Two questions have the id “{question.id}”.", "Change one.")
            ids.add(key)
        try:
            settings = Settings.model_validate(self.settings)
        except ValidationError as error:
            raise _in_words(error) from error
        for condition in settings.protocol.conditions:
            if lost := set(condition.sources) - set(settings.terms.all_sources):
                problem = f"The condition “{condition.name}” shows {min(lost)}, which is not built."
                raise StudyError(problem, "Change the condition, or keep the source.")
        return settings

    def save(self) -> None:
        """Overwrites; ask `conflicts` first."""
        settings, edited = self.validated(), self.edited_files()
        if (path := self.study.questions_file) in edited:
            if path.suffix.lower() == ".xlsx" or not self.study.holds(path):
                path = self._own_questions_file()
                settings, edited = self.validated(), self.edited_files()
            write_questions(path, self.written_questions)
            self._note(path)
            self._saved_questions = self.written_questions
        if (path := self.study.settings_file) in edited:
            if self._changed_outside(path):
                # Their version may not even be TOML; ours, with its comments, is what was chosen.
                with replacing(path) as aside:
                    aside.write_bytes(self._read[path] or b"")
            self.study = self.study.saved_with(settings)
            self._note(path)

    def _own_questions_file(self) -> Path:
        """Go over to a new CSV file.

        Saving a workbook would lose its other sheets, and a file outside the study is not ours.
        """
        names = (f"questions{f'-{n}' * (n > 1)}.csv" for n in itertools.count(1))
        name = next(name for name in names if not self.study.path(name).exists())
        self.settings["questions"]["file"] = name
        return self.study.path(name)

    def free_id(self, wanted: str = "") -> str:
        taken = {question.id.casefold() for question in self.questions}
        numbered = (f"q{number}" for number in itertools.count(len(taken) + 1))
        return next(
            id for id in itertools.chain([wanted], numbered) if id and id.casefold() not in taken
        )

    def add_questions(self, incoming: Sequence[Question]) -> int:
        """Add those that their set lacks, with a new id where theirs is taken. Returns how many."""
        self.questions = self.written_questions
        here = {(question.set, question.question) for question in self.questions}
        new = [question for question in incoming if (question.set, question.question) not in here]
        for question in new:
            self.questions.append(question.model_copy(update={"id": self.free_id(question.id)}))
        return len(new)


def _contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _in_words(error: ValidationError) -> StudyError:
    mistake = error.errors()[0]
    key = mistake["loc"]
    place = str(key[0]).capitalize()
    if len(key) > 2 and key[1] in _PLACES:
        place = f"{_PLACES[str(key[1])]} {int(key[2]) + 1}"
    if mistake["type"].endswith("too_short"):
        return StudyError(f"{place} has no {key[-1]}.", "Complete it, or remove it.")
    return StudyError(f"{place}: {mistake['msg'].removeprefix('Value error, ')}.")


def bring_file(study: Study, file: Path, subfolder: str) -> str:
    """Copy a file into the study, so that the study can be moved. Returns its path there."""
    home, file = study.folder.resolve(), file.resolve()
    if file.is_relative_to(home):
        return file.relative_to(home).as_posix()
    target, numbers = home / subfolder / file.name, itertools.count(2)
    while target.exists() and not filecmp.cmp(file, target, shallow=False):
        target = home / subfolder / f"{next(numbers)}-{file.name}"
    with replacing(target) as aside:
        shutil.copyfile(file, aside)
    return target.relative_to(home).as_posix()
