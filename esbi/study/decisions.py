"""What experimenters decided about runs. Logs are never edited, except to erase a subject."""

from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from esbi.core.errors import StudyError
from esbi.core.events import Mode
from esbi.core.tables import read_table, write_table
from esbi.study.folder import Study


class Verdict(StrEnum):
    NOTE = "note"
    LINK = "link"
    """The value is another run of the same person."""
    RELABEL = "relabel"
    """The value is "real" or "pilot"."""
    EXCLUDE = "exclude"
    INCLUDE = "include"
    """Takes an exclusion back."""
    WITHDRAW = "withdraw"


class Decision(NamedTuple):
    run: str
    verdict: Verdict
    value: str
    reason: str
    utc: str


def _file(study: Study) -> Path:
    return study.records_folder / "runs.csv"


def read_decisions(study: Study) -> list[Decision]:
    """Oldest first."""
    if not _file(study).exists():
        return []
    decisions = []
    for row in read_table(_file(study), dict.fromkeys(Decision._fields, ()), ["run"]).rows:
        try:
            verdict = Verdict(row["verdict"].lower())
            if verdict is Verdict.RELABEL:
                Mode(row["value"])
        except ValueError as error:
            remedy = f"A verdict is one of {', '.join(Verdict)}; a run is real or pilot."
            raise StudyError(f"{error}.", remedy, _file(study), row.line) from error
        decisions.append(Decision(row["run"], verdict, row["value"], row["reason"], row["utc"]))
    return decisions


def decide(study: Study, run_id: str, verdict: Verdict, reason: str, value: str = "") -> None:
    """Add a decision. A withdrawal also erases the earlier ones, whose reasons may be personal."""
    from filelock import FileLock

    if not reason.strip():
        raise StudyError("A reason is needed.", "Say why, for whoever analyses the study.")
    study.records_folder.mkdir(exist_ok=True)
    with FileLock(study.records_folder / ".lock"):
        erased = run_id if verdict is Verdict.WITHDRAW else None
        kept = [decision for decision in read_decisions(study) if decision.run != erased]
        now = datetime.now(UTC).isoformat(timespec="seconds")
        added = Decision(run_id, verdict, value, reason.strip(), now)
        write_table(_file(study), Decision._fields, [*kept, added])
