"""The requests for one link. The guard sees every hop, and each site has its own turn and pause."""

import re
from math import inf

from mcp_core import Call, Fetch, Notice, Reason, Request, Response, RynokError, Sign, Source, notice
from mcp_core.exchange import redirect_loop
from mcp_core.links import site_of
from mcp_core.transport.fetch import MOST_HOPS
from mcp_core.transport.guard import Guard, PageGuard
from mcp_core.transport.refusals import REFUSING_STATUSES, refusal
from mcp_core.transport.throwaway import can_render
from shop_connector.addresses import cleaned
from shop_connector.owners import belongs_to, owner_of
from shop_connector.source import SOURCE, site_at

COOKIE = re.compile(r"(?:^|, )([\w.-]+)=([^;,\s]*)", re.ASCII)  # several arrive joined by commas
GONE = (404, 410)
# Fetch deals with 429 and the server's own faults. A refusal may be a check that a browser passes.
OURS_TO_READ = frozenset(range(300, 500)) - {429}
NO_EXTRA = notice("shop.next.render", "Its scripts may add the product. To run them, Rynok needs the render extra.")


class Visit:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._guard = PageGuard(Guard(), Fetch(SOURCE, call).proxy)

    async def download(self, url: str) -> tuple[str, Response | Source]:
        """Where the redirects end, with the answer there, or with the source that the address belongs to."""
        hops, cookies = 0, dict[str, dict[str, str]]()  # by site; some set one and redirect to the same page
        while (owner := owner_of(self._call, url)) is None:
            site = site_at(url, self._guard.admit, paced=site_of(url) not in cookies)
            own = cookies.setdefault(site.title, {})
            answer = await Fetch(site, self._call).get(url.partition("#")[0], cookies=dict(own), allow=OURS_TO_READ)
            if answer.location is None:
                return url, answer
            if (hops := hops + 1) > MOST_HOPS:
                raise redirect_loop(site.title)
            own.update(COOKIE.findall(answer.headers.get("set-cookie", "")))
            fragment = "" if "#" in answer.location else "".join(url.partition("#")[1:])  # as a browser keeps it
            url = _followed(answer.location + fragment)
        return url, owner

    async def render(self, url: str, first: Response) -> Response | Notice:
        """The page once its scripts have run in the throwaway browser, or why they could not."""
        if not can_render():
            return NO_EXTRA
        from mcp_core.transport.throwaway.browser import RenderReason
        from mcp_core.transport.throwaway.tab import render

        async def admit(address: str) -> str | None:
            if owner := owner_of(self._call, address):
                raise belongs_to(self._call, owner)
            return await self._guard.admit_for(first.url, address)

        async def send(request: Request) -> Response:
            site = site_at(request.url, admit, paced=False)
            return await Fetch(site, self._call).send(request)

        start = Response(url, first.status, first.body, first.headers)
        try:  # a page has its menus long before its price, so no amount of text is enough
            return await render(self._call, start, send, enough=inf, max_bytes=SOURCE.max_bytes)
        except RynokError as error:
            if error.reason is Reason.NO_BROWSER:
                return error.message.then(error.next_step)
            if error.reason is RenderReason.NO_CONTENT:
                return error.message
            raise

    async def refused(self, answer: Response, sign: Sign | None) -> RynokError | None:
        """The error for an answer that says no, after which the site is left alone for a while."""
        sign = Sign.RATE_LIMITED if answer.status == 429 else sign
        if sign is None and answer.status not in REFUSING_STATUSES:
            return None
        site = site_at(answer.url, self._guard.admit)
        error = refusal(site, sign or Sign.BLOCKED, answer)
        await self._call.runtime.pacer.pause(site, error)
        return error


def _followed(location: str) -> str:
    if (address := cleaned(location)) is None:
        raise RynokError("transport_down", notice("shop.bad_redirect", "The link redirects to what is no web page."))
    return address
