"""Which Chrome is used when no setting names one. Rynok's list of ports is replaced by ports that the test chose."""

import asyncio
import os
import socket
import sys
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
import toy_shop as toy
from loopback_web import Chrome, eventually, free_port
from stdio_process import ServerProcess

from mcp_core import Road
from mcp_core.settings import ChromeSettings
from mcp_core.testing import connect, kind
from mcp_core.transport.chrome import endpoints
from mcp_core.transport.chrome.endpoints import LAST_START, find_endpoint, profile_folder, uses_profile


@pytest.fixture
def ports(web, chrome, monkeypatch):
    web.on(r"shop.test/$", toy.HOME)
    web.on("/search", toy.goods(1))
    web.on("/echo", lambda visit: visit.headers.get("cookie", ""))
    chosen = (free_port(), chrome.port, free_port())
    monkeypatch.setattr(endpoints, "PORTS", chosen)
    monkeypatch.delenv("CHROME_CDP_PORT")
    return chosen


@pytest.fixture
def home():
    return Path(os.environ["RYNOK_HOME"])


@pytest.fixture
async def foreign(chromium, web, ports, tmp_path):
    """Someone's own browser, on the first of Rynok's ports."""
    (folder := tmp_path / "foreign").mkdir()
    browser = Chrome(chromium, web, folder, port=ports[0])
    await browser.start(folder / "profile")
    yield browser
    browser.kill()


async def search():
    async with connect(toy.toy_shop(Road.BROWSER)) as tools:
        assert (await tools.call("toy_search", query="чай"))["items"]


async def test_a_foreign_browser_gets_no_tab_and_keeps_its_cookie(foreign, chrome, home):
    await foreign.command("Storage.setCookies", cookies=[{"name": "city", "value": "own", "url": "https://shop.test/"}])
    assert await find_endpoint(ChromeSettings(), home) is None
    async with connect(toy.toy_shop(Road.BROWSER)) as tools:
        assert (await tools.call("toy_get", url="https://shop.test/echo"))["text"] == ""
        assert (await tools.call("toy_get", url="https://shop.test/echo", cookie="spb"))["text"] == "city=spb"
        assert (len(await chrome.tabs()), await foreign.tabs()) == (1, [])
    assert [cookie["value"] for cookie in (await foreign.command("Storage.getCookies"))["cookies"]] == ["own"]


@pytest.mark.parametrize("setting", ["CHROME_CDP_PORT", "CHROME_CDP_HOST"])
async def test_a_setting_chooses_whichever_browser_is_there(foreign, chrome, monkeypatch, setting):
    monkeypatch.setenv(setting, str(foreign.port) if setting.endswith("PORT") else "127.0.0.1")
    async with connect(toy.toy_shop(Road.BROWSER)) as tools:
        await tools.call("toy_search", query="чай")
        assert (len(await foreign.tabs()), chrome.starts) == (1, [])


@pytest.mark.parametrize("record", [None, "", "99999 /x"])
async def test_our_chrome_is_found_on_a_later_port_once_the_first_is_free(ports, chrome, home, record):
    with socket.create_server(("127.0.0.1", ports[0])):  # it never answers
        await search()
    if record is not None:
        (home / LAST_START).write_text(record)
    await search()
    assert ((await find_endpoint(ChromeSettings(), home)).port, len(chrome.starts)) == (ports[1], 1)


async def test_a_chrome_in_our_profile_is_ours_whoever_started_it(ports, chrome, home):
    await chrome.start(profile_folder(home))
    await search()
    assert len(chrome.starts) == 1


async def test_a_chrome_that_we_started_on_a_named_port_is_found_without_the_setting(ports, chrome, monkeypatch):
    with monkeypatch.context() as in_a_client:
        in_a_client.setenv("CHROME_CDP_PORT", str(free_port()))
        await search()
    await search()
    assert len(chrome.starts) == 1


async def test_a_browser_that_took_over_the_port_of_our_last_one_is_foreign(ports, chrome, home, tmp_path):
    with socket.socket() as held:
        held.bind(("127.0.0.1", ports[0]))
        await search()
    chrome.kill()
    await eventually(lambda: endpoints._is_free(chrome.port))
    await chrome.start(tmp_path / "another profile")
    assert await find_endpoint(ChromeSettings(), home) is None


async def test_servers_that_start_together_beside_a_foreign_browser_share_one_chrome(foreign, ports, chrome):
    program = f"import runpy, {endpoints.__name__} as e; e.PORTS = {ports}"
    program += f"; runpy.run_path({toy.__file__!r}, None, '__main__')"

    async def serve():
        async with ServerProcess(sys.executable, "-c", program, TOY_TIMEOUT="120") as server:
            assert (await server.call("toy_search", query="tea"))["items"]
            assert await foreign.tabs() == []

    await asyncio.gather(*(serve() for _ in range(3)))
    assert len(chrome.starts) == 1


async def test_ports_that_other_programs_hold_are_named(chrome, monkeypatch):
    async def not_chrome(reader, writer):
        await reader.readline()
        writer.write(b"HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async def refusal():
        async with connect(toy.toy_shop(Road.BROWSER)) as tools:
            error = await tools.error("toy_search", query="чай")
        return error["reason"], kind(error["message"])

    async with await asyncio.start_server(not_chrome, "127.0.0.1", chrome.port):
        assert await refusal() == ("no_browser", "chrome.port_taken")
        monkeypatch.delenv("CHROME_CDP_PORT")
        monkeypatch.setattr(endpoints, "PORTS", (chrome.port,))
        assert await refusal() == ("no_browser", "chrome.ports_taken")
    assert chrome.starts == []


@pytest.mark.parametrize(
    ("command_line", "profile", "ours"),
    [
        ("chrome --user-data-dir=/a b/p --x about:blank", PurePosixPath("/a b/p"), True),
        ("chrome --user-data-dir=/a/p", PurePosixPath("/a/p"), True),
        (r'"chrome.exe" --user-data-dir="C:\a b\p" --x', PureWindowsPath(r"C:\a b\p"), True),
        (r'"chrome.exe" "--user-data-dir=C:\a b\p" --x', PureWindowsPath(r"C:\a b\p"), True),
        ("chrome --user-data-dir=/a/p copy --x", PurePosixPath("/a/p"), False),
        ("chrome --user-data-dir=/a/p2 --x", PurePosixPath("/a/p"), False),
        ("chrome --remote-debugging-port=9222", PurePosixPath("/a/p"), False),
    ],
)
def test_a_profile_is_told_from_its_neighbours(command_line, profile, ours):
    assert uses_profile(command_line, profile) is ours
