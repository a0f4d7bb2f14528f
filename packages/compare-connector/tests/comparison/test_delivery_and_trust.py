from datetime import UTC, datetime

import pytest
from fake_shops import fake_shop

from compare_connector import SOURCE
from mcp_core import drift
from mcp_core.models import Variant
from mcp_core.testing import kind, kinds, notice_of

PHONE, QUERY = "Смартфон Apple iPhone 16 128 ГБ", "iphone 16 128"


def phone(price, days=None, seller=None, **more):
    return PHONE, price, {"delivery_days": days, "seller_rating": seller, "rating": 4.8} | more


def with_card(price):
    return {"conditional_price": price, "price_condition": "card"}


def cards_read(shop):
    return [call[1] for call in shop.calls if call[0] == "card"]


@pytest.fixture
def compare(serve):
    async def run(*shops, query=QUERY, **arguments):
        return await (await serve(SOURCE, *shops)).call("compare_prices", query=query, **arguments)

    return run


async def test_the_fastest_and_the_safest_are_named_with_their_extra_cost_and_cost_no_request(compare):
    wb = fake_shop("wb", phone(60_000, 5, 4.3), phone(62_000, 0, 4.5), phone(63_000, 0, 4.9), phone(64_000, 3, 4.9))
    found = await compare(wb, limit=1)
    assert [(found[name]["id"], found[name]["extra_cost"]) for name in ("fastest", "safest")] == [
        ("2", 2000),
        ("3", 3000),
    ]
    assert (kind(found["safest"]["basis"]), cards_read(wb)) == ("safest.basis", ["1"])


@pytest.mark.parametrize(
    "rival",
    [
        phone(61_000, 2, 4.8),
        phone(61_000, 3, 5.0, review_count=1),
        phone(61_000),
        phone(61_000, 3, 5.0, rating=None),
        phone(61_000, 1, 5.0, in_stock=False),
    ],
)
async def test_an_offer_that_is_not_known_to_be_better_is_not_named(compare, rival):
    found = await compare(fake_shop("wb", phone(60_000, 2, 4.8), rival))
    assert not {"fastest", "safest"} & found.keys()


async def test_a_chain_that_rates_no_sellers_is_not_called_less_safe(compare):
    assert "safest" not in await compare(fake_shop("dns", phone(60_000)), fake_shop("wb", phone(61_000, 2, 4.9)))


async def test_no_extra_cost_is_worked_out_from_a_conditional_price(compare):
    found = await compare(fake_shop("wb", phone(60_000, 5)), fake_shop("ozon", phone(None, 1, **with_card(65_000))))
    assert (found["fastest"]["conditional_price"], "extra_cost" in found["fastest"]) == (65_000, False)


@pytest.mark.parametrize(
    ("limits", "doubt"),
    [({"max_delivery_days": 0}, "filter.no_delivery"), ({"min_seller_rating": 4.7}, "filter.no_seller_rating")],
)
async def test_an_unknown_value_neither_passes_nor_is_dropped_in_silence(compare, limits, doubt):
    dns = fake_shop("dns", phone(59_000), phone(59_500), phone(70_000))
    found = await compare(fake_shop("wb", phone(58_000, 1, 4.6), phone(61_000, 0, 4.7)), dns, **limits)
    assert found["cheapest"]["price"] == 61_000
    assert [(row["price"], kind(row["reason"])) for row in found["unstated"]] == [(59_000, doubt), (59_500, doubt)]
    [warning] = map(notice_of, found["warnings"])
    assert (warning.kind, warning.params["count"]) == ("unstated_offers", 2)
    assert {group["verdict"]: group["count"] for group in found["excluded"]} == {"filtered": 1, "unstated": 3}
    assert cards_read(dns) == ["1"]


async def test_cards_are_read_for_a_sellers_rating_that_the_rows_lack(compare):
    cards = {"1": {"seller_rating": 4.1}, "2": {"seller_rating": 4.9}}
    found = await compare(fake_shop("ozon", phone(60_000), phone(61_000), cards=cards), min_seller_rating=4.5)
    assert (found["cheapest"]["id"], found["warnings"]) == ("2", [])


async def test_a_basket_says_the_doubt_too(serve):
    tools = await serve(SOURCE, fake_shop("wb", phone(58_000), phone(61_000, 1)))
    basket = await tools.call("compare_basket", items=[QUERY], max_delivery_days=2)
    assert (basket["split"]["total"], "unstated_offers" in kinds(basket["warnings"])) == (61_000, True)


@pytest.mark.parametrize(("price", "days"), [(61_000, 1), (60_000, None)])
async def test_a_rows_delivery_does_not_pass_to_another_sellers_card(compare, price, days):
    card = {"price": price, "seller": "Other", "delivery_days": None}
    found = await compare(fake_shop("yandex", phone(61_000, 1), cards={"1": card}))
    assert found["cheapest"].get("delivery_days") == days


async def test_over_the_budget_is_said_with_the_price_and_the_perk_that_would_fit(compare):
    wb = fake_shop("wb", phone(62_900), phone(65_000), phone(62_100, rating=3.0))
    ozon = fake_shop("ozon", phone(64_990, **with_card(61_890)))
    found = await compare(wb, ozon, price_max=62_000, min_rating=4)
    dear, perk, filtered = map(notice_of, found["why_none"])
    assert (dear.kind, dear.params["count"], dear.params["price"]) == ("none.dear", 3, 62_900)
    assert (perk.params["price"], perk.params["perk"], filtered.kind) == (61_890, "ozon_card", "none.filtered")
    assert found["best_conditional"]["conditional_price"] == 61_890


@pytest.mark.parametrize(
    ("rows", "limits", "cause"),
    [
        ([], {}, "none.nothing"),
        ([("Чехол для iPhone 16", 300)], {}, "none.unrelated"),
        ([("Смартфон Apple iPhone 16 256 ГБ", 70_000)], {}, "none.variants"),
        ([phone(50_000, condition="used")], {}, "none.used"),
        ([phone(60_000, in_stock=False)], {}, "none.sold_out"),
        ([phone(None, **with_card(60_000))], {}, "none.conditional"),
        ([phone(60_000)], {"price_min": 61_000}, "none.cheap"),
        ([phone(60_000, 9)], {"max_delivery_days": 2}, "none.filtered"),
        ([phone(60_000)], {"max_delivery_days": 2}, "none.unstated"),
        ([phone(60_000)], {"rank_by": "unit_price"}, "none.no_quantity"),
    ],
)
async def test_no_winner_comes_with_its_true_cause(compare, rows, limits, cause):
    assert kinds((await compare(fake_shop("wb", *rows), **limits))["why_none"]) == [cause]


async def test_a_failure_is_never_given_as_nothing_found(compare):
    assert kinds((await compare(fake_shop("wb", error=drift("Changed."))))["why_none"]) == ["none.incomplete"]


async def test_the_result_tells_of_a_shop_read_in_part_of_cities_and_of_the_time(compare):
    ozon = fake_shop("ozon", phone(None, **with_card(59_000)), cards={"1": drift("Changed.")}, region="Казань")
    found = await compare(fake_shop("wb", phone(60_000)), ozon)
    assert ([outcome.get("partial") for outcome in found["sources"]], found["regions_differ"]) == ([None, True], True)
    assert abs(datetime.now(UTC) - datetime.fromisoformat(found["read_at"])).total_seconds() < 60


async def test_a_listing_whose_variants_may_be_other_goods_is_asked_about(compare):
    variants = [Variant(title="Bag", price=40_000), Variant(title="Phone", price=60_000)]
    card = {"variants": variants, "chosen": variants[0]}
    found = await compare(fake_shop("ali", phone(40_000), cards={"1": card}, mixed_variants=True))
    assert (found["cheapest"], kind(found["unsure"][0]["question"])) == (None, "question.variant")


async def test_rows_that_are_final_need_no_card(compare):
    shop = fake_shop("mvideo", phone(60_000), rows_are_final=True)
    assert ((await compare(shop))["warnings"], cards_read(shop)) == ([], [])


async def test_the_terminal_shows_the_terms_the_alternatives_and_the_cause(command, wb):
    wb.sell(1, PHONE, 60_000, delivery_days=5, seller_rating=4.3, sponsored=True)
    wb.sell(2, PHONE, 62_000, delivery_days=1, seller_rating=4.9, original=True, rating=4.8)
    _, output = await command("compare", QUERY)
    assert "delivery in 5 days, seller rated 4.3, advert" in output
    assert "Fastest: 62 000 ₽ (+2 000 ₽)" in output
    assert "delivery tomorrow, seller rated 4.9, marked as original" in output
    assert "more than 50 000 ₽: from 60 000 ₽" in (await command("compare", QUERY, "--price-max", 50_000))[1]


async def test_ranked_by_unit_price_that_figure_leads_even_with_one_row(command, wb):
    wb.sell(1, "Кофе Lavazza Oro 250 г", 600)
    wb.sell(2, "Кофе Lavazza Oro 2 кг", 3600)
    _, output = await command("compare", "кофе lavazza oro", "--rank-by", "unit_price", "--limit", 1)
    assert "1 800 ₽/kg (3 600 ₽)" in output.splitlines()[0]


async def test_the_lowest_price_over_the_budget_is_not_overstated(compare):
    ozon = fake_shop("ozon", phone(None, **with_card(63_000)))
    [dear] = (await compare(fake_shop("wb", phone(70_000)), ozon, price_max=62_000))["why_none"]
    assert notice_of(dear).params["price"] == 63_000
