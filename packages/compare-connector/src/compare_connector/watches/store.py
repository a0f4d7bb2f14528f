"""watches.db. An event is stored in one transaction with the state that made it."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from typing import NamedTuple, TypeVar

from compare_connector.watches.model import State, Wish
from mcp_core import Reason, RynokError, notice
from mcp_core.runtime import Runtime
from mcp_core.state.databases import open_database, transaction

T = TypeVar("T")
Database = sqlite3.Connection

FILE = "watches.db"
LOCAL = ""  # the owner on stdio, at the command line and on a server without keys
ROUND = 600  # seconds for which a repeated call goes on with an unfinished check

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
    ),
    (  # the sentences of format 1 become values, and stock is known for each source
        *(
            f"""UPDATE {table} SET {column} = json_set(
                json_remove({column}, '$.offer.note'),
                '$.offer.' ||
                iif(json_extract({column}, '$.offer.note') LIKE '%abroad%', 'cross_border', 'unconfirmed'),
                json('true')) WHERE json_type({column}, '$.offer.note') = 'text'"""
            for table, column in (("watches", "state"), ("events", "event"))
        ),
        """UPDATE watches SET state =
            json_set(state, '$.problem', json_object('text', json_extract(state, '$.problem')))
            WHERE json_type(state, '$.problem') = 'text'""",
        """UPDATE watches SET state = json_set(state, '$.stock', json((
            SELECT json_group_object(value, json('false')) FROM json_each(
                coalesce(json_extract(wish, '$.sources'), json_array(json_extract(state, '$.offer.source'))))
            ))) WHERE json_extract(state, '$.awaited')""",
        "UPDATE watches SET state = json_remove(state, '$.awaited')",
        """CREATE TRIGGER forget_watch AFTER DELETE ON watches
            BEGIN DELETE FROM events WHERE json_extract(event, '$.watch') = OLD.id; END""",
    ),
]


class Row(NamedTuple):
    id: int
    owner: str
    wish: Wish
    state: State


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
            message = notice("watch.store", "Cannot use {file} in RYNOK_HOME: {cause}.", file=FILE, cause=error)
            step = notice("watch.next.store", "Free some disk space or update Rynok, as the message says.")
            raise RynokError(
                "transport_down", message, reason=Reason.STORAGE, retryable=False, next_step=step
            ) from None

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
    number = database.execute(statement, (owner, wish.stored(), state.stored())).lastrowid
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


def save(database: Database, row: Row, state: State) -> bool:
    """False, with nothing saved, if the watch was removed or checked by another process since `row` was read."""
    database.execute("UPDATE watches SET due_since = NULL, tried_at = ? WHERE id = ?", (time.time(), row.id))
    stored = database.execute("SELECT state FROM watches WHERE id = ?", (row.id,)).fetchone()
    if not stored or State.model_validate_json(stored[0]).stored() != row.state.stored():
        return False
    database.execute("UPDATE watches SET state = ? WHERE id = ?", (state.stored(), row.id))
    return True
