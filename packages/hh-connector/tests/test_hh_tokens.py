import asyncio
import base64
import json
import os
import sqlite3
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from loopback_web import free_port
from mcp import Client, StdioServerParameters

from hh_connector.access.store import Pair, Store
from mcp_core import RynokError
from mcp_core.runtime.call import Caller
from mcp_core.testing import kind, kinds_in, notice_of
from mcp_core.transport.scripted import Reply

SERVER = [sys.executable, "-c", "import hh_connector; hh_connector.main()"]
EXPIRED = Reply({"errors": [{"type": "oauth", "value": "token_expired"}]}, 403)
NEW_PAIR = {"access_token": "access-2", "refresh_token": "refresh-2"}
OLD, NEW = Pair("access-1", "refresh-1"), Pair(**NEW_PAIR)


def invalid_grant(why):
    return Reply({"error": "invalid_grant", "error_description": why}, 400)


def echo(request):
    """A profile named after the token that asked for it."""
    token = {name.lower(): value for name, value in request.headers.items()}["authorization"].split()[1]
    return EXPIRED if token == OLD.access_token else {"is_employer": True, "first_name": token}


@pytest.fixture
def store(sites):
    sites.on("/me", echo)
    return Store(Path(os.environ["RYNOK_HOME"]))


async def as_caller(tools, tool, key=None, headers=None, **arguments):
    caller = Caller(key_id=key, headers={"host": "team.test", **(headers or {})})
    return (await tools.runtime.call(tools.runtime.operation(tool), arguments, caller)).as_dict()


async def test_login_uses_state_and_pkce_and_works_once(hh, sites, samples, application, store):
    sites.on("/token", NEW_PAIR)
    tools = await hh()
    asked = dict(parse_qsl(urlsplit((await tools.call("hh_login"))["url"]).query))
    for address in ("c0de", "https://team.test/?code=c0de&state=forged"):
        assert (await tools.error("hh_login", address=address))["code"] == "bad_request"
    address = f' "{asked["redirect_uri"]}?code=c0de&state={asked["state"]}#_" '
    with pytest.raises(RynokError) as refused:
        await as_caller(tools, "hh_login", key="another key", address=address)
    assert refused.value.message.kind == "hh.unknown_login"
    assert await tools.call("hh_login", address=address) == {"logged_in": True}
    assert (await tools.error("hh_login", address=address))["code"] == "bad_request"
    (form,) = map(samples.body, sites.requests)
    challenge = base64.urlsafe_b64encode(sha256(form["code_verifier"][0].encode()).digest()).rstrip(b"=").decode()
    assert (asked["code_challenge"], asked["code_challenge_method"]) == (challenge, "S256")
    assert (form["code"], form["redirect_uri"]) == (["c0de"], [asked["redirect_uri"]])
    assert (await tools.call("hh_auth_status"))["name"] == "access-2"
    assert sys.platform == "win32" or store.path.stat().st_mode & 0o077 == 0


async def test_a_refused_login_stores_nothing(hh, application, store):
    tools = await hh()
    state = dict(parse_qsl((await tools.call("hh_login"))["url"]))["state"]
    assert (await tools.error("hh_login", address=f"?error=access_denied&state={state}"))["code"] == "permission_denied"
    assert store.login("default") is None


@pytest.mark.parametrize("missing", ["client_secret", "redirect_uri"])
async def test_login_names_the_setting_that_it_lacks(hh, application, missing):
    assert missing.upper() in (await (await hh(**{missing: ""})).error("hh_login"))["message"]


async def test_each_caller_gets_only_its_own_token(hh, store, monkeypatch):
    store.keep_login("anna", Pair("annas", "r"))
    tools = await hh(app_token="shared")

    async def token(*caller):
        return (await as_caller(tools, "hh_auth_status", *caller))["name"]

    assert [await token(), await token("anna"), await token("boris")] == ["own-token", "annas", "shared"]
    assert await token("anna", {"x-hh-token": "passing"}) == "passing"
    assert b"passing" not in store.path.read_bytes()
    with pytest.raises(RynokError, match="X-HH-Token"):
        await token("anna", {"x-hh-token": "two words"})
    store.keep_login("default", Pair("operators", "r"))
    assert [await token(), await token("boris")] == ["operators", "shared"]
    monkeypatch.setenv("MCP_PROXY_AUTHENTICATES", "1")
    assert await token() == "shared"
    with pytest.raises(RynokError) as refused:
        await as_caller(tools, "hh_login")
    assert refused.value.message.kind == "hh.no_logins"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("hh_vacancy_search", {}),
        ("hh_vacancy", {"vacancy": 1}),
        ("hh_employer_search", {"query": "а"}),
        ("hh_employer", {"employer": 1}),
        ("hh_salary_stats", {"query": "а"}),
        ("hh_skills", {"query": "а"}),
    ],
)
async def test_one_tokens_answers_are_not_cached_for_another(hh, sites, samples, tool, arguments):
    item = samples.job(1, 100, description="", key_skills=[])
    sites.on("/vacancies|/employers", item | {"items": [item], "found": 1, "pages": 1})
    tools = await hh()
    for token in ("one", "other", "one"):
        await as_caller(tools, tool, headers={"x-hh-token": token}, **arguments)
    used = [request.headers["Authorization"] for request in sites.asked("/vacancies|/employers")]
    assert used == ["Bearer one"] * (len(used) // 2) + ["Bearer other"] * (len(used) // 2) != []


async def test_the_application_token_is_requested_once_and_never_replaced_unasked(
    hh, sites, samples, application, store
):
    sites.on("/token", {"access_token": "app-1"})
    servers = [await hh(token=""), await hh(token="")]
    statuses = await asyncio.gather(*(tools.call("hh_auth_status") for tools in servers * 2))
    assert {status["name"] for status in statuses} == {"app-1"}
    sites.on("/me", samples.refusal(403, "oauth", "token_revoked"))
    assert "hh.next.new_token" in kinds_in((await (await hh(token="")).error("hh_auth_status"))["next_step"])
    assert len(sites.asked("/token")) == 1


async def test_the_new_pair_is_stored_before_a_refused_write_goes_again(hh, sites, samples, store):
    store.keep_login("default", OLD)
    sites.on("/token", NEW_PAIR)
    sites.on("/leave", EXPIRED, lambda request: {"stored": store.login("default") == NEW})
    assert (await (await hh(toolsets="chats")).call("hh_chat_leave", chat_id=1, confirm=True))["data"]["stored"]
    assert samples.body(sites.requests[1]) == {"grant_type": ["refresh_token"], "refresh_token": ["refresh-1"]}


@pytest.mark.parametrize(
    "reply", [invalid_grant("token not expired"), invalid_grant("token deactivated"), Reply("", 503)]
)
async def test_a_failed_refresh_keeps_the_pair_and_does_not_switch_account(hh, sites, store, reply):
    store.keep_login("default", OLD)
    sites.on("/token", reply)
    await (await hh()).error("hh_auth_status")
    assert (store.login("default"), len(sites.asked("/token"))) == (OLD, 1)
    assert all("own-token" not in str(request.headers) for request in sites.requests)


async def test_a_refresh_outlives_a_call_that_ran_out_of_time(hh, sites, store):
    store.keep_login("default", OLD)
    sites.on("/token", lambda request: asyncio.sleep(0.4, NEW_PAIR))
    assert (await (await hh(timeout=0.2)).error("hh_auth_status"))["code"] == "timeout"
    assert (await (await hh(timeout=9)).call("hh_auth_status"))["name"] == "access-2"
    assert len(sites.asked("/token")) == 1


async def test_logout_revokes_and_forgets(hh, sites, store):
    store.keep_login("default", NEW)
    sites.on("/token", Reply("", 204))
    tools = await hh(toolsets="account", token="")
    await tools.call("hh_logout", confirm=True)
    assert sites.requests[0].headers["Authorization"] == "Bearer access-2"
    assert b"refresh-2" not in store.path.read_bytes()
    assert (await tools.call("hh_auth_status"))["token"] == "none"


@pytest.mark.parametrize("why", ["token_revoked", "bad_authorization", "application_not_found", "token_expired"])
async def test_logout_forgets_a_dead_login(hh, sites, samples, store, why):
    store.keep_login("default", OLD)
    sites.on("/token", samples.refusal(403, "oauth", why), invalid_grant("token deactivated"))
    sites.on("/vacancies", {"items": [], "found": 0, "pages": 0})
    tools = await hh(toolsets="account", token="", app_token="app")
    assert kind((await tools.call("hh_logout", confirm=True))["note"]) == "hh.forgotten"
    await tools.call("hh_vacancy_search", query="повар")
    assert (store.login("default"), sites.requests[-1].headers["Authorization"]) == (None, "Bearer app")


async def test_a_login_that_could_not_be_revoked_is_kept(hh, sites, store):
    store.keep_login("default", NEW)
    sites.on("/token", Reply(status=503))
    await (await hh(toolsets="account")).error("hh_logout", confirm=True)
    assert store.login("default") == NEW


async def test_a_store_from_a_later_release_is_left_alone(hh, store):
    store.keep_login("default", NEW)
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = store.path.read_bytes()
    assert "newer Rynok" in notice_of((await (await hh()).error("hh_auth_status"))["message"]).params["problem"]
    assert store.path.read_bytes() == before


async def test_four_processes_with_an_expired_token_cause_one_refresh(web, store):
    store.keep_login("default", OLD)
    all_refused = asyncio.Barrier(4)

    async def me(visit):
        if (reply := echo(visit)) is EXPIRED:
            await all_refused.wait()
        return reply

    web.on("/me", me)
    web.on("/token", lambda visit: asyncio.sleep(0.5, NEW_PAIR), invalid_grant("token has already been refreshed"))

    async def ask():
        async with Client(StdioServerParameters(command=SERVER[0], args=SERVER[1:], env=dict(os.environ))) as client:
            return (await client.call_tool("hh_auth_status", {})).structured_content

    statuses = await asyncio.gather(*(ask() for _ in range(4)))
    assert len(web.asked("/token")) == 1
    assert [status["name"] for status in statuses] == ["access-2"] * 4
    assert store.login("default") == NEW


async def test_a_team_server_logs_one_key_in_through_its_callback(web, application, store, monkeypatch):
    anna, boris, port = "anna-0123456789abcdef", "boris-0123456789abcdef", free_port()
    monkeypatch.setenv("MCP_API_KEYS", f"{anna},{boris}")
    monkeypatch.setenv("MCP_PORT", str(port))
    monkeypatch.setenv("HH_APP_TOKEN", "shared")
    web.on("/me", echo)
    web.on("/token", NEW_PAIR)

    async def call(tool, key, **headers):
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool}}
        headers |= {"Authorization": f"Bearer {key}", "Accept": "application/json, text/event-stream"}
        reply = await http.post("/mcp", json=message, headers=headers)
        return json.loads(reply.text[reply.text.index("{") :])["result"]["structuredContent"]

    server = await asyncio.create_subprocess_exec(*SERVER, "--transport", "http", stderr=asyncio.subprocess.PIPE)
    try:
        assert b"Serving" in await server.stderr.readline()
        async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=30) as http:
            state = dict(parse_qsl((await call("hh_login", anna))["url"]))["state"]
            pages = [await http.get(f"/oauth/callback?code=c0de&state={sent}") for sent in ("forged", state, state)]
            assert [page.status_code for page in pages] == [400, 200, 400]
            assert [(await call("hh_auth_status", key))["name"] for key in (anna, boris)] == ["access-2", "shared"]
            assert (await call("hh_auth_status", anna, **{"X-HH-Token": "passing"}))["name"] == "passing"
    finally:
        server.terminate()
        await server.communicate()
    assert store.login(sha256(anna.encode()).hexdigest()) == NEW
    assert anna.encode() not in store.path.read_bytes()
