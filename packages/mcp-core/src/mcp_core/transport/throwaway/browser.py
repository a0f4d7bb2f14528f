"""A headless browser with no profile and no network of its own, kept while pages are being rendered."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from enum import StrEnum, auto
from typing import TYPE_CHECKING

from playwright import async_api as playwright

from mcp_core.errors import OTHER_SOURCE, Reason, RynokError
from mcp_core.notices import Notice, notice
from mcp_core.state.workers import bare_environment
from mcp_core.transport.chrome.launch import find_browser

if TYPE_CHECKING:
    from mcp_core.runtime import Runtime

MOST_PAGES = 3
LONGEST_IDLE = 30
# What interception misses (WebSockets, WebRTC, prefetching) goes to a proxy whose name cannot resolve.
NO_NETWORK = (
    "--proxy-server=http://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)


class RenderReason(StrEnum):
    NO_CONTENT = auto()


class Browser:
    def __init__(self, runtime: "Runtime") -> None:
        self._chrome = runtime.chrome
        self._places = asyncio.Semaphore(MOST_PAGES)
        self._users = 0
        self._launch: asyncio.Task[tuple[playwright.Playwright, playwright.Browser]] | None = None
        self._retirement: asyncio.TimerHandle | None = None
        self._endings: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def context(self) -> AsyncIterator[playwright.BrowserContext]:
        """A throwaway one: it starts with no cookies and keeps none."""
        self._users += 1
        if self._retirement:
            self._retirement.cancel()
        try:
            async with self._places:
                browser = await self._running()
                context = await browser.new_context(service_workers="block", accept_downloads=False, locale="ru-RU")
                async with context:
                    yield context
        except playwright.Error:
            raise not_rendered(notice("render.failed", "The browser could not render the page.")) from None
        finally:
            self._users -= 1
            if not self._users:
                self._retirement = asyncio.get_running_loop().call_later(LONGEST_IDLE, self._retire)

    async def aclose(self) -> None:
        self._retire()
        await asyncio.gather(*self._endings)

    async def _running(self) -> playwright.Browser:
        launch = self._launch
        if launch and launch.done() and not launch.exception() and not launch.result()[1].is_connected():
            self._retire()
        self._launch = self._launch or asyncio.create_task(self._start())
        return (await asyncio.shield(self._launch))[1]

    async def _start(self) -> tuple[playwright.Playwright, playwright.Browser]:
        binary = find_browser(self._chrome)  # without one, Playwright tries the browser that it downloaded
        if self._chrome.binary and not binary:
            raise _no_browser()
        driver = await playwright.async_playwright().start()
        try:
            is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chrome's sandbox refuses to run so
            return driver, await driver.chromium.launch(
                executable_path=binary, args=NO_NETWORK, env={**bare_environment()}, chromium_sandbox=not is_root
            )
        except playwright.Error:
            await driver.stop()
            raise _no_browser() from None

    def _retire(self) -> None:
        if launch := self._launch:
            self._launch = None
            ending = asyncio.create_task(_stop(launch))
            self._endings.add(ending)
            ending.add_done_callback(self._endings.discard)


async def _stop(launch: asyncio.Task[tuple[playwright.Playwright, playwright.Browser]]) -> None:
    with suppress(RynokError):
        driver, _ = await launch
        await driver.stop()  # the driver closes its browser, as it does when the server is killed


def not_rendered(message: Notice) -> RynokError:
    return RynokError("transport_down", message, reason=RenderReason.NO_CONTENT, next_step=OTHER_SOURCE)


def _no_browser() -> RynokError:
    message = notice("render.no_browser", "No browser could be started.")
    step = notice("render.next.browser", "Install Chrome, Chromium or Edge, or set CHROME_BINARY to its path.")
    return RynokError("transport_down", message, reason=Reason.NO_BROWSER, next_step=step)
