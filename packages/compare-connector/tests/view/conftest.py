import re
from datetime import date, timedelta

import pytest
from playwright.async_api import async_playwright, expect

from mcp_core import RynokError

PHONE = "Смартфон Apple iPhone 16 128 ГБ"
MARKUP = "</script><img src=x onerror=alert(1)><!-- {data} $&"
PHOTO = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="120"><rect width="90" height="120"/></svg>'

expect.set_options(timeout=20_000)


@pytest.fixture(autouse=True)
def english_system(sealed, monkeypatch):
    monkeypatch.delenv("RYNOK_LANG")
    monkeypatch.setattr("mcp_core.environment.language.system_locale", lambda: "en_GB")


@pytest.fixture(autouse=True)
def goods(wb, ozon, remember):
    wb.sell(1, PHONE, 60_000, image="https://wb.test/photo.svg", rating=4.8, review_count=1200, old_price=99_000)
    wb.sell(2, PHONE, 61_000, seller=MARKUP + "Я" * 80, url="javascript:alert(1)", image="http://wb.test/photo.svg")
    wb.sell(3, PHONE, 62_000, conditional_price=58_000, price_condition="wallet", image="https://wb.test/gone.png")
    wb.sell(4, f"Чехол для iPhone 16 {MARKUP}", 300)
    wb.series = [((date.today() - timedelta(weeks=ago)).isoformat(), 62_000 + 500 * ago) for ago in (9, 8, 7, 6)]
    remember({30: 64_000, 20: 64_000, 10: 63_000})
    ozon.error = RynokError("transport_down", "Refused.", reason="blocked")


@pytest.fixture
async def new_page(chromium, dead_port):
    """Pages that reach nothing: photos are answered here. A script error or a dialog fails the test."""
    trouble = []

    async def answer(route):
        found = route.request.url.endswith("/photo.svg")
        await route.fulfill(status=200 if found else 404, body=PHOTO * found, content_type="image/svg+xml")

    async def make(**options):
        page = await browser.new_page(**{"locale": "en-GB", "viewport": {"width": 380, "height": 800}} | options)
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog))
        await page.route(re.compile("^http"), answer)
        return page

    async with async_playwright() as playwright:
        proxy = {"server": f"http://127.0.0.1:{dead_port}"}
        browser = await playwright.chromium.launch(executable_path=chromium, proxy=proxy)
        yield make
        await browser.close()
    assert not trouble


@pytest.fixture
def saved(command, new_page, tmp_path):
    """`page = await saved("compare", "tea", locale="ru-RU")`: the command's --html file, in a browser."""

    async def open_page(*words, opened_on=None, **options):
        (file := tmp_path / "view.html").unlink(missing_ok=True)
        await command(*words, "--html", file)
        page = await new_page(**options)
        if opened_on:
            await page.clock.set_fixed_time(opened_on)
        await page.goto(file.as_uri())
        assert not await page.evaluate("document.documentElement.scrollWidth > innerWidth")
        return page

    return open_page
