import pytest

from mcp_core.testing import kind, kinds
from mcp_core.transport.scripted import Reply
from wb_connector import SOURCE

KNOWN, UNKNOWN = {"registrationDate": "2020-02-03T00:00:00Z"}, {"registrationDate": None, "feedbacksCount": 0}


def item(article, kopecks=50_000, **more):
    row = {"id": article, "name": "Кружка", "brand": "Уют", "supplier": "Лавка", "supplierId": 5}
    return row | {"sizes": [{"price": {"product": kopecks}}]} | more


def shop_of(total, rows=100):
    def page(request):
        start = (int(request.params["page"]) - 1) * 100
        return {"products": [item(n + 1) for n in range(start, min(start + rows, total))], "total": total}

    return page


@pytest.fixture
async def wb(serve):
    return await serve(SOURCE)


async def walk(wb, tool, **arguments):
    pages = [await wb.call(tool, limit=100, **arguments)]
    while cursor := pages[-1].get("next_cursor"):
        pages.append(await wb.call(tool, limit=100, cursor=cursor, **arguments))
    return [row["id"] for page in pages for row in page["items"]], pages[-1]


@pytest.mark.parametrize(
    "seller",
    [
        5,
        "https://www.wildberries.ru/seller/5?sort=popular&page=3",
        "Магазин: WILDBERRIES.RU/SELLER/5/",
        "wildberries.ru/catalog/77/detail.aspx?size=1",
        "https://global.wildberries.ru/product?card=77",
    ],
)
async def test_a_seller_is_named_by_id_link_or_product(wb, sites, seller):
    sites.on("/detail", {"products": [item(77)]})
    sites.on("sellers/v4/catalog.*supplier=5&", {"products": [item(1)], "total": 1})
    sites.on("suppliers/5", KNOWN)
    found = await wb.call("wb_assortment", seller=seller)
    [row] = found["items"]
    assert (found["seller_id"], found["seller"]) == ("5", "Лавка")
    assert (row["seller"], row["brand"], row["price"]) == ("Лавка", "Уют", 500)
    assert (await wb.call("wb_seller", seller=seller))["id"] == "5"


async def test_a_product_without_a_seller_is_drift(wb, sites):
    sites.on("/detail", {"products": [item(77, supplierId=None)]})
    error = await wb.error("wb_seller", seller="wildberries.ru/catalog/77/detail.aspx")
    assert kind(error["message"]) == "wb.seller_unnamed"


@pytest.mark.parametrize("link", ["wildberries.ru/brands/uyut", "https://www.wildberries.ru/brands/Uyut/all?page=2"])
async def test_a_brand_is_asked_by_its_id_and_has_many_sellers(wb, sites, link):
    sites.on("/brands/uyut.json", {"id": 14, "siteId": 24, "name": "Уют"})
    sites.on("brands/v4/catalog.*brand=14&", {"products": [item(1), item(2, supplier="Склад")], "total": 2})
    found = await wb.call("wb_assortment", seller=link)
    assert [row["seller"] for row in found["items"]] == ["Лавка", "Склад"]
    assert (found["seller_id"], found["seller"]) == ("brand:14", "Уют")


@pytest.mark.parametrize("answer", [Reply(status=404), {"id": 0}])
async def test_an_unknown_brand(wb, sites, answer):
    sites.on("/brands/", answer)
    assert (await wb.error("wb_assortment", seller="wildberries.ru/brands/net"))["code"] == "not_found"
    assert not sites.asked("/catalog")


async def test_only_the_rating_record_tells_an_unknown_seller_from_an_empty_shop(wb, sites):
    sites.on("/catalog", {"products": [], "total": 0})
    for number, record in enumerate([KNOWN, UNKNOWN, Reply(status=500)], 1):
        sites.on(f"suppliers/{number}", record)
    empty = await wb.call("wb_assortment", seller=1)
    assert (empty["items"], empty["total"], empty["warnings"]) == ([], 0, [])
    assert (await wb.error("wb_assortment", seller=2))["code"] == "not_found"
    assert (await wb.error("wb_assortment", seller=3))["code"] == "transport_down"


@pytest.mark.parametrize(
    "seller",
    [
        "wildberries.ru/seller/lavka",
        "wildberries.ru/seller/5-lavka",
        "https://shop.example/seller/5",
        "https://shop.example/brands/uyut",
        "wildberries.ru/brands/uyut/../../lk",
        "wildberries.ru/brands/a%3Fb",
        "wildberries.ru/catalog/0/search.aspx?search=1",
        "wildberries.ru/lk/basket",
        "Уют",
    ],
)
async def test_other_links_are_refused_before_any_request(wb, sites, seller):
    error = await wb.error("wb_assortment", seller=seller)
    assert (error["code"], error["message"].split(":")[0], sites.requests) == ("bad_request", "seller", [])


async def test_a_sort_a_range_and_a_city_are_sent_as_in_search(wb, sites):
    sites.on("/catalog", {"products": [item(1, 90_000), item(2, 10_000), item(3, 70_000)], "total": 3})
    found = await wb.call("wb_assortment", seller=5, sort="price_asc", price_min=200, city="спб")
    assert [row["price"] for row in found["items"]] == [700, 900]
    wanted = {"sort": "priceup", "priceU": "20000;99999999900", "dest": "-1198680"}
    assert wanted.items() <= sites.asked("/catalog")[0].params.items()


@pytest.mark.parametrize(("total", "pages"), [(200, 2), (208, 3)])
async def test_a_whole_list_ends_without_a_warning_or_a_spare_request(wb, sites, total, pages):
    sites.on("/catalog", shop_of(total))
    ids, last = await walk(wb, "wb_assortment", seller=5)
    assert (len(set(ids)), len(ids), last["warnings"], len(sites.asked("/catalog"))) == (total, total, [], pages)


@pytest.mark.parametrize(
    ("tool", "arguments", "total", "pages", "warnings"),
    [
        ("wb_assortment", {"seller": 5}, 10_000, 100, []),
        ("wb_assortment", {"seller": 5}, 10_001, 100, ["wb.list_ceiling"]),
        ("wb_search", {"query": "кружка"}, 50_000, 60, ["wb.list_ceiling"]),
    ],
)
async def test_a_list_says_when_it_stops_at_the_sites_last_page(wb, sites, tool, arguments, total, pages, warnings):
    sites.on("/__internal/", shop_of(total, rows=1))
    ids, last = await walk(wb, tool, **arguments)
    assert (len(ids), len(sites.asked("/__internal/")), kinds(last["warnings"])) == (pages, pages, warnings)
    assert last.get("cut_short", False) is bool(warnings)


@pytest.mark.parametrize(("total", "warnings"), [(208, ["ended_early"]), (0, ["ended_early"]), (100, [])])
async def test_an_empty_page_ends_the_list_and_says_if_more_was_counted(wb, sites, total, warnings):
    sites.on("/catalog", shop_of(208), {"products": [], "total": total})
    ids, last = await walk(wb, "wb_assortment", seller=5)
    assert (len(ids), kinds(last["warnings"]), last.get("cut_short", False)) == (100, warnings, bool(warnings))


async def test_pages_are_asked_for_more_slowly_than_the_pace_that_drew_a_429(wb, sites):
    sites.on("/catalog", shop_of(300, rows=1))
    await wb.call("wb_assortment", seller=5)
    gaps = [0 if request.follow_up else SOURCE.gap * request.gaps for request in sites.asked("/catalog")]
    assert (len(gaps), min(gaps) > 40 / 12) == (3, True)


async def test_without_a_total_a_full_page_is_not_the_last(wb, sites):
    sites.on("/catalog", lambda request: {"products": shop_of(130)(request)["products"]})
    assert len((await walk(wb, "wb_assortment", seller=5))[0]) == 130


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (Reply(status=429), "rate_limited"),
        ({"data": {"products": [{"id": 9, "name": "Реклама", "salePriceU": 100}]}}, "transport_down"),
        ("", "parser_drift"),
    ],
)
async def test_a_refusal_on_the_way_is_not_the_end(wb, sites, answer, code):
    sites.on("/catalog", shop_of(300, rows=2), answer)
    first = await wb.call("wb_assortment", seller=5)
    assert (len(first["items"]), kinds(first["warnings"])) == (2, ["next_page_failed"])
    assert (await wb.error("wb_assortment", seller=5, cursor=first["next_cursor"]))["code"] == code
