"""The events in watches.db. One waits until someone has got it, from a check's answer or at an address.

`reported` says that its owner has it, `unsent` that some address is still owed it, and `sent_to` which have it.
"""

import time
from typing import NamedTuple

from compare_connector.watches.model import Event
from compare_connector.watches.store import LOCAL, Database

CLAIM = 120  # seconds after which a sender is taken to have died
OWED_FOR = 7 * 86_400  # seconds for which a failing address makes checks fail
RECENT = "strftime('%s', json_extract(event, '$.at')) + 0 > ?"

# Where `owner` may be None, that means every owner.


class Unsent(NamedTuple):
    id: int
    event: Event
    sent_to: set[str]


def add(database: Database, owner: str, event: Event, *, send: bool) -> None:
    database.execute("INSERT INTO events (owner, event, unsent) VALUES (?, ?, ?)", (owner, event.stored(), send))


def count_waiting(database: Database, owner: str) -> int:
    return int(database.execute("SELECT count(*) FROM events WHERE owner = ? AND NOT reported", (owner,)).fetchone()[0])


def take(database: Database, owner: str) -> list[Event]:
    found = database.execute("SELECT event FROM events WHERE owner = ? AND NOT reported ORDER BY id", (owner,))
    events = [Event.model_validate_json(event) for (event,) in found]
    database.execute("UPDATE events SET reported = 1 WHERE owner = ?", (owner,))
    return events


def review_unsent(database: Database) -> None:
    """An event that had nowhere to go is now owed to the addresses. An old one that someone has got is let go."""
    database.execute("UPDATE events SET unsent = 1 WHERE owner = ? AND NOT reported AND sent_to = ''", (LOCAL,))
    let_go = f"UPDATE events SET unsent = 0 WHERE (reported OR sent_to != '') AND NOT {RECENT}"
    database.execute(let_go, (time.time() - OWED_FOR,))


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


def settle(database: Database, owner: str | None, *, unattended: bool) -> int:
    """After sending: how many recent events are still owed to an address."""
    if unattended:  # the addresses are the local user's own, so they have these
        database.execute("UPDATE events SET reported = 1 WHERE owner = ? AND sent_to != ''", (LOCAL,))
    query = f"SELECT count(*) FROM events WHERE {RECENT} AND owner = coalesce(?, owner) AND unsent"
    return int(database.execute(query, (time.time() - OWED_FOR, owner)).fetchone()[0])
