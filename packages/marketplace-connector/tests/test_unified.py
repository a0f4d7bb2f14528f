import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import pytest
from stdio_process import ServerProcess, script

import detmir_connector
from marketplace_connector.tools import SOURCE
from marketplace_connector.unified import listed_tools, unified_offering
from mcp_core import FIRST_HIT, Call, Card, Listing, ListOptions, Probe, Shop, Source, supporting
from mcp_core.errors import SettingsError
from mcp_core.runtime.registry import installed_names, source_names
from mcp_core.testing import connect_to, kind, kinds_in, notice_of
from mcp_core.transport.scripted import Reply

SNAPSHOT = Path(__file__).with_name("tools.snapshot.jsonl")


async def listed(**options):
    async with connect_to(unified_offering(**options)) as tools:
        found = (await tools.client.list_tools()).tools
    return [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in found]


def size(tools):
    return len(json.dumps(tools, ensure_ascii=False, separators=(",", ":")).encode())


async def test_the_default_list_is_pinned_and_within_its_budget():
    """After a deliberate change: UPDATE_SNAPSHOTS=1 uv run pytest -k pinned"""
    tools = await listed()
    lines = "".join(json.dumps(tool, ensure_ascii=False) + "\n" for tool in tools)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOT.write_text(lines, encoding="utf-8")
    assert lines.splitlines() == SNAPSHOT.read_text(encoding="utf-8").splitlines()
    assert size(tools) / len(tools) < 750


async def test_the_compact_list_has_at_most_12_tools_in_18_kb():
    tools = await listed(compact=True)
    assert len(tools) == 12
    assert size(tools) <= 18_000


@pytest.mark.parametrize("compact", [False, True])
async def test_every_tool_suits_every_client(compact, monkeypatch):
    monkeypatch.setenv("HH_TOOLSETS", "all")
    tools = await listed(compact=compact)
    assert len({tool["name"] for tool in tools}) == len(tools)
    for tool in tools:
        assert re.fullmatch(r"[a-z0-9_]{1,32}", tool["name"])
        assert 10 < len(tool["description"]) <= 2048
        assert not re.search(r'"(?:\$ref|anyOf|oneOf|allOf)"', json.dumps(tool["inputSchema"]))
        assert all(isinstance(argument["type"], str) for argument in tool["inputSchema"]["properties"].values())
        assert tool["annotations"]["readOnlyHint"] or "destructiveHint" in tool["annotations"]


async def test_sources_narrow_the_server_and_the_comparison(monkeypatch):
    monkeypatch.setenv("RYNOK_SOURCES", "Wildberries, Озон, OZON")
    async with connect_to(unified_offering()) as tools:
        sources = await tools.call("marketplace_sources")
        assert [row["source"] for row in (await tools.call("compare_sources"))["items"]] == ["ozon", "wb"]
        assert (await tools.error("hh_vacancy"))["code"] == "bad_request"
    assert [row["source"] for row in sources["mounted"]] == ["ozon", "wb", "compare"]
    assert kind(sources["dropped"]["hh"]) == "not_chosen"
    assert [tool["name"] for tool in await listed(sources="mpstats", compact=True)] == ["marketplace_sources"]
    with pytest.raises(SettingsError) as caught:
        unified_offering("wb,ebay")
    assert (caught.value.message.kind, caught.value.message.params["name"]) == ("unknown_source", "ebay")


def test_exact_names_load_no_other_connector():
    program = "import sys, marketplace_connector as m; m.unified_offering('WB, hh'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"wb_connector", "ozon_connector", "research_connector"}.intersection(loaded) == {"wb_connector"}
    assert source_names(["yandex_market, hh.ru", "вайлдберриз"], "sources") == ["yandex", "hh", "wb"]


async def test_a_broken_connector_only_reduces_coverage(tmp_path, monkeypatch):
    package = tmp_path / "broken-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[rynok.sources]\nbroken = no_such_module:SOURCE\n")
    monkeypatch.syspath_prepend(tmp_path)
    async with connect_to(unified_offering()) as tools:
        sources = await tools.call("marketplace_sources")
        warnings = (await tools.call("compare_prices", query="чай", sources="ozon"))["warnings"]
    assert {said.kind: said.params for said in map(notice_of, warnings)}["not_loaded"] == {"names": ("broken",)}
    assert "no_such_module" in sources["dropped"]["broken"]
    assert "wb" in [row["source"] for row in sources["mounted"]]


async def test_the_compact_tools_reach_any_shop_by_name_or_link(era):
    async with connect_to(unified_offering(compact=True, demo=True), mode=era) as tools:
        found = await tools.call("marketplace_search", source="Ozon", query="iphone", city="спб", limit=1)
        assert "Санкт-Петербург" in found["warnings"][-1]
        assert (await tools.call("marketplace_card", product=found["items"][0]["url"]))["price"] == 64_990
        assert kind((await tools.error("marketplace_card", product="1"))["message"]) == "id_without_source"
        assert kind((await tools.error("marketplace_reviews", product=1, source="detmir"))["message"]) == "shop_unable"


@pytest.mark.parametrize(
    ("abilities", "asked", "told"),
    [
        ({}, {"sort": "rating"}, {"search.no_such_sort", "search.one_order", "search.no_price_range"}),
        ({"sorts": ["newest"]}, {"sort": "rating"}, {"search.no_such_sort", "search.sorts"}),
        ({"sorts": ["newest"]}, {"price_max": 5}, {"search.no_such_bound", "search.sorts"}),
        ({"price_range": True}, {"sort": "newest"}, {"search.no_such_sort", "search.price_range"}),
    ],
)
async def test_what_a_shop_cannot_do_is_refused_with_what_it_can_before_any_request(serve, abilities, asked, told):
    source, searches = Source(name="plain", title="Plain", shop=Shop(("plain.test",))), []

    @source.operation()
    async def search(call: Call, query: str, options: Annotated[ListOptions, supporting(**abilities)]) -> Listing:
        searches.append(query)
        return Listing(items=[])

    tools = await serve(source, SOURCE)
    error = await tools.error("marketplace_search", source="plain", query="чай", **asked)
    assert (error["code"], searches) == ("bad_request", [])
    assert told <= kinds_in(error["message"])
    await tools.call("marketplace_search", source="plain", query="чай", sort="popular", price_min=0, city="спб")
    assert searches == ["чай"]


async def test_an_assistant_is_told_how_to_end_a_pause_and_can_but_a_rate_limit_stays(serve, sites, monkeypatch):
    monkeypatch.setenv("DETMIR_MIN_GAP", "0")
    tools = await serve(detmir_connector.SOURCE, SOURCE)
    sites.on("/v2/products/", Reply(status=403), Reply(status=429))
    refused = await tools.error("detmir_card", product=1)
    assert "next.resume_tool" in kinds_in(refused["next_step"])
    assert kind((await tools.error("detmir_card", product=1))["message"]) == "paused"
    assert (await tools.call("marketplace_sources", resume="Детский мир"))["resumed"] == ["detmir"]
    assert (await tools.error("detmir_card", product=1))["code"] == "rate_limited"
    assert (await tools.call("marketplace_sources", resume="detmir"))["resumed"] == []


async def test_compare_sources_chooses_the_shops_that_are_asked_unless_others_are_named(monkeypatch):
    async def asked(**arguments):
        async with connect_to(unified_offering(demo=True)) as tools:
            usual = {row["source"] for row in (await tools.call("compare_sources"))["items"] if row["asked_by_default"]}
            result = await tools.call("compare_prices", query="iphone 16 128", **arguments)
        return usual, {row["source"] for row in result["items"]}

    monkeypatch.setenv("COMPARE_SOURCES", "Озон, WB")
    assert await asked() == ({"ozon", "wb"}, {"ozon", "wb"})
    assert (await asked(sources="yandex"))[1] == {"yandex"}
    monkeypatch.setenv("COMPARE_SOURCES", "wb,ebay")
    with pytest.raises(SettingsError, match="COMPARE_SOURCES"):
        unified_offering(demo=True)


async def test_a_shop_with_only_a_card_breaks_nothing(serve):
    source = Source(name="lone", title="Lone", shop=Shop(("lone.test",)))

    @source.operation(probe=Probe({"product": FIRST_HIT}))
    async def card(call: Call, product: str) -> Card:
        return Card(source="lone", id="1", title="Thing", url=None, price=5)

    tools = await serve(source, SOURCE)
    assert (await tools.call("marketplace_card", product="https://lone.test/1"))["price"] == 5
    assert kind((await tools.error("marketplace_search", source="lone", query="чай"))["message"]) == "shop_unable"
    assert (await tools.runtime.call(SOURCE["marketplace_selfcheck"], {})).sources == []
    compact = [tool.name for tool in listed_tools(tools.runtime, compact=True)]
    assert compact == ["marketplace_card", "marketplace_sources"]


async def test_one_self_check_covers_the_chosen_sources():
    async with connect_to(unified_offering("wb,ozon")) as tools:
        check = await tools.call("marketplace_selfcheck", sources=["Озон"])
        assert (await tools.error("marketplace_selfcheck", sources=["hh"]))["code"] == "bad_request"
    assert (check["status"], check["sources"][0]["steps"][0]["error"]["reason"]) == ("inconclusive", "no_browser")


async def test_prompts_keep_their_arguments_as_text(era):
    async with connect_to(unified_offering("wb"), mode=era) as tools:
        assert [prompt.name for prompt in (await tools.client.list_prompts()).prompts] == [
            "cheapest",
            "best_model",
            "worth_buying",
        ]
        prompt = await tools.client.get_prompt("cheapest", {"product": "{link} чайник"})
        assert "{link} чайник" in prompt.messages[0].content.text
        for name, arguments, problem in (("cheapest", {}, "Missing"), ("salary", {}, "Unknown")):
            with pytest.raises(Exception, match=problem):
                await tools.client.get_prompt(name, arguments)


@pytest.mark.parametrize("name", installed_names())
async def test_each_single_server_has_the_same_tools_as_the_unified_one(name):
    (source,) = [source for source in unified_offering(name).runtime.sources.values() if source.name == name]
    async with ServerProcess(script(f"{name}-mcp")) as server:
        names = {tool["name"] for tool in (await server.request("tools/list"))["tools"]}
    assert names - {f"{name}_selfcheck"} == {tool.name for tool in source.operations}
    assert (f"{name}_selfcheck" in names) == (name == "shop" or any(tool.probe for tool in source.operations))
