import json
import logging
import os
import re
import time
from pathlib import Path

import pytest

from mcp_core.errors import SettingsError, Unavailable
from mcp_core.serving.start import single_offering
from mcp_core.testing import kind
from mcp_core.transport.scripted import Reply
from research_connector import connector, providers

ROOT = Path(__file__).parents[3]
DIRECT = 'read = [{ name = "direct", type = "direct" }]\n'


def listing(text):
    Path("providers.toml").write_text(text, encoding="utf-8-sig")
    os.environ["RESEARCH_PROVIDERS"] = "providers.toml"


@pytest.mark.parametrize(("settings", "russian"), [({}, True), ({"RESEARCH_LANG": "EN"}, False)])
async def test_three_small_tools_with_help_in_either_language(research, settings, russian):
    await research(**settings)
    assert [tool.name for tool in single_offering(connector).tools] == ["web_search", "read_page", "read_pages"]
    tools = (await (await research()).client.list_tools()).tools[:3]
    helps = [each["description"] for tool in tools for each in tool.input_schema["properties"].values()]
    assert {bool(re.search("[а-я]", text)) for text in [*helps, *(tool.description for tool in tools)]} == {russian}
    assert sum(len(tool.model_dump_json(exclude_none=True).encode()) for tool in tools) < 3 * 1300


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RESEARCH_LANG", "fr"),
        ("RESEARCH_ENV_FILE", "absent"),
        ("RESEARCH_ENV_FILE", "binary"),
        ("FALLBACK_MIN_CHARS", "many"),
        ("TAVILY_1_PROXY", "ftp://proxy"),
        ("SEARXNG_URL", "searx.lan"),
        ("EXA_API_KEY", "ключ"),
        ("READ_ALLOW_HOSTS", "http://wiki.lan"),
        ("READ_ALLOW_HOSTS", "*"),
        ("READ_CA_FILE", "binary"),
        ("READ_KEYLESS", "true"),
        ("READ_KEYLESS", "tavily-2"),
        ("LOG_ROTATION", "often"),
        ("LOG_RETENTION", "5 MB"),
    ],
)
def test_a_bad_value_stops_start_up_with_its_name(name, value):
    Path("binary").write_bytes(bytes(range(256)))
    os.environ[name] = value
    with pytest.raises(SettingsError, match=name):
        connector()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("search = [", "syntax"),
        ("find = []", "roles"),
        ('search = ["exa"]', "unnamed"),
        ('search = [{ name = "a", type = "exa", kee = "A" }]', "field"),
        ('search = [{ name = "a b", type = "exa" }]', "name"),
        ('search = [{ name = "a", type = "exa", key = "sk-123" }]', "value"),
        ('search = [{ name = "a", type = "exa" }, { name = "a", type = "exa" }]', "twice"),
        ('search = [{ name = "a", type = "nope" }]', "type"),
        ('search = [{ name = "a", type = "direct" }]', "type"),
        ('search = [{ name = "a", type = "searxng" }]', "needs_url"),
    ],
)
def test_a_bad_providers_file_names_its_fault(text, problem):
    listing(text)
    with pytest.raises(SettingsError, match="RESEARCH_PROVIDERS") as raised:
        connector()
    assert raised.value.message.kind == f"research.list.{problem}"


async def test_several_instances_of_one_type(research, sites, caplog):
    lines = (f'{{ name = "exa-{name}", type = "exa", key = "{name.upper()}" }}' for name in ("one", "two", "three"))
    listing(f"{DIRECT}search = [{', '.join(lines)}]")
    sites.on("exa.ai", lambda request: Reply({"error": f"no {request.headers['x-api-key']}"}, 400))
    with caplog.at_level(logging.INFO, "rynok"):
        tools = await research(ONE="first-value", TWO="second-value")
    assert "skipped for search: exa-three: It needs THREE." in caplog.text
    error = await tools.error("web_search", query="x")
    assert [failure["provider"] for failure in error["providers"]] == ["exa-one", "exa-two"]
    assert "-value" not in json.dumps(error)


async def test_the_provider_in_the_docs_works(research, sites, tmp_path, monkeypatch):
    guide = (ROOT / "docs/research.md").read_text(encoding="utf-8").partition("## Adding a provider")[2]
    module, line = re.findall(r"(?s)```\w+\n(.*?)```", guide)[:2]
    (tmp_path / "acme.py").write_text(module)
    monkeypatch.setattr(providers, "__path__", [*providers.__path__, str(tmp_path)])
    listing(f"{DIRECT}search = [{line}]")
    sites.on("acme", {"hits": [{"url": "https://a.example/", "summary": "words"}]})
    result = await (await research(ACME_API_KEY="key")).call("web_search", query="x")
    assert result["items"] == [{"url": "https://a.example/", "snippet": "words", "provider": "acme"}]


def test_with_no_reader_it_is_unavailable():
    listing('search = [{ name = "a", type = "tavily" }]')
    with pytest.raises(Unavailable) as raised:
        connector()
    assert raised.value.message.kind == "research.no_reader"


async def test_with_no_search_provider_pages_are_still_read(research, sites, page):
    sites.on("site.example", page())
    tools = await research(RESEARCH_KEYLESS="false")
    error = await tools.error("web_search", query="чай")
    assert (error["code"], kind(error["message"]), sites.requests) == ("auth_missing", "research.no_search", [])
    assert "BRAVE_API_KEY" in error["next_step"]
    assert (await tools.call("read_page", url="https://site.example/"))["reader"] == "direct"


async def test_the_log_has_one_line_a_call_and_no_bodies_or_secrets(research, sites, page):
    sites.on("site.example", page())
    sites.on("exa.ai", {"results": [{"url": "https://a.example/"}]})
    tools = await research(EXA_API_KEY="exa-secret")
    await tools.call("web_search", query="чай\nexa-secret https://a.example/?sid=hush")
    for _ in range(2):
        await tools.call("read_page", url="https://site.example/a?token=hush&id=7#pwd=hush", max_chars=1)
    await tools.error("read_page", url="https://user:hush@site.example/")
    await tools.error("read_page", url="user:hush@site.example/")
    await tools.call("read_pages", urls=["https://site.example/", "https://gone.example/"])
    text = Path(os.environ["RYNOK_HOME"], "research.log").read_text(encoding="utf-8")
    address = '"site.example"'
    assert [re.sub(r"^\S+ | ms=\d+", "", line) for line in text.splitlines()] == [
        'web_search ok ran=exa winner=exa count=1 "чай [hidden] a.example"',
        f"read_page ok ran=direct winner=direct count=1 {address}",
        f"read_page ok ran=- winner=direct count=1 {address}",
        'read_page bad_request/bad_address ran=- winner=- count=0 "site.example"',
        'read_page bad_request/bad_address ran=- winner=- count=0 "[hidden]"',
        'read_pages ok ran=direct winner=direct count=1 "site.example" "gone.example"',
    ]


async def test_the_log_rotates_by_size_and_keeps_a_count(research):
    Path("calls.log.notes").touch()
    tools = await research(LOG_FILE="calls.log", LOG_ROTATION="10 B", LOG_RETENTION="2")
    for number in range(5):
        await tools.error("read_page", url=f"ftp://{number}")
    assert [file.read_text()[-3:-2] for file in sorted(Path().glob("calls.log*"))] == ["4", "2", "3", ""]


async def test_the_log_rotates_and_expires_by_age(research):
    tools = await research(LOG_FILE="calls.log", LOG_ROTATION="1 day", LOG_RETENTION="1 week")
    for days in (10, 2, 0):
        await tools.error("read_page", url=f"ftp://{days}")
        os.utime("calls.log", (time.time() - days * 86_400,) * 2)
    assert [file.read_text()[-3:-2] for file in sorted(Path().glob("calls.log*"))] == ["0", "2"]


async def test_a_file_that_is_not_our_log_is_left_alone(research, caplog):
    Path("app.log").write_text("theirs\n")
    tools = await research(LOG_FILE="app.log", LOG_ROTATION="1 B", LOG_RETENTION="0")
    await tools.error("read_page", url="ftp://1")
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("app.log", "theirs\n")]
    assert "holds something else" in caplog.text


async def test_rotation_deletes_no_line_but_ours(research):
    for ending in ("1" * 19, "backup-of-last-week"):
        Path(f"calls.log.{ending}").write_text("theirs\n")
    tools = await research(LOG_FILE="calls.log", LOG_ROTATION="1 B", LOG_RETENTION="0")
    await tools.error("read_page", url="ftp://1")
    Path("calls.log").write_text(Path("calls.log").read_text() + "theirs\n")
    for _ in range(2):
        await tools.error("read_page", url="ftp://2")
    assert ["theirs" in file.read_text() for file in sorted(Path().iterdir())] == [False, True, True, True]


@pytest.mark.parametrize(("file", "complaints"), [("off", 0), (".", 1)])
async def test_a_log_that_is_off_or_unwritable_costs_no_call(research, sites, page, caplog, file, complaints):
    sites.on("site.example", page())
    tools = await research(LOG_FILE=file)
    for _ in range(2):
        await tools.call("read_page", url="https://site.example/")
    assert (caplog.text.count("Cannot write LOG_FILE"), list(Path().iterdir())) == (complaints, [])
