"""One site's tab: warming it up, sending through it one request at a time, and handing it to the person."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from dataclasses import replace

from mcp_core.errors import RynokError
from mcp_core.exchange import Render, Request, Response
from mcp_core.notices import notice
from mcp_core.source import Home, Sign, Source
from mcp_core.transport.channel import Channel
from mcp_core.transport.chrome.cdp import Cdp, CommandFailed
from mcp_core.transport.chrome.page_load import load
from mcp_core.transport.chrome.tab import Tab
from mcp_core.transport.chrome.tab_records import TabRecords
from mcp_core.transport.fair_lock import FairLock
from mcp_core.transport.refusals import WALLS, left_to_person, refusal, sent_abroad, sign_of

IDLE_LIFETIME = 10 * 60  # a shop's page costs memory and CPU, and its pass lapses anyway
HUNG_AFTER = 15  # a frozen page would hold up every later call too
NOTE_EVERY = 60
TIME_TO_OPEN = 60  # for Chrome, a tab and a turn, on top of the site's own wait


class Site:
    def __init__(self, source: Source, home: Home, connect: Callable[[], Awaitable[Cdp]], records: TabRecords) -> None:
        self._source = source
        self._home = home
        self._connect = connect
        self._records = records
        self._lock = FairLock()
        self._tab: Tab | None = None
        self._parked = False  # the tab stands on the home page's host, past its check
        self._warm_up: asyncio.Task[None] | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._noted_until = 0.0

    async def send(self, request: Request, channel: Channel) -> Response:
        park = request.render is None
        if request.reload or await self._records.left_to_person(self._source.name):
            self._parked = self._taken_over()  # that tab is replaced, not reloaded
            await self._wait_for_warm_up(channel, park)
        while True:
            if self._warm_up or not self._usable_tab(park):
                await self._wait_for_warm_up(channel, park)
            async with channel.call.holding(self._lock) as waited:
                if waited:  # the request before ours may have been refused
                    await channel.call.runtime.pacer.check(self._source, channel.lane)
                if tab := self._usable_tab(park):  # or it may have lost the tab
                    await channel.turn()
                    return await self._exchange(tab, request, channel)

    async def aclose(self) -> None:
        if task := self._warm_up:
            task.cancel()
            await asyncio.wait([task], timeout=1)
        await self._give_up_tab()

    def _usable_tab(self, park: bool) -> Tab | None:
        usable = self._tab and self._tab.is_alive and (self._parked or not park) and not self._taken_over()
        return self._tab if usable else None

    def _taken_over(self) -> bool:
        """The person went to another site in our tab, so it is theirs: no request of ours may run in it."""
        return bool(self._tab and self._parked and not self._source.roads(self._tab.host))

    async def _wait_for_warm_up(self, channel: Channel, park: bool) -> None:
        if self._warm_up is None:
            ownerless = replace(channel, call=channel.call.runtime.begin(), follow_up=False)
            self._warm_up = asyncio.create_task(self._warm(ownerless, park))
            self._warm_up.add_done_callback(lambda task: task.cancelled() or task.exception())
        await channel.call.wait_for_warm_up(
            self._warm_up, notice("chrome.opening", "Opening {shop} in Chrome", shop=self._source.title)
        )

    async def _warm(self, channel: Channel, park: bool) -> None:
        try:
            call = channel.call
            async with call.holding(self._lock), call.deadline(TIME_TO_OPEN + self._home.wait, self._source.title):
                cdp = await self._connect()
                await self._records.close_stale(cdp)
                await self._take_back_from_person(cdp)
                await channel.call.runtime.pacer.check(self._source, channel.lane)
                tab = self._usable_tab(park=False) or await self._open_tab(cdp, channel.route)
                if park:
                    await channel.turn()
                    await self._park(tab, channel)
        except BaseException:
            self._close_tab()
            raise
        finally:
            self._warm_up = None

    async def _open_tab(self, cdp: Cdp, route: str) -> Tab:
        await self._give_up_tab()
        self._tab = tab = await Tab.open(cdp, self._source, route)
        await self._keep(tab)
        return tab

    async def _park(self, tab: Tab, channel: Channel) -> None:
        source, home = self._source, self._home
        page = await self._load_home(tab, home.url)
        if sign := sign_of(source, page):
            await self._hand_over_if_wall(tab, sign, page)
            raise await channel.pause(refusal(source, sign, page))
        if not home.is_on(page.host):
            raise sent_abroad(source, page.host)
        if page.status >= 400:
            cause = notice("chrome.home_failed", "its home page answered HTTP {status}", status=page.status)
            raise CommandFailed(source.title, cause)
        if not page.title or (home.cookie and not await tab.has_cookie(home.url, home.cookie)):
            raise await channel.pause(refusal(source, Sign.CHECK, page))
        await asyncio.sleep(home.settle)
        self._parked = True

    async def _load_home(self, tab: Tab, url: str) -> Response:
        def passed(page: Response) -> bool:
            arrived = page.host == Request(url).host or (url == self._home.url and self._home.is_on(page.host))
            return arrived and bool(page.title) and sign_of(self._source, page) is None

        return await load(tab, self._source, url, Render(passed, self._home.wait), self._home)

    async def _exchange(self, tab: Tab, request: Request, channel: Channel) -> Response:
        await self._keep(tab)
        started = time.monotonic()
        try:
            await tab.set_cookies(request)
            if request.render:
                return await self._render(tab, request.url, request.render)
            return await self._fetch(tab, request, channel)
        except RynokError:
            self._close_tab()  # whatever state it is in, the next request starts clean
            raise
        except asyncio.CancelledError:
            if time.monotonic() - started > HUNG_AFTER:
                self._close_tab()
            raise

    async def _render(self, tab: Tab, url: str, until: Render) -> Response:
        self._parked = False
        async with tab.drawn() if until.scroll else nullcontext():
            page = await load(tab, self._source, url, until)
        sign = None if until.holds(page) else sign_of(self._source, page)
        await self._hand_over_if_wall(tab, sign, page)
        if sign or not page.body:  # left open, a check or Chrome's error page would keep reloading itself
            self._close_tab()
        else:
            self._parked = self._home.is_on(page.host)
            await self._records.note(tab.target, self._source.name, f"https://{page.host}/")
        return page

    async def _fetch(self, tab: Tab, request: Request, channel: Channel) -> Response:
        answer = await tab.fetch(request, self._home.storage_headers)
        sign = sign_of(self._source, answer)
        if sign not in WALLS:
            return answer
        # The tab still shows the home page, so open the wall for the person to see.
        self._parked = False
        page = await self._load_home(tab, request.url if request.method == "GET" and answer.is_html else self._home.url)
        await self._hand_over_if_wall(tab, sign_of(self._source, page), page)
        raise await channel.pause(refusal(self._source, Sign.BLOCKED, answer))

    async def _hand_over_if_wall(self, tab: Tab, sign: Sign | None, page: Response) -> None:
        if sign not in WALLS:
            return
        if not await self._records.left_to_person(self._source.name):  # one tab is enough, whoever met the wall first
            await self._records.note(tab.target, self._source.name, tab.url, sign)
            self._tab = None
            tab.release()
            await tab.bring_forward()
        raise left_to_person(self._source, sign, page)

    async def _take_back_from_person(self, cdp: Cdp) -> None:
        """Looks at the tab that was left to the person, and asks the site nothing while the wall is still there."""
        if not (left := await self._records.left_to_person(self._source.name)):
            return
        target, wall = left
        with suppress(CommandFailed):  # the person closed it
            tab = await Tab.attach(cdp, target, self._source)
            try:
                taken = await tab.snapshot()
            finally:
                tab.release()
            if taken is None or sign_of(self._source, taken.page) in WALLS:
                await tab.bring_forward()
                raise left_to_person(self._source, wall)
            if self._source.roads(taken.page.host):  # if they went elsewhere in it, it is theirs now
                tab.close()
        await self._records.forget(target)

    async def _keep(self, tab: Tab) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = asyncio.get_running_loop().call_later(IDLE_LIFETIME, self._close_tab)
        if time.monotonic() > self._noted_until:
            self._noted_until = time.monotonic() + NOTE_EVERY
            await self._records.note(tab.target, self._source.name, self._home.url)

    async def _give_up_tab(self) -> None:
        if tab := self._close_tab():
            await self._records.forget(tab.target)

    def _close_tab(self) -> Tab | None:
        theirs = self._taken_over()
        tab, self._tab, self._parked, self._noted_until = self._tab, None, False, 0.0
        if self._idle:
            self._idle.cancel()
        if tab and theirs:
            tab.release()
        elif tab:
            tab.close()
        return tab
