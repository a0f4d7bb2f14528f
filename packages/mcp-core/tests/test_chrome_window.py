"""Chrome with a real window, on a virtual screen. Only there does a background tab count as hidden."""

import asyncio
import os
import shutil
import subprocess
import sys

import pytest
from loopback_web import eventually
from toy_shop import HOME, Echo, goods, toy_shop

from mcp_core import Fetch, Render, Road
from mcp_core.testing import connect

# Twelve rows at a time, whenever the end of the list comes into view.
LAZY_LIST = """<!doctype html><title>List</title><style>li {height: 200px}</style>
<ul></ul><hr><footer style="height: %(footer)dpx"></footer><script>
const list = document.querySelector("ul"), add = () => list.innerHTML += "<li>row</li>".repeat(12);
let busy = false;
add();
new IntersectionObserver(async seen => {
  if (busy || !seen.some(each => each.isIntersecting) || list.children.length === 48) return;
  busy = true;
  await %(batch)s;
  add();
  busy = false;
}).observe(document.querySelector("hr"));
</script>"""
TIMER, REQUEST = "new Promise(done => setTimeout(done, 1200))", "(await fetch('/batch')).text()"
TELLING_CAPTCHA = "<title>Captcha</title><script>setInterval(() => fetch('/' + document.visibilityState), 100)</script>"


@pytest.fixture(scope="module")
def screen():
    if not shutil.which("Xvfb"):
        (pytest.fail if os.environ.get("CI") and sys.platform == "linux" else pytest.skip)("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


@pytest.fixture
def shop(screen, web, chrome, monkeypatch):
    monkeypatch.delenv("CHROME_HEADLESS")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("DISPLAY", screen)
    monkeypatch.setenv("TOY_TIMEOUT", "120")
    web.on(r"shop.test/$", HOME)
    source = toy_shop(Road.BROWSER)

    @source.operation()
    async def rows(fetch: Fetch) -> Echo:
        until = Render(lambda page: page.html.css_first("li") is not None, wait=60, scroll=True)
        page = await fetch.render("https://shop.test/list", until=until)
        return Echo(text=str(len(page.html.css("li"))), url=page.url)

    return source


@pytest.mark.parametrize(
    ("batch", "footer"), [(TIMER, 0), (TIMER, 3000), (REQUEST, 0)], ids=["timer", "footer", "request"]
)
async def test_a_lazy_list_that_loads_in_slow_batches_arrives_whole(shop, web, batch, footer):
    async def slowly(visit):
        await asyncio.sleep(3)
        return "rows"

    web.on("/list", LAZY_LIST % {"batch": batch, "footer": footer})
    web.on("/batch", slowly)
    async with connect(shop) as tools:
        assert (await tools.call("toy_rows"))["text"] == "48"


async def test_a_sites_check_runs_in_a_page_that_counts_as_visible(shop, web):
    web.on(r"shop.test/$", f"{HOME}<script>fetch('/state/' + document.visibilityState)</script>")
    web.on("/search", goods(1))
    async with connect(shop) as tools:
        await tools.call("toy_search", query="чай")
        await eventually(lambda: web.asked("/state/"))
    assert [visit.url for visit in web.asked("/state/")] == ["https://shop.test/state/visible"]


async def test_a_tab_left_to_the_person_is_shown_and_hidden_like_any_other(shop, web, chrome):
    async def becomes(state):
        web.visits.clear()
        await eventually(lambda: len(web.asked(state)) > 1)

    web.on("/item/1", TELLING_CAPTCHA)
    async with connect(shop) as tools:
        assert (await tools.error("toy_card", product=1))["reason"] == "captcha"
        for _ in range(2):  # the second call looks at the tab, and leaves it again
            await becomes("/visible")
            await chrome.command("Target.createTarget", url="about:blank")
            await becomes("/hidden")
            assert (await tools.error("toy_card", product=1))["reason"] == "captcha"


async def test_a_list_that_is_still_loading_when_the_wait_ends_is_marked(shop, web):
    @shop.operation()
    async def hurried(fetch: Fetch) -> Echo:
        until = Render(lambda page: page.html.css_first("li") is not None, wait=4, scroll=True)
        page = await fetch.render("https://shop.test/list", until=until)
        return Echo(text=str(page.unfinished), url=page.url)

    web.on("/list", "<body><script>setInterval(() => document.body.append(document.createElement('li')), 200)</script>")
    async with connect(shop) as tools:
        assert (await tools.call("toy_hurried"))["text"] == "True"
