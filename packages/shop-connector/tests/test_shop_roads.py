"""Over real sockets, and in a real browser."""

import pytest

from mcp_core.testing import kinds_in
from mcp_core.transport.scripted import Reply
from shop_connector import SOURCE

SHELL = "<h1>Лавка</h1><script>fetch('/api').then(r => r.text()).then(t => document.body.innerHTML = t)</script>"


async def test_each_shop_has_a_gap_of_its_own(serve, web, page, monkeypatch):
    monkeypatch.setenv("SHOP_MIN_GAP", "600")
    web.on("", page())
    web.on("lavka.test/1", Reply(status=301, headers={"Location": "/1-chaynik"}))
    web.on("lavka.test/1-", page())
    tools = await serve(SOURCE, transport=None)
    for host in ("lavka.test", "larek.test"):
        assert (await tools.call("shop_card", product=f"https://{host}/1"))["price"] == 1990
    assert (await tools.error("shop_card", product="https://lavka.test/2"))["reason"] == "queued"
    assert len(web.visits) == 3


async def test_without_a_browser_the_error_says_that_scripts_were_not_run(tools, sites, page):
    pytest.importorskip("playwright")
    sites.on("/1", SHELL)
    sites.on("/2", page("<script>count()</script>", price=None))
    assert "render.no_browser" in kinds_in(
        (await tools.error("shop_card", product="https://lavka.test/1"))["next_step"]
    )
    assert "unpriced" in await tools.call("shop_card", product="https://lavka.test/2")


async def test_rendering(serve, web, page, chromium, monkeypatch):
    """One test, since a browser is slow to start. The person's own Chrome is a dead port here."""
    monkeypatch.setenv("CHROME_BINARY", chromium)
    monkeypatch.setenv("SHOP_MIN_GAP", "0")
    check = Reply("<script>document.cookie = 'passed=1'; location.reload()</script>", 403)
    web.on("/shell", SHELL)
    web.on("/api", page())
    web.on("/checked", lambda visit: page() if "passed" in visit.headers.get("cookie", "") else check)
    web.on("/leaves", "<script>location = 'https://www.ozon.ru/product/1234567/'</script>")
    tools = await serve(SOURCE, transport=None)
    for path in ("shell", "checked"):
        assert (await tools.call("shop_card", product=f"https://lavka.test/{path}"))["price"] == 1990
    error = await tools.error("shop_card", product="https://lavka.test/leaves")
    assert ("shop.has_connector" in kinds_in(error["message"]), web.asked("ozon")) == (True, [])
