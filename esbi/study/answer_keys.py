"""Reference answers as they stood for each run, so that only a correction changes a result."""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from esbi.core.files import write_bytes
from esbi.core.protocol import Question
from esbi.study.changes import Change, Kind, note_settings, record_changes
from esbi.study.folder import Study
from esbi.study.questions import read_questions, shown_cell, wording_key, write_questions
from esbi.study.record_files import locked, matching_id, tables_in, with_copies

PARTS = (Kind.ANSWER, Kind.PAGES, Kind.PASSAGE, Kind.DIFFICULTY)
"""Each is the name of a field of a question."""


def _folder(study: Study) -> Path:
    return study.records_folder / "answer_keys"


def key_file(study: Study, key_id: str) -> Path:
    return _folder(study) / f"{Path(key_id).name}.csv"


def _key_id(questions: Sequence[Question]) -> str:
    # An empty passage is left out, so that a key has the id that release 1.0.0 gave it.
    dumps = (q.model_dump(exclude=None if q.passage else {"passage"}) for q in questions)
    content = json.dumps([dump | {"extra": {}} for dump in dumps])
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def record_key(study: Study, questions: Sequence[Question]) -> str:
    """Keep in records/ what a new run will be judged by, and return its key's id."""
    if study.pack_file.exists():
        return study.pack_file.read_text("utf-8").strip()
    note_settings(study)
    if not (path := key_file(study, key_id := _key_id(questions))).exists():
        write_questions(path, [question.model_copy(update={"extra": {}}) for question in questions])
    return key_id


def adopt_keys(study: Study, other_copy: Path) -> None:
    """Take the keys that only another copy of the study has, since its runs may come here."""
    for path in tables_in(other_copy / _folder(study).relative_to(study.folder)):
        if not (own := _folder(study) / path.name).exists():
            write_bytes(own, path.read_bytes())


def recorded_question_ids(study: Study) -> set[str]:
    """Of every question that a run or a pack has had."""
    return {question.id for path in tables_in(_folder(study)) for question in read_questions(path)}


class Discrepancy(NamedTuple):
    """Today's question file says one thing, and the key of earlier runs another."""

    key: str
    question: str
    part: Kind
    old: str
    new: str


class Key:
    """The questions of some runs, with the key that those runs had."""

    def __init__(self, study: Study, key_id: str, asked: Sequence[Question]) -> None:
        self.id, self._study, self._asked = key_id, study, asked
        self._files = with_copies(key_file(study, key_id))
        self._today = read_questions(study.questions_file) if study.questions_file.is_file() else []
        # The id is a digest, so it shows whether today's questions are the lost key itself.
        ids = {question.id for question in asked}
        intact = _key_id([question for question in self._today if question.id in ids]) == key_id
        self.lost = not (self._files or intact or study.pack_file.exists())
        kept = read_questions(self._files[0]) if self._files else self._today * intact
        self.questions = [self._keyed(question, kept) for question in asked]

    def _keyed(self, question: Question, kept: Sequence[Question]) -> Question:
        """What was blank then comes from today's file."""
        if not (then := _by_wording(question, kept) or _by_id(question, kept)):
            return question
        today = _by_wording(question, self._today) or then
        return question.model_copy(
            update={p.value: getattr(then if _cell(then, p) else today, p) for p in PARTS}
        )

    def disagreeing_copies(self) -> list[Path]:
        main = read_questions(self._files[0]) if self._files[1:] else []
        return [copy for copy in self._files[1:] if read_questions(copy) != main]

    def _today_for(self, question: Question) -> Question | None:
        asked = {wording_key(each.question) for each in self._asked}
        reworded = [each for each in self._today if wording_key(each.question) not in asked]
        return _by_wording(question, self._today) or _by_id(question, reworded)

    def discrepancies(self) -> Iterator[Discrepancy]:
        for question in self.questions:
            if today := self._today_for(question):
                for part in PARTS:
                    old, new = _cell(question, part), _cell(today, part)
                    if new and old.split() != new.split():
                        yield Discrepancy(self.id, question.id, part, old, new)

    def correct(self, chosen: Collection[Discrepancy]) -> None:
        """Take these parts from today's file, for all the runs that had this key."""
        if not (mine := [each for each in self.discrepancies() if each in chosen]):
            return
        for at, question in enumerate(self.questions):
            parts = [each.part for each in mine if each.question == question.id]
            update = {part.value: getattr(self._today_for(question), part) for part in parts}
            self.questions[at] = question.model_copy(update=update)
        # Recorded first, so that a crash cannot leave a correction that nobody is told of.
        record_changes(self._study, (Change(d.part, d.question, d.old, d.new) for d in mine))
        with locked(_folder(self._study)):
            write_questions(key_file(self._study, self.id), self.questions)


def with_key(study: Study, key_id: str, asked: Sequence[Question]) -> list[Question]:
    return Key(study, key_id, asked).questions


def _cell(question: Question, part: Kind) -> str:
    return shown_cell(getattr(question, part))


def _by_wording(question: Question, among: Sequence[Question]) -> Question | None:
    wording = wording_key(question.question)
    found = [each for each in among if wording_key(each.question) == wording]
    return found[0] if len(found) == 1 else _by_id(question, found)


def _by_id(question: Question, among: Sequence[Question]) -> Question | None:
    by_id = {each.id: each for each in among}
    return by_id.get(matching_id(question.id, by_id) or "")
