"""Writing a log."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from esbi.core.build import Build
from esbi.core.errors import LogError
from esbi.core.events import Event, RunRecord, Version
from esbi.log.database import connect, explaining


class LogWriter:
    """Each call is one transaction, on the disk when it returns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with explaining(path):
            self._db = connect(path, writing=True)

    def add_run(
        self, record: RunRecord, version: Version, build: Build, events: Sequence[Event]
    ) -> None:
        """Store a run with all that it met. What the log already holds of it is left as it is."""
        fields = record.model_dump(mode="json")
        fields["blocks"] = json.dumps(fields["blocks"], ensure_ascii=False)
        with self._transaction() as log:
            log.execute("INSERT OR IGNORE INTO builds VALUES (?, ?)", (build.id, build.packed))
            log.execute(
                "INSERT OR IGNORE INTO versions VALUES (?, ?, ?)",
                (record.version, version.build, version.model_dump_json()),
            )
            log.execute(
                "INSERT OR IGNORE INTO runs VALUES (:id, :subject, :station, :mode, :started,"
                " :version, :answer_key, :blocks)",
                fields,
            )
            (held,) = log.execute(
                "SELECT count(*) FROM events WHERE run = ?", [record.id]
            ).fetchone()
            if shared := events[:held][-1:]:
                self._require_stored(log, _row(record.id, shared[0]))
            _insert(log, record.id, events[held:])

    def _require_stored(self, log: sqlite3.Connection, row: tuple[object, ...]) -> None:
        """One copy's later events after another's earlier ones would be a run that nobody made."""
        stored = log.execute("SELECT * FROM events WHERE run = ? AND seq = ?", row[:2]).fetchone()
        if stored != row:
            problem = "This log holds a copy of the run that went on differently."
            raise LogError(problem, "Resume the run on the station that had it last.", self.path)

    def append(self, run_id: str, events: Sequence[Event]) -> None:
        try:
            with self._transaction() as log:
                _insert(log, run_id, events)
        except sqlite3.IntegrityError as error:
            problem = "Another window has continued this run."
            raise LogError(problem, "Close this one.", self.path) from error

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with explaining(self.path), self._db.atomic():
            yield self._db.conn

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _row(run_id: str, event: Event) -> tuple[object, ...]:
    return (run_id, *event[:-1], json.dumps(event.data, ensure_ascii=False))


def _insert(log: sqlite3.Connection, run_id: str, events: Sequence[Event]) -> None:
    rows = [_row(run_id, event) for event in events]
    log.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
