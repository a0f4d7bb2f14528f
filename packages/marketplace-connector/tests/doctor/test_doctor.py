import asyncio
import json
import os
import sys

import pytest

from marketplace_connector.cli.main import run_command
from marketplace_connector.doctor.checkup import Checkup
from marketplace_connector.doctor.setup import check_packages
from marketplace_connector.install.clients import Machine
from marketplace_connector.install.lasting import running_scripts, script_in
from mcp_core import Call, Probe, Result, RynokError, Shop, Source, drift
from mcp_core.errors import Unavailable
from mcp_core.parsing import load_json
from mcp_core.transport.scripted import Reply

REFUSED = RynokError("transport_down", "Refused.", reason="blocked", next_step="Turn off any VPN.")
NO_KEY = RynokError("auth_missing", "No key.")
WALL = RynokError("auth_missing", "Sign in.", reason="login")


def source(name, error=None, payload=None, **options):
    made = Source(name=name, title=name, **options)

    @made.operation(probe=Probe(expects=("goods[].price",)))
    async def look(call: Call) -> Result:
        load_json(json.dumps(payload or {"goods": [{"price": 1}]}).encode())
        if error:
            raise error
        return Result()

    return made


def raising(error):
    def connector():
        raise error

    return connector


@pytest.mark.parametrize(
    ("planted", "state", "code"),
    [
        (source("one"), "ok", 0),
        (source("one", drift("Moved.")), "drift", 3),
        (source("one", REFUSED), "inconclusive", 4),
        (source("one", NO_KEY), "not_set_up", 0),
        (source("one", WALL), "inconclusive", 4),
        (source("one", WALL, shop=Shop(("one.example",))), "inconclusive", 4),
        (source("one", WALL, shop=Shop(("one.example",), only_when_named="it needs a login")), "not_set_up", 0),
        (raising(Unavailable("Set ONE_KEY.")), "not_set_up", 0),
        (raising(ImportError("no lxml")), "broken", 5),
    ],
)
def test_each_state_has_its_exit_code(plant, doctor, planted, state, code):
    plant(one=planted, two=source("two"))
    exit_code, checks = doctor("one,two")
    assert (exit_code, checks["one"]["state"], checks["two"]["state"]) == (code, state, "ok")
    assert code == 0 or checks["one"]["next_step"]


def test_a_probe_that_finds_nothing_gets_advice_for_a_person(plant, doctor):
    plant(one=source("one", RynokError("not_found", "Nothing.")))
    code, checks = doctor("one")
    assert (code, "run doctor again" in checks["one"]["next_step"]) == (4, True)


def test_a_credential_that_was_turned_down_is_no_longer_optional(plant, doctor, monkeypatch):
    plant(one=source("one", NO_KEY))
    monkeypatch.setenv("ONE_TOKEN", "stale-token")
    assert doctor("one")[1]["one"]["state"] == "inconclusive"


def test_the_table_gives_each_problem_its_next_step_and_drift_outranks_the_rest(plant, capsys, monkeypatch):
    moved = source("one", drift("Moved."), {"goods": [{"prices": 1}]})
    walled = source("four", WALL, shop=Shop(("four.example",)))
    plant(one=moved, two=source("two", REFUSED), three=raising(ImportError("\x1b[31m[red]")), four=walled)
    monkeypatch.setenv("COLUMNS", "200")
    assert run_command(["doctor", "one", "two", "three", "four"]) == 3
    out = capsys.readouterr().out
    for told in ("no longer finds goods[].price", "doctor one --report", "Next: Turn off any VPN.", "browser four"):
        assert told in out
    assert "[red]" in out
    assert "\x1b" not in out


def test_a_bad_setting_of_one_source_leaves_the_others_checked(plant, doctor, monkeypatch):
    plant(one=source("one"), two=source("two"))
    monkeypatch.setenv("RYNOK_SOURCES", "one,two")
    monkeypatch.setenv("ONE_TIMEOUT", "soon")
    monkeypatch.setenv("TWO_TIMOUT", "5")
    code, checks = doctor()
    assert (code, checks["two"]["state"]) == (5, "ok")
    assert checks["one"]["detail"].startswith("ONE_TIMEOUT")
    assert "Did you mean TWO_TIMEOUT?" in checks["Settings"]["next_step"]
    assert "wb" not in checks


@pytest.mark.parametrize(
    ("name", "value"), [("CHROME_CDP_PORT", "x"), ("RYNOK_LOG_LEVEL", "x"), ("MCP_PORT", "0"), ("RYNOK_SOURCES", "x")]
)
def test_a_bad_shared_setting_is_named(doctor, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    code, checks = doctor("--offline")
    assert (code, checks["Settings"]["state"]) == (5, "broken")
    assert checks["Settings"]["detail"].startswith(name)


def test_chrome_is_needed_only_by_sources_that_use_it(doctor):
    assert doctor("wb", "--offline")[1]["Chrome"]["state"] == "broken"
    assert doctor("compare", "--offline")[1]["Chrome"]["state"] == "not_set_up"


def test_a_state_folder_that_cannot_be_made_is_found(doctor, home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("RYNOK_HOME", str(home / "file/state"))
    assert doctor("compare")[1]["State folder"]["state"] == "broken"


def test_packages_of_two_releases_are_found():
    finding = check_packages({"rynok-wb-connector": "0.0.1", "httpx": "1"})
    assert (finding.state, finding.detail.split(" beside")[0]) == ("broken", "rynok-wb-connector 0.0.1")


async def test_a_real_connector_s_drift_names_the_key_that_moved(sites, monkeypatch):
    monkeypatch.setenv("CHROME_BINARY", sys.executable)
    sites.on("", Reply(status=403))
    sites.on("/search", {"products": [{"id": 1, "name": "Чайник", "sizes": [{"price": {"produce": 100}}]}], "total": 1})
    findings = {found.name: found for found in await Checkup(["wb"], Machine.here(), sites).run()}
    assert (findings["Chrome"].state, findings["wb"].state) == ("ok", "drift")
    assert "wb_search no longer finds sizes[].price.product" in findings["wb"].detail


async def test_sources_are_checked_at_once_and_show_their_progress(plant):
    both, checkup, seen = asyncio.Barrier(2), None, []

    def meeting(name):
        made = Source(name=name, title=name)

        @made.operation(probe=Probe())
        async def look(call: Call) -> Result:
            await asyncio.wait_for(both.wait(), 5)
            seen.extend(row.detail for row in checkup.findings if row.name == name and row.state == "checking")
            return Result()

        return made

    plant(one=meeting("one"), two=meeting("two"))
    checkup = Checkup(["one", "two"], Machine.here())
    assert [row.state for row in await checkup.run() if row.area == "source"] == ["ok", "ok"]
    assert sorted(seen) == ["Checking one_look", "Checking two_look"]


def test_client_entries_are_started_as_their_clients_would(doctor, home):
    def server(name):
        return script_in(running_scripts(), name)

    cached = home / "cache/env/marketplace-mcp"
    files = {
        ".claude.json": {"rynok-wb": {"command": server("wb-mcp"), "env": {"WB_TIMEOUT": "${env:T}"}}},
        ".cursor/mcp.json": {"rynok": {"command": server("marketplace-mcp")}},
        ".gemini/settings.json": {"rynok-wb": {"command": server("wb-mcp"), "env": {"WB_TIMEOUT": "soon"}}},
        ".copilot/mcp-config.json": {"rynok": {"command": "uvx", "args": ["marketplace-mcp"]}},
        ".codeium/windsurf/mcp_config.json": {"rynok": {"command": str(cached)}},
        ".codex/config.toml": "not TOML",
        "cache/CACHEDIR.TAG": {},
        "cache/env/marketplace-mcp": {},
    }
    for name, servers in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(json.dumps({"mcpServers": servers}))
    code, checks = doctor("compare")
    assert code == 5
    for client, state, told in [
        ("Claude Code", "ok", "rynok-wb: "),
        ("Cursor", "broken", "It takes 40 tools"),
        ("Gemini CLI", "broken", "WB_TIMEOUT"),
        ("VS Code", "inconclusive", "PATH"),
        ("Windsurf", "broken", "in a cache"),
        ("Codex", "broken", "line 1"),
    ]:
        assert (checks[client]["state"], told in checks[client]["detail"]) == (state, True), checks[client]


def test_a_client_without_rynok_is_no_fault_and_a_command_that_is_gone_is(doctor, home):
    (home / ".cursor").mkdir()
    code, checks = doctor("compare")
    assert (code, checks["Cursor"]["next_step"]) == (0, "Run `marketplace-mcp install cursor`.")
    gone = {"mcpServers": {"rynok": {"command": str(home / "marketplace-mcp")}}}
    (home / ".cursor/mcp.json").write_text(json.dumps(gone))
    assert doctor("compare")[1]["Cursor"]["detail"].endswith("which is gone.")


def test_the_report_has_the_shapes_and_nothing_personal(plant, doctor, home, monkeypatch):
    settings = {
        "ONE_PROXY": "http://olga:pa55word@proxy.corp.example:3128",
        "ONE_TOKEN": "planted-token",
        "RYNOK_CITY": "Урюпинск",
        "RYNOK_HOME": str(home / "state"),
        "CHROME_BINARY": str(home / "chrome"),
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    personal = ["203.0.113.7", "2001:db8::7", "ivan@mail.example", "+7 (912) 345-67-89", "9f8e7d6c5b4a39281706f5e4d3c2"]
    personal += ["https://shop.example/orders?id=77", "eyJhbGciOiJIUzI1NiJ9.eyJpZCI6MX0.c2ln", "Урюпинск"]
    said = f"{', '.join(personal)}, planted-token, {settings['ONE_PROXY']}, '{home}', 'C:\\Users\\Olga K\\x.py'"
    payload = {"goods": [{"prices": 4990}], "profile": {"name": "Ольга", "cookie": "sid=abc"}, "79123456789": {"a": 1}}
    plant(
        one=source("one", drift(f"Bad: {said}"), payload),
        two=source("two", RynokError("transport_down", "Ольга is refused.", reason="blocked")),
        three=raising(ImportError(said)),
    )
    (home / ".cursor").mkdir()
    (home / ".cursor/mcp.json").write_text("oops")

    assert doctor("one,two,three", "--report", str(home / "report.json"))[0] == 3
    text = (home / "report.json").read_text("utf-8")
    hidden = [*personal, "planted-token", "olga", "Olga", "pa55word", "corp.example", "petrov", str(home.parent)]
    assert [leak for leak in [*hidden, "Ольга", "sid=abc", "4990", "79123456789"] if leak in text] == []
    report = json.loads(text)
    steps = {check["name"]: check.get("steps") for check in report["checks"]}
    [step] = steps["one"]
    assert (step["tool"], step["code"], step["expected"]) == ("one_look", "parser_drift", ["goods[].price"])
    assert step["moved"]["goods[].price"][0] == "goods[].prices"
    assert "profile.name" in step["seen"]
    assert steps["two"] == [
        {"tool": "two_look", "status": "inconclusive", "code": "transport_down", "reason": "blocked"}
    ]
    assert {"python", "mcp", "rynok-mcp-core"} <= set(report["versions"])
    assert {"ONE_PROXY", "RYNOK_CITY"} <= set(report["settings_given"])


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["doctor", "nowhere"], "no nowhere among"),
        (["doctor", "--report", f"no{os.sep}r.json"], "folder that exists"),
        (["--demo", "doctor"], "--offline"),
    ],
)
def test_a_wrong_wish_is_refused_before_any_check(capsys, arguments, told):
    assert run_command(arguments) == 1
    assert told in capsys.readouterr().err
