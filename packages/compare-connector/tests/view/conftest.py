import re

import pytest
from playwright.async_api import async_playwright

PHOTO = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="120"><rect width="90" height="120"/></svg>'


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
