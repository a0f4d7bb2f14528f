"""On Windows the last server closes Rynok's Chrome. Here that rule is switched on for any system."""

import psutil
import pytest
import toy_shop as toy
from loopback_web import eventually

from mcp_core import Road
from mcp_core.testing import connect
from mcp_core.transport.chrome import users


@pytest.fixture(autouse=True)
def as_on_windows(web, monkeypatch):
    monkeypatch.setattr(users, "LAST_ONE_CLOSES", True)
    web.on(r"shop.test/$", toy.HOME)
    web.on("/search", toy.goods(1))


def server():
    return connect(toy.toy_shop(Road.BROWSER))


async def search_once():
    async with server() as tools:
        await tools.call("toy_search", query="tea")


def test_only_the_last_to_leave_is_told_so(tmp_path):
    first, second = users.ChromeUser(tmp_path), users.ChromeUser(tmp_path)
    with first.leaving() as last:
        assert not last
    with second.leaving() as last:
        assert last


async def test_the_last_server_closes_it(chrome):
    async with server() as tools:
        await tools.call("toy_search", query="tea")
        await search_once()
        await tools.call("toy_search", query="coffee")
        (browser,) = map(psutil.Process, chrome.starts)
    await eventually(lambda: browser.status() == psutil.STATUS_ZOMBIE)


async def test_it_stays_for_a_tab_that_waits_for_the_person(chrome, web):
    web.on(r"shop.test/$", "<title>Captcha</title>")
    async with server() as tools:
        assert (await tools.error("toy_search", query="tea"))["reason"] == "captcha"
    assert len(await chrome.tabs()) == 1


async def test_a_chrome_that_the_person_started_stays(chrome, tmp_path):
    await chrome.start(tmp_path / "profile")
    await search_once()
    assert await chrome.tabs() == []
