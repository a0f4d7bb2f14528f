"""The team server, as a real process."""

import asyncio
import json
import os
import sys
from base64 import b64decode
from hashlib import sha256

import httpx
import httpx2
import pytest
import toy_shop
from loopback_web import eventually, free_port
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from mcp_core.environment.home import state_folder
from mcp_core.state.files import Files

KEY = "a-key-of-the-first-team"
LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


async def start(**settings):
    command = (sys.executable, toy_shop.__file__, "--transport", "http")
    return await asyncio.create_subprocess_exec(*command, env=os.environ | settings, stderr=asyncio.subprocess.PIPE)


@pytest.fixture
async def http():
    port = free_port()
    server = await start(MCP_PORT=str(port), MCP_API_KEYS=f"{KEY},{KEY[::-1]}", MCP_ALLOWED_HOSTS="rynok.team.test")
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:

        async def is_up():
            try:
                return (await client.get("/health")).json()["status"] == "ok"
            except httpx.TransportError:
                return False

        await eventually(is_up, 60)
        yield client
    server.terminate()
    assert KEY not in (await server.communicate())[1].decode()


async def test_a_request_of_thousands_of_long_cyrillic_titles_is_read(http):
    body = json.dumps(LIST | {"params": {"titles": ["я" * 1000] * 3000}})
    headers = ACCEPT | {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
    assert (await http.post("/mcp", content=body, headers=headers, timeout=60)).status_code == 200


async def test_a_file_is_a_resource_of_its_own_key_alone(http):
    home = state_folder()
    owner, local = Files(home, "receipts", sha256(KEY.encode()).hexdigest()), Files(home, "receipts", None)
    owner.folder.mkdir(parents=True)
    for path in (owner.folder / "чек 1.csv", owner.folder / ".unfinished", local.folder / "own.csv"):
        path.write_bytes(b"\xef\xbb\xbf1;2")
    uri = owner.address(owner.folder / "чек 1.csv")

    for key, own in ((KEY, [uri]), (KEY[::-1], [])):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, trust_env=False) as sender,
            Client(streamable_http_client(f"{http.base_url}/mcp", http_client=sender)) as client,
        ):
            listed = await client.list_resources()
            assert ([each.uri for each in listed.resources], listed.cache_scope) == (own, "private")
            for each in own:
                read = await client.read_resource(each)
                assert (b64decode(read.contents[0].blob), read.cache_scope) == (b"\xef\xbb\xbf1;2", "private")
            for other in {uri, "rynok://receipts/own.csv", "rynok://receipts/../../own.csv"}.difference(own):
                with pytest.raises(MCPError, match="Unknown resource"):
                    await client.read_resource(other)


async def test_keys_hosts_and_origins(http):
    async def status(**headers):
        return (await http.post("/mcp", json=LIST, headers=ACCEPT | headers)).status_code

    good = {"Authorization": f"Bearer {KEY}"}
    assert await status(**good) == 200
    assert await status(**good, Host="rynok.team.test") == 200
    assert await status() == 401
    assert await status(Authorization=f"Bearer {KEY}x") == 401
    assert await status(Authorization=f"Basic {KEY}") == 401
    assert await status(**good, Host="elsewhere.test") == 421
    assert await status(**good, Origin="https://elsewhere.test") == 403
    assert (await http.get("/health", headers={"Host": "elsewhere.test"})).status_code == 421


async def test_a_client_of_either_era_calls_a_tool(http, era):
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {KEY}"}, trust_env=False) as authorised:
        transport = streamable_http_client(f"{http.base_url}/mcp", http_client=authorised)
        async with Client(transport, mode=era) as client:
            result = await client.call_tool("toy_search", {"query": "tea"})
    assert "no_browser" in result.content[0].text


@pytest.mark.parametrize(
    ("settings", "named"),
    [({"MCP_HOST": "127.0.0.2"}, "MCP_API_KEYS"), ({"MCP_API_KEYS": "short"}, "16"), ({"MCP_PORT": "x"}, "MCP_PORT")],
)
async def test_an_unsafe_or_bad_setting_stops_start_up(settings, named):
    server = await start(**settings)
    said = (await asyncio.wait_for(server.communicate(), 60))[1].decode()
    assert (server.returncode, named in said, "Traceback" in said) == (1, True, False)
