"""Starts Chrome in a profile of Rynok's own, unless one that Rynok may use is running."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from filelock import AsyncFileLock

from mcp_core.environment.env_file import origin
from mcp_core.environment.home import private_folder, state_folder
from mcp_core.notices import notice
from mcp_core.redaction import is_secret
from mcp_core.settings import LOOPBACK, ChromeSettings
from mcp_core.state.databases import private_file
from mcp_core.transport.chrome.endpoints import (
    Endpoint,
    endpoint_at,
    find_endpoint,
    no_browser,
    port_to_start_on,
    profile_folder,
    record_start,
    require_route,
)
from mcp_core.transport.chrome.proxy import flag_for
from mcp_core.transport.route import current_route

TIME_TO_START = 20
# Edge comes last, since it may sign a new profile in to the Windows account.
WINDOWS_PROGRAMS = (
    r"Google\Chrome\Application\chrome.exe",
    r"Yandex\YandexBrowser\Application\browser.exe",
    r"Microsoft\Edge\Application\msedge.exe",
)
NO_ACCOUNT = ("--disable-sync", "--disable-features=msImplicitSignin")

_started: list[subprocess.Popen[bytes]] = []  # kept so that one which has exited can be reaped


async def find_or_start(settings: ChromeSettings, home: Path) -> Endpoint:
    """A running Chrome that goes by another route is refused: its flags were read at its start."""
    flag = flag_for(current_route())
    endpoint = await find_endpoint(settings, home) or await _start_once(settings, home, flag)
    await require_route(endpoint, home, flag)
    return endpoint


def browser_candidates(platform: str = sys.platform) -> list[str]:
    if platform == "win32":
        paths = [rf"{root}\{program}" for program in WINDOWS_PROGRAMS for root in _windows_folders()]
        last = _last_browser()
        return sorted(paths, key=lambda path: path.lower() not in last)
    if platform == "darwin":
        folders = ("/Applications", Path.home() / "Applications")
        names = ("Google Chrome", "Chromium", "Microsoft Edge", "Yandex")
        return [f"{folder}/{name}.app/Contents/MacOS/{name}" for name in names for folder in folders]
    commands = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge"]
    return [*commands, "/snap/bin/chromium", "yandex-browser-stable", "yandex-browser"]


def find_browser(settings: ChromeSettings) -> str | None:
    return next(filter(None, map(shutil.which, [settings.binary] if settings.binary else browser_candidates())), None)


def binary_to_start(settings: ChromeSettings) -> str:
    if settings.cdp_host and settings.cdp_host not in LOOPBACK:
        port = port_to_start_on(settings)
        raise no_browser(
            notice("chrome.not_at_host", "Chrome does not answer at CHROME_CDP_HOST, port {port}.", port=port),
            notice("next.chrome_there", "Start Chrome there with --remote-debugging-port and its own --user-data-dir."),
        )
    if binary := find_browser(settings):
        return binary
    raise no_browser(
        notice("chrome.bad_binary", "CHROME_BINARY does not name a program.")
        if settings.binary
        else notice("chrome.not_installed", "Most shops answer only a browser, and none was found on this computer."),
        notice("next.get_chrome", "Install Chrome, Edge or Yandex Browser, or set CHROME_BINARY to a browser's path."),
    )


def _last_browser() -> str:
    """As the profile notes it on Windows. Another browser could not read that one's sign-ins."""
    with suppress(OSError, ValueError):
        return (profile_folder(state_folder()) / "Last Browser").read_text(encoding="utf-16-le").lower()
    return ""


def _windows_folders() -> list[str]:
    """A client passes its servers few variables, so each folder has its usual place to fall back on."""
    drive = os.environ.get("SYSTEMDRIVE", "C:")
    usual = {
        "PROGRAMFILES": rf"{drive}\Program Files",
        "PROGRAMFILES(X86)": rf"{drive}\Program Files (x86)",
        "LOCALAPPDATA": rf"{Path.home()}\AppData\Local",
    }
    return [os.environ.get(name) or folder for name, folder in usual.items()]


async def _start_once(settings: ChromeSettings, home: Path, route_flag: str) -> Endpoint:
    """The lock makes servers that start together wait for the first one's Chrome."""
    binary = binary_to_start(settings)
    try:
        async with AsyncFileLock(private_file(home / "chrome.lock"), timeout=2 * TIME_TO_START, run_in_executor=False):
            return await find_endpoint(settings, home) or await _start(binary, settings, home, route_flag)
    except OSError as error:
        failed = notice("chrome.not_started", "Chrome could not be started: {cause}.", cause=error)
        raise no_browser(failed, notice("next.chrome_paths", "Check CHROME_BINARY and RYNOK_HOME.")) from None


async def _start(binary: str, settings: ChromeSettings, home: Path, route_flag: str) -> Endpoint:
    port = port_to_start_on(settings)
    flags = [f"--remote-debugging-port={port}", f"--user-data-dir={private_folder(profile_folder(home))}"]
    flags += filter(None, [route_flag, "--headless" if settings.headless else ""])
    process, give_up = _spawn(binary, flags), time.monotonic() + TIME_TO_START
    # A launcher may exit with 0 while the browser that it started goes on.
    while time.monotonic() < give_up and not process.poll():
        if endpoint := await endpoint_at(settings, port, home):
            record_start(endpoint, home, route_flag)
            return endpoint
        await asyncio.sleep(0.1)
    close = notice("next.chrome_close", "Close any window that uses Rynok's profile.")
    raise no_browser(
        notice("chrome.no_port", "Chrome was started but did not open port {port}.", port=port),
        close.then(notice("next.chrome_headless", "On a machine without a screen, set CHROME_HEADLESS=1.")),
    )


def _spawn(binary: str, flags: list[str]) -> subprocess.Popen[bytes]:
    flags = [*flags, "--no-first-run", "--no-default-browser-check", *NO_ACCOUNT]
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
            env=_environment(),
            start_new_session=True,
            creationflags=creation_flags,
        )
    )
    return _started[-1]


def _environment() -> dict[str, str]:
    """Without our secrets, the logins in proxies' addresses, or anything from `.env`."""
    kept = (name for name in os.environ if not (is_secret(name) or origin(name)))
    return {name: re.sub(r"(?<=://)[^/\s]+@", "", os.environ[name]) for name in kept}
