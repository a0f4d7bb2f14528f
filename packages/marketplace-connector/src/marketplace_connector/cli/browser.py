"""`browser`: the shopping profile, for signing in or passing a check."""

import argparse
import asyncio
import re
from contextlib import aclosing, suppress
from pathlib import Path

from mcp_core import RynokError, bad_request
from mcp_core.cli.terminal import Commands, add_command, console, plain
from mcp_core.exchange import ConnectionFault
from mcp_core.runtime import Runtime
from mcp_core.settings import LOOPBACK
from mcp_core.transport.chrome.cdp import Cdp
from mcp_core.transport.chrome.launch import connect_to_chrome, probe_session, profile_folder

TIME_TO_ANSWER = 15


def register(commands: Commands) -> None:
    summary = "Open Rynok's own Chrome profile, to sign in to a shop or pass its check."
    parser = add_command(commands, "browser", browser, summary, "browser taobao", "browser --stop")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("source", nargs="?", help="open this source's home page")
    either.add_argument("--stop", action="store_true", help="close it; sign-ins are kept")


async def browser(args: argparse.Namespace, runtime: Runtime) -> int:
    if runtime.demo:
        raise bad_request("--demo", "the demo uses no browser")
    url = _home_page(runtime, args.source) if args.source else "about:blank"
    session = await probe_session(runtime.chrome)
    if args.stop and not session.running:
        console().print(plain(f"No Chrome is running at {session.address}."))
        return 0
    try:
        async with aclosing(await connect_to_chrome(runtime.chrome, runtime.settings.state_folder)) as chrome:
            async with asyncio.timeout(TIME_TO_ANSWER):
                lines = await (_stop(chrome, runtime) if args.stop else _open(chrome, runtime, url))
    except TimeoutError:
        raise RynokError("timeout", "Chrome does not answer.", next_step="Close its windows and try again.") from None
    for line in lines:
        console().print(plain(line), soft_wrap=True)
    return 0


def uses_profile(command_line: str, profile: Path) -> bool:
    """Chrome reports its arguments as one string, with quotes only on Windows."""
    flag = rf'(?:^|[ "])--user-data-dir="?{re.escape(str(profile))}"?(?= --| about:blank|\s*$)'
    return re.search(flag, command_line) is not None


def _home_page(runtime: Runtime, name: str) -> str:
    pages = {known: f"https://{shop.domains[0]}/" for known, shop in runtime.shops.items()}
    pages |= {known: source.home.url for known, source in runtime.sources.items() if source.home}
    if name.lower() not in pages:
        raise bad_request("source", f"choose among {', '.join(sorted(pages))}")
    return pages[name.lower()]


async def _open(chrome: Cdp, runtime: Runtime, url: str) -> list[str]:
    command_line = await _command_line(chrome)
    tabs = (await chrome.send("Target.getTargets"))["targetInfos"]
    same = next((tab for tab in tabs if tab["type"] == "page" and tab["url"] == url == "about:blank"), None)
    tab = same or await chrome.send("Target.createTarget", url=url)
    await chrome.send("Target.activateTarget", targetId=tab["targetId"])
    where = "Rynok's Chrome profile" if _is_ours(command_line, runtime) else "the Chrome at CHROME_CDP_PORT"
    lines = [f"Opened {where}." if url == "about:blank" else f"Opened {url} in {where}."]
    if not _is_ours(command_line, runtime):
        lines.append("That is not Rynok's own profile, but Rynok reads sites through it while it holds the port.")
    if "--headless" in command_line:
        return [*lines, "This Chrome has no window. To sign in, stop it and open it again without CHROME_HEADLESS."]
    return [*lines, "Sign in to shops only: any program on this computer can use that window's sessions."]


async def _stop(chrome: Cdp, runtime: Runtime) -> list[str]:
    if not _is_ours(await _command_line(chrome), runtime):
        message = f"The Chrome on port {runtime.chrome.cdp_port} does not use Rynok's profile, so it was left running."
        raise RynokError("permission_denied", message, next_step="Close it yourself if you mean to.")
    with suppress(ConnectionFault):  # it may hang up before it answers
        await chrome.send("Browser.close")
    while (await probe_session(runtime.chrome)).running:  # noqa: ASYNC110 (another process sends no event)
        await asyncio.sleep(0.1)
    return ["Closed Rynok's Chrome. Sign-ins are kept."]


async def _command_line(chrome: Cdp) -> str:
    return str((await chrome.send("SystemInfo.getInfo")).get("commandLine", ""))


def _is_ours(command_line: str, runtime: Runtime) -> bool:
    profile = profile_folder(runtime.settings.state_folder)
    return runtime.chrome.cdp_host in LOOPBACK and uses_profile(command_line, profile)
