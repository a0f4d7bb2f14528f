import os
import re
from datetime import date, timedelta

import pytest
from playwright.async_api import expect

from mcp_core import RynokError
from mcp_core.transport.refusals import server_trouble

PHONE = "Смартфон Apple iPhone 16 128 ГБ"
MARKUP = "</script><img src=x onerror=alert(1)><!-- {data} $&"
OVERFLOWS = "document.documentElement.scrollWidth > innerWidth"
BACKGROUND = "body => getComputedStyle(body).backgroundColor"
LIGHT, DARK = "rgb(255, 255, 255)", "rgb(27, 28, 31)"
HOST = """async (html) => {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", width: 360 });
  document.body.append(frame);
  const abilities = { openLinks: {}, serverTools: {} };
  const hostContext = { theme: "dark", locale: "ru-RU" };
  window.bridge = new Apps.AppBridge(null, { name: "test", version: "1" }, abilities, { hostContext });
  bridge.onopenlink = async ({ url }) => ((window.opened = url), {});
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.oncalltool = (params) => callTool(params.name, params.arguments);
  const ready = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new Apps.PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await ready;
}"""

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


async def test_unsure_offers_are_listed_with_their_questions(command, matchers, wb, new_page, tmp_path):
    wb.goods.clear()
    wb.sell(1, f"{PHONE}?", 50_000)
    await command("compare", "iphone 16", "--html", tmp_path / "page.html")
    page = await new_page()
    await page.goto((tmp_path / "page.html").as_uri())
    await expect(page.locator(".hero")).to_contain_text("some may be it")
    await expect(page.locator("li.offer")).to_contain_text(["Is it?"])


async def test_both_tools_carry_one_self_contained_view(start, era):
    client = (await start(mode=era)).client
    views = {tool.name: tool.meta["ui"]["resourceUri"] for tool in (await client.list_tools()).tools if tool.meta}
    assert set(views) == {"compare_prices", "price_history"}
    [view] = (await client.read_resource(views["price_history"])).contents
    assert view.mime_type == "text/html;profile=mcp-app"
    assert not re.search(r"<link|<script[^>]* src|@import|innerHTML", view.text)


async def test_a_saved_comparison(command, new_page, tmp_path):
    await command("compare", "iphone 16 128", "--html", tmp_path / "view.html")
    page = await new_page()
    await page.goto((tmp_path / "view.html").as_uri())
    await expect(page.locator(".winner")).to_contain_text(re.compile(r"60,000\s₽.*★ 4.8 \(1,200\).*lowest price seen"))
    await expect(page.locator(".winner")).to_contain_text("was not seen in that time")
    await expect(page.locator(".failures")).to_contain_text("Ozon: no answer")
    await expect(page.locator(".offer").first).to_contain_text(MARKUP)
    await expect(page.locator(".offer").nth(1)).to_contain_text("58,000 ₽ with the wallet")
    case = page.locator(".excluded .offer")
    await expect(case).to_be_hidden()
    await page.get_by_text("Set aside: 1").click()
    await expect(case).to_be_visible()
    await expect(case).to_contain_text(f"{MARKUP}Wbcase")
    await expect(page.locator("img")).to_have_count(1)
    assert await page.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 90
    links = await page.locator("a").evaluate_all("links => links.map((link) => link.href)")
    assert set(links) == {"https://wb.test/1", "https://wb.test/3", "https://wb.test/4"}
    assert not await page.evaluate(OVERFLOWS)
    for scheme, colour in (("light", LIGHT), ("dark", DARK)):
        await page.emulate_media(color_scheme=scheme)
        assert await page.locator("body").evaluate(BACKGROUND) == colour


async def test_saved_pages_in_russian(command, new_page, wb, tmp_path):
    page = await new_page(locale="ru-RU")

    async def show(*words):
        (tmp_path / "view.html").unlink(missing_ok=True)
        await command(*words, "--html", tmp_path / "view.html")
        await page.goto((tmp_path / "view.html").as_uri())

    await show("history", "show", "https://wb.test/1")
    await expect(page.locator(".chart g.site circle")).to_have_count(4)
    heights = await page.locator(".chart g.rynok_card circle").evaluate_all("all => all.map((c) => c.cy.baseVal.value)")
    assert heights[0] == heights[1] < heights[2] < heights[3]
    await expect(page.locator(".hero")).to_contain_text("Самая низкая цена")
    assert not await page.evaluate(OVERFLOWS)
    wb.series = []
    await show("history", "show", "https://wb.test/3")
    await expect(page.locator(".hero")).to_contain_text("Мало данных")
    await expect(page.locator(".chart circle")).to_be_visible()
    wb.sell(5, "Кофе в зернах Lavazza Oro 250 г", 700)
    await show("compare", "кофе lavazza oro")
    await expect(page.locator(".winner")).to_contain_text("2 800 ₽/кг")
    await show("compare", "iphone 16 128", "--perks", "wb_wallet")
    await expect(page.locator(".winner")).to_contain_text(re.compile(r"58\s000\s₽с кошелькомбез условий 62\s000"))
    await show("compare", "iphone 16 128", "--sources", "ozon")
    await expect(page.locator(".hero")).to_contain_text("Ни один магазин не ответил")


@pytest.mark.parametrize(
    ("chosen", "locale", "russian"),
    [("", "ru-RU", True), ("", "de-DE", False), ("ru", "en-GB", True), ("en", "ru", False)],
)
async def test_a_page_is_in_one_language(command, new_page, ozon, monkeypatch, tmp_path, chosen, locale, russian):
    monkeypatch.setenv("RYNOK_LANG", chosen)
    ozon.error = server_trouble("Ozon", 503)
    await command("compare", "iphone 16 128", "--html", tmp_path / "view.html")
    page = await new_page(locale=locale)
    await page.goto((tmp_path / "view.html").as_uri())
    said = await page.locator(".failures, .notes").all_inner_texts()
    assert len(said) == 2
    for words in said:
        assert bool(re.search("[а-я]", words)) == russian
        assert bool(re.search("[a-z]+ [a-z]+ [a-z]+", words)) != russian


async def test_a_source_that_was_cut_short_is_named(command, new_page, ozon, tmp_path):
    ozon.sell(1, PHONE, 59_000)  # a card is asked for only where it could win
    ozon.error, ozon.refuses_after = None, 1
    _, output = await command("compare", "iphone 16 128", "--html", tmp_path / "view.html")
    assert "Ozon, Москва: 1 of 1 match. Not read in full." in output
    page = await new_page()
    await page.goto((tmp_path / "view.html").as_uri())
    await expect(page.locator(".failures")).to_have_text("Ozon: not read in full, it may be cheaper there")


@pytest.mark.skipif(not os.environ.get("APPS_BRIDGE"), reason="needs APPS_BRIDGE=$(.ci/apps-bridge)")
async def test_inside_the_official_host_bridge(start, new_page):
    client, page = (await start()).client, await new_page()

    async def call_tool(name, arguments):
        return (await client.call_tool(name, arguments)).model_dump(mode="json", by_alias=True, exclude_none=True)

    async def deliver(query):
        result = await call_tool("compare_prices", {"query": query})
        await page.evaluate("result => bridge.sendToolResult(result)", result)

    await page.expose_function("callTool", call_tool)
    await page.add_script_tag(path=os.environ["APPS_BRIDGE"])
    await page.evaluate(HOST, (await client.read_resource("ui://rynok/prices.html")).contents[0].text)
    view = page.frame_locator("iframe")
    await deliver("iphone 16 128")
    await expect(view.locator(".winner")).to_contain_text("Дешевле всего")
    await page.wait_for_function("document.querySelector('iframe').height > 500")
    assert await view.locator("body").evaluate(BACKGROUND) == DARK
    await view.get_by_text("Открыть: Магазин wb").click()
    await page.wait_for_function("window.opened === 'https://wb.test/1'")
    await view.get_by_text("График цены").click()
    await expect(view.locator(".chart g.site circle")).to_have_count(4)
    await page.evaluate("bridge.setHostContext({ theme: 'light', locale: 'en-US' })")
    await view.get_by_text("Back to the comparison").click()
    await expect(view.locator(".winner")).to_contain_text("Cheapest")
    assert await view.locator("body").evaluate(BACKGROUND) == LIGHT
    await deliver("https://other.test/1")
    await expect(view.locator(".failures")).to_contain_text("Correct it and try again.")
    assert await page.evaluate("bridge.teardownResource({})") == {}
