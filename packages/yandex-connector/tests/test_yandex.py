import html
import json
import time
from datetime import datetime, timedelta

import pytest

from mcp_core import Response, Road
from mcp_core.models import Identity
from mcp_core.parsing import MOSCOW, parse_html
from mcp_core.testing import kinds
from mcp_core.transport.scripted import Reply
from yandex_connector import SOURCE
from yandex_connector.card import read_card
from yandex_connector.page_data import PageData

SITE = "https://market.yandex.ru"
PAY = {"type": "extraDiscount", "subtype": "ya-card"}
BADGE = [{"badgeType": "SIMPLEDiscountTokenType"}]


def patch(**collections):
    return f"<noframes data-apiary=patch>{json.dumps({'collections': collections}, ensure_ascii=False)}</noframes>"


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def zone(name, data, inner=""):
    return f'<div data-zone-data="{html.escape(json.dumps(data))}" data-zone-name={name}>{inner}</div>'


def page(*parts):
    point = {"GLOBAL_DELIVERY_POINT": {"regionName": "Тверь"}}
    noise = '<noframes data-apiary="patch">["price", "SmartCaptcha"]</noframes><noframes data-apiary="patch">"price'
    frame = zone("root", {"ip": "203.0.113.9"}) + noise + "</noframes>" + patch(globalDeliveryPoint=point)
    return "<html>" + frame + "".join(parts) + patch(visibleSearchResult={}, price={"own": {"mainPrice": None}})


def extra(**prices):
    return [{"priceType": kind, "priceValue": value} for kind, value in prices.items()]


def snippet(osku=11, **more):
    data = {"type": "offer", "oskuId": str(osku), "wareId": "w", "title": "Чайник 2>1", "price": 3000}
    data |= {"additionalPrices": extra(yaBank="1900", withDiscount="2000"), "featureBadges": BADGE}
    return zone("productSnippet", data | more, zone("wishlist", {"price": {"value": 0}}))


def results(*parts, **facts):
    return page(patch(visibleSearchResult={"k": {"total": 9, "page": 1, "sortId": "dpop"} | facts}), *parts)


def amount(value, **marks):
    return {"price": {"value": value, "currency": "RUR"}} | marks


def product(**more):
    offer = {"price": 180, "priceCurrency": "RUB", "availability": "https://schema.org/InStock"}
    return linked({"@graph": [{"@type": "Product", "name": "Чайник", "offers": offer} | more]})


def card(*parts, main=PAY, old=("regular", "withoutDiscount"), osku="11", **listed):
    others = [amount({"regular": 250, "withoutDiscount": 300}[kind], type=kind) for kind in old]
    prices = {"advert": {"mainPrice": amount(5)}, "own": {"mainPrice": amount(180, **main), "oldPrices": others}}
    shop = {"own": {"name": "Лавка", "rating": 4.7, "osku": osku}}
    return page(product(**listed), patch(price=prices), patch(shopInfo=shop), *parts)


def review(number, day, **more):
    row = {"rating": 4, "author": {"nickname": "Пётр"}, "descriptor": [{"type": "text", "content": f"{day} мая"}]}
    return patch(reviewV2={str(number): row | more})


@pytest.fixture
async def yandex(serve):
    return await serve(SOURCE)


async def test_search_reads_snippets_but_not_adverts(serve, sites, era):
    facts = {"isAvailable": True, "sponsored": True, "isCrossBorder": "false"}
    facts |= {"rating": {"rating": "4.5", "gradesCount": "6"}, "signals": [{"type": "shop", "title": "Лавка"}]}
    listing = linked({"@type": "Product", "offers": {"@type": "AggregateOffer", "lowPrice": 1}})
    sites.on("/search", results(listing, zone("madvIncut", {}, f"<p>{snippet(5)}</p>"), snippet(**facts)))
    found = await (await serve(SOURCE, mode=era)).call("yandex_search", query="чайник")
    row = {"source": "yandex", "id": "11", "title": "Чайник 2>1", "url": f"{SITE}/card/x/11", "currency": "RUB"}
    row |= {"price": 2000, "conditional_price": 1900, "price_condition": "card", "old_price": 3000}
    row |= {"in_stock": True, "rating": 4.5, "rating_count": 6, "seller": "Лавка", "sponsored": True}
    assert found == {"items": [row], "total": 9, "region": "Тверь", "warnings": []}


@pytest.mark.parametrize(
    ("others", "badges", "price"),
    [
        (extra(yaBank="1900"), [], 3000),
        (extra(yaBank="1900"), BADGE, None),
        (extra(yaBank="1900", withDiscount=None), [], None),
        (extra(yaBank="1900", renamed="2000"), [], None),
    ],
)
async def test_a_snippets_own_price_counts_only_without_any_discount(yandex, sites, others, badges, price):
    sites.on("/search", results(snippet(additionalPrices=others, featureBadges=badges)))
    [row] = (await yandex.call("yandex_search", query="чайник"))["items"]
    assert (row.get("price"), row["conditional_price"], row.get("old_price")) == (price, 1900, None)


@pytest.mark.parametrize(("spans", "days"), [([(2, 7), (3, 4)], 4), ([(0, 0)], 0), ([(-3, -1)], None), ([], None)])
async def test_delivery_is_the_last_day_of_the_fastest_way(yandex, sites, spans, days):
    def day(ahead):
        return f"{datetime.now(MOSCOW) + timedelta(ahead):%Y-%m-%d} 16:15:00"

    ways = [{"dateFrom": day(first), "dateTo": day(last)} for first, last in spans]
    sites.on("/search", results(snippet(availableDelivery=ways, featureBadges=[{"badgeType": "Original"}])))
    [row] = (await yandex.call("yandex_search", query="чайник"))["items"]
    assert (row.get("delivery_days"), row["original"]) == (days, True)


async def test_two_sellers_of_one_product_are_two_rows(yandex, sites):
    cheaper = snippet(wareId="other", additionalPrices=extra(withDiscount="1500"))
    sites.on("/search", results(snippet(), snippet(), cheaper))
    assert [row["price"] for row in (await yandex.call("yandex_search", query="чайник"))["items"]] == [2000, 1500]


async def test_marked_down_and_cross_border_rows_say_so(yandex, sites):
    sites.on("/search", results(snippet(featureBadges=[{"badgeTitle": "Уценка"}], isCrossBorder="true")))
    [row] = (await yandex.call("yandex_search", query="чайник"))["items"]
    assert (row["condition"], row["cross_border"]) == ("used", True)


async def test_the_item_list_alone_gives_pay_prices(yandex, sites):
    item = {"name": "Чайник", "url": f"{SITE}/card/chaynik/11", "offers": {"price": 1900}}
    sites.on("/search", results(linked([{"@type": "ItemList", "itemListElement": [{"item": item}]}])))
    found = await yandex.call("yandex_search", query="чайник")
    assert [(row.get("price"), row["conditional_price"]) for row in found["items"]] == [(None, 1900)]
    assert kinds(found["warnings"]) == ["yandex.only_pay_prices"]


async def test_nothing_found_needs_the_sites_word(yandex, sites):
    sites.on("text=раз", page("Попробуйте сформулировать запрос иначе", snippet()))
    sites.on("text=два", results(snippet(), isEmpty=True))
    sites.on("text=три", results())
    assert (await yandex.call("yandex_search", query="раз"))["items"] == []
    assert (await yandex.call("yandex_search", query="два"))["items"] == []
    assert (await yandex.error("yandex_search", query="три"))["code"] == "parser_drift"


async def test_the_page_and_the_sort_must_be_echoed(yandex, sites):
    first = results(snippet(1), hasNextPage=True)
    sites.on("/search", first, results(snippet(1), snippet(2), page=2, hasNextPage=True), results(snippet(3)))
    found = await yandex.call("yandex_search", query="чайник", sort="price_asc", price_min=10.5, price_max=2000.5)
    assert [row["id"] for row in found["items"]] == ["1", "2"]
    assert kinds(found["warnings"]) == ["yandex.unsorted", "next_page_failed"]
    assert sites.asked(r"text=чайник&how=aprice&pricefrom=10&priceto=2001&page=2")


async def test_a_card_reads_only_its_own_entries(yandex, sites):
    specs = {"own": {"groups": [{"items": [{"name": "Цвет", "value": "белый"}]}]}}
    sites.on("/card/x/11", card(patch(fullSpecsGrouped=specs, badges={"advert": [{"type": "RESALE"}]})))
    found = await yandex.call("yandex_card", product=11)
    assert (found["price"], found["conditional_price"], found["old_price"]) == (250, 180, 300)
    assert (found["in_stock"], found["seller_rating"], found["specs"]) == (True, 4.7, {"Цвет": "белый"})
    assert not {"rating", "condition"} & set(found)
    assert "203.0.113.9" not in str(found)


async def test_a_marked_down_card_of_another_id_says_so(yandex, sites):
    meta = {"own": {"title": "Чайник", "rating": 4.599999904}}
    sites.on("/card/", card(patch(productCardMeta=meta, badges={"own": [{"type": "RESALE"}]}), osku="12"))
    found = await yandex.call("yandex_card", product="11")
    assert (found["id"], found["condition"], found["rating"], len(found["warnings"])) == ("12", "used", 4.6, 1)


@pytest.mark.parametrize(
    ("main", "old", "prices"),
    [
        ({}, ["withoutDiscount"], (180, None)),
        ({}, ["regular"], (250, 180)),
        ({"type": "extraDiscount"}, ["withoutDiscount"], (None, 180)),
        ({"subtype": "ya-card"}, [], (None, 180)),
    ],
)
async def test_the_main_price_is_ordinary_only_when_unmarked(yandex, sites, main, old, prices):
    sites.on("/card/", card(main=main, old=old))
    found = await yandex.call("yandex_card", product="11")
    assert (found.get("price"), found.get("conditional_price")) == prices
    assert bool(found["warnings"]) is (prices[0] is None)


async def test_the_price_breakdown_counts_when_it_repeats_the_pay_price(yandex, sites):
    def details(pay, plain):
        lines = {"Обычная цена": 900, "с картой Пэй": pay, "без\xa0карты": plain}
        prices = [
            {"value": {"content": [{"type": "price", "value": f"{n}.000000"}]}, "subtitle": {"content": [{"value": s}]}}
            for s, n in lines.items()
        ]
        return {"priceDetails": {"prices": prices}}

    sites.on("/card/", card(patch(popup={"advert": details(5, 6), "x": details(180, 240)}), old=[]))
    assert (await yandex.call("yandex_card", product="11"))["price"] == 240


@pytest.mark.parametrize(
    "answer",
    [
        page('<h1>Чайник</h1><script>{"isNotOnSale":true}</script>'),
        page("<h1>Чайник</h1>", zone("notOnSale", {})),
        card(offers=None),
    ],
)
async def test_a_product_not_on_sale_has_no_price(yandex, sites, answer):
    sites.on("/card/", answer)
    found = await yandex.call("yandex_card", product="11")
    assert (found["title"], found["in_stock"]) == ("Чайник", False)
    assert not {"price", "conditional_price"} & set(found)


@pytest.mark.parametrize("tool", ["yandex_card", "yandex_reviews"])
@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (patch(price={}, pageParams={"current": {"pageId": "market:product"}}), "not_found"),
        (Reply("", 404), "not_found"),
        (page(), "parser_drift"),
        (page(product(offers={"@type": "AggregateOffer", "price": 1}, review=[{}])), "parser_drift"),
    ],
)
async def test_a_page_without_the_product(yandex, sites, tool, answer, code):
    sites.on("/card/", answer)
    assert (await yandex.error(tool, product="11"))["code"] == code


@pytest.mark.parametrize(
    "link",
    [
        f"  {SITE}/card/chaynik-2000/11?do-waremd5=abc&utm_source=x ",
        "market.yandex.ru/card/chaynik/11/reviews",
        "HTTPS://MARKET.YANDEX.RU/CARD/CHAYNIK/11",
        f"{SITE}/cc/AbC1",
        f"{SITE}/cc/Old1",
        f"{SITE}/product--chaynik-belyy/7?sku=70",
    ],
)
async def test_pasted_links(yandex, sites, link):
    sites.on("/cc/AbC1", Reply("", 302, {"Location": "/card/chaynik/11?cpc=1"}))
    sites.on("/cc/Old1", Reply("", 302, {"Location": "/product--chaynik-belyy/7?sku=70"}))
    sites.on("text=chaynik belyy", results(snippet(12, modelId="7"), snippet(11, modelId="7", marketSku="70")))
    sites.on("/card/", card())
    assert (await yandex.call("yandex_card", product=link))["id"] == "11"
    assert sites.requests[-1].url == f"{SITE}/card/x/11"
    assert not sites.asked("/product")


async def test_an_old_link_to_a_family_of_goods_is_not_guessed(yandex, sites):
    sites.on("/search", results(snippet(11, modelId="7"), snippet(12, modelId="7")))
    assert (await yandex.error("yandex_card", product=f"{SITE}/product--chaynik/7"))["code"] == "not_found"


@pytest.mark.parametrize(
    "link", ["https://yandex.ru/card/x/11", f"{SITE}/my/orders", f"{SITE}/card/x/11/../../my", f"{SITE}/product/7"]
)
async def test_other_links_are_refused_before_any_request(yandex, sites, link):
    assert (await yandex.error("yandex_card", product=link))["code"] == "bad_request"
    assert not sites.requests


async def test_reviews_take_their_year_from_json_ld_and_stop_when_pages_repeat(yandex, sites):
    dated = [{"datePublished": "2025-05-09"}, {"datePublished": "2026-05-02"}, {"datePublished": "2026-05-20"}]
    dated.append({"datePublished": "2024-05-01", "reviewBody": "Тихий Греет"})
    variant = {"analyticsData": {"oskuId": "12"}, "liteOffer": {"jumpTableParams": [{"value": "белый"}]}}
    sites.on(
        "/reviews",
        page(
            product(aggregateRating={"ratingValue": 4.5, "reviewCount": 40}, review=dated),
            review(1, 1, pro="Тихий", comment="Греет", **variant) + review(2, 2) + review(3, 3),
            patch(reviewV2={"1": {"comment": ""}, "4": {"id": 4}}),
            patch(reviews={"distribution": {"parts": [{"value": 5, "number": 30}, {"value": 1, "number": 0}]}}),
        ),
    )
    found = await yandex.call("yandex_reviews", product="11")
    first = {"rating": 4, "text": "Греет", "pros": "Тихий", "date": "2024-05-01", "variant": "product 12, белый"}
    items = [first, {"rating": 4, "date": "2026-05-02"}, {"rating": 4}]
    assert kinds(found.pop("warnings")) == ["pages_repeat"]
    assert found == {
        "items": items,
        "total": 40,
        "read": 3,
        "variant_share": 0,
        "rating": 4.5,
        "stars": {"5": 30, "1": 0},
    }
    assert len(sites.requests) == 2


async def test_a_product_without_reviews(yandex, sites):
    sites.on("/reviews", page(product()))
    assert (await yandex.call("yandex_reviews", product="11"))["items"] == []


@pytest.mark.parametrize(
    "wall",
    [
        Reply("", 302, {"Location": "/showcaptcha?retpath=x"}),
        Reply("<html>Вы не робот?"),
        Reply("<html>", url=f"{SITE}/showcaptcha?cc=1"),
    ],
)
async def test_a_captcha_goes_to_chrome_and_then_to_the_person(yandex, sites, wall):
    sites.on("/search", wall)
    assert (await yandex.error("yandex_search", query="чайник"))["reason"] == "captcha"
    assert sites.roads == [Road.HTTPS, Road.BROWSER]


async def test_a_stray_redirect_is_retried_once(yandex, sites):
    sites.on("/search", Reply("", 302, {"Location": "/"}), results(snippet()))
    assert (await yandex.call("yandex_search", query="чайник"))["items"]
    assert sites.roads == [Road.HTTPS, Road.HTTPS]


def test_reading_a_whole_page_costs_under_three_bare_parses(shared):
    body = (shared / "captures/yandex/card_lamp_whole_2025.html").read_bytes()

    def read():
        response = Response(f"{SITE}/card/x/3819128222", 200, body)
        assert SOURCE.judge(response) is None
        assert read_card(PageData(response), "3819128222").conditional_price == 979

    def cost(work):
        started = time.thread_time()
        work()
        return time.thread_time() - started

    bare, ours = zip(*((cost(lambda: parse_html(body)), cost(read)) for _ in range(20)), strict=True)
    assert min(ours) < 3 * min(bare)


async def test_a_link_to_one_sellers_offer_is_a_warning(yandex, sites):
    sites.on("/card/", card())
    found = await yandex.call("yandex_card", product="https://market.yandex.ru/card/chaynik/11?do-waremd5=aB1")
    assert kinds(found["warnings"]) == ["yandex.default_offer"]


async def test_a_row_keeps_its_kind_and_its_product_group(yandex, sites):
    sites.on("/search", results(snippet(hid=905, marketSku="77", modelId=5)))
    [row] = (await yandex.runtime.call(SOURCE["yandex_search"], {"query": "чайник"})).items
    assert row.identity == Identity(category="905", cluster="77")
