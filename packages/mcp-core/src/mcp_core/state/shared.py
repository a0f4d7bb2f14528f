"""What one user's server processes must agree on: request slots, pauses, browser tabs and cursors' bookmarks.

A damaged file is replaced. One that is only unusable for now is left, with its pauses, and memory stands in for it.
"""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from mcp_core.logs import log
from mcp_core.state.databases import open_database, transaction

T = TypeVar("T")

LONGEST_LOCK = 2
MIGRATIONS = [
    (
        "CREATE TABLE slots (source TEXT PRIMARY KEY, free_at REAL NOT NULL)",
        "CREATE TABLE pauses (source TEXT, lane TEXT, until REAL NOT NULL, error TEXT, PRIMARY KEY (source, lane))",
        "CREATE TABLE tabs (target TEXT PRIMARY KEY, source TEXT, place TEXT, wall TEXT, stale_at REAL)",
    ),
    (
        "DROP TABLE pauses",
        """CREATE TABLE pauses (
            source TEXT, lane TEXT, code TEXT NOT NULL, reason TEXT, seconds REAL NOT NULL, began REAL NOT NULL,
            uptime REAL NOT NULL, PRIMARY KEY (source, lane))""",
    ),
]


class SharedState:
    def __init__(self, folder: Path | None) -> None:
        self._path = folder / "pacing.db" if folder else None
        self._memory: sqlite3.Connection | None = None

    async def change(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Runs `work` in one transaction. The file is opened each time, in case another process replaced it."""
        give_up = time.monotonic() + LONGEST_LOCK
        replaced = False
        while self._path:
            try:
                with closing(open_database(self._path, MIGRATIONS, wait=0)) as database:
                    database.execute("PRAGMA synchronous = OFF")
                    with transaction(database):
                        return work(database)
            except (sqlite3.Error, OSError) as error:
                name = getattr(error, "sqlite_errorname", "")
                if name.startswith("SQLITE_BUSY") and time.monotonic() < give_up:
                    await asyncio.sleep(0.01)
                elif name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")) and not replaced:
                    replaced = True
                    with suppress(OSError):
                        self._path.unlink()
                else:
                    if self._memory is None:
                        log.warning("Cannot use %s (%s): pacing holds for this process only.", self._path, error)
                    break
        self._memory = self._memory or open_database(None, MIGRATIONS)
        return work(self._memory)

    def close(self) -> None:
        if self._memory:
            self._memory.close()
            self._memory = None
