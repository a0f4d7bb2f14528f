"""`setup` as a person or a script uses it."""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from stdio_process import script

from marketplace_connector.install.clients import CLIENTS, Machine
from mcp_core import Fetch, Listing, Road, Shop, Source
from mcp_core.environment import env_file
from mcp_core.runtime.registry import discover
from mcp_core.testing import kinds_in
from mcp_core.transport.scripted import Reply

TOKEN = "123456789:AAbbCCddEEffGGhhIIjjKKllMMnnOOppQQr"
TO_ALERTS = ["", "", "", "нет"]  # the city, perks and uses as they are, and no trial of the shops
AFTER_ALERTS = ["нет", "0"]
DOLL = {"id": "11", "title": "Кукла Маша", "isAvailableOnline": True}
STATE = {"catalog": {"data": {"items": [], "meta": {"length": 0}}}}
SEARCH_PAGE = f"<script>window.appData = JSON.parse({json.dumps(json.dumps(STATE))});</script>"


async def schedule_row(run, code=0):
    checks = json.loads(await run("doctor", "--offline", "--json", "compare", code=code))["checks"]
    [row] = [check for check in checks if check["area"] == "schedule"]
    return row["state"], kinds_in(row["detail"])


async def test_from_an_empty_home_to_a_price_drop_sent_by_the_scheduled_command(run, schedulers, web, monkeypatch):
    monkeypatch.delenv("RYNOK_HOME")
    monkeypatch.setenv("DETMIR_MIN_GAP", "0")
    (schedulers.user / ".cursor").mkdir()
    web.on("inbox.test", {})
    web.on("/v2/products/11", *({"item": DOLL | {"price": {"price": price}}} for price in (1000, 700)))
    address = "jsons://inbox.test/very-secret"
    shown = await run("setup", typing=["казань", "", "1", "нет", "3", address, "да", "", ""])
    await run("watch", "add", "https://www.detmir.ru/product/index/id/11/", "--drop-percent", "10")
    home = env_file.env_file_path().parent
    env_file.forget()

    # The job has none of our settings and another user folder, so it can find the rest only by its command.
    bare = {name: os.environ[name] for name in ("https_proxy", "http_proxy", "SSL_CERT_FILE", "CHROME_BINARY")}
    bare |= {"HOME": str(Path.cwd()), "CHROME_CDP_PORT": os.environ["CHROME_CDP_PORT"]}
    job = await asyncio.create_subprocess_exec(*schedulers.command(), env=bare)
    assert await job.wait() == 0, (home / "schedule/last-run.log").read_text("utf-8")

    _, alert = (json.loads(visit.body) for visit in web.asked(address.removeprefix("jsons")))
    assert "700\u00a0₽" in alert["title"]
    assert "Кукла Маша\nDetsky Mir, Казань" in alert["message"]
    assert {"doctor.scheduled", "doctor.last_ran"} <= (await schedule_row(run))[1]
    assert "env" not in json.loads((schedulers.user / ".cursor/mcp.json").read_bytes())["mcpServers"]["rynok"]
    holders = [file for file in schedulers.user.rglob("*") if file.is_file() and b"very-secret" in file.read_bytes()]
    assert (holders, "very-secret" in shown) == ([home / ".env"], False)


async def test_a_second_run_with_enter_alone_changes_nothing(run, file, saved, schedulers):
    file.write_text("# моё\nWB_MIN_GAP=7\nRYNOK_SOURCES=wb,hh\n", "utf-8")
    shown = await run("setup", typing=["123", "спб", "99", "4 и 5", "", "может", "Нет", "", "Да", "25", "8:30", ""])
    assert {"setup.bad_city", "setup.numbers", "setup.yes_or_no", "schedule.bad_times"} <= kinds_in(shown)
    assert (saved()["RYNOK_CITY"], len(saved()["RYNOK_PERKS"].split(","))) == ("Санкт-Петербург", 2)
    first = file.read_text("utf-8-sig")
    assert first.startswith("# моё\nWB_MIN_GAP=7\nRYNOK_SOURCES=wb,hh\n")
    assert "08:30" in await run("setup", typing=[*TO_ALERTS, "", "", ""])
    assert (file.read_text("utf-8-sig"), schedulers.job.exists()) == (first, True)


@pytest.mark.parametrize(("stop", "code"), [(KeyboardInterrupt(), 130), (EOFError(), 1)])
async def test_stopping_keeps_the_answers_so_far(run, saved, stop, code):
    assert "setup.stopped" in kinds_in(await run("setup", typing=["Уфа", stop], code=code))
    assert saved() == {"RYNOK_CITY": "Уфа"}


def test_without_a_terminal_it_does_not_wait(file):
    with subprocess.Popen([script("marketplace-mcp"), "setup"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as setup:
        assert setup.wait(60) == 1
        assert b"--help" in setup.stderr.read()
    assert not file.exists()


async def test_someone_who_only_seeks_a_job_is_not_asked_about_shops(run, saved):
    await run("setup", typing=["", "", "3", ""])
    assert saved() == {"RYNOK_SOURCES": "hh"}


async def test_options_change_only_what_they_name_and_mend_a_bad_value(run, file, saved, schedulers):
    file.write_text("RYNOK_PERKS=oops\nRYNOK_CITY=Уфа\n", "utf-8")
    await run("setup", "--perks", "ozon_card", "--use", "selling,jobs", "--shops", "Озон", "--notify", "desktop")
    assert {"hh", "mpstats", "wb", "lamoda"} - set(saved()["RYNOK_SOURCES"].split(",")) == {"lamoda"}
    assert saved().items() >= {"RYNOK_CITY": "Уфа", "RYNOK_PERKS": "ozon_card", "COMPARE_SOURCES": "ozon"}.items()
    assert (saved()["RYNOK_NOTIFY"], schedulers.calls) == ("desktop://", [])
    await run("setup", "--city", "none", "--perks", "none", "--use", "all", "--shops", "all", "--notify", "none")
    assert saved() == {}


@pytest.mark.parametrize("option", ["--perks", "--use", "--shops", "--notify", "--schedule", "--clients"])
async def test_a_bad_option_is_named_before_anything_changes(run, file, option):
    assert (await run("setup", "--city", "Уфа", option, "чепуха", code=1)).startswith(option)
    assert not file.exists()


async def test_what_would_override_an_answer_is_pointed_out(run, schedulers, monkeypatch):
    monkeypatch.setenv("RYNOK_CITY", "Омск")
    (config := schedulers.user / ".claude.json").write_text(
        json.dumps({"mcpServers": {"rynok": {"command": "marketplace-mcp", "env": {"RYNOK_CITY": "Тула"}}}})
    )
    shown = await run("setup", "--city", "Уфа", "--use", "jobs", "--clients", "found")
    assert {"setup.overridden", "setup.entry_wins"} <= kinds_in(shown)
    assert json.loads(config.read_bytes())["mcpServers"]["rynok"]["env"]["RYNOK_HOME"] == os.environ["RYNOK_HOME"]


@pytest.fixture
def two_shops(file, web, monkeypatch):
    """Detsky Mir, and a second shop that needs no browser."""
    other = Source(name="wb", title="Other", hosts={"other.test": (Road.HTTPS,)}, shop=Shop(("other.test",)))

    @other.operation()
    async def search(fetch: Fetch, query: str) -> Listing:
        await fetch.get("https://other.test/")
        return Listing(items=[])

    sources = [*discover({"compare", "detmir"}.__contains__).sources, other]
    monkeypatch.setattr("marketplace_connector.cli.setup.loadable_sources", lambda: sources)
    monkeypatch.setenv("DETMIR_MIN_GAP", "0")
    monkeypatch.setenv("CURL_CA_BUNDLE", str(web.ca_file))
    web.on("detmir.ru/search", SEARCH_PAGE)


@pytest.mark.parametrize(("status", "asked"), [(403, "detmir"), (500, None), (200, None)])
async def test_only_a_shop_that_refuses_is_left_out(run, saved, web, two_shops, status, asked):
    web.on("other.test", Reply(status=status))
    await run("setup", "--shops", "answering")
    assert saved().get("COMPARE_SOURCES") == asked


async def test_when_no_shop_answers_none_is_left_out(run, saved, web, two_shops):
    web.on("", Reply(status=403))
    assert "setup.none_answers" in kinds_in(await run("setup", "--shops", "answering", code=1))
    assert saved() == {}


async def test_a_shop_that_answers_once_the_vpn_is_off_comes_back(run, file, saved, web, two_shops):
    file.write_text("COMPARE_SOURCES=detmir\n")
    web.on("other.test", Reply(status=403), {})
    await run("setup", typing=["", "", "да", "да", "", "0", "", ""])
    assert (saved(), len(web.asked("other.test")), len(web.asked("detmir"))) == ({}, 2, 1)


async def test_telegram_goes_to_the_chat_that_sent_the_code_once_its_name_is_confirmed(run, saved, web):
    def message(chat, name, text):
        return {"message": {"text": text, "chat": {"id": chat, "first_name": name}}}

    def send_code(shown):
        code = re.findall(r"\b\d{6}\b", shown)[-1]
        updates.extend([message(666, "Подглядел\x1b[2J", code), message(42, "Анна", code)])
        return "да"

    updates = [message(13, "Чужой", "/start"), {"my_chat_member": {}}]
    web.on("/getUpdates", lambda visit: {"ok": True, "result": updates})
    web.on("/sendMessage", {"ok": True})
    answers = ["2", "токен", f"Use this token: {TOKEN}", "да", send_code, "нет", "да", "да"]
    shown = await run("setup", typing=[*TO_ALERTS, *answers, *AFTER_ALERTS])
    assert saved() == {"RYNOK_NOTIFY": f"tgram://{TOKEN}/42"}
    assert [json.loads(visit.body)["chat_id"] for visit in web.asked("/sendMessage")] == [42]
    assert {"telegram.bad_token", "telegram.no_code"} <= kinds_in(shown)
    assert [word for word in ("Анна", "Чужой", "\x1b[2J", TOKEN[10:]) if word in shown] == ["Анна"]


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (Reply(status=401), "telegram.unknown_token"),
        (Reply(status=409), "telegram.in_use"),
        ("<html>Доступ ограничен", "telegram.unreachable"),
        (OSError(), "telegram.unreachable"),
    ],
)
async def test_trouble_with_telegram_is_told_without_the_token_and_costs_no_address(run, file, saved, web, reply, told):
    file.write_text("RYNOK_NOTIFY=desktop://\n")
    web.on("/getUpdates", reply)
    shown = await run("setup", typing=[*TO_ALERTS, "2", TOKEN, "нет", *AFTER_ALERTS], code=1)
    assert (told in kinds_in(shown), TOKEN[10:] in shown, saved()) == (True, False, {"RYNOK_NOTIFY": "desktop://"})


async def test_an_address_that_refuses_the_test_message_is_not_saved_or_shown(run, saved, web):
    web.on("inbox.test", Reply("very-secret", status=500))
    shown = await run("setup", "--notify", "jsons://inbox.test/very-secret", "--notify", "desktop", code=1)
    assert ("setup.test_lost" in kinds_in(shown), "very-secret" in shown) == (True, False)
    assert saved() == {"RYNOK_NOTIFY": "desktop://"}


async def test_it_waits_for_claude_to_be_quit(run, monkeypatch):
    def quit_it(shown):
        processes.clear()
        return "да"

    processes = [SimpleNamespace(name=lambda: "claude.exe", cmdline=lambda: ["--type=gpu-process"])]
    monkeypatch.setattr("psutil.process_iter", lambda: processes)
    config = CLIENTS["claude-desktop"].place(Machine.here()).path
    config.parent.mkdir(parents=True)
    assert "install.running" in kinds_in(await run("setup", typing=["", "", "3", "", "да", quit_it]))
    assert "rynok" in json.loads(config.read_bytes())["mcpServers"]


async def test_a_scheduler_that_refuses_does_not_stop_the_rest(run, schedulers, saved):
    schedulers.broken.touch()
    shown = await run("setup", "--yes", "--shops", "all", code=1)
    assert {"schedule.refused", "setup.partly"} <= kinds_in(shown)
    assert saved() == {"RYNOK_NOTIFY": "desktop://"}


async def test_a_copy_in_a_cache_schedules_the_lasting_one(run, schedulers, tmp_path, monkeypatch):
    (lasting := tmp_path / "tools/rynok/bin").mkdir(parents=True)
    (lasting / "python").touch()
    installs = []
    monkeypatch.setattr("marketplace_connector.install.installer.is_temporary", lambda path: True)
    monkeypatch.setattr("marketplace_connector.install.uv_tool.tool_scripts", lambda packages: lasting)
    monkeypatch.setattr("marketplace_connector.install.uv_tool.install_tool", installs.append)
    await run("watch", "schedule")
    python, *_, program = schedulers.command()
    assert (Path(python).parent, Path(program).parent, len(installs)) == (lasting, lasting, 1)
    assert "doctor.job_file_gone" in (await schedule_row(run, code=5))[1]


async def test_doctor_follows_the_schedule(run, file, schedulers, monkeypatch):
    assert (await schedule_row(run))[0] == "not_set_up"
    assert "schedule.no_alerts" in kinds_in(await run("watch", "schedule", "--at", "9", "21:30"))
    state, told = await schedule_row(run)
    assert (state, "doctor.never_ran" in told) == ("ok", True)
    (last := file.parent / "schedule/last-run.json").write_text('{"started": 1700000000, "exit_code": 1}')
    assert "doctor.job_failed" in (await schedule_row(run, code=4))[1]
    last.unlink()
    plan = last.with_name("plan.json")
    plan.write_text(json.dumps(json.loads(plan.read_bytes()) | {"since": "2020-01-01T00:00:00Z"}))
    assert "doctor.job_overdue" in (await schedule_row(run, code=4))[1]
    schedulers.job.unlink()
    assert "doctor.job_lost" in (await schedule_row(run, code=5))[1]
    monkeypatch.setenv("RYNOK_NOTIFY", "desktop://")
    shown = await run("watch", "schedule")
    assert ("09:00, 21:30" in shown, "schedule.shell_only" in kinds_in(shown)) == (True, True)
    await run("watch", "unschedule")
    assert ((await schedule_row(run))[0], schedulers.job.exists()) == ("not_set_up", False)


def test_it_works_without_the_comparison(saved):
    program = (
        "import sys; sys.modules['compare_connector'] = None\n"
        "from marketplace_connector.cli.main import run_command as run\n"
        "sys.exit([run(['setup', '--yes', '--city', 'Ufa']), run(['setup', '--schedule', 'yes'])] != [0, 1])"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    assert saved() == {"RYNOK_CITY": "Уфа"}
