"""What experimenters changed that alters the results of earlier runs. The report names each."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from esbi.core.errors import StudyError
from esbi.core.folders import files_under
from esbi.core.tables import read_table, write_table
from esbi.study.analysis_settings import AnalysisSettings
from esbi.study.folder import Study
from esbi.study.record_files import locked, merged, now, with_copies


class Kind(StrEnum):
    SETTING = "setting"
    """One of [analysis] changed after runs had begun."""
    PLANNED = "setting before any run"
    ANSWER = "answer"
    PAGES = "pages"
    PASSAGE = "passage"
    DIFFICULTY = "difficulty"
    """These four are corrections of a question's key for past runs."""
    SAME = "same question"
    DIFFERENT = "different question"
    """These two say how a question's old and new wording are to be analysed."""


class Change(NamedTuple):
    kind: Kind
    about: str
    """A setting's name, or a question's id."""
    old: str
    new: str
    utc: str = ""


def _file(study: Study) -> Path:
    return study.records_folder / "changes.csv"


def _read(path: Path) -> list[Change]:
    changes = []
    for row in read_table(path, dict.fromkeys(Change._fields, ()), ["kind", "about"]).rows:
        if (kind := row["kind"].lower()) not in list(Kind):
            remedy = f"Write one of: {', '.join(Kind)}."
            raise StudyError(f"“{row['kind']}” is not a kind of change.", remedy, path, row.line)
        changes.append(Change(Kind(kind), row["about"], row["old"], row["new"], row["utc"]))
    return changes


def read_changes(study: Study) -> list[Change]:
    """Oldest first."""
    return merged(map(_read, with_copies(_file(study))), lambda change: change.utc)


def record_changes(study: Study, changes: Iterable[Change]) -> None:
    if added := [change._replace(utc=now()) for change in changes]:
        with locked(study.records_folder):
            write_table(_file(study), Change._fields, [*read_changes(study), *added])


def note_settings(study: Study) -> list[Change]:
    """Record each setting of [analysis] that is not what it was. Returns all the changes."""
    changes = read_changes(study)
    new = list(_unrecorded(study, changes))
    # A study that is only lent for reading is still analysed, and its changes are still named.
    with suppress(OSError):
        record_changes(study, new)
    return [*changes, *new]


def _unrecorded(study: Study, changes: list[Change]) -> Iterator[Change]:
    last = {c.about: c.new for c in changes if c.kind in (Kind.SETTING, Kind.PLANNED)}
    for name, value in study.settings.analysis:
        about, new = f"analysis.{name}", f"{value:g}"
        old = last.get(about, f"{AnalysisSettings.model_fields[name].default:g}")
        if old != new:
            begun = any(file.suffix == ".sqlite" for file in files_under(study.logs_folder))
            yield Change(Kind.SETTING if begun else Kind.PLANNED, about, old, new, now())
