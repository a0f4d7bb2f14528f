"""Which processes use Rynok's Chrome, so that on Windows the last of them can close it.

A Chrome that outlives its server keeps Claude Desktop's package alive, and Claude then cannot start after an update.
"""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from mcp_core.state.databases import open_database

LAST_ONE_CLOSES = sys.platform == "win32"
TIME_TO_CLOSE = 1.5


class ChromeUser:
    """Each holds a read lock on one empty database. The system drops the lock however the process ends."""

    def __init__(self, home: Path) -> None:
        self._database = open_database(home / "chrome.users", (), wait=TIME_TO_CLOSE + 1)
        self._database.execute("BEGIN")
        self._database.execute("SELECT * FROM sqlite_master").fetchall()

    @contextmanager
    def leaving(self) -> Iterator[bool]:
        """Yields whether this was the last one. If so, a newcomer waits until the block ends."""
        with closing(self._database) as database:
            database.rollback()
            database.execute("PRAGMA busy_timeout = 100")  # for one that is leaving at the same moment
            with suppress(sqlite3.OperationalError):
                database.execute("BEGIN EXCLUSIVE")
            yield database.in_transaction
