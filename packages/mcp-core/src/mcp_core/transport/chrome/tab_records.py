"""The tabs that Rynok has open, as all of the user's server processes see them."""

import sqlite3
import time

from mcp_core.source import Sign
from mcp_core.state.shared import SharedState
from mcp_core.transport.chrome.cdp import Cdp

KEPT_FOR = 20 * 60  # longer than a live server keeps an idle tab, so only a dead server's tabs go stale


class TabRecords:
    def __init__(self, state: SharedState) -> None:
        self._state = state

    async def note(self, target: str, source: str, place: str, wall: Sign | None = None) -> None:
        """`place` is how the tab's address starts while it is as we left it.

        With a wall, the tab is the person's until they have passed it, and outlives this process.
        """
        row = (target, source, place, wall and wall.name, time.time() + KEPT_FOR)
        await self._state.change(lambda database: database.execute("REPLACE INTO tabs VALUES (?, ?, ?, ?, ?)", row))

    async def forget(self, target: str) -> None:
        await self._state.change(lambda database: database.execute("DELETE FROM tabs WHERE target = ?", (target,)))

    async def left_to_person(self, source: str) -> tuple[str, Sign] | None:
        query = "SELECT target, wall FROM tabs WHERE source = ? AND wall IS NOT NULL"
        row = await self._state.change(lambda database: database.execute(query, (source,)).fetchone())
        return (row[0], Sign[row[1]]) if row else None

    async def any_is_the_persons(self, cdp: Cdp) -> bool:
        """Whether a web page is open that is not one of ours as we left it: a wall, or a page that they opened."""
        query = "SELECT target, place FROM tabs WHERE wall IS NULL"
        ours = await self._state.change(lambda database: dict(database.execute(query)))
        pages = [tab for tab in (await cdp.send("Target.getTargets"))["targetInfos"] if tab["type"] == "page"]
        return any(
            tab["url"].startswith("http") and not tab["url"].startswith(ours.get(tab["targetId"], ())) for tab in pages
        )

    async def close_stale(self, cdp: Cdp) -> None:
        """Tabs of servers that were killed, and walls that nobody came to; but not one that the person went on in."""

        def take(database: sqlite3.Connection) -> dict[str, str]:
            now = (time.time(),)
            places = dict(database.execute("SELECT target, place FROM tabs WHERE stale_at < ?", now))
            database.execute("DELETE FROM tabs WHERE stale_at < ?", now)
            return places

        if stale := await self._state.change(take):
            for tab in (await cdp.send("Target.getTargets"))["targetInfos"]:
                if tab["targetId"] in stale and tab["url"].startswith((stale[tab["targetId"]], "about:blank")):
                    cdp.send_and_forget("Target.closeTarget", targetId=tab["targetId"])
