"""What every operation gets from the core, seen through a client."""

import asyncio
import logging
from email.utils import formatdate
from time import time

import pytest
from mcp import types
from toy_shop import goods, toy_shop

from mcp_core import Road
from mcp_core.errors import SettingsError
from mcp_core.runtime import Runtime
from mcp_core.testing import notice_of
from mcp_core.transport.scripted import Reply


@pytest.fixture
async def tools(serve):
    return await serve(toy_shop())


def after(seconds, answer):
    async def slow(request):
        await asyncio.sleep(seconds)
        return answer

    return slow


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({}, "query"),
        ({"query": " \n"}, "query"),
        ({"query": "?!"}, "query"),
        ({"query": "x" * 10_000}, "query"),
        ({"query": ["tea"]}, "query"),
        ({"query": "tea", "limit": -1}, "limit"),
        ({"query": "tea", "limit": 101}, "limit"),
        ({"query": "tea", "sort": "best"}, "sort"),
        ({"query": "tea", "page": 2}, "page"),
        ({"query": "tea", "cursor": "garbage"}, "cursor"),
        ({"query": "tea", "price_min": "nan"}, "price_min"),
        ({"query": "tea", "price_min": 9, "price_max": 5}, "price_min"),
    ],
)
async def test_bad_input_names_its_argument_and_sends_nothing(tools, sites, arguments, named):
    error = await tools.error("toy_search", **arguments)
    assert (error["code"], error["retryable"], sites.requests) == ("bad_request", False, [])
    assert error["message"].startswith(f"{named}: ")


async def test_numbers_as_text_text_as_numbers_and_skipped_options(tools, sites):
    sites.on("q=5070", goods(1, 2))
    assert len((await tools.call("toy_search", query=5070, limit="1", cursor="", sort=None))["items"]) == 1


async def test_an_unknown_tool(tools):
    assert (await tools.error("toy_steal"))["code"] == "bad_request"


async def test_successes_are_cached_and_failures_are_not(tools, sites):
    sites.on("/search", "<html>maintenance", goods(1))
    assert (await tools.error("toy_search", query="tea"))["code"] == "parser_drift"
    assert await tools.call("toy_search", query="tea") == await tools.call("toy_search", query="tea")
    assert len(sites.requests) == 2


async def test_a_ttl_of_zero_turns_the_cache_off(serve, sites, monkeypatch):
    monkeypatch.setenv("TOY_CACHE_TTL", "0")
    sites.on("/search", goods(1), goods(2))
    tools = await serve(toy_shop())
    assert await tools.call("toy_search", query="tea") != await tools.call("toy_search", query="tea")


async def test_identical_calls_share_a_request_and_survive_a_cancelled_one(tools, sites):
    sites.on("/search", after(0.2, goods(1)))
    first, *others = [asyncio.create_task(tools.call("toy_search", query="tea")) for _ in range(10)]
    await asyncio.sleep(0.1)
    first.cancel()
    assert [len(found["items"]) for found in await asyncio.gather(*others)] == [1] * 9
    assert len(sites.requests) == 1


async def test_one_deadline_covers_the_call(serve, sites, monkeypatch):
    monkeypatch.setenv("TOY_TIMEOUT", "0.1")
    sites.on("/search", after(9, goods(1)))
    error = await (await serve(toy_shop())).error("toy_search", query="tea")
    assert (error["code"], error["retryable"]) == ("timeout", True)


@pytest.mark.parametrize(
    ("status", "code", "requests"),
    [(503, "transport_down", 3), (500, "transport_down", 1), (404, "parser_drift", 1), (400, "parser_drift", 1)],
)
async def test_which_statuses_are_retried(tools, sites, status, code, requests):
    sites.on("/search", Reply(status=status))
    assert ((await tools.error("toy_search", query="tea"))["code"], len(sites.requests)) == (code, requests)


@pytest.mark.parametrize("header", [lambda: "120", lambda: formatdate(time() + 120, usegmt=True)])
async def test_a_rate_limit_binds_every_server_and_cannot_be_lifted(serve, sites, header):
    sites.on("/search", Reply(status=429, headers={"Retry-After": header()}))
    one, other = await serve(toy_shop()), await serve(toy_shop())
    await one.error("toy_search", query="tea")
    await other.runtime.pacer.resume(other.runtime.sources["toy"])
    error = await other.error("toy_get", url="https://cdn.shop.test/")
    assert (error["code"], len(sites.requests)) == ("rate_limited", 1)
    assert 110 < error["retry_after"] <= 120


async def test_a_block_pauses_its_road_until_it_is_lifted(tools, sites):
    sites.on("/search", Reply("Your IP is 203.0.113.7", 403), goods(1))
    assert "203.0" not in str(await tools.error("toy_search", query="tea"))
    assert (await tools.error("toy_search", query="tea"))["reason"] == "blocked"
    assert await tools.runtime.pacer.resume(tools.runtime.sources["toy"]) == 1
    await tools.call("toy_search", query="tea")


async def test_a_refused_road_gives_way_to_the_next_and_is_not_tried_again(serve, sites):
    sites.on("/search", "<title>Captcha</title>", goods(1))
    tools = await serve(toy_shop(Road.HTTPS, Road.BROWSER))
    await tools.call("toy_search", query="tea")
    await tools.call("toy_search", query="coffee")
    assert sites.roads == [Road.HTTPS, Road.BROWSER, Road.BROWSER]


async def test_without_a_browser_to_fall_back_on_both_causes_are_named(serve, web):
    web.on("/search", Reply(status=403))
    error = await (await serve(toy_shop(Road.HTTPS, Road.BROWSER), transport=None)).error("toy_search", query="tea")
    assert notice_of(error["message"]).params["status"] == 403
    assert error["reason"] == "no_browser"


@pytest.mark.parametrize("url", ["https://elsewhere.test/", "http://shop.test/", "https://u@shop.test/", "file:///x"])
async def test_only_the_sources_hosts_are_asked(tools, sites, url):
    assert ((await tools.error("toy_get", url=url))["reason"], sites.requests) == ("foreign_host", [])


async def test_a_redirect_to_no_valid_address_is_not_drift(tools, sites):
    sites.on("/search", Reply(status=302, headers={"Location": "https://[broken"}))
    assert (await tools.error("toy_search", query="tea"))["reason"] == "redirect"


async def test_goods_without_any_price_are_drift(tools, sites):
    sites.on("/search", goods(1, 2, cost=None))
    assert (await tools.error("toy_search", query="tea"))["code"] == "parser_drift"


async def test_a_parser_that_trips_is_drift(tools, sites):
    sites.on("/item", "<html>Иван Петров")
    error = await tools.error("toy_card", product=1)
    assert error["code"] == "parser_drift"
    assert "Иван" not in str(error)


async def test_the_default_city_and_the_warning_about_another_region(serve, sites, monkeypatch):
    monkeypatch.setenv("RYNOK_CITY", "екб")
    sites.on("/search", goods(1))
    tools = await serve(toy_shop())
    assert notice_of((await tools.call("toy_search", query="tea"))["warnings"][0]).params["city"] == "Екатеринбург"
    assert (await tools.call("toy_search", query="tea", city="Moscow"))["warnings"] == []


async def test_one_log_line_a_call_without_its_arguments(tools, sites, caplog):
    sites.on("/search", goods(1))
    with caplog.at_level(logging.INFO, "rynok"):
        await tools.call("toy_search", query="private matter")
    (line,) = [record.getMessage() for record in caplog.records if record.getMessage().startswith("toy_")]
    assert line.startswith("toy_search ok")
    assert "private" not in line


@pytest.mark.parametrize(
    ("name", "value"), [("TOY_TIMEOUT", "soon"), ("TOY_PROXY", "user:hunter22@host"), ("CHROME_CDP_PORT", "0")]
)
def test_a_bad_setting_is_named_but_not_quoted(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=f"^{name}: ") as raised:
        Runtime([toy_shop()])
    assert "hunter22" not in str(raised.value)


async def test_a_long_call_sends_progress(serve, sites, era):
    async def note(progress, total, message):
        notes.append(message)

    notes = []
    sites.on("/search", after(1.2, goods(1)))
    tools = await serve(toy_shop(), mode=era)
    await tools.client.call_tool("toy_search", {"query": "tea"}, progress_callback=note)
    assert notes == ["Waiting for the site"]


@pytest.mark.parametrize(
    ("answer", "sent"),
    [
        ({"action": "accept", "content": {"confirm": True}}, 1),
        ({"action": "accept", "content": {"confirm": False}}, 0),
        ({"action": "decline"}, 0),
    ],
)
async def test_the_person_is_asked_in_both_eras(serve, sites, era, answer, sent):
    async def person(context, params):
        assert params.message == "Order tea?"
        return types.ElicitResult(**answer)

    sites.on("/order", "ordered")
    await (await serve(toy_shop(), mode=era, elicitation_callback=person)).call("toy_order", item="tea")
    assert len(sites.requests) == sent


async def test_self_checks_have_three_states_bypass_the_cache_and_name_what_moved(tools, sites):
    sites.on("/item/1", "<b class=price>5</b>")
    sites.on("/search", goods(1), {"goods": [{"id": 1, "name": "Иван", "costs": 5}]}, goods(), Reply(status=403))
    healthy, drifted, empty, refused = [await tools.call("toy_selfcheck") for _ in range(4)]
    assert [(step["tool"], step["status"]) for step in healthy["steps"]] == [
        ("toy_search", "success"),
        ("toy_card", "success"),
    ]
    assert [check["status"] for check in (drifted, empty, refused)] == ["drift_detected", *["inconclusive"] * 2]
    assert drifted["steps"][0]["moved"]["goods[].cost"][0] == "goods[].costs"
    assert "Иван" not in str(drifted)


async def test_a_self_check_names_the_class_that_moved(tools, sites):
    sites.on("/search", goods(1))
    sites.on("/item/1", "<b class=prices data-role=cost>5</b>")
    assert (await tools.call("toy_selfcheck"))["steps"][1]["moved"] == {".price": [".prices"]}
