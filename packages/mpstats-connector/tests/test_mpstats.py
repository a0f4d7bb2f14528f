import base64
import json
from datetime import date

import pytest

from mcp_core.errors import SettingsError
from mcp_core.testing import kind, notice_of
from mcp_core.transport.scripted import Reply
from mpstats_connector import SOURCE
from mpstats_connector.links import product_of

OZON, WB = "https://www.ozon.ru/product/chaynik-k-700-555000111/", "wildberries.ru/catalog/777000/detail.aspx"
TOKEN = "sample-token"
ITEM = {
    "Brand": "",
    "Count": 0,
    "OrdersPerDay": 0.75,
    "Totals": {"orders": 3, "sum": 3300, "sumPrev": 0},
    "pricesGraph": [1200, 900, 0, 0],
    "countGraph": [5, 2, 0, 0],
}
FULL = {
    "name": "Чайник",
    "balance": 69,
    "price": {"price": 5000, "final_price": 2000, "wallet_price": 1960},
    "period_stats": {"sales": 0, "revenue": 0, "sales_avg": 0},
    "stock": {"fbo": 811, "fbs": 0},
}
USER = {"code": 200, "0": {"result": {"plugin": {"available": 100, "use": 30}, "user": {"email": "me@example.com"}}}}


def jwt(expires):
    return f"head.{base64.urlsafe_b64encode(json.dumps({'exp': expires}).encode()).decode().rstrip('=')}.signature"


COOKIE = jwt(2**40)


@pytest.fixture
def start(serve, sites, monkeypatch):
    sites.on("pluginapi", {"code": 200, "days": 4, "items": {"555000111": ITEM}})
    sites.on("userInfo", USER)
    sites.on("/full", FULL)
    sites.on("report_api_limit", {"available": 10, "use": 4})

    async def started(mp_auth=COOKIE, token=TOKEN, **options):
        monkeypatch.setenv("MPSTATS_MP_AUTH", mp_auth)
        monkeypatch.setenv("MPSTATS_TOKEN", token)
        return await serve(SOURCE, **options)

    return started


@pytest.fixture
async def mpstats(start):
    return await start()


async def test_a_sold_out_ozon_item_shows_no_stock_and_the_age_of_its_price(start, sites, era):
    item = await (await start(mode=era)).call("mpstats_item", product=OZON)
    assert (item["stock"], item["last_price"], item["last_price_age_days"]) == (0, 900, 2)
    assert (item["orders"], item["revenue"], item["previous_revenue"], item["average_price"]) == (3, 3300, 0, 1100)
    assert item["daily_prices"] == [1200, 900, None, None]
    assert not {"price", "brand"} & item.keys()
    assert kind(item["warnings"][0]) == "mpstats.estimates"
    assert json.loads(sites.requests[0].body) == {"Place": "ozon", "Sku": [555000111], "ozFBS": True}


async def test_wildberries_goes_to_the_documented_api_and_its_struck_out_price_stays_old(mpstats, sites):
    item = await mpstats.call("mpstats_item", product=777000, marketplace="wb")
    assert (item["price"], item["old_price"], item["wallet_price"]) == (2000, 5000, 1960)
    assert (item["orders"], item["stock_at_marketplace"]) == (0, 811)
    assert notice_of(item["warnings"][1]).params == {"stock": 69}
    (request,) = sites.requests
    assert (request.path, request.cookies) == ("/api/analytics/v1/wb/items/777000/full", {})
    assert request.headers["X-Mpstats-TOKEN"] == TOKEN
    assert (date.fromisoformat(request.params["d2"]) - date.fromisoformat(request.params["d1"])).days == 29


async def test_a_report_that_is_not_ready_is_asked_for_again_but_not_for_ever(mpstats, sites):
    sites.on("/1/full", Reply(status=202), FULL)
    sites.on("/2/full", Reply(status=202))
    assert (await mpstats.call("mpstats_item", product=1, marketplace="wb"))["title"] == "Чайник"
    assert (await mpstats.error("mpstats_item", product=2, marketplace="wb"))["reason"] == "not_ready"


async def test_warehouses_sum_only_counts(mpstats, sites):
    stores = [{"name": "Тверь", "count": 2, "id": 900}, {"name": "Казань", "count": 7, "id": 901}]
    entry = {"stocks": {"fbs": 500, "fbo": stores}, "last_update": "2026-07-01 06:00:00"}
    sites.on("getWarehouses", {"code": 200, "data": {"555000111": entry}})
    stock = await mpstats.call("mpstats_warehouses", product=555000111)
    assert (stock["stock_at_seller"], stock["stock_at_marketplace"]) == (500, 9)
    assert (stock["items"][0], stock["updated"]) == ({"name": "Казань", "stock": 7}, "2026-07-01T06:00:00")


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ({"code": 403, "message": f"Unauthorized {COOKIE}"}, "auth_missing"),
        ({"code": 500}, "transport_down"),
        ({"code": 429}, "rate_limited"),
        (Reply(status=429), "rate_limited"),
        ("<html>", "transport_down"),
        ({"code": 200, "items": {"1": ITEM}}, "not_found"),
        ({"code": 200, "items": []}, "not_found"),
        ({"code": 200}, "parser_drift"),
        ({"code": 200, "items": {"555000111": {"Count": 1}}}, "parser_drift"),
    ],
)
async def test_a_failure_under_http_200_is_not_taken_for_no_data(mpstats, sites, answer, code):
    sites.on("pluginapi", answer)
    error = await mpstats.error("mpstats_item", product=OZON)
    assert error["code"] == code
    assert COOKIE not in str(error)


async def test_a_rejected_token_is_named(mpstats, sites):
    sites.on("/full", Reply(status=401))
    error = await mpstats.error("mpstats_item", product=WB)
    assert (error["code"], kind(error["message"])) == ("auth_missing", "mpstats.rejected")
    assert notice_of(error["message"]).params == {"name": "MPSTATS_TOKEN"}


@pytest.mark.parametrize(
    ("cookie", "token", "tool", "product", "says"),
    [
        ("", "", "mpstats_item", "555000111", "mpstats.neither_set"),
        (" ", "", "mpstats_warehouses", OZON, "MPSTATS_MP_AUTH"),
        ("", TOKEN, "mpstats_item", OZON, "MPSTATS_MP_AUTH"),
        (COOKIE, "", "mpstats_item", WB, "MPSTATS_TOKEN"),
        (jwt(1000), "", "mpstats_item", OZON, "mpstats.expired"),
    ],
)
async def test_without_the_right_credential_nothing_is_sent(start, sites, cookie, token, tool, product, says):
    error = await (await start(cookie, token)).error(tool, product=product)
    assert error["code"] == "auth_missing"
    assert says in (kind(error["message"]), notice_of(error["message"]).params.get("name"))
    assert sites.requests == []


async def test_a_cookie_is_taken_as_people_paste_it(start, sites):
    await (await start(" mp_auth=not-a\n-jwt; ")).call("mpstats_item", product=OZON)
    assert sites.requests[0].cookies == {"mp_auth": "not-a-jwt"}
    with pytest.raises(SettingsError, match="MPSTATS_MP_AUTH") as refused:
        await start("mp_auth=first; other=second")
    assert "first" not in str(refused.value)


async def test_account_gives_allowances_and_no_personal_data(start):
    plugin, api = {"total": 100, "used": 30, "left": 70}, {"total": 10, "used": 4, "left": 6}
    assert await (await start(token="")).call("mpstats_account") == {"ozon": plugin}
    assert await (await start(mp_auth="")).call("mpstats_account") == {"wb": api}


async def test_selfcheck_spends_no_quota(mpstats, sites):
    assert (await mpstats.call("mpstats_selfcheck"))["status"] == "success"
    assert sites.requests == sites.asked("userInfo|report_api_limit")


@pytest.mark.parametrize(
    ("product", "expected"),
    [
        (f"  {OZON}reviews/?utm_source=x ", ("ozon", "555000111")),
        ("OZON.RU/PRODUCT/555000111", ("ozon", "555000111")),
        (f"https://global.{WB}?targetUrl=GP", ("wb", "777000")),
    ],
)
async def test_pasted_links(mpstats, product, expected):
    item = await mpstats.call("mpstats_item", product=product)
    assert (item["marketplace"], item["id"]) == expected


@pytest.mark.parametrize(
    ("tool", "product"),
    [
        ("mpstats_item", "555000111"),
        ("mpstats_item", "https://ozon.kz/product/555000111/"),
        ("mpstats_item", "ozon.ru/my/orderlist"),
        ("mpstats_item", f"{OZON}../../my"),
        ("mpstats_item", "wildberries.ru/catalog/0/search.aspx?search=1"),
        ("mpstats_warehouses", WB),
    ],
)
async def test_foreign_links_and_ambiguous_ids_are_refused_unsent(mpstats, sites, tool, product):
    assert (await mpstats.error(tool, product=product))["code"] == "bad_request"
    assert sites.requests == []


@pytest.mark.parametrize(
    ("link", "marketplace", "warnings"),
    [
        ("Чайник https://www.ozon.ru/context/detail/id/77/", "ozon", []),
        ("[Чайник](https://global.wildberries.ru/product?card=77)", "wb", []),
        ("wb.ru/catalog/77/detail.aspx?size=5", "wb", ["mpstats.all_sizes"]),
    ],
)
def test_links_as_people_paste_them(link, marketplace, warnings):
    *found, said = product_of(link, None)
    assert (found, [each.kind for each in said]) == ([marketplace, 77], warnings)
