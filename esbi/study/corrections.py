"""The experimenter's corrections to terms, which every build applies again."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import starmap
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

from esbi.core.errors import StudyError
from esbi.core.tables import read_table, write_table
from esbi.core.words import unaccented

Action = Literal["head", "reword", "exclude", "place"]

_COLUMNS = {"action": ["correction"], "target": ["term", "entry"], "value": ["to"]}
_NEEDS = {"head": "the new head", "reword": "the new wording", "place": "the pages"}


class Correction(NamedTuple):
    """One of:

    - head: list the term `target` under `value`;
    - reword: make `value` the phrase of the index entry `target`, as the account prints it;
    - exclude: keep the term `target` from subjects;
    - place: give the term `target` a context on each of the pages `value`, such as "72-74, 80".
    """

    action: Action
    target: str
    value: str = ""


def corrections_file(records_folder: Path) -> Path:
    return records_folder / "corrections.csv"


def read_corrections(records_folder: Path) -> list[Correction]:
    path = corrections_file(records_folder)
    if not path.exists():
        return []
    return [
        _checked(row["action"], row["target"], row["value"], path, row.line)
        for row in read_table(path, _COLUMNS, ["action", "target"]).rows
    ]


@lru_cache(maxsize=20_000)
def entry_key(entry: str) -> str:
    """An entry may be typed in another case, or with a comma where the account has a colon."""
    words = re.sub("[,:]", " ", unaccented(entry)).split()
    # The options -h and -H are two entries.
    return " ".join(word if word.startswith("-") else word.casefold() for word in words)


def _subject(correction: Correction) -> tuple[str, str]:
    action, target, _ = correction
    return action, entry_key(target) if action == "reword" else target


def add_corrections(records_folder: Path, corrections: Iterable[Correction]) -> None:
    """Store them, each in place of any earlier one of the same action and target."""
    new = {_subject(each): each for each in starmap(_checked, corrections)}
    if new:
        _change(
            records_folder, lambda old: [c for c in old if _subject(c) not in new] + [*new.values()]
        )


def remove_correction(records_folder: Path, correction: Correction) -> None:
    _change(records_folder, lambda old: [c for c in old if _subject(c) != _subject(correction)])


def _checked(
    action: str, target: str, value: str, path: Path | None = None, line: int | None = None
) -> Correction:
    action, target, value = (" ".join(text.split()) for text in (action.lower(), target, value))
    if action not in get_args(Action):
        remedy = f"Use one of: {', '.join(get_args(Action))}."
        raise StudyError(f"“{action}” is not a correction.", remedy, path, line)
    if not target:
        raise StudyError("The correction names no term.", "Give it as the target.", path, line)
    if action in _NEEDS and not any(map(str.isalnum, value)):
        problem = f"The correction of “{target}” has no value."
        raise StudyError(problem, f"Give {_NEEDS[action]}.", path, line)
    return Correction(cast(Action, action), target, value)


def _change(records_folder: Path, edit: Callable[[list[Correction]], list[Correction]]) -> None:
    from filelock import FileLock

    records_folder.mkdir(parents=True, exist_ok=True)
    with FileLock(records_folder / ".corrections.lock"):
        corrections = edit(read_corrections(records_folder))
        write_table(corrections_file(records_folder), Correction._fields, corrections)
