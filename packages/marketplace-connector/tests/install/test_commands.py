"""`install` and `uninstall` as typed, with real servers started."""

import base64
import json
import tomllib
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock
from urllib.parse import parse_qs, urlsplit

import pytest

from marketplace_connector.install import json_text
from marketplace_connector.install.clients import CLIENTS, Machine
from marketplace_connector.install.entries import Launch
from marketplace_connector.install.launch_check import count_tools
from mcp_core.testing import kinds_in


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_the_clients_found_get_an_entry_despite_a_bad_setting_and_a_bad_file(home, run, monkeypatch):
    monkeypatch.setenv("WB_TIMEOUT", "soon")
    cursor = write(home / ".cursor/mcp.json", "{}")
    codex = write(home / ".codex/config.toml", 'model = "x"\n')
    gemini = write(home / ".gemini/settings.json", "{\n  oops\n}")

    code, out, err = run("install", "--env", "RYNOK_CITY=Казань")
    entry = json.loads(cursor.read_bytes())["mcpServers"]["rynok"]
    assert code == 1
    assert Path(entry["command"]).is_absolute()
    assert (entry["args"], entry["env"]) == (["--compact"], {"RYNOK_CITY": "Казань"})
    assert "install.compact" in kinds_in(out)
    in_codex = tomllib.loads(codex.read_text("utf-8"))["mcp_servers"]["rynok"]
    assert (in_codex["command"], in_codex["args"]) == (entry["command"], [])
    assert "Gemini CLI: nothing was changed" in err
    assert "line 2" in err
    assert gemini.read_text() == "{\n  oops\n}"
    assert not (home / ".claude.json").exists()

    assert "would remove rynok" in run("uninstall", "codex", "--print")[1]
    assert run("uninstall")[0] == 1
    assert json.loads(cursor.read_bytes()) == {"mcpServers": {}}
    assert codex.read_text() == 'model = "x"\n'
    assert run("uninstall", "cursor")[:2] == (0, "No entry of Rynok's was found.\n")


def test_print_shows_our_entry_alone_and_writes_nothing(home, run):
    config = write(home / ".vscode/mcp.json", '{"servers": {"a": {"env": {"TOKEN": "hunter2"}}}}')
    code, out, err = run("install", "VS Code", "--config", str(config), "--sources", "Wildberries", "--print")
    [entry] = json.loads(out)["servers"].values()
    assert (code, entry["type"], entry["args"]) == (0, "stdio", ["--sources", "wb"])
    assert "hunter2" not in out + err
    assert list(config.parent.iterdir()) == [config]
    assert "rynok" not in config.read_text()


def test_per_source_entries_replace_the_unified_one(home, run):
    old = {"rynok": {"command": "/gone/marketplace-mcp", "env": {"A": "1"}}}
    config = write(home / ".claude.json", json.dumps({"mcpServers": old}))
    code, out, _ = run("install", "claude-code", "--per-source", "--sources", "wb")
    [(name, entry)] = json.loads(config.read_bytes())["mcpServers"].items()
    assert (code, name, Path(entry["command"]).stem, entry["env"]) == (0, "rynok-wb", "wb-mcp", {"A": "1"})
    assert "It replaces rynok" in out


def test_clients_with_a_form_of_their_own_get_it_and_keep_their_comments(home, run):
    before = '{\n  // моё\n  "theme": "dark"\n}'
    kilo, zed = write(home / ".config/kilo/kilo.jsonc", before), CLIENTS["zed"].place(Machine.here()).path
    write(zed, before)
    assert run("install", "--sources", "wb", "--env", "RYNOK_CITY=Уфа")[0] == 0
    entry = json_text.load(zed.read_text("utf-8"))["context_servers"]["rynok"]
    assert (entry["args"], entry["env"]) == (["--sources", "wb"], {"RYNOK_CITY": "Уфа"})
    wanted = {"command": [entry["command"], *entry["args"]], "environment": entry["env"]}
    written = kilo.read_text("utf-8")
    assert json_text.load(written)["mcp"] == {"rynok": wanted | {"type": "local", "timeout": 120_000}}
    assert (run("install", "Kilo Code")[0], kilo.read_text("utf-8")) == (0, written)
    assert run("uninstall")[0] == 0
    assert all("// моё" in (text := file.read_text("utf-8")) and "rynok" not in text for file in (kilo, zed))


def test_cherry_studio_gets_a_link(run):
    code, out, _ = run("install", "Cherry Studio", "--sources", "wb")
    link = urlsplit(out.strip())
    entry = json.loads(base64.b64decode(parse_qs(link.query)["servers"][0], validate=True))["mcpServers"]["rynok"]
    assert (code, link[:3], entry["args"]) == (0, ("cherrystudio", "mcp", "/install"), ["--sources", "wb"])
    assert Path(entry["command"]).is_file()


def test_a_running_claude_desktop_stops_a_change_and_claude_code_does_not(run, monkeypatch):
    def running(*words):
        process = SimpleNamespace(name=lambda: "Claude.exe", cmdline=lambda: ["Claude.exe", *words])
        monkeypatch.setattr("psutil.process_iter", lambda: [SimpleNamespace(name=Mock(side_effect=OSError)), process])

    config, command = CLIENTS["claude-desktop"].place(Machine.here()).path, ("install", "claude", "--sources", "wb")
    running("--type=renderer")
    code, _, err = run(*command)
    assert (code, "install.running" in kinds_in(err), config.exists()) == (1, True, False)
    running("--resume")
    assert run(*command)[0] == 0
    running("--type=renderer")
    assert (run(*command)[0], run("uninstall")[0]) == (0, 1)
    assert "rynok" in json.loads(config.read_bytes())["mcpServers"]


def test_a_command_that_does_not_start_is_not_written(home, run):
    code, _, err = run("install", "cursor", "--sources", "wb", "--env", "WB_TIMEOUT=soon")
    assert code == 1
    assert "install.no_start" in kinds_in(err)
    assert "WB_TIMEOUT" in err
    assert not (home / ".cursor").exists()


async def test_a_command_that_is_not_there_is_named(home, refused):
    with refused("install.no_start", "gone-mcp"):
        await count_tools(Launch(str(home / "gone-mcp")))


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ((), "install.no_client"),
        (("--config", "mcp.json"), "install.whose_file"),
        (("cursor", "--sources", "ebay"), "unknown_source"),
    ],
)
def test_a_wrong_wish_gets_a_clear_error(run, arguments, told):
    code, _, err = run("install", *arguments)
    assert code == 1
    assert told in kinds_in(err)


@pytest.mark.parametrize(("arguments", "told"), [(("emacs",), "choose among"), (("--env", "city"), "NAME=VALUE")])
def test_a_wrong_command_line_exits_with_2(run, capsys, arguments, told):
    with pytest.raises(SystemExit, match="2"):
        run("install", *arguments)
    assert told in capsys.readouterr().err.splitlines()[-1]
