"""reports.db: runs in progress, what past runs found, and saved reports."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import Concatenate, ParamSpec, TypeVar

from filelock import FileLock, Timeout

from mcp_core import Call, Reason, RynokError, notice
from mcp_core.environment.home import private_folder
from mcp_core.runtime import Runtime
from mcp_core.state.databases import open_database, transaction

T = TypeVar("T")
P = ParamSpec("P")
Database = sqlite3.Connection

FILE, LOCKS = "reports.db", "report-locks"
LOCAL = ""  # the owner on stdio, at the command line and on a server without keys

MIGRATIONS = [
    (
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT, plan TEXT NOT NULL, answered_at REAL NOT NULL,
            open_for REAL NOT NULL)""",
        "CREATE TABLE answers (run INTEGER, question TEXT, answer BLOB NOT NULL, PRIMARY KEY (run, question))",
        """CREATE TABLE readings (
            owner TEXT, series TEXT, run INTEGER, at REAL NOT NULL, value TEXT NOT NULL,
            PRIMARY KEY (owner, series, run))""",
        """CREATE TABLE saved (
            id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
            plan TEXT NOT NULL, ran_at REAL, whole_at REAL, levels TEXT NOT NULL DEFAULT '{}',
            UNIQUE (owner, name))""",
    ),
]


def owner_of(call: Call) -> str:
    return call.caller.key_id or LOCAL


class Store:
    """With sample data it lives in memory."""

    def __init__(self, runtime: Runtime) -> None:
        self._path = runtime.settings.state_folder / FILE
        self._memory = open_database(None, MIGRATIONS) if runtime.demo else None
        self._lock = threading.Lock()

    async def do(self, work: Callable[Concatenate[Database, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `work` in one transaction, on a thread."""

        def run() -> T:
            opened = nullcontext(self._memory) if self._memory else closing(open_database(self._path, MIGRATIONS))
            with opened as database, self._lock, transaction(database):
                return work(database, *args, **kwargs)

        try:
            return await asyncio.to_thread(run)
        except (sqlite3.Error, OSError) as error:
            raise unusable(FILE, error) from None

    @contextmanager
    def turn(self, name: str) -> Iterator[Callable[[], bool]]:
        """Gives a function that takes the turn, unless another process has it. One that dies gives it up."""
        lock = FileLock(self._path.with_name(LOCKS) / name, mode=0o600)

        def has_turn() -> bool:
            try:
                if not self._memory and not lock.is_locked:
                    private_folder(self._path.with_name(LOCKS))
                    lock.acquire(blocking=False)
            except Timeout:
                return False
            except OSError as error:
                raise unusable(LOCKS, error) from None
            return True

        try:
            yield has_turn
        finally:
            lock.release()

    async def aclose(self) -> None:
        if self._memory:
            with self._lock:
                self._memory.close()


def unusable(name: str, error: Exception) -> RynokError:
    cause = error.strerror if isinstance(error, OSError) and error.strerror else error
    message = notice("report.storage", "Cannot use {name} in RYNOK_HOME: {cause}.", name=name, cause=cause)
    step = notice("report.next.storage", "Free some disk space or update Rynok, as the message says.")
    return RynokError("transport_down", message, reason=Reason.STORAGE, retryable=False, next_step=step)
