"""Charges that only a card states, and lines that are links."""

import pytest

from mcp_core.testing import kind, kinds, notice_of

PHONE, QUERY = "Смартфон Apple iPhone 16 128 ГБ", "iphone 16 128"
TILE = {"price": None, "conditional_price": 50_000, "price_condition": "card"}


def imported(shop, number, price, duty):
    shop.sell(number, PHONE, price, customs_duty=duty)
    shop.in_rows[str(number)] = {"customs_duty": None}


@pytest.fixture
def priced(start):
    async def run(line=QUERY, **options):
        basket = await (await start()).call("compare_basket", items=[line], **options)
        return basket, basket["split"]["items"][0]

    return run


async def test_a_row_is_not_bought_before_its_card_has_named_the_duty(priced, ozon):
    imported(ozon, 1, 49_000, 5000), imported(ozon, 2, 50_000, 5200), imported(ozon, 3, 54_500, 1)
    basket, item = await priced()
    assert (item["url"], item["total"], basket["complete"]) == ("https://ozon.test/1", 54_000, True)
    assert "https://ozon.test/3" not in ozon.asked


async def test_a_tile_that_could_beat_the_total_is_read(priced, ozon):
    imported(ozon, 1, 49_000, 5000), ozon.sell(2, PHONE, 51_000)
    ozon.in_rows["2"] = TILE
    basket, item = await priced()
    assert (item["total"], basket["complete"]) == (51_000, True)
    assert "winner.duty" not in kinds(basket["warnings"])


@pytest.mark.parametrize("card", [{"in_stock": False}, {"condition": "used"}, {"min_order": 2}, {"delivery_fee": 4500}])
async def test_whatever_else_the_card_says_counts(priced, ozon, card):
    imported(ozon, 1, 49_000, 5000), ozon.sell(2, PHONE, 50_000, **card)
    ozon.in_rows["2"] = dict.fromkeys(card)
    assert (await priced())[1]["total"] == 54_000


async def test_the_single_shops_total_is_confirmed_too(start, wb, ozon):
    wb.sell(1, PHONE, 45_000), imported(ozon, 1, 49_000, 5000), imported(ozon, 2, 50_000, 5200)
    ozon.sell(3, "Мышь Logitech G102", 1000)
    ozon.sell(4, "Видеокарта GeForce RTX 5070", 50_000)
    basket = await (await start()).call("compare_basket", items=[QUERY, "logitech g102", "rtx 5070"])
    assert basket["single"]["total"] == 105_000


async def test_reading_is_bounded_and_what_is_left_is_named(priced, ozon):
    for number in range(20):
        imported(ozon, number, 49_000 + number, 5000)
    basket, item = await priced()
    assert (item["total"], basket["complete"], len(ozon.asked)) == (54_000, False, 1 + 5)
    assert notice_of(basket["warnings"][-1]).params == {"count": 15, "price": 49_005, "shop": "Ozon"}


@pytest.mark.parametrize(("answers", "total", "note"), [(1, 49_000, "unconfirmed"), (2, 54_000, None)])
async def test_a_shop_that_refuses_midway_is_left_alone(priced, ozon, answers, total, note):
    imported(ozon, 1, 49_000, 5000), imported(ozon, 2, 50_000, 5200), imported(ozon, 3, 50_500, 5200)
    ozon.refuses_after = answers
    basket, item = await priced()
    assert (item["total"], basket["complete"], len(ozon.asked)) == (total, False, answers + 1)
    assert (kind(item["note"]) if "note" in item else None) == note


async def test_a_link_is_not_swapped_for_another_memory_size(priced, wb, ozon):
    link = wb.sell(1, "Смартфон Apple iPhone 16", 70_000)
    ozon.sell(1, PHONE, 60_000)
    basket, item = await priced(link)
    assert (item["url"], kind(basket["warnings"][-1])) == (link, "link.unlike")
    ozon.sell(2, "Смартфон Apple iPhone 16", 65_000)
    assert (await priced(link))[1]["total"] == 65_000
