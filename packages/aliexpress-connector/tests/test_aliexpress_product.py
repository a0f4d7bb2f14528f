import json

import pytest

from aliexpress_connector import SOURCE
from mcp_core.testing import kind, kinds, kinds_in
from mcp_core.transport.scripted import Reply

LINK = "https://aliexpress.ru/item/1005000000100.html"
UNKNOWN = {"data": None, "error": {"code": "PRODUCT_NOT_FOUND"}}
STARS = {"data": {"rating": 4.5, "statistics": [{"star": 5, "amount": "9"}, {"star": 1, "amount": "3"}]}}


def amount(value, currency="RUB"):
    return {"value": value, "currency": currency}


def sku(number, properties, price, **more):
    figures = {"activityAmount": amount(price), "amount": amount(price), "buyNowAmount": amount(price + 150)}
    return {"skuId": number, "skuPropIds": properties, "availQuantity": 4, "priceWithCoupon": None} | figures | more


BOX = sku("71", "1", 90, availQuantity=0, logisticAmount=amount(30, "CNY"))
MUG = sku("72", "2,5", 1400, amount=amount(2000), priceWithCoupon={"amount": amount(1350)})


def product(*skus, **more):
    values = [
        {"id": "1", "name": "Серый", "displayName": "Коробка"},
        {"id": "2", "name": "Синий", "displayName": "K-2"},
    ]
    groups = [{"values": values}, {"values": [{"id": "5", "name": "0,5 л"}]}]
    data = {"id": "1005000000100", "name": "Кружка", "activeSkuId": "72", "reviews": "12", "rating": {"middle": 4.5}}
    data |= {"price": {"minActivityAmount": amount(90), "lot": False, "lotSizeText": "Цена за 1 штуку"}}
    return {"data": data | {"skuInfo": {"priceList": skus or [BOX, MUG], "propertyList": groups}} | more}


def review(number, **root):
    root = {"id": f"r{number}", "grade": 5, "text": "Держит тепло", "date": "3 мая 2026", "comments": []} | root
    return {"root": root, "reviewer": {"name": "Аграфена"}, "product": {"skuProperties": "K-2"}, "additional": None}


def listed(*reviews):
    return {"data": {"reviews": reviews}}


def sent(request):
    return json.loads(request.body)


@pytest.fixture
async def ali(serve):
    return await serve(SOURCE)


@pytest.fixture
def card(ali, sites):
    async def read(*answers, **arguments):
        sites.on("productData", *answers)
        return await ali.call("aliexpress_card", **{"product": LINK} | arguments)

    return read


async def test_the_price_is_the_shown_variants_and_not_the_lowest(card):
    result = await card(product())
    assert (result["price"], result["old_price"], result["in_stock"]) == (1400, 2000, True)
    assert (result["conditional_price"], result["price_condition"]) == (1350, "coupon")
    assert (result["url"], result["rating"], result["review_count"]) == (f"{LINK}?sku_id=72", 4.5, 12)
    mug = {"id": "72", "title": "K-2 / 0,5 л", "price": 1400, "conditional_price": 1350, "in_stock": True}
    assert result["variants"] == [{"id": "71", "title": "Коробка", "price": 90, "in_stock": False}, mug]
    assert (result["chosen"], result.get("note"), result["warnings"]) == (mug, None, [])


async def test_a_links_sku_picks_the_variant(card, sites):
    result = await card(product(), product=f"{LINK}?spm=a&sku_id=71")
    assert (result["price"], result["in_stock"], result["chosen"]["title"]) == (90, False, "Коробка")
    assert (result.get("delivery_fee"), sites.requests[0].params["sku_id"]) == (None, "71")


async def test_a_variant_that_is_gone_is_said_so(ali, sites):
    sites.on("productData", product())
    result = await ali.runtime.call(SOURCE.shop.card, {"product": f"{LINK}?sku_id=99"})
    assert (result.price, result.lacks_chosen, [each.kind for each in result.warnings]) == (
        1400,
        True,
        ["aliexpress.no_variant"],
    )


async def test_a_single_variant_is_no_choice(card):
    result = await card(product(MUG, activeSkuId=None))
    assert (result["price"], result.get("chosen"), result.get("variants")) == (1400, None, None)


async def test_a_cheap_combo_has_no_price_of_its_own(card):
    result = await card(product(isComboChoice=True), product=f"{LINK}?sku_id=71")
    assert (result.get("price"), result["conditional_price"], result["price_condition"]) == (None, 90, "order_size")
    assert kinds_in(result["note"]) == {"aliexpress.combo", "aliexpress.alone"}
    assert "240" in result["note"]
    assert [variant.get("price") for variant in result["variants"]] == [None, 1400]


async def test_a_price_for_a_lot_is_noted_whatever_the_flag_says(card):
    result = await card(product(price={"lot": False, "lotSizeText": "Цена за 10 штук"}))
    assert kind(result["note"]) == "aliexpress.lot"


@pytest.mark.parametrize("unknown", [UNKNOWN, Reply(UNKNOWN, 404)])
async def test_a_bare_number_is_tried_as_both_kinds_in_one_action(card, sites, unknown):
    result = await card(unknown, product(), product="1005000000100")
    assert (result["id"], [request.params["sourceId"] for request in sites.requests]) == ("1_1005000000100", ["0", "1"])
    assert sites.requests[1].follow_up


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (UNKNOWN, "not_found"),
        (Reply("<html>", 404), "parser_drift"),
        (product(id="1005000000999"), "parser_drift"),
        (product(activeSkuId="99"), "parser_drift"),
        (product(MUG | {"activityAmount": None}), "parser_drift"),
        (product(MUG | {"activityAmount": amount(15, "USD")}), "parser_drift"),
        ("<html><script></script>", "transport_down"),
    ],
)
async def test_a_card_that_cannot_be_read(ali, sites, answer, code):
    sites.on("productData", answer)
    error = await ali.error("aliexpress_card", product=LINK)
    assert error["code"] == code
    assert error.get("reason") != "internal"


@pytest.mark.parametrize(("echo", "region", "warnings"), [("2", "Тверь", []), ("8", None, ["region_unknown"])])
async def test_the_city_counts_only_if_the_card_echoes_it(card, sites, echo, region, warnings):
    sites.on("get-city", {"data": {"cities": [{"cityName": "Тверь", "cityCode": "2", "provinceCode": "40"}]}})
    result = await card(product(delivery={"to": {"city": echo}}), city="Тверь")
    assert (result.get("region"), kinds(result["warnings"])) == (region, warnings)


@pytest.mark.parametrize(
    ("pasted", "origin", "variant"),
    [
        (700100200, "1", "0"),
        ("1_700100200", "1", "0"),
        ("aliexpress.ru/item/1_700100200.html?sku_id=72#specs", "1", "72"),
        ("https://m.aliexpress.ru/item/700100200/reviews?sku_id=0", "0", "0"),
        ("Смотри: https://www.aliexpress.ru/item/700100200.html?sku_id=7%262.", "0", "0"),
    ],
)
async def test_pasted_links(card, sites, pasted, origin, variant):
    await card(product(id="700100200"), product=pasted)
    assert sites.requests[0].params == {"productId": "700100200", "sourceId": origin, "sku_id": variant}


@pytest.mark.parametrize(
    ("pasted", "why"),
    [
        ("https://www.aliexpress.com/item/1005000000100.html", "aliexpress.global_link"),
        ("https://sl.aliexpress.ru/p?key=abc", "aliexpress.not_a_product"),
        ("https://aliexpress.ru/store/1100200300", "aliexpress.not_a_product"),
        ("2_700100200", "link.other_host"),
    ],
)
async def test_other_links_are_refused(ali, sites, pasted, why):
    error = await ali.error("aliexpress_card", product=pasted)
    assert (error["code"], sites.requests) == ("bad_request", [])
    assert why in kinds_in(error["message"])


async def test_reviews_name_the_variant_but_not_the_buyer(ali, sites):
    foreign = review(2, originalText="Bueno", date="31 февраля 2026", comments=[{"text": "Спасибо"}])
    sites.on("product-reviews", listed(review(1), foreign | {"additional": {"text": "Протекла"}}))
    sites.on("rating/desktop", STARS)
    result = await ali.call("aliexpress_reviews", product=LINK, sort="worst")
    plain = {"rating": 5, "text": "Держит тепло", "variant": "K-2"}
    added = {"answer": "Спасибо", "translated": True, "addition": "Протекла"}
    assert result["items"] == [plain | {"date": "2026-05-03"}, plain | added]
    assert (result["total"], result["rating"], result["stars"]) == (12, 4.5, {"5": 9, "1": 3})
    assert (sent(sites.requests[0])["sort"], len(sites.requests), result.get("next_cursor")) == (4, 2, None)


async def test_reviews_end_at_a_short_page_and_survive_without_stars(ali, sites):
    sites.on("product-reviews", listed(*map(review, range(10))), listed(review(10)))
    result = await ali.call("aliexpress_reviews", product=LINK)
    assert (len(result["items"]), result.get("total"), kinds(result["warnings"])) == (11, None, ["aliexpress.no_stars"])
    pages = [sent(request)["pagination"] for request in sites.asked("product-reviews")]
    assert (pages, len(sites.asked("rating"))) == ([{"pageNum": page, "pageSize": 10} for page in (1, 2)], 1)


@pytest.mark.parametrize(("stars", "order", "scores"), [([1, 2], 4, [1]), ([5], 1, [5])])
async def test_low_stars_are_looked_for_among_the_worst(ali, sites, stars, order, scores):
    sites.on("product-reviews", listed(review(1, grade=1), review(2)))
    result = await ali.call("aliexpress_reviews", product=LINK, stars=stars)
    assert ([each["rating"] for each in result["items"]], sent(sites.requests[0])["sort"]) == (scores, order)


@pytest.mark.parametrize(
    ("variants", "share"), [(["0,5 л, K-2", "Коробка", "K-2 / 0,5 л XL", None], 0.25), (["Mug"], None)]
)
async def test_a_links_variant_has_its_share_of_the_reviews(ali, sites, variants, share):
    written = (review(number) | {"product": {"skuProperties": name}} for number, name in enumerate(variants))
    sites.on("product-reviews", listed(*written))
    sites.on("productData", product())
    sites.on("rating/desktop", STARS)
    result = await ali.call("aliexpress_reviews", product=f"{LINK}?sku_id=72")
    assert (result.get("variant_share"), result["warnings"]) == (share, [])


async def test_reviews_of_a_bare_number_find_its_kind(ali, sites):
    sites.on("product-reviews", lambda request: listed(*[review(1)] * sent(request)["productKey"]["sourceId"]))
    sites.on("productData", UNKNOWN, product())
    sites.on("rating/desktop", STARS)
    assert len((await ali.call("aliexpress_reviews", product="1005000000100"))["items"]) == 1
    assert sent(sites.requests[-1])["productSource"] == 1


async def test_an_unknown_product_is_not_an_unreviewed_one(ali, sites):
    sites.on("product-reviews", listed())
    sites.on("rating/desktop", {"data": {"rating": 0, "statistics": []}})
    sites.on("productData", UNKNOWN, product())
    assert (await ali.error("aliexpress_reviews", product=LINK))["code"] == "not_found"
    assert await ali.call("aliexpress_reviews", product=LINK) == {"items": [], "total": 0, "warnings": []}


async def test_the_self_check(ali, sites):
    shown = {"preloadedData": {"title": "Фонарь", "price": amount(1400)}}
    row = {"snippetContainer": {"itemData": {"properties": {"id": "1005000000100", "sourceId": 0}, "pdpInfo": shown}}}
    sites.on("v1/search", {"data": {"productsFeed": {"productsV2": [row]}}})
    sites.on("productData", product(), product(skuInfo={}))
    sites.on("product-reviews", listed(review(1)))
    sites.on("rating/desktop", STARS)
    assert [step["status"] for step in (await ali.call("aliexpress_selfcheck"))["steps"]] == ["success"] * 3
    assert (await ali.call("aliexpress_selfcheck"))["status"] == "drift_detected"
