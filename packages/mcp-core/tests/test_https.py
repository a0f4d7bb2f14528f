"""Tier 1 on both of its roads, over real TLS."""

import gzip
import json

import pytest
from toy_shop import goods, toy_shop

from mcp_core import Road
from mcp_core.transport.scripted import Reply


@pytest.fixture(params=[Road.HTTPS, Road.IMPERSONATE])
def shop(request, web):
    return toy_shop(request.param)


@pytest.fixture
async def tools(serve, shop):
    return await serve(shop, transport=None)


def redirect(to):
    return Reply(status=302, headers={"Location": to})


def zipped(body):
    return Reply(body, headers={"Content-Encoding": "gzip"})


async def test_a_zipped_answer_is_read_and_a_bomb_or_a_cut_one_is_not(tools, web):
    whole = gzip.compress(json.dumps(goods(1)).encode())
    web.on("q=tea", zipped(whole))
    web.on("q=bomb", zipped(gzip.compress(b" " * 2**26)))
    web.on("q=cut", zipped(whole[:30]))
    assert len((await tools.call("toy_search", query="tea"))["items"]) == 1
    assert (await tools.error("toy_search", query="bomb"))["reason"] == "too_large"
    assert (await tools.error("toy_search", query="cut"))["code"] in ("transport_down", "parser_drift")


async def test_a_dropped_connection_is_retried_unless_the_request_forbids_it(tools, web):
    web.on("/search", ConnectionResetError(), goods(1))
    web.on("/order", ConnectionResetError(), "ordered")
    assert (await tools.error("toy_order", item="tea"))["reason"] == "connection"
    assert len(web.asked("/order")) == 1
    await tools.call("toy_search", query="tea")


async def test_each_redirect_is_checked_and_carries_no_credential_to_another_host(tools, web):
    web.on("/a$", redirect("https://cdn.shop.test/b"))
    web.on("/b$", lambda visit: str(sorted({"x-secret", "cookie"} & set(visit.headers))))
    web.on("/foreign", redirect("https://elsewhere.test/"))
    web.on("/plain", redirect("http://shop.test/b"))
    assert (await tools.error("toy_get", url="https://shop.test/a"))["reason"] == "redirect"
    assert (await tools.call("toy_get", url="https://shop.test/b", cookie="x"))["text"] == "['cookie', 'x-secret']"
    assert (await tools.call("toy_get", url="https://shop.test/a", cookie="x", follow=True))["text"] == "[]"
    for path in ("foreign", "plain"):
        assert (await tools.error("toy_get", url=f"https://shop.test/{path}", follow=True))["reason"] == "foreign_host"
    assert not web.asked("elsewhere")


async def test_a_sites_cookies_are_not_kept(tools, web):
    web.on("/b$", lambda visit: Reply(visit.headers.get("cookie", "none"), headers={"Set-Cookie": "session=1"}))
    await tools.call("toy_get", url="https://shop.test/b")
    assert (await tools.call("toy_get", url="https://shop.test/b"))["text"] == "none"


async def test_an_unknown_certificate_is_refused(serve, shop, web, monkeypatch):
    import certifi

    monkeypatch.setenv("SSL_CERT_FILE", certifi.where())
    error = await (await serve(shop, transport=None)).error("toy_get", url="https://shop.test/", retries=0)
    assert "certificate" in error["message"].lower()
    assert not web.visits


@pytest.mark.parametrize(("name", "value"), [("https_proxy", "socks4://127.0.0.1:1"), ("SSL_CERT_FILE", "absent.pem")])
async def test_a_proxy_or_bundle_that_cannot_be_used_is_named(serve, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    error = await (await serve(toy_shop(), transport=None)).error("toy_search", query="tea")
    assert (error["code"], name.upper() in error["next_step"]) == ("transport_down", True)


async def test_a_sources_own_proxy_wins(serve, shop, web, monkeypatch, dead_port):
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{dead_port}")
    monkeypatch.setenv("TOY_PROXY", web.url)
    web.on("/search", goods(1))
    assert (await (await serve(shop, transport=None)).call("toy_search", query="tea"))["items"]
