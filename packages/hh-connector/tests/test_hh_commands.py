import argparse
import asyncio
import csv
import io
import json
import os
import socket
import time
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import Mock
from urllib.parse import parse_qsl

import httpx
import pytest
from loopback_web import free_port

from hh_connector import source
from hh_connector.access.store import Pair, Store
from hh_connector.commands import register
from hh_connector.market.vacancies import Pay, Posting
from mcp_core import RynokError
from mcp_core.errors import Unavailable
from mcp_core.notices import Reader
from mcp_core.runtime import Runtime
from mcp_core.transport.scripted import Reply

PAIR = {"access_token": "access-1", "refresh_token": "refresh-1"}
DAY = 86_400


@pytest.fixture
def run(sites, dictionaries, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def command(line, connectors=(source,)):
        parser = argparse.ArgumentParser()
        register(parser.add_subparsers())
        args = parser.parse_args(["hh", *line.split()])
        async with Runtime([connector() for connector in connectors], transport=sites) as runtime:
            return await args.run(args, runtime)

    return command


@pytest.fixture
def store():
    return Store(Path(os.environ["RYNOK_HOME"]))


@pytest.fixture
def dated(sites, samples):
    """Vacancies of these ages in seconds, behind a search that filters on dates as hh.ru does."""

    def serve(ages):
        now = time.time()
        jobs = [(now - age, samples.job(number)) for number, age in enumerate(ages)]

        def search(request):
            given = request.params
            if "period" in given and "date_from" in given:
                return samples.refusal(400, "bad_argument", "period")
            start, end = now - int(given.get("period", 9999)) * DAY, now
            if "date_from" in given:
                moments = (datetime.fromisoformat(given[name]).astimezone(UTC) for name in ("date_from", "date_to"))
                start, end = (round(moment.timestamp() / 300) * 300 for moment in moments)
            return samples.page([job for moment, job in jobs if start <= moment <= end], request)

        sites.on("/vacancies", search)

    return serve


async def refusal_of(command):
    with pytest.raises(RynokError) as refused:
        await command
    return refused.value


def files():
    return [path.name for path in Path().iterdir()]


def ids(name):
    return sorted(int(json.loads(line)["id"]) for line in Path(name).read_text(encoding="utf-8").splitlines())


async def test_the_csv_suits_russian_excel_and_holds_no_formula(run, samples, listed):
    snippet = {"requirement": "-Знать <highlighttext>нож</highlighttext>; и <3"}
    listed([samples.job(1, 1500.5, name="=1+1", snippet=snippet, professional_roles=[{"name": "А"}, {"name": "Б"}])])
    assert await run("export повар --area мск -o Jobs.CSV") == 0
    content = Path("Jobs.CSV").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfid;title;")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=";")
    assert (row["title"], row["requirements"], row["roles"]) == ("'=1+1", "'-Знать нож; и <3", "А, Б")
    assert (row["pay_min"], row["pay_max"], row["pay_gross"], row["experience"]) == ("1500,5", "", "False", "1-3 years")
    assert files() == ["Jobs.CSV"]


async def test_the_csv_has_a_russian_heading_for_every_field(russian, run, samples, listed):
    listed([samples.job(1, 1500)])
    await run("export повар -o jobs.csv")
    (row,) = csv.DictReader(io.StringIO(Path("jobs.csv").read_text("utf-8-sig")), delimiter=";")
    assert (row["Зарплата от"], row["До вычета налогов"], row["Опыт"]) == ("1500", "нет", "лет: 1-3")
    assert len(row) == len({*Posting.model_fields} - {"pay", "archived", "published_at"}) + len(Pay.model_fields)


@pytest.mark.parametrize(("option", "expected"), [("", 5003), ("--days 20", 3457)])
async def test_an_export_goes_past_the_cap(run, dated, sites, option, expected):
    dated([*range(0, 5000 * 500, 500), 90 * DAY, 400 * DAY, 3000 * DAY])
    assert await run(f"export -o all.jsonl {option}") == 0
    assert ids("all.jsonl") == list(range(expected))
    assert len(sites.requests) < 1.5 * expected / 100


async def test_what_cannot_be_reached_is_said_and_the_file_is_marked(run, dated, capsys):
    dated([1000] * 2050 + [DAY])
    assert (await refusal_of(run("export -o all.jsonl"))).message.kind == "hh.short_export"
    assert "all.partial.jsonl: 2001 of 2051" in capsys.readouterr().out
    assert (files(), len(ids("all.partial.jsonl"))) == (["all.partial.jsonl"], 2001)


async def test_ignored_dates_do_not_cause_endless_splitting(run, sites, samples, listed):
    listed([samples.job(number) for number in range(2100)])
    assert (await refusal_of(run("export -o all.jsonl"))).message.kind == "hh.short_export"
    assert len(sites.requests) == 22


async def test_a_failure_keeps_old_files_and_the_rows_so_far(run, sites, dated):
    dated(range(250))
    sites.on("page=2", Reply(status=500))
    for name in ("all.jsonl", "all.partial.jsonl"):
        Path(name).write_text("old")
    assert (await refusal_of(run("export -o all.jsonl --overwrite"))).message.kind == "hh.trouble"
    assert Path("all.jsonl").read_text() == Path("all.partial.jsonl").read_text() == "old"
    assert len(ids("all.partial-2.jsonl")) == 200


async def test_ctrl_c_keeps_the_old_file_and_the_rows_so_far(run, sites, dated):
    dated(range(250))
    Path("all.jsonl").write_text("old")
    export = asyncio.create_task(run("export -o all.jsonl --overwrite"))
    sites.on("page=2", lambda request: asyncio.sleep(9, export.cancel()))
    await asyncio.wait([export])
    assert (export.cancelled(), Path("all.jsonl").read_text(), len(ids("all.partial.jsonl"))) == (True, "old", 200)


async def test_a_file_that_appears_during_the_export_is_replaced_only_on_request(run, sites, samples):
    def search(request):
        Path("all.jsonl").write_text("mine")
        return samples.page([samples.job(1)], request)

    sites.on("/vacancies", search)
    assert (await refusal_of(run("export -o all.jsonl"))).message.kind == "file.exists"
    assert (Path("all.jsonl").read_text(), ids("all.partial.jsonl")) == ("mine", [1])
    assert await run("export -o all.jsonl --overwrite") == 0
    assert (ids("all.jsonl"), sorted(files())) == ([1], ["all.jsonl", "all.partial.jsonl"])


async def test_a_file_that_excel_holds_costs_no_rows(run, samples, listed, monkeypatch):
    listed([samples.job(1)])
    monkeypatch.setattr(Path, "replace", Mock(side_effect=PermissionError))
    assert (await refusal_of(run("export -o all.jsonl --overwrite"))).message.kind == "file.in_use"
    assert ids("all.partial.jsonl") == [1]


async def test_a_person_is_shown_what_an_assistant_finds_in_an_errors_fields(run, sites, samples):
    sites.on("/vacancies", samples.refusal(403, "x", "captcha_required", fallback_url="https://hh.ru/check"))
    for line, shown in (("--area Киров", "1866"), ("", "https://hh.ru/check")):
        assert shown in (await refusal_of(run(f"export -o a.csv {line}"))).next_step.words(Reader.PERSON)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("-o a.xlsx", "hh.bad_suffix"),
        ("-o old.csv", "file.exists"),
        ("-o no/a.csv", "file.no_folder"),
        ("-o a.csv --days 31", "invalid.at_most"),
        ("-o a.csv", "hh.no_token"),
    ],
)
async def test_a_refused_export_leaves_no_file(run, sites, samples, line, problem):
    sites.on("/vacancies", samples.refusal(403, "forbidden"))
    Path("old.csv").touch()
    assert (await refusal_of(run(f"export {line}"))).message.kind == problem
    assert files() == ["old.csv"]


async def test_login_waits_on_loopback_for_its_own_state(run, sites, settings, application, store, monkeypatch):
    settings(redirect_uri=f"http://127.0.0.1:{free_port()}/oauth/callback")
    sites.on("/token", PAIR)
    statuses = []

    def browser(url):
        asked = dict(parse_qsl(url))
        for state in ("forged", asked["state"]):
            statuses.append(httpx.get(asked["redirect_uri"], params={"code": state, "state": state}).status_code)

    monkeypatch.setattr("webbrowser.open", browser)
    assert await asyncio.wait_for(run("login"), 20) == 0
    assert (statuses, store.login("default")) == ([400, 200], Pair(**PAIR))
    assert not sites.asked("forged")


@pytest.mark.parametrize("way", ["another host", "port taken"])
async def test_login_falls_back_to_a_pasted_address(run, sites, settings, application, store, monkeypatch, capsys, way):
    def paste():
        (url,) = (line for line in capsys.readouterr().out.splitlines() if line.startswith("https://hh.ru/oauth"))
        return f"https://team.test/?code=c0de&state={dict(parse_qsl(url))['state']}"

    monkeypatch.setattr("builtins.input", paste)
    sites.on("/token", PAIR)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        if way == "port taken":
            settings(redirect_uri=f"http://127.0.0.1:{taken.getsockname()[1]}/")
        assert await run("login --no-browser") == 0
    assert store.login("default") == Pair(**PAIR)


async def test_login_with_nothing_pasted_fails(run, application, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert (await refusal_of(run("login --paste --no-browser"))).message.kind == "hh.nothing_pasted"


async def test_a_new_application_token_on_request(run, sites, application, store):
    store.keep_application_token("client-1", "app-1")
    sites.on("/token", {"access_token": "app-2"})
    assert await run("login --app") == 0
    assert store.application_token("client-1") == "app-2"


async def test_status_and_logout_with_a_dead_token(run, sites, samples, store, capsys):
    store.keep_login("default", Pair(**PAIR))
    sites.on("/me", {"is_employer": True, "employer": {"id": 7, "name": "\x1b[2JСтоловая"}, "manager": {"id": 8}})
    sites.on("/token", samples.refusal(403, "oauth", "token_revoked"))
    assert [await run(line) for line in ("status", "logout", "logout")] == [0, 0, 0]
    said = capsys.readouterr().out
    assert all(part in said for part in ("employer_id: 7", "manager_id: 8", "HH_UA_EMAIL", "may still work", "Nobody"))
    assert ("\x1b" in said, store.login("default")) == (False, None)


async def test_commands_need_the_source(run):
    with pytest.raises(Unavailable) as refused:
        await run("status", connectors=())
    assert refused.value.message.kind == "hh.not_mounted"
