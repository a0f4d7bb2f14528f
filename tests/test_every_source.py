"""The fault table and the input rules, for every installed marketplace. A new one gets them by being installed."""

import asyncio
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_core import RynokError
from mcp_core.demo import demo_sites, demo_sources, examples
from mcp_core.exchange import ConnectionFault
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import discover
from mcp_core.transport.scripted import Reply, ScriptedSites

SOURCES = discover().sources
SHOPS = [source for source in SOURCES if source.shop]
SEARCHABLE = [source for source in SHOPS if source.shop.search]
# Two searches for each source that has filters in place of a query.
FILTERED = {"cian": ({"deal": "sale", "city": "Москва"}, {"deal": "rent", "city": "Москва"})}
REFUSED = {"transport_down", "rate_limited"}
BROKEN = REFUSED | {"parser_drift", "timeout"}


async def never(request):
    await asyncio.Event().wait()


FAULTS = {
    "429": (Reply(status=429, headers={"Retry-After": "120"}), {"rate_limited"}),
    "403": (Reply("<title>403 Forbidden</title>Your IP: 203.0.113.7", 403), REFUSED),
    "404": (Reply("<title>Not here</title>", 404), BROKEN),
    "500": (Reply(status=500), {"transport_down"}),
    "503": (Reply(status=503), {"transport_down"}),
    "redirect loop": (lambda request: Reply(status=307, headers={"Location": request.url}), REFUSED),
    "redirect abroad": (Reply(status=302, headers={"Location": "https://elsewhere.test/"}), REFUSED),
    "no connection": (ConnectionFault("the site", "ConnectError"), {"transport_down"}),
    "unknown page": ("<title>Технические работы</title>", BROKEN),
    "empty body": ("", BROKEN),
    "cut JSON": ('{"items": [{"id": 1, "pri', BROKEN),
    "empty object": ({}, BROKEN),
    "empty list": ([], BROKEN),
    "null": ("null", BROKEN),
    "no answer": (never, {"timeout"}),
}


def searches(source):
    return FILTERED.get(source.name, ({"query": "чайник"}, {"query": "утюг"}))


@pytest.fixture(
    params=[*SEARCHABLE, *(source for source in SOURCES if source.name in FILTERED)], ids=lambda source: source.name
)
def shop(request, monkeypatch):
    monkeypatch.setattr("mcp_core.transport.fetch.BACKOFF", 0)
    return request.param


def test_all_ten_marketplaces_load():
    assert len(SHOPS) >= 10
    assert discover().dropped == {}


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_fault_is_never_an_empty_result(serve, sites, shop, fault, monkeypatch):
    answer, codes = FAULTS[fault]
    monkeypatch.setenv(f"{shop.name.upper()}_TIMEOUT", "0.2" if answer is never else "20")
    sites.on("", answer)
    error = await (await serve(shop)).error(f"{shop.name}_search", **searches(shop)[0])
    assert error["code"] in codes
    assert error["next_step"]
    assert "203.0.113.7" not in str(error)
    assert len(sites.requests) <= 20
    assert all(shop.roads(request.host) for request in sites.requests)


async def test_after_a_429_no_server_asks_again(serve, sites, shop):
    sites.on("", FAULTS["429"][0])
    await (await serve(shop)).error(f"{shop.name}_search", **searches(shop)[0])
    sites.requests.clear()
    error = await (await serve(shop)).error(f"{shop.name}_search", **searches(shop)[1])
    assert (error["code"], sites.requests) == ("rate_limited", [])


@pytest.mark.parametrize(
    ("fault", "status"), [("403", "inconclusive"), ("429", "inconclusive"), ("unknown page", None)]
)
async def test_a_self_check_tells_a_block_from_drift(serve, sites, shop, fault, status):
    sites.on("", FAULTS[fault][0])
    check = await (await serve(shop)).call(f"{shop.name}_selfcheck")
    assert check["status"] == status if status else check["status"] != "success"


async def test_bad_input_names_its_argument_and_sends_nothing(serve, sites, shop):
    tools, domain = await serve(shop), (shop.shop or shop).domains[0]
    wrong = [("query", ""), ("query", "я" * 10_000), ("limit", -1), ("limit", 101), ("unheard_of", 1)]
    calls = [(f"{shop.name}_search", searches(shop)[0] | {name: value}, name) for name, value in wrong]
    links = [
        "https://elsewhere.test/product/123456789/",
        f"https://{domain}.elsewhere.test/product/123456789/",
        f"https://{domain}@elsewhere.test/product/123456789/",
        f"https://{domain}/my/orders",
        f"https://{domain}/product/123456789/../../my/orders",
        f"https://{domain}/product/123456789/%2e%2e/%2E%2E/my",
        "javascript:alert(1)",
        "1" * 10_000,
    ]
    readers = [tool.name for tool in shop.operations if "product" in tool.inputs.types]
    calls += [(tool, {"product": link}, "product") for tool in readers for link in links]
    for tool, arguments, named in calls:
        error = await tools.error(tool, **arguments)
        assert (error["code"], error["message"].split(":")[0]) == ("bad_request", named), (tool, arguments)
    assert sites.requests == []


LINKS = {
    "aliexpress": {"product": "aliexpress.ru/item/1_700100200.html?sku_id=12"},
    "avito": {"product": "avito.ru/tver/posuda/chaynik_1234567890", "seller": "avito.ru/brands/lavka"},
    "citilink": {"product": "citilink.ru/product/chaynik-1234567/"},
    "detmir": {"product": "detmir.ru/product/index/id/1234567/", "category": "detmir.ru/catalog/index/name/lego/"},
    "dns": {"product": "dns-shop.ru/product/0a1b2c3d4e5f6a7b/chaynik/"},
    "lamoda": {"product": "lamoda.ru/p/ab012cd34567/?sku=AB012CD34567B035"},
    "megamarket": {"product": "megamarket.ru/catalog/details/chaynik-100030319618/"},
    "mvideo": {"product": "mvideo.ru/products/chaynik-400100200"},
    "ozon": {"product": "ozon.ru/product/chaynik-1234567/", "seller": "ozon.ru/seller/lavka/"},
    "taobao": {"product": "item.taobao.com/item.htm?id=601465987171&skuId=12"},
    "wb": {
        "product": "wildberries.ru/catalog/1234567/detail.aspx?size=12",
        "products": "wildberries.ru/catalog/1234567/detail.aspx",
        "category": "wildberries.ru/catalog/dom",
        "seller": "wildberries.ru/seller/5",
    },
    "yandex": {"product": "market.yandex.ru/card/chaynik/1234567"},
}
WRAPPINGS = ["Смотри, чайник 1,7 л:\nhttps://{}", "[Чайник](https://{})", "Вот он (https://{}).", "чайник {} за 990 ₽"]
LINK_ARGUMENTS = [
    pytest.param(tool, argument, link, id=f"{tool.name} {argument}")
    for source in SHOPS
    for tool in source.operations
    for argument, link in LINKS.get(source.name, {}).items()
    if argument in tool.inputs.types
]


@pytest.mark.parametrize(("tool", "argument", "link"), LINK_ARGUMENTS)
async def test_a_link_in_share_text_or_markdown_is_the_link(tool, argument, link):
    async def outcome(text):
        sites = ScriptedSites()
        sites.on("", Reply(status=429))
        async with Runtime([tool.source], transport=sites, demo=True) as runtime:
            with pytest.raises(RynokError) as raised:
                await runtime.call(tool, {argument: text})
        return raised.value.code, {(request.url, request.body) for request in sites.requests}

    alone = await outcome(f"https://{link}")
    assert alone[0] == "rate_limited"
    for wrapping in WRAPPINGS:
        assert await outcome(wrapping.format(link)) == alone, wrapping


@pytest.mark.parametrize(
    ("typed", "name"),
    [("wildberries", "wb"), ("ВБ", "wb"), ("Озон", "ozon"), ("yandex_market", "yandex"), ("детский мир", "detmir")],
)
def test_a_shop_answers_to_what_people_call_it(typed, name):
    assert [source.name for source in SHOPS if source.shop.answers_to(typed)] == [name]


@pytest.mark.parametrize("source", [source for source in SHOPS if source.name in demo_sources()], ids=lambda s: s.name)
async def test_the_demo_answers_for_all_its_goods_without_a_warning(source):
    shop, sellers = source.shop, []
    async with Runtime([source], transport=demo_sites(), demo=True) as runtime:
        results = [await runtime.call(shop.search, {"query": query}) for query in examples()]
        rows = [row for listing in results for row in listing.items]
        for row in rows:
            card = await runtime.call(shop.card, {"product": row.url})
            assert (card.title, card.conditional_price) == (row.title, row.conditional_price)
            results.append(card)
            if shop.offers:
                results.append(await runtime.call(shop.offers, {"product": row.url}))
                sellers += results[-1].items
    assert (bool(rows), bool(sellers)) == (True, bool(shop.offers))
    assert {warning.kind for result in results for warning in result.warnings} == {"sample_data"}


WORDS = ["..", "%2e", "//", "catalog", "product", "card", "p", "item.htm", "id", "index", "details", "my"]
PIECES = st.sampled_from([*"/?#&=-_.%\\ @:;[\x00я٣²7", *WORDS, "123456789012", "0a1b2c3d4e5f6a7b", "ab012cd34567"])


@pytest.mark.parametrize(
    "source", [source for source in SHOPS if source.shop.card and source.shop.domains], ids=lambda source: source.name
)
@settings(max_examples=150)
@given(st.sampled_from(["", "https://", "HTTP://www.", "//"]), st.booleans(), st.lists(PIECES, max_size=9))
def test_any_link_gives_a_clean_request_or_bad_request(source, scheme, with_domain, pieces):
    async def read():
        async with Runtime([source], transport=sites, demo=True) as runtime:
            with pytest.raises(RynokError) as raised:
                await runtime.call(runtime.operation(f"{source.name}_card"), {"product": link})
        return raised.value

    link = scheme + (f"{source.shop.domains[0]}/" if with_domain else "") + "".join(pieces)
    sites = ScriptedSites()
    sites.on("", Reply(status=429))
    error = asyncio.run(read())
    assert error.code == ("rate_limited" if sites.requests else "bad_request")
    for request in sites.requests:
        assert source.roads(request.host)
        assert re.fullmatch(r"[!-~]+", request.url)
        assert "/../" not in request.path
