"""Names here end in .test and are never resolved: each is pinned to a loopback server of the test's own."""

import asyncio
import ssl
import sys
from types import SimpleNamespace

import pytest
import trustme

from mcp_core import Fetch, Road, RynokError, Source
from mcp_core.runtime import Runtime
from mcp_core.settings import SourceSettings

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"


class Trusting(SourceSettings):
    extra_ca: str | None = None


async def to_loopback(url):
    return "127.0.0.1"


PINNED = Source(name="pinned", title="Pinned", admit=to_loopback, settings=Trusting, max_bytes=1000)
OTHER = Source(name="other", title="Other", admit=to_loopback)


@pytest.fixture
async def listen():
    servers = []

    async def start(tls=None, answer=OK, address="127.0.0.1"):
        seen = SimpleNamespace(heads=[], names=[])

        async def talk(reader, writer):
            try:
                while True:
                    seen.heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
                    writer.write(answer)
            except (EOFError, OSError):
                writer.close()

        if tls:
            tls.sni_callback = lambda socket, name, context: seen.names.append(name)
        servers.append(await asyncio.start_server(talk, address, 0, ssl=tls))
        seen.port = servers[-1].sockets[0].getsockname()[1]
        return seen

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def tls(monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("one.test").configure_cert(context)
    monkeypatch.setenv("PINNED_EXTRA_CA", authority.cert_pem.bytes().decode())
    return context


@pytest.fixture
async def get(monkeypatch):
    monkeypatch.setenv("no_proxy", "one.test,two.test")
    async with Runtime([]) as runtime:
        yield lambda url, source=PINNED: Fetch(source, runtime.begin()).get(url, retries=0)


async def test_the_checked_address_is_dialled_with_the_original_host_and_sni(listen, tls, get):
    server = await listen(tls)
    url = f"https://one.test:{server.port}/a?b=c"
    response = await get(url)
    assert (response.url, response.text, server.names) == (url, "ok", ["one.test"])
    assert server.heads[0].startswith(f"GET /a?b=c HTTP/1.1\r\nHost: one.test:{server.port}\r\n")


async def test_a_connection_verified_for_one_name_does_not_serve_another(listen, tls, get):
    server = await listen(tls)
    await asyncio.gather(*(get(f"https://one.test:{server.port}/") for _ in range(3)))
    with pytest.raises(RynokError, match=r"two\.test is not trusted: Hostname mismatch"):
        await get(f"https://two.test:{server.port}/")
    assert len(server.heads) == 3


async def test_the_extra_ca_holds_for_its_own_source_only(listen, tls, get):
    server = await listen(tls)
    await get(f"https://one.test:{server.port}/")
    with pytest.raises(RynokError) as refusal:
        await get(f"https://one.test:{server.port}/", OTHER)
    assert refusal.value.reason == "certificate"


@pytest.mark.parametrize(("variable", "scheme"), [("PINNED_PROXY", "http://"), ("http_proxy", "")])
async def test_a_proxy_is_never_bypassed_and_is_given_the_name(listen, get, monkeypatch, variable, scheme):
    proxy, site = await listen(), await listen()
    monkeypatch.setenv(variable, f"{scheme}127.0.0.1:{proxy.port}")
    await get(f"http://three.test:{site.port}/")
    assert proxy.heads[0].startswith(f"GET http://three.test:{site.port}/ ")
    assert not site.heads


async def test_a_stated_length_over_the_cap_is_refused_before_the_body(listen, get):
    server = await listen(answer=b"HTTP/1.1 200 OK\r\nContent-Length: 1001\r\n\r\n")
    with pytest.raises(RynokError, match=r"one\.test is over the limit"):
        await asyncio.wait_for(get(f"http://one.test:{server.port}/"), 10)


async def test_a_socks_proxy_is_given_the_name_and_its_nonsense_is_a_connection_fault(get, monkeypatch):
    asked = []

    async def talk(reader, writer):
        await reader.read(100)
        writer.write(b"\x05\x00")
        asked.append(await reader.read(100))
        writer.close()

    async with await asyncio.start_server(talk, "127.0.0.1", 0) as proxy:
        monkeypatch.setenv("PINNED_PROXY", f"socks5://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        with pytest.raises(RynokError) as fault:
            await get("https://one.test/")
    assert (b"one.test" in asked[0], fault.value.reason) == (True, "connection")


@pytest.mark.skipif(sys.platform == "darwin", reason="its loopback has one address")
async def test_curl_keeps_to_the_checked_address_too(listen, get, monkeypatch):
    async def admit(url):
        return "127.0.0.2"

    monkeypatch.setenv("no_proxy", "one.localhost")
    server = await listen(address="127.0.0.2")
    source = Source(name="curl", title="curl", admit=admit, hosts={"*": (Road.IMPERSONATE,)})
    # curl takes a name under .localhost for 127.0.0.1 without a look-up, so only the pin leads to this server.
    response = await get(f"http://one.localhost:{server.port}/a", source)
    assert (response.text, f"Host: one.localhost:{server.port}" in server.heads[0]) == ("ok", True)
