"""RYNOK_ROUTE on all three roads. Every proxy and site here is on loopback."""

import asyncio
import base64
import logging
import os
import ssl
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest
import toy_shop as toy

from mcp_core import Road, Source
from mcp_core.errors import SettingsError
from mcp_core.settings import RynokSettings, env_file_path, load_settings
from mcp_core.testing import connect, kind, kinds_in
from mcp_core.transport import route
from mcp_core.transport.chrome.proxy import flag_for
from mcp_core.transport.scripted import Reply

PASSWORD, QUOTED = "s3cret/word", "s3cret%2Fword"
outside_chrome = pytest.mark.parametrize("road", [Road.HTTPS, Road.IMPERSONATE])


@pytest.fixture(autouse=True)
def shop_pages(web):
    web.on(r"shop.test/$", toy.HOME)
    web.on("/search", toy.goods(1))


@pytest.fixture
async def gate(web):
    """The port of a proxy that asks for a login, and then leads to `web`."""
    login, tasks = base64.b64encode(f"ann:{PASSWORD}".encode()), []

    async def admit(reader, writer):
        with suppress(OSError, EOFError), closing(writer):
            while login not in (head := await reader.readuntil(b"\r\n\r\n")):
                writer.write(b'HTTP/1.1 407 No\r\nProxy-Authenticate: Basic realm="a"\r\nContent-Length: 0\r\n\r\n')
            inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", web.url.rpartition(":")[2])
            inner_writer.write(head)
            with closing(inner_writer):
                await asyncio.gather(relay(reader, inner_writer), relay(inner_reader, writer))

    async def relay(reader, writer):
        while chunk := await reader.read(65536):
            writer.write(chunk)
        writer.close()

    server = await asyncio.start_server(lambda *pair: tasks.append(asyncio.create_task(admit(*pair))), "127.0.0.1")
    yield server.sockets[0].getsockname()[1]
    server.close()
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def search(road, outcome="call"):
    async with connect(toy.toy_shop(road)) as tools:
        return await getattr(tools, outcome)("toy_search", query="tea")


@outside_chrome
async def test_a_proxy_with_a_login_outranks_the_systems(road, gate, monkeypatch, dead_port):
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{dead_port}")
    monkeypatch.setenv("no_proxy", "shop.test")
    monkeypatch.setenv("RYNOK_ROUTE", f"http://ann:{QUOTED}@127.0.0.1:{gate}")
    assert (await search(road))["items"]


@outside_chrome
async def test_a_sources_own_proxy_outranks_the_route(road, web, monkeypatch, dead_port):
    monkeypatch.setenv("RYNOK_ROUTE", f"http://127.0.0.1:{dead_port}")
    assert (await search(road, "error"))["reason"] == "connection"
    monkeypatch.setenv("TOY_PROXY", web.url)
    assert (await search(road))["items"]


@outside_chrome
async def test_system_means_the_systems_settings_and_not_only_variables(road, web, monkeypatch, dead_port):
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{dead_port}")
    monkeypatch.setattr(route, "getproxies", lambda: {"https": web.url})  # as from Windows' registry
    assert (await search(road))["items"]


@outside_chrome
@pytest.mark.parametrize(("setting", "text"), [("Direct", "direct"), ("system", "proxied")])
async def test_direct_goes_past_the_systems_proxy(road, web, monkeypatch, setting, text):
    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\ndirect")
        writer.close()

    async def admit(url):
        return None

    web.on("localhost", "proxied")
    monkeypatch.delenv("no_proxy")
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.setenv("RYNOK_ROUTE", setting)
    shop = toy.toy_shop(road)
    shop.hosts, shop.admit = {"localhost": (road,)}, admit
    site = await asyncio.start_server(answer, "127.0.0.1", ssl=web._context("localhost"))
    async with site, connect(shop) as tools:
        url = f"https://localhost:{site.sockets[0].getsockname()[1]}/"
        assert (await tools.call("toy_get", url=url))["text"] == text


@outside_chrome
async def test_the_systems_certificates_are_trusted(road, web, monkeypatch):
    if os.name == "nt":
        pytest.skip("would change the real store")
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    await search(road, "error")
    paths = ssl.get_default_verify_paths()._replace(cafile=str(web.ca_file))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", lambda it: it.load_verify_locations(web.ca_file))
    assert (await search(road))["items"]


@outside_chrome
async def test_a_bundle_under_a_cyrillic_name(road, web, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(web.ca_file.rename(tmp_path / "Пётр.pem")))
    assert (await search(road))["items"]


@pytest.mark.parametrize("value", ["vpn", "ftp://host", "http://", f"http://ann:{PASSWORD}@host:1", "http://a:1/b@c"])
def test_a_bad_route_is_named_and_not_quoted(monkeypatch, value):
    monkeypatch.setenv("RYNOK_ROUTE", value)
    with pytest.raises(SettingsError, match="RYNOK_ROUTE") as raised:
        load_settings(RynokSettings, "RYNOK")
    assert "s3cret" not in str(raised.value)


def test_chromes_flags():
    flags = [flag_for(each) for each in ("system", "direct", "socks5h://[::1]:1080/")]
    assert flags == ["", "--no-proxy-server", "--proxy-server=socks5://[::1]:1080"]


async def test_chrome_signs_in_to_the_proxy_and_is_never_handed_the_password(chrome, gate, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "rynok")
    monkeypatch.setenv("RYNOK_ROUTE", f"http://ann:{QUOTED}@127.0.0.1:{gate}")
    env_file_path().write_text("HH_CLIENT_ID=s3cret-from-the-file")
    launcher = Path(os.environ["CHROME_BINARY"])
    launcher.write_text(launcher.read_text().replace("exec ", f"env > {launcher}.env\nexec "))
    assert (await search(Road.BROWSER))["items"]
    command = " ".join(psutil.Process(chrome.starts[0]).cmdline())
    assert f"--proxy-server=http://127.0.0.1:{gate}" in command
    stored = (env_file_path().parent / "chrome.endpoint").read_text()
    assert "s3cret" not in command + Path(f"{launcher}.env").read_text() + stored + caplog.text


@pytest.mark.parametrize(("scheme", "problem"), [("http", "chrome.proxy_login"), ("socks5", "chrome.socks_login")])
async def test_a_login_that_chrome_cannot_use_is_named(chrome, gate, monkeypatch, scheme, problem):
    monkeypatch.setenv("RYNOK_ROUTE", f"{scheme}://ann:wrong@127.0.0.1:{gate}")
    assert kind((await search(Road.BROWSER, "error"))["message"]) == problem


async def test_our_chrome_on_another_route_is_noticed(chrome, web, monkeypatch):
    monkeypatch.setenv("RYNOK_ROUTE", web.url)
    await search(Road.BROWSER)
    for other in ("direct", "system"):
        monkeypatch.setenv("RYNOK_ROUTE", other)
        assert kind((await search(Road.BROWSER, "error"))["next_step"]) == "next.chrome_restart"
    assert len(chrome.starts) == 1


async def test_the_persons_chrome_must_have_the_routes_flag(chrome, web, monkeypatch, tmp_path):
    await chrome.start(tmp_path / "profile")
    monkeypatch.setenv("RYNOK_ROUTE", "direct")
    assert kind((await search(Road.BROWSER, "error"))["next_step"]) == "next.chrome_flag"
    monkeypatch.setenv("RYNOK_ROUTE", web.url)
    assert (await search(Road.BROWSER))["items"]


@pytest.mark.parametrize(("page", "foreign"), [("Выключите VPN", True), ("Нельзя", False)])
@pytest.mark.parametrize("setting", ["system", "direct"])
async def test_a_refusal_that_blames_the_address(serve, sites, monkeypatch, setting, page, foreign):
    monkeypatch.setenv("RYNOK_ROUTE", setting)
    shop = toy.toy_shop()
    shop.foreign_signs, shop.domains = ("VPN",), ("shop.test", "pictures.test")
    sites.on("/search", Reply(page, status=403))
    error = await (await serve(shop)).error("toy_search", query="tea")
    said = kinds_in(f"{error['message']} {error['next_step']}")
    assert (error["reason"], error.get("probably_foreign", False)) == ("blocked", foreign)
    assert ("route.foreign" in said) == ("pictures.test, shop.test" in error["next_step"]) == foreign
    assert ("next.direct" in said) == (foreign and setting != "direct")


def test_a_domain_covers_its_subdomains():
    hosts = dict.fromkeys(("*.img.b.test", "feedback*.a.test", "api.a.test", "c.test"), (Road.HTTPS,))
    source = Source(name="a", title="A", hosts=hosts, domains=("b.test",))
    assert route.direct_domains([source]) == ["a.test", "b.test", "c.test"]
