import asyncio
import json
import os
import sys

import pytest

from marketplace_connector.cli.main import run_command
from marketplace_connector.doctor.checkup import Checkup
from marketplace_connector.doctor.computer import check_packages
from marketplace_connector.install.clients import Machine
from marketplace_connector.install.script_paths import running_scripts, script_in
from mcp_core import Call, Probe, Reason, Result, RynokError, Shop, Source, drift, notice
from mcp_core.errors import TURN_OFF_VPN, SettingsError, Unavailable
from mcp_core.notices import Warnings
from mcp_core.parsing import load_json
from mcp_core.testing import kind, kinds_in, notice_of
from mcp_core.transport.scripted import Reply

REFUSED = RynokError("transport_down", "Refused.", reason=Reason.BLOCKED, next_step=TURN_OFF_VPN)
NO_KEY = RynokError("auth_missing", "No key.")
WALL = RynokError("auth_missing", "Sign in.", reason=Reason.LOGIN)


class Looked(Result):
    warnings: Warnings


def source(name, error=None, payload=None, warnings=(), **options):
    made = Source(name=name, title=name, **options)

    @made.operation(probe=Probe(expects=("goods[].price",)))
    async def look(call: Call) -> Result:
        load_json(json.dumps(payload or {"goods": [{"price": 1}]}).encode())
        if error:
            raise error
        return Looked(warnings=list(warnings))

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
        (source("one", KeyError("price")), "bug", 3),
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
    assert (code, kind(checks["one"]["next_step"])) == (4, "doctor.next.again")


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
    assert {"doctor.moved", "doctor.next.report", "next.vpn", "doctor.next.login", "doctor.drift"} <= kinds_in(out)
    assert "[red]" in out
    assert "\x1b" not in out


def test_a_bug_of_ours_is_not_blamed_on_the_site(plant, capsys, monkeypatch):
    plant(one=source("one", KeyError("price"), {"goods": [{"prices": 1}]}))
    monkeypatch.setenv("COLUMNS", "200")
    assert run_command(["doctor", "one"]) == 3
    told = kinds_in(capsys.readouterr().out)
    assert {"internal", "doctor.bug"} <= told
    assert not told & {"doctor.drift", "doctor.moved"}


def test_what_a_parser_says_of_itself_is_shown_and_a_shoppers_warning_is_not(plant, capsys):
    warnings = [notice("one.old", "The old API answered.").for_maintainers(), notice("one.few", "Few are left.")]
    plant(one=source("one", warnings=warnings))
    assert run_command(["doctor", "one"]) == 0
    assert kinds_in(capsys.readouterr().out) & {"one.old", "one.few"} == {"one.old"}


async def test_hh_without_a_token_is_not_set_up_and_offline_it_is_not_judged(sites):
    sites.on("", {"items": [{"id": "1", "text": "Москва", "url": "https://api.hh.ru/areas/1"}]})
    for offline, states in ((False, ["not_set_up"]), (True, [])):
        findings = await Checkup(["hh"], Machine.here(), sites).run(offline=offline)
        assert [row.state for row in findings if row.area == "source"] == states


def test_a_source_is_named_as_people_name_it_despite_another_ones_bad_setting(plant, doctor, monkeypatch):
    shop = Shop(("one.example",), russian_title="Один")
    plant(one=source("one", shop=shop), two=source("two"), three=raising(SettingsError("THREE_KEY is bad.")))
    monkeypatch.setenv("RYNOK_SOURCES", "ОДИН")
    for arguments in ((), ("один", "one.example")):
        code, checks = doctor(*arguments)
        assert (code, [name for name, check in checks.items() if check["area"] == "source"]) == (0, ["one"])


def test_a_report_replaces_a_file_only_when_told_to(home, capsys):
    (report := home / "report.json").write_text("my notes")
    command = ["doctor", "compare", "--offline", "--report", str(report)]
    assert (run_command(command), report.read_text()) == (1, "my notes")
    assert "file.exists" in kinds_in(capsys.readouterr().err)
    assert run_command([*command, "--overwrite"]) == 0
    assert json.loads(report.read_bytes())["status"] == "healthy"


def test_a_bad_setting_of_one_source_leaves_the_others_checked(plant, doctor, monkeypatch):
    plant(one=source("one"), two=source("two"))
    monkeypatch.setenv("RYNOK_SOURCES", "one,two")
    monkeypatch.setenv("ONE_TIMEOUT", "soon")
    monkeypatch.setenv("TWO_TIMOUT", "5")
    code, checks = doctor()
    assert (code, checks["two"]["state"]) == (5, "ok")
    assert checks["one"]["detail"].startswith("ONE_TIMEOUT")
    assert notice_of(checks["Settings"]["next_step"]).params == {"name": "TWO_TIMOUT", "near": "TWO_TIMEOUT"}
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
    assert (finding.state, finding.detail.params["packages"]) == ("broken", ("rynok-wb-connector 0.0.1",))


async def test_a_real_connector_s_drift_names_the_key_that_moved(sites, monkeypatch):
    monkeypatch.setenv("CHROME_BINARY", sys.executable)
    sites.on("", Reply(status=403))
    sites.on("/search", {"products": [{"id": 1, "name": "Чайник", "sizes": [{"price": {"produce": 100}}]}], "total": 1})
    findings = {found.name: found for found in await Checkup(["wb"], Machine.here(), sites).run()}
    assert (findings["Chrome"].state, findings["wb"].state) == ("ok", "drift")
    assert findings["wb"].detail.params["tool"] == "wb_search"
    assert "sizes[].price.product" in findings["wb"].detail.params["paths"]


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
    assert sorted(step.params["tool"] for step in seen) == ["one_look", "two_look"]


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
        ("Claude Code", "ok", "install.tools"),
        ("Cursor", "broken", "doctor.over_cap"),
        ("Gemini CLI", "broken", "install.no_start"),
        ("VS Code", "inconclusive", "doctor.on_path"),
        ("Windsurf", "broken", "doctor.in_cache"),
        ("Codex", "broken", "config.unparsed"),
    ]:
        assert (checks[client]["state"], kind(checks[client]["detail"])) == (state, told)
    assert "WB_TIMEOUT" in checks["Gemini CLI"]["detail"]


def test_a_client_without_rynok_is_no_fault_and_a_command_that_is_gone_is(doctor, home):
    (home / ".cursor").mkdir()
    code, checks = doctor("compare")
    assert (code, notice_of(checks["Cursor"]["next_step"]).params) == (0, {"command": "marketplace-mcp install cursor"})
    gone = {"mcpServers": {"rynok": {"command": str(home / "marketplace-mcp")}}}
    (home / ".cursor/mcp.json").write_text(json.dumps(gone))
    assert kind(doctor("compare")[1]["Cursor"]["detail"]) == "doctor.gone"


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
        two=source("two", RynokError("transport_down", "Ольга is refused.", reason=Reason.BLOCKED)),
        three=raising(ImportError(said)),
        four=source("four", warnings=[drift(said).cause]),
        five=source("five", KeyError("Ольга")),
    )
    (home / ".cursor").mkdir()
    (home / ".cursor/mcp.json").write_text("oops")

    assert doctor("one,two,three,four,five", "--report", str(home / "report.json"))[0] == 3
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
    assert (len(steps["four"][0]["remarks"]), steps["five"][0]["reason"]) == (1, "internal")
    assert {"python", "mcp", "rynok-mcp-core"} <= set(report["versions"])
    assert {"ONE_PROXY", "RYNOK_CITY"} <= set(report["settings_given"])


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["doctor", "nowhere"], "unknown_source"),
        (["doctor", "--report", f"no{os.sep}r.json"], "file.no_folder"),
        (["--demo", "doctor"], "doctor.demo"),
    ],
)
def test_a_wrong_wish_is_refused_before_any_check(capsys, arguments, told):
    assert run_command(arguments) == 1
    assert told in kinds_in(capsys.readouterr().err)
