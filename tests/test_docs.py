"""The docs and skills say what the product does."""

import re
import runpy
from pathlib import Path

import pytest
import yaml

from compare_connector.shops import mounted_perks
from marketplace_connector.unified import unified_runtime
from mcp_core.runtime.registry import installed_names
from mcp_core.serving.http import HttpSettings
from mcp_core.settings import ChromeSettings, RynokSettings, SourceSettings
from mcp_core.transport.scripted import Reply

ROOT = Path(__file__).parent.parent
SKILLS = sorted(ROOT.glob("skills/*/SKILL.md"))
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *SKILLS]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


@pytest.fixture
def known_words(monkeypatch):
    """Every tool, and the perks, an error's field and a shop's other name, whose names look like those of tools."""
    monkeypatch.setenv("HH_TOOLSETS", "all")
    runtime = unified_runtime()
    tools = {tool.name for source in runtime.sources.values() for tool in source.operations}
    return (
        tools
        | {f"{name}_selfcheck" for name in runtime.sources}
        | {*mounted_perks(runtime), "hh_code", "yandex_market"}
    )


def test_the_tool_reference_is_fresh():
    assert read("docs/tools.md") == runpy.run_path(ROOT / "scripts/tool_reference.py")["reference"]()


def test_every_tool_that_is_named_exists(known_words):
    prefixes = "|".join([*installed_names(), "marketplace", "watch"])
    for page in PAGES:
        named = set(re.findall(rf"`((?:{prefixes})_[a-z_]+|web_\w+|read_page\w*)`", read(page)))
        assert {name for name in named if not name.endswith("_connector")} <= known_words, page.name


def test_every_connector_has_a_valid_skill_that_names_its_tools():
    assert [skill.parent.name for skill in SKILLS] == [f"rynok-{name}" for name in installed_names()]
    sources = unified_runtime().sources
    for skill in SKILLS:
        _, head, body = read(skill).split("---\n", 2)
        about = yaml.safe_load(head)
        assert about.keys() <= {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
        assert about["name"] == skill.parent.name
        assert 0 < len(about["description"]) <= 1024
        tools = sources[about["name"].removeprefix("rynok-")].operations
        assert [tool.name for tool in tools if f"`{tool.name}" not in body] == []


def test_every_marketplace_tool_has_its_evidence():
    rows = set(re.findall(r"^\|[^|]*\| `(\w+)` \|[^|]+\|[^|]+\|$", read("docs/sources.md"), re.MULTILINE))
    sources = [
        source for source in unified_runtime().sources.values() if source.shop or source.name in ("cian", "mpstats")
    ]
    assert rows == {tool.name for source in sources for tool in source.operations}


def test_every_setting_is_documented():
    manual = "".join(read(page) for page in ROOT.glob("docs/*.md"))
    kinds = {"RYNOK": RynokSettings, "CHROME": ChromeSettings, "MCP": HttpSettings, "<SOURCE>": SourceSettings}
    kinds |= {name.upper(): source.settings for name, source in unified_runtime().sources.items()}
    for prefix, kind in kinds.items():
        for name, field in kind.model_fields.items():
            if prefix == "<SOURCE>" or name not in SourceSettings.model_fields:
                variable = field.validation_alias or f"{prefix}_{name.upper()}"
                assert variable in manual


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", read(page)):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


async def test_the_example_connector_is_short_and_works(serve, sites, tmp_path):
    code = re.search(r"```python\n(.*?)```", read("docs/adding-a-source.md"), re.DOTALL)[1]
    assert len(code.splitlines()) < 60
    (tmp_path / "example.py").write_text(code, encoding="utf-8")
    source = runpy.run_path(tmp_path / "example.py")["SOURCE"]
    tea = {"id": 7, "name": "Чай Ассам 100 г", "price": "1 290 ₽", "available": True}
    sites.on("/api/search", {"goods": [tea], "hasMore": False})
    sites.on("/api/goods/7", tea, Reply(status=403))
    tools = await serve(source, unified_runtime("compare").sources["compare"])
    assert (await tools.call("compare_prices", query="чай ассам"))["cheapest"]["price"] == 1290
    assert (await tools.error("lavka_card", product="lavka.example/goods/8"))["code"] == "not_found"
    assert (await tools.call("lavka_selfcheck"))["status"] == "inconclusive"
