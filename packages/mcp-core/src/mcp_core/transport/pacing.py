"""Gaps between actions and pauses after refusals, shared by all of the user's server processes."""

import asyncio
import random
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from mcp_core.errors import Code, Reason, RynokError
from mcp_core.notices import Notice, notice
from mcp_core.source import Source
from mcp_core.state.shared import SharedState
from mcp_core.transport.fair_lock import FairLock, Ticket
from mcp_core.transport.refusals import still_paused

WHOLE_SOURCE = "*"


class OneSite(Source):
    """A site that a source opens, such as a linked shop or its photos' hosts. It is paced and paused by its title."""


class Pacer:
    """A pause holds for a lane, which is one host by one road. A rate limit holds for the whole source."""

    def __init__(self, state: SharedState) -> None:
        self._state = state
        self._queues: defaultdict[str, FairLock] = defaultdict(FairLock)
        self.actions: defaultdict[str, FairLock] = defaultdict(FairLock)  # by source; see `Fetch.action`

    async def check(self, source: Source, lane: str) -> None:
        """Repeats the refusal that paused this lane, if one did."""
        await self._state.change(lambda database: _raise_if_paused(database, source, lane))

    async def wait_turn(
        self, source: Source, lane: str, gap: float, time_left: Callable[[], float], ticket: Ticket | None = None
    ) -> None:
        """Takes a slot only when it is free, so a cancelled caller wastes none."""
        async with self._queues[_key(source)].held(ticket or Ticket()):
            while wait := await self._state.change(lambda database: _take_slot(database, source, lane, gap)):
                if not source.queue:
                    message = notice("asked_lately", "{shop} was asked a moment ago.", shop=source.title)
                    raise RynokError("rate_limited", message, retry_after=wait)
                if wait > time_left():
                    raise no_turn(source.title, wait)
                await asyncio.sleep(wait)

    async def restart_gap(self, source: Source, gap: float) -> None:
        """For a request that takes no slot. The next action still keeps its distance from it."""
        row = _key(source), time.time() + _jittered(source, gap)
        await self._state.change(lambda database: database.execute("REPLACE INTO slots VALUES (?, ?)", row).close())

    async def pause(self, source: Source, error: RynokError, lane: str = WHOLE_SOURCE) -> None:
        """Until `error.retry_after` has passed, requests fail with its code and reason without being sent."""
        lane, seconds = WHOLE_SOURCE if error.code == "rate_limited" else lane, error.retry_after or 0
        reason = error.reason if isinstance(error.reason, Reason) else None
        row = (_key(source), lane, error.code, reason, seconds, time.time(), time.monotonic())

        def extend(database: sqlite3.Connection) -> None:
            if all(pause.left < seconds for pause in _pauses(database, _key(source)) if pause.lane == lane):
                database.execute("REPLACE INTO pauses VALUES (?, ?, ?, ?, ?, ?, ?)", row)

        await self._state.change(extend)

    async def resume(self, source: Source) -> bool:
        """Lifts the pauses that we chose ourselves, once their cause is gone. A site's rate limit stays."""

        def lift(database: sqlite3.Connection) -> bool:
            query = "SELECT DISTINCT source FROM pauses WHERE source = ?1 OR source GLOB ?1 || ' *'"
            keys = [key for (key,) in database.execute(query, (source.name,))]
            lanes = [(key, each.lane) for key in keys for each in _pauses(database, key) if each.code != "rate_limited"]
            database.executemany("DELETE FROM pauses WHERE source = ? AND lane = ?", lanes)
            return bool(lanes)

        return await self._state.change(lift)


def no_turn(who: Notice | str, retry_after: float | None = None) -> RynokError:
    message = notice("queued", "No time was left to wait for a turn at {shop}.", shop=who)
    return RynokError("timeout", message, reason=Reason.QUEUED, retry_after=retry_after)


def _key(source: Source) -> str:
    return f"{source.name} {source.title}" if isinstance(source, OneSite) else source.name


def _jittered(source: Source, gap: float) -> float:
    return gap * (1 + random.uniform(0, source.jitter))


class _Pause(NamedTuple):
    left: float
    lane: str
    code: Code
    reason: str | None


def _pauses(database: sqlite3.Connection, key: str) -> list[_Pause]:
    """Those that still hold, the longest first."""
    query = "SELECT seconds, began, uptime, lane, code, reason FROM pauses WHERE source = ?"
    rows = database.execute(query, (key,))
    pauses = (_Pause(seconds - _since(began, uptime), *rest) for seconds, began, uptime, *rest in rows)
    return sorted((pause for pause in pauses if pause.left > 0), reverse=True)


def _since(began: float, uptime: float) -> float:
    """The clock can be set back. The machine's uptime cannot, but it stops during sleep and restarts at a reboot."""
    now = time.monotonic()
    return max(time.time() - began, now - uptime if now >= uptime else now)


def _raise_if_paused(database: sqlite3.Connection, source: Source, lane: str) -> None:
    for pause in _pauses(database, _key(source)):
        if pause.lane in (lane, WHOLE_SOURCE):
            raise still_paused(source, pause.code, Reason(pause.reason) if pause.reason else None, pause.left)


def _take_slot(database: sqlite3.Connection, source: Source, lane: str, gap: float) -> float:
    """0 if the slot is ours, else the seconds until it is free. With a burst above 1 this is a token bucket."""
    _raise_if_paused(database, source, lane)
    now = time.time()
    row = database.execute("SELECT free_at FROM slots WHERE source = ?", (_key(source),)).fetchone()
    furthest = now + gap * (source.burst + source.jitter)  # a later time means that the clock was set back
    free_at: float = min(max(row[0], now), furthest) if row else now
    wait = max(0.0, free_at - gap * (source.burst - 1) - now)
    if wait < 0.001:
        wait, free_at = 0.0, free_at + _jittered(source, gap)
    database.execute("INSERT OR REPLACE INTO slots VALUES (?, ?)", (_key(source), free_at))
    return wait
