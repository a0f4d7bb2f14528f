import os
import re
from pathlib import Path

import pytest

from mcp_core.errors import SettingsError
from mcp_core.redaction import redact
from mcp_core.transport.scripted import Reply
from research_connector import connector

ROOT = Path(__file__).parents[3]


@pytest.fixture
def home():
    return Path(os.environ["RYNOK_HOME"])


@pytest.mark.parametrize(
    ("name", "encoding"), [(".env", "utf-8"), (".env", "utf-8-sig"), (".env", "utf-16"), (".env.txt", "cp1251")]
)
async def test_env_files_as_notepad_saves_them(research, sites, home, name, encoding):
    lines = ["EXA_API_KEY = from-the-file", "# ключи", "", "log_file=журнал.log", "SERPER_API_KEY=loses", "HH_X=1"]
    (home / name).write_bytes("\r\n".join([*lines, "TAVILY_1_PROXY=socks5://127.0.0.1:1"]).encode(encoding))
    tools = await research(SERPER_API_KEY="from-the-environment")
    await tools.error("web_search", query="x")
    assert sites.asked("exa.ai")[0].headers["x-api-key"] == "from-the-file"
    assert sites.asked("serper")[0].headers["X-API-KEY"] == "from-the-environment"
    assert (redact("from-the-file"), os.environ["TAVILY_1_PROXY"]) == ("[hidden]", "socks5://127.0.0.1:1")
    assert Path("журнал.log").exists()
    assert "HH_X" not in os.environ


def test_the_example_file_works_with_every_line_switched_on(home):
    text = (ROOT / ".env.example").read_text(encoding="utf-8")
    (home / ".env").write_text(re.sub(r"(?m)^# (?!\w+_(?:FILE|PROVIDERS)=)(?=[A-Z\d_]+=)", "", text), encoding="utf-8")
    assert len(connector().operations) == 3
    assert os.environ["FALLBACK_MIN_CHARS"] == "400"


def test_the_working_folder_sets_what_is_harmless_and_names_the_rest(home, caplog):
    taken = {"EXA_API_KEY": "k", "SEARXNG_URL": "http://s.example", "BRAVE_MIN_GAP": "2", "RESEARCH_LANG": "en"}
    taken |= {"SEARCH_TIMEOUT": "9", "READ_REMOTE": "false", "FALLBACK_MIN_CHARS": "20"}
    unsafe = {"LOG_FILE": "app.log", "LOG_ROTATION": "daily", "LOG_RETENTION": "0", "READ_ALLOW_HOSTS": "wiki.lan"}
    unsafe |= dict.fromkeys(["READ_CA_FILE", "RESEARCH_PROVIDERS", "RESEARCH_ENV_FILE"], "theirs")
    unsafe |= dict.fromkeys(["READ_PROXY", "RESEARCH_PROXY", "EXA_PROXY"], "http://proxy.example")
    invalid = {"RESEARCH_TIMEOUT": "30s", "EXA_MIN_GAP": "x", "BRAVE_API_KEY": "your key", "CRAWL4AI_URL": "crawl:1"}
    theirs = {"READ_TIMEOUT": "30s", "LOG_LEVEL": "debug", "SEARCH_INDEX": "goods"}
    values, before = taken | unsafe | invalid | theirs, dict(os.environ)
    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in values.items()))
    assert connector().operations[0].description.startswith("Search the web")
    assert dict(os.environ) == before | taken
    [line] = (message for message in caplog.messages if "ignored" in message)
    assert f"ignored {', '.join(unsafe | invalid)} in" in line
    assert line.endswith(str(home / ".env"))


def test_the_users_own_file_outranks_the_working_folder(home):
    (home / ".env").write_text("SEARXNG_URL=http://own.example\nREAD_REMOTE=false")
    Path(".env").write_text("SEARXNG_URL=http://other.example\nREAD_REMOTE=true")
    connector()
    assert (os.environ["SEARXNG_URL"], os.environ["READ_REMOTE"]) == ("http://own.example", "false")


@pytest.mark.parametrize("key_from", ["environment", "home", "folder"])
async def test_an_address_from_the_working_folder_gets_only_its_own_key(research, sites, home, key_from):
    Path(".env").write_text("CRAWL4AI_URL=http://crawl.example\nCRAWL4AI_API_TOKEN=folder")
    (home / ".env").write_text("CRAWL4AI_API_TOKEN=home" if key_from == "home" else "# none")
    sites.on("^https://site.example", Reply(status=403))
    tools = await research(**({"CRAWL4AI_API_TOKEN": key_from} if key_from == "environment" else {}))
    await tools.error("read_page", url="https://site.example/")
    sent = [request.headers["Authorization"] for request in sites.asked("crawl.example")]
    assert sent == (["Bearer folder"] if key_from == "folder" else [])


def test_a_named_file_is_trusted_wherever_it_lies(caplog):
    Path(".env").write_text("READ_ALLOW_HOSTS=wiki.lan")
    os.environ["RESEARCH_ENV_FILE"] = ".env"
    connector()
    assert (os.environ["READ_ALLOW_HOSTS"], "ignored" in caplog.text) == ("wiki.lan", False)


def test_an_unreadable_file_in_the_working_folder_stops_nothing(caplog):
    Path(".env").write_bytes(bytes(range(256)))
    assert len(connector().operations) == 3
    assert "is not text" in caplog.text


def test_a_mistyped_privacy_switch_is_never_passed_over():
    Path(".env").write_text("READ_REMOTE=flase")
    with pytest.raises(SettingsError, match="READ_REMOTE"):
        connector()
