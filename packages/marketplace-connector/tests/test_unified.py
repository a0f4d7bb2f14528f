import json
import os
import re
from pathlib import Path

import pytest
from stdio_process import ServerProcess, script

from marketplace_connector.unified import unified_offering
from mcp_core.errors import SettingsError
from mcp_core.runtime.registry import installed_names
from mcp_core.testing import connect_to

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
    assert size(tools) / len(tools) <= 1300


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
    monkeypatch.setenv("RYNOK_SOURCES", "WB, ozon")
    async with connect_to(unified_offering()) as tools:
        sources = await tools.call("marketplace_sources")
        assert [row["source"] for row in (await tools.call("compare_sources"))["items"]] == ["ozon", "wb"]
        assert (await tools.error("hh_vacancy"))["code"] == "bad_request"
    assert [row["source"] for row in sources["mounted"]] == ["ozon", "wb", "compare"]
    assert sources["dropped"]["hh"] == "not among the chosen sources"
    assert [tool["name"] for tool in await listed(sources="mpstats", compact=True)] == ["marketplace_sources"]
    with pytest.raises(SettingsError, match="no ebay among"):
        unified_offering("wb,ebay")


async def test_a_broken_connector_only_reduces_coverage(tmp_path, monkeypatch):
    package = tmp_path / "broken-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[rynok.sources]\nbroken = no_such_module:SOURCE\n")
    monkeypatch.syspath_prepend(tmp_path)
    async with connect_to(unified_offering()) as tools:
        sources = await tools.call("marketplace_sources")
        assert "not asked: broken" in (await tools.call("compare_prices", query="чай", sources="ozon"))["warnings"][0]
    assert "no_such_module" in sources["dropped"]["broken"]
    assert "wb" in [row["source"] for row in sources["mounted"]]


async def test_the_compact_tools_reach_any_shop_by_name_or_link(era):
    async with connect_to(unified_offering(compact=True, demo=True), mode=era) as tools:
        found = await tools.call("marketplace_search", source="Ozon", query="iphone", city="спб", limit=1)
        assert "Санкт-Петербург" in found["warnings"][-1]
        assert (await tools.call("marketplace_card", product=found["items"][0]["url"]))["price"] == 64_990
        assert (await tools.error("marketplace_card", product="1"))["message"].startswith("source: ")
        assert (
            "cannot read reviews" in (await tools.error("marketplace_reviews", product=1, source="detmir"))["message"]
        )
        assert (await tools.error("marketplace_search", source="detmir", query="лего", sort="rating"))[
            "message"
        ].startswith("sort: ")


async def test_one_self_check_covers_the_chosen_sources():
    async with connect_to(unified_offering("wb,ozon")) as tools:
        check = await tools.call("marketplace_selfcheck", sources=["ozon"])
        assert (await tools.error("marketplace_selfcheck", sources=["hh"]))["code"] == "bad_request"
    assert (check["status"], check["sources"][0]["steps"][0]["error"]["reason"]) == ("inconclusive", "no_browser")


async def test_prompts_keep_their_arguments_as_text(era):
    async with connect_to(unified_offering("wb"), mode=era) as tools:
        assert [prompt.name for prompt in (await tools.client.list_prompts()).prompts] == ["cheapest", "worth_buying"]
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
    assert (f"{name}_selfcheck" in names) == any(tool.probe for tool in source.operations)
