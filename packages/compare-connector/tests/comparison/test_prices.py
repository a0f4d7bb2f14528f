import json
import time

import pytest
from fake_shops import fake_shop

from compare_connector import SOURCE
from mcp_core import Reason, RynokError, drift
from mcp_core.errors import SettingsError
from mcp_core.notices import quoted
from mcp_core.testing import kind, kinds, notice_of

PHONE = "Смартфон Apple iPhone 16 128 ГБ"
QUERY = "iphone 16 128"
BLOCKED = RynokError("transport_down", "Refused.", reason=Reason.BLOCKED)


def with_card(price):
    return {"conditional_price": price, "price_condition": "card"}


@pytest.fixture
def compare(serve):
    async def run(*shops, query=QUERY, **arguments):
        return await (await serve(SOURCE, *shops)).call("compare_prices", query=query, **arguments)

    return run


def place(offer):
    return offer["source"], offer.get("price")


async def test_only_the_product_itself_on_sale_in_roubles_can_win(serve, era):
    wb = fake_shop(
        "wb",
        ("Чехол для iPhone 16", 300),
        ("Смартфон Apple iPhone 16 Pro 128 ГБ", 59_000),
        (PHONE, 55_000, {"condition": "used"}),
        (PHONE, 56_000, {"in_stock": False}),
        (PHONE, None, {"unpriced": "negotiable"}),
        (PHONE, 64_000, with_card(60_000)),
    )
    yandex, taobao = fake_shop("yandex", (PHONE, 63_000)), fake_shop("taobao", (PHONE, 5000), currency="CNY")
    found = await (await serve(SOURCE, wb, yandex, taobao, mode=era)).call("compare_prices", query=QUERY)
    assert [place(offer) for offer in [found["cheapest"], *found["items"]]] == [("yandex", 63_000)] * 2 + [
        ("wb", 64_000)
    ]
    assert found["best_conditional"]["conditional_price"] == 60_000
    assert [(offer["price"], offer["currency"]) for offer in found["other_currency"]] == [(5000, "CNY")]
    assert {group["verdict"]: group["count"] for group in found["excluded"]} == dict.fromkeys(
        ["accessory", "variant", "used", "sold_out", "unpriced"], 1
    )
    assert (found["complete"], found["warnings"]) == (True, [])


async def test_a_failed_or_slow_source_is_named_and_holds_nobody_up(compare, monkeypatch):
    monkeypatch.setenv("COMPARE_SOURCE_TIMEOUT", "0.5")
    started = time.monotonic()
    found = await compare(fake_shop("wb", (PHONE, 9)), fake_shop("dns", error=BLOCKED), fake_shop("ozon", delay=30))
    assert time.monotonic() - started < 5
    assert (found["complete"], found["cheapest"]["source"]) == (False, "wb")
    assert [outcome.get("error", {}).get("code") for outcome in found["sources"]] == [None, "transport_down", "timeout"]
    assert notice_of(found["warnings"][0]).params == {"shops": ("Dns", "Ozon")}


async def test_when_every_source_fails_that_is_not_nothing_found(compare):
    found = await compare(fake_shop("wb", error=BLOCKED))
    assert (found["cheapest"], found["complete"]) == (None, False)
    assert kinds(found["warnings"]) == ["no_answers"]


async def test_cards_are_read_only_while_they_could_win(compare):
    tiles = [(PHONE, None, with_card(price)) for price in (60_000, 61_000, 62_000, 70_000)]
    ozon = fake_shop("ozon", *tiles, cards={"1": {"price": 66_000}, "2": drift("Changed."), "3": {"price": 63_000}})
    found = await compare(ozon)
    assert (found["cheapest"]["id"], found["cheapest"]["price"]) == ("3", 63_000)
    assert [call[1] for call in ozon.calls if call[0] == "card"] == ["1", "2", "3"]
    [unread] = map(notice_of, found["warnings"])
    assert (unread.kind, unread.params) == ("unread_offers", {"count": 1, "price": 61_000, "shop": "Ozon"})


async def test_a_conditional_price_never_wins_unless_the_shopper_has_the_perk(compare, monkeypatch):
    def shops():
        return fake_shop("ozon", (PHONE, None, with_card(60_000)), cards={"1": BLOCKED}), fake_shop(
            "wb", (PHONE, 64_000)
        )

    assert (await compare(*shops()))["cheapest"]["source"] == "wb"
    monkeypatch.setenv("RYNOK_PERKS", "Ozon_Card, wb_wallet")
    mine = (await compare(*shops()))["cheapest"]
    assert (mine["source"], mine["my_price"], "price" in mine) == ("ozon", 60_000, False)
    assert (await compare(*shops(), perks=[]))["cheapest"]["source"] == "wb"
    assert (await compare(*shops(), perks=["yandex_pay"]))["cheapest"]["source"] == "wb"


async def test_an_unknown_perk_stops_start_up(serve, monkeypatch):
    monkeypatch.setenv("RYNOK_PERKS", "gold")
    with pytest.raises(SettingsError, match=r"^RYNOK_PERKS"):
        await serve(SOURCE)


@pytest.mark.parametrize("card", [{"in_stock": False, "price": None}, {"price": 70_000}, {"condition": "used"}])
async def test_the_card_overrules_the_row(compare, card):
    found = await compare(fake_shop("wb", (PHONE, 60_000), (PHONE, 65_000), cards={"1": card}))
    assert found["cheapest"]["price"] == 65_000


async def test_a_beaten_source_goes_on_when_the_leaders_card_undoes_its_lead(compare):
    leader = fake_shop("wb", (PHONE, 55_000), cards={"1": {"in_stock": False, "price": None}}, card_delay=0.2)
    tiles = [(PHONE, None, with_card(price)) for price in (60_000, 61_000)]
    ozon = fake_shop("ozon", *tiles, cards={"1": {"price": 66_000}, "2": {"price": 61_600}})
    assert (await compare(leader, ozon))["cheapest"]["price"] == 61_600


async def test_a_fast_source_waits_to_learn_the_usual_price(compare):
    fast = fake_shop("wb", ("Смартфон Apple iPhone 15 128 ГБ", 50_000), hidden=[(PHONE, 58_000)])
    assert (await compare(fast, fake_shop("dns", (PHONE, 65_000), delay=0.2)))["cheapest"]["price"] == 58_000


@pytest.mark.parametrize(
    "more", [{"hidden": [(PHONE, 58_000)], "delay": 0.6}, {"card_delay": 30}, {"cards": {"1": BLOCKED}}]
)
async def test_a_source_that_was_not_read_in_full_makes_the_answer_incomplete(compare, monkeypatch, more):
    monkeypatch.setenv("COMPARE_SOURCE_TIMEOUT", "1")
    found = await compare(fake_shop("wb", (PHONE, 65_000), **more), fake_shop("dns", (PHONE, 70_000)))
    assert (found["cheapest"]["price"], found["complete"]) == (65_000, False)
    assert [outcome.get("cut_short") for outcome in found["sources"]] == [True, None]
    assert kind(found["warnings"][0]) == "cut_short"


async def test_a_price_ceiling_does_not_hide_the_offers_that_expose_a_copy(compare):
    rows = [("Наушники Apple AirPods Pro 2", price) for price in (18_990, 19_500, 20_100, 1890, 2100)]
    assert (await compare(fake_shop("wb", *rows), query="airpods pro 2", price_max=18_000))["cheapest"] is None


async def test_a_ceiling_far_under_the_popular_rows_is_searched_for(compare):
    wb = fake_shop("wb", ("Ноутбук игровой", 90_000), hidden=[("Ноутбук для учебы", 25_000)])
    assert (await compare(wb, query="ноутбук", price_max=30_000))["cheapest"]["price"] == 25_000


async def test_a_colour_that_the_site_states_apart_counts(compare):
    wb = fake_shop("wb", (PHONE, 60_000, {"colour": "белый"}), (PHONE, 61_000, {"colour": "черный"}))
    assert (await compare(wb, query=f"{QUERY} черный"))["cheapest"]["price"] == 61_000


async def test_a_perk_whose_price_is_unknown_is_named(compare):
    assert kinds((await compare(fake_shop("wb", (PHONE, 60_000)), perks="wb_wallet"))["warnings"]) == ["no_perk_price"]


@pytest.mark.parametrize(
    ("specs", "price", "saving"),
    [
        ({"Встроенная память, ГБ": "512"}, 88_000, 2000),
        ({"Объем встроенной памяти (Гб)": "512 ГБ"}, 88_000, 2000),
        ({}, 60_000, None),
    ],
)
async def test_a_link_is_not_undercut_by_a_smaller_model(compare, specs, price, saving):
    wb = fake_shop("wb", ("Смартфон iPhone 16", 90_000), cards={"1": {"specs": specs}})
    dns = fake_shop("dns", (PHONE, 60_000), (PHONE.replace("128", "512"), 88_000))
    found = await compare(wb, dns, query="wb.test/1")
    assert (found["cheapest"]["price"], found.get("saving")) == (price, saving)
    assert ("link.may_differ" in kinds(found["warnings"])) == (saving is None)


async def test_a_second_search_finds_what_popular_rows_or_accessories_hid(compare):
    wb = fake_shop("wb", (PHONE, 70_000), hidden=[(PHONE, 61_000)])
    assert (await compare(wb))["cheapest"]["price"] == 61_000
    assert ("search", "price_asc", 35_000) in wb.calls

    crowded = fake_shop("wb", ("Чехол для iPhone 16", 300), hidden=[(PHONE, 61_000)])
    assert (await compare(crowded))["cheapest"]["price"] == 61_000


@pytest.mark.parametrize(
    ("filters", "price"),
    [
        ({}, 60_000),
        ({"price_min": 60_500}, 61_000),
        ({"price_max": 59_000}, None),
        ({"min_rating": 4.5}, 62_000),
        ({"min_reviews": 50}, 63_000),
        ({"exclude": ["ЧЁРН"]}, 61_000),
        ({"condition": "any"}, 50_000),
        ({"condition": "used", "price_min": 55_000}, None),
    ],
)
async def test_filters(compare, filters, price):
    wb = fake_shop(
        "wb",
        (f"{PHONE} восстановленный", 50_000),
        (f"{PHONE} черный", 60_000),
        (PHONE, 61_000, {"rating": 4.0}),
        (PHONE, 62_000, {"rating": 4.9, "review_count": 3}),
        (PHONE, 63_000, {"rating": 4.9, "review_count": 80}),
    )
    assert ((await compare(wb, **filters))["cheapest"] or {}).get("price") == price


async def test_unit_prices_rank_only_on_request_and_only_in_one_unit(compare):
    def shop():
        coffee = "Кофе Lavazza Oro"
        return fake_shop("wb", (f"{coffee} 250 г", 700), (f"{coffee} 3 шт по 400 г", 2400), (coffee, 650))

    assert (await compare(shop(), query="кофе lavazza oro"))["cheapest"]["price"] == 650
    found = await compare(shop(), query="кофе lavazza oro", rank_by="unit_price")
    assert [(offer["unit_price"], offer["unit"]) for offer in found["items"]] == [(2000, "kg"), (2800, "kg")]
    assert found["excluded"][0]["verdict"] == "no_quantity"


async def test_a_link_finds_the_same_product_elsewhere(compare):
    wb = fake_shop("wb", (f"{PHONE} черный", 66_000))
    yandex = fake_shop("yandex", ("Apple iPhone 16 128GB Black", 63_000), ("Apple iPhone 15 128GB Black", 52_000))
    found = await compare(wb, yandex, query=" WB.test/1 ", sources=["yandex"])
    assert (place(found["cheapest"]), place(found["linked"]), found["saving"]) == (
        ("yandex", 63_000),
        ("wb", 66_000),
        3000,
    )


async def test_an_open_query_gives_the_cheapest_of_each_variant(compare):
    big = PHONE.replace("128", "256")
    found = await compare(fake_shop("wb", (big, 75_000), (big, 73_000), (PHONE, 64_000)), query="iphone 16")
    assert [(row["variant"], row["price"]) for row in found["by_variant"]] == [("128 GB", 64_000), ("256 GB", 73_000)]


async def test_with_no_match_the_nearest_variants_are_shown(compare):
    found = await compare(fake_shop("wb", (PHONE, 64_000), ("Чехол для iPhone 16", 300)), query="iphone 16 512")
    assert found["cheapest"] is None
    assert [(row["price"], "512" in row["reason"]) for row in found["nearest"]] == [(64_000, True)]


@pytest.mark.parametrize(
    ("about", "said"),
    [
        ({}, "winner.suspect"),
        ({"rating": 5, "customs_duty": 8000}, "winner.duty"),
        ({"rating": 5, "cross_border": True}, "winner.abroad"),
        ({"rating": 5, "note": "Collect in a shop only."}, "quoted"),
        ({"rating": 5, "min_order": 10}, "winner.minimum"),
        ({"rating": 5, "delivery_fee": 500}, "winner.delivery"),
    ],
)
async def test_warnings_about_the_winner(compare, about, said):
    found = await compare(fake_shop("wb", (PHONE, 49_000, about), (PHONE, 64_000), (PHONE, 65_000)))
    assert kinds(found["warnings"]) == [said]


async def test_a_source_that_cannot_take_the_city_says_so(compare):
    found = await compare(fake_shop("ozon", (PHONE, 64_000)), fake_shop("dns"), city="спб")
    assert kinds(found["sources"][1]["warnings"]) == ["other_region"]
    [warning] = map(notice_of, found["warnings"])
    assert (warning.subject, warning.params) == ("Ozon", {"region": "Москва", "city": "Санкт-Петербург"})


async def test_some_sources_are_asked_only_when_named(serve):
    tools = await serve(
        SOURCE, fake_shop("wb"), fake_shop("avito", (PHONE, 64_000), only_when_named=quoted("Mostly used."))
    )
    assert [outcome["source"] for outcome in (await tools.call("compare_prices", query=QUERY))["sources"]] == ["wb"]
    assert "Avito: Mostly used." in (await tools.call("compare_prices", query=QUERY, sources="WB, avito"))["warnings"]
    assert [row["asked_by_default"] for row in (await tools.call("compare_sources"))["items"]] == [True, False]


@pytest.mark.parametrize("language", ["sealed", "russian"])
async def test_the_default_result_stays_under_8_kb_and_all_can_be_shown(compare, request, language):
    request.getfixturevalue(language)

    def shops():
        tail, photo = " глобальная версия с гарантией" * 5, {"image": "https://img.test/" + "x" * 90}
        titles = [f"Смартфон Apple iPhone 16 {size} ГБ{tail}" for size in (128, 256, 512)]
        titles += [f"Чехол для iPhone 16{tail}", f"Смартфон Apple iPhone 15{tail}", f"{PHONE} копия{tail}"]
        rows = [(titles[n % 6], 60_000 + n, photo) for n in range(60)]
        return [fake_shop(f"shop{n}", *rows, error=BLOCKED if n > 5 else None) for n in range(8)]

    found = await compare(*shops(), query="iphone 16")
    assert len(json.dumps(found, ensure_ascii=False, separators=(",", ":")).encode()) < 8000
    everything = await compare(*shops(), query="iphone 16", show_excluded=True)
    assert sum(len(group["items"]) for group in everything["excluded"]) + everything["matches"] == 360


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"query": ""}, "query"),
        ({"query": "я" * 301}, "query"),
        ({"query": "https://elsewhere.test/item/1"}, "query"),
        ({"query": QUERY, "sources": ["ebay"]}, "sources"),
        ({"query": QUERY, "price_min": 5, "price_max": 4}, "price_min"),
    ],
)
async def test_bad_input(serve, arguments, named):
    wb = fake_shop("wb")
    error = await (await serve(SOURCE, wb)).error("compare_prices", **arguments)
    assert (error["code"], error["message"].split(":")[0], wb.calls) == ("bad_request", named, [])


async def test_compare_offers_keeps_the_order_and_needs_no_shop(serve):
    offers = [
        {"source": "a", "title": "Чехол для iPhone 16", "price": 300},
        {"source": "b", "title": "Смартфон iPhone 16 256 ГБ", "brand": "Apple", "price": 70_000},
        {"source": "c", "title": f"{PHONE}  ", "price": "64000"},
        {"source": "d", "title": PHONE},
    ]
    tools = await serve(SOURCE)
    judged = await tools.call("compare_offers", query=QUERY, offers=json.dumps(offers))
    assert [item["verdict"] for item in judged["items"]] == ["accessory", "variant", "match", "match"]
    assert (judged["cheapest"]["title"], judged["cheapest"]["price"]) == (f"{PHONE}  ", 64_000)
    assert await tools.call("compare_offers", query=QUERY, offers=[]) == {"cheapest": None, "unsure": [], "items": []}
    assert (await tools.error("compare_offers", query=QUERY, offers=offers * 1000))["code"] == "bad_request"
