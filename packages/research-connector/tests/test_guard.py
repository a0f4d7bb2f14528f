"""The transport is scripted and the resolver injected: nothing here is dialled, even if the guard lets it by."""

import pytest

from mcp_core.scripted import Reply

PRIVATE = [
    *("127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
    *("192.0.0.8", "::1", "::", "fe80::1", "fc00::1", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"),
    *("2002:a00:1::", "::a00:1"),
]
MALFORMED = [
    *("file:///etc/passwd", "ftp://site.example/", "javascript:alert(1)", "https://user:pw@site.example/", "http://"),
    *("http://2130706433/", "http://0x7f.1/", "http://0177.0.0.1/", "http://127.1/", "http://[::1", "not an address"),
    *("http://site.example:99999/", "http://site.example\\@inner.example/", "http://site.example/a\nb"),
]


async def test_private_addresses_are_refused_before_any_request(research, sites, names):
    tools = await research()
    for address in PRIVATE:
        names["inner.example"] = ["8.8.8.8", address]
        for host in ("inner.example", f"[{address}]" if ":" in address else address):
            error = await tools.error("read_page", url=f"http://{host}/")
            assert (error["code"], error["reason"]) == ("bad_request", "private_address"), address
    assert not sites.requests


async def test_only_plain_http_addresses_are_taken(research, sites):
    tools = await research()
    for url in MALFORMED:
        assert (await tools.error("read_page", url=url))["reason"] == "bad_address", url
    assert not sites.requests


async def test_a_name_that_does_not_resolve_goes_nowhere(research, sites, names):
    names["wiki.corp"] = []
    error = await (await research()).error("read_page", url="https://wiki.corp/")
    assert (error["reason"], sites.requests) == ("dns", [])


@pytest.mark.parametrize("target", ["http://inner.example/", "http://[::1]/", "file:///etc/passwd"])
async def test_every_hop_is_checked(research, sites, names, target):
    names["inner.example"] = ["10.0.0.1"]
    sites.on("site.example/a", Reply(status=301, headers={"Location": "/b"}))
    sites.on("site.example/b", Reply(status=302, headers={"Location": target}))
    assert (await (await research()).error("read_page", url="https://site.example/a"))["code"] == "bad_request"
    assert [request.path for request in sites.requests] == ["/a", "/b"]


async def test_the_address_that_was_checked_is_the_one_dialled(research, sites, names, page):
    answers = iter([["2606:4700::1111", "8.8.8.8"], ["127.0.0.1"]])
    names["xn--e1afmkfd.xn--p1ai"] = lambda: next(answers)
    sites.on("пример", page())
    await (await research()).call("read_page", url="https://пример.рф/")
    assert [request.connect_to for request in sites.requests] == ["8.8.8.8"]


@pytest.mark.parametrize("allowed", ["Wiki.LAN", "other.lan, wiki.lan:8080", "10.0.0.0/8"])
async def test_an_opened_host_is_read_but_never_by_a_remote_reader(research, sites, names, allowed):
    names |= {"wiki.lan": ["10.0.0.1"], "inner.lan": ["192.168.0.1"]}
    sites.on("wiki.lan", Reply(status=403))
    sites.on("site.example", Reply(status=302, headers={"Location": "http://wiki.lan:8080/"}))
    tools = await research(READ_ALLOW_HOSTS=allowed)
    for url in ("http://wiki.lan:8080/", "https://site.example/"):
        assert "Remote readers were not asked" in (await tools.error("read_page", url=url))["message"]
    assert (await tools.error("read_page", url="http://inner.lan/"))["reason"] == "private_address"
    assert [request.host for request in sites.requests] == ["wiki.lan", "site.example", "wiki.lan"]


async def test_an_opened_port_opens_no_other(research):
    tools = await research(READ_ALLOW_HOSTS="127.0.0.1:8080")
    assert (await tools.error("read_page", url="http://127.0.0.1:9222/"))["reason"] == "private_address"


@pytest.mark.parametrize(
    ("tail", "secret"),
    [
        ("?access_token=abc", True),
        ("?a=1&apiKey=abc", True),
        ("?X-Amz-Signature=abc", True),
        ("?%74oken=abc", True),
        ("#id_token=abc", True),
        (";jsessionid=abc", True),
        ("?next=https%3A%2F%2Fa.example%2F%3Fcode%3Dabc", True),
        ("?u=0123456789abcdef0123456789abcdef", True),
        ("d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs/edit", True),
        ("?keyword=tea&author=Ivanov&design=2&id=123456789012345678901", False),
        ("wiki/Windows_10_version_history?gclid=Cj0KCQiA1234567890abcdefXYZ", False),
    ],
)
async def test_an_address_with_a_secret_goes_to_no_remote_reader(research, sites, tail, secret):
    sites.on("^https://site.example", Reply(status=403))
    await (await research()).error("read_page", url=f"https://site.example/{tail}")
    assert len(sites.requests) == (1 if secret else 4)


@pytest.mark.parametrize("settings", [{"READ_REMOTE": "false"}, {"RESEARCH_KEYLESS": "no", "EXA_API_KEY": "key"}])
async def test_remote_readers_can_be_turned_off(research, sites, settings):
    sites.on("site.example", Reply(status=403))
    await (await research(**settings)).error("read_page", url="https://site.example/")
    assert len(sites.requests) == 1
