"""Reference answers as they stood for each run, so that a later edit changes no result."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from esbi.core.protocol import Question
from esbi.study.folder import Study
from esbi.study.questions import read_questions, write_questions


def _folder(study: Study) -> Path:
    return study.records_folder / "answer_keys"


def _key_file(study: Study, key_id: str) -> Path:
    return _folder(study) / f"{Path(key_id).name}.csv"


def record_key(study: Study, questions: Sequence[Question]) -> str:
    """Keep the key in records/, and return its id."""
    if study.pack_file.exists():
        return study.pack_file.read_text("utf-8").strip()
    bare = [question.model_copy(update={"extra": {}}) for question in questions]
    content = json.dumps([question.model_dump() for question in bare])
    key_id = hashlib.sha256(content.encode()).hexdigest()[:16]
    if not _key_file(study, key_id).exists():
        write_questions(_key_file(study, key_id), bare)
    return key_id


def recorded_question_ids(study: Study) -> set[str]:
    """Of every question that a run or a pack has had."""
    files = (path for path in _folder(study).glob("*.csv") if path.name[0] not in ".~")
    return {question.id for path in files for question in read_questions(path)}


def with_key(study: Study, key_id: str, asked: Sequence[Question]) -> list[Question]:
    """The questions of a run with their key. What was blank then comes from today's file."""
    keys = [
        {(question.id, question.question): question for question in read_questions(path)}
        for path in (study.questions_file, _key_file(study, key_id))
        if path.is_file()
    ]
    filled = []
    for question in asked:
        for key in keys:
            if entry := key.get((question.id, question.question)):
                known = entry.model_dump(include={"answer", "pages", "difficulty"})
                given = {name: value for name, value in known.items() if value not in ("", None)}
                question = question.model_copy(update=given)
        filled.append(question)
    return filled
