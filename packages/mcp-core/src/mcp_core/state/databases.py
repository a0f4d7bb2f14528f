"""SQLite files under RYNOK_HOME: private to the user, and with a schema version."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mcp_core.environment.home import private_folder


class NewerSchema(sqlite3.DatabaseError):
    """The file was written by a later release, so this one must not touch it."""


def private_file(path: Path) -> Path:
    private_folder(path.parent)
    if not path.exists():  # closing any handle on an existing database would drop this process's locks on it
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    return path


def open_database(path: Path | None, migrations: Sequence[Sequence[str]], *, wait: float = 5) -> sqlite3.Connection:
    """A connection in autocommit mode, in memory if there is no path.

    `migrations[n]` holds the statements that take the schema from version n to n + 1. Only ever append to it.
    """
    name = private_file(path) if path else ":memory:"
    database = sqlite3.connect(name, timeout=wait, isolation_level=None, check_same_thread=False)
    try:
        if _version(database, len(migrations)) < len(migrations):
            with transaction(database):
                for statements in migrations[_version(database, len(migrations)) :]:
                    for statement in statements:
                        database.execute(statement)
                database.execute(f"PRAGMA user_version = {len(migrations)}")
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock first, so that what is read inside still holds when it is written."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def _version(database: sqlite3.Connection, newest: int) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > newest:
        raise NewerSchema(f"written by a newer Rynok (schema {version}; this release reads up to {newest})")
    return version
