"""Renders one page. The browser only runs its scripts: each request is checked and sent by us."""

import asyncio
import html
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urldefrag

from playwright import async_api as playwright

from mcp_core.errors import RynokError
from mcp_core.exchange import Request, Response, too_large
from mcp_core.notices import notice
from mcp_core.transport.fetch import ANY_STATUS
from mcp_core.transport.throwaway.browser import Browser, not_rendered

if TYPE_CHECKING:
    from mcp_core.runtime.call import Call

MOST_REQUESTS = 200
MOST_BYTES = 64 * 2**20
LONGEST_WAIT = 8
QUIET_WITH_TEXT, QUIET_WITHOUT = 0.3, 2  # seconds with no request and no change, after which the page is taken as it is
TICK = 0.1
UTF8_PAGE = "text/html; charset=utf-8"
NEEDED = ("document", "script", "xhr", "fetch")
OWN_HEADERS = ("host", "connection", "content-length", "content-encoding", "transfer-encoding", "accept-encoding")


Send = Callable[[Request], Awaitable[Response]]


async def render(call: "Call", first: Response, send: Send, *, enough: float, max_bytes: int) -> Response:
    """The page that began as `first`, in UTF-8, once it has settled. `enough` characters of text shorten the wait."""
    async with call.runtime.service(Browser).context() as context:
        page = await context.new_page()
        relay = _Relay(send, page, first)
        await context.route("**/*", relay.answer)
        try:
            await page.goto(first.url, wait_until="commit")
            await _settled(page, relay, enough, min(LONGEST_WAIT, call.remaining - 2))
            if relay.failure:
                raise relay.failure
            if not page.url.startswith(("http://", "https://")):
                raise not_rendered(notice("render.led_away", "The page's scripts led away from it."))
            markup = (await page.content()).encode(errors="replace")
        finally:
            relay.stop()
    if len(markup) > max_bytes:
        raise too_large(first.host, max_bytes)
    return Response(page.url, relay.last.status, markup, {**relay.last.headers, "content-type": UTF8_PAGE})


async def _settled(page: playwright.Page, relay: "_Relay", enough: float, seconds: float) -> None:
    clock = asyncio.get_running_loop().time
    end = clock() + seconds
    length, last_change = 0, clock()
    while clock() < end and not relay.failure:
        await asyncio.sleep(TICK)
        before = length
        with suppress(playwright.Error):  # it is between two documents
            length = await page.evaluate("document.body ? document.body.innerText.length : 0")
        if relay.pending or length != before:
            last_change = clock()
        if clock() - last_change >= (
            QUIET_WITH_TEXT if length >= enough and relay.last.status < 300 else QUIET_WITHOUT
        ):
            return


class _Relay:
    """Answers the page's requests. It hands the browser no redirect, which would be followed unchecked."""

    def __init__(self, send: Send, page: playwright.Page, first: Response) -> None:
        self.last = first  # the latest answer for the page itself
        self.failure: RynokError | None = None  # of the page itself, not of something in it
        self.pending: set[asyncio.Task[Response]] = set()
        self._send, self._page = send, page
        self._first: Response | None = first
        self._requests_left, self._bytes_left = MOST_REQUESTS, MOST_BYTES

    async def answer(self, route: playwright.Route) -> None:
        with suppress(playwright.Error):  # the page may be gone by now
            if response := await self._response(route.request):
                await route.fulfill(status=response.status, headers=_for_browser(response), body=response.body)
            else:
                await route.abort()

    def stop(self) -> None:
        self._requests_left = 0
        for task in self.pending:
            task.cancel()

    async def _response(self, asked: playwright.Request) -> Response | None:
        if self._first:
            first, self._first = self._first, None
            return first
        is_page = asked.is_navigation_request() and asked.frame == self._page.main_frame
        if asked.resource_type not in NEEDED or asked.method not in ("GET", "POST"):
            return None
        headers = {name: value for name, value in (await asked.all_headers()).items() if _is_passed_on(name)}
        if self._requests_left <= 0 or self._bytes_left <= 0:
            return None
        self._requests_left -= 1
        url, body = urldefrag(asked.url).url, asked.post_data_buffer
        request = Request(url, asked.method, body, headers, follow=not is_page, allow=ANY_STATUS, retries=0)
        self.pending.add(task := asyncio.ensure_future(self._send(request)))
        await asyncio.wait([task])
        self.pending.discard(task)
        if task.cancelled() or (error := task.exception()):
            if is_page and not task.cancelled() and isinstance(error, RynokError):
                self.failure = error
            return None
        response = task.result()
        self._bytes_left -= len(response.body)
        if is_page:
            self.last = response
        return _as_refresh(response) if response.location else response


def _is_passed_on(header: str) -> bool:
    return header not in (*OWN_HEADERS, "user-agent") and not header.startswith(":")


def _as_refresh(redirect: Response) -> Response | None:
    """As a new navigation, the next hop comes back to us."""
    if not str(redirect.location).lower().startswith(("http://", "https://")):
        return None
    markup = f'<meta http-equiv="refresh" content="0;url={html.escape(str(redirect.location))}">'
    cookies = {name: value for name, value in redirect.headers.items() if name == "set-cookie"}
    return Response(redirect.url, 200, markup.encode(), {"content-type": UTF8_PAGE, **cookies})


def _for_browser(response: Response) -> dict[str, str]:
    headers = {name: value for name, value in response.headers.items() if name not in OWN_HEADERS}
    if "set-cookie" in headers:  # they arrive joined by commas, and Playwright wants lines
        headers["set-cookie"] = re.sub(r", (?=[^\s=;,]+=)", "\n", headers["set-cookie"])
    return headers
