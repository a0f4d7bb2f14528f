import json

import pytest

from mcp_core.models import Identity
from mcp_core.testing import kinds, notice_of
from mcp_core.transport.scripted import Reply
from wb_connector import SOURCE

NOTHING = {"search_result": {}, "shardKey": "merger"}
DECOY = {"data": {"products": [{"id": 9, "name": "Реклама", "salePriceU": 100}]}}
BASKETS = {
    "origin": {
        "mediabasket_route_map": [
            {"method": "mod", "hosts": [{"host": "wrong.wbbasket.ru"}]},
            {"method": "range", "hosts": [{"vol_range_from": 0, "vol_range_to": 99, "host": "b1.wbbasket.ru"}]},
        ]
    }
}
MENU = [
    {
        "id": 1,
        "name": "Дом",
        "url": "/catalog/dom",
        "childs": [{"id": 2, "name": "Чайники", "url": "/catalog/dom/chayniki", "searchQuery": "menu_x_2 чайник"}],
    }
]


def size(kopecks=None, name="", option=10):
    price = {"price": {"product": kopecks, "basic": 900_000}} if kopecks else {}
    return {"name": name, "origName": "0", "optionId": option} | price


def item(article=1234567, kopecks=150_050, **more):
    base = {"id": article, "root": 77, "name": "Чайник", "brand": "", "sizes": [size(kopecks)], "totalQuantity": 9}
    return base | {"reviewRating": 0, "feedbacks": 0, "supplier": "Лавка", "supplierId": 5} | more


SIZES = [size(None, "S", 11), size(300_000, "M", 12), size(250_000, "L", 13)]
LINK = "https://www.wildberries.ru/catalog/1234567/detail.aspx"


def review(number, stars, day):
    return {"id": f"r{number}", "nmId": 8, "productValuation": stars, "createdDate": f"2026-01-{day:02}T10:00:00Z"}


@pytest.fixture
async def wb(serve, sites):
    sites.on("upstreams", BASKETS)
    sites.on("card.json", {"imt_id": 77, "options": [{"name": "Объём", "value": "1,7 л"}], "colors": [1234567, 8]})
    sites.on("main-menu", MENU)
    return await serve(SOURCE)


async def test_search_on_both_protocol_eras(serve, sites, era):
    sites.on("/search", {"products": [item()], "total": 1})
    found = await (await serve(SOURCE, mode=era)).call("wb_search", query="чайник")
    assert found["items"] == [
        {
            "source": "wb",
            "id": "1234567",
            "title": "Чайник",
            "url": "https://www.wildberries.ru/catalog/1234567/detail.aspx",
            "price": 1500.5,
            "old_price": 9000,
            "currency": "RUB",
            "in_stock": True,
            "review_count": 0,
            "seller": "Лавка",
        }
    ]
    assert found["region"] == "Москва"


async def test_an_open_price_range_is_sent_with_both_ends_and_promoted_rows_are_resorted(wb, sites):
    sites.on("/search", {"products": [item(1, 300_000), item(2, 50_000), item(3, 200_000)], "total": 3})
    found = await wb.call("wb_search", query="чайник", price_min=1000, sort="price_asc")
    assert [offer["price"] for offer in found["items"]] == [2000, 3000]
    assert sites.asked("/search")[0].params["priceU"] == "100000;99999999900"


async def test_nothing_found_is_confirmed_once(wb, sites):
    sites.on("query=редкость", NOTHING)
    sites.on("query=чайник", NOTHING, {"products": [item()], "total": 1})
    assert (await wb.call("wb_search", query="редкость"))["items"] == []
    assert len((await wb.call("wb_search", query="чайник"))["items"]) == 1


async def test_a_promised_page_that_is_empty_is_not_nothing_found(wb, sites):
    sites.on("page=1", {"products": [item(number) for number in range(1, 101)], "total": 5000})
    sites.on("page=2", NOTHING)
    first = await wb.call("wb_search", query="чайник", limit=100)
    rest = await wb.call("wb_search", query="чайник", cursor=first["next_cursor"])
    assert ("total" in rest, len(sites.asked("page=2"))) == (False, 2)
    assert kinds(rest["warnings"]) == ["ended_early"]


async def test_a_decoy_is_retried_and_then_a_block(wb, sites):
    sites.on("/search", DECOY)
    assert (await wb.error("wb_search", query="чайник"))["reason"] == "blocked"
    assert len(sites.asked("/search")) == 2


async def test_a_lapsed_cookie_reloads_the_tab_once(wb, sites):
    sites.on("/search", Reply("<html>", 498), {"products": [item()], "total": 1})
    await wb.call("wb_search", query="чайник")
    assert [request.reload for request in sites.asked("/search")] == [False, True]


async def test_a_page_about_suspicious_activity_is_a_block(wb, sites):
    sites.on("/search", "<html>Подозрительная активность")
    assert (await wb.error("wb_search", query="чайник"))["reason"] == "blocked"


async def test_a_site_that_repeats_its_page_ends_the_list(wb, sites):
    sites.on("/search", {"products": [item(1), item(2)], "total": 50_000})
    found = await wb.call("wb_search", query="чайник")
    assert len(found["items"]) == 2
    assert "next_cursor" not in found


@pytest.mark.parametrize(
    ("city", "dest", "region", "warned"),
    [("спб", "-1198680", "Санкт-Петербург", False), ("Урюпинск", "1259570991", "Москва", True)],
)
async def test_city(wb, sites, city, dest, region, warned):
    sites.on("/search", {"products": [item()], "total": 1})
    found = await wb.call("wb_search", query="чайник", city=city)
    assert (sites.asked("/search")[0].params["dest"], found["region"], bool(found["warnings"])) == (
        dest,
        region,
        warned,
    )


async def test_the_wallet_price_is_conditional_and_stops_at_its_ceiling(wb, sites):
    wallet = {"wc_type": "Незалогиненный кошелёк", "is_active": True, "discount_value": 2}
    sites.on("default-payment", {"state": 0, "data": [wallet]})
    sites.on("settings-front", {"variables": {"wlt1DiscountDisplayMaxPrice": 6000}})
    sites.on("/search", {"products": [item(1, 506_300), item(2, 700_000)], "total": 2})
    cheap, dear = (await wb.call("wb_search", query="чайник"))["items"]
    assert (cheap["price"], cheap["conditional_price"], cheap["price_condition"]) == (5063, 4961, "wallet")
    assert "conditional_price" not in dear


@pytest.mark.parametrize(
    "product",
    [
        1234567,
        "  wildberries.ru/catalog/1234567/detail.aspx?size=1&utm_source=x ",
        "HTTPS://WWW.WILDBERRIES.RU/CATALOG/1234567/DETAIL.ASPX",
        "https://global.wildberries.ru/catalog/1234567/feedbacks",
        "https://global.wildberries.ru/product?card=1234567",
        "https://wb.ru/catalog/1234567/detail.aspx",
    ],
)
async def test_card_takes_the_cheapest_size_on_sale(wb, sites, product):
    sizes = [size(None, "S"), size(300_000, "M"), size(250_000, "L")]
    sites.on("/detail", {"products": [item(42), item(sizes=sizes)]})
    card = await wb.call("wb_card", product=product)
    assert (card["id"], card["price"], card["specs"]) == ("1234567", 2500, {"Объём": "1,7 л"})
    assert [(row["title"], row["in_stock"]) for row in card["sizes"]] == [("S", False), ("M", True), ("L", True)]
    assert card["other_articles"] == ["8"]
    assert card["image"] == "https://b1.wbbasket.ru/vol12/part1234/1234567/images/big/1.webp"


async def test_photos_are_numbered_up_to_the_count_in_the_details(wb, sites):
    sites.on("/detail", {"products": [item()]})
    sites.on("card.json", {"media": {"photo_count": 2}})
    sites.on("/images/", b"RIFF0000WEBPVP8 ")
    photos = (await wb.call("wb_card", product=1234567, photos=5))["photos"]
    assert photos == [f"https://b1.wbbasket.ru/vol12/part1234/1234567/images/big/{n}.webp" for n in (1, 2)]


async def test_a_sold_out_card_without_details(wb, sites):
    sites.on("/detail", {"products": [item(kopecks=None, totalQuantity=0)]})
    sites.on("card.json", Reply(status=404))
    card = await wb.call("wb_card", product="1234567")
    assert card["in_stock"] is False
    assert "price" not in card
    assert kinds(card["warnings"]) == ["wb.no_specs"]


async def test_a_search_link_is_not_article_zero(wb, sites):
    error = await wb.error("wb_card", product="https://www.wildberries.ru/catalog/0/search.aspx?search=1")
    assert (error["code"], sites.requests) == ("bad_request", [])


async def test_batch_keeps_the_order_and_names_what_is_absent(wb, sites):
    sites.on("/detail", {"products": [item(2), item(1)]})
    found = await wb.call("wb_cards", products=[1, 3, "2"])
    assert [offer["id"] for offer in found["items"]] == ["1", "2"]
    assert [notice_of(warning).params for warning in found["warnings"]] == [{"articles": (3,)}]
    assert (await wb.error("wb_card", product=3))["code"] == "not_found"
    assert (await wb.error("wb_cards", products=list(range(1, 102))))["code"] == "bad_request"


async def test_history(wb, sites):
    sites.on("/1/info/price-history", [{"dt": 1767225600, "price": {"RUB": 123_456}}])
    sites.on("/3/info/price-history", [{"dt": 1767225600, "cost": 1}])
    assert (await wb.call("wb_history", product=1))["items"] == [{"date": "2026-01-01", "price": 1234.56}]
    assert (await wb.call("wb_history", product=2))["items"] == []
    assert (await wb.error("wb_history", product=3))["code"] == "parser_drift"
    assert (await wb.error("wb_history", product=99_999_999_999))["code"] == "not_found"


async def test_reviews_skip_an_empty_or_foreign_host_and_are_sorted_here(wb, sites):
    pool = [review(1, 5, 1), review(2, 1, 2) | {"wbUserDetails": {"name": "Имярек"}}, review(3, 4, 3)]
    sites.on("/host", ["https://elsewhere.test", "https://feedback-view-01.wb.ru"])
    sites.on("feedback-view-01", {"feedbacks": None, "valuation": ""})
    sites.on("feedbacks1.wb.ru/feedbacks/v2/77", {"feedbacks": pool, "feedbackCount": 10, "valuation": "4.5"})
    first = await wb.call("wb_reviews", product=1234567, sort="worst", limit=2)
    rest = await wb.call("wb_reviews", product=1234567, sort="worst", cursor=first["next_cursor"])
    assert [row["rating"] for row in first["items"] + rest["items"]] == [1, 4, 5]
    assert first["items"][0] == {"rating": 1, "date": "2026-01-02", "variant": "article 8"}
    assert (first["total"], first["rating"]) == (10, 4.5)


async def test_no_reviews_needs_the_word_of_every_host(wb, sites):
    sites.on("feedbacks1", {"feedbacks": None})
    sites.on("feedbacks2", Reply(status=500), {"feedbacks": None})
    assert (await wb.error("wb_reviews", product=1))["code"] == "transport_down"
    assert (await wb.call("wb_reviews", product=1))["items"] == []


async def test_questions_find_the_group_on_the_live_card_when_the_file_host_is_down(wb, sites):
    sites.on("card.json", Reply(status=500))
    sites.on("/detail", {"products": [item(root=88)]})
    sites.on("imtId=88&take=30&skip=0", {"count": 1, "questions": [{"id": "q", "text": "Шумит?", "answer": None}]})
    assert (await wb.call("wb_questions", product=1234567))["items"] == [{"text": "Шумит?"}]


async def test_seller(wb, sites):
    sites.on("supplier-by-id/5", {"supplierName": "ООО Лавка", "inn": "7700000000", "kpp": ""})
    sites.on("suppliers/", {"valuation": "0.0", "feedbacksCount": 0})
    sites.on("suppliers/5", {"valuation": "4.8", "feedbacksCount": 3, "registrationDate": "2020-02-03T00:00:00Z"})
    seller = await wb.call("wb_seller", seller="wildberries.ru/seller/5")
    assert (seller["name"], seller["registration"], seller["rating"]) == ("ООО Лавка", {"inn": "7700000000"}, 4.8)
    assert (await wb.error("wb_seller", seller=6))["code"] == "not_found"
    sites.on("suppliers/7", Reply(status=500))
    assert (await wb.error("wb_seller", seller=7))["code"] == "transport_down"


async def test_categories_and_their_feeds(wb, sites):
    sites.on("query=menu_x_2 чайник", {"products": [item()], "total": 1})
    assert (await wb.call("wb_categories"))["items"] == [{"id": "1", "title": "Дом", "children": 1}]
    assert (await wb.call("wb_categories", category=1))["items"][0]["title"] == "Чайники"
    assert (await wb.call("wb_category", category="wildberries.ru/catalog/dom/chayniki?page=2"))["total"] == 1
    assert notice_of((await wb.error("wb_category", category=1))["next_step"]).params == {"children": ("2 (Чайники)",)}
    assert (await wb.error("wb_category", category=9))["code"] == "not_found"
    assert (await wb.error("wb_category", category="wildberries.ru/lk/basket"))["code"] == "bad_request"


@pytest.mark.parametrize(("option", "title", "price"), [("12", "M", 3000), ("11", "S", None)])
async def test_a_link_to_a_size_gets_its_price_and_stock(wb, sites, option, title, price):
    sites.on("/detail", {"products": [item(sizes=SIZES)]})
    card = await wb.call("wb_card", product=f"{LINK}?targetUrl=SN&size={option}")
    assert (card["id"], card["url"], card["warnings"]) == ("1234567", f"{LINK}?size={option}", [])
    assert (card.get("price"), card["in_stock"], card.get("note")) == (price, bool(price), None)
    assert (card["chosen"]["id"], card["chosen"]["title"]) == (option, title)
    assert [row["id"] for row in card["sizes"]] == ["11", "12", "13"]


async def test_a_size_that_the_product_lacks_is_a_warning(wb, sites):
    sites.on("/detail", {"products": [item(sizes=SIZES)]})
    card = await wb.call("wb_card", product=f"{LINK}?size=99")
    assert (card["price"], card["url"], card.get("chosen")) == (2500, LINK, None)
    assert kinds(card["warnings"]) == ["wb.no_such_size"]


@pytest.mark.parametrize(
    ("goods", "option", "lacking"), [({"sizes": SIZES}, 99, True), ({"sizes": SIZES}, 12, False), ({}, 99, False)]
)
async def test_a_card_tells_a_watch_that_its_size_is_gone(wb, sites, goods, option, lacking):
    sites.on("/detail", {"products": [item(**goods)]})
    call, link = wb.runtime.begin(), f"{LINK}?size={option}"
    [in_batch] = (await call.invoke(SOURCE.shop.cards, products=[link])).each
    assert (await call.invoke(SOURCE.shop.card, product=link)).lacks_chosen is in_batch.lacks_chosen is lacking


async def test_the_one_option_of_goods_without_sizes_is_no_choice(wb, sites):
    sites.on("/detail", {"products": [item()]})
    card = await wb.call("wb_card", product=f"{LINK}?size=10")
    assert (card["url"], card.get("chosen"), card["warnings"]) == (LINK, None, [])


async def test_a_batch_gives_each_size_its_row(wb, sites):
    sites.on("/detail", {"products": [item(sizes=SIZES)]})
    found = await wb.call("wb_cards", products=[f"{LINK}?size=12", LINK, f"{LINK}?size=99"])
    assert [(row["price"], "chosen" in row) for row in found["items"]] == [(3000, True), (2500, False), (2500, False)]
    assert (kinds(found["warnings"]), sites.asked("/detail")[0].params["nm"]) == (["wb.no_such_size"], "1234567")


async def test_a_batch_has_a_card_with_its_own_warnings_for_each_product_asked(wb, sites):
    sites.on("/detail", {"products": [item(sizes=SIZES)]})
    products = [f"{LINK}?size=99", "3", LINK.replace(".ru", ".by"), LINK]
    found = await wb.runtime.begin().invoke(SOURCE.shop.cards, products=products)
    said = [card and [warning.kind for warning in card.warnings] for card in found.each]
    assert said == [["wb.no_such_size"], None, ["link_from_abroad"], []]


async def test_half_an_emoji_in_a_row_that_is_kept_for_the_cursor_does_no_harm(wb, sites):
    sites.on("/search", json.dumps({"products": [item(1), item(2, brand="Acme\ud83d")], "total": 2}))
    first = await wb.call("wb_search", query="чайник", limit=1)
    [last] = (await wb.call("wb_search", query="чайник", limit=1, cursor=first["next_cursor"]))["items"]
    assert (last["id"], last["brand"]) == ("2", "Acme")


async def test_the_history_is_not_of_one_size(wb, sites):
    sites.on("price-history", [{"dt": 1767225600, "price": {"RUB": 100}}])
    assert kinds((await wb.call("wb_history", product=f"{LINK}?size=12"))["warnings"]) == ["wb.one_history"]


@pytest.mark.parametrize("host", ["www.wildberries.by", "wildberries.kz"])
async def test_a_link_from_abroad_gives_the_article_with_a_warning(wb, sites, host):
    sites.on("/detail", {"products": [item()]})
    card = await wb.call("wb_card", product=f"https://{host}/product?card=1234567")
    assert (card["price"], kinds(card["warnings"])) == (1500.5, ["link_from_abroad"])


async def test_other_sellers_come_cheapest_first_without_the_product_itself(wb, sites):
    sites.on("/detail", {"products": [item(matchId=43)]})
    sites.on("/duplicates/", {"products": [item(2, 300_000), item(), item(3, 100_000)], "total": 3})
    found = await wb.call("wb_offers", product=1234567, city="спб")
    assert ([offer["id"] for offer in found["items"]], found["warnings"]) == (["3", "2"], [])
    [asked] = sites.asked("/duplicates/")
    wanted = {"match_id": "43", "anchor_id": "1234567", "anchor_supplier_id": "5", "dest": "-1198680"}
    assert (wanted.items() <= asked.params.items(), asked.headers["type"]) == (True, "product_card")


async def test_other_sellers_say_what_they_may_miss(wb, sites):
    sites.on("/detail", {"products": [item(matchId=43, sizes=SIZES)]})
    sites.on("/duplicates/", {"products": [item(2)], "total": 150})
    found = await wb.call("wb_offers", product=f"{LINK}?size=12")
    assert kinds(found["warnings"]) == ["wb.offers_first_page", "wb.offers_any_size"]


@pytest.mark.parametrize(("match", "warnings"), [({"matchId": 0}, []), ({}, ["wb.no_match_id"])])
async def test_without_a_match_id_no_sellers_are_asked_for(wb, sites, match, warnings):
    sites.on("/detail", {"products": [item(**match)]})
    found = await wb.call("wb_offers", product=1234567)
    assert (found["items"], kinds(found["warnings"]), sites.asked("/duplicates/")) == ([], warnings, [])


async def test_a_404_for_other_sellers_is_not_found(wb, sites):
    sites.on("/detail", {"products": [item(matchId=43)]})
    assert (await wb.error("wb_offers", product=1234567))["code"] == "not_found"


async def test_live_calls_reuse_the_match_id_but_no_price(wb, sites):
    sites.on("/detail", {"products": [item(matchId=43)]})
    sites.on("/duplicates/", {"products": [item(2)], "total": 1})
    call = wb.runtime.begin().child(live=True)
    for tool in ("wb_card", "wb_offers") * 2:
        await call.invoke(SOURCE[tool], product="1234567")
    assert (len(sites.asked("/detail")), len(sites.asked("/duplicates/"))) == (2, 2)


async def test_a_review_that_changed_shape_is_the_sites_drift_and_no_bug_of_ours(wb, sites):
    sites.on("/feedbacks/v2/", {"feedbacks": [{"id": "r1", "stars": 5}], "feedbackCount": 1})
    error = await wb.error("wb_reviews", product=1234567)
    assert (error["code"], error.get("reason"), error["paths"]) == (
        "parser_drift",
        None,
        ["feedbacks[].productValuation"],
    )


@pytest.mark.parametrize(("match_id", "cluster"), [(43, "43"), (0, None)])
async def test_the_kind_and_the_group_are_kept_for_the_matcher_alone(wb, sites, match_id, cluster):
    sites.on("/detail", {"products": [item(subjectId=12, matchId=match_id)]})
    card = await wb.runtime.call(SOURCE["wb_card"], {"product": LINK})
    assert (card.identity, "identity" in card.as_dict()) == (Identity(category="12", cluster=cluster, pool="77"), False)


def hours(first, second):
    return {"time1": first, "time2": second}


@pytest.mark.parametrize(
    ("goods", "days"),
    [
        (hours(4, 20), 1),
        (hours(4, 45), 3),
        (hours(4, None), None),
        (hours(0, 0), None),
        (hours(4, 20) | {"sizes": [size()], "totalQuantity": 0}, None),
        (hours(4, 20) | {"sizes": [size(300, "M") | hours(4, 20), size(200, "L") | hours(8, 100)]}, 5),
        (hours(4, 20) | {"sizes": [size(300, "M") | hours(4, 20), size(200, "L")]}, None),
    ],
)
async def test_delivery_is_that_of_the_priced_size_in_days_rounded_up(wb, sites, goods, days):
    sites.on("/search", {"products": [item(**goods)], "total": 1})
    assert (await wb.call("wb_search", query="чайник"))["items"][0].get("delivery_days") == days


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("wb_search", {"query": "чайник"}),
        ("wb_category", {"category": 2}),
        ("wb_cards", {"products": [2]}),
        ("wb_offers", {"product": 1234567}),
    ],
)
async def test_every_row_has_delivery_and_the_sellers_rating_but_no_advert_flag(wb, sites, tool, arguments):
    row = item(2, supplierRating=4.6, viewFlags=64, logs="x" * 100, **hours(3, 40))
    sites.on("/__internal/", {"products": [row, item(matchId=43)], "total": 2})
    first = (await wb.call(tool, **arguments))["items"][0]
    assert (first["delivery_days"], first["seller_rating"], first.get("sponsored")) == (2, 4.6, None)
