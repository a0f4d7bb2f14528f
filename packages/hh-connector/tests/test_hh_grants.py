"""A token that hh.ru has issued is stored, however the process that asked for it ends. All on real processes."""

import asyncio
import json
import os
import signal
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import httpx
import pytest
from loopback_web import eventually, free_port

from hh_connector import source
from hh_connector.access.store import Attempt, Pair, Store
from mcp_core import RynokError
from mcp_core.testing import kind
from mcp_core.transport.scripted import Reply

SERVER = "import hh_connector; hh_connector.main()"
COMMAND = """
import argparse, asyncio, signal, hh_connector.commands, mcp_core.runtime
signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background ignores it
parser = argparse.ArgumentParser()
hh_connector.commands.register(parser.add_subparsers())
async def run(args):
    async with mcp_core.runtime.Runtime([hh_connector.source()]) as runtime:
        await args.run(args, runtime)
asyncio.run(run(parser.parse_args()))
"""
EXPIRED = Reply({"errors": [{"type": "oauth", "value": "token_expired"}]}, 403)
OLD, NEW = Pair("access-1", "refresh-1"), Pair("access-2", "refresh-2")
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends signals to a process group")


class SlowHh:
    """Answers a request for a token only when the test says so."""

    def __init__(self, web):
        self.asked, self.may_answer = asyncio.Event(), asyncio.Event()
        self.store = Store(Path(os.environ["RYNOK_HOME"]))
        web.on("/token", self._grant)
        web.on("/me", lambda visit: {} if NEW.access_token in visit.headers["authorization"] else EXPIRED)

    def prepare(self, grant):
        """The tool call that leads to this grant."""
        if grant == "login":
            self.store.keep_attempt(Attempt("state", "default", "verifier", "https://team.test/"))
            return {"name": "hh_login", "arguments": {"address": "?code=c0de&state=state"}}
        if grant == "refresh":
            self.store.keep_login("default", OLD)
        return {"name": "hh_auth_status"}

    def has_stored(self):
        return self.store.login("default") == NEW or self.store.application_token("client-1") == NEW.access_token

    async def answer_is_stored(self):
        assert not self.has_stored()
        self.may_answer.set()
        await eventually(self.has_stored, 30)

    async def _grant(self, visit):
        self.asked.set()
        await self.may_answer.wait()
        return vars(NEW)


@pytest.fixture
def slow(web, application):
    return SlowHh(web)


@asynccontextmanager
async def started(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", *arguments, start_new_session=True, **pipes)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


def message(method, params):
    return {"jsonrpc": "2.0", "id": method, "method": method, "params": params}


@pytest.mark.parametrize(
    ("grant", "ending"),
    [
        *((grant, "stdin") for grant in ("refresh", "login", "application")),
        *(pytest.param("refresh", name, marks=posix) for name in ("SIGTERM", "SIGHUP", "SIGKILL")),
    ],
)
async def test_the_server_is_gone_before_the_answer(slow, grant, ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    async with started(SERVER) as server, asyncio.timeout(60):
        server.stdin.write(json.dumps(message("initialize", hello)).encode() + b"\n")
        await server.stdout.readline()
        server.stdin.write(json.dumps(message("tools/call", slow.prepare(grant))).encode() + b"\n")
        await slow.asked.wait()
        if ending == "stdin":
            server.stdin.close()
        else:
            os.killpg(server.pid, signal.Signals[ending])
        await asyncio.gather(server.stdout.read(), server.stderr.read(), server.wait())
    await slow.answer_is_stored()


@posix
async def test_ctrl_c_in_a_command(slow):
    async with started(COMMAND, "hh", "login", "--app") as command, asyncio.timeout(60):
        await slow.asked.wait()
        for _ in range(2):
            os.killpg(command.pid, signal.SIGINT)
            await asyncio.sleep(0.3)
        assert await command.wait() != 0
    await slow.answer_is_stored()


@posix
async def test_a_team_server_waits_for_its_grant_as_it_must_in_a_container(slow, monkeypatch):
    monkeypatch.setenv("MCP_PORT", port := str(free_port()))
    slow.prepare("login")
    async with started(SERVER, "--transport", "http") as server, httpx.AsyncClient() as http, asyncio.timeout(60):
        assert b"Serving" in await server.stderr.readline()
        page = asyncio.create_task(http.get(f"http://127.0.0.1:{port}/oauth/callback?code=c0de&state=state"))
        await slow.asked.wait()
        server.terminate()
        await asyncio.gather(page, return_exceptions=True)
        asyncio.get_running_loop().call_later(1, slow.may_answer.set)
        await server.wait()
        assert slow.has_stored()


async def test_calls_that_are_cancelled_or_run_out_of_time_share_one_grant(slow, web, serve, settings):
    settings(timeout=2)
    slow.prepare("refresh")
    tools = await serve(source, transport=None)
    cancelled = asyncio.create_task(tools.call("hh_auth_status"))
    await slow.asked.wait()
    cancelled.cancel()
    assert (await tools.error("hh_auth_status"))["code"] == "timeout"
    await slow.answer_is_stored()
    assert len(web.asked("/token")) == 1


async def test_a_store_that_is_locked_for_longer_than_sqlite_waits(slow, serve):
    slow.prepare("refresh")
    status = asyncio.create_task((await serve(source, transport=None)).call("hh_auth_status"))
    await slow.asked.wait()
    with closing(sqlite3.connect(slow.store.path)) as backup:
        backup.execute("BEGIN EXCLUSIVE")
        slow.may_answer.set()
        await asyncio.sleep(6)
    assert ((await status)["token"], slow.has_stored()) == ("login", True)


async def test_a_refusal_comes_back_from_the_process_whole(slow, web, serve):
    slow.prepare("refresh")
    web.on("/token", Reply({"error": "invalid_grant", "error_description": "bad token"}, 400))
    error = await (await serve(source, transport=None)).error("hh_auth_status")
    assert (kind(error["message"]), kind(error["next_step"])) == ("hh.bad_grant", "hh.next.call_login")
    assert (error["reason"], error["hh_code"]) == ("login", "invalid_grant/bad token")


async def test_a_process_that_cannot_start_spends_no_token(slow, serve, monkeypatch, tmp_path):
    slow.prepare("refresh")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "removed"))
    error = await (await serve(source, transport=None)).error("hh_auth_status")
    assert (kind(error["message"]), error["reason"]) == ("job_died", "internal")
    assert (slow.asked.is_set(), slow.store.login("default")) == (False, OLD)


async def test_the_wait_for_another_process_has_an_end(slow, monkeypatch):
    monkeypatch.setattr("hh_connector.access.store.LONGEST_LOCK_WAIT", 0)
    async with slow.store.locked():
        with pytest.raises(RynokError) as refused:
            await slow.store.forget_login("default")
    assert refused.value.message.kind == "hh.store_busy"
