import json
from datetime import datetime, timedelta

import pytest

from compare_connector import SOURCE as COMPARE
from mcp_core import Response, Road
from mcp_core.parsing import MOSCOW
from mcp_core.testing import kind, kinds
from mcp_core.transport.scripted import Reply
from mvideo_connector import SOURCE

LINK = "https://www.mvideo.ru/products/400100200"
TITLE = "Чайник Берёза К-17 (BK17-200W)"


def row(number="400100200", price=2500, **more):
    goods = {"productId": number, "name": TITLE, "brandName": "Берёза", "price": {"salePrice": price}}
    return goods | {"status": "available", "soldOut": False, "rating": {"star": 0, "count": 0}} | more


def found(*items, **more):
    return {"success": True, "messages": [], "body": {"items": items, "total": len(items), "cursorId": ""} | more}


def page(shown="2&nbsp;500 ₽", old=None, price=2500, stock="InStock", currency="RUB", **more):
    offer = {"price": price, "priceCurrency": currency, "availability": f"https://schema.org/{stock}"}
    product = {"@type": "Product", "sku": "400100200", "name": TITLE, "brand": {"name": "Берёза"}, "offers": offer}
    steps = [{"name": "Кухня", "item": "/kuhnya-1"}, {"name": "Чайники", "item": "/chainiki-2"}, {"name": TITLE}]
    graph = [{"@type": "BreadcrumbList", "itemListElement": steps}, product | more]
    prices = f'<span class="prices-base">{shown}</span>' if shown else ""
    prices += f'<span class="prices-discount">{old}</span>' if old else ""
    advert = '<span class="prices-base">99 ₽</span><span class="prices-discount">9 999 ₽</span>'
    markup = f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'
    return f"<html>{markup}{advert}<mvid-price-info-block>{prices}</mvid-price-info-block>"


def sent(request):
    return json.loads(request.body)


@pytest.fixture
async def mvideo(serve):
    return await serve(SOURCE)


@pytest.fixture
def rows_of(mvideo, sites):
    async def search(*items):
        sites.on("/bff/products", found(*items))
        return (await mvideo.call("mvideo_search", query="чайник"))["items"]

    return search


async def test_search(mvideo, sites):
    sites.on("/bff/products", found(row(rating={"star": 4.6, "count": 31})))
    result = await mvideo.call("mvideo_search", query="чайник берёза")
    offer = {"source": "mvideo", "id": "400100200", "title": TITLE, "url": LINK, "brand": "Берёза", "price": 2500}
    assert result["items"] == [offer | {"currency": "RUB", "in_stock": True, "rating": 4.6, "review_count": 31}]
    assert (result["total"], result["region"], result["warnings"]) == (1, "Москва", [])
    [request] = sites.requests
    assert sites.roads == [Road.IMPERSONATE]
    assert (sent(request)["query"], sent(request)["cursorId"], sent(request)["filters"]) == ("чайник берёза", "", [])
    assert request.headers["Origin"] == "https://www.mvideo.ru"
    assert request.headers["Referer"].startswith("https://www.mvideo.ru/search?q=%D1%87")


async def test_the_base_price_of_a_row_is_the_old_one_and_bonuses_are_not_money_off(rows_of):
    perks = {"bonusAmount": 150, "badge": {"title": "+500 бонусов"}}
    [offer] = await rows_of(row(**perks) | {"price": {"salePrice": 2500, "basePrice": 77777}})
    assert (offer["price"], offer["old_price"], offer.get("conditional_price")) == (2500, 77777, None)


async def test_one_model_at_two_prices_is_two_offers_without_a_seller(rows_of):
    offers = await rows_of(row("400100200", 2500), row("400100201", 3900))
    assert [(offer["price"], offer.get("seller")) for offer in offers] == [(2500, None), (3900, None)]


async def test_a_third_partys_listing_is_noted(rows_of, mvideo, sites):
    theirs, own = await rows_of(row(name="(МП)Чайник Берёза"), row("400100201"))
    sites.on("/products/400100200", page(name="(МП)Чайник Берёза"))
    card = await mvideo.call("mvideo_card", product=LINK)
    assert (kind(theirs["note"]), kind(card["note"]), own.get("note")) == (*["mvideo.third_party"] * 2, None)


@pytest.mark.parametrize(
    ("state", "in_stock"),
    [({"soldOut": True}, False), ({"isPreorder": True}, False), ({"status": "soon"}, None), ({"soldOut": None}, None)],
)
async def test_stock(rows_of, state, in_stock):
    [offer] = await rows_of(row(availabilityDate="2999-01-01", **state))
    assert (offer.get("in_stock"), offer.get("delivery_days"), offer.get("rating")) == (in_stock, None, None)


@pytest.mark.parametrize(("ahead", "days"), [(0, 0), (3, 3), (-1, None)])
async def test_days_to_the_handover(rows_of, ahead, days):
    [offer] = await rows_of(row(availabilityDate=f"{datetime.now(MOSCOW) + timedelta(ahead):%Y-%m-%d}"))
    assert offer.get("delivery_days") == days


async def test_adverts_are_marked(rows_of):
    offers = await rows_of(row(adType="banner"), row("400100201", adType=""))
    assert [offer.get("sponsored") for offer in offers] == [True, None]


async def test_a_rows_photo_is_on_the_image_host(mvideo, sites):
    sites.on("/bff/products", found(row(images=["photos/1.jpg"]), row("400100201", images=[])))
    result = await mvideo.runtime.call(SOURCE.shop.search, {"query": "чайник"})
    assert [offer.image for offer in result.items] == ["https://img.mvideo.ru/photos/1.jpg", None]


@pytest.mark.parametrize("answer", [Reply(status=204), found()])
async def test_nothing_found(mvideo, sites, answer):
    sites.on("/bff/products", answer)
    result = await mvideo.call("mvideo_search", query="фывапр")
    assert (result["items"], result["total"]) == ([], 0)


@pytest.mark.parametrize(
    "answer",
    [
        found(total=40),
        found(total=None),
        found() | {"success": False},
        found(row() | {"price": {"basePrice": 3000}}),
        found({"name": TITLE}),
    ],
)
async def test_an_answer_that_is_not_understood_is_drift(mvideo, sites, answer):
    sites.on("/bff/products", answer)
    error = await mvideo.error("mvideo_search", query="чайник")
    assert (error["code"], error.get("reason")) == ("parser_drift", None)


@pytest.mark.parametrize("refusal", ["<title>Проверка</title>", Reply(status=302, headers={"Location": "/check"})])
async def test_a_refused_search_goes_through_chrome(mvideo, sites, refusal):
    sites.on("/bff/products", refusal, found(row()))
    assert len((await mvideo.call("mvideo_search", query="чайник"))["items"]) == 1
    assert sites.roads == [Road.IMPERSONATE, Road.BROWSER]


async def test_a_promised_page_that_is_empty_cuts_the_list_short(mvideo, sites):
    sites.on("/bff/products", found(row(), total=200), Reply(status=204))
    result = await mvideo.call("mvideo_search", query="чайник")
    assert (result["total"], result["cut_short"], kinds(result["warnings"])) == (200, True, ["ended_early"])


async def test_pages_go_by_offset(mvideo, sites):
    goods = [row(str(400100200 + place)) for place in range(70)]
    sites.on("/bff/products", found(*goods[:60], total=70, cursorId="60"), found(*goods[60:], total=70))
    first = await mvideo.call("mvideo_search", query="чайник", limit=50)
    rest = await mvideo.call("mvideo_search", query="чайник", limit=50, cursor=first["next_cursor"])
    assert [offer["id"] for offer in first["items"] + rest["items"]] == [each["productId"] for each in goods]
    assert ([sent(request)["cursorId"] for request in sites.requests], rest.get("next_cursor")) == (["", "60"], None)


@pytest.mark.parametrize(
    ("bounds", "value"),
    [({"price_min": 99.5}, "99-"), ({"price_max": 2600.5}, "-2601"), ({"price_min": 1, "price_max": 3000}, "1-3000")],
)
async def test_order_and_range(mvideo, sites, bounds, value):
    sites.on("/bff/products", found(row()))
    await mvideo.call("mvideo_search", query="чайник", sort="price_asc", **bounds)
    asked = sent(sites.requests[0])
    assert (asked["sortBy"], asked["sortDirection"]) == ("price", "asc")
    assert asked["filters"] == [{"id": "price", "valuesId": [value]}]


@pytest.mark.parametrize(
    ("city", "region", "cookie", "warnings"),
    [("спб", "Санкт-Петербург", "CityCZ_1638", []), ("Тверь", "Москва", "CityCZ_975", ["other_region"])],
)
async def test_cities(mvideo, sites, city, region, cookie, warnings):
    sites.on("/bff/products", found(row()))
    sites.on("/products/400100200", page())
    for tool, asked in (("mvideo_search", {"query": "чайник"}), ("mvideo_card", {"product": LINK})):
        result = await mvideo.call(tool, city=city, **asked)
        assert (result["region"], kinds(result["warnings"])) == (region, warnings)
        assert sites.requests[-1].cookies["MVID_CITY_ID"] == cookie


async def test_the_cards_discount_class_holds_the_old_price_and_buyers_are_not_named(mvideo, sites):
    reviews = {
        "review": [{"author": {"name": "Аграфена"}}],
        "aggregateRating": {"ratingValue": "4.5", "reviewCount": 2},
    }
    sites.on("/products/400100200", page(old="3&nbsp;100 ₽", image="https://img.mvideo.ru/1.jpg", **reviews))
    card = await mvideo.runtime.call(SOURCE.shop.card, {"product": "400100200"})
    assert (card.price, card.old_price, card.in_stock, card.rating, card.review_count) == (2500, 3100, True, 4.5, 2)
    assert (card.title, card.brand, card.image, card.warnings) == (TITLE, "Берёза", "https://img.mvideo.ru/1.jpg", [])
    assert card.identity.category == "Чайники"
    assert "Аграфена" not in card.as_json()


@pytest.mark.parametrize(
    ("html", "price", "in_stock", "warnings"),
    [
        (page(price=2300), 2500, True, ["mvideo.two_prices"]),
        (page(shown=None), 2500, True, []),
        (page(shown=None, price=None, stock="OutOfStock"), None, False, []),
    ],
    ids=["stale markup", "markup alone", "sold out"],
)
async def test_the_shown_price_is_held_against_the_markup(mvideo, sites, html, price, in_stock, warnings):
    sites.on("/products/400100200", html)
    card = await mvideo.call("mvideo_card", product=LINK)
    assert (card.get("price"), card["in_stock"], kinds(card["warnings"])) == (price, in_stock, warnings)


async def test_the_page_is_awaited_until_it_shows_a_price_or_is_sold_out(mvideo, sites):
    sites.on("/products/400100200", page())
    await mvideo.call("mvideo_card", product=LINK)
    pages = ("<html>", page(shown=None), page(), page(shown=None, stock="OutOfStock"))
    ready = [sites.requests[0].render.holds(Response(LINK, 200, html.encode())) for html in pages]
    assert ready == [False, False, True, True]


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (Reply("<html>", 404), "not_found"),
        (page(sku="400100999"), "parser_drift"),
        (page(shown=None, currency="KZT"), "parser_drift"),
        ("<title>М.Видео</title>", "parser_drift"),
    ],
    ids=["404", "another product", "another currency", "empty shell"],
)
async def test_a_card_that_cannot_be_read(mvideo, sites, answer, code):
    sites.on("/products/400100200", answer)
    assert (await mvideo.error("mvideo_card", product=LINK))["code"] == code


@pytest.mark.parametrize(
    "product",
    [
        400100200,
        "mvideo.ru/products/400100200/",
        "https://www.mvideo.ru/products/chainik-bereza-170000-400100200?utm_source=x#top",
        "https://m.mvideo.ru/products/chainik-bereza-400100200/reviews",
        f"Смотри: {LINK}.",
    ],
)
async def test_pasted_links(mvideo, sites, product):
    sites.on("/products/400100200", page())
    assert (await mvideo.call("mvideo_card", product=product))["url"] == sites.requests[0].url == LINK


@pytest.mark.parametrize(
    "product", ["1234", "https://www.eldorado.ru/products/400100200", "mvideo.ru/chainiki-400100200", f"{LINK}x"]
)
async def test_other_links_are_refused(mvideo, sites, product):
    assert ((await mvideo.error("mvideo_card", product=product))["code"], sites.requests) == ("bad_request", [])


async def test_the_self_check(mvideo, sites):
    sites.on("/bff/products", found(row()), found(row() | {"price": {"salePriceRub": 2500}}))
    sites.on("/products/400100200", page())
    check = await mvideo.call("mvideo_selfcheck")
    assert [step["status"] for step in check["steps"]] == ["success", "success"]
    assert (await mvideo.call("mvideo_selfcheck"))["status"] == "drift_detected"


async def test_a_comparison_costs_one_search_and_sets_the_loose_finds_aside(serve, sites):
    titles = {61000: "Видеокарта Zotac RTX 5070 Ti", 64000: "Видеокарта Zotac RTX 5070", 500: "Кабель для видеокарты"}
    goods = (row(str(400100000 + price), price, name=name, brandName="Zotac") for price, name in titles.items())
    sites.on("/bff/products", found(*goods))
    result = await (await serve(SOURCE, COMPARE)).call("compare_prices", query="rtx 5070")
    assert (result["cheapest"]["price"], result["complete"], sites.roads) == (64000, True, [Road.IMPERSONATE])
    assert "winner.unconfirmed" not in kinds(result["warnings"])
