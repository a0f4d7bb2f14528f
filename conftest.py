"""Fixtures for every package. No test can reach anything but loopback, or touch the user's own state."""

import asyncio
import ipaddress
import os
import re
import shutil
import socket
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from hypothesis import settings
from loopback_web import Chrome, Web

from mcp_core.catalogues import catalogue
from mcp_core.environment import env_file
from mcp_core.runtime.registry import installed_names
from mcp_core.testing import connect, listening
from mcp_core.transport.scripted import ScriptedSites

# Modules word some messages as they are imported, which must depend on neither this machine nor its `.env`.
os.environ.update(RYNOK_HOME=os.devnull, RYNOK_LANG="en")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parent.parent / "shared"
CHROMIUM = os.environ.get("CHROME_BINARY") or shutil.which("chromium") or shutil.which("google-chrome")
OUR_SETTINGS = re.compile(
    rf"(?!HH_OPENAPI)(?:{'|'.join(installed_names())}|RYNOK|CHROME|MCP|READ|SEARCH|LOG)_.*|.*_(?:PROXY|API_KEY)", re.I
)


def require_loopback(host):
    name = host.decode() if isinstance(host, bytes) else host
    try:
        local = name in (None, "", "localhost") or ipaddress.ip_address(name).is_loopback
    except ValueError:
        local = False
    if not local:
        pytest.fail(f"a test tried to reach {name}")


@pytest.fixture(scope="session")
def dead_port():
    """A port of ours that refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(autouse=True)
def sealed(monkeypatch, tmp_path_factory, dead_port):
    """Python's sockets are guarded here; curl and child processes are sent to a dead proxy."""
    for name in list(os.environ):
        if OUR_SETTINGS.fullmatch(name):
            monkeypatch.delenv(name)
    for name in ("https_proxy", "http_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{dead_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    monkeypatch.setenv("RYNOK_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("RYNOK_LANG", "en")
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))  # away from a developer's own .env
    monkeypatch.setenv("CHROME_CDP_PORT", str(dead_port))
    monkeypatch.setenv("CHROME_BINARY", "no-browser-in-tests")
    catalogue()  # which reads `.env`, and must not do so at a chance moment in a test
    env_file.forget()
    dial, resolve = socket.socket.connect, socket.getaddrinfo

    def guarded_dial(self, address):
        if isinstance(address, tuple):
            require_loopback(address[0])
        return dial(self, address)

    def guarded_resolve(host, *args, **kwargs):
        require_loopback(host)
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket.socket, "connect", guarded_dial)
    monkeypatch.setattr(socket, "getaddrinfo", guarded_resolve)
    yield
    env_file.forget()


@pytest.fixture(autouse=True)
def sentences():
    """Lets a test ask for the `kind` of any sentence that this process has worded."""
    with listening():
        yield


@pytest.fixture
def russian(sealed, monkeypatch):
    """All that is worded from now on, here or in a child process, is in Russian."""
    monkeypatch.setenv("RYNOK_LANG", "ru")
    catalogue.cache_clear()
    yield
    catalogue.cache_clear()


@pytest.fixture
def shared():
    """The folder of real outside data, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("needs the outside data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def chromium():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH, or CHROME_BINARY")
    return CHROMIUM


@pytest.fixture
async def web(tmp_path, monkeypatch):
    """Real TLS and real sockets, for tests of the transports themselves."""
    async with Web(tmp_path) as running:
        for name, value in running.environment().items():
            monkeypatch.setenv(name, value)
        yield running


@pytest.fixture
def chrome(chromium, web, tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("the browser's launcher is a shell script")
    browser = Chrome(chromium, web, tmp_path)
    for name, value in browser.environment().items():
        monkeypatch.setenv(name, value)
    yield browser
    browser.kill()


@pytest.fixture
def sites():
    return ScriptedSites()


@pytest.fixture(params=["auto", "legacy"])
def era(request):
    """Both protocol eras, as the `mode` of `serve`."""
    return request.param


@pytest.fixture
async def serve(sites):
    """`tools = await serve(SOURCE)`: a real MCP client on a server whose transport is `sites`."""
    done, tasks = asyncio.Event(), []

    async def start(*connectors, **options):
        ready = asyncio.get_running_loop().create_future()

        async def hold():  # the client must be closed by the task that opened it
            async with AsyncExitStack() as stack:
                ready.set_result(
                    await stack.enter_async_context(connect(*connectors, **{"transport": sites} | options))
                )
                await done.wait()

        task = asyncio.create_task(hold())
        await asyncio.wait([ready, task], return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            task.result()
        tasks.append(task)
        return ready.result()

    yield start
    done.set()
    await asyncio.gather(*tasks)
