"""Opening a log: its schema, its version and what its failures mean."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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

_MIGRATION_SET = "esbi-log"
_MIGRATIONS_TABLE = "_sqlite_migrations"
MIGRATIONS = {
    "m001_runs_and_events": (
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
    ),
    "m002_front_ends": (
        "ALTER TABLE runs ADD COLUMN front_end TEXT NOT NULL DEFAULT 'window'",
        # The number of a browser's last stored action, so that none counts twice after a restart.
        "ALTER TABLE runs ADD COLUMN last_action INTEGER NOT NULL DEFAULT 0",
    ),
}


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


def connect(path: Path, writing: bool = False) -> sqlite3.Connection:
    """Open a log; for writing, create it or bring it up to date. Call inside `explaining`."""
    # Even a reader asks for write access, to roll back what a killed process left half done.
    address = f"file:{_uri_path(path)}?mode={'rwc' if writing else 'rw'}"
    connection = sqlite3.connect(address, uri=True, timeout=_LOCK_WAIT_SECONDS)
    try:
        named = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        tables, applied = {name for (name,) in named}, set()
        if _MIGRATIONS_TABLE in tables:
            query = f"SELECT name FROM {_MIGRATIONS_TABLE} WHERE migration_set = ?"
            applied = {name for (name,) in connection.execute(query, [_MIGRATION_SET])}
        if applied - set(MIGRATIONS):
            raise LogError("The log was written by a newer ESBI.", "Upgrade ESBI.", path)
        if not applied and tables - {_MIGRATIONS_TABLE}:
            raise LogError("This is not an ESBI log.", "Move it out of logs/.", path)
        if writing:
            # A rollback journal, not WAL: people copy the one file, and keep it on shares.
            connection.execute("PRAGMA journal_mode = DELETE")
            # Short of EXTRA, a power cut can bring the journal back and undo the last commit.
            connection.execute("PRAGMA synchronous = EXTRA")
            # On macOS a plain fsync leaves the data in the drive's cache.
            connection.execute("PRAGMA fullfsync = ON")
            if applied != set(MIGRATIONS):
                _migrate(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def _migrate(connection: sqlite3.Connection) -> None:
    # Only here, since it loads pandas, for which every reader of a log would wait.
    from sqlite_utils import Database, Migrations

    migrations = Migrations(_MIGRATION_SET)
    for name, statements in MIGRATIONS.items():

        @migrations(name=name)
        def run(db: Database, statements: tuple[str, ...] = statements) -> None:
            for statement in statements:
                db.execute(statement)

    migrations.apply(Database(connection, execute_plugins=False))


def _uri_path(path: Path) -> str:
    # With an empty authority, so that SQLite takes a Windows share's host as part of the path.
    uri = path.resolve().as_uri().removeprefix("file:")
    return uri if uri.startswith("///") else f"//{uri}"
