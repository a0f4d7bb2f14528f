import json

import pytest

from lamoda_connector import SOURCE
from mcp_core import Road
from mcp_core.testing import kind, kinds, notice_of
from mcp_core.transport.scripted import Reply

SKU = "MP002XW0AB12"
REFUSAL = "<title>Запрос отклонен</title><p>Проверка безопасности</p><b id='REQUEST-IP'>198.51.100.4</b>"


def page(state):
    return f"<title>Lamoda</title><script>var __NUXT__ = {{payload: {{state: {{payload: {json.dumps(state)}, a: 1}}}}}}"


def rung(price, kind=None, **more):
    return {"price": str(price)} | ({"discount": {"type": kind, **more}} if kind else {})


def row(sku=SKU, prices=None, sizes=("42",), **more):
    ladder = prices or [rung(9000), rung(7000, "onsite"), rung(5000, "onsite_promo"), rung(4500, "loyalty")]
    stock = [{"size": "30", "is_available": False}, *({"size": size, "is_available": True} for size in sizes)]
    return {"sku": sku, "name": "Кеды", "prices": ladder, "sizes": stock, "is_sellable": True} | more


def found(*products, pages=1, total=None, **more):
    pagination = {"pages": pages, "found": len(products) if total is None else total}
    return page({"products": list(products), "pagination": pagination} | more)


def goods(**more):
    prices = {
        "original": rung("9 000"),
        "onsite": rung("7 000", "onsite"),
        "action": rung("5 000", "onsite_promo", promocode="", active_to="2027-01-15T23:59:59.000+03:00"),
        "loyalty_base": {"price": "4 500"},
    }
    sizes = [
        {"title": "41", "sku": f"{SKU}B070", "stock_quantity": 0},
        {"title": "42", "brand_title": "9", "sku": f"{SKU}B080", "stock_quantity": 1, "primary_description": "27 см"},
    ]
    product = {"sku": SKU, "title": "Кеды", "prices": prices, "price": 7000, "is_in_stock": True, "sizes": sizes}
    return page({"product": product | more})


def tile(sku, prices):
    name = "x-product-card-description__"
    amounts = "".join(f'<span class="{name}{kind}">{shown}</span>' for kind, shown in prices.items())
    return (
        f'<div class="x-product-card__card" id="{sku}"><b>−49%</b><a href="/p/other0000000/">41</a><a>42</a>'
        f'<div class="{name}price-wrap">{amounts}</div><div class="{name}product-name">Кеды</div>'
        '<div class="_rating_1x"><i>4.9</i><i>(30)</i></div></div>'
    )


@pytest.fixture
async def lamoda(serve):
    return await serve(SOURCE)


async def test_the_promotion_counts_and_the_club_price_does_not(serve, sites, era):
    details = {"model_name": "STAR", "brand": {"name": "Нева"}, "seo_tail": "shoes-kedy", "price_amount": 7000}
    sites.on("catalogsearch", found(row(rating={"average_rating": 95, "reviews_count": 8}, **details)))
    result = await (await serve(SOURCE, mode=era)).call("lamoda_search", query="кеды")
    assert result["items"] == [
        {
            "source": "lamoda",
            "id": SKU,
            "title": "Кеды STAR",
            "url": "https://www.lamoda.ru/p/mp002xw0ab12/shoes-kedy/",
            "brand": "Нева",
            "price": 5000,
            "conditional_price": 4500,
            "price_condition": "club",
            "old_price": 9000,
            "currency": "RUB",
            "in_stock": True,
            "rating": 4.75,
            "review_count": 8,
            "sizes_in_stock": "42",
        }
    ]


@pytest.mark.parametrize(
    ("ladder", "flat", "price"),
    [
        ([rung(9000)], 9000, 9000),
        ([rung(9000), rung(5000, "onsite_promo", promocode="WINTER")], 9000, 9000),
        ([rung(9000), rung(5000, "birthday")], 9000, 9000),
        ([rung(9000), rung(5000)], 9000, None),
        ([rung(9000), rung("", "onsite")], None, None),
        ([rung(4500, "loyalty")], None, None),
        ([rung(9000)], 7000, None),
    ],
)
async def test_a_ladder_gives_the_public_price_or_none(lamoda, sites, ladder, flat, price):
    sites.on("catalogsearch", found(row(prices=ladder, price_amount=flat), row("OTHER0000001")))
    assert (await lamoda.call("lamoda_search", query="кеды"))["items"][0].get("price") == price


async def test_overlapping_pages_give_each_product_once(lamoda, sites):
    sites.on("page=1", found(row("A1"), row("B2"), pages=2, total=4))
    sites.on("page=2", found(row("B2"), row("C3"), pages=2, total=4))
    result = await lamoda.call("lamoda_search", query="кеды")
    assert [offer["id"] for offer in result["items"]] == ["A1", "B2", "C3"]
    assert "next_cursor" not in result


async def test_filters_are_sent_and_checked_on_the_rows(lamoda, sites):
    sites.on("default-men", found(row("A1", sizes=["42/44"]), row("B2", sizes=["42,5"])))
    result = await lamoda.call("lamoda_search", query="кеды", gender="men", size=42, price_min=1000, sort="newest")
    assert [offer["id"] for offer in result["items"]] == ["A1"]
    assert "total" not in result
    assert sites.requests[0].params.items() >= {"price": "1000,99999999", "size_values": "42", "sort": "new"}.items()
    half = await lamoda.call("lamoda_search", query="кеды", gender="men", size=42.5)
    assert [offer["id"] for offer in half["items"]] == ["B2"]
    assert "size_values" not in sites.requests[1].params


async def test_only_the_sites_own_zero_means_nothing_found(lamoda, sites):
    sites.on("q=редкость", found(row(), total=0))
    sites.on("q=кеды", found(total=12))
    sites.on("q=шапка", "<title>Технические работы</title>")
    assert (await lamoda.call("lamoda_search", query="редкость"))["items"] == []
    for query in ("кеды", "шапка"):
        assert (await lamoda.error("lamoda_search", query=query))["code"] == "parser_drift"


async def test_a_corrected_query_is_named(lamoda, sites):
    meta = {"is_predicted_term_corrected": True, "predicted_term": "кеды"}
    sites.on("catalogsearch", found(row(), products_meta=meta))
    [warning] = (await lamoda.call("lamoda_search", query="кеты"))["warnings"]
    assert (kind(warning), notice_of(warning).params) == ("lamoda.corrected", {"words": "кеды"})


async def test_tiles_are_read_past_their_badges_and_size_links(lamoda, sites):
    discounted = {"price-old": "9 000", "price-second-old": "7 000", "price-new": "5 000 ₽"}
    tiles = tile("A1", discounted), tile("B2", {"single": "3 200 ₽"}), tile("C3", {"price-old": "9 000 ₽"})
    sites.on("catalogsearch", "".join(tiles))
    items = (await lamoda.call("lamoda_search", query="кеды"))["items"]
    assert [(offer["id"], offer.get("price")) for offer in items] == [("A1", 5000), ("B2", 3200), ("C3", None)]
    assert (items[0]["old_price"], items[0]["rating"], items[0]["review_count"]) == (9000, 4.9, 30)


async def test_the_refusal_page_needs_waiting_and_its_address_is_not_quoted(lamoda, sites):
    sites.on("catalogsearch", Reply(REFUSAL, 403), REFUSAL)
    error = await lamoda.error("lamoda_search", query="кеды")
    assert (error["reason"], error["retry_after"]) == ("blocked", 1200)
    assert "198.51" not in str(error)
    assert sites.roads == [Road.IMPERSONATE, Road.BROWSER]


async def test_a_script_check_moves_to_chrome_and_a_captcha_goes_to_the_person(lamoda, sites):
    sites.on("q=кеды", Reply(status=302, headers={"Location": "/xpvnsulc/?back=1"}), found(row(name="Я не робот")))
    sites.on("q=шапка", "<p>Подтвердите, что вы не робот</p>")
    assert len((await lamoda.call("lamoda_search", query="кеды"))["items"]) == 1
    assert (await lamoda.error("lamoda_search", query="шапка"))["reason"] == "captcha"


async def test_card_has_the_promotion_and_the_one_size_left(lamoda, sites):
    details = {
        "gallery": ["/O/T/OTHER0000001_1.jpg"],
        "attributes": [{"title": "Материал", "value": "замша"}],
        "colored_products": [{"sku": SKU}, {"sku": "MP002XW0AB13"}],
    }
    sites.on("/p/", Reply(status=301, headers={"Location": "/p/mp002xw0ab12/shoes-kedy/"}), goods(**details))
    card = await lamoda.call("lamoda_card", product=SKU)
    assert (card["id"], card["price"], card["conditional_price"], card["old_price"]) == (SKU, 5000, 4500, 9000)
    assert card["promotion_until"] == "2027-01-15"
    assert [size["in_stock"] for size in card["sizes"]] == [False, True]
    notes = {part.kind: part.params for part in notice_of(card["sizes"][1]["note"]).parts}
    assert notes == {"lamoda.brand_size": {"size": "9"}, "lamoda.last_one": {}, "quoted": {"text": "27 см"}}
    assert card["image"] == "https://a.lmcdn.ru/img389x562/O/T/OTHER0000001_1.jpg"
    sites.on("lmcdn", b"\xff\xd8\xff")
    pictured = await lamoda.call("lamoda_card", product=card["id"], photos=1)
    assert pictured["photos"] == ["https://a.lmcdn.ru/img600x866/O/T/OTHER0000001_1.jpg"]
    assert (card["specs"], card["other_colours"]) == ({"Материал": "замша"}, ["MP002XW0AB13"])


async def test_a_link_to_a_sold_out_size_is_not_in_stock(lamoda, sites):
    sites.on("/p/", goods())
    card = await lamoda.call("lamoda_card", product=f"lamoda.ru/p/{SKU}/?sku={SKU}B070")
    assert card["in_stock"] is False
    assert (card["chosen"]["title"], card["url"].partition("?")[2]) == ("41", f"sku={SKU}B070")
    lacking = await lamoda.call("lamoda_card", product=f"lamoda.ru/p/{SKU}/?sku={SKU}B999")
    assert (lacking.get("chosen"), kinds(lacking["warnings"])) == (None, ["lamoda.no_such_size"])
    gone = await lamoda.runtime.begin().invoke(SOURCE.shop.card, product=f"lamoda.ru/p/{SKU}/?sku={SKU}B999")
    assert gone.lacks_chosen


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (Reply(status=301, headers={"Location": "/p/other0000001/shoes/"}), "transport_down"),
        (goods(sku="OTHER0000001"), "parser_drift"),
        (goods(prices=None), "parser_drift"),
        (Reply(status=404), "not_found"),
    ],
)
async def test_card_never_gives_another_product_or_the_flat_price(lamoda, sites, answer, code):
    sites.on("/p/", answer)
    assert (await lamoda.error("lamoda_card", product=SKU))["code"] == code
    assert len(sites.requests) == 1


@pytest.mark.parametrize(
    "product",
    [
        "mp002xw0ab12",
        "  https://www.lamoda.ru/p/mp002xw0ab12/shoes-kedy/?utm_source=x ",
        "lamoda.ru/p/mp002xw0ab12",
        "HTTPS://WWW.LAMODA.RU/P/MP002XW0AB12/SHOES/",
    ],
)
async def test_pasted_links(lamoda, sites, product):
    sites.on("/p/mp002xw0ab12/ ", goods(prices={"original": rung(7000)}))
    assert (await lamoda.call("lamoda_card", product=product))["price"] == 7000


@pytest.mark.parametrize(
    "product", [f"https://example.com/p/{SKU}/", "lamoda.ru/customer/account/", f"lamoda.ru/p/{SKU}/../../cart", "кеды"]
)
async def test_other_links_are_refused_unsent(lamoda, sites, product):
    assert (await lamoda.error("lamoda_card", product=product))["code"] == "bad_request"
    assert sites.requests == []


async def test_selfcheck_follows_its_first_hit(lamoda, sites):
    sites.on("catalogsearch", found(row()))
    sites.on("/p/", goods())
    assert [step["status"] for step in (await lamoda.call("lamoda_selfcheck"))["steps"]] == ["success", "success"]
