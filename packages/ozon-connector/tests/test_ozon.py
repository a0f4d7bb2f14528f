import json

import pytest

from mcp_core import Response, Sign
from mcp_core.models import Identity
from mcp_core.testing import kind, kinds
from mcp_core.transport.scripted import Reply
from ozon_connector import SOURCE

RESULTS, SHELF = "catalog.searchResultsV2", "shelf.infiniteScroll"
PRICE = {"isAvailable": True, "price": "2\u2009100\u2009₽", "cardPrice": "1\xa0999,50 ₽"}


def page(*widgets, **more):
    """A widget is (name, state) or (name, state, role); only one with a role is in the layout."""
    states = {f"{name}-{n}-default-1": json.dumps(state) for n, (name, state, *_) in enumerate(widgets)}
    nodes = [
        {"stateId": key, "widgetTrackingInfo": json.dumps({"name": widget[2]})}
        for key, widget in zip(states, widgets, strict=True)
        if len(widget) > 2
    ]
    return {
        "widgetStates": states,
        "layout": nodes and [{"placeholders": [{"widgets": nodes}]}],
        "location": {"current": {"city": "Омск", "timeZoneUtcname": "UTC+6"}},
        "browser": {"ip": "203.0.113.9"},
        "userToken": "secret-token",
    } | more


def price_atom(*labels, style="CARD_PRICE"):
    amounts = [{"text": a, "textStyle": s} for a, s in zip(labels, ("PRICE", "ORIGINAL_PRICE"), strict=False)]
    return {"priceV2": {"price": amounts, "priceStyle": {"styleType": style}}}


def tile(sku=11, price="1 500 ₽", style="CARD_PRICE", atoms=(), **more):
    name = {"id": "name", "textDS": {"text": "Чайник &#34;Уют&#34;"}}
    return {"sku": sku, "mainState": [*atoms, price_atom(price, "4 000 ₽", style=style), name]} | more


def grid(*tiles, role=RESULTS):
    return "tileGridDesktop", {"items": tiles}, role


def onward(link="/search/?page=2"):
    return "infiniteVirtualPaginator", {"nextPage": link}


def product(*widgets, price=PRICE, **more):
    return page(*widgets, ("webProductHeading", {"title": "Чайник"}), ("webPrice", price), **more)


def review_list(*numbers, following="", order="usefulness_desc"):
    content = {"score": 4, "comment": "Греет", "positive": "", "negative": "Шумит"}
    common = {"itemId": 12, "publishedAt": 1767295800, "author": {"firstName": "Пётр"}, "isItemPurchased": False}
    return "webListReviews", {
        "reviews": [{"uuid": f"r{number}", "content": content} | common for number in numbers],
        "paging": {"total": 3, "nextButton": following},
        "products": {"12": {"variants": [{"value": "белый"}, {"value": "белый"}, {"value": "2 л"}]}},
        "sortings": [{"name": "полезные", "value": order, "active": True}],
    }


@pytest.fixture
async def ozon(serve):
    return await serve(SOURCE)


def paths(sites):
    return [request.params.get("url") for request in sites.requests]


async def test_a_tile_has_only_the_card_price_and_its_labels_are_not_facts(serve, sites, era):
    def labels(*parts):
        items = [{"icon": {"icon": {"icon": p}}} if p.startswith("ic_") else {"text": {"text": p}} for p in parts]
        return {"labelListV2": {"items": items}}

    atoms = [
        labels("ic_confirmed", "Оригинал", "24 ₽ / шт"),
        price_atom("125 ₽", "× 12 мес"),
        labels("ic_s_star", "4.8", "ic_s_dialog", "1\u2009204\xa0отзыва"),
    ]
    sites.on("/search/", page(grid(tile(atoms=atoms, multiButton={"ozonButton": {"addToCart": {"skuId": "11"}}}))))
    found = await (await serve(SOURCE, mode=era)).call("ozon_search", query="чайник")
    row = {"source": "ozon", "id": "11", "title": 'Чайник "Уют"', "url": "https://www.ozon.ru/product/11/"}
    row |= {"conditional_price": 1500, "price_condition": "card", "old_price": 4000, "currency": "RUB"}
    row |= {"in_stock": True, "rating": 4.8, "review_count": 1204, "original": True}
    assert found == {"items": [row], "region": "Омск", "warnings": []}


@pytest.mark.parametrize(("style", "price"), [("SALE_PRICE", None), (None, None), (7, None), ("ACTUAL_PRICE", 1500)])
async def test_a_tile_price_is_for_everyone_only_under_another_named_style(ozon, sites, style, price):
    sites.on("/search/", page(grid(tile(style=style))))
    [row] = (await ozon.call("ozon_search", query="чайник"))["items"]
    assert (row.get("price"), row.get("in_stock")) == (price, None)


@pytest.mark.parametrize(
    ("widgets", "ids"),
    [
        ([("statusWidget", {}, "catalog.searchEmptyState"), grid(tile())], []),
        ([("searchResultsError", {}), grid(tile())], []),
        ([grid(tile(), role=SHELF)], []),
        ([grid(tile(1), role=SHELF), grid(tile(2))], ["2"]),
        ([grid(tile(1), role=SHELF), grid(tile(2))[:2]], ["2"]),
        (
            [("tileGridDesktop", {"header": {"title": {"text": "Вам понравится"}}, "items": [tile(1)]}), grid(tile(2))],
            ["2"],
        ),
    ],
)
async def test_unrelated_goods_are_not_results(ozon, sites, widgets, ids):
    sites.on("/search/", page(*widgets, onward("/search/?non_found=1&page=2")))
    assert [row["id"] for row in (await ozon.call("ozon_search", query="чайник"))["items"]] == ids
    assert len(sites.requests) == 1


@pytest.mark.parametrize(
    "answer", [page(), page(grid(tile(), role="catalog.resultsV3")), page(grid(tile(price="9 000 ₸"))), {}]
)
async def test_an_unknown_page_is_drift_and_not_an_empty_result(ozon, sites, answer):
    sites.on("/search/", answer)
    assert (await ozon.error("ozon_search", query="чайник"))["code"] == "parser_drift"


async def test_pages_are_joined_and_the_loose_range_and_order_are_checked(ozon, sites):
    sites.on("/search/", page(grid(tile(1, "1 400 ₽"), tile(2, "900 ₽")), onward()))
    sites.on("page%3D2|page=2", page(grid(tile(1, "1 400 ₽"), tile(3, "1 300 ₽"))))
    found = await ozon.call("ozon_search", query="чай & кофе", price_min=1000, sort="price_asc")
    assert [row["id"] for row in found["items"]] == ["3", "1"]
    assert paths(sites)[0] == (
        "/search/?text=%D1%87%D0%B0%D0%B9%20%26%20%D0%BA%D0%BE%D1%84%D0%B5&from_global=true"
        "&deny_category_prediction=true&sorting=price&currency_price=1000.000%3B99999999.000"
    )


async def test_a_redirect_to_a_guessed_category_is_followed_and_reported(ozon, sites):
    about = {"pageInfo": {"url": "/category/x-1/?category_was_predicted=true"}}
    sites.on("/search/", {"redirect": "https://www.ozon.ru/category/x-1/?text=x"})
    sites.on(
        "/category/", page(grid(tile()), shared=json.dumps({"catalog": {"category": {"name": "Посуда"}}}), **about)
    )
    assert kinds((await ozon.call("ozon_search", query="чайник"))["warnings"]) == ["ozon.narrowed"]
    assert "Посуда" in (await ozon.call("ozon_search", query="чайник"))["warnings"][0]


@pytest.mark.parametrize("target", ["/my/orderlist", "https://shop.example/product/1/", "/product/%2e%2e/my/main"])
async def test_a_redirect_out_of_the_catalogue_is_not_followed(ozon, sites, target):
    sites.on("/search/", {"redirect": target})
    assert (await ozon.error("ozon_search", query="чайник"))["reason"] == "redirect"
    assert len(sites.requests) == 1


async def test_a_card_reads_its_own_widgets_only(ozon, sites):
    variant = {"sku": "12", "availability": "inStock"}
    variant["data"] = {"searchableText": "2", "price": "2 500 ₽", "originalPrice": "2 700 ₽"}
    about = {"subtitle": [{"content": "ООО Лавка"}, {"type": "newLine"}, {"content": "ОГРН - 1000000000001"}]}
    seller = {"sellerCell": {"centerBlock": {"title": {"text": "Лавка хор..."}}}}
    seller["trustFactors"] = [{"title": {"text": "О магазине"}, "tooltip": about}]
    listed = {"@type": "Product", "brand": "Уют", "aggregateRating": {"ratingValue": "4.5", "reviewCount": "8"}}
    first = product(
        ("webPriceDecreasedCompact", {"price": "5 ₽"}),
        ("webPrice", {}),
        ("webAspects", {"aspects": [{"aspectName": "Объём", "variants": [variant]}]}),
        ("webCurrentSeller", seller),
        ("webStickyProducts", {"seller": {"name": "Лавка хороших чайников"}}),
        ("webIconWithText", {"textRs": [{"content": "Кешбэк 50 ₽"}]}),
        ("webIconWithText", {"params": {"mode": "customsDuty"}, "textRs": [{"content": "Пошлина ~1\u2009167 ₽"}]}),
        price=PRICE | {"originalPrice": "3 000 ₽", "showOriginalPrice": False},
        seo={"script": [{"type": "application/ld+json", "innerHTML": json.dumps(listed)}]},
    )
    specs = {"short": [{"name": "Цвет", "values": [{"text": "белый, "}, {"text": "синий"}]}]}
    second = page(
        ("webCharacteristics", {"characteristics": [specs | {"long": [{"name": "Вес", "values": [{"text": "1"}]}]}]}),
        ("webDescription", {"characteristics": [{"title": "Комплектация", "content": "чайник"}]}),
        (
            "webDescription",
            {"richAnnotationJson": {"content": [{"blocks": [{"text": {"content": ["<b>Тихий</b>"]}}]}]}},
        ),
        ("skuShelfGoods", {"items": [tile()]}),
    )
    sites.on("/product/11/", first, second)
    card = await ozon.call("ozon_card", product=11)
    assert (card["price"], card["conditional_price"], card.get("old_price")) == (2100, 1999.5, None)
    assert (card["customs_duty"], card["cross_border"], card["brand"], card["rating"]) == (1167, True, "Уют", 4.5)
    assert card["variants"] == [{"title": "Объём: 2", "id": "12", "conditional_price": 2500, "in_stock": True}]
    assert card["specs"] == {"Цвет": "белый, синий", "Вес": "1", "Комплектация": "чайник"}
    assert (card["seller"], card["seller_ogrn"]) == ("Лавка хороших чайников", "1000000000001")
    assert (card["description"], card["warnings"]) == ("Тихий", [])
    assert "203.0.113.9" not in str(card) and "secret-token" not in str(card)


async def test_without_the_second_screen_a_card_has_short_specs_and_a_warning(ozon, sites):
    short = {"characteristics": [{"title": {"textRs": [{"content": "Цвет"}]}, "values": [{"text": "белый"}]}]}
    unrated = {"totalScore": 5, "reviewsCount": 0}
    sites.on(
        "/product/", product(("webShortCharacteristics", short), ("webReviewProductScore", unrated)), Reply("", 404)
    )
    card = await ozon.call("ozon_card", product="11")
    assert (card["specs"], card.get("rating"), len(card["warnings"])) == ({"Цвет": "белый"}, None, 1)


@pytest.mark.parametrize(
    "answer",
    [
        product(("webSale", {"price": "7 ₽"}), price=PRICE | {"isAvailable": False}),
        page(("webOutOfStock", {"skuName": "Чайник", "price": "2 100 ₽"}), grid(tile(5))),
        page(("webOutOfStock", {"text": {"text": "Чайник"}, "price": "2 100 ₽"})),
    ],
)
async def test_a_sold_out_product_has_only_a_last_price(ozon, sites, answer):
    sites.on("/product/", answer)
    card = await ozon.call("ozon_card", product="11")
    assert (card["title"], card["in_stock"], card["last_price"]) == ("Чайник", False, 2100)
    assert not {"price", "conditional_price"} & set(card)


@pytest.mark.parametrize(
    ("tool", "answer", "code"),
    [
        ("card", Reply(page(("webOutOfStock", {"text": {}})), 404), "not_found"),
        ("card", page(("webOutOfStock", {"text": {}})), "not_found"),
        ("card", product(pageInfo={"analyticsInfo": {"sku": 99}}), "not_found"),
        ("card", page(("userAdultModal", {})), "permission_denied"),
        ("card", product(price={"cost": "5 ₽"}), "parser_drift"),
        ("reviews", page(("webOutOfStock", {})), "not_found"),
        ("reviews", page(("webReviewProductScore", {"reviewsCount": 5})), "parser_drift"),
        ("offers", page(("webSellerList", None)), "parser_drift"),
        ("offers", page(("webSellers", {"sellers": []})), "parser_drift"),
    ],
)
async def test_a_page_without_the_answer_says_why(ozon, sites, tool, answer, code):
    sites.on("composer", answer)
    assert (await ozon.error(f"ozon_{tool}", product="11"))["code"] == code


@pytest.mark.parametrize(
    "link",
    [
        "  https://www.ozon.ru/product/chaynik-2000-11/?at=abc&utm_source=x ",
        "ozon.ru/product/11",
        "HTTPS://WWW.OZON.RU/PRODUCT/CHAYNIK-11/REVIEWS/",
        "https://ozon.ru/t/AbC12",
    ],
)
async def test_pasted_links(ozon, sites, link):
    sites.on("/t/AbC12", Reply("<title>Чайник - OZON</title>", url="https://www.ozon.ru/product/chaynik-11/?sh=1"))
    sites.on("composer", product())
    assert (await ozon.call("ozon_card", product=link))["id"] == "11"
    assert "/product/11/" in paths(sites)


@pytest.mark.parametrize(
    "link", ["https://ozon.kz/product/11/", "ozon.ru/my/orderlist", "/product/11/../../my/main", "ozon.ru/t/../my", "0"]
)
async def test_other_links_are_refused_before_any_request(ozon, sites, link):
    assert (await ozon.error("ozon_card", product=link))["code"] == "bad_request"
    assert not sites.requests


async def test_reviews_name_their_variant_and_follow_the_sites_own_link(ozon, sites):
    score = "webReviewProductScore", {"totalScore": 4.5, "score": [{"title": "5 звёзд", "value": 2}]}
    sites.on("/reviews/", page(review_list(1, 2, following="?page=2&page_key=K"), score), page(review_list(3), score))
    first = await ozon.call("ozon_reviews", product="11", limit=2)
    review = {"rating": 4, "text": "Греет", "cons": "Шумит", "date": "2026-01-02", "variant": "SKU 12, белый, 2 л"}
    assert first["items"] == [review, review]
    assert (first["total"], first["rating"], first["stars"], first["order"]) == (3, 4.5, {"5": 2}, "полезные")
    rest = await ozon.call("ozon_reviews", product="11", cursor=first["next_cursor"])
    assert (len(rest["items"]), rest.get("next_cursor")) == (1, None)
    assert paths(sites) == ["/product/11/reviews/", "/product/11/reviews/?page=2&page_key=K"]


async def test_an_ignored_sort_and_a_strange_next_link_are_warnings(ozon, sites):
    sites.on("/reviews/", page(review_list(1, following="../../../my/main")))
    assert len((await ozon.call("ozon_reviews", product="11", sort="worst"))["warnings"]) == 2
    assert paths(sites) == ["/product/11/reviews/?sort=score_asc"]


async def test_low_stars_are_looked_for_from_the_worst_review_up(ozon, sites):
    sites.on("/reviews/", page(review_list(1, 2)))
    found = await ozon.call("ozon_reviews", product="12", stars=[1, 2])
    assert (found["items"], found["read"], found["variant_share"]) == ([], 2, 1)
    assert paths(sites) == ["/product/12/reviews/?sort=score_asc"]


async def test_a_product_without_reviews(ozon, sites):
    sites.on("/reviews/", page(("webReviewProductScore", {"reviewsCount": 0})))
    assert await ozon.call("ozon_reviews", product="11") == {"items": [], "total": 0, "warnings": []}


async def test_other_sellers_have_card_prices(ozon, sites):
    delivery = {"key": "delivery", "contentRs": {"headRs": [{"content": "Завтра"}]}}
    seller = {"sku": "12", "name": "Лавка", "price": {"cardPrice": {"price": "900 ₽"}}, "advantages": [delivery]}
    sites.on("product_id=11", page(("webSellerList", {"sellers": [seller]})))
    sites.on("product_id=13", page(("webSellerList", {})))
    [row] = (await ozon.call("ozon_offers", product="11"))["items"]
    assert (row["id"], row.get("price"), row["conditional_price"], row["delivery"]) == ("12", None, 900, "Завтра")
    assert row["delivery_days"] == 1
    assert (await ozon.call("ozon_offers", product="13"))["items"] == []


async def test_a_refused_session_reloads_the_tab_once(ozon, sites):
    sites.on("/search/", Reply({"incidentId": "fab_1"}, 403))
    assert (await ozon.error("ozon_search", query="чайник"))["reason"] == "blocked"
    assert [request.reload for request in sites.requests] == [False, True]


@pytest.mark.parametrize(
    ("path", "title", "sign"),
    [
        ("/", "Antibot Challenge Page", Sign.CHECK),
        ("/product/11/", "Antibot Captcha", Sign.CAPTCHA),
        ("/", "Похоже, нет\xa0соединения", Sign.BLOCKED),
        ("/?__rr=1&abt_att=1", "OZON маркетплейс", None),
        ("/product/11/", "Табличка Доступ ограничен купить на OZON", None),
    ],
)
def test_walls_are_known_by_their_title(path, title, sign):
    assert SOURCE.judge(Response(f"https://www.ozon.ru{path}", 200, f"<title>{title}</title>".encode())) is sign


@pytest.mark.parametrize(
    ("badge", "condition"), [("Уценённый", "used"), ("Восстановленный", "used"), ("Распродажа", None), (None, None)]
)
async def test_a_tile_badge_tells_the_condition(ozon, sites, badge, condition):
    sites.on("/search/", page(grid(tile(tileImage={"leftBottomBadgeV2": {"text": badge}}))))
    assert (await ozon.call("ozon_search", query="чайник"))["items"][0].get("condition") == condition


@pytest.mark.parametrize(("value", "condition"), [("Да", "used"), ("Нет", None)])
async def test_a_spec_tells_the_condition_and_the_gallery_caption_does_not(ozon, sites, value, condition):
    spec = {"key": "Refurbished", "name": "Восстановленный", "values": [{"text": value}]}
    sites.on("/product/", product(("webGallery", {"params": {"markedDownText": "уценённый товар"}})))
    sites.on("layout_page_index", page(("webCharacteristics", {"characteristics": [{"short": [spec]}]})))
    assert (await ozon.call("ozon_card", product="11")).get("condition") == condition


async def test_an_old_link_opens_and_one_from_abroad_says_why_not(ozon, sites):
    sites.on("/product/11/", product())
    assert (await ozon.call("ozon_card", product="https://www.ozon.ru/context/detail/id/11/"))["price"] == 2100
    error = await ozon.error("ozon_card", product="https://ozon.kz/product/chaynik-11/")
    assert kind(error["message"]) == "link.other_country"


@pytest.mark.parametrize("brief", [False, True])
async def test_a_card_says_when_its_condition_was_not_read(ozon, sites, brief):
    spec = {"name": "Тип", "values": [{"text": "Чайник"}]}
    sites.on("/product/", product())
    sites.on("layout_page_index", page(("webCharacteristics", {"characteristics": [{"short": [spec]}]})))
    card = await ozon.runtime.begin().child(brief=brief).invoke(SOURCE["ozon_card"], product="11")
    assert card.identity == (Identity(condition_unread=True) if brief else Identity(category="Чайник"))


async def test_a_tile_tells_its_free_delivery_and_an_advert_but_not_its_token(ozon, sites):
    buttons = {"ozonButton": {"addToCart": {"actionButton": {"title": "Послезавтра"}}}}
    buttons["expressButton"] = {"addToCart": {"actionButton": {"title": "Сегодня"}}}
    paid = tile(1, multiButton=buttons, trackingInfo={"click": {"custom": {"advertLite": "opaque-token"}}})
    sites.on("/search/", page(grid(paid, tile(2, trackingInfo={"click": {}}))))
    found = await ozon.call("ozon_search", query="чайник")
    told = [(row.get("delivery_days"), row.get("sponsored"), row.get("original")) for row in found["items"]]
    assert (told, "opaque-token" in str(found), len(sites.requests)) == ([(2, True, None), (None,) * 3], False, 1)


@pytest.mark.parametrize(
    ("label", "logo", "brand"),
    [("Уют", True, "Уют"), ("Уют", False, None), ("24 ₽ / шт", True, None), ("Стало дешевле", True, None)],
)
async def test_a_label_is_the_brand_only_with_a_logo_and_in_the_title(ozon, sites, label, logo, brand):
    labels = {"items": [{"text": {"text": label}}], "testInfo": {"automatizationId": "tile-list-labels"}}
    sites.on("/search/", page(grid(tile(atoms=[{"labelListV2": labels}], brandLogo={"logo": "x"} if logo else None))))
    assert (await ozon.call("ozon_search", query="чайник"))["items"][0].get("brand") == brand


@pytest.mark.parametrize(("caption", "original"), [("Бренд • Оригинал", True), ("Бренд", None)])
async def test_a_card_has_the_badge_only_when_it_shows_it(ozon, sites, caption, original):
    brand = {"content": {"description": {"content": {"text": [{"content": caption}]}}}, "params": {"title": "Оригинал"}}
    sites.on("/product/", product(("webBrand", brand)))
    assert (await ozon.call("ozon_card", product="11")).get("original") is original


async def test_a_full_page_without_a_next_link_is_not_the_end(ozon, sites):
    sites.on("/search/", page(grid(*map(tile, range(1, 9)))), page(grid(tile(9))))
    assert (len((await ozon.call("ozon_search", query="чайник"))["items"]), len(sites.requests)) == (9, 2)


async def test_broken_markup_does_not_cost_the_card(ozon, sites):
    listed = {"@graph": [{"@type": "Product", "brand": {"name": "Уют"}}]}
    scripts = [{"type": "application/ld+json", "innerHTML": markup} for markup in ("{", json.dumps(listed))]
    sites.on("/product/", product(seo={"script": scripts}))
    assert (await ozon.call("ozon_card", product="11"))["brand"] == "Уют"
