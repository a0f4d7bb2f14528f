"""The view inside the official host bridge, calling the real tools."""

import os
import re

import pytest
from playwright.async_api import expect

PHONE = "Смартфон Apple iPhone 16 128 ГБ"
BACKGROUND = "body => getComputedStyle(body).backgroundColor"
HOST = """async (html) => {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", width: 360 });
  document.body.append(frame);
  const abilities = { openLinks: {}, serverTools: {}, updateModelContext: { text: {} } };
  const hostContext = { theme: "dark", locale: "ru-RU" };
  window.bridge = new Apps.AppBridge(null, { name: "test", version: "1" }, abilities, { hostContext });
  bridge.onopenlink = async ({ url }) => ((window.opened = url), {});
  bridge.onupdatemodelcontext = async (context) => ((window.told = context), {});
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.oncalltool = (params) => callTool(params.name, params.arguments);
  const ready = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new Apps.PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await ready;
}"""


class Host:
    def __init__(self, client, page):
        self.client, self.page, self.view = client, page, page.frame_locator("iframe")
        self.calls, self.keeps_meta, self.is_down = [], True, False

    async def call(self, name, arguments):
        self.calls.append((name, arguments))
        result = await self.client.call_tool(name, {"limit": -1} if self.is_down else arguments)
        dropped = set() if self.keeps_meta else {"meta"}
        return result.model_dump(mode="json", by_alias=True, exclude_none=True, exclude=dropped)

    async def show(self, name, **arguments):
        if not self.keeps_meta:
            await self.page.evaluate("given => bridge.sendToolInput({ arguments: given })", arguments)
        await self.page.evaluate("result => bridge.sendToolResult(result)", await self.call(name, arguments))


@pytest.fixture
def connect(start, new_page):
    if not os.environ.get("APPS_BRIDGE"):
        pytest.skip("needs APPS_BRIDGE=$(.ci/apps-bridge)")

    async def open_view():
        host = Host((await start()).client, await new_page(has_touch=True))
        await host.page.expose_function("callTool", host.call)
        await host.page.add_script_tag(path=os.environ["APPS_BRIDGE"])
        await host.page.evaluate(HOST, (await host.client.read_resource("ui://rynok/prices.html")).contents[0].text)
        return host

    return open_view


@pytest.fixture
def doubts(matchers, wb):
    wb.goods.clear()
    for number, (title, price) in enumerate([(PHONE, 60_000), (f"{PHONE}?", 55_000), (f"{PHONE}??", 50_000)], 1):
        wb.sell(number, title, price)


async def test_the_tools_carry_one_self_contained_view(start, era):
    client = (await start(mode=era)).client
    views = {tool.name: tool.meta["ui"]["resourceUri"] for tool in (await client.list_tools()).tools if tool.meta}
    assert set(views) == {"compare_prices", "compare_models", "compare_basket", "price_history"}
    [view] = (await client.read_resource(views["price_history"])).contents
    assert view.mime_type == "text/html;profile=mcp-app"
    assert not re.search(r"<link|<script[^>]* src|@import|innerHTML", view.text)


async def test_the_host_sets_the_theme_and_language_and_opens_links_and_the_chart(connect):
    host = await connect()
    page, view = host.page, host.view
    await host.show("compare_prices", query="iphone 16 128")
    await expect(view.locator(".winner")).to_contain_text("Дешевле всего")
    await page.wait_for_function("document.querySelector('iframe').height > 500")
    assert await view.locator("body").evaluate(BACKGROUND) == "rgb(27, 28, 31)"
    await view.get_by_text("Открыть: Магазин wb").click()
    await page.wait_for_function("window.opened === 'https://wb.test/1'")
    await view.get_by_text("График цены").click()
    await expect(view.locator("g.site circle")).to_have_count(4)
    await page.evaluate("bridge.setHostContext({ theme: 'light', locale: 'en-US' })")
    await view.get_by_text("Back").click()
    await expect(view.locator(".winner")).to_contain_text("Cheapest")
    assert await view.locator("body").evaluate(BACKGROUND) == "rgb(255, 255, 255)"
    await host.show("compare_prices", query="https://other.test/1")
    await expect(view.locator(".failures")).to_contain_text("Correct it and try again.")
    assert await page.evaluate("bridge.teardownResource({})") == {}


async def test_the_buttons_settle_offers_and_keep_the_filters_and_earlier_answers(connect, doubts):
    host = await connect()
    view, asked = host.view, {"query": "смартфон iphone 16", "price_min": 1000, "reject": '["https://wb.test/9"]'}
    await host.show("compare_prices", **asked)
    await view.locator(".offer", has_text="50 000").get_by_text("Другой").tap()
    await expect(view.locator(".question")).to_have_count(1)
    await view.get_by_role("button", name="Тот же").press("Enter")
    await expect(view.locator(".lead .price")).to_have_text("55 000 ₽")
    answers = {"accept": ["https://wb.test/2"], "reject": ["https://wb.test/9", "https://wb.test/3"]}
    assert host.calls[-1] == ("compare_prices", asked | answers)
    await host.page.wait_for_function("window.told?.structuredContent.cheapest.price === 55000")
    await host.page.keyboard.press("Tab")
    await expect(view.get_by_text("Отменить мой ответ")).to_be_focused()
    await host.page.keyboard.press("Enter")
    await expect(view.locator(".lead .price")).to_have_text("60 000 ₽")
    await host.page.wait_for_function("window.told.structuredContent.cheapest.price === 60000")


async def test_a_failed_answer_keeps_the_comparison_even_in_a_host_that_drops_meta(connect, doubts):
    host = await connect()
    host.keeps_meta = False
    await host.show("compare_prices", query="смартфон iphone 16")
    host.is_down, same = True, host.view.locator(".offer", has_text="50,000").get_by_text("The same")
    await same.click()
    await expect(host.view.locator("div.failures")).to_contain_text("limit")
    await expect(host.view.locator(".lead .price")).to_have_text("60,000 ₽")
    host.is_down = False
    await same.click()
    await expect(host.view.locator(".lead .price")).to_have_text("50,000 ₽")
    await expect(host.view.locator("div.failures")).to_have_count(0)


async def test_a_model_leads_to_its_comparison_and_a_basket_is_drawn(connect, wb):
    wb.sell(5, "Пылесос Lumo S20", 18_000, rating=4.9, review_count=900)
    host = await connect()
    await host.show("compare_models", query="пылесос", city="Казань")
    await host.view.get_by_text("Поискать дешевле").click()
    await expect(host.view.locator(".lead .price")).to_have_text("18 000 ₽")
    assert {name: value for name, value in host.calls[-1][1].items() if value} == {
        "query": "https://wb.test/5",
        "city": "Казань",
    }
    await host.show("compare_basket", items=[{"query": "пылесос lumo s20", "quantity": 2}])
    await expect(host.view.locator(".winner .total")).to_have_text("36 000 ₽")
