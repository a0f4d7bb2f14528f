"""The real transport: hands each request to its road, whose libraries load on first use."""

import asyncio
from typing import TYPE_CHECKING

from mcp_core.exchange import Request, Response, Road
from mcp_core.transport.channel import Channel, Transport

if TYPE_CHECKING:
    from mcp_core.runtime import Runtime


class Network:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self._roads: dict[Road, Transport] = {}

    async def send(self, request: Request, channel: Channel) -> Response:
        if channel.road not in self._roads:
            self._roads[channel.road] = self._open(channel.road)
        return await self._roads[channel.road].send(request, channel)

    async def aclose(self) -> None:
        await asyncio.gather(*(road.aclose() for road in self._roads.values()), return_exceptions=True)

    def _open(self, road: Road) -> Transport:
        if road is Road.BROWSER:
            from mcp_core.transport.chrome.browser import Browser

            return Browser(self._runtime)
        if road is Road.IMPERSONATE:
            from mcp_core.transport.impersonate import Impersonation

            return Impersonation()
        from mcp_core.transport.https import Https

        return Https()
