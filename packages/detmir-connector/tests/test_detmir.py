import json

import pytest

from detmir_connector import SOURCE
from detmir_connector.regions import CODES
from mcp_core import Road
from mcp_core.cities import city_name
from mcp_core.models import Identity
from mcp_core.testing import kinds, kinds_in, notice_of
from mcp_core.transport.scripted import Reply

SITE = "https://www.detmir.ru"


def item(number=11, title='Кукла "Маша" \\ ddos-guard', **more):
    return {
        "id": str(number),
        "title": title,
        "price": {"price": 699.5, "currency": "RUB"},
        "old_price": None,
        "isAvailableOnline": True,
        "isAvailableOffline": False,
        "availability": "AVAILABLE",
        "available": {"online": {"warehouse_codes": []}, "offline": {"stores": ["1", "2"]}},
        "rating": 0,
        "review_count": 0,
        "bonus": 7,
        "bank_calculations": {"dolyame": [175]},
        "labels": [{"name": "promocode", "title": "Ещё 20%"}],
    } | more


def results(*items, suggestions=({"type": "brand"},), iso="RU-MOW", **meta):
    state = {
        "region": {"data": {"iso": iso, "region": "Дальний край"}},
        "catalog": {"data": {"items": items, "meta": {"length": len(items), "limit": 36, "offset": 0} | meta}},
        "search": {"suggestions": suggestions},
    }
    literal = json.dumps(json.dumps(state, ensure_ascii=False), ensure_ascii=False)
    return f"<html><script>window.appData = JSON.parse({literal});</script>"


def goods(*items, alias="kukly", length=None):
    return {"items": items, "meta": {"length": length or len(items), "category": {"id": "5", "alias": alias}}}


def branches(numbers, total):
    return {
        "data": [{"id": n, "alias": f"a{n}", "title": "Куклы", "products_count": 3} for n in numbers],
        "meta": {"total": total},
    }


@pytest.fixture
async def detmir(serve):
    return await serve(SOURCE)


async def test_search_asks_the_website_and_only_the_price_is_the_price(serve, sites, era):
    voucher = {"sale": 600, "promoCodeText": "ЗИМА"}
    sites.on("/search/results/", results(item(priceWithBestVoucher=voucher, old_price={"price": 900})))
    found = await (await serve(SOURCE, mode=era)).call("detmir_search", query="кукла маша")
    row = {"source": "detmir", "id": "11", "title": item()["title"], "url": f"{SITE}/product/index/id/11/"}
    row |= {"price": 699.5, "old_price": 900, "conditional_price": 600, "price_condition": "promo_code"}
    row |= {"currency": "RUB", "in_stock": True, "review_count": 0}
    row |= {"available_online": True, "available_offline": False}
    assert notice_of(found["items"][0].pop("note")).params == {"code": "ЗИМА"}
    assert found == {"items": [row], "total": 1, "region": "Москва", "warnings": []}
    assert (sites.requests[0].path, sites.roads) == ("/search/results/", [Road.IMPERSONATE])
    assert "%20" in sites.requests[0].url


@pytest.mark.parametrize(
    ("query", "count"),
    [("видеокарта rtx", 0), ("чехол для пк", 0), ("подставки", 2), ("ёлка", 2), ("4600000000001", 2), ("4600", 0)],
)
async def test_padding_is_not_a_result(detmir, sites, query, count):
    padding = item(1, "Подставка для книг", bar_codes=["4600000000001"]), item(2, "Комод", brands=[{"title": "Елка"}])
    sites.on("/search/", results(*padding, suggestions=[]))
    found = await detmir.call("detmir_search", query=query)
    assert (len(found["items"]), found["total"], bool(found["warnings"])) == (count, count, bool(count))


@pytest.mark.parametrize(
    ("city", "code", "used", "region", "warned"),
    [
        ("спб", "RU-SPE", "RU-SPE", "Санкт-Петербург", False),
        ("Сочи", "RU-KDA", "RU-KDA", "Сочи", False),
        ("Казань", "RU-TA", "RU-MOW", "Москва", True),
        ("Урюпинск", "RU-MOW", "RU-XX", "Дальний край", True),
    ],
)
async def test_search_reports_the_region_that_was_used(detmir, sites, city, code, used, region, warned):
    sites.on("/search/", results(item(), iso=used))
    found = await detmir.call("detmir_search", query="кукла", city=city)
    assert sites.requests[0].cookies == {"geoCityDMIso": code}
    assert (found["region"], bool(found["warnings"])) == (region, warned)


def test_cities_are_spelt_as_they_arrive():
    assert [city_name(city.upper()) for city in CODES] == list(CODES)


async def test_a_later_page_must_echo_its_offset(detmir, sites):
    sites.on("/search/", results(item(1), length=200))
    sites.on("/page/2/", results(item(2), length=200, offset=36))
    found = await detmir.call("detmir_search", query="кукла")
    assert [row["id"] for row in found["items"]] == ["1", "2"]
    assert kinds(found["warnings"]) == ["next_page_failed"]


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (Reply("", 418), "transport_down"),
        ("<html><title>DDoS-Guard</title>", "transport_down"),
        (Reply(results(item()), 404), "parser_drift"),
        (results(length=5), "parser_drift"),
        (results(item(price={"price": 9, "currency": "KZT"})), "parser_drift"),
    ],
)
async def test_a_refusal_or_a_strange_page_is_no_result(detmir, sites, answer, code):
    sites.on("/search/", answer)
    assert (await detmir.error("detmir_search", query="кукла"))["code"] == code
    assert len(sites.requests) == 1


async def test_a_card_has_the_region_inside_its_filter(detmir, sites):
    specs = [{"title": "Возраст", "values": [{"id": "36"}]}, {"title": "Тип", "values": [{"id": "p", "title": "пупс"}]}]
    group = {"products": ["11", "12"], "matrix": [{"values": [{"label": "синяя", "includedProductIds": ["12"]}]}]}
    more = {"description": "<p>Мягкая</p>", "vendor": {"title": "Лавка", "inn": "77"}, "min_order_quantity": 2}
    sites.on("/v2/products/11", {"item": item(attributes=specs, group=group, **more)})
    card = await detmir.call("detmir_card", product=11, city="екб")
    assert [request.params for request in sites.requests] == [{"filter": "withregion:RU-SVE"}]
    assert (card["price"], card["store_count"], card["region"], card["min_order"]) == (699.5, 2, "Екатеринбург", 2)
    assert (card["specs"], card["description"]) == ({"Возраст": "36", "Тип": "пупс"}, "Мягкая")
    assert (card["variants"], card["seller"]) == ([{"id": "11"}, {"id": "12", "title": "синяя"}], "Лавка")


@pytest.mark.parametrize(("offline", "in_stock"), [(True, True), (False, False), (None, None)])
async def test_stock_comes_from_the_two_flags(detmir, sites, offline, in_stock):
    sites.on("/v2/products/", {"item": item(isAvailableOnline=False, isAvailableOffline=offline)})
    card = await detmir.call("detmir_card", product="11")
    assert (card.get("in_stock"), "detmir.only_in_shops" in kinds_in(card.get("note", ""))) == (in_stock, bool(offline))


async def test_shops_in_the_city_come_first_and_empty_ones_are_left_out(detmir, sites):
    def place(address, level, kind="store"):
        return {"store": {"address": address, "type": kind}, "products": [{"slvl": level}], "availability": "all_today"}

    places = [place("Сочи, 1", None), place("Сочи, 2", "LOW", "pos"), *[place("Анапа", "HIGH")] * 30]
    sites.on("/v2/products/", {"item": item()})
    sites.on("/11/delivery.filter=region.iso:RU-KDA", {"stores": [*places, place("Сочи, 3", "LAST")]})
    card = await detmir.call("detmir_card", product="11", city="Сочи", stores=True)
    assert card["stores"][0] == {"address": "Сочи, 3", "stock": "last", "collect_today": True}
    assert (len(card["stores"]), notice_of(*card["warnings"]).params) == (30, {"shown": 30, "total": 31})
    unlisted = await detmir.call("detmir_card", product="11", stores=True)
    assert (unlisted["price"], unlisted.get("stores"), len(unlisted["warnings"])) == (699.5, None, 1)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ({"status": 404}, "not_found"),
        ({"status": 400}, "parser_drift"),
        ({"status": 403}, "transport_down"),
        ({"status": 429}, "rate_limited"),
        ({"status": 500}, "transport_down"),
        ({"item": item(12)}, "parser_drift"),
    ],
)
async def test_an_error_inside_a_200(detmir, sites, answer, code):
    sites.on("/v2/products/", answer)
    assert (await detmir.error("detmir_card", product="11"))["code"] == code


@pytest.mark.parametrize(
    "link",
    [
        f"  {SITE}/product/index/id/11/?utm_source=x ",
        "detmir.ru/product/index/id/11",
        "WWW.DETMIR.RU/PRODUCT/INDEX/ID/11/",
    ],
)
async def test_pasted_product_links(detmir, sites, link):
    sites.on("/v2/products/11", {"item": item()})
    assert (await detmir.call("detmir_card", product=link))["id"] == "11"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("card", {"product": "https://detmir.kz/product/index/id/11/"}),
        ("card", {"product": f"{SITE}/cabinet/orders/"}),
        ("card", {"product": f"{SITE}/product/index/id/11/../../cabinet"}),
        ("category", {"category": "kukly;withregion:RU-SPE"}),
        ("category", {"category": f"{SITE}/catalog/index/name/sortforbrand/brand/7/"}),
        ("categories", {"category": "5;level:2"}),
    ],
)
async def test_bad_links_and_filters_are_refused_before_any_request(detmir, sites, tool, arguments):
    assert (await detmir.error(f"detmir_{tool}", **arguments))["code"] == "bad_request"
    assert not sites.requests


async def test_a_category_pages_by_offset(detmir, sites):
    sites.on("/v4/products", goods(item(1), item(2), length=3), goods(item(3), length=3))
    found = await detmir.call("detmir_category", category=" DETMIR.RU/catalog/index/name/KUKLY/page/2/?a=1", city="Уфа")
    assert ([row["id"] for row in found["items"]], found["total"], found["region"]) == (["1", "2", "3"], 3, "Уфа")
    assert sites.asked(r"filter=categories\[\].alias:kukly;withregion:RU-BA&limit=36&offset=2&")


async def test_the_whole_catalogue_is_not_an_unknown_category(detmir, sites):
    sites.on("/v4/products", goods(item(), alias=None, length=300_000))
    assert (await detmir.error("detmir_category", category="netu"))["code"] == "not_found"


async def test_categories_by_level_id_and_alias(detmir, sites):
    sites.on("level:1;", branches([5], 1))
    sites.on("parent_id:5;", lambda asked: branches([31] if "offset" in asked.params else range(30), 31))
    sites.on("parent_id:6;", branches(range(30), 70))
    sites.on("/v4/products", goods(item()))
    roots = await detmir.call("detmir_categories")
    assert roots["items"] == [{"id": "5", "alias": "a5", "title": "Куклы", "product_count": 3}]
    assert len((await detmir.call("detmir_categories", category="kukly"))["items"]) == 31
    [warning] = (await detmir.call("detmir_categories", category=6))["warnings"]
    assert notice_of(warning).params == {"read": 30, "total": 70}


async def test_the_makers_number_and_barcodes_are_kept_for_the_matcher(detmir, sites):
    kinds_of_goods = [{"name": "Игрушки"}, {"name": "Куклы"}]
    stated = item(article="M-1", bar_codes=["461", "462"], categories_for_data_layer=kinds_of_goods)
    sites.on("/v2/products/11", {"item": stated})
    card = await detmir.runtime.call(SOURCE["detmir_card"], {"product": "11"})
    assert (card.identity, card.barcodes) == (Identity("M-1", ("461", "462"), "Куклы"), "461, 462")


async def test_a_barcode_finds_its_product_so_comparisons_may_ask_by_one(detmir, sites):
    sites.on("/search/", results(item(bar_codes=["4600000000008"]), suggestions=()))
    found = await detmir.call("detmir_search", query="4600000000008")
    assert (len(found["items"]), found["warnings"], SOURCE.shop.finds_barcodes) == (1, [], True)
