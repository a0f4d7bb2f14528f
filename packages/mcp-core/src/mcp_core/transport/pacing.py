"""Gaps between requests and pauses after refusals, shared by all of the user's server processes."""

import asyncio
import json
import random
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable

from mcp_core.errors import RynokError
from mcp_core.source import Source
from mcp_core.state.shared import SharedState

WHOLE_SOURCE = "*"


class Pacer:
    """A pause holds for a lane, which is one host by one road. A rate limit holds for the whole source."""

    def __init__(self, state: SharedState) -> None:
        self._state = state
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def check(self, source: Source, lane: str) -> None:
        """Repeats the refusal that paused this lane, if one did."""
        await self._state.change(lambda database: _raise_if_paused(database, source, lane))

    async def wait_turn(self, source: Source, lane: str, gap: float, time_left: Callable[[], float]) -> None:
        """Takes a slot only when it is free, so a cancelled caller wastes none."""
        async with self._queues[source.name]:
            while wait := await self._state.change(lambda database: _take_slot(database, source, lane, gap)):
                if not source.queue:
                    raise RynokError("rate_limited", f"{source.title} was asked a moment ago.", retry_after=wait)
                if wait > time_left():
                    message = f"No time was left to wait for the next turn at {source.title}."
                    raise RynokError("timeout", message, reason="queued", retry_after=wait)
                await asyncio.sleep(wait)

    async def pause(self, source: Source, error: RynokError, lane: str = WHOLE_SOURCE) -> None:
        """Until `error.retry_after` has passed, requests get this error without being sent."""
        lane = WHOLE_SOURCE if error.code == "rate_limited" else lane
        row = (source.name, lane, time.time() + (error.retry_after or 0), json.dumps(error.as_dict()))
        statement = """INSERT INTO pauses VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
                       SET until = excluded.until, error = excluded.error WHERE excluded.until > until"""
        await self._state.change(lambda database: database.execute(statement, row))

    async def resume(self, source: Source) -> int:
        """Lifts the pauses that we chose ourselves, once their cause is gone. A site's rate limit stays."""
        statement = "DELETE FROM pauses WHERE source = ? AND until > ? AND error NOT LIKE ?"
        row = (source.name, time.time(), '{"code": "rate_limited"%')
        return await self._state.change(lambda database: database.execute(statement, row).rowcount)


def _raise_if_paused(database: sqlite3.Connection, source: Source, lane: str) -> None:
    query = "SELECT until, error FROM pauses WHERE source = ? AND lane IN (?, ?) AND until > ? ORDER BY until DESC"
    now = time.time()
    if row := database.execute(query, (source.name, lane, WHOLE_SOURCE, now)).fetchone():
        raise RynokError(**json.loads(row[1]) | {"retry_after": row[0] - now})


def _take_slot(database: sqlite3.Connection, source: Source, lane: str, gap: float) -> float:
    """0 if the slot is ours, else the seconds until it is free. With a burst above 1 this is a token bucket."""
    _raise_if_paused(database, source, lane)
    now = time.time()
    row = database.execute("SELECT free_at FROM slots WHERE source = ?", (source.name,)).fetchone()
    furthest = now + gap * (source.burst + source.jitter)  # a later time means that the clock was set back
    free_at: float = min(max(row[0], now), furthest) if row else now
    wait = max(0.0, free_at - gap * (source.burst - 1) - now)
    if wait < 0.001:
        wait, free_at = 0.0, free_at + gap * (1 + random.uniform(0, source.jitter))
    database.execute("INSERT OR REPLACE INTO slots VALUES (?, ?)", (source.name, free_at))
    return wait
