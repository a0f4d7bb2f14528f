"""Tokens on disk, shared by all of the user's server processes."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any, Self

from hh_connector.access.meanings import HhReason
from mcp_core import Fetch, RynokError, notice
from mcp_core.state.databases import open_database, private_file
from mcp_core.system_errors import system_error

FILE_NAME = "hh-tokens.sqlite"
LOCK_POLL = 0.05
LONGEST_LOCK_WAIT = 60  # a grant that began any later might have too little time left for hh.ru's answer
LOGIN_LIFETIME = 900
KEY_LIFETIME = 86_400
MIGRATIONS = [
    [
        "CREATE TABLE logins (profile TEXT PRIMARY KEY, access_token TEXT NOT NULL, refresh_token TEXT NOT NULL)",
        "CREATE TABLE applications (client_id TEXT PRIMARY KEY, token TEXT NOT NULL)",
        "CREATE TABLE attempts (state TEXT PRIMARY KEY, profile TEXT, verifier TEXT, redirect_uri TEXT, ends REAL)",
        "CREATE TABLE unsettled (digest TEXT PRIMARY KEY, key TEXT NOT NULL, ends REAL NOT NULL)",
    ],
]


@dataclass(frozen=True, repr=False)
class Pair:
    access_token: str
    refresh_token: str


@dataclass(frozen=True)
class Attempt:
    """A login that waits for the person to come back from hh.ru."""

    state: str
    profile: str
    verifier: str = field(repr=False)
    redirect_uri: str


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME

    @classmethod
    def of(cls, fetch: Fetch) -> Self:
        return cls(fetch.call.runtime.settings.state_folder)

    def login(self, profile: str) -> Pair | None:
        row = self._read("SELECT access_token, refresh_token FROM logins WHERE profile = ?", profile)
        return Pair(*row) if row else None

    def keep_login(self, profile: str, pair: Pair) -> None:
        self._write("INSERT OR REPLACE INTO logins VALUES (?, ?, ?)", profile, *astuple(pair))

    async def forget_login(self, profile: str) -> None:
        async with self.locked():
            self._write("DELETE FROM logins WHERE profile = ?", profile)

    def application_token(self, client_id: str) -> str | None:
        row = self._read("SELECT token FROM applications WHERE client_id = ?", client_id)
        return str(row[0]) if row else None

    def keep_application_token(self, client_id: str, token: str) -> None:
        self._write("INSERT OR REPLACE INTO applications VALUES (?, ?)", client_id, token)

    def keep_attempt(self, attempt: Attempt) -> None:
        self._write("DELETE FROM attempts WHERE ends < ?", time.time())
        self._write("INSERT INTO attempts VALUES (?, ?, ?, ?, ?)", *astuple(attempt), time.time() + LOGIN_LIFETIME)

    def attempt(self, state: str) -> Attempt | None:
        query = "SELECT state, profile, verifier, redirect_uri FROM attempts WHERE state = ? AND ends > ?"
        row = self._read(query, state, time.time())
        return Attempt(*row) if row else None

    def forget_attempt(self, state: str) -> None:
        self._write("DELETE FROM attempts WHERE state = ?", state)

    def unsettled_key(self, digest: str, key: str, *, replace: bool) -> str:
        """The idempotency key of an earlier attempt at this message whose outcome is unknown, or else `key`."""
        self._write("DELETE FROM unsettled WHERE ends < ? OR (digest = ? AND ?)", time.time(), digest, replace)
        self._write("INSERT OR IGNORE INTO unsettled VALUES (?, ?, ?)", digest, key, time.time() + KEY_LIFETIME)
        row = self._read("SELECT key FROM unsettled WHERE digest = ?", digest)
        return str(row[0]) if row else key

    def settle(self, digest: str) -> None:
        self._write("DELETE FROM unsettled WHERE digest = ?", digest)

    @asynccontextmanager
    async def locked(self) -> AsyncIterator[None]:
        """Keeps other processes and other tasks out. The system frees the lock of a process that dies."""
        from filelock import FileLock, Timeout

        # A store that cannot be written must fail now, before hh.ru spends a token on it.
        self._write(f"PRAGMA user_version = {len(MIGRATIONS)}")
        with self._explained():
            lock = FileLock(private_file(self.path.with_suffix(".lock")), mode=0o600)
            give_up = time.monotonic() + LONGEST_LOCK_WAIT
            while True:
                try:
                    lock.acquire(blocking=False)
                    break
                except Timeout:
                    if time.monotonic() > give_up:
                        message = notice("hh.store_busy", "Another process is still getting a token from hh.ru.")
                        raise RynokError("timeout", message) from None
                    await asyncio.sleep(LOCK_POLL)
        try:
            yield
        finally:
            lock.release()

    def _read(self, query: str, *values: object) -> Any:
        with self._explained():
            if not self.path.exists():
                return None
            with closing(open_database(self.path, MIGRATIONS)) as database:
                return database.execute(query, values).fetchone()

    def _write(self, statement: str, *values: object) -> None:
        with self._explained(), closing(open_database(self.path, MIGRATIONS)) as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute(statement, values)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            problem = system_error(error) if isinstance(error, OSError) else error
            message = notice("hh.store", "Cannot use {file} in RYNOK_HOME: {problem}.", file=FILE_NAME, problem=problem)
            step = notice(
                "hh.next.store",
                "Check the folder's rights and free space, or update Rynok. Removing the file logs everyone out.",
            )
            raise RynokError("auth_missing", message, reason=HhReason.TOKEN_STORE, next_step=step) from None
