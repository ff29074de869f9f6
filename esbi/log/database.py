"""Opening a log: its schema, its version and what its failures mean."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database, Migrations

from esbi.core.errors import LogError

_LOCK_WAIT_SECONDS = 2

_DAMAGED = ("The log is damaged.", "Move it out of logs/, keep it, and look for another copy.")
_LOCKED = ("The log is locked by another program.", "Close that program, and try again.")
_UNWRITABLE = ("The log cannot be opened or written.", "Check its permissions and its drive.")
_FAILURES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_FULL: ("The disk is full.", "Free some space, and try again."),
    sqlite3.SQLITE_IOERR: ("The disk failed or is full.", "Check the drive, and try again."),
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}

migrations = Migrations("esbi-log")


@migrations()
def m001_runs_and_events(db: Database) -> None:
    for statement in (
        "CREATE TABLE builds (id TEXT PRIMARY KEY, material BLOB NOT NULL)",
        "CREATE TABLE versions (id TEXT PRIMARY KEY, build TEXT NOT NULL, content TEXT NOT NULL)",
        """CREATE TABLE runs (
            id TEXT PRIMARY KEY, subject TEXT NOT NULL, station TEXT NOT NULL, mode TEXT NOT NULL,
            started TEXT NOT NULL, version TEXT NOT NULL, answer_key TEXT NOT NULL,
            blocks TEXT NOT NULL)""",
        """CREATE TABLE events (
            run TEXT NOT NULL, seq INTEGER NOT NULL, kind TEXT NOT NULL, utc TEXT NOT NULL,
            t REAL NOT NULL, stage TEXT NOT NULL, question TEXT NOT NULL, data TEXT NOT NULL,
            PRIMARY KEY (run, seq)) WITHOUT ROWID""",
    ):
        db.execute(statement)


@migrations()
def m002_front_ends(db: Database) -> None:
    db.execute("ALTER TABLE runs ADD COLUMN front_end TEXT NOT NULL DEFAULT 'window'")
    # The number of a browser's last stored action, so that none counts twice after a restart.
    db.execute("ALTER TABLE runs ADD COLUMN last_action INTEGER NOT NULL DEFAULT 0")


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn a full, locked or damaged database into a LogError; let a bug through."""
    try:
        yield
    except sqlite3.Error as error:
        if failure := _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise LogError(*failure, path) from error
        raise


def damaged(path: Path) -> LogError:
    return LogError(*_DAMAGED, path)


def connect(path: Path, writing: bool = False) -> Database:
    """Open a log; for writing, create it or bring it up to date. Call inside `explaining`."""
    # Even a reader asks for write access, to roll back what a killed process left half done.
    address = f"file:{_uri_path(path)}?mode={'rwc' if writing else 'rw'}"
    connection = sqlite3.connect(address, uri=True, timeout=_LOCK_WAIT_SECONDS)
    try:
        db = Database(connection, execute_plugins=False)
        applied = {migration.name for migration in migrations.applied(db)}
        if applied - _known_migrations():
            raise LogError("The log was written by a newer ESBI.", "Upgrade ESBI.", path)
        if not applied and set(db.table_names()) - {Migrations.migrations_table}:
            raise LogError("This is not an ESBI log.", "Move it out of logs/.", path)
        if writing:
            # A rollback journal, not WAL: people copy the one file, and keep it on shares.
            db.execute("PRAGMA journal_mode = DELETE")
            # Short of EXTRA, a power cut can bring the journal back and undo the last commit.
            db.execute("PRAGMA synchronous = EXTRA")
            # On macOS a plain fsync leaves the data in the drive's cache.
            db.execute("PRAGMA fullfsync = ON")
            migrations.apply(db)
    except BaseException:
        connection.close()
        raise
    return db


def _known_migrations() -> set[str]:
    with closing(Database(memory=True, execute_plugins=False)) as empty:
        return {migration.name for migration in migrations.pending(empty)}


def _uri_path(path: Path) -> str:
    # With an empty authority, so that SQLite takes a Windows share's host as part of the path.
    uri = path.resolve().as_uri().removeprefix("file:")
    return uri if uri.startswith("///") else f"//{uri}"
