"""The tabs that Rynok has open, as all of the user's server processes see them."""

import sqlite3
import time

from mcp_core.shared_state import SharedState
from mcp_core.source import Sign

KEPT_FOR = 20 * 60  # longer than a live server keeps an idle tab, so only a dead server's tabs go stale


class Ledger:
    def __init__(self, state: SharedState) -> None:
        self._state = state

    async def note(self, target: str, source: str, wall: Sign | None = None) -> None:
        """With a wall, the tab is the person's until they have passed it, and outlives this process."""
        row = (target, source, wall and wall.name, time.time() + KEPT_FOR)
        await self._state.change(lambda database: database.execute("REPLACE INTO tabs VALUES (?, ?, ?, ?)", row))

    async def forget(self, target: str) -> None:
        await self._state.change(lambda database: database.execute("DELETE FROM tabs WHERE target = ?", (target,)))

    async def left_to_person(self, source: str) -> tuple[str, Sign] | None:
        query = "SELECT target, wall FROM tabs WHERE source = ? AND wall IS NOT NULL"
        row = await self._state.change(lambda database: database.execute(query, (source,)).fetchone())
        return (row[0], Sign[row[1]]) if row else None

    async def take_stale(self) -> list[str]:
        """Tabs of servers that were killed, and walls that nobody came to."""

        def take(database: sqlite3.Connection) -> list[str]:
            now = (time.time(),)
            targets = [row[0] for row in database.execute("SELECT target FROM tabs WHERE stale_at < ?", now)]
            database.execute("DELETE FROM tabs WHERE stale_at < ?", now)
            return targets

        return await self._state.change(take)
