"""Waits until a page has its data, or until it is clear that it will not."""

import asyncio
import time
from dataclasses import replace

from mcp_core.errors import RynokError
from mcp_core.exchange import Render, Response
from mcp_core.notices import notice
from mcp_core.source import Home, Sign, Source
from mcp_core.transport.chrome.tab import Tab
from mcp_core.transport.refusals import sign_of

FIRST_POLL, SLOWEST_POLL = 0.05, 0.5
UNKNOWN_CHECK_TAKES = 12
WALL_HOLDS_FOR = 1.5  # a page on its way through a check or a sign-on can look like a wall for a moment
LIST_RESTS_FOR = 2  # a lazy list has ended when it has been still for this long
SLOWEST_BATCH = 6  # or this long, while a request of the page's is unanswered: some never are


async def load(tab: Tab, source: Source, url: str, until: Render, home: Home | None = None) -> Response:
    """Polls, because load events may never come. The page is returned as it stands, refusal or not."""
    cookie = home.cookie if home else None
    await tab.navigate(url)
    give_up, pause = time.monotonic() + until.wait, FIRST_POLL
    page, loading, whole, refused_since = None, True, True, None
    lazy_list = _LazyList(tab) if until.scroll else None
    while time.monotonic() < give_up:
        if taken := await tab.snapshot():
            unchanged = page is not None and len(page.body) == len(taken.page.body)
            page, loading = replace(taken.page, redirected=taken.page.url != url), taken.loading
            steady = unchanged or not loading
            whole = lazy_list is None or await lazy_list.has_ended(page)
            if until.holds(page):
                if steady and whole and (cookie is None or await tab.has_cookie(url, cookie)):
                    return page
            elif (patience := _patience(source, page, warming_up=home is not None)) is None:
                refused_since = None
            else:
                refused_since = refused_since or time.monotonic()
                if steady and time.monotonic() - refused_since >= patience:
                    return page
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, SLOWEST_POLL)
    if page is None or (loading and not until.holds(page) and sign_of(source, page) is None):
        slow = notice(
            "chrome.slow_page",
            "The {shop} page did not finish loading in {seconds:g} s.",
            shop=source.title,
            seconds=until.wait,
        )
        raise RynokError("timeout", slow)
    return replace(page, unfinished=not whole)


class _LazyList:
    """A page that loads the rest of its rows on the way down."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._tags = 0  # counted in place of the page's length, which a clock or an animation keeps changing
        self._active_at = time.monotonic()
        self._was_waiting = False  # at the last poll: an answer that has just come is not in the snapshot yet

    async def has_ended(self, page: Response) -> bool:
        tags = page.body.count(b"<")
        if await self._tab.scroll() or tags != self._tags:
            self._tags, self._active_at = tags, time.monotonic()
        rest = SLOWEST_BATCH if self._was_waiting or self._tab.awaited else LIST_RESTS_FOR
        self._was_waiting = bool(self._tab.awaited)
        return time.monotonic() - self._active_at >= rest


def _patience(source: Source, page: Response, *, warming_up: bool) -> float | None:
    """How long to watch a page that has no data before believing it; None for as long as is allowed."""
    sign = sign_of(source, page)
    if sign is Sign.CHECK:
        return None
    if warming_up and sign is Sign.BLOCKED and source.judge(page) is None:
        return UNKNOWN_CHECK_TAKES  # a first 401 or 403 in words that we do not know may still clear itself
    if sign is Sign.RATE_LIMITED or (sign is None and page.status >= 400):
        return 0
    return WALL_HOLDS_FOR if sign or not source.roads(page.host) else None
