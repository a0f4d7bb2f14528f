import json

import pytest

from cian_connector import SOURCE
from mcp_core import Road
from mcp_core.runtime import Runtime
from mcp_core.testing import connect, kind, kinds, kinds_in
from mcp_core.transport.scripted import Reply

ID = 312345678
API, PAGE = "search-offers-desktop", f"/flat/{ID}/"
PHONES = [{"countryCode": "7", "number": "9001234567"}]


def address(*locations):
    parts = [*(("location", name) for name in locations), ("metro", "м. Речная"), ("street", "улица Садовая")]
    return {"address": [{"type": part, "fullName": name} for part, name in parts]}


def ad(number=ID, terms=None, **more):
    return {
        "id": number,
        "status": "published",
        "category": "flatSale",
        "dealType": "sale",
        "flatType": "rooms",
        "roomsCount": 2,
        "totalArea": "50.0",
        "floorNumber": 3,
        "building": {"floorsCount": 9},
        "geo": address("Москва"),
        "bargainTerms": {"priceRur": 10_000_000, "priceType": "all"} if terms is None else terms,
        "phones": PHONES,
    } | more


def rent(number=ID, category="flatRent", **terms):
    usual = {"price": 40_000, "priceRur": 40_000, "currency": "rur", "paymentPeriod": "monthly"}
    return ad(number, usual | terms, category=category, dealType="rent")


def found(*ads, total=None, **more):
    return {"data": {"offersSerialized": list(ads), "aggregatedCount": len(ads) if total is None else total, **more}}


def page(offer, **more):
    state = [{"key": "projectName"}, {"key": "defaultState", "value": {"offerData": {"offer": offer, **more}}}]
    config = "window._cianConfig['frontend-offer-card']"
    return f"<html><title>Квартира</title><script>{config} = ({config} || []).concat({json.dumps(state)});</script>"


def change(moment, price, currency="rur"):
    return {"changeTime": moment, "priceData": {"price": price, "currency": currency}}


def sent(request):
    return json.loads(request.body)["jsonQuery"]


@pytest.fixture
async def tools(serve):
    return await serve(SOURCE)


@pytest.fixture
def search(tools, sites):
    async def run(*answers, **arguments):
        sites.on(API, *answers)
        return await tools.call("cian_search", **{"deal": "sale", "city": "Москва"} | arguments)

    return run


@pytest.fixture
def row(search):
    async def run(offer, **arguments):
        (only,) = (await search(found(offer), **{"deal": offer["dealType"]} | arguments))["items"]
        return only

    return run


@pytest.fixture
def card(tools, sites):
    async def run(offer, **more):
        sites.on(PAGE, page(offer, **more))
        return await tools.call("cian_card", product=ID)

    return run


async def test_the_filters_are_sent_in_the_sites_terms(search, sites):
    bounds = {"price_min": 30_000, "price_max": 150_000_000, "area_min": 30.5}
    await search(found(), deal="rent", city="питер", rooms="Студия, 2", sort="newest", **bounds)
    assert sent(sites.requests[0]) == {
        "_type": "flatrent",
        "engine_version": {"type": "term", "value": 2},
        "region": {"type": "terms", "value": [2]},
        "for_day": {"type": "term", "value": "!1"},
        "room": {"type": "terms", "value": [2, 9]},
        "price": {"type": "range", "value": {"gte": 30_000, "lte": 150_000_000}},
        "total_area": {"type": "range", "value": {"gte": 30}},
        "sort": {"type": "term", "value": "creation_date_desc"},
        "page": {"type": "term", "value": 1},
    }


async def test_a_row(row):
    link = f"https://www.cian.ru/sale/flat/{ID}/"
    offer = ad(fullUrl=f"{link}?session=1", title="Звоните Ольге", isTop3=True, creationDate="2026-05-04T23:50:00.1")
    assert await row(offer) == {
        "source": "cian",
        "id": str(ID),
        "title": "2-комн.кв. · 50 м² · 3/9 этаж",
        "url": link,
        "price": 10_000_000,
        "currency": "RUB",
        "price_per": "total",
        "price_per_m2": 200_000,
        "in_stock": True,
        "sponsored": True,
        "category": "flatSale",
        "rooms": 2,
        "area": 50,
        "floor": 3,
        "floors": 9,
        "address": "Москва, улица Садовая",
        "published": "2026-05-04",
    }


@pytest.mark.parametrize(("city", "region"), [("Kazan", 4777), ("Подмосковье", 4593), ("лен. область", 4588)])
async def test_a_place_is_found_as_people_type_it(search, sites, city, region):
    assert (await search(found(), city=city))["items"] == []
    assert sent(sites.requests[0])["region"]["value"] == [region]


@pytest.mark.parametrize("city", ["Томск", "Ростов, Ярославская область", "Нижний Тагил", "4897", None])
async def test_a_place_without_a_known_id_is_refused_unsent(tools, sites, city):
    error = await tools.error("cian_search", deal="sale", city=city)
    assert (error["code"], sites.requests) == ("bad_request", [])
    assert (kind(error["message"]), kind(error["next_step"])) == (
        "cian.unknown_city" if city else "cian.no_city",
        "cian.next.places",
    )


async def test_the_users_own_city_is_the_default(serve, sites, monkeypatch):
    monkeypatch.setenv("RYNOK_CITY", "екб")
    sites.on(API, found(ad(geo=address("Свердловская область", "Екатеринбург"))))
    result = await (await serve(SOURCE)).call("cian_search", deal="sale")
    assert (result["region"], result["warnings"]) == ("Екатеринбург", [])


async def test_a_wrong_id_shows(search):
    result = await search(found(ad(geo=address("Тульская область", "Тула"))), city="Омск")
    assert (result["region"], kinds(result["warnings"])) == ("Тульская область, Тула", ["cian.other_place"])


@pytest.mark.parametrize("arguments", [{"area_min": 9, "area_max": 8}, {"price_min": 9, "price_max": 8}, {"rooms": 7}])
async def test_bad_filters_are_refused_unsent(tools, sites, arguments):
    error = await tools.error("cian_search", deal="sale", city="Москва", **arguments)
    assert (error["code"], sites.requests) == ("bad_request", [])
    assert error["message"].startswith(next(iter(arguments)))


async def test_a_filter_that_the_site_ignores_is_applied_here(search):
    ads = [ad(1), ad(2, totalArea="20"), ad(3, roomsCount=3), ad(4, flatType="studio", roomsCount=None)]
    result = await search(found(*ads), rooms=["studio", 2], area_min=30)
    assert ([flat["id"] for flat in result["items"]], kinds(result["warnings"])) == (["1", "4"], ["cian.other_ads"])


async def test_a_price_says_whether_it_is_for_a_month_or_a_night(search, sites):
    mixed = found(rent(1), rent(2, "dailyFlatRent", paymentPeriod=None), rent(3, paymentPeriod=None))
    monthly, unknown = (await search(mixed, deal="rent"))["items"]
    nightly, _ = (await search(mixed, deal="daily"))["items"]
    assert (monthly["price_per"], monthly["price_per_m2"]) == ("month", 800)
    assert (nightly["price_per"], nightly.get("price_per_m2")) == ("night", None)
    assert (unknown.get("price_per"), kind(unknown["note"])) == (None, "cian.no_period")
    assert [sent(request)["for_day"]["value"] for request in sites.requests] == ["!1", "1"]


@pytest.mark.parametrize(("whole", "period"), [(100_000, "month"), (1_200_000, "year"), (777, None), (None, None)])
async def test_a_rate_for_a_square_metre_is_not_the_price(card, whole, period):
    offer = rent(category="officeRent", priceType="squareMeter", paymentPeriod="annual", price=24_000, priceRur=None)
    result = await card(offer | {"priceTotalRur": whole})
    assert (result.get("price"), result.get("price_per"), "unpriced" in result) == (whole, period, whole is None)
    assert "cian.not_a_flat" in kinds_in(result["note"])


async def test_a_sum_in_dollars_is_never_taken_for_roubles(card):
    offer = rent(price=500, priceRur=None, currency="usd", prices={"rur": 45_000}, deposit=500)
    result = await card(offer, priceChanges=[change("2026-05-04T10:00:00Z", 500, "usd")])
    assert (result["price"], result.get("deposit")) == (45_000, None)
    assert result["price_history"] == [{"date": "2026-05-04", "price": 500, "currency": "USD"}]
    assert kinds(result["warnings"]) == ["cian.history_basis"]


async def test_a_mortgage_payment_or_an_estimate_is_not_the_price(tools, sites):
    others = {"mortgagePayment": {"title": "от 50 000 ₽/мес"}, "goodPrice": {"estimationRange": "9—11 млн ₽"}}
    offer = ad(terms={"price": 100_000, "currency": "usd"}, **others)
    sites.on(API, found(offer, avgPriceInformer={"price": 9_000_000, "currency": "rur"}))
    sites.on(PAGE, page(offer))
    assert (await tools.error("cian_search", deal="sale", city="Москва"))["code"] == "parser_drift"
    assert (await tools.error("cian_card", product=ID))["code"] == "parser_drift"


async def test_the_fee_is_the_tenants_and_no_deposit_is_not_an_unknown_one(search):
    utilities = {"includedInPrice": True, "flowMetersNotIncludedInPrice": True}
    ads = rent(1, clientFee=60, agentFee=50, deposit=0, utilitiesTerms=utilities), rent(2, agentFee=50, deposit=None)
    stated, silent = (await search(found(*ads), deal="rent"))["items"]
    assert stated.items() >= {"fee_percent": 60, "deposit": 0, "utilities_included": True, "meters_extra": True}.items()
    assert not {"fee_percent", "deposit", "utilities_included"} & set(silent)


async def test_pages_are_sorted_and_repeats_dropped(search, sites):
    pages = found(*map(ad, range(1, 29)), total=40), found(*map(ad, range(27, 41)), total=40)
    result = await search(*pages, limit=100)
    assert [flat["id"] for flat in result["items"]] == [str(number) for number in range(1, 41)]
    assert [sent(request)["sort"]["value"] for request in sites.requests] == ["price_object_order"] * 2
    assert "next_cursor" not in result


async def test_paging_ends_where_the_site_does_and_says_so(search, sites):
    def numbered(request):
        return found(ad(sent(request)["page"]["value"]), total=5000)

    result = {"next_cursor": ""}
    while "next_cursor" in result:
        result = await search(numbered, cursor=result["next_cursor"])
    assert (len(sites.requests), result["cut_short"], kinds(result["warnings"])) == (54, True, ["cian.cut"])


async def test_a_promised_page_that_is_empty_cuts_the_list_short(search):
    result = await search(found(ad(), total=500), found(total=500))
    assert (len(result["items"]), result["cut_short"], kinds(result["warnings"])) == (1, True, ["ended_early"])


async def test_an_agents_name_is_masked_whichever_key_holds_it(card):
    agent = {"accountType": "specialist", "companyName": "Мехрибон Алиева"}
    assert (await card(ad(description="Ключи у Мехрибон."), agent=agent))["description"] == "Ключи у [name]."


async def test_the_total_is_what_can_be_paged_through(search):
    result = await search(found(ad(), offerCount=7))
    assert (result["total"], kinds(result["warnings"])) == (1, ["cian.folded"])


async def test_a_station_says_how_it_is_reached_and_a_walk_comes_first(row, card):
    ride, walk = {"name": "Дальняя", "minutes": 4, "by": "transport"}, {"name": "Речная", "minutes": 7, "by": "walk"}

    def near(minutes, mode):
        stations = [{"name": each["name"], minutes: each["minutes"], mode: each["by"]} for each in (ride, walk)]
        return ad(geo={"undergrounds": stations})

    assert (await row(near("time", "transportType")))["metro"] == [walk, ride]
    assert (await card(near("travelTime", "travelType")))["metro"] == [walk, ride]


@pytest.mark.parametrize(
    ("stated", "note", "shown"),
    [
        ({"isApartments": True}, "cian.apartments", {}),
        ({"shareAmount": "1/3"}, "cian.share", {"share": "1/3", "price_per_m2": None}),
        ({"category": "roomSale"}, "cian.not_a_flat", {"price_per_m2": None}),
        (
            {"building": {"buildYear": 2030, "deadline": {"isComplete": False, "quarterEnd": "2030-06-30"}}},
            "cian.unfinished",
            {"completion": "2030-06-30", "built": None},
        ),
    ],
)
async def test_what_is_not_a_whole_finished_flat_says_so(row, stated, note, shown):
    flat = await row(ad(**stated))
    assert (kind(flat["note"]), {name: flat.get(name) for name in shown}) == (note, shown)


@pytest.mark.parametrize(
    ("account", "name", "shown"),
    [("agency", "Ключи", "Ключи"), ("specialist", "Зухра", None), (None, "Зухра", None), ("agency", "ИП Зухра", None)],
)
async def test_only_an_agency_is_named_and_no_phone_is_given(row, card, account, name, shown):
    publisher = {"accountType": account, "agencyName": name, "companyName": name, "phoneNumbers": PHONES}
    offer = ad(user=publisher, title="Зухра 9001234567", description="Зухра покажет дом. Тел. 8 900 123-45-67")
    viewer = {"accountType": "agency", "companyName": "Гость"}
    for result in await row(offer), await card(offer, agent=publisher | {"name": "Зухра"}, user=viewer):
        assert result.get("seller") == shown
        assert not [secret for secret in ("Зухра", "900", "Гость") if secret in str(result)]


async def test_a_card_gives_its_history_oldest_first_by_moscows_days(card):
    changes = [change("2026-05-04T21:30:00Z", 9_000_000), change("2026-01-02T10:00:00+00:00", 9_500_000)]
    offer = ad(terms={"prices": {"rur": 9_000_000}}, newbuilding={"id": 0, "name": "-"}, petsAllowed=False)
    result = await card(
        offer, priceChanges=changes, stats={"totalViewsFormattedString": "120 просмотров, 3 за сегодня"}
    )
    assert result["price_history"] == [
        {"date": "2026-01-02", "price": 9_500_000},
        {"date": "2026-05-05", "price": 9_000_000},
    ]
    assert result.items() >= {"price": 9_000_000, "views": 120, "pets_allowed": False, "warnings": []}.items()
    assert not {"development", "old_price"} & set(result)


async def test_a_card_shows_its_photos_when_asked(tools, sites):
    addresses = [f"https://images.cdn-cian.ru/images/{number}.jpg" for number in (1, 2, 3)]
    sites.on(PAGE, page(ad(photos=[{"fullUrl": each} for each in addresses])))
    sites.on("cdn-cian", b"\xff\xd8\xff\xe0")
    result = await tools.call("cian_card", product=ID, photos=2)
    assert (result["image"], result["photos"]) == (addresses[0], addresses[:2])


@pytest.mark.parametrize("gone", [{"status": "sold"}, {"flags": {"isArchived": True}}])
async def test_an_ad_that_is_gone_says_so(card, gone):
    result = await card(ad(**gone))
    assert (result["in_stock"], kind(result["note"])) == (False, "cian.gone")


async def test_a_title_that_offers_to_let_is_not_a_removed_ad(tools, sites):
    sites.on(PAGE, page(rent()).replace("Квартира", "Снять квартиру. Вы не робот?"))
    assert (await tools.call("cian_card", product=ID))["in_stock"] is True


@pytest.mark.parametrize(
    ("answer", "code"),
    [(Reply(status=410), "not_found"), (page(ad(ID + 1)), "parser_drift"), ("<title>Циан</title>", "parser_drift")],
)
async def test_a_page_without_the_ad_is_an_error(tools, sites, answer, code):
    sites.on(PAGE, answer)
    assert (await tools.error("cian_card", product=ID))["code"] == code


async def test_a_link_is_rebuilt_and_its_redirect_followed(tools, sites):
    own = f"https://spb.cian.ru/rent/flat/{ID}/"
    sites.on("www.cian.ru", Reply(status=302, headers={"Location": own}))
    sites.on(own, page(rent()))
    result = await tools.call("cian_card", product=f"Смотри: https://rostov.cian.ru/rent/suburban/{ID}/?from=share")
    assert (result["url"], sites.requests[0].url) == (own, f"https://www.cian.ru/sale/flat/{ID}/")


@pytest.mark.parametrize("link", ["cian.ru/profile/", f"cian.test/sale/flat/{ID}/", f"cian.ru/sale/flat/{ID}/../.."])
async def test_other_links_are_refused_unsent(tools, sites, link):
    assert ((await tools.error("cian_card", product=link))["code"], sites.requests) == ("bad_request", [])


async def test_chrome_is_asked_once_plain_https_is_refused(tools, search, sites):
    block = Reply("<p>cian_waf_block</p>", 403)
    assert (await search(block, found(ad())))["items"]
    sites.on(PAGE, block, page(ad()))
    assert (await tools.call("cian_card", product=ID))["price"]
    assert sites.roads == [Road.HTTPS, Road.BROWSER] * 2
    assert sites.requests[-1].render


async def test_a_real_chrome_may_be_sent_to_a_regional_host(web, chrome, monkeypatch):
    def regional(visit):
        return Reply(status=302, headers={"Location": visit.url.replace("www.", "spb.").replace("sale", "rent")})

    def in_chrome(answer):
        return lambda visit: answer(visit) if "sec-fetch-mode" in visit.headers else Reply("<p>cian_waf_block", 403)

    allowed = {"Origin": "https://spb.cian.ru", "Credentials": "true", "Headers": "content-type"}
    cors = {f"Access-Control-Allow-{name}": value for name, value in allowed.items()}
    monkeypatch.setenv("CIAN_MIN_GAP", "0")
    web.on("www.cian.ru", in_chrome(regional))
    web.on("spb.cian.ru", page(rent()))
    web.on(API, in_chrome(lambda visit: Reply(found(rent()), headers=cors)))
    async with connect(SOURCE) as tools:
        assert (await tools.call("cian_search", deal="rent", city="Москва"))["items"][0]["price"] == 40_000
        assert (await tools.call("cian_card", product=ID))["url"] == f"https://spb.cian.ru/rent/flat/{ID}/"


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Reply("<p>cian_waf_block</p>", 403), "blocked"),
        (Reply({"errors": [{"code": "captchaRequired"}]}, 403), "captcha"),
        (Reply(status=302, headers={"Location": "https://www.cian.ru/xpvnsulc/?back=1"}), "captcha"),
        (Reply("<p>", url="https://www.cian.ru/cian-captcha/"), "captcha"),
        ("<title>Вы не робот?</title>", "captcha"),
        ("<form id='form_captcha'></form>", "captcha"),
    ],
)
async def test_a_refusal_is_named(tools, sites, answer, reason):
    sites.on("", answer)
    assert (await tools.error("cian_search", deal="sale", city="Москва"))["reason"] == reason
    assert (await tools.error("cian_card", product=ID))["reason"] == reason


@pytest.mark.parametrize("answer", [found(total=5), {"data": {"offersSerialized": []}}, found({"id": 1})])
async def test_a_changed_answer_is_not_an_empty_result(tools, sites, answer):
    sites.on(API, answer)
    assert (await tools.error("cian_search", deal="sale", city="Москва"))["code"] == "parser_drift"


async def test_the_self_check_reads_a_search_and_its_first_card(tools, sites):
    sites.on(API, found(ad()))
    sites.on(PAGE, page(ad()), page(ad(terms={})))
    passed, failed = await tools.call("cian_selfcheck"), await tools.call("cian_selfcheck")
    assert [step["status"] for step in passed["steps"]] == ["success", "success"]
    assert [step["status"] for step in failed["steps"]] == ["success", "drift_detected"]


async def test_a_search_that_always_finds_flats_must_find_some(tools, sites):
    sites.on(API, found())
    assert (await tools.call("cian_selfcheck"))["status"] == "inconclusive"


async def test_flats_stay_out_of_comparisons_and_the_price_history(sites, monkeypatch):
    asked = []
    monkeypatch.setattr("mcp_core.runtime.wrapper.entry_points", lambda group: asked.append(group) or [])
    sites.on(API, found(ad()))
    async with Runtime([SOURCE], transport=sites) as runtime:
        assert (await runtime.call(SOURCE["cian_search"], {"deal": "sale", "city": "Москва"})).items
        assert not list(runtime.shops)
    assert asked == []
