import json

import pytest

from mcp_core.testing import kinds
from mcp_core.transport.scripted import Reply
from ozon_connector import SOURCE

LINK = "https://www.ozon.ru/seller/lavka/"
END = {"error": "no data"}


def tiles(*skus):
    """Their titles lack the `id` that those of a search have."""
    title = {"textDS": {"text": "Кружка", "testInfo": {"automatizationId": "tile-name"}}}
    price = {"priceV2": {"price": [{"text": "150 ₽", "textStyle": "PRICE"}], "priceStyle": {"styleType": "CARD_PRICE"}}}
    cart = {"ozonButton": {"addToCart": {"actionButton": {"title": "В корзину"}}}}
    return [{"sku": sku, "mainState": [price, title], "multiButton": cart} for sku in skus]


def own(number, *skus):
    return {"items": tiles(*skus), "page": number}


def page(*grids, kind="seller", seller_id=5, url="/seller/lavka/?page=1"):
    shelf = {"header": {"title": {"text": "Возможно, вам понравится"}}, "items": tiles(901), "page": 1}
    states = {f"tileGridDesktop-{n}-default-1": grid for n, grid in enumerate([shelf, *grids])}
    badges = [{"text": "3 отзыва", "leftIcon": "ic_m_speech_bubble"}, {"text": "4,7", "leftIcon": "ic_m_star_filled"}]
    states["sellerTransparency-1-default-1"] = {"title": {"text": "Лавка"}, "badges": badges}
    states["infiniteVirtualPaginator-1-default-1"] = {"nextPage": "/seller/lavka/products/?page=9"}
    return {
        "widgetStates": {key: json.dumps(state) for key, state in states.items()},
        "pageInfo": {"url": url, "pageType": kind, "analyticsInfo": {"sellerId": seller_id}},
    }


@pytest.fixture
async def ozon(serve):
    return await serve(SOURCE)


def paths(sites):
    return [request.params["url"] for request in sites.requests]


async def test_the_list_has_only_the_sellers_goods_once_each_and_ends_at_no_data(ozon, sites):
    sites.on("/seller/", page(own(1, 1, 2), {"items": tiles(902)}), page(own(2, 2, 3)), page(END))
    found = await ozon.call("ozon_assortment", seller=LINK)
    assert [row["id"] for row in found["items"]] == ["1", "2", "3"]
    assert (found.get("next_cursor"), found.get("total"), found["warnings"]) == (None, None, [])
    assert (found["seller_id"], found["seller"]) == ("5", "Лавка")
    row = found["items"][0]
    assert (row["title"], row["conditional_price"], row["seller"], row["seller_rating"]) == (
        "Кружка",
        150,
        "Лавка",
        4.7,
    )
    assert not {"price", "delivery_days"} & set(row)
    assert paths(sites) == [f"/seller/lavka/products/?page={number}" for number in (1, 2, 3)]


@pytest.mark.parametrize(
    ("link", "slug"),
    [
        ("ozon.ru/seller/lavka", "lavka"),
        ("Магазин https://OZON.RU/seller/Lavka-24/products/?miniapp=seller_5&page=7", "lavka-24"),
    ],
)
async def test_pasted_links(ozon, sites, link, slug):
    sites.on("/seller/", page(own(1, 1)))
    await ozon.call("ozon_assortment", seller=link, limit=1)
    assert paths(sites) == [f"/seller/{slug}/products/?page=1"]


@pytest.mark.parametrize(("served", "path"), [("/seller/lavka/?x=1", "/seller/lavka/products/"), ("/seller/5/",) * 2])
async def test_an_id_is_paged_at_the_address_that_the_site_gives_it(ozon, sites, served, path):
    sites.on("/seller/", page(own(1, 1), url=served))
    sites.on("page=2", page(END))
    assert len((await ozon.call("ozon_assortment", seller=5))["items"]) == 1
    assert paths(sites)[-1] == f"{path}?page=2"


async def test_a_redirect_to_the_sellers_new_address_is_followed(ozon, sites):
    sites.on("/seller/lavka/", {"redirect": "/seller/lavka-5/products/?page=1"})
    sites.on("/seller/lavka-5/", page(own(1, 1)))
    assert len((await ozon.call("ozon_assortment", seller=LINK, limit=1))["items"]) == 1


async def test_a_seller_with_nothing_on_sale(ozon, sites):
    sites.on("/seller/", page(END))
    assert (await ozon.call("ozon_assortment", seller=LINK))["items"] == []


@pytest.mark.parametrize("answer", [Reply(status=404), page(own(1, 1), kind="search"), page(own(1, 1), seller_id=6)])
async def test_another_page_in_place_of_the_sellers_is_not_found(ozon, sites, answer):
    sites.on("/seller/", answer)
    assert (await ozon.error("ozon_assortment", seller=5))["code"] == "not_found"


@pytest.mark.parametrize(
    "answer",
    [page(), page(own(1, 1)), page(own(2)), page({"error": "timeout"}), page(END, kind="search"), Reply(status=404)],
    ids=["only the shelf", "page 1 again", "no tiles", "another error", "another page", "404"],
)
async def test_a_strange_later_page_is_not_the_end(ozon, sites, answer):
    sites.on("/seller/", page(own(1, 1)), answer)
    first = await ozon.call("ozon_assortment", seller=LINK)
    assert (len(first["items"]), kinds(first["warnings"])) == (1, ["next_page_failed"])
    assert (await ozon.error("ozon_assortment", seller=LINK, cursor=first["next_cursor"]))["code"] == "parser_drift"


@pytest.mark.parametrize(
    "link",
    [
        "ozon.ru/my/orderlist",
        "/seller/lavka/../../my/main",
        "ozon.ru/seller/",
        "ozon.ru/seller/a%26b",
        "ozon.ru/brand/uyut-1/",
        "https://ozon.kz/seller/lavka/",
    ],
)
async def test_other_links_are_refused_before_any_request(ozon, sites, link):
    assert ((await ozon.error("ozon_assortment", seller=link))["code"], sites.requests) == ("bad_request", [])


async def test_a_page_of_nothing_but_repeats_does_not_pass_for_the_end(ozon, sites):
    sites.on("/seller/", page(own(1, 1, 2)), page(own(2, 2, 1)), page(own(3, 3)))
    found = await ozon.call("ozon_assortment", seller=LINK)
    assert (found["cut_short"], kinds(found["warnings"])) == (True, ["pages_repeat"])


async def test_a_list_that_goes_on_from_a_cursor_still_says_whose_it_is(ozon, sites):
    sites.on("/seller/", page(own(1, 1, 2, 3)))
    first = await ozon.call("ozon_assortment", seller=LINK, limit=1)
    second = await ozon.call("ozon_assortment", seller=LINK, limit=1, cursor=first["next_cursor"])
    assert (second["seller_id"], second["seller"]) == ("5", "Лавка")
