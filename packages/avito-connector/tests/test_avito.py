import json
from datetime import datetime, timedelta

import pytest

from avito_connector import SOURCE
from mcp_core.parsing import MOSCOW
from mcp_core.testing import kinds, notice_of
from mcp_core.transport.scripted import Reply

NUMBER, KEY = 4000000001, "ab" * 32
PATH = f"/tver/velosipedy/samokat_{NUMBER}"
MONEY = ("price", "old_price", "conditional_price", "unpriced")


def widget(component, **payload):
    return {"componentData": {"component": component}, "payload": payload}


def figure(value, string=None, **more):
    return {"value": value, "string": string or f"{value:,}".replace(",", "\xa0"), "postfix": ""} | more


def tile(number=NUMBER, base=None, steps=(), town="tver", **more):
    return {
        "id": number,
        "type": "item",
        "title": "Самокат",
        "urlPath": f"/{town}/velosipedy/samokat_{number}?context=abc",
        "priceDetailed": {"hasValue": True} | (base or figure(4000)),
        "iva": {"PriceStep": list(steps)},
        "isReserved": False,
    } | more


def found(*tiles, **more):
    return {"count": len(tiles), "totalCount": 999, "catalog": {"items": list(tiles)}} | more


def page(entry):
    state = json.dumps({"loaderData": {"0": None, "catalog-or-main-or-item": entry}})
    return f"<html><script>window.__staticRouterHydrationData = JSON.parse({json.dumps(state)});</script>"


def ad(item=None, **more):
    own = {
        "id": NUMBER,
        "title": "Самокат",
        "url": PATH,
        "price": 4000,
        "formattedPrice": figure(4000, isHasValue=True),
        "location": {"name": "Тверь"},
        "isActive": True,
        "deliveryInfo": {"isReserved": False},
        "seller": {"tenureSince": "gold"},
    }
    seller = {"name": "Глафира", "isCompany": False, "tenureSince": "мая 2019"}
    rating = {"scoreFloat": 4.5, "summary": "30 отзывов", "activeReviewsCount": 33, "userKey": KEY}
    return page({"buyerItem": {"item": own | (item or {}), "seller": seller, "rating": rating} | more})


def review(number, **more):
    value = {"id": number, "score": 5, "title": "Фёкла", "titleCaption": "Покупатель", "rated": "3 марта 2024"}
    return {"type": "rating", "value": value | {"textSections": [{"text": "Хорошо"}]} | more}


def place(number, name, parent=None):
    return {"id": number, "names": {"1": name}} | ({"parent": {"names": {"1": parent}}} if parent else {})


def money_of(offer):
    return {name: offer[name] for name in MONEY if name in offer}


@pytest.fixture
async def avito(serve):
    return await serve(SOURCE)


async def test_search_covers_all_russia_by_default(avito, sites):
    rating = {"score": 4.9, "summary": "1 204 отзыва"}
    sites.on("js/items", found(tile(rating=rating, sortTimeStamp=1767261600000)))
    result = await avito.call("avito_search", query="самокат")
    assert result["items"] == [
        {
            "source": "avito",
            "id": str(NUMBER),
            "title": "Самокат",
            "url": f"https://www.avito.ru{PATH}",
            "price": 4000,
            "currency": "RUB",
            "in_stock": True,
            "rating": 4.9,
            "review_count": 1204,
            "seller_rating": 4.9,
            "place": "Тверь",
            "date": "2026-01-01",
        }
    ]
    assert (result["total"], result["region"]) == (1, "Россия")
    assert sites.requests[0].params == {"query": "самокат", "s": "101", "locationId": "621540", "p": "1"}


SALE = widget("discount", old_string="4 000", percent=25)
CHEAPER = widget("price", priceDetailed=figure(3000))
BONUS = widget("price", priceDetailed=figure(3900, discountType="item_bonus", valueOld=4000))
NO_VALUE = figure(0, "Цена не указана", hasValue=False)


@pytest.mark.parametrize(
    ("base", "steps", "expected"),
    [
        (None, [CHEAPER, SALE], {"price": 3000, "old_price": 4000}),
        (None, [BONUS], {"price": 4000, "conditional_price": 3900}),
        (None, [CHEAPER], {}),
        (None, [SALE], {}),
        (figure(5500, "от 5 500"), [], {"unpriced": "from 5 500"}),
        (figure(5500, "от 5 500"), [widget("price", priceDetailed={"value": 5500})], {"unpriced": "from 5 500"}),
        (figure(700, postfix="за час"), [], {"unpriced": "700 за час"}),
        (NO_VALUE, [widget("price", priceDetailed={"value": None})], {"unpriced": "negotiable"}),
        (NO_VALUE, [widget("price", priceDetailed={"value": 0})], {"unpriced": "free"}),
        (NO_VALUE, [], {"unpriced": "negotiable"}),
    ],
)
async def test_only_what_anyone_pays_for_a_thing_is_a_tiles_price(avito, sites, base, steps, expected):
    sites.on("js/items", found(tile(base=base, steps=steps), tile(NUMBER + 1)))
    assert money_of((await avito.call("avito_search", query="самокат"))["items"][0]) == expected


async def test_banners_and_lookalikes_are_dropped_and_reserved_ads_are_not_in_stock(avito, sites):
    about_model = {"score": 4.1, "summary": "12 отзывов о модели"}
    tiles = [tile(1000001, isReserved=True), tile(1000002, isReserved=None, rating=about_model)]
    sites.on("js/items", {"items": [{"type": "banner"}, tile(isSimilarToSearch=True), *tiles]})
    reserved, unknown = (await avito.call("avito_search", query="самокат"))["items"]
    assert reserved["in_stock"] is False
    assert not {"in_stock", "rating", "review_count"} & set(unknown)


async def test_the_city_and_the_price_range_are_applied_again(avito, sites):
    sites.on("slocations", {"result": {"locations": [place(1, "Тверская область"), place(2, "Тверь", "Тверская")]}})
    others = [tile(1000001, town="omsk"), tile(1000002, figure(90)), tile(1000003, town="tver_yug", locationId=2)]
    sites.on("js/items", found(tile(), *others))
    arguments = {"city": "Tver", "price_min": 100, "sort": "price_asc", "seller_type": "private", "delivery": True}
    result = await avito.call("avito_search", query="самокат", **arguments)
    assert [offer["id"] for offer in result["items"]] == [str(NUMBER), "1000003"]
    assert result["region"] == "Тверь"
    assert kinds(result["warnings"]) == ["avito.bait", "avito.outside"]
    assert notice_of(result["warnings"][1]).params == {"place": "Тверь"}
    sent = sites.asked("js/items")[0].params
    assert [sent[name] for name in ("locationId", "pmin", "s", "user", "d")] == ["2", "100", "1", "1", "1"]


@pytest.mark.parametrize(
    ("city", "location", "region"),
    [
        ("Заречный, Пензенская", "4", "Заречный, Пензенская область"),
        ("Тверская область", "1", "Тверская область"),
        ("Нигдеград", "621540", "Россия"),
        ("мск", "637640", "Москва"),
    ],
)
async def test_places(avito, sites, city, location, region):
    namesakes = [place(3, "Заречный", "Свердловская область"), place(4, "Заречный", "Пензенская область")]
    sites.on("slocations", {"result": {"locations": [place(1, "Тверская область"), *namesakes]}})
    sites.on("js/items", found())
    result = await avito.call("avito_search", query="самокат", city=city)
    assert (sites.asked("js/items")[0].params["locationId"], result["region"]) == (location, region)
    assert bool(result["warnings"]) == (region == "Россия")


async def test_a_later_page_is_read_only_when_the_count_promises_one(avito, sites):
    sites.on("p=1", found(*(tile(NUMBER + n) for n in range(50)), count=51))
    sites.on("p=2", found(tile(NUMBER + 50), count=51))
    result = await avito.call("avito_search", query="самокат", limit=100)
    assert (len(result["items"]), len(sites.requests), "next_cursor" in result) == (51, 2, False)


@pytest.mark.parametrize("answer", [{"count": 5}, found(tile(), searchCore={"locationId": 7}), found(tile(title=None))])
async def test_an_answer_of_another_shape_or_place_is_drift(avito, sites, answer):
    sites.on("js/items", answer)
    assert (await avito.error("avito_search", query="самокат"))["code"] == "parser_drift"


@pytest.mark.parametrize(
    "answer",
    [
        {"too-many-requests": {}},
        Reply("<title>Доступ ограничен: проблема с IP</title>", 429),
        Reply('<div class="firewall-container">', 403),
    ],
)
async def test_a_captcha_goes_to_the_person(avito, sites, answer):
    sites.on("js/items", answer)
    assert (await avito.error("avito_search", query="самокат"))["reason"] == "captcha"


async def test_a_script_check_reloads_the_tab_and_block_words_in_an_ad_mean_nothing(avito, sites):
    sites.on("js/items", Reply("<html>", 439), found(tile(title="too-many-requests")))
    assert len((await avito.call("avito_search", query="самокат"))["items"]) == 1
    assert [request.reload for request in sites.requests] == [False, True]


@pytest.mark.parametrize(
    "product",
    [NUMBER, f" https://www.avito.ru{PATH}?context=x ", f"M.AVITO.RU{PATH.upper()}", f"avito.ru/{NUMBER}", PATH],
)
async def test_a_card_is_opened_by_its_id_alone(avito, sites, product):
    sites.on(str(NUMBER), Reply(ad(), url=f"https://www.avito.ru{PATH}"))
    assert (await avito.call("avito_card", product=product))["price"] == 4000
    assert sites.requests[0].url == f"https://www.avito.ru/{NUMBER}"


@pytest.mark.parametrize(
    "link",
    [
        f"https://avito.ru.example.com/{NUMBER}",
        "https://www.avito.ru/profile/messenger",
        f"https://www.avito.ru/profile/messenger/chat_{NUMBER}",
        f"https://www.avito.ru/brands/../tver/x_{NUMBER}",
        "https://www.avito.ru/tver?q=самокат",
    ],
)
async def test_other_links_are_refused_unsent(avito, sites, link):
    assert (await avito.error("avito_card", product=link))["message"].startswith("product:")
    assert (await avito.error("avito_seller", seller=link))["message"].startswith("seller:")
    assert not sites.requests


async def test_a_card_keeps_private_data_out(avito, sites):
    words = "<p>Звоните +7 (900) 111-22-33 или 89001112233. Артикул 123456789012</p>"
    specs = {"items": [{"title": "Состояние", "description": "Б/у"}, {"title": "Адрес", "description": "ул. Липовая"}]}
    item = {"description": words, "address": "ул. Липовая, 5", "sortFormatedDate": "вчера в 10:00"}
    sites.on(str(NUMBER), ad(item, paramsBlock=specs))
    card = await avito.call("avito_card", product=NUMBER)
    assert card["description"] == "Звоните [phone] или [phone]. Артикул 123456789012"
    assert not any(word in str(card) for word in ("Липовая", "Глафира"))
    assert (card["condition"], card["region"], card["review_count"]) == ("used", "Тверь", 30)
    assert card["seller_profile"] == {"type": "private", "since": "2019-05"}
    assert card["date"] == (datetime.now(MOSCOW) - timedelta(days=1)).date().isoformat()


@pytest.mark.parametrize("words", ["8.900.111.22.33", "тел89001112233", "дом " * 748 + "8 900 111 22 33 сад"], ids=len)
async def test_a_disguised_phone_or_one_at_the_cut_leaves_no_digits(avito, sites, words):
    sites.on(str(NUMBER), ad({"description": words}))
    assert not any(map(str.isdigit, (await avito.call("avito_card", product=NUMBER))["description"]))


async def test_sizes_and_part_numbers_are_not_phones(avito, sites):
    words = "Шины 205-55-16, костюм 170-92-98 и 42-44-46, свечи 90919-01247, опора 4861060070. Телефон 128 256 ГБ"
    sites.on(str(NUMBER), ad({"description": words}))
    assert (await avito.call("avito_card", product=NUMBER))["description"] == words


async def test_a_company_is_named(avito, sites):
    specs = {"items": [{"title": "Состояние", "description": "Новое с биркой"}]}
    sites.on(str(NUMBER), ad(seller={"name": "Лавка", "isCompany": True}, paramsBlock=specs))
    card = await avito.call("avito_card", product=NUMBER)
    assert (card["seller"], card["condition"]) == ("Лавка", "new")


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (figure(4000, "3 000", oldString="4 000", saleDiscount="–25%"), {"price": 3000, "old_price": 4000}),
        (figure(4000, "3 900", saleDiscountType="bonus"), {"price": 4000, "conditional_price": 3900}),
        (figure(4000, "от 4 000"), {"unpriced": "from 4 000"}),
        (figure(0, "Бесплатно", isHasValue=False), {"unpriced": "free"}),
    ],
)
async def test_a_cards_price(avito, sites, shown, expected):
    sites.on(str(NUMBER), ad({"formattedPrice": shown}))
    assert money_of(await avito.call("avito_card", product=NUMBER)) == expected


@pytest.mark.parametrize("answer", [ad({"deliveryInfo": {"isReserved": True}}), ad({"isClosed": True})])
async def test_an_active_ad_that_is_reserved_or_closed_is_not_in_stock(avito, sites, answer):
    sites.on(str(NUMBER), answer)
    assert (await avito.call("avito_card", product=NUMBER))["in_stock"] is False


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (Reply(status=404), "not_found"),
        (page({"type": "notFound", "message": "Нет"}), "not_found"),
        (page({"type": "redirect", "redirect": "/tver"}), "parser_drift"),
        (ad({"id": 7}), "parser_drift"),
        (ad({"formattedPrice": figure(4000, "3 900", oldString="4 000")}), "parser_drift"),
    ],
)
async def test_a_card_that_cannot_be_trusted_is_an_error(avito, sites, answer, code):
    sites.on(str(NUMBER), answer)
    assert (await avito.error("avito_card", product=NUMBER))["code"] == code


async def test_a_seller_is_reached_through_an_ad(avito, sites):
    score = {"type": "score", "value": {"scoreFloat": 4.6, "reviewCount": 30, "ratingStat": [{"score": 5, "count": 9}]}}
    sites.on(str(NUMBER), ad())
    sites.on(f"/web/7/user/{KEY}/ratings.*offset=0", {"nextPage": "/x", "entries": [score, review(1)]})
    sites.on("offset=25", {"entries": [review(2, titleCaption="Продавец", score=None, rated="31 февраля")]})
    first = await avito.call("avito_seller", seller=f"avito.ru{PATH}", limit=1, sort="worst")
    assert (first["rating"], first["review_count"], first["stars"]) == (4.6, 30, {"5": 9})
    assert first["items"] == [{"rating": 5, "text": "Хорошо", "date": "2024-03-03", "reviewed_as": "seller"}]
    second = await avito.call("avito_seller", seller=f"avito.ru{PATH}", sort="worst", cursor=first["next_cursor"])
    assert second["items"] == [{"text": "Хорошо", "reviewed_as": "buyer"}]
    assert sites.requests[-1].params["sortRating"] == "score_asc"


async def test_a_sellers_reviews_take_stars_and_give_a_canned_answer_once(avito, sites):
    answer = {"text": "Очень жаль, что так вышло с этой покупкой. Напишите нам в чат, и мы всё исправим."}
    sites.on(str(NUMBER), ad())
    sites.on("/ratings", {"entries": [review(number, score=number % 2 + 1, answer=answer) for number in range(4)]})
    found = await avito.call("avito_seller", seller=NUMBER, stars=1)
    assert ([row.get("same_answer_as") for row in found["items"]], found["read"]) == ([None, 1], 4)


async def test_a_day_without_a_year_is_never_in_the_future(avito, sites):
    sites.on(str(NUMBER), ad())
    sites.on("ratings", {"entries": [review(1, rated="31 декабря")]})
    day = (await avito.call("avito_seller", seller=NUMBER))["items"][0]["date"]
    today = datetime.now(MOSCOW).date()
    assert day.endswith("-12-31")
    assert str(today - timedelta(days=366)) <= day <= str(today)


async def test_unreachable_reviews_never_pass_for_none(avito, sites):
    sites.on("1000001", ad({"id": 1000001}, rating=None))
    sites.on("1000002", ad({"id": 1000002}, rating={"summary": "3 отзыва"}))
    sites.on(str(NUMBER), ad())
    sites.on("ratings", {"entries": []})
    assert (await avito.call("avito_seller", seller=1000001))["items"] == []
    assert "items" not in await avito.call("avito_seller", seller=1000002)
    assert (await avito.error("avito_seller", seller=NUMBER))["code"] == "parser_drift"


async def test_a_profile_link_gives_the_name_and_rating(avito, sites):
    marks = '<b data-marker="profile/score">4,7</b><a data-marker="profile/summary">21 отзыв</a>'
    sites.on("/brands/lavka", f"<title>Лавка - Тверь - отзывы на Авито</title>{marks}")
    sites.on("/user/", "<title>Авито</title>")
    seller = await avito.call("avito_seller", seller="AVITO.RU/brands/Lavka/all?src=x")
    assert (seller["name"], seller["rating"], seller["review_count"]) == ("Лавка - Тверь", 4.7, 21)
    assert (await avito.error("avito_seller", seller="avito.ru/user/1f/profile"))["code"] == "parser_drift"
