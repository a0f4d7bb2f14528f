"""`browser`: the shopping profile, for signing in or passing a check."""

import argparse
import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress

from mcp_core import RynokError, bad_request, notice
from mcp_core.cli.terminal import Commands, add_command, console, plain
from mcp_core.exchange import ConnectionFault
from mcp_core.notices import phrase
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import source_names
from mcp_core.transport.chrome.cdp import Cdp
from mcp_core.transport.chrome.endpoints import Endpoint, command_line, find_endpoint, is_ours
from mcp_core.transport.chrome.launch import find_or_start

TIME_TO_ANSWER = 15
BLANK = "about:blank"


def register(commands: Commands) -> None:
    summary = phrase("Open Rynok's own Chrome profile, to sign in to a shop or pass its check.")
    parser = add_command(commands, "browser", browser, summary, "browser taobao", "browser --stop")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("source", nargs="?", help=phrase("open this source's home page"))
    either.add_argument("--stop", action="store_true", help=phrase("close it; sign-ins are kept"))


async def browser(args: argparse.Namespace, runtime: Runtime) -> int:
    if runtime.demo:
        raise bad_request("--demo", notice("browser.demo", "The demo uses no browser."))
    lines = [await _stop(runtime)] if args.stop else await _open(runtime, _home_pages(runtime, args.source or ""))
    for line in lines:
        console().print(plain(line), soft_wrap=True)
    return 0


def _home_pages(runtime: Runtime, typed: str) -> list[str]:
    pages = {name: f"https://{shop.domains[0]}/" for name, shop in runtime.shops.items() if shop.domains}
    pages |= {name: source.home.url for name, source in runtime.sources.items() if source.home}
    return [pages[name] for name in source_names([typed], "source", map(runtime.sources.__getitem__, pages))]


async def _open(runtime: Runtime, urls: list[str]) -> list[str]:
    endpoint = await find_or_start(runtime.chrome, runtime.settings.state_folder)
    async with _connection(endpoint) as chrome:
        tabs = (await chrome.send("Target.getTargets"))["targetInfos"]
        blank = next((tab for tab in tabs if tab["type"] == "page" and tab["url"] == BLANK), None)
        for url in urls or [BLANK]:
            tab = blank if blank and url == BLANK else await chrome.send("Target.createTarget", url=url)
            await chrome.send("Target.activateTarget", targetId=tab["targetId"])
    lines = [phrase("Opened {url} in Chrome.", url=urls) if urls else phrase("Opened Chrome.")]
    if not await is_ours(endpoint, runtime.settings.state_folder):
        lines.append(
            phrase("It is not Rynok's own profile, but the one that CHROME_CDP_PORT or CHROME_CDP_HOST names.")
        )
    if "--headless" in await command_line(endpoint):
        return [*lines, phrase("It has no window. To sign in, stop it and open it again without CHROME_HEADLESS.")]
    return [*lines, phrase("Sign in to shops only: any program on this computer can use that window's sessions.")]


async def _stop(runtime: Runtime) -> str:
    settings, home = runtime.chrome, runtime.settings.state_folder
    if not (endpoint := await find_endpoint(settings, home)):
        return phrase("Rynok's Chrome is not running.")
    if not await is_ours(endpoint, home):
        message = notice(
            "browser.not_ours",
            "The Chrome on port {port} does not use Rynok's profile, so it was left running.",
            port=endpoint.port,
        )
        step = notice("browser.next.close_it", "Close it yourself if you mean to.")
        raise RynokError("permission_denied", message, next_step=step)
    async with _connection(endpoint) as chrome:
        with suppress(ConnectionFault):  # it may hang up before it answers
            await chrome.send("Browser.close")
        while await find_endpoint(settings, home):  # noqa: ASYNC110 (another process sends no event)
            await asyncio.sleep(0.1)
    return phrase("Closed Rynok's Chrome. Sign-ins are kept.")


@asynccontextmanager
async def _connection(endpoint: Endpoint) -> AsyncIterator[Cdp]:
    try:
        async with asyncio.timeout(TIME_TO_ANSWER), aclosing(await endpoint.connect()) as chrome:
            yield chrome
    except TimeoutError:
        step = notice("browser.next.restart", "Close its windows and try again.")
        raise RynokError("timeout", notice("browser.silent", "Chrome does not answer."), next_step=step) from None
