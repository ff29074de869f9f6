"""Reading the logs of a study, however many copies of a run they hold."""

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from esbi.core.build import Build
from esbi.core.errors import LogError
from esbi.core.events import Action, Event, RunRecord, Stage, Version
from esbi.core.folders import files_under
from esbi.log.database import connect, damaged, explaining

LOG_SUFFIX = ".sqlite"

_Cell = TypeVar("_Cell")
_ACTIONS = {action.value: action for action in Action}
_STAGES = {stage.value: stage for stage in Stage}


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with explaining(path), closing(connect(path)) as log:
            yield log
    except (json.JSONDecodeError, ValidationError, zlib.error, sqlite3.OperationalError) as error:
        raise damaged(path) from error


def _one(log: sqlite3.Connection, path: Path, query: str, key: str, kind: type[_Cell]) -> _Cell:
    found = log.execute(query, [key]).fetchone()
    if found is None or not isinstance(found[0], kind):
        raise damaged(path)
    return found[0]


@dataclass(frozen=True)
class StoredRun:
    record: RunRecord
    file: Path
    length: int
    """How many events it has."""
    stage: Stage
    """How far it got."""
    answers: int
    ended_by: str = ""
    """Who ended it early, if anyone did."""
    last_action: int = 0
    """The number of the last action that a browser sent."""
    diverges: bool = False
    """Another copy of the run has other events than this, the longest."""

    @property
    def finished(self) -> bool:
        return self.stage is Stage.DONE

    def events(self) -> list[Event]:
        query = "SELECT seq, kind, utc, t, stage, question, data FROM events WHERE run = ?"
        with _reading(self.file) as log:
            rows = log.execute(f"{query} ORDER BY seq", [self.record.id]).fetchall()
            if not all(r[1] in _ACTIONS and r[4] in _STAGES and type(r[6]) is str for r in rows):
                raise damaged(self.file)
            # One call parses a run's data several times faster than a call for each event.
            data = json.loads(f"[{','.join(row[-1] for row in rows)}]")
            if len(data) != len(rows):
                raise damaged(self.file)
            return [
                Event(seq, _ACTIONS[kind], utc, t, _STAGES[stage], question, details)
                for (seq, kind, utc, t, stage, question, _), details in zip(rows, data, strict=True)
            ]

    def version(self) -> Version:
        query = "SELECT content FROM versions WHERE id = ?"
        with _reading(self.file) as log:
            content = _one(log, self.file, query, self.record.version, str)
            return Version.model_validate_json(content)

    def build(self) -> Build:
        """Slow for a large book: keep it by `version().build`."""
        query = "SELECT material FROM builds JOIN versions v ON builds.id = v.build WHERE v.id = ?"
        with _reading(self.file) as log:
            return Build.unpack(_one(log, self.file, query, self.record.version, bytes))


def log_files(folder: Path) -> list[Path]:
    return [file for file in files_under(folder) if file.suffix.lower() == LOG_SUFFIX]


def read_log(path: Path) -> list[StoredRun]:
    with _reading(path) as log:
        if log.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise damaged(path)
        if not log.execute("SELECT 1 FROM sqlite_master WHERE name = 'runs'").fetchone():
            return []
        log.row_factory = sqlite3.Row
        return [_stored(log, dict(row), path) for row in log.execute("SELECT * FROM runs")]


def _stored(log: sqlite3.Connection, fields: dict[str, Any], path: Path) -> StoredRun:
    last_action = fields.pop("last_action", 0)
    record = RunRecord.model_validate(fields | {"blocks": json.loads(str(fields["blocks"]))})
    # Beside max(), SQLite takes a bare column from the row that has the maximum.
    last, stage, answers, end = log.execute(
        "SELECT max(seq), stage, sum(kind = 'answer' AND question != ''),"
        " group_concat(CASE kind WHEN 'end' THEN data END) FROM events WHERE run = ?",
        [record.id],
    ).fetchone()
    if not isinstance(last, int) or stage not in _STAGES:
        raise damaged(path)
    ended_by = json.loads(end)["by"] if end else ""
    return StoredRun(record, path, last + 1, Stage(stage), answers, ended_by, last_action)


def read_logs(files: Collection[Path]) -> tuple[list[StoredRun], list[LogError]]:
    """Each run once, by its longest copy, oldest first; and why any file could not be read."""
    copies = defaultdict(list)
    failures = []
    for path in files:
        try:
            for run in read_log(path):
                copies[run.record.id].append(run)
        except LogError as error:
            failures.append(error)
    runs = map(_longest, copies.values())
    return sorted(runs, key=lambda run: (run.record.started, run.record.id)), failures


def _longest(copies: list[StoredRun]) -> StoredRun:
    longest, *others = sorted(copies, key=lambda run: -run.length)
    if not others:
        return longest
    events = longest.events()
    return replace(longest, diverges=any(o.events() != events[: o.length] for o in others))
