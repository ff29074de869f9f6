"""The experimenter's corrections to terms, which every build applies again."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

from esbi.core.errors import StudyError
from esbi.core.tables import read_table, write_table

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


def add_correction(records_folder: Path, correction: Correction) -> None:
    """Store it, in place of any earlier one of the same action and target."""
    new = _checked(*correction)
    _change(records_folder, lambda old: [*(c for c in old if c[:2] != new[:2]), new])


def remove_correction(records_folder: Path, correction: Correction) -> None:
    _change(records_folder, lambda old: [c for c in old if c[:2] != correction[:2]])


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
