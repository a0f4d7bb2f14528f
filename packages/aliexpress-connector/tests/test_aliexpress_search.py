import json

import pytest

from aliexpress_connector import SOURCE
from compare_connector import SOURCE as COMPARE
from mcp_core.testing import kind, kinds
from mcp_core.transport.scripted import Reply

API = "/aer-webapi/v1/search"
NOT_JSON = Reply("<title>Страница не найдена</title>", 404)


def row(number=1005001, price=1500, *, title="Кружка стальная", currency="RUB", texts=(), delivery=None, **stated):
    nodes = [{"id": {"name": f"partWrap.text.{name}"}, "text": {"text": words}} for name, words in dict(texts).items()]
    nodes.append({"gallery": {"id": {"name": "gallery.image"}, "images": ["https://st.aestatic.net/mug.jpg"]}})
    shown = {"title": title, "price": {"value": price, "currency": currency}, "imageUrl": "https://Sbroken.jpg"}
    shown |= {"rating": "", "salesCount": "1 204 купили", "store": {"name": "Mug Store", "rating": ""}}
    tracking = {"click": {"gokey": {"ae_click_behavior": delivery}}, "exposure": {"gokey": {"exp_result_cnt": 300}}}
    data = {
        "properties": {"id": str(number), "sourceId": 0, "isP4p": False, "isCombo": False, "categoryId": "7"} | stated,
        "pdpInfo": {"url": f"https://aliexpress.ru/item/{number}.html?spm=a&sku_id=71", "preloadedData": shown},
        "trackingInfo": {"webTrackInfo": tracking},
    }
    return {"snippetContainer": {"itemData": data, "presentations": [{"layers": [{"elements": nodes}]}]}}


def found(*rows, pages=1, **more):
    return {"data": {"productsFeed": {"productsV2": rows}, "pagination": {"totalPages": pages}, "errors": []} | more}


def tile(*lines, number="1005001", title="Кружка 500 ₽", delivery="до 12 дней, от 109 ₽"):
    texts = "".join(f"<div><div>{line}</div></div>" for line in lines)
    captions = "".join(f'<div title="{words}">{words}</div>' for words in (title, delivery))
    return f'<a href="//aliexpress.ru/item/{number}.html?sku_id=71&spm=a">{texts}{captions}</a>'


def page(*tiles):
    advice = tile("10 ₽", number="1005999")
    return f'<html><div class="x SnowSearchProductFeed_List__grid__ab1">{"".join(tiles)}</div><div>{advice}</div>'


def city(name, kind, code, province="Тверская обл"):
    return {"cityName": name, "localityType": kind, "cityCode": code, "provinceCode": "40", "provinceName": province}


def sent(request):
    return json.loads(request.body)


@pytest.fixture
async def ali(serve):
    return await serve(SOURCE)


@pytest.fixture
def search(ali, sites):
    async def run(*answers, **arguments):
        sites.on(API, *answers)
        return await ali.call("aliexpress_search", **{"query": "кружки"} | arguments)

    return run


async def test_a_row_keeps_its_variant_and_says_nothing_of_stock_or_reviews(search):
    result = await search(found({"banner": {}}, row(texts={"secondaryPrice.amount": "1\xa0842,80\xa0₽"})))
    assert result["items"] == [
        {
            "source": "aliexpress",
            "id": "1005001",
            "title": "Кружка стальная",
            "url": "https://aliexpress.ru/item/1005001.html?sku_id=71",
            "price": 1500,
            "old_price": 1842.8,
            "currency": "RUB",
            "seller": "Mug Store",
            "cross_border": True,
            "chosen": {"id": "71"},
            "orders": 1204,
        }
    ]
    assert (result["total"], result["warnings"]) == (300, [])


async def test_a_local_sellers_advert(search):
    [offer] = (await search(found(row(700100, sourceId=1, isP4p=True))))["items"]
    assert (offer["id"], offer["url"]) == ("1_700100", "https://aliexpress.ru/item/1_700100.html?sku_id=71")
    assert (offer["sponsored"], offer.get("cross_border")) == (True, None)


async def test_the_photo_is_the_gallerys(ali, sites):
    sites.on(API, found(row()))
    [offer] = (await ali.runtime.call(SOURCE.shop.search, {"query": "кружка"})).items
    assert (offer.image, offer.identity.category) == ("https://st.aestatic.net/mug.jpg", "7")


async def test_a_card_borrows_its_rows_photo(search, ali, sites):
    skus = {"priceList": [{"skuId": "71", "activityAmount": {"value": 1500, "currency": "RUB"}}]}
    sites.on("productData", {"data": {"id": "1005001", "name": "Кружка", "skuInfo": skus}})
    sites.on("mug.jpg", b"\xff\xd8\xff")
    await search(found(row()))
    card = await ali.call("aliexpress_card", product="aliexpress.ru/item/1005001.html", photos=1)
    assert (card["image"], len(card["photos"]), card["warnings"]) == ("https://st.aestatic.net/mug.jpg", 1, [])


async def test_dear_delivery_stands_beside_the_price(search):
    [offer] = (await search(found(row(price=60, delivery={"delivery_price": 540, "snippet_delivery_eta": "9-16"}))))[
        "items"
    ]
    assert (offer["price"], offer["delivery_fee"], offer["delivery_days"]) == (60, 540, 16)


async def test_a_combo_price_under_the_least_order_is_conditional(search):
    small, large = (await search(found(row(price=999, isCombo=True), row(1005002, 1000, isCombo=True))))["items"]
    assert (small.get("price"), small["conditional_price"], small["price_condition"]) == (None, 999, "order_size")
    assert (kind(small["note"]), large["price"], large.get("note")) == ("aliexpress.combo", 1000, None)


@pytest.mark.parametrize("words", ["1\xa0400\xa0₽ с\xa0купоном", "1 400 ₽"])
async def test_a_coupon_price_is_conditional(search, words):
    [offer] = (await search(found(row(texts={"coupon": words}))))["items"]
    assert (offer["price"], offer["conditional_price"], offer["price_condition"]) == (1500, 1400, "coupon")


async def test_the_sites_loose_order_and_bounds_are_applied_again(search, sites):
    rows = (row(1005000 + place, price) for place, price in enumerate([310, 305, 350, 299.5, 420]))
    result = await search(found(*rows), sort="price_asc", price_min=300, price_max=400)
    assert [offer["price"] for offer in result["items"]] == [305, 310, 350]
    assert sent(sites.requests[0]).items() >= {"sortType": "price_asc", "minPrice": 300, "maxPrice": 400}.items()


async def test_unrelated_goods_come_with_a_warning(search):
    assert kinds((await search(found(row()), query="фывапр 12"))["warnings"]) == ["aliexpress.unrelated"]


async def test_a_later_page_repeats_the_earlier_ones_search_info(search, sites):
    first = await search(found(row(), pages=2, searchInfo="a b"), limit=1)
    second = await search(found(row(), row(1005002), pages=2), limit=1, cursor=first["next_cursor"])
    assert ([offer["id"] for offer in second["items"]], second.get("next_cursor")) == (["1005002"], None)
    assert "page" not in sent(sites.requests[0])
    assert sent(sites.requests[1]).items() >= {"page": 2, "g": "y", "searchInfo": "a b"}.items()


async def test_a_promised_page_that_is_empty_cuts_the_list_short(search):
    result = await search(found(row(), pages=15), found(pages=15))
    assert (result["cut_short"], kinds(result["warnings"])) == (True, ["ended_early"])


async def test_nothing_found(search):
    result = await search(found(pages=0))
    assert (result["items"], result["total"], result["warnings"]) == ([], 0, [])


@pytest.mark.parametrize(
    "answer",
    [
        found(pages=9),
        found(pages=0, errors=["x"]),
        found({"tile": {}}),
        found(row(price=None)),
        found(row(currency="USD")),
    ],
)
async def test_an_answer_that_is_not_understood_is_drift(ali, sites, answer):
    sites.on(API, answer)
    error = await ali.error("aliexpress_search", query="кружка")
    assert (error["code"], error.get("reason"), len(sites.requests)) == ("parser_drift", None, 1)


@pytest.mark.parametrize(
    ("lines", "price", "old", "coupon"),
    [
        (["2&nbsp;400&nbsp;₽", "-50%", "1&nbsp;200&nbsp;₽"], 1200, 2400, None),
        (["1 100 ₽ с купоном", "1 200 ₽"], 1200, None, 1100),
        (["1 100 ₽", "с купоном", "<b>1 200,50</b><b>₽</b>"], 1200.5, None, 1100),
        (["Хит", "1 200 ₽"], 1200, None, None),
        (["2 400 ₽", "-50%"], None, None, None),
        (["1 100 ₽ с купоном"], None, None, None),
        ([], None, None, None),
    ],
)
async def test_a_tiles_price_comes_last_and_recommendations_are_left_out(search, sites, lines, price, old, coupon):
    sites.on("/wholesale", page(tile(*lines, "4.6", "1 020 купили"), tile("3 000 ₽", number="1_700100")))
    result = await search(NOT_JSON)
    offer, plain = result["items"]
    assert (offer.get("price"), offer.get("old_price"), offer.get("conditional_price")) == (price, old, coupon)
    assert (offer["title"], offer["rating"], offer["orders"], offer["delivery_days"]) == ("Кружка 500 ₽", 4.6, 1020, 12)
    assert (plain["url"], plain.get("rating")) == ("https://aliexpress.ru/item/1_700100.html?sku_id=71", None)
    assert (result["cut_short"], kinds(result["warnings"])) == (True, ["aliexpress.first_page"])


async def test_a_cheap_tile_from_abroad_may_be_a_combo(search, sites):
    sites.on("/wholesale", page(tile("700 ₽"), tile("700 ₽", number="1_700100")))
    abroad, local = (await search("<html>"))["items"]
    assert (kind(abroad["note"]), local.get("note")) == ("aliexpress.maybe_combo", None)


async def test_a_page_with_only_recommendations_is_not_an_empty_result(ali, sites):
    sites.on("/wholesale", page())
    assert (await ali.error("aliexpress_search", query="кружка"))["code"] == "parser_drift"


@pytest.mark.parametrize(
    ("answer", "code", "reason"),
    [
        ({"ret": ["FAIL_SYS_USER_VALIDATE", "RGV587_ERROR::SM::x"]}, "transport_down", "captcha"),
        ('<script>location="/_____tmd_____/punish?x5secdata=1"</script>', "transport_down", "captcha"),
        (Reply("<html>", url="https://aliexpress.ru/check?x5secdata=1"), "transport_down", "captcha"),
        ("<title>Пройдите проверку</title>", "transport_down", "captcha"),
        ({"ret": ["RGV587_ERROR::SM::x"]}, "rate_limited", None),
        (Reply("<html>", url="https://login.aliexpress.ru/"), "auth_missing", "login"),
    ],
)
async def test_refusals(ali, sites, answer, code, reason):
    sites.on(API, answer)
    error = await ali.error("aliexpress_search", query="кружка")
    assert (error["code"], error.get("reason"), len(sites.requests)) == (code, reason, 1)


async def test_a_sellers_words_are_no_refusal(search):
    assert (await search(found(row(title="Кружка crime/punishment"))))["items"]


@pytest.mark.parametrize(("asked", "code"), [("Берёзово", "2"), ("Берёзово, Псковская", "3")])
async def test_a_town_comes_before_its_namesakes(search, sites, asked, code):
    places = [
        city("Березово", "деревня", "1"),
        city("Березово", "город", "2"),
        city("Березово", "село", "3", "Псковская"),
    ]
    sites.on("get-city-suggests", {"data": {"cities": [city("Березовка", "город", "9"), *places]}})
    result = await search(found(row()), city=asked)
    assert (result["region"], result["warnings"]) == ("Березово", [])
    assert sites.requests[1].cookies["aep_usuc_f"].endswith(f"&province=40&city={code}")
    assert sites.requests[1].follow_up


@pytest.mark.parametrize("answer", [{"data": {"cities": [city("Тверь", "город", "1; a=b")]}}, Reply(status=500)])
async def test_a_city_that_cannot_be_set_is_a_warning(search, sites, answer):
    sites.on("get-city-suggests", answer)
    result = await search(found(row()), city="Тверь")
    assert (result.get("region"), kinds(result["warnings"])[-1], sites.requests[-1].cookies) == (
        None,
        "region_unknown",
        {},
    )


def card(*prices, **more):
    skus = [
        {"skuId": 71 + at, "activityAmount": {"value": price, "currency": "RUB"}} for at, price in enumerate(prices)
    ]
    return {"data": {"id": "1005001", "name": "Кружка стальная", "skuInfo": {"priceList": skus}} | more}


@pytest.fixture
def compare(serve, sites):
    async def run(listed, shown):
        sites.on(API, found(listed))
        sites.on("productData", shown)
        return await (await serve(SOURCE, COMPARE)).call("compare_prices", query="кружка стальная", sources=["али"])

    return run


async def test_a_comparison_keeps_the_delivery_fee_that_only_the_row_has(compare):
    result = await compare(row(price=60, delivery={"delivery_price": 540}), card(60))
    assert result["cheapest"]["price"] == 60
    assert "winner.delivery" in kinds(result["warnings"])


async def test_a_cheap_variant_is_asked_about(compare):
    result = await compare(row(price=60), card(60, 1500))
    assert (result.get("cheapest"), [offer["price"] for offer in result["unsure"]]) == (None, [60])


async def test_a_cheap_combo_does_not_win(compare):
    result = await compare(row(price=600, isCombo=True), card(600, isComboChoice=True))
    assert (result.get("cheapest"), result["items"][0]["conditional_price"]) == (None, 600)
