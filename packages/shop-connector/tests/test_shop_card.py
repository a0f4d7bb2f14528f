"""shop_card through a real client: links, redirects, faults and pauses."""

import asyncio
from dataclasses import replace

import pytest
from fake_shops import fake_shop
from hypothesis import given
from hypothesis import strategies as st

from mcp_core import Road, RynokError
from mcp_core.exchange import ConnectionFault
from mcp_core.runtime import Runtime
from mcp_core.testing import kinds_in
from mcp_core.transport.scripted import Reply
from shop_connector import SOURCE
from shop_connector.addresses import pasted, product_id
from shop_connector.selfcheck import SELFCHECK

LINK = "https://lavka.test/posuda/chaynik-17"
CATEGORY = {"@type": "AggregateOffer", "lowPrice": 900, "highPrice": 1500, "offerCount": 5, "priceCurrency": "RUB"}


def moved(target, status=301):
    return Reply(status=status, headers={"Location": target})


async def never(request):
    await asyncio.Event().wait()


async def test_a_card_names_its_shop_and_asks_without_tracking(tools, sites, page):
    sites.on("", page(aggregateRating={"ratingValue": 9, "bestRating": 10, "reviewCount": "12"}))
    assert await tools.call("shop_card", product=f"Смотри: {LINK}?utm_source=tg&yclid=5#reviews") == {
        "source": "shop",
        "id": "lavka.test/posuda/chaynik-17",
        "title": "Чайник Заря К-17",
        "url": LINK,
        "price": 1990,
        "currency": "RUB",
        "in_stock": True,
        "rating": 4.5,
        "review_count": 12,
        "seller": "lavka.test",
        "warnings": [],
    }
    assert ([request.url for request in sites.requests], sites.roads) == ([LINK], [Road.IMPERSONATE])


def test_an_id_is_one_for_a_product_and_another_for_a_variant_or_a_shop():
    same = [
        "https://чай.test/пуэр?a=1&b=2",
        "HTTP://WWW.xn--80as4b.test:80/%d0%bf%D1%83%D1%8D%D1%80/?b=2&from=main&a=1&gclid=x#top",
        "чай.test/пуэр?a=1&utm_term=7&b=2#:~:text=x",
    ]
    ends = ("p", "P", "p?sku=1", "p?sku=2", "p?ref=12", "p#!/tproduct/5", "p#offer=3", "p#41")
    others = [same[0], "https://larek.test/p", "https://lavka.test:8443/p", *(f"https://lavka.test/{e}" for e in ends)]
    (one,) = {product_id(pasted(link)) for link in same}
    assert product_id(pasted(one)) == one
    assert len({product_id(pasted(link)) for link in others}) == len(others)


@given(st.lists(st.sampled_from([*"/?#&=.%\\ @:[]\x00я²7", "..", "%2e", "lavka.test", "xn--"]), max_size=9))
def test_any_link_gives_a_clean_address_or_bad_request(pieces):
    try:
        address = pasted("https://" + "".join(pieces))
    except RynokError as error:
        assert error.code == "bad_request"
    else:
        assert address.isascii() and "/../" not in product_id(address).partition("?")[0].partition("#")[0][1:]


async def test_bad_links_send_nothing(tools, sites, dead_port):
    links = ["12345", "чайник", "ftp://lavka.test/1", "javascript:alert(1)", f"{LINK}/%2e%2e/my", f"{LINK} {LINK}2"]
    links += ["https://me:secret@lavka.test/1", "https://lavka.test:99999/", f"http://127.0.0.1:{dead_port}/1"]
    for link in links:
        assert (await tools.error("shop_card", product=link))["code"] == "bad_request", link
    assert sites.requests == []


async def test_the_guard_sees_every_hop(tools, sites, dead_port):
    sites.on("short", moved(LINK))
    sites.on("chaynik", moved(f"http://127.0.0.1:{dead_port}/admin", 302))
    assert (await tools.error("shop_card", product="https://short.test/a"))["reason"] == "private_address"
    assert [request.host for request in sites.requests] == ["short.test", "lavka.test"]


async def test_a_listed_host_is_looked_up_and_pinned_when_there_is_no_proxy(serve, sites, page, monkeypatch, dead_port):
    monkeypatch.setenv("READ_ALLOW_HOSTS", "localhost")
    sites.on("", page())
    await (await serve(SOURCE)).call("shop_card", product=f"http://localhost:{dead_port}/1")
    assert sites.requests[0].connect_to == "127.0.0.1"


async def test_a_dead_link_is_never_a_bargain(tools, sites, page):
    sites.on("", page(heading="Посуда", name="Посуда", brand="Заря", offers=CATEGORY))
    for number, answer in enumerate(
        [Reply(status=404), Reply(status=410), moved("/posuda"), moved("/"), moved("/sale")]
    ):
        sites.on(f"chaynik-17{number}", answer)
        assert (await tools.error("shop_card", product=f"{LINK}{number}"))["code"] == "not_found", number


async def test_a_redirect_to_another_product_is_told_and_a_tidier_address_is_not(tools, sites, page):
    sites.on("", page())
    sites.on("chaynik-16 ", moved(LINK))
    sites.on("/17 ", moved("https://www.lavka.test/posuda/chaynik-17/"))
    replaced = await tools.call("shop_card", product="https://lavka.test/posuda/chaynik-16")
    tidied = await tools.call("shop_card", product="https://lavka.test/17")
    assert (kinds_in(replaced["warnings"][0]), tidied["warnings"], replaced["id"]) == ({"shop.moved"}, [], tidied["id"])


async def test_a_cookie_follows_a_redirect_within_its_own_site_only(tools, sites, page):
    given = {"Set-Cookie": "a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT, city=tver; Path=/", "Location": LINK}
    sites.on("lavka", Reply(status=302, headers=given), moved("https://larek.test/1"))
    sites.on("larek", page())
    await tools.call("shop_card", product=LINK)
    assert [request.cookies for request in sites.requests] == [{}, {"a": "1", "city": "tver"}, {}]


async def test_a_page_that_is_no_products_says_why(tools, sites, page):
    pages = {
        "shop.no_markup": "<h1>Торт</h1><b>1 000 ₽</b>",
        "shop.category": page(offers=CATEGORY | {"offerCount": 500}),
        "shop.file": Reply("%PDF-1.4", headers={"Content-Type": "application/pdf"}),
    }
    for kind, answer in pages.items():
        sites.on(kind, answer)
        error = await tools.error("shop_card", product=f"https://lavka.test/{kind}")
        assert (error["code"], kind in kinds_in(error["message"])) == ("bad_request", True)


@pytest.mark.parametrize(
    ("link", "kind"),
    [
        ("https://www.ozon.ru/product/1234567/", "shop.has_connector"),
        ("https://spb.cian.ru/sale/flat/1/", "shop.has_connector"),
        ("https://citilink.kz/product/1/", "link.other_country"),
    ],
)
async def test_a_marketplace_keeps_its_links_even_when_it_is_not_mounted(tools, sites, link, kind):
    sites.on("short", moved(link))
    for product in (link, "https://short.test/a"):
        assert kind in kinds_in((await tools.error("shop_card", product=product))["message"])
    assert [request.host for request in sites.requests] == ["short.test"]


async def test_a_short_link_to_a_mounted_marketplace_gives_its_card(serve, sites):
    sites.on("short", moved("https://wb.test/1"))
    tools = await serve(SOURCE, fake_shop("wb", ("Чайник", 900)))
    card = await tools.call("shop_card", product="https://short.test/a")
    assert (card["source"], card["price"], len(sites.requests)) == ("wb", 900, 1)


FAULTS = {
    "429": (Reply(status=429, headers={"Retry-After": "120"}), "rate_limited"),
    "403": (Reply("<title>403 Forbidden</title>Your IP: 203.0.113.7", 403), "transport_down"),
    "captcha": ("<title>Вы не робот?</title><script>check()</script>", "transport_down"),
    "400": (Reply(status=400), "transport_down"),
    "500": (Reply(status=500), "transport_down"),
    "503": (Reply(status=503), "transport_down"),
    "redirect loop": (lambda request: moved(request.url, 307), "transport_down"),
    "redirect to no page": (moved("ftp://lavka.test/"), "transport_down"),
    "no connection": (ConnectionFault("the site", "ConnectError"), "transport_down"),
    "unknown page": ("<title>Технические работы</title>", "parser_drift"),
    "empty body": ("", "parser_drift"),
    "cut JSON": ('<script type="application/ld+json">{"@type": "Product", "offers": {"pri', "parser_drift"),
    "null": ("null", "parser_drift"),
}


async def test_a_fault_is_never_a_card(serve, sites, monkeypatch):
    monkeypatch.setenv("READ_ALLOW_HOSTS", ",".join(f"{number}.test" for number in range(len(FAULTS))))
    tools = await serve(SOURCE)
    for number, (fault, (answer, code)) in enumerate(FAULTS.items()):
        sites.on("", answer)
        sites.requests.clear()
        error = await tools.error("shop_card", product=f"https://{number}.test/1")
        assert (error["code"], error.get("reason") == "internal") == (code, False), fault
        assert "203.0.113.7" not in str(error) and len(sites.requests) <= 10


async def test_a_silent_shop_is_a_timeout(serve, sites, monkeypatch):
    monkeypatch.setenv("SHOP_TIMEOUT", "0.2")
    sites.on("", never)
    assert (await (await serve(SOURCE)).error("shop_card", product=LINK))["code"] == "timeout"


@pytest.mark.parametrize(("fault", "resumes"), [("429", False), ("403", True)])
async def test_a_refusal_pauses_that_shop_alone_in_every_server(serve, tools, sites, page, fault, resumes):
    sites.on("lavka", FAULTS[fault][0])
    sites.on("larek", page())
    sites.on("short.test/a", moved(LINK))
    sites.on("short.test/b", moved("https://larek.test/1"))
    await tools.error("shop_card", product="https://short.test/a")
    other = await serve(SOURCE)
    error = await other.error("shop_card", product="https://www.lavka.test/2")
    assert (error["code"], len(sites.asked("lavka"))) == (FAULTS[fault][1], 1)
    assert (await tools.call("shop_card", product="https://short.test/b"))["price"] == 1990
    assert await other.runtime.pacer.resume(SOURCE) is resumes


async def test_the_self_check_claims_nothing_without_a_page(sites, page):
    sites.on("lavka", page(), "", Reply(status=403))
    async with Runtime([replace(SOURCE, operations=[*SOURCE.operations, SELFCHECK])], transport=sites) as runtime:
        checks = [await runtime.call(SELFCHECK, arguments) for arguments in [{}, *[{"product": LINK}] * 3]]
    assert [check.status for check in checks] == ["inconclusive", "success", "drift_detected", "inconclusive"]
    assert len(sites.requests) == 3
