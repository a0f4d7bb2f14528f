"""Who gets to see an address. The transport is scripted and the resolver a fake, so nothing here is dialled."""

import json
import logging
import os
from pathlib import Path

import pytest

from mcp_core import RynokError
from mcp_core.exchange import ConnectionFault
from mcp_core.notices import Reader
from mcp_core.testing import kinds_in
from mcp_core.transport.scripted import Reply

URL, SITE = "https://site.example/rest/1/hush/list.json", "^https://site.example"


@pytest.mark.parametrize(
    ("url", "reason"), [("http://inner.example/", "private_address"), ("file:///notes.txt", "bad_address")]
)
async def test_a_refused_address_goes_to_no_reader(research, sites, names, keyless, url, reason):
    names["inner.example"] = ["10.0.0.1"]
    error = await (await research()).error("read_page", url=url)
    assert (error["code"], error["reason"], sites.requests) == ("bad_request", reason, [])


async def test_a_name_that_does_not_resolve_goes_nowhere(research, sites, names, keyless):
    names["wiki.corp"] = []
    error = await (await research()).error("read_page", url="https://wiki.corp/")
    assert (error["reason"], sites.requests) == ("dns", [])


@pytest.mark.parametrize("target", ["http://inner.example/", "http://[::1]/", "file:///notes.txt"])
async def test_every_hop_is_checked(research, sites, names, keyless, target):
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
async def test_an_opened_host_is_read_but_never_by_a_remote_reader(research, sites, names, keyless, allowed):
    names |= {"wiki.lan": ["10.0.0.1"], "inner.lan": ["192.168.0.1"]}
    sites.on("wiki.lan", Reply(status=403))
    sites.on("site.example", Reply(status=302, headers={"Location": "http://wiki.lan:8080/"}))
    tools = await research(READ_ALLOW_HOSTS=allowed)
    for url in ("http://wiki.lan:8080/", "https://site.example/"):
        assert "research.kept.private" in kinds_in((await tools.error("read_page", url=url))["message"])
    assert (await tools.error("read_page", url="http://inner.lan/"))["reason"] == "private_address"
    assert [request.host for request in sites.requests] == ["wiki.lan", "site.example", "wiki.lan"]


@pytest.mark.parametrize(
    ("settings", "asked"),
    [
        ({}, []),
        ({"RESEARCH_KEYLESS": "true", "READ_REMOTE": "true", "EXA_API_KEY": "key"}, []),
        ({"READ_KEYLESS": "Firecrawl"}, ["api.firecrawl.dev"]),
        ({"TAVILY_1_API_KEY": "key"}, ["api.tavily.com"]),
        ({"READ_KEYLESS": "jina", "TAVILY_1_API_KEY": "key"}, ["r.jina.ai", "api.tavily.com"]),
        ({"READ_KEYLESS": "jina", "TAVILY_1_API_KEY": "key", "READ_REMOTE": "false"}, []),
    ],
)
async def test_an_address_goes_only_to_readers_that_the_user_chose(research, sites, settings, asked):
    sites.on(SITE, Reply(status=403))
    await (await research(**settings)).error("read_page", url=URL)
    assert [request.host for request in sites.requests[1:]] == asked


@pytest.mark.parametrize(
    ("status", "tail", "settings", "offered"),
    [
        (403, "", {}, True),
        (404, "", {}, False),
        (403, "#/orders", {}, False),
        (403, "", {"READ_REMOTE": "false"}, False),
        (403, "", {"READ_KEYLESS": "jina"}, False),
    ],
)
async def test_a_failure_offers_a_remote_reader_where_one_could_help(research, sites, status, tail, settings, offered):
    sites.on(SITE, Reply(status=status))
    step = (await (await research(**settings)).error("read_page", url=URL + tail))["next_step"]
    assert ("research.next.ask_keyless" in kinds_in(step)) == offered == ("READ_KEYLESS=jina" in step)


async def test_a_person_is_not_told_to_ask_the_person(research, sites):
    sites.on(SITE, Reply(status=403))
    runtime = (await research()).runtime
    with pytest.raises(RynokError) as raised:
        await runtime.call(runtime.operation("read_page"), {"url": URL})
    said = kinds_in(raised.value.as_dict(Reader.PERSON)["next_step"])
    assert {"research.next.open", "research.next.keyless"} <= said
    assert "research.next.ask_keyless" not in said


async def test_a_fragment_is_never_sent(research, sites, prose, keyless):
    sites.on(SITE, Reply(status=403))
    sites.on("r.jina.ai", {"code": 200, "data": {"content": prose}})
    tools = await research()
    await tools.call("read_page", url=f"{URL}#part")
    assert "research.kept.route" in kinds_in((await tools.error("read_page", url=f"{URL}#/orders/7"))["message"])
    assert [json.loads(request.body)["url"] for request in sites.asked("r.jina.ai")] == [URL]


@pytest.fixture
def logs(caplog):
    caplog.set_level(logging.DEBUG, "rynok")
    return lambda: caplog.text + Path(os.environ["RYNOK_HOME"], "research.log").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "reply",
    [
        Reply("fine", headers={"Content-Type": "text/plain"}),
        Reply(URL, 500),
        Reply(status=302, headers={"Location": "https://other.example/hush"}),
        Reply(status=302, headers={"Location": URL}),
        ConnectionFault("site.example", "reset"),
        ValueError(URL),
    ],
)
async def test_whatever_happens_the_logs_have_only_the_host(research, sites, keyless, logs, reply):
    sites.on("jina|tavily|firecrawl", Reply({"error": f"cannot read {URL}"}, 400))
    sites.on(SITE, reply)
    tools = await research()
    await tools.client.call_tool("read_page", {"url": URL})
    await tools.call("read_pages", urls=[URL])
    assert (logs().count('"site.example"'), "hush" in logs()) == (4, False)


@pytest.mark.parametrize(
    "written",
    [
        *("site.example/hush", "site.example?hush", "<https://site.example#hush>", "https://site.example;hush"),
        *("hush:hush@site.example/", "https://hush@site.example", "https://site.example\\hush", "http://[hush/"),
        *("[link](https://site.example/hush)", "https%3A%2F%2Fsite.example%2Fhush", "site:site.example/hush"),
    ],
)
async def test_an_address_in_any_spelling_or_in_a_query_is_cut_to_its_host(research, logs, written):
    tools = await research()
    await tools.error("read_page", url=written)
    await tools.error("web_search", query=f"чай {written}")
    assert ("чай" in logs(), "hush" in logs()) == (True, False)
