"""The browser road: one connection to Chrome a process, one tab a site."""

import asyncio
import sqlite3
from contextlib import suppress
from typing import TYPE_CHECKING

from mcp_core.errors import RynokError
from mcp_core.exchange import Request, Response
from mcp_core.source import Home
from mcp_core.transport.channel import Channel
from mcp_core.transport.chrome import users
from mcp_core.transport.chrome.cdp import Cdp
from mcp_core.transport.chrome.endpoints import Endpoint, was_started_by_us
from mcp_core.transport.chrome.launch import find_or_start
from mcp_core.transport.chrome.site import Site
from mcp_core.transport.chrome.tab_records import TabRecords

if TYPE_CHECKING:
    from mcp_core.runtime import Runtime


class Browser:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self._sites: dict[str, Site] = {}
        self._cdp: Cdp | None = None
        self._endpoint: Endpoint | None = None
        self._user: users.ChromeUser | None = None
        self._connecting = asyncio.Lock()

    async def send(self, request: Request, channel: Channel) -> Response:
        source = channel.source
        if source.name not in self._sites:
            home = source.home or Home(f"https://{request.host}/")
            self._sites[source.name] = Site(source, home, self._connection, TabRecords(self._runtime.state))
        return await self._sites[source.name].send(request, channel)

    async def aclose(self) -> None:
        """Closes our tabs, and on Windows Rynok's own Chrome if nobody else needs it."""
        await asyncio.gather(*(site.aclose() for site in self._sites.values()))
        if self._user:
            with self._user.leaving() as last:
                home = self._runtime.settings.state_folder
                if last and self._cdp and self._endpoint and was_started_by_us(self._endpoint, home):
                    await self._close_chrome(self._cdp)
        if self._cdp:
            await self._cdp.aclose()

    async def _connection(self) -> Cdp:
        async with self._connecting:
            if self._cdp is None or not self._cdp.is_open:
                home = self._runtime.settings.state_folder
                if users.LAST_ONE_CLOSES and not self._user:
                    with suppress(OSError, sqlite3.Error):  # then Chrome stays open, as on other systems
                        self._user = await asyncio.to_thread(users.ChromeUser, home)
                self._endpoint = await find_or_start(self._runtime.chrome, home)
                self._cdp = await self._endpoint.connect()
            return self._cdp

    async def _close_chrome(self, cdp: Cdp) -> None:
        with suppress(RynokError, TimeoutError):  # it may hang up before it answers
            async with asyncio.timeout(users.TIME_TO_CLOSE):
                while await TabRecords(self._runtime.state).any_is_the_persons(cdp):  # noqa: ASYNC110
                    await asyncio.sleep(0.1)  # a tab of ours that is still closing looks like theirs
                await cdp.send("Browser.close")
