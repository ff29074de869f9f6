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

_COLUMNS = "run, seq, kind, utc, t, stage, question, data"
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class LogWriter:
    """Each call is on the disk when it returns, unless it is part of a larger `transaction`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with explaining(path):
            self._db: sqlite3.Connection | None = connect(path, writing=True)

    def add_run(
        self, record: RunRecord, version: Version, build: Build, events: Sequence[Event]
    ) -> None:
        """Store a run with all that it met. What the log already holds of it is left as it is."""
        fields = record.model_dump(mode="json")
        fields["blocks"] = _to_json(fields["blocks"])
        with self.transaction() as log:
            if not log.execute("SELECT 1 FROM builds WHERE id = ?", [build.id]).fetchone():
                log.execute(
                    "INSERT INTO builds (id, material) VALUES (?, ?)", (build.id, build.packed)
                )
            log.execute(
                "INSERT OR IGNORE INTO versions (id, build, content) VALUES (?, ?, ?)",
                (record.version, version.build, version.stored),
            )
            names, values = ", ".join(fields), ", ".join(f":{name}" for name in fields)
            log.execute(f"INSERT OR IGNORE INTO runs ({names}) VALUES ({values})", fields)
            self.append(record.id, events)

    def append(self, run_id: str, events: Sequence[Event]) -> None:
        """Add the events that the log lacks, which must go on from those that it has."""
        with self.transaction() as log:
            query = "SELECT coalesce(max(seq) + 1, 0) FROM events WHERE run = ?"
            held = log.execute(query, [run_id]).fetchone()[0] - events[0].seq
            if held < 0:
                problem = "The log no longer holds the earlier part of this run."
                raise LogError(problem, "Put the whole log back, and try again.", self.path)
            # One copy's later events after another's earlier ones would be a run that nobody made.
            query = f"SELECT {_COLUMNS} FROM events WHERE run = ? AND seq = ?"
            shared = _rows(run_id, events[:held][-1:])
            if any(log.execute(query, row[:2]).fetchone() != row for row in shared):
                problem = "Another window has a copy of this run that went on differently."
                raise LogError(problem, "Go on in the one that had it last.", self.path)
            insert = f"INSERT INTO events ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            log.executemany(insert, _rows(run_id, events[held:]))

    def note_action(self, run_id: str, number: int) -> None:
        with self.transaction() as log:
            log.execute("UPDATE runs SET last_action = ? WHERE id = ?", (number, run_id))

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        if self._db is not None and self._db.in_transaction:
            yield self._db
            return
        try:
            with explaining(self.path):
                db = self._db = self._db or connect(self.path, writing=True)
                db.execute("BEGIN IMMEDIATE")
                yield db
                db.commit()
        except BaseException:
            # This rolls back. The next try opens the file afresh, in case it has been replaced.
            self.close()
            raise

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _rows(run_id: str, events: Sequence[Event]) -> list[tuple[object, ...]]:
    return [(run_id, *event[:-1], _to_json(event.data)) for event in events]
