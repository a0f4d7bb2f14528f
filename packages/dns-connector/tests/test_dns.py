import asyncio
import json
from urllib.parse import parse_qs

import pytest

from dns_connector import SOURCE
from mcp_core.testing import kind, kinds, notice_of
from mcp_core.transport.scripted import Reply

SITE = "https://www.dns-shop.ru"
GUID, ID, CODE = "0a1b2c3d-4e5f-11ef-9000-00505697788f", "0a1b2c3d4e5f7788", "7001001"
LINK = f"{SITE}/product/{ID}/cajnik-bereza/"
MOSCOW, URALS = "30b7c1f3-03fb-11dc-95ee-00151716f9f5", "83878977-f329-11dd-9648-00151716f9f5"
CONTAINERS = [{"id": "slot0", "data": {"id": CODE, "type": 8, "params": []}}]
EMPTY_SLOT = '<span id="slot0" class="product-buy"></span>'
FILLED = (
    '<div class="product-buy"><div class="product-buy__price">2 500&nbsp;₽<span class="product-buy__prev">3 000</span>'
    '</div><div class="product-buy__sub">от 244 ₽/ мес.</div></div>'
)


def page(body, city=URALS, title="DNS"):
    calls = [[{"type": "footer"}, []], [{"type": "product-buy", "hash": "h1"}, CONTAINERS]]
    script = f'config = {{"cityGuid":"{city}"}}; window.AjaxState.register({json.dumps(calls)});'
    return f'<title>{title}</title><meta name="csrf-token" content="t1"><body>{body}<script>{script}</script>'


def tile(link=f"/product/{ID}/cajnik-bereza/", buy=EMPTY_SLOT, status="now"):
    return (
        f'<div class="catalog-product" data-avail-status="{status}"><i>-10%</i>'
        f'<a class="catalog-product__name" href="{link}">Чайник  Берёза [B-2] '
        '<span class="catalog-product__short-specs">[2 л]</span></a>'
        f'<a class="catalog-product__rating"><b>4.5 </b><span>|</span>12 отзывов</a>{buy}</div>'
    )


def listing(*tiles, total=1, **options):
    head = f'<div hidden>Не нашли нужный товар?</div><span data-role="items-filtered-count">{total}</span>'
    return page(head + "".join(tiles), **options)


def card(buy=EMPTY_SLOT, stock="", **options):
    spec = "product-card-top__specs-item"
    return page(
        f'<div class="slider">{FILLED.replace("2 500", "90")}</div><div data-product-card="{GUID}">'
        '<div class="product-card-top"><h1 class="product-card-top__title">Чайник Берёза</h1>'
        f'<div class="{spec}"><i class="{spec}-title">Объём:</i><i class="{spec}-content"> 2 л</i></div>'
        f'{buy}<div class="order-avail-wrap">{stock}</div>'
        f'<div class="product-card-top__code"><span>Код товара: </span>{CODE}</div></div></div>',
        **options,
    )


def states(**data):
    return {"result": True, "data": {"states": [{"id": "slot0", "data": {"price": {"current": 2500}} | data}]}}


def served_or_rendered(served, *rendered):
    pages = list(rendered)
    return lambda request: pages.pop(0) if request.render else served


@pytest.fixture
async def dns(serve, sites):
    sites.on("/search/", listing(tile()))
    sites.on(f"/product/{ID}", card())
    sites.on("product-buy/", states())
    return await serve(SOURCE)


async def test_search_joins_the_page_with_its_price_states(dns, sites):
    sites.on("product-buy/", states(price={"current": 2500, "onlinePay": 250}, credit={"amount": 244}))
    result = await dns.call("dns_search", query="чайник")
    assert result["items"] == [
        {
            "source": "dns",
            "id": ID,
            "title": "Чайник Берёза [B-2]",
            "url": f"{SITE}/product/{ID}/",
            "price": 2500,
            "conditional_price": 2250,
            "price_condition": "online_payment",
            "currency": "RUB",
            "in_stock": True,
            "rating": 4.5,
            "review_count": 12,
        }
    ]
    assert (result["region"], result["warnings"]) == ("Екатеринбург", [])
    search, prices = sites.requests
    assert search.params["stock"] == "now-today-tomorrow-later"
    assert prices.headers["X-CSRF-Token"] == "t1"
    question = json.loads(parse_qs(prices.body.decode())["data"][0])
    assert question == {"type": "product-buy", "hash": "h1", "containers": CONTAINERS}


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({"price": {"current": 2500, "min": 2400, "previous": 3000}}, (2400, 3000, True)),
        ({"notAvail": True}, (None, None, False)),
        ({"avail": "Продажи прекращены"}, (None, None, False)),
        ({"tooltip": "Последняя цена продажи"}, (None, None, False)),
    ],
)
async def test_a_price_state(dns, sites, state, expected):
    sites.on("product-buy/", states(**state))
    [offer] = (await dns.call("dns_search", query="чайник"))["items"]
    assert (offer.get("price"), offer.get("old_price"), offer["in_stock"]) == expected


@pytest.mark.parametrize(("section", "condition"), [("stale-stock", None), ("markdown", "used")])
async def test_clearance_tiles_are_offers_but_have_no_card(dns, sites, section, condition):
    sites.on("/search/", listing(tile(f"/catalog/{section}/{GUID}/")))
    [offer] = (await dns.call("dns_search", query="чайник"))["items"]
    assert (offer["id"], offer["url"], offer.get("condition")) == (ID, f"{SITE}/catalog/{section}/{GUID}/", condition)
    assert kind((await dns.error("dns_card", product=offer["url"]))["next_step"]) == "dns.search_for_unit"


@pytest.mark.parametrize("stale", [{"result": True, "data": {"states": []}}, Reply("переданные данные", 400)])
async def test_a_stale_page_is_loaded_again(dns, sites, stale):
    sites.on("product-buy/", stale, states())
    assert (await dns.call("dns_search", query="чайник"))["items"][0]["price"] == 2500
    assert [request.render for request in sites.asked("/search/")] == [None, None]


async def test_the_rendered_page_is_the_other_route_and_may_need_two_loads(dns, sites):
    gone = tile(f"/product/{'f' * 16}/", FILLED, "out_of_stock")
    sites.on("product-buy/", Reply(status=404))
    sites.on("/search/", served_or_rendered(listing(tile()), listing(tile()), listing(tile(buy=FILLED), gone)))
    result = await dns.call("dns_search", query="чайник")
    live, gone = result["items"]
    assert (live["price"], live["old_price"], gone.get("price"), gone["in_stock"]) == (2500, 3000, None, False)
    assert kind(result["warnings"][0]) == "dns.no_online_price"


@pytest.mark.parametrize("answer", [listing(tile()), page("Работы на сайте"), listing(tile("/elsewhere/"))])
async def test_no_prices_or_no_goods_is_drift(dns, sites, answer):
    sites.on("product-buy/", states(price={}))
    sites.on("/search/", answer)
    assert (await dns.error("dns_search", query="чайник"))["code"] == "parser_drift"


async def test_nothing_found_even_for_the_words_of_a_block(dns, sites):
    sites.on("/search/", Reply(page('<div class="empty-search-results">', title="Доступ ограничен - DNS"), 210))
    assert (await dns.call("dns_search", query="Доступ ограничен"))["items"] == []


async def test_a_lapsed_pass_reloads_the_tab_and_a_block_stops_us(dns, sites):
    sites.on("/search/", Reply("", 401), listing(tile()))
    sites.on("product-buy/", "<title>Доступ ограничен</title>")
    assert (await dns.error("dns_search", query="чайник"))["reason"] == "blocked"
    assert [request.reload for request in sites.requests] == [False, True, False]


async def test_what_a_redirect_drops_is_sent_again(dns, sites):
    category = f"{SITE}/catalog/{'c' * 16}/cajniki/"
    sites.on("/search/", Reply(listing(tile(), total=25), url=f"{category}?q=kettle"))
    sites.on("/catalog/", listing(tile(), total=25), listing(tile(f"/product/{'f' * 16}/"), total=25))
    result = await dns.call("dns_search", query="kettle", sort="price_asc", price_min=100)
    assert (len(result["items"]), kinds(result["warnings"])) == (2, ["dns.narrowed"])
    sent = sites.asked("/catalog/")[1].params
    assert [sent[name] for name in ("q", "order", "price", "p")] == ["kettle", "price-asc", "100-99999999", "2"]


async def test_an_order_that_is_dropped_twice_is_drift(dns, sites):
    sites.on("/search/", Reply(listing(tile()), url=f"{SITE}/search/?q=kettle"))
    assert (await dns.error("dns_search", query="kettle", sort="price_asc"))["code"] == "parser_drift"


async def test_an_exact_match_lands_on_its_card(dns, sites):
    sites.on("/search/", Reply(card(), url=LINK))
    assert [offer["price"] for offer in (await dns.call("dns_search", query="B-2"))["items"]] == [2500]


async def test_a_brand_is_answered_with_its_categories(dns, sites):
    links = f'<a href="/catalog/{"c" * 16}/cajniki/?brand=bereza">Чайники</a>'
    sites.on("/search/", Reply(page(links), url=f"{SITE}/brand/bereza/"))
    sites.on("category=", listing(tile()))
    assert f"{'c' * 16} (Чайники)" in (await dns.error("dns_search", query="Берёза"))["next_step"]
    assert (await dns.call("dns_search", query="Берёза", category="c" * 16))["warnings"] == []


async def test_only_what_a_page_asks_for_itself_skips_the_gap(dns, sites):
    await dns.call("dns_search", query="чайник")
    await dns.call("dns_card", product=ID)
    paced = [request.path for request in sites.requests if not request.follow_up]
    assert (paced, len(sites.requests)) == (["/search/", f"/product/{ID}/"], 6)


async def test_calls_for_two_cities_do_not_mix_their_prices(dns, sites):
    profile = {"cityId": URALS}

    async def prices(_):
        await asyncio.sleep(0.01)
        return states(price={"current": 2600 if profile["cityId"] == MOSCOW else 2500})

    sites.on("set-city", lambda request: profile.update(json.loads(request.body)) or {})
    sites.on("/search/", lambda _: listing(tile(), city=profile["cityId"]))
    sites.on("product-buy/", prices)
    results = await asyncio.gather(*(dns.call("dns_search", query="чайник", city=city) for city in ("екб", "мск")))
    assert [(r["region"], r["items"][0]["price"]) for r in results] == [("Екатеринбург", 2500), ("Москва", 2600)]


@pytest.mark.parametrize("city", ["Москва", "Омск"])
async def test_a_city_that_cannot_be_set_is_a_warning(dns, city):
    result = await dns.call("dns_search", query="чайник", city=city)
    assert notice_of(result["warnings"][-1]).params["region"] == "Екатеринбург"


async def test_another_citys_name_is_learnt_once(dns, sites):
    rendered = page('<span class="city-select__text_x1">Тверь</span>', city=GUID)
    sites.on("/search/", served_or_rendered(listing(tile(), city=GUID), rendered))
    assert [(await dns.call("dns_search", query=query))["region"] for query in ("чайник", "утюг")] == ["Тверь"] * 2


@pytest.mark.parametrize(
    "product", [ID, GUID, int(CODE), f" {LINK}?utm_source=x ", LINK.upper(), f"dns-shop.ru/product/opinion/{ID}/x/"]
)
async def test_card(dns, sites, product):
    summary = {"brand": {"name": "Берёза"}, "offers": {"availability": "https://schema.org/InStock"}}
    details = {"characteristics": {"Корпус": [{"title": "Цвет", "value": "белый"}]}, "monthWarranty": 24}
    sites.on(f"q={CODE}", Reply(card(), url=LINK))
    sites.on("microdata", {"data": summary})
    sites.on("get-product", {"data": details})
    found = await dns.call("dns_card", product=product)
    assert [found[name] for name in ("id", "code", "price", "in_stock", "brand")] == [ID, CODE, 2500, True, "Берёза"]
    assert (found["specs"], found["warranty_months"]) == ({"Объём": "2 л", "Цвет": "белый"}, 24)


@pytest.mark.parametrize(("stock", "price"), [("В наличии в 3 магазинах", 2500), ("Товар распродан", None)])
async def test_a_rendered_card_ignores_its_sliders_and_survives_without_extras(dns, sites, stock, price):
    sites.on("product-buy/", Reply(status=404))
    sites.on(f"/product/{ID}", served_or_rendered(card(), card(FILLED, stock)))
    found = await dns.call("dns_card", product=ID)
    assert (found.get("price"), found["in_stock"], len(found["warnings"])) == (price, bool(price), 3)


async def test_a_shown_price_needs_a_sign_that_the_product_is_on_sale(dns, sites):
    sites.on("product-buy/", Reply(status=404))
    sites.on(f"/product/{ID}", card(FILLED))
    assert (await dns.error("dns_card", product=ID))["code"] == "parser_drift"


@pytest.mark.parametrize(
    ("product", "answer"),
    [
        (ID, Reply(status=404)),
        (ID, page("", title="Страница не найдена")),
        (CODE, listing(tile())),
        ("7009999", Reply(card(), url=LINK)),
    ],
)
async def test_unknown_products(dns, sites, product, answer):
    sites.on(product, answer)
    assert (await dns.error("dns_card", product=product))["code"] == "not_found"


@pytest.mark.parametrize("link", [f"example.com/product/{ID}/", f"{SITE}/profile/", f"{SITE}/product/{ID}/../../cart/"])
async def test_other_links_are_refused_unsent(dns, sites, link):
    assert (await dns.error("dns_card", product=link))["code"] == "bad_request"
    assert not sites.requests


async def test_reviews(dns, sites):
    def opinions(*days):
        rows = [{"rating": 4, "plus": "Тихий", "insertStamp": f"2026-02-0{day}T10:00:00"} for day in days]
        return {"data": {"totalCount": 3, "averageRating": 4.3, "opinions": rows}}

    sites.on("get-product-opinions", opinions(1, 2), opinions(3))
    result = await dns.call("dns_reviews", product=LINK)
    assert (len(result["items"]), result["total"], result["rating"]) == (3, 3, 4.3)
    assert result["items"][0] == {"rating": 4, "pros": "Тихий", "date": "2026-02-01"}
    body = sites.requests[-1].body.decode()
    assert f'name="objectId"\r\n\r\n{GUID}' in body
    assert 'name="offset"\r\n\r\n2' in body
