import re
from datetime import date, timedelta

from playwright.async_api import expect

HISTORY = "history", "show", "https://wb.test/1"


def reading(price, days_ago):
    day = date.today() - timedelta(days_ago)
    return re.compile(rf"{price:,}\s₽\D*{day.day}\D+{day.year}")


async def test_each_series_is_drawn_to_scale(saved):
    page = await saved(*HISTORY, locale="ru-RU")
    await expect(page).to_have_title("Смартфон Apple iPhone 16 128 ГБ · Rynok")
    await expect(page.locator("g.site circle")).to_have_count(4)
    heights = await page.locator("g.rynok_card circle").evaluate_all("all => all.map((c) => c.cy.baseVal.value)")
    assert heights[0] == heights[1] < heights[2] < heights[3]
    await expect(page.locator(".hero")).to_contain_text(re.compile("История обычной цены.*Самая низкая цена"))


async def test_a_single_point_can_be_read(saved, wb):
    wb.series = []
    page = await saved("history", "show", "https://wb.test/3")
    await expect(page.locator(".hero")).to_contain_text("Too little data")
    await page.get_by_role("slider").press("ArrowLeft")
    await expect(page.locator(".readout")).to_contain_text(reading(62_000, 0))


async def test_a_tap_near_a_point_shows_its_date_and_price(saved):
    page = await saved(*HISTORY, has_touch=True, is_mobile=True)
    dot = await page.locator("g.site circle").nth(1).bounding_box()
    await page.touchscreen.tap(dot["x"] + 8, dot["y"] + 40)
    await expect(page.locator(".readout")).to_contain_text(reading(66_000, 56))


async def test_a_hover_shows_a_point_and_a_resize_keeps_it(saved):
    page = await saved(*HISTORY)
    await page.locator("g.rynok_card circle").nth(2).hover(force=True)
    await page.set_viewport_size({"width": 700, "height": 800})
    await expect(page.locator(".plot svg")).not_to_have_attribute("viewBox", re.compile("^0 0 3"))
    await expect(page.locator(".readout")).to_contain_text(reading(63_000, 10))


async def test_tab_reaches_the_chart_and_the_keys_walk_its_points(saved):
    page = await saved(*HISTORY)
    await expect(page.locator(".readout")).to_contain_text(reading(60_000, 0))
    for key in ("Tab", "Tab"):  # past the product's link
        await page.keyboard.press(key)
    await expect(page.get_by_role("slider")).to_be_focused()
    steps = ("ArrowLeft", 63_000, 10), ("Home", 66_500, 63), ("ArrowRight", 66_000, 56), ("End", 60_000, 0)
    for key, price, days_ago in steps:
        await page.keyboard.press(key)
        await expect(page.locator(".readout")).to_contain_text(reading(price, days_ago))
        await expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", reading(price, days_ago))
