import json
from datetime import datetime, timedelta

import pytest

from mcp_core import RynokError
from mcp_core.models import Identity
from mcp_core.parsing import MOSCOW
from mcp_core.testing import kind, kinds, notice_of
from mcp_core.transport.scripted import Reply
from megamarket_connector import SOURCE

ID = "100000000042"
URL = f"https://megamarket.ru/catalog/details/chaynik-k-700-{ID}/"
GOODS = {"goodsId": ID, "title": "Чайник K-700", "webUrl": URL, "brand": ""}
KETTLES = {"collectionId": "77", "title": "Чайники"}


def offer(seller, price, **more):
    terms = {"finalPrice": price, "oldPrice": 0, "merchantSummaryRating": 0, "availableQuantity": 0}
    return {"merchantId": str(seller), "merchantName": f"Лавка {seller}"} | terms | more


def row(goods_id=ID, price=3000, available=True, **more):
    base = {"isAvailable": available, "rating": 0, "reviewCount": 0, "lastPrice": 9999, "offerCount": 1}
    return base | {"goods": GOODS | {"goodsId": f"{goods_id}_5"}, "favoriteOffer": offer(5, price)} | more


def found(*items, total=None, **more):
    return {"success": True, "items": items, "total": str(len(items) if total is None else total), "limit": "2"} | more


def on_sale(*offers, **more):
    return {"success": True, "isAvailable": True, "offers": offers} | more


def sent(sites, pattern, number=0):
    return json.loads(sites.asked(pattern)[number].body)


@pytest.fixture
async def mega(serve, sites):
    sites.on("address/suggest", {"items": []})
    sites.on("suggest.*Москва", {"items": [{"addressId": "m#1", "regionId": "50", "full": "г Москва"}]})
    sites.on("suggest.*Казань", {"items": [{"addressId": "k#1", "regionId": "16", "full": "Респ Татарстан, г Казань"}]})
    sites.on(r"/catalog/\?q=", "<title>Мегамаркет</title>")
    sites.on("url/parse", {"params": {"collection": {"collectionId": "0"}, "searchText": ""}})
    sites.on("catalog/search", found(row(bonusAmount=600)))
    sites.on("MainInfo", {"success": True, "goods": GOODS | {"attributes": [{"title": "Объём", "value": "1,7"}]}})
    sites.on("productOffers", on_sale(offer(5, 3000, isFavorite=True), offer(6, 2400)))
    return await serve(SOURCE)


async def test_a_row_keeps_bonuses_last_price_and_zeros_out_of_its_price(mega, serve, era):
    result = await (await serve(SOURCE, mode=era)).call("megamarket_search", query="чайник")
    assert result["items"] == [
        {
            "source": "megamarket",
            "id": ID,
            "title": "Чайник K-700",
            "url": URL,
            "price": 3000,
            "currency": "RUB",
            "in_stock": True,
            "seller": "Лавка 5",
            "bonus_up_to": 600,
        }
    ]
    assert result["region"] == "Москва"
    assert kinds(result["warnings"]) == ["megamarket.one_seller"]


async def test_the_four_steps_carry_the_city_the_category_and_the_filters(mega, sites):
    chosen = [{"filterId": "F1", "type": "EXACT_VALUE", "value": "1"}]
    sites.on(r"/catalog/\?q=", Reply("<title>Чайники</title>", url="https://megamarket.ru/catalog/chayniki/"))
    sites.on("url/parse", {"params": {"menuNode": {"collection": KETTLES}, "selectedListingFilters": chosen}})
    result = await mega.call("megamarket_search", query="чайник", city="kazan", price_max=5000, sort="price_asc")
    assert sent(sites, "url/parse")["url"] == "https://megamarket.ru/catalog/chayniki/"
    body = sent(sites, "catalog/search")
    assert (body["collectionId"], body["selectedAssumedCollectionId"], body["searchText"]) == ("77", "77", "чайник")
    assert (body["addressId"], body["auth"]["locationId"], body["sorting"]) == ("k#1", "16", 1)
    assert [(one["type"], one["value"]) for one in body["selectedFilters"]] == [(0, "1"), (2, "5000")]
    assert result["region"] == "Казань"
    assert notice_of(result["warnings"][1]).params == {"name": "Чайники"}


async def test_the_category_is_named_from_the_answer(mega, sites):
    tree = [{"name": "Дом", "childCollections": [{"name": "Термопоты", "isSelected": True}]}]
    sites.on(r"/catalog/\?q=", Reply("<title>Термопоты</title>", url="https://megamarket.ru/catalog/termopoty/"))
    sites.on("url/parse", {"params": {"collection": {"collectionId": "78"}}})
    sites.on("catalog/search", found(row(), collectionSelector={"collections": tree}))
    assert "«Термопоты»" in (await mega.call("megamarket_search", query="термопот"))["warnings"][1]


async def test_an_unknown_city_gets_moscow_and_a_warning(mega, sites):
    card = await mega.call("megamarket_card", product=ID, city="Нигдеевск")
    assert (card["region"], sent(sites, "productOffers")["addressId"]) == ("Москва", "m#1")
    assert "Нигдеевск" in card["warnings"][0]


async def test_paging_uses_the_answers_limit_and_stops_at_sold_out_rows(mega, sites):
    pages = found(row("1"), row("2"), total=90), found(row("3"), row("4", 0, available=False), total=90)
    sites.on("catalog/search", *pages)
    result = await mega.call("megamarket_search", query="чайник")
    assert [item.get("price") for item in result["items"]] == [3000, 3000, 3000, None]
    assert sent(sites, "catalog/search", 1)["offset"] == 2
    assert "next_cursor" not in result
    assert len(sites.asked("suggest")) == len(sites.asked(r"/catalog/\?q=")) == 1


async def test_an_empty_list_is_a_failure_or_comes_with_a_warning(mega, sites):
    sites.on("search.*чайник", found(listingSize=24))
    sites.on("search.*редкость", found())
    assert (await mega.error("megamarket_search", query="чайник"))["code"] == "parser_drift"
    empty = await mega.call("megamarket_search", query="редкость")
    assert empty["items"] == []
    assert kinds(empty["warnings"]) == ["megamarket.maybe_refused"]


@pytest.mark.parametrize(("by_text", "tries"), [(found(), 2), (found(total=40), 1)])
async def test_a_text_that_finds_nothing_is_asked_again_with_its_category(mega, sites, by_text, tries):
    sites.on("url/parse", {"params": {"collection": KETTLES}})
    sites.on('search.*"collectionId": ?null', by_text)
    for query in ("чайник", "чайник белый"):
        assert [item["id"] for item in (await mega.call("megamarket_search", query=query))["items"]] == [ID]
    assert len(sites.asked('search.*"collectionId": ?null')) == tries


async def test_a_text_that_finds_goods_or_has_no_category_is_asked_once(mega, sites):
    sites.on("search.*редкость", found())
    await mega.call("megamarket_search", query="чайник")
    assert not sites.asked("url/parse")
    await mega.call("megamarket_search", query="редкость")
    assert (len(sites.asked("url/parse")), len(sites.asked("catalog/search"))) == (1, 2)


@pytest.mark.parametrize(("ways", "days"), [(["COURIER", "PICKUP"], 2), (["CNC"], None), (["CNC", "COURIER"], None)])
async def test_a_rows_date_counts_only_if_it_is_of_a_delivery(mega, sites, ways, days):
    terms = offer(5, 3000, calculatedDeliveryDate="Послезавтра", deliveryPossibilities=[{"code": way} for way in ways])
    sites.on("catalog/search", found(row(favoriteOffer=terms | {"merchantSummaryRating": 4.6})))
    [item] = (await mega.call("megamarket_search", query="чайник"))["items"]
    assert (item.get("delivery_days"), item["seller_rating"]) == (days, 4.6)


async def test_a_sellers_days_are_those_of_the_earliest_delivery(mega, sites):
    after = {"CNC": 0, "COURIER": 4, "PICKUP": 3}
    ways = [
        {"code": code, "date": (datetime.now(MOSCOW) + timedelta(days)).isoformat()} for code, days in after.items()
    ]
    sites.on("productOffers", on_sale(offer(5, 3000, deliveryPossibilities=ways)))
    assert (await mega.call("megamarket_card", product=ID))["delivery_days"] == 3


async def test_every_request_waits_for_the_gap(mega, sites):
    await mega.call("megamarket_search", query="чайник")
    await mega.call("megamarket_card", product=ID)
    assert [request.follow_up for request in sites.requests] == [False] * 5


async def test_a_query_that_names_one_product_gives_its_row(mega, sites):
    sites.on(r"/catalog/\?q=", Reply("<title>Чайник</title>", url=URL))
    sites.on("url/parse", {"type": "TYPE_PRODUCT_CARD", "params": {"goods": {"goodsId": ID}}})
    items = (await mega.call("megamarket_search", query="K-700"))["items"]
    assert [(item["id"], item["price"]) for item in items] == [(ID, 2400)]


@pytest.mark.parametrize(
    ("answer", "code", "reason"),
    [
        ({"error": "Отключите VPN", "code": 7, "ip": "198.51.100.4"}, "transport_down", "blocked"),
        (Reply("<html>", url="https://megamarket.ru/xpvnsulc/?back=1"), "transport_down", "captcha"),
        ("<html>", "transport_down", "blocked"),
        ({"success": False, "errors": [{"title": "198.51.100.4"}]}, "transport_down", "server_error"),
        ([], "parser_drift", None),
        ({"type": "TYPE_LISTING"}, "parser_drift", None),
    ],
)
async def test_refusals_are_errors_that_quote_nothing(mega, sites, answer, code, reason):
    sites.on("catalog/search", found())
    sites.on("url/parse", answer)
    error = await mega.error("megamarket_search", query="чайник")
    assert (error["code"], error.get("reason")) == (code, reason)
    assert "198.51" not in str(error)


async def test_card_is_the_cheapest_sellers_and_names_the_linked_ones_price(mega):
    card = await mega.call("megamarket_card", product=URL.replace(ID, f"{ID}_5"))
    assert (card["id"], card["price"], card["seller"], card["in_stock"]) == (ID, 2400, "Лавка 6", True)
    assert (card["offer_count"], card["specs"], card["url"]) == (2, {"Объём": "1,7"}, URL)
    assert not {"old_price", "seller_rating", "rating"} & card.keys()
    assert notice_of(card["warnings"][0]).params == {"price": 3000}
    for seller, warnings in ((6, []), (7, ["megamarket.linked_gone"])):
        assert kinds((await mega.call("megamarket_card", product=f"{ID}_{seller}"))["warnings"]) == warnings


async def test_offers_are_sorted_and_hold_no_contacts(mega, sites):
    courier = [{"code": "COURIER", "amount": 300, "date": "2027-01-09T00:00:00+03:00"}]
    dear = offer(5, 3000, bonusAmount=100, bonusAmountFinalPrice=150, deliveryPossibilities=courier)
    cheap = offer(6, 2400, deliveryPossibilities=[{"code": "CNC", "amount": 0}])
    legal = {"name": "ООО Лавка", "inn": "7700000000", "orgn": "1", "phone": "79990000000", "email": "a@example.com"}
    sites.on("productOffers", on_sale(dear, cheap, merchants=[{"id": "5", "legalInfo": legal}]))
    first, second = (await mega.call("megamarket_offers", product=ID))["items"]
    assert (first["id"], first["price"], kind(first["note"])) == (f"{ID}_6", 2400, "megamarket.shop_only")
    assert (second["price"], second["bonus"], second["bonus_up_to"]) == (3000, 100, 150)
    assert (second["delivery_fee"], second["earliest_delivery"], second["inn"]) == (300, "2027-01-09", "7700000000")
    assert "7999" not in str(second)
    assert "example.com" not in str(second)


async def test_offers_outlive_a_failing_card(mega, sites):
    sites.on("MainInfo", {"success": False})
    result = await mega.call("megamarket_offers", product=ID)
    assert len(result["items"]) == 2
    assert kinds(result["warnings"]) == ["megamarket.no_title"]


async def test_a_sold_out_product_has_no_price(mega, sites):
    sites.on("productOffers", on_sale(isAvailable=False))
    card = await mega.call("megamarket_card", product=ID)
    assert (card["in_stock"], card.get("price")) == (False, None)
    assert kinds((await mega.call("megamarket_offers", product=ID))["warnings"]) == ["megamarket.sold_out"]


@pytest.mark.parametrize(
    ("route", "answer", "code"),
    [
        ("productOffers", on_sale(offer(5, 3000), offer(6, None)), "parser_drift"),
        ("productOffers", on_sale(), "parser_drift"),
        ("MainInfo", {"success": True, "goods": GOODS | {"goodsId": "100000000043"}}, "parser_drift"),
        ("MainInfo", {"success": True, "goods": None}, "not_found"),
    ],
)
async def test_card_does_not_guess(mega, sites, route, answer, code):
    sites.on(route, answer)
    assert (await mega.error("megamarket_card", product=ID))["code"] == code


@pytest.mark.parametrize(
    "product",
    [
        int(ID),
        f"{ID}_6",
        f"  {URL}?utm_source=x ",
        URL.upper(),
        f"sbermegamarket.ru/catalog/details/chaynik-600000000001-{ID}_5/otzyvy/#?details_block=prices",
    ],
)
async def test_pasted_links(mega, sites, product):
    await mega.call("megamarket_card", product=product)
    assert sent(sites, "productOffers")["goodsId"] == ID


@pytest.mark.parametrize("tool", ["megamarket_card", "megamarket_offers"])
@pytest.mark.parametrize(
    "product", [URL.replace("megamarket.ru", "example.com"), "megamarket.ru/personal/order/", f"{URL}../../../personal"]
)
async def test_other_links_are_refused_unsent(mega, sites, tool, product):
    assert (await mega.error(tool, product=product))["code"] == "bad_request"
    assert sites.requests == []


async def test_selfcheck_follows_its_first_hit(mega):
    assert [step["status"] for step in (await mega.call("megamarket_selfcheck"))["steps"]] == ["success", "success"]


async def test_the_makers_number_and_the_kind_are_kept_for_the_matcher(mega, sites):
    stated = {"categoryId": "203", "attributes": [{"title": "Артикул производителя", "value": "K700W"}]}
    sites.on("productCardMainInfo", {"success": True, "goods": GOODS | stated})
    card = await mega.runtime.call(SOURCE["megamarket_card"], {"product": ID})
    assert card.identity == Identity(part_number="K700W", category="203")


async def test_a_watchs_search_and_card_ask_for_no_lookup_twice(mega, sites):
    call = mega.runtime.begin().child(live=True, brief=True)
    for _ in range(2):
        await call.invoke(SOURCE["megamarket_search"], query="чайник")
        card = await call.invoke(SOURCE["megamarket_card"], product=ID)
    assert (card.title, card.url, card.price) == ("Чайник K-700", URL, 2400)
    steps = "address/suggest", r"/catalog/\?q=", "MainInfo", "catalog/search", "productOffers"
    assert [len(sites.asked(step)) for step in steps] == [1, 1, 0, 2, 2]


@pytest.mark.parametrize("sellers", [{"success": True, "isAvailable": False}, {"success": True}, {"success": False}])
async def test_a_brief_card_of_a_listed_product_that_is_gone_is_not_found(mega, sites, sellers):
    await mega.call("megamarket_search", query="чайник")
    sites.on("productOffers", sellers)
    sites.on("MainInfo", {"success": True})
    with pytest.raises(RynokError, check=lambda error: error.code == "not_found"):
        await mega.runtime.begin().child(brief=True).invoke(SOURCE["megamarket_card"], product=ID)
