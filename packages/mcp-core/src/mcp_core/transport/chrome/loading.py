"""Waits until a page has its data, or until it is clear that it will not."""

import asyncio
import time
from dataclasses import replace

from mcp_core.errors import RynokError
from mcp_core.exchange import Render, Response
from mcp_core.source import Home, Sign, Source
from mcp_core.transport.chrome.tab import Tab
from mcp_core.transport.refusals import sign_of

FIRST_POLL, SLOWEST_POLL = 0.05, 0.5
UNKNOWN_CHECK_TAKES = 12
WALL_HOLDS_FOR = 1.5  # a page on its way through a check or a sign-on can look like a wall for a moment


async def load(tab: Tab, source: Source, url: str, until: Render, home: Home | None = None) -> Response:
    """Polls, because load events may never come. The page is returned as it stands, refusal or not."""
    cookie = home.cookie if home else None
    await tab.navigate(url)
    give_up, pause = time.monotonic() + until.wait, FIRST_POLL
    page, loading, refused_since = None, True, None
    while time.monotonic() < give_up:
        if taken := await tab.snapshot(scroll=until.scroll):
            unchanged = page is not None and len(page.body) == len(taken[0].body)
            page, loading = replace(taken[0], redirected=taken[0].url != url), taken[1]
            steady = unchanged or not (loading or until.scroll)
            if until.holds(page):
                if steady and (cookie is None or await tab.has_cookie(url, cookie)):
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
        raise RynokError("timeout", f"The {source.title} page did not finish loading in {until.wait:g} s.")
    return page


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
