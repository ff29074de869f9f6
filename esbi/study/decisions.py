"""What experimenters decided about runs. Logs are never edited, except to erase a subject."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from esbi.core.errors import StudyError
from esbi.core.events import Mode
from esbi.core.tables import Row, read_table, write_table
from esbi.study.folder import Study
from esbi.study.record_files import copy_notice, locked, merged, now, with_copies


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
    """A run's id; in a row that was typed by hand, perhaps a subject's."""
    verdict: Verdict
    value: str
    reason: str
    utc: str


_COLUMNS = dict.fromkeys(Decision._fields, ()) | {"run": ("run id", "subject", "subject id")}
_VERDICTS = {
    spelling: verdict
    for verdict in Verdict
    for spelling in (verdict.value, *(verdict.value + end for end in ("d", "ed", "led", "n", "al")))
}


def _file(study: Study) -> Path:
    return study.records_folder / "runs.csv"


def decision_files(study: Study) -> list[Path]:
    return with_copies(_file(study))


def _read(path: Path) -> list[Decision]:
    return [_decision(row, path) for row in read_table(path, _COLUMNS, ["run"]).rows]


def _decision(row: Row, path: Path) -> Decision:
    verdict = _VERDICTS.get(row["verdict"].lower())
    if verdict is None:
        problem = f"“{row['verdict']}” is not a verdict."
        raise StudyError(problem, f"Write one of {', '.join(Verdict)}.", path, row.line)
    value = row["value"].lower() if verdict is Verdict.RELABEL else row["value"]
    if verdict is Verdict.RELABEL and value not in (Mode.REAL, Mode.PILOT):
        problem = f"A run cannot be relabelled as “{value}”."
        raise StudyError(problem, "Write real or pilot under “value”.", path, row.line)
    return Decision(row["run"], verdict, value, row["reason"], row["utc"])


def read_decisions(study: Study) -> list[Decision]:
    """Oldest first, from the file and every copy that a sync client made of it."""
    return merged(map(_read, decision_files(study)), lambda decision: decision.utc)


def decision_notices(study: Study) -> list[str]:
    main = _file(study)
    copies = [path for path in decision_files(study) if path != main]
    own = set(_read(main)) if copies and main.exists() else set()
    return [n for copy in copies for n in copy_notice(copy, main, len(set(_read(copy)) - own))]


def decide(study: Study, run_id: str, verdict: Verdict, reason: str, value: str = "") -> None:
    """Add a decision. The file also takes in what only its copies held."""
    if not reason.strip():
        raise StudyError("A reason is needed.", "Say why, for whoever analyses the study.")
    with locked(study.records_folder):
        added = Decision(run_id, verdict, value, reason.strip(), now())
        write_table(_file(study), Decision._fields, [*read_decisions(study), added])


def erase_decisions(study: Study, withdrawn: Mapping[str, list[str]]) -> None:
    """Of withdrawn runs keep only the withdrawal, by run id: the rest may be personal.

    `withdrawn` gives the ids of the withdrawn runs that each name in the files stands for.
    """
    with locked(study.records_folder):
        for path in decision_files(study):
            kept = []
            for decision in (held := _read(path)):
                if decision.run not in withdrawn:
                    kept.append(decision)
                elif decision.verdict is Verdict.WITHDRAW:
                    kept += [decision._replace(run=run_id) for run_id in withdrawn[decision.run]]
            if kept != held:
                write_table(path, Decision._fields, kept)
