"""A link to any shop, wherever a product's link is taken."""

import json

import pytest

from compare_connector import SOURCE
from mcp_core.models import Identity
from mcp_core.runtime.registry import discover
from mcp_core.testing import kinds_in
from mcp_core.transport.scripted import Reply

KETTLE, IRON = "Чайник Bosch TWK7808", "Утюг Philips GC4909"
LINK = "https://lavka.test/chaynik"


@pytest.fixture
def sell(sites):
    def put(pattern, name, price, currency="RUB", stock="InStock", **codes):
        offer = {"price": price, "priceCurrency": currency, "availability": stock}
        item = {"@type": "Product", "name": name, "offers": offer, **codes}
        sites.on(pattern, f'<script type="application/ld+json">{json.dumps(item)}</script><h1>{name}</h1>')

    return put


@pytest.fixture
async def tools(serve, wb, monkeypatch):
    monkeypatch.setenv("READ_ALLOW_HOSTS", "lavka.test,larek.test")
    monkeypatch.setenv("SHOP_CACHE_TTL", "0")
    return await serve(SOURCE, wb.source, *discover("shop".__eq__).sources)


async def test_a_comparison_ranks_the_linked_offer_unless_it_is_in_another_currency(tools, wb, sell):
    wb.sell(1, KETTLE, 4000)
    sell("lavka", KETTLE, 5000)
    sell("larek", KETTLE, 50, "USD")
    found = await tools.call("compare_prices", query=LINK)
    assert ([item.get("seller") for item in found["items"]], found["saving"]) == ([None, "lavka.test"], 1000)
    abroad = await tools.call("compare_prices", query="https://larek.test/1")
    assert (abroad["cheapest"]["price"], abroad["linked"]["currency"], "saving" in abroad) == (4000, "USD", False)


@pytest.mark.parametrize(("barcodes", "asked"), [(True, "4600000000008"), (False, "TWK7808-RU")])
async def test_a_shop_where_the_words_find_nothing_is_searched_by_a_code(tools, wb, sell, barcodes, asked):
    wb.source.shop.finds_barcodes = barcodes
    codes = Identity(part_number="TWK7808-RU", barcodes=("4600000000008",))
    wb.sell(1, f"Электрокипятильник Bosch {asked}", 4000, identity=codes)
    sell("lavka", "Кипятильный прибор", 5000, brand="Bosch", gtin13="4600000000008", mpn="TWK7808-RU")
    found = await tools.call("compare_prices", query=LINK)
    assert (wb.asked[1], found["cheapest"]["price"]) == (asked, 4000)


async def test_a_bare_title_is_confirmed_only_by_a_code(tools, wb, sell):
    wb.sell(1, "Ремень Tod's кожаный", 39000, brand="Tod's")
    wb.sell(2, "Ремень Tod's XCM-70100", 41000, brand="Tod's")
    sell("lavka", "Ремень", 43200, brand="Tod's", mpn="XCM70100")
    found = await tools.call("compare_prices", query=LINK)
    assert (found["cheapest"]["price"], [offer["price"] for offer in found["unsure"]]) == (41000, [39000])


async def test_a_basket_never_takes_two_shops_for_one(tools, wb, sell):
    wb.sell(1, KETTLE, 6000)
    sell("lavka", KETTLE, 5000)
    sell("larek", IRON, 3000)
    basket = await tools.call("compare_basket", items=[LINK, "https://larek.test/utyug"])
    single = basket["single"]
    assert basket["split"]["total"] == 8000
    assert (single["source"], single["url"], single["total"], single["missing"]) == (
        "shop",
        "https://larek.test/",
        3000,
        [1],
    )


async def test_a_history_is_one_across_tracking_and_outlives_the_page(tools, sites, sell):
    for price, currency in ((5000, "RUB"), (50, "USD"), (4500, "RUB")):
        sell("lavka", KETTLE, price, currency)
        history = await tools.call("price_history", product=f"{LINK}?id=7&utm_source={price}")
    assert sorted(point["price"] for point in history["items"]) == [4500, 5000]
    sell("id=8", IRON, 3000)
    await tools.call("price_history", product=f"{LINK}?id=8")
    sites.on("lavka", Reply(status=404))
    past = await tools.call("price_history", product=f"{LINK}?id=8&yclid=1")
    assert [point["price"] for point in past["items"]] == [3000]


async def test_a_watch_reports_a_drop_and_a_restock_but_no_change_of_currency(tools, sell):
    async def reasons():
        return [event["reasons"] for event in (await tools.call("watch_list", check=True))["events"]]

    sell("lavka", KETTLE, 5000, stock="OutOfStock")
    await tools.call("watch_add", product=LINK, drop_percent=10, restock=True)
    sell("lavka", KETTLE, 5000)
    await tools.call("watch_add", product=LINK, target_price=1000)
    assert await reasons() == [["restock"]]
    sell("lavka", KETTLE, 4000)
    assert await reasons() == [["drop_percent"]]
    for price, expected in ((50, []), (40, [["drop_percent"]])):
        sell("lavka", KETTLE, price, "USD")
        assert await reasons() == expected
    refused = await tools.error("watch_add", product=LINK, target_price=2000)
    assert "watch.not_roubles" in kinds_in(refused["message"])


async def test_the_product_that_replaces_a_watched_one_is_no_drop(tools, sites, sell):
    sell("chaynik", KETTLE, 5000)
    await tools.call("watch_add", product=LINK, drop_percent=10, target_price=4000)
    sell("utyug", IRON, 3000)
    sites.on("chaynik", Reply(status=301, headers={"Location": "/utyug"}))
    checked = await tools.call("watch_list", check=True)
    (watch,) = checked["items"]
    assert (checked["events"], watch["status"], "/utyug" in watch["problem"]) == ([], "unsure", True)


async def test_a_short_link_is_watched_and_remembered_as_its_marketplaces_product(tools, sites, wb):
    sites.on("lavka", Reply(status=302, headers={"Location": wb.sell(1, KETTLE, 4000)}))
    (watch,) = (await tools.call("watch_add", product=LINK, drop_percent=10))["items"]
    assert watch["offer"]["source"] == (await tools.call("price_history", product=LINK))["source"] == "wb"


async def test_an_offer_that_does_not_state_what_a_filter_asks_about_is_not_taken_for_none(tools, wb, sell):
    sell("lavka", KETTLE, 5000)
    for product, link in ((LINK, LINK), (KETTLE, wb.sell(1, KETTLE, 4000))):
        (watch,) = (await tools.call("watch_add", product=product, target_price=9000, max_delivery_days=0))["items"]
        assert (watch["status"], link in watch["problem"]) == ("unsure", True)
    (line,) = (await tools.call("compare_basket", items=[KETTLE], min_seller_rating=4))["not_found"]
    assert kinds_in(line["reason"]) == {"basket.unstated"}
