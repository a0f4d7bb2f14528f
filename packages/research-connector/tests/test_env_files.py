import os
import re
from pathlib import Path

import pytest

from mcp_core.errors import SettingsError
from mcp_core.redaction import redact
from research_connector import connector

ROOT = Path(__file__).parents[3]


@pytest.fixture
def home():
    return Path(os.environ["RYNOK_HOME"])


@pytest.mark.parametrize(
    ("name", "encoding"), [(".env", "utf-8"), (".env", "utf-8-sig"), (".env", "utf-16"), (".env.txt", "cp1251")]
)
async def test_env_files_as_notepad_saves_them(research, sites, home, name, encoding):
    lines = ["EXA_API_KEY = from-the-file", "# ключи", "", "log_file=журнал.log", "SERPER_API_KEY=loses"]
    (home / name).write_bytes("\r\n".join([*lines, "TAVILY_1_PROXY=socks5://127.0.0.1:1"]).encode(encoding))
    tools = await research(SERPER_API_KEY="from-the-environment")
    await tools.error("web_search", query="x")
    assert sites.asked("exa.ai")[0].headers["x-api-key"] == "from-the-file"
    assert sites.asked("serper")[0].headers["X-API-KEY"] == "from-the-environment"
    assert (redact("from-the-file"), os.environ["TAVILY_1_PROXY"]) == ("[hidden]", "socks5://127.0.0.1:1")
    assert Path("журнал.log").exists()


def test_the_example_file_works_with_every_line_switched_on(home):
    text = (ROOT / ".env.example").read_text(encoding="utf-8")
    (home / ".env").write_text(re.sub(r"(?m)^# (?!\w+_(?:FILE|PROVIDERS)=)(?=[A-Z\d_]+=)", "", text), encoding="utf-8")
    assert len(connector().operations) == 3
    assert os.environ["FALLBACK_MIN_CHARS"] == "400"


@pytest.mark.parametrize("name", [".env", ".env.txt"])
def test_the_working_folders_file_is_not_read(name):
    Path(name).write_text("SEARXNG_URL=http://other.example\nEXA_API_KEY=theirs\nREAD_REMOTE=flase")
    before = dict(os.environ)
    connector()
    assert dict(os.environ) == before


def test_a_named_file_is_read_wherever_it_lies(home):
    Path(".env").write_text("READ_ALLOW_HOSTS=wiki.lan\nHH_X=1")
    (home / ".env").write_text("EXA_API_KEY=unread\nRYNOK_CITY=Kazan")
    os.environ["RESEARCH_ENV_FILE"] = ".env"
    connector()
    assert (os.environ["READ_ALLOW_HOSTS"], os.environ.get("EXA_API_KEY")) == ("wiki.lan", None)
    assert (os.environ.get("HH_X"), os.environ["RYNOK_CITY"]) == (None, "Kazan")


def test_a_relative_path_starts_beside_the_file_and_not_in_the_working_folder(home):
    (home / ".env").write_text("RESEARCH_PROVIDERS=providers.toml")
    (home / "providers.toml").write_text("own = []")
    Path("providers.toml").write_text("planted")
    with pytest.raises(SettingsError) as raised:
        connector()
    assert raised.value.message.kind == "research.list.roles"
