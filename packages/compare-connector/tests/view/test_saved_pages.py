import re
from datetime import datetime, timedelta

import pytest
from playwright.async_api import expect

from mcp_core import RynokError, notice
from mcp_core.notices import quoted
from mcp_core.transport.refusals import server_trouble

PHONE = "Смартфон Apple iPhone 16 128 ГБ"
COMPARE = "compare", "iphone 16 128"
BACKGROUND = "body => getComputedStyle(body).backgroundColor"


async def test_a_comparison_in_both_themes_keeps_outside_text_as_text(saved, wb):
    page = await saved(*COMPARE)
    await expect(page).to_have_title("iphone 16 128 · Rynok")
    await expect(page.locator(".winner")).to_contain_text(re.compile(r"60,000\s₽.*4.8\s\(1,200\).*lowest price seen"))
    await expect(page.locator(".standing")).to_contain_text(re.compile("ordinary price.*was not seen in that time"))
    await expect(page.locator(".failures")).to_contain_text("Ozon: no answer")
    await expect(page.locator(".offer").first).to_contain_text(wb.goods["2"]["seller"])
    case = page.locator(".excluded .offer")
    await expect(case).to_be_hidden()
    await page.get_by_text("Set aside: 1").press("Enter")
    await expect(case).to_be_visible()
    await expect(case).to_contain_text(wb.goods["4"]["title"])
    await expect(page.locator("img")).to_have_count(1)
    assert await page.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 90
    links = await page.locator("a").evaluate_all("links => links.map((link) => link.href)")
    assert set(links) == {"https://wb.test/1", "https://wb.test/3", "https://wb.test/4"}
    for scheme, colour in (("light", "rgb(255, 255, 255)"), ("dark", "rgb(27, 28, 31)")):
        await page.emulate_media(color_scheme=scheme)
        assert await page.locator("body").evaluate(BACKGROUND) == colour


async def test_a_perks_price_stands_by_its_name_and_is_called_out(saved, wb):
    wb.source.shop.perk_words = {"wallet": notice("wb.perk", "with WB Wallet")}
    page = await saved(*COMPARE)
    await expect(page.locator(".winner .perk .conditional")).to_have_text("58,000 ₽ with WB Wallet")
    wb.goods["3"]["old_price"] = 99_000
    page = await saved(*COMPARE, "--perks", "wb_wallet", locale="ru-RU")
    await expect(page.locator(".lead .conditional")).to_have_text("58 000 ₽ с WB Кошельком")
    await expect(page.locator(".lead")).to_contain_text("без условий 62 000 ₽")
    await expect(page.locator(".perk")).to_have_count(0)


async def test_the_winners_cautions_stand_by_its_price_and_nowhere_else(saved, wb):
    wb.goods["1"] |= {"cross_border": True, "min_order": 2}
    page = await saved(*COMPARE)
    await expect(page.locator(".lead .cautions li")).to_contain_text(["from abroad", "minimum order is 2"])
    await expect(page.get_by_text("from abroad")).to_have_count(1)


async def test_delivery_and_trust_are_beside_the_prices_with_the_fastest_match(saved, wb):
    wb.goods["1"] |= {"delivery_days": 6, "seller_rating": 4.2, "sponsored": True}
    wb.goods["3"] |= {"delivery_days": 0, "original": True}
    page = await saved(*COMPARE)
    await expect(page.locator(".lead")).to_contain_text(re.compile("seller, rated 4.2.*delivery: 6 d.*Advert"))
    fastest = page.locator(".alternatives li", has_text="Arrives soonest")
    await expect(fastest).to_contain_text(re.compile(r"\+2,000\s₽.*62,000.*same day.*Marked as original"))


async def test_nothing_within_the_budget_says_why_and_what_would_fit(saved):
    page = await saved(*COMPARE, "--price-max", 59_000)
    await expect(page.locator(".hero > h2")).to_have_text("No offer fits.")
    await expect(page.locator(".causes li").first).to_contain_text(re.compile(r"3 matches.*60\D?000"))
    await expect(page.locator(".hero .perk")).to_contain_text("58,000 ₽ with the wallet")


async def test_ranked_by_unit_that_price_is_the_bold_one_even_with_one_row(saved, wb):
    wb.sell(5, "Кофе в зернах Lavazza Oro 250 г", 700)
    wb.sell(6, "Кофе в зернах Lavazza Oro 500 г", 1200)
    page = await saved("compare", "кофе lavazza oro", "--rank-by", "unit_price", "--limit", 1, locale="ru-RU")
    await expect(page.locator(".lead .tag")).to_have_text("Дешевле всего за кг")
    await expect(page.locator(".lead .price")).to_have_text("2 400 ₽/кг")
    await expect(page.locator(".lead")).to_contain_text("1 200 ₽ за упаковку")


async def test_a_shop_read_in_part_is_not_counted_and_rows_name_their_cities(saved, ozon):
    ozon.sell(1, PHONE, 59_000)  # a card is asked for only where it could win
    ozon.error, ozon.refuses_after, ozon.region = None, 1, "Казань"
    page = await saved(*COMPARE)
    await expect(page.locator("header")).to_contain_text("Answered in full: 1 of 2In part: 1")
    await expect(page.locator(".failures")).to_have_text("Ozon: not read in full, it may be cheaper there")
    await expect(page.locator(".lead")).to_contain_text("Казань")
    await expect(page.locator(".offer:visible")).to_contain_text(["Москва"] * 3)


async def test_rows_that_differ_only_in_colour_look_different_on_a_phone(saved, wb):
    long = f"{PHONE}, {'с большим ярким экраном и двойной камерой, ' * 4}"
    wb.sell(2, f"{long}синий", 61_000)
    wb.sell(3, PHONE, 62_000, colour="розовый")
    wb.sell(4, f"Чехол для {long}зелёный", 300)
    page = await saved(*COMPARE)
    await expect(page.locator(".offer")).to_contain_text(["синий", "розовый", "зелёный"])
    assert await page.locator(".offer .title").first.evaluate("title => title.scrollHeight <= title.clientHeight")


@pytest.mark.parametrize("words", [COMPARE, ("history", "show", "https://wb.test/1")])
async def test_a_page_opened_weeks_later_says_how_old_its_prices_are(saved, words):
    await expect((await saved(*words)).locator(".tag.warn")).to_have_count(0)
    page = await saved(*words, opened_on=datetime.now() + timedelta(21, hours=1), locale="ru-RU")
    await expect(page.locator(".stamp")).to_contain_text(re.compile(r"Цены на \d+ \S+ \d{4}"))
    await expect(page.locator(".tag.warn")).to_contain_text("21 день назад")
    assert "сегодня" not in (await page.locator("main").inner_text()).lower()


async def test_an_error_shows_a_command_without_backticks(saved, ozon):
    ozon.error = RynokError("transport_down", "Refused.", next_step=quoted("Run `marketplace-mcp resume`."))
    page = await saved(*COMPARE)
    await expect(page.locator(".failures code")).to_have_text("marketplace-mcp resume")
    assert "`" not in await page.locator("main").inner_text()


async def test_an_unsure_offer_has_its_photo_and_question_but_no_buttons_in_a_file(saved, matchers, wb):
    wb.goods.clear()
    wb.sell(1, f"{PHONE}?", 50_000, image="https://wb.test/photo.svg")
    page = await saved(*COMPARE)
    await expect(page.locator(".hero")).to_contain_text("some may be it")
    await expect(page.locator("li.offer:has(img)")).to_contain_text(["Is it?"])
    await expect(page.locator("button")).to_have_count(0)


async def test_another_sites_offer_is_named_by_its_host_and_priced_in_its_own_currency(saved, wb):
    wb.source.shop.any_site = True
    wb.goods["1"]["currency"] = "KZT"
    page = await saved("history", "show", "https://wb.test/1")
    await expect(page.locator(".lead .price")).to_have_text("60,000 KZT")
    await expect(page.locator(".lead .shop")).to_have_text("wb.test")
    await expect(page.locator("img")).to_have_count(0)


async def test_models_are_drawn_in_order_with_their_specs(saved, wb):
    wb.sell(5, "Пылесос Lumo S20", 18_000, rating=4.9, review_count=900)
    wb.sell(6, "Пылесос Domio R5", 14_000, rating=4.6, review_count=500)
    for number, power in (("5", "5000 Па"), ("6", "4000 Па")):
        wb.on_cards[number] = {"specs": {"Сила всасывания": power}}
    page = await saved("models", "пылесос до 20000")
    await expect(page.locator("h1")).to_have_text("пылесос up to 20,000 ₽")
    await expect(page.locator(".model h2")).to_have_text(["1. Lumo S20", "2. Domio R5"])
    await expect(page.locator(".model .price")).to_have_text(["18,000 ₽", "14,000 ₽"])
    await expect(page.locator(".specs dd")).to_have_text(["5000 Па", "4000 Па"])


async def test_a_baskets_total_says_which_lines_it_lacks(saved, ozon, tmp_path):
    ozon.error = None
    (listed := tmp_path / "list.txt").write_text("смартфон iphone 16 128; 2\nутюг", encoding="utf-8")
    page = await saved("basket", listed)
    await expect(page.locator(".winner")).to_contain_text("120,000 ₽Lines: 1 of 2")
    await expect(page.locator(".failures")).to_have_text("2. утюг: not found")
    await expect(page.locator(".offer:has(img)")).to_contain_text("2 × 60,000 ₽")


@pytest.mark.parametrize(
    ("chosen", "locale", "russian"),
    [("", "ru-RU", True), ("", "de-DE", False), ("ru", "en-GB", True), ("en", "ru", False)],
)
async def test_a_page_is_in_one_language(saved, wb, ozon, monkeypatch, chosen, locale, russian):
    monkeypatch.setenv("RYNOK_LANG", chosen)
    ozon.error, wb.goods["1"]["cross_border"] = server_trouble("Ozon", 503), True
    page = await saved(*COMPARE, locale=locale)
    said = await page.locator(".failures, .notes").all_inner_texts()
    assert len(said) == 2
    for words in said:
        assert bool(re.search("[а-я]", words)) == russian
        assert bool(re.search("[a-z]+ [a-z]+ [a-z]+", words)) != russian
