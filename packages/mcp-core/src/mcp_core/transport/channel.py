"""The boundary between Fetch and a transport, which tests and the demo replace."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from mcp_core.errors import RynokError
from mcp_core.exchange import Request, Response, Road
from mcp_core.settings import SYSTEM, SourceSettings
from mcp_core.source import Source
from mcp_core.transport.fair_lock import Wait
from mcp_core.transport.route import proxy_on

if TYPE_CHECKING:
    from mcp_core.runtime.call import Call


@dataclass(frozen=True)
class Channel:
    """One call's way to one host of a source, on one road."""

    source: Source
    settings: SourceSettings
    call: "Call"
    road: Road
    host: str
    paced: bool = True
    follow_up: bool = False  # the request belongs to an action that has had its turn
    gaps: float = 1

    @property
    def lane(self) -> str:
        """One tab serves all of a source's hosts, so a refusal there holds for them all."""
        return self.road if self.road is Road.BROWSER else f"{self.road} {self.host}"

    @property
    def route(self) -> str:
        """A connector's inner sources, such as research's providers, are no shops: they may well need the VPN."""
        runtime = self.call.runtime
        return runtime.settings.route if self.source.name in runtime.sources else SYSTEM

    def proxy(self, url: str) -> str | None:
        """For a request outside the browser."""
        return self.settings.proxy or proxy_on(self.route, url)

    async def turn(self) -> None:
        """A transport awaits this just before it sends, so that a slow warm-up cannot bunch requests together."""
        gap = self.gaps * (self.source.gap if self.settings.min_gap is None else self.settings.min_gap)
        if not (gap and self.paced and self.source.is_paced(self.host)):
            return
        call, pacer = self.call, self.call.runtime.pacer
        if self.follow_up:
            await pacer.restart_gap(self.source, gap)
            return
        with call.waiting(Wait.QUEUE):
            await pacer.wait_turn(
                self.source, self.lane, gap, lambda: math.inf if call.lenient else call.remaining, call.ticket
            )

    async def pause(self, error: RynokError) -> RynokError:
        await self.call.runtime.pacer.pause(self.source, error, self.lane)
        return error

    def headers(self, request: Request) -> dict[str, str]:
        """All that goes with the request outside the browser."""
        cookies = "; ".join(f"{name}={value}" for name, value in request.cookies.items())
        return {**self.source.headers, **request.headers, **({"Cookie": cookies} if cookies else {})}


class Transport(Protocol):
    async def send(self, request: Request, channel: Channel) -> Response:
        """One exchange, whatever its status."""

    async def aclose(self) -> None: ...
