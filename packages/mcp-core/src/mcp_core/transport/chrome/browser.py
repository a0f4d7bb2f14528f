"""The browser road: one connection to Chrome a process, one tab a site."""

import asyncio
from typing import TYPE_CHECKING

from mcp_core.exchange import Request, Response
from mcp_core.source import Home
from mcp_core.transport.channel import Channel
from mcp_core.transport.chrome.cdp import Cdp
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
        self._connecting = asyncio.Lock()

    async def send(self, request: Request, channel: Channel) -> Response:
        source = channel.source
        if source.name not in self._sites:
            home = source.home or Home(f"https://{request.host}/")
            self._sites[source.name] = Site(source, home, self._connection, TabRecords(self._runtime.state))
        return await self._sites[source.name].send(request, channel)

    async def aclose(self) -> None:
        """Closes our tabs, never the browser."""
        await asyncio.gather(*(site.aclose() for site in self._sites.values()))
        if self._cdp:
            await self._cdp.aclose()

    async def _connection(self) -> Cdp:
        async with self._connecting:
            if self._cdp is None or not self._cdp.is_open:
                endpoint = await find_or_start(self._runtime.chrome, self._runtime.settings.state_folder)
                self._cdp = await endpoint.connect()
            return self._cdp
