"""Finds a running Chrome, or starts one in a profile of our own."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from filelock import AsyncFileLock

from mcp_core.errors import RynokError
from mcp_core.redaction import is_secret
from mcp_core.settings import LOOPBACK, ChromeSettings
from mcp_core.state.databases import private_file
from mcp_core.transport.chrome.cdp import Cdp

TIME_TO_START = 20

_started: list[subprocess.Popen[bytes]] = []  # kept so that one which has exited can be reaped


@dataclass(frozen=True)
class Endpoint:
    version: str
    socket_path: str


@dataclass(frozen=True)
class Session:
    """What diagnostics say about Chrome."""

    running: bool
    address: str
    version: str | None = None
    binary: str | None = None  # what would be started
    problem: RynokError | None = None


def profile_folder(home: Path) -> Path:
    return home / "chrome-profile"


async def probe_session(settings: ChromeSettings) -> Session:
    """Never raises, and starts nothing."""
    address = f"{settings.cdp_host}:{settings.cdp_port}"
    try:
        if endpoint := await _endpoint(settings):
            return Session(True, address, version=endpoint.version)
        return Session(False, address, binary=_binary_to_start(settings))
    except RynokError as error:
        return Session(False, address, problem=error)


async def connect_to_chrome(settings: ChromeSettings, home: Path) -> Cdp:
    endpoint = await _endpoint(settings) or await _start_once(settings, home)
    return await Cdp.connect(settings.cdp_host, settings.cdp_port, endpoint.socket_path)


def browser_candidates(platform: str = sys.platform) -> list[str]:
    if platform == "win32":
        roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
        programs = (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")
        return sorted((rf"{root}\{program}" for root in roots for program in programs), key=lambda p: "msedge" in p)
    if platform == "darwin":
        folders = ("/Applications", Path.home() / "Applications")
        names = ("Google Chrome", "Chromium", "Microsoft Edge")
        return [f"{folder}/{name}.app/Contents/MacOS/{name}" for name in names for folder in folders]
    commands = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge"]
    return [*commands, "/snap/bin/chromium"]


def find_browser(settings: ChromeSettings) -> str | None:
    return next(filter(None, map(shutil.which, [settings.binary] if settings.binary else browser_candidates())), None)


def _binary_to_start(settings: ChromeSettings) -> str:
    if settings.cdp_host not in LOOPBACK:
        raise _no_browser(
            f"Chrome does not answer at CHROME_CDP_HOST, port {settings.cdp_port}.",
            "Start Chrome there with --remote-debugging-port and a --user-data-dir of its own.",
        )
    if binary := find_browser(settings):
        return binary
    raise _no_browser(
        "CHROME_BINARY does not name a program." if settings.binary else "This site needs a browser; none was found.",
        "Install Google Chrome, Chromium or Microsoft Edge, or set CHROME_BINARY to its path.",
    )


async def _start_once(settings: ChromeSettings, home: Path) -> Endpoint:
    """The lock makes servers that start together wait for the first one's Chrome."""
    binary = _binary_to_start(settings)
    try:
        async with AsyncFileLock(private_file(home / "chrome.lock"), timeout=2 * TIME_TO_START, run_in_executor=False):
            return await _endpoint(settings) or await _wait_for(_spawn(binary, settings, home), settings)
    except OSError as error:
        raise _no_browser(f"Chrome could not be started: {error}.", "Check CHROME_BINARY and RYNOK_HOME.") from None


def _spawn(binary: str, settings: ChromeSettings, home: Path) -> subprocess.Popen[bytes]:
    profile = profile_folder(home)
    profile.mkdir(mode=0o700, exist_ok=True)
    # A fixed port, since port 0 turns navigator.webdriver on.
    flags = [f"--remote-debugging-port={settings.cdp_port}", f"--user-data-dir={profile}"]
    flags += ["--no-first-run", "--no-default-browser-check"]
    if settings.headless:
        flags.append("--headless")
    creation_flags = 0
    if sys.platform == "win32":
        creation_flags = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
    elif os.geteuid() == 0:
        flags.append("--no-sandbox")
    _started[:] = [process for process in _started if process.poll() is None]
    _started.append(
        subprocess.Popen(
            [binary, *flags, "about:blank"],  # the blank tab keeps Chrome alive when ours close
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={name: value for name, value in os.environ.items() if not is_secret(name)},
            start_new_session=True,
            creationflags=creation_flags,
        )
    )
    return _started[-1]


async def _wait_for(process: subprocess.Popen[bytes], settings: ChromeSettings) -> Endpoint:
    give_up = time.monotonic() + TIME_TO_START
    # A launcher may exit with 0 while the browser that it started goes on.
    while time.monotonic() < give_up and not process.poll():
        if endpoint := await _endpoint(settings):
            return endpoint
        await asyncio.sleep(0.1)
    raise _no_browser(
        f"Chrome was started but did not open port {settings.cdp_port}.",
        "Close any window that uses Rynok's profile. On a machine without a screen, set CHROME_HEADLESS=1.",
    )


async def _endpoint(settings: ChromeSettings) -> Endpoint | None:
    """None if nothing listens."""

    def ask() -> Endpoint:
        with closing(HTTPConnection(settings.cdp_host, settings.cdp_port, timeout=3)) as connection:
            connection.request("GET", "/json/version", headers={"Host": "localhost"})
            about = json.loads(connection.getresponse().read(2**16))
        return Endpoint(about["Browser"], urlsplit(about["webSocketDebuggerUrl"]).path)

    try:
        return await asyncio.to_thread(ask)
    except OSError:
        return None
    except (HTTPException, ValueError, LookupError, TypeError):
        raise _no_browser(
            f"Port {settings.cdp_port} is taken by something other than a Chrome that Rynok can use.",
            "Set CHROME_CDP_PORT to a free port.",
        ) from None


def _no_browser(message: str, next_step: str) -> RynokError:
    return RynokError("transport_down", message, reason="no_browser", retryable=False, next_step=next_step)
