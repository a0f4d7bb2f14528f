"""A run, and the answers that it has had from the sites.

A run is open for some time after its last answer, so one that is still being read never expires. A closed run is
deleted when the next one begins, since another process may still be following it.
"""

import time
import zlib
from hashlib import sha256
from typing import Any, NamedTuple

from mcp_core.version import VERSION
from report_connector.runs.answers import Answer, from_json, to_json
from report_connector.store import Database

HOUR = 3600
LONG_RUN = 200  # answers. A shorter run is soon read anew, which beats finishing it with old prices
# For how long a run stays open when it has stopped, when its file has gaps, and when nobody has fetched its file.
SHORT_PAUSE, LONG_PAUSE, TO_FILL_GAPS, TO_FETCH = HOUR, 72 * HOUR, HOUR, 12 * HOUR


class Run(NamedTuple):
    id: int
    owner: str
    plan: str  # a digest


def begin(database: Database, owner: str, plan: str) -> Run:
    """The open run of this plan, or else a new one."""
    now, name = time.time(), _digest(f"{VERSION} {owner} {plan}")
    database.execute("DELETE FROM runs WHERE answered_at + open_for <= ? OR answered_at > ? + 60", (now, now))
    database.execute("DELETE FROM answers WHERE run NOT IN (SELECT id FROM runs)")
    if row := database.execute("SELECT id FROM runs WHERE plan = ?", (name,)).fetchone():
        return Run(row[0], owner, name)
    statement = "INSERT INTO runs (plan, answered_at, open_for) VALUES (?, ?, ?)"
    return Run(database.execute(statement, (name, now, SHORT_PAUSE)).lastrowid or 0, owner, name)


def keep_open(database: Database, run: Run, seconds: float) -> None:
    database.execute("UPDATE runs SET open_for = ? WHERE id = ?", (seconds, run.id))


def recall(database: Database, run: Run, question: str) -> Answer[Any] | None:
    query = "SELECT answer FROM answers WHERE run = ? AND question = ?"
    row = database.execute(query, (run.id, _digest(question))).fetchone()
    return from_json(zlib.decompress(row[0]).decode()) if row else None


def record(database: Database, run: Run, question: str, answer: Answer[Any], number: int) -> None:
    """`number` counts the run's answers."""
    if text := to_json(answer):
        row = run.id, _digest(question), zlib.compress(text.encode(), 1)
        database.execute("REPLACE INTO answers VALUES (?, ?, ?)", row)
        pause = LONG_PAUSE if number >= LONG_RUN else SHORT_PAUSE
        database.execute("UPDATE runs SET answered_at = ?, open_for = ? WHERE id = ?", (time.time(), pause, run.id))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]
