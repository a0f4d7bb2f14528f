"""A run, and the answers that it has had from the sites. Both are deleted when it is over."""

import pickle
import time
import zlib
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple

from mcp_core.version import VERSION
from report_connector.store import Database

OPEN_FOR = 12 * 3600  # older answers would not pass for today's
TIME_TO_FILL_GAPS = 3600


class Run(NamedTuple):
    id: int
    owner: str
    began: float


def begin(database: Database, owner: str, plan: str) -> Run:
    """The open run of this plan, or else a new one."""
    now, name = time.time(), digest(f"{VERSION} {plan}")
    database.execute("DELETE FROM runs WHERE open_until < ? OR began > ? + 60", (now, now))
    database.execute("DELETE FROM answers WHERE run NOT IN (SELECT id FROM runs)")
    query = "SELECT id, owner, began FROM runs WHERE owner = ? AND plan = ?"
    if row := database.execute(query, (owner, name)).fetchone():
        return Run(*row)
    statement = "INSERT INTO runs (owner, plan, began, open_until) VALUES (?, ?, ?, ?)"
    return Run(database.execute(statement, (owner, name, now, now + OPEN_FOR)).lastrowid or 0, owner, now)


def end(database: Database, run: Run, *, with_gaps: bool) -> None:
    """A run with gaps stays open a little longer, so that repeating it reads only what is missing."""
    if with_gaps:
        statement = "UPDATE runs SET open_until = min(open_until, ?) WHERE id = ?"
        database.execute(statement, (time.time() + TIME_TO_FILL_GAPS, run.id))
    else:
        database.execute("DELETE FROM runs WHERE id = ?", (run.id,))
        database.execute("DELETE FROM answers WHERE run = ?", (run.id,))


def recall(database: Database, run: Run, question: str) -> Any:
    query = "SELECT answer FROM answers WHERE run = ? AND question = ?"
    if row := database.execute(query, (run.id, digest(question))).fetchone():
        with suppress(Exception):  # an update has changed its class, so the site is asked again
            return pickle.loads(zlib.decompress(row[0]))
    return None


def record(database: Database, run: Run, question: str, answer: object) -> None:
    """Pickled, since a result's JSON has lost its hidden fields and has put its messages into words."""
    packed = zlib.compress(pickle.dumps(answer), 1)
    database.execute("REPLACE INTO answers VALUES (?, ?, ?)", (run.id, digest(question), packed))


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]
