"""Real server processes and a real Chromium under rough handling."""

import asyncio
import os
import random
import sqlite3
import sys
from contextlib import AsyncExitStack
from itertools import pairwise
from pathlib import Path

import psutil
import pytest
import toy_shop
from loopback_web import eventually
from stdio_process import ServerProcess, script
from toy_shop import HOME, goods

from marketplace_connector.unified import unified_runtime
from mcp_core.transport.scripted import Reply


def toy_server(**environment):
    return ServerProcess(sys.executable, toy_shop.__file__, **environment)


def echo(visit):
    return goods(visit.url.split("q=")[1].split("&")[0])


async def forever(visit):
    await asyncio.Event().wait()


@pytest.fixture
def no_tabs(web, chrome):
    web.on(r"shop.test/$", HOME)
    web.on("/search", echo)

    async def check():
        return await chrome.tabs() == []

    return check


async def test_ten_servers_start_one_chrome_keep_the_gap_and_their_own_tabs(web, chrome, no_tabs):
    async with AsyncExitStack() as stack:
        starting = (stack.enter_async_context(toy_server(TOY_MIN_GAP="0.4", TOY_TIMEOUT="120")) for _ in range(10))
        servers = await asyncio.gather(*starting)
        for turn in ("cold", "warm"):
            answers = await asyncio.gather(*(s.call("toy_search", query=f"{turn}{n}") for n, s in enumerate(servers)))
            assert [answer["items"][0]["id"] for answer in answers] == [f"{turn}{n}" for n in range(10)]
        assert len(await chrome.tabs()) == 10
    times = [visit.at for visit in web.asked("q=warm")]
    assert times[-1] - times[0] > 9 * 0.4 - 0.3
    assert min(later - sooner for sooner, later in pairwise(times)) > 0.1  # arrival adds jitter to the 0.4
    assert len(chrome.starts) == 1
    await eventually(no_tabs)


@pytest.mark.parametrize("how", ["stdin", "SIGTERM"])
@pytest.mark.parametrize("stuck_on", ["test/$", "/search"])
async def test_a_server_stopped_mid_call_exits_in_time_and_leaves_no_tab(web, no_tabs, how, stuck_on):
    web.on(stuck_on, forever)
    async with toy_server() as server:
        server.start("toy_search", query="tea")
        await eventually(lambda: web.asked(stuck_on), 60)
        if how == "SIGTERM":
            server.process.terminate()
            await asyncio.wait_for(server.process.wait(), 5)
    assert server.process.returncode == 0
    assert "Traceback" not in server.log
    await eventually(no_tabs)


async def test_calls_cancelled_at_random_leave_nothing_stuck(web, chrome, no_tabs):
    async def slowly(visit):
        await asyncio.sleep(rng.uniform(0, 0.05))
        return echo(visit)

    rng = random.Random(1)
    web.on("/search", slowly)
    web.on("/item", "<b class=price>5</b>")
    async with toy_server(TOY_MIN_GAP="0.01") as server:
        for _ in range(40):
            kept = asyncio.create_task(server.call("toy_search", query=(query := f"q{rng.randrange(30)}")))
            doomed = [server.start("toy_search", query=query), server.start("toy_card", product=rng.randrange(99))]
            await asyncio.sleep(rng.uniform(0, 0.06))
            for answer in doomed:
                server.cancel(answer)
            assert (await kept)["items"][0]["id"] == query
        assert (await server.call("toy_card", product=100))["price"] == 5
        assert len(await chrome.tabs()) == 1
    assert "Traceback" not in server.log
    await eventually(no_tabs)


async def test_the_tab_of_a_killed_server_is_closed_by_a_later_one(web, chrome, no_tabs):
    async with toy_server() as killed:
        await killed.call("toy_search", query="tea")
        killed.process.kill()
    with sqlite3.connect(Path(os.environ["RYNOK_HOME"]) / "pacing.db") as database:
        database.execute("UPDATE tabs SET stale_at = 0")  # as if its time had passed
    database.close()
    async with toy_server() as server:
        await server.call("toy_search", query="tea")
    await eventually(no_tabs)


async def test_an_unwritable_home_and_a_corrupt_database_cost_no_answer(web, chrome, no_tabs, tmp_path):
    async with toy_server(TOY_MIN_GAP="0.01") as server:
        await server.call("toy_search", query="first")
        (Path(os.environ["RYNOK_HOME"]) / "pacing.db").write_bytes(os.urandom(4096))
        assert (await server.call("toy_search", query="second"))["items"]
    (tmp_path / "file").touch()  # permissions would not stop root; a file in the way stops anyone
    async with toy_server(RYNOK_HOME=str(tmp_path / "file" / "home"), TOY_MIN_GAP="0.01") as server:
        assert (await server.call("toy_search", query="third"))["items"]
    assert "this process only" in server.log
    await eventually(no_tabs)


async def test_a_killed_worker_is_replaced_and_none_outlives_the_server(web):
    web.on("localhost", "<html><body><article><p>" + "Чай заваривают кипятком. " * 40 + "</p></article></body></html>")
    async with ServerProcess(script("research-mcp"), READ_ALLOW_HOSTS="localhost", no_proxy="") as server:
        assert "кипятком" in (await server.call("read_page", url="https://localhost/1"))["content"]
        for worker in psutil.Process(server.process.pid).children(recursive=True):
            worker.kill()
        assert "кипятком" in (await server.call("read_page", url="https://localhost/2"))["content"]
        workers = psutil.Process(server.process.pid).children(recursive=True)
    assert workers
    assert psutil.wait_procs(workers, timeout=5)[1] == []


async def test_planted_secrets_reach_no_log_error_or_report(web, chrome, tmp_path):
    names = ["MPSTATS_MP_AUTH", "MPSTATS_TOKEN", "HH_TOKEN", "HH_CLIENT_SECRET", "MCP_API_KEYS"]
    names += [f"{provider}_API_KEY" for provider in ("BRAVE", "JINA", "SERPER", "EXA", "FIRECRAWL")]
    secrets = {name: f"planted-{number}-0123456789" for number, name in enumerate(names)}
    settings = secrets | {
        "WB_PROXY": web.url.replace("//", "//user:planted-proxy@"),
        "RYNOK_NOTIFY": "json://user:planted-notify@127.0.0.1:1/",
        "HH_UA_EMAIL": "team@shop.test",
        "RYNOK_LOG_LEVEL": "debug",
        "LOG_FILE": str(tmp_path / "research.log"),
    }
    settings |= {f"{name}_MIN_GAP": "0" for name in ("WB", "OZON", "YANDEX", "DETMIR", "MPSTATS")}

    def leaky(status):
        """Repeats whatever it was sent, as careless error pages do."""

        def answer(visit):
            said = f"{visit.headers} {visit.body!r} ip 203.0.113.7"
            body = {"message": said, "error": {"message": said}, "errors": [{"type": said}], said: 1}
            return Reply(body, status, {"Set-Cookie": "session=planted-cookie"})

        return answer

    calls = {
        **{f"{shop}_search": {"query": "чайник"} for shop in ("ozon", "yandex", "detmir")},
        "wb_history": {"product": 1},
        "mpstats_account": {},
        "hh_vacancy": {"vacancy": "1"},
        "web_search": {"query": "чайник"},
    }
    for tool, arguments in calls.items():  # a call that is refused for its arguments would prove nothing
        unified_runtime().operation(tool).inputs.validate(arguments)
    said = []
    for status in (200, 400, 403, 500):
        web.on("", leaky(status))
        web.on(r"ozon.ru/$|yandex.ru/$", Reply("<title>Shop</title>", headers={"Set-Cookie": "a=planted-cookie"}))
        async with ServerProcess(script("marketplace-mcp"), **settings) as server:
            errors = await asyncio.gather(*(server.call(tool, **arguments) for tool, arguments in calls.items()))
            said += [*errors, await server.call("marketplace_selfcheck", sources=["ozon", "detmir", "mpstats"])]
        said.append(server.log)
    assert any("planted" in str(visit.headers) for visit in web.visits)
    said.append((tmp_path / "research.log").read_text(encoding="utf-8"))
    assert [text for text in map(str, said) if "planted-" in text or "203.0.113.7" in text] == []
