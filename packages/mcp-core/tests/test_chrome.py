"""Tier 2 against a real Chromium, which the product starts itself."""

import asyncio
from contextlib import suppress

import pytest
from loopback_web import eventually
from toy_shop import HOME, goods, toy_shop

from mcp_core import Home, Road
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from mcp_core.settings import env_file_path
from mcp_core.testing import connect, kind
from mcp_core.transport.chrome.launch import browser_candidates
from mcp_core.transport.scripted import Reply

PASS = "localStorage.device='d1'; document.cookie='pass=1'; location.reload()"
# Stands for a person: it passes once the test says so.
CAPTCHA = """<title>Captcha</title><script>setInterval(async () => {
  if ((await fetch('/solved')).ok) { document.cookie = 'pass=1;path=/'; location.reload() } }, 100)</script>"""


def behind(wall, page):
    return lambda visit: page if "pass=1" in visit.headers.get("cookie", "") else wall


def script_check(milliseconds=200):
    return Reply(f"<title>Checking</title><script>setTimeout(() => {{{PASS}}}, {milliseconds})</script>", 403)


async def forever(visit):
    await asyncio.Event().wait()


async def no_tabs(chrome):
    return await chrome.tabs() == []


@pytest.fixture
def shop(web, chrome):
    web.on(r"shop.test/$", HOME)
    web.on("/search", goods(1))
    return toy_shop(Road.BROWSER)


async def test_chrome_is_started_a_script_check_is_waited_out_and_no_tab_is_left(shop, web, chrome):
    web.on(r"shop.test/$", behind(script_check(), HOME))
    web.on("/echo", lambda visit: f"{visit.method} {visit.headers['cookie']} {visit.body.decode()}")
    web.on("/order", lambda visit: visit.body)
    async with connect(shop) as tools:
        assert (await tools.call("toy_search", query="чай"))["items"][0]["price"] == 100
        assert web.asked("/search")[0].headers["x-device"] == "d1"
        await tools.call("toy_get", url="https://shop.test/echo", cookie="msk")
        assert (await tools.call("toy_get", url="https://shop.test/echo", cookie="spb"))[
            "text"
        ] == "GET pass=1; city=spb "
        assert "чай\r\n" in (await tools.call("toy_order", item="чай"))["text"]
        assert len(await chrome.tabs()) == 1
    await eventually(lambda: no_tabs(chrome))
    assert len(chrome.starts) == 1


async def test_a_captcha_goes_to_the_person_and_any_server_goes_on_after_it(shop, web, chrome):
    web.on("/search", behind(Reply(CAPTCHA, 403), goods(1)))
    async with connect(shop) as tools:
        error = await tools.error("toy_search", query="чай")
        assert (error["reason"], error["retryable"]) == ("captcha", True)
        assert kind(error["next_step"]) == "next.ask_captcha"
    assert [tab["title"] for tab in await chrome.tabs()] == ["Captcha"]

    async with connect(shop) as tools:
        asked = len(web.asked("/search|test/$"))
        assert (await tools.error("toy_search", query="чай"))["reason"] == "captcha"
        assert len(web.asked("/search|test/$")) == asked

        web.on("/solved", "yes")

        async def passed():
            return [tab["title"] for tab in await chrome.tabs()] != ["Captcha"]

        await eventually(passed)
        assert len((await tools.call("toy_search", query="чай"))["items"]) == 1
    await eventually(lambda: no_tabs(chrome))


async def test_a_login_wall_on_a_rendered_page_and_a_person_who_closes_it(shop, web, chrome):
    web.on("/item/1", "<title>Sign in</title>", "<b class=price>5</b>")
    async with connect(shop) as tools:
        error = await tools.error("toy_card", product=1)
        assert (error["code"], error["reason"]) == ("auth_missing", "login")
        await chrome.devtools(f"/json/close/{(await chrome.tabs())[0]['id']}")
        await eventually(lambda: no_tabs(chrome))
        assert (await tools.call("toy_card", product=1))["price"] == 5


async def test_a_closed_tab_and_a_chrome_killed_mid_call_are_survived(shop, web, chrome):
    async with connect(shop) as tools:
        await tools.call("toy_search", query="first")
        await chrome.devtools(f"/json/close/{(await chrome.tabs())[0]['id']}")
        await tools.call("toy_search", query="second")

        web.on("q=third", forever, goods(3))
        calling = asyncio.create_task(tools.call("toy_search", query="third"))
        await eventually(lambda: web.asked("q=third"))
        chrome.kill()
        assert (await calling)["items"][0]["id"] == "3"
    assert len(chrome.starts) == 2


async def test_a_tab_that_the_person_took_elsewhere_is_left_to_them(shop, web, chrome):
    leave = "setInterval(async () => { if ((await fetch('/leave')).ok) location = 'https://mail.test/' }, 100)"
    web.on(r"shop.test/$", f"{HOME}<script>{leave}</script>", HOME)
    web.on("mail.test", "<title>Mail</title><script>fetch('/arrived')</script>")
    async with connect(shop) as tools:
        await tools.call("toy_search", query="first")
        web.on("/leave", "yes")
        await eventually(lambda: web.asked("/arrived"))
        await tools.call("toy_search", query="second")
    assert [visit.headers["referer"] for visit in web.asked("q=second")] == ["https://shop.test/"]

    async def only_theirs():
        return [tab["title"] for tab in await chrome.tabs()] == ["Mail"]

    await eventually(only_theirs)


async def test_a_frozen_page_is_replaced(shop, web, monkeypatch):
    monkeypatch.setattr("mcp_core.transport.chrome.site.HUNG_AFTER", 0.5)
    freeze = "setInterval(async () => { if ((await fetch('/freeze')).ok) for (;;); }, 100)"
    web.on(r"shop.test/$", f"{HOME}<script>{freeze}</script>", HOME)
    async with connect(shop) as tools:
        await tools.call("toy_search", query="first")
        web.on("/freeze", "yes")
        asked = len(web.asked("/freeze"))
        await eventually(lambda: len(web.asked("/freeze")) > asked)
        await asyncio.sleep(0.5)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(tools.call("toy_search", query="second"), 1)
        assert (await tools.call("toy_search", query="third"))["items"]


async def test_a_warm_up_outlasts_its_call_but_a_command_waits_for_it(shop, web, monkeypatch):
    monkeypatch.setenv("TOY_TIMEOUT", "1")
    web.on(r"shop.test/$", behind(script_check(1500), HOME))
    async with connect(shop) as tools:
        error = await tools.error("toy_search", query="чай")
        assert (error["code"], error["reason"], error["retryable"]) == ("timeout", "warming_up", True)
        await eventually(lambda: len(web.asked("test/$")) == 2)
        await asyncio.sleep(0.7)
        await tools.call("toy_search", query="чай")
        assert len(web.asked("test/$")) == 2

    slow = toy_shop(Road.BROWSER, home=Home("https://shop.test/", cookie="pass", settle=1.2))
    async with Runtime([slow]) as runtime:
        assert (await runtime.call(runtime.operation("toy_search"), {"query": "чай"}, Caller(patient=True))).items


async def test_faults_inside_the_page(shop, web, chrome):
    async def huge():
        for _ in range(2**10):
            yield b" " * 2**16

    web.on("/huge|/item/1", lambda visit: Reply(huge()))
    web.on("/loop|/item/2", lambda visit: Reply(status=307, headers={"Location": visit.url}))
    web.on("/abroad", Reply(status=302, headers={"Location": "https://elsewhere.test/"}))
    web.on("/moved", Reply(status=302, headers={"Location": "/search"}))
    web.on("/item/3", Reply("<title>No</title>", 404))
    web.on("/item/4", Reply(status=503), "<script>alert(1); document.write('<b class=price>4</b>')</script>")
    web.on("/item/5", Reply(status=429, headers={"Retry-After": "90"}))
    web.on("/hang", forever)
    async with connect(shop) as tools:
        for path, reason in {"huge": "too_large", "loop": "redirect_loop", "moved": "redirect"}.items():
            assert (await tools.error("toy_get", url=f"https://shop.test/{path}"))["reason"] == reason
        await tools.error("toy_get", url="https://shop.test/abroad", follow=True, retries=0)
        assert not web.asked("elsewhere")

        hanging = asyncio.create_task(tools.call("toy_get", url="https://shop.test/hang"))
        await eventually(lambda: web.asked("/hang"))
        hanging.cancel()
        with suppress(asyncio.CancelledError):
            await hanging

        assert (await tools.error("toy_card", product=1))["reason"] == "too_large"
        assert (await tools.error("toy_card", product=2))["reason"] == "redirect_loop"
        assert (await tools.error("toy_card", product=3))["code"] == "not_found"
        assert (await tools.call("toy_card", product=4))["price"] == 4
        limited = await tools.error("toy_card", product=5)
        assert (limited["code"], limited["retry_after"]) == ("rate_limited", 90)
    await eventually(lambda: no_tabs(chrome))


@pytest.mark.parametrize(
    ("home", "reason"),
    [
        (Reply("<title>Checking</title>", 403), "blocked"),
        (Reply(status=302, headers={"Location": "https://shop.abroad.test/"}), "region"),
    ],
)
async def test_a_home_page_that_does_not_let_us_in(shop, web, chrome, home, reason):
    web.on("abroad", HOME)
    web.on(r"shop.test/$", home)
    async with connect(shop) as tools:
        assert (await tools.error("toy_search", query="чай"))["reason"] == reason
        await eventually(lambda: no_tabs(chrome))
    assert not web.asked("/search")


async def test_a_chrome_on_another_host_is_used_but_never_started(shop, chrome, monkeypatch):
    """Chrome refuses a Host header with a name in it; this forwarder stands for another machine."""

    async def pump(reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                hosts.update(line for line in data.split(b"\r\n") if line.startswith(b"Host: "))
                writer.write(data)
        writer.close()

    async def forward(reader, writer):
        inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", chrome.port)
        await asyncio.gather(pump(reader, inner_writer), pump(inner_reader, writer))

    hosts = set()
    async with connect(shop) as local:
        await local.call("toy_search", query="чай")
    monkeypatch.setenv("CHROME_CDP_HOST", "127.0.0.2")
    async with connect(shop) as tools:
        assert (await tools.error("toy_search", query="чай"))["reason"] == "no_browser"
        try:
            forwarder = await asyncio.start_server(forward, "127.0.0.2", chrome.port)
        except OSError:
            pytest.skip("this system has one loopback address")
        await tools.call("toy_search", query="чай")
        forwarder.close()
    assert hosts == {b"Host: localhost", b"Host: localhost:%d" % chrome.port}
    assert len(chrome.starts) == 1


async def test_with_no_browser_the_error_says_what_to_install():
    async with connect(toy_shop(Road.BROWSER)) as tools:
        error = await tools.error("toy_search", query="чай")
    assert (error["reason"], error["retryable"]) == ("no_browser", False)
    assert kind(error["next_step"]) == "next.get_chrome"


def test_where_browsers_are_looked_for(monkeypatch):
    monkeypatch.setenv("PROGRAMFILES", r"C:\PF")
    monkeypatch.setenv("LOCALAPPDATA", r"C:\Local")
    on_windows = browser_candidates("win32")
    assert on_windows[0] == r"C:\PF\Google\Chrome\Application\chrome.exe"
    assert on_windows.index(r"C:\Local\Google\Chrome\Application\chrome.exe") < on_windows.index(
        r"C:\PF\Microsoft\Edge\Application\msedge.exe"
    )
    edge = r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe"
    assert on_windows.index(r"C:\Local\Yandex\YandexBrowser\Application\browser.exe") < on_windows.index(edge)
    (profile := env_file_path().with_name("chrome-profile")).mkdir()
    (profile / "Last Browser").write_text(edge, encoding="utf-16-le")
    assert browser_candidates("win32")[0] == edge
    assert browser_candidates("darwin")[0] == "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
