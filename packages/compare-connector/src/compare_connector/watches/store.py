"""watches.db. An event is stored with the state that made it, and stays until it is both reported and sent."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from typing import NamedTuple, TypeVar

from compare_connector.watches.model import Event, State, Wish
from mcp_core import RynokError
from mcp_core.runtime import Runtime
from mcp_core.state.databases import open_database, transaction

T = TypeVar("T")
Database = sqlite3.Connection

FILE = "watches.db"
LOCAL = ""  # the owner on stdio, at the command line and on a server without keys
ROUND = 600  # seconds for which a repeated call goes on with an unfinished check
CLAIM = 120  # seconds after which a sender is taken to have died

MIGRATIONS = [
    (
        """CREATE TABLE watches (
            id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, wish TEXT NOT NULL, state TEXT NOT NULL,
            due_since REAL, tried_at REAL NOT NULL DEFAULT 0)""",
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, event TEXT NOT NULL,
            reported INTEGER NOT NULL DEFAULT 0, unsent INTEGER NOT NULL, sent_to TEXT NOT NULL DEFAULT '',
            claimed_at REAL NOT NULL DEFAULT 0)""",
        """CREATE TRIGGER forget_event AFTER UPDATE ON events WHEN NEW.reported AND NOT NEW.unsent
            BEGIN DELETE FROM events WHERE id = NEW.id; END""",
    )
]


class Row(NamedTuple):
    id: int
    owner: str
    wish: Wish
    state: State


class Unsent(NamedTuple):
    id: int
    event: Event
    sent_to: set[str]


class Store:
    """With sample data the watches live in memory."""

    def __init__(self, runtime: Runtime) -> None:
        self._path = runtime.settings.state_folder / FILE
        self._memory = open_database(None, MIGRATIONS) if runtime.demo else None
        self._lock = threading.Lock()

    async def change(self, work: Callable[[Database], T]) -> T:
        return await asyncio.to_thread(self.change_now, work)

    def change_now(self, work: Callable[[Database], T]) -> T:
        """Runs `work` in one transaction."""
        try:
            opened = nullcontext(self._memory) if self._memory else closing(open_database(self._path, MIGRATIONS))
            with opened as database, self._lock, transaction(database):
                return work(database)
        except (sqlite3.Error, OSError) as error:
            message = f"Cannot use {FILE} in RYNOK_HOME: {error}."
            advice = "Free some disk space or update Rynok, as the message says."
            raise RynokError("transport_down", message, reason="storage", retryable=False, next_step=advice) from None

    async def aclose(self) -> None:
        if self._memory:
            with self._lock:
                self._memory.close()


# Where `owner` may be None, that means every owner.


def watches(database: Database, owner: str | None, *, due: bool = False) -> list[Row]:
    """With `due`, those that the current round has not reached, the longest untried first."""
    rest = "AND due_since IS NOT NULL ORDER BY tried_at, id" if due else "ORDER BY id"
    query = f"SELECT id, owner, wish, state FROM watches WHERE owner = coalesce(?, owner) {rest}"
    return [
        Row(number, whose, Wish.model_validate_json(wish), State.model_validate_json(state))
        for number, whose, wish, state in database.execute(query, (owner,))
    ]


def insert(database: Database, owner: str, wish: Wish, state: State) -> Row:
    statement = "INSERT INTO watches (owner, wish, state) VALUES (?, ?, ?)"
    number = database.execute(statement, (owner, wish.as_json(), state.as_json())).lastrowid
    return Row(number or 0, owner, wish, state)


def delete(database: Database, owner: str, number: int) -> bool:
    return bool(database.execute("DELETE FROM watches WHERE owner = ? AND id = ?", (owner, number)).rowcount)


def begin_round(database: Database, owner: str | None, *, resume: bool) -> list[Row]:
    now = time.time()
    query = "SELECT 1 FROM watches WHERE owner = coalesce(?, owner) AND due_since > ?"
    unfinished = resume and database.execute(query, (owner, now - ROUND)).fetchone()
    statement = "UPDATE watches SET due_since = ? WHERE owner = coalesce(?, owner) AND (due_since IS NOT NULL OR ?)"
    database.execute(statement, (now, owner, not unfinished))
    return watches(database, owner, due=True)


def save(database: Database, row: Row, state: State, event: Event | None, *, send: bool) -> None:
    """Does nothing if the watch was removed, or checked by another process, since `row` was read."""
    database.execute("UPDATE watches SET due_since = NULL, tried_at = ? WHERE id = ?", (time.time(), row.id))
    stored = database.execute("SELECT state FROM watches WHERE id = ?", (row.id,)).fetchone()
    if stored and State.model_validate_json(stored[0]).as_json() == row.state.as_json():
        database.execute("UPDATE watches SET state = ? WHERE id = ?", (state.as_json(), row.id))
        if event:
            statement = "INSERT INTO events (owner, event, unsent) VALUES (?, ?, ?)"
            database.execute(statement, (row.owner, event.as_json(), send))


def take_events(database: Database, owner: str) -> list[Event]:
    found = database.execute("SELECT event FROM events WHERE owner = ? AND NOT reported ORDER BY id", (owner,))
    events = [Event.model_validate_json(event) for (event,) in found]
    database.execute("UPDATE events SET reported = 1 WHERE owner = ?", (owner,))
    return events


def claim_unsent(database: Database, owner: str | None, after: int) -> Unsent | None:
    """The next event to send. While it is claimed, other processes pass it by."""
    now = time.time()
    query = """SELECT id, event, sent_to FROM events
               WHERE owner = coalesce(?, owner) AND unsent AND id > ? AND abs(? - claimed_at) > ? ORDER BY id"""
    found = database.execute(query, (owner, after, now, CLAIM)).fetchone()
    if found is None:
        return None
    database.execute("UPDATE events SET claimed_at = ? WHERE id = ?", (now, found[0]))
    return Unsent(found[0], Event.model_validate_json(found[1]), set(found[2].split()))


def release(database: Database, claimed: Unsent, *, finished: bool) -> None:
    statement = "UPDATE events SET unsent = ?, sent_to = ?, claimed_at = 0 WHERE id = ?"
    database.execute(statement, (not finished, " ".join(claimed.sent_to), claimed.id))


def count_unsent(database: Database, owner: str | None) -> int:
    query = "SELECT count(*) FROM events WHERE owner = coalesce(?, owner) AND unsent"
    return int(database.execute(query, (owner,)).fetchone()[0])
