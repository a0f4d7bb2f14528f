"""The transport is scripted and the resolver injected: nothing here is dialled, even if the guard lets it by."""

import json
import os
import random
from base64 import urlsafe_b64encode
from pathlib import Path

import pytest

from mcp_core.transport.scripted import Reply
from research_connector.addresses import has_secret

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
        ("reset/9f8c2b7a41d3e6f0a5b49c8d7e1f2a3b4c5d6e7f", True),
        ("share/3F2B8C1E-7A4D-4E9B-B1C2-5D6E7F8A9B0C.pdf", True),
        ("d/1aB3dE6gH9jK2mN5-pQ8sT1vW4yZ7bC0_eF3hI6kL9nO/edit", True),
        ("file/a#Xy7_kLm9Pq2Rs-Tu4Vw6Za8Bc_De1Fg3Hi5Jk", True),
        ("?t=Xy7_kLm9Pq2Rs-Tu4Vw6Za8Bc_De1Fg3Hi5Jk", True),
        ("?t=Xy7/kLm9Pq2R/Tu4%2BVw6Z/8Bc==", True),
        ("?Xy7_kLm9Pq2Rs-Tu4Vw6Za==", True),
        ("fi/k3j9x0q2mz7w1v5r8t4ya/report", True),
        ("#/orders/7", True),
        ("wiki/McDonnell_Douglas_F-15E_Strike_Eagle", False),
        ("wiki/%D0%A1%D1%83-57_%D0%B8_%D0%9C%D0%B8%D0%93-29", False),
        ("news/2026/12/31/PostgreSQL-19-vs-MySQL-9/65a1b2c39a79470f12345678", False),
        ("Samsung-Galaxy-S24-SM-S921B-8-256Gb", False),
        ("dQw4w9WgXcQ?v=x-Q4_9WgXcQ", False),
        ("?keyword=tea&author=Ivanov&design=2&id=123456789012345678901", False),
        ("wiki/Windows_10_version_history?gclid=Cj0KCQiA1234567890abcdefXYZ", False),
    ],
)
async def test_an_address_with_a_secret_goes_to_no_remote_reader(research, sites, tail, secret):
    sites.on("^https://site.example", Reply(status=403))
    await (await research()).error("read_page", url=f"https://site.example/{tail}")
    assert len(sites.requests) == (1 if secret else 4)
    assert ("[hidden]" in Path(os.environ["RYNOK_HOME"], "research.log").read_text(encoding="utf-8")) == secret


async def test_a_fragment_is_neither_sent_nor_logged(research, sites, prose):
    sites.on("^https://site.example", Reply(status=403))
    sites.on("r.jina.ai", {"code": 200, "data": {"content": prose}})
    await (await research()).call("read_page", url="https://site.example/a#hush")
    assert json.loads(sites.asked("r.jina.ai")[0].body)["url"] == "https://site.example/a"
    assert "hush" not in Path(os.environ["RYNOK_HOME"], "research.log").read_text(encoding="utf-8")


@pytest.mark.parametrize(("size", "least", "most"), [(8, 0, 0), (12, 0.96, 1), (16, 0.99, 1), (32, 0.999, 1)])
def test_the_share_of_random_tokens_that_are_seen(size, least, most):
    chance = random.Random(size)
    tokens = [urlsafe_b64encode(chance.randbytes(size)).decode().rstrip("=") for _ in range(5000)]
    assert least <= sum(has_secret(f"https://site.example/s/{token}") for token in tokens) / len(tokens) <= most


@pytest.mark.parametrize("settings", [{"READ_REMOTE": "false"}, {"RESEARCH_KEYLESS": "no", "EXA_API_KEY": "key"}])
async def test_remote_readers_can_be_turned_off(research, sites, settings):
    sites.on("site.example", Reply(status=403))
    await (await research(**settings)).error("read_page", url="https://site.example/")
    assert len(sites.requests) == 1
