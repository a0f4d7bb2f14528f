"""Finds the running Chrome that Rynok may use: the one that the settings name, or else the one in its own profile."""

import asyncio
import json
import re
import socket
import sys
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from mcp_core.errors import Reason, RynokError
from mcp_core.notices import Notice, notice
from mcp_core.settings import LOOPBACK, ChromeSettings
from mcp_core.transport.chrome.cdp import Cdp

HOST = "127.0.0.1"
# Fixed, since port 0 turns navigator.webdriver on. Far apart, since Windows reserves ports by the hundred.
PORTS = (9222, 9622, 19222, 29222)
LAST_START = "chrome.endpoint"  # in the state folder: the port, socket path and route of the Chrome last started
TIME_TO_IDENTIFY = 10
NAME_A_PORT = notice("next.chrome_port", "Set CHROME_CDP_PORT to a free port.")


@dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    version: str
    socket_path: str  # new at each start, so a browser that takes the port over does not answer to it

    async def connect(self) -> Cdp:
        return await Cdp.connect(self.host, self.port, self.socket_path)


class _Start(NamedTuple):
    port: int
    socket_path: str = ""
    route_flag: str = ""


def profile_folder(home: Path) -> Path:
    return home / "chrome-profile"


async def find_endpoint(settings: ChromeSettings, home: Path) -> Endpoint | None:
    if settings.names_a_chrome:
        return await endpoint_at(settings, settings.cdp_port or PORTS[0], home)
    # Every port is looked at: the first may have become free since our Chrome was started on a later one.
    for port in dict.fromkeys([_last_start(home).port, *PORTS]):
        if not _is_free(port) and (endpoint := await endpoint_at(settings, port, home)):
            return endpoint
    return None


async def endpoint_at(settings: ChromeSettings, port: int, home: Path) -> Endpoint | None:
    """None if there is no Chrome that Rynok may use."""
    try:
        endpoint = await asyncio.to_thread(_ask, settings.cdp_host or HOST, port)
    except OSError:
        return None
    except (HTTPException, ValueError, LookupError, TypeError):
        if not settings.names_a_chrome:
            return None
        taken = notice("chrome.port_taken", "Port {port} is taken by a program that Rynok cannot use.", port=port)
        raise no_browser(taken, NAME_A_PORT) from None
    return endpoint if settings.names_a_chrome or await is_ours(endpoint, home) else None


def port_to_start_on(settings: ChromeSettings) -> int:
    if settings.names_a_chrome:
        return settings.cdp_port or PORTS[0]
    if port := next(filter(_is_free, PORTS), None):
        return port
    taken = notice("chrome.ports_taken", "Other programs hold all of Rynok's ports for Chrome: {ports}.", ports=PORTS)
    raise no_browser(taken, NAME_A_PORT)


def record_start(endpoint: Endpoint, home: Path, route_flag: str) -> None:
    """With this record, later processes find our Chrome without asking any other browser who it is."""
    (home / LAST_START).write_text(f"{endpoint.port} {endpoint.socket_path} {route_flag}", encoding="utf-8")


def was_started_by_us(endpoint: Endpoint, home: Path) -> bool:
    start = _last_start(home)
    return endpoint.host in LOOPBACK and (endpoint.port, endpoint.socket_path) == (start.port, start.socket_path)


async def is_ours(endpoint: Endpoint, home: Path) -> bool:
    if endpoint.host not in LOOPBACK:
        return False
    if was_started_by_us(endpoint, home):
        return True
    return uses_profile(await command_line(endpoint), profile_folder(home))


async def require_route(endpoint: Endpoint, home: Path, route_flag: str) -> None:
    """The system's route, which has no flag, asks nothing of a Chrome that the person started."""
    if was_started_by_us(endpoint, home):
        if _last_start(home).route_flag == route_flag:
            return
        step = notice("next.chrome_restart", "Close its window or run `marketplace-mcp browser --stop`, and try again.")
    elif not route_flag or route_flag in re.split(r'[ "]', await command_line(endpoint)):
        return
    else:
        step = notice("next.chrome_flag", "Start that Chrome with {flag}, or unset RYNOK_ROUTE.", flag=route_flag)
    raise no_browser(notice("chrome.other_route", "Chrome was started with another route than RYNOK_ROUTE's."), step)


async def command_line(endpoint: Endpoint) -> str:
    """All that Rynok ever asks of a browser that may be someone else's. Empty if it does not say."""
    with suppress(RynokError, TimeoutError, ValueError):
        async with asyncio.timeout(TIME_TO_IDENTIFY), aclosing(await endpoint.connect()) as chrome:
            return str((await chrome.send("SystemInfo.getInfo")).get("commandLine", ""))
    return ""


def uses_profile(command_line: str, profile: Path) -> bool:
    """Chrome reports its arguments as one string, with quotes only on Windows."""
    flag = rf'(?:^|[ "])--user-data-dir="?{re.escape(str(profile))}"?(?= --| about:blank|\s*$)'
    return re.search(flag, command_line) is not None


def no_browser(message: Notice, next_step: Notice) -> RynokError:
    return RynokError("transport_down", message, reason=Reason.NO_BROWSER, retryable=False, next_step=next_step)


def _ask(host: str, port: int) -> Endpoint:
    with closing(HTTPConnection(host, port, timeout=3)) as connection:
        connection.request("GET", "/json/version", headers={"Host": "localhost"})
        about = json.loads(connection.getresponse().read(2**16))
    return Endpoint(host, port, about["Browser"], urlsplit(str(about["webSocketDebuggerUrl"])).path)


def _last_start(home: Path) -> _Start:
    with suppress(OSError, ValueError):
        port, socket_path, *route_flag = (home / LAST_START).read_text(encoding="utf-8").split()
        if 0 < int(port) < 2**16:
            return _Start(int(port), socket_path, "".join(route_flag))
    return _Start(PORTS[0])


def _is_free(port: int) -> bool:
    """Windows and macOS would let loopback be bound in front of a program that listens on every address."""
    for host in (HOST, ""):
        with socket.socket() as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")  # as Chrome binds
            try:
                trial.bind((host, port))
            except OSError:
                return False
    return True
