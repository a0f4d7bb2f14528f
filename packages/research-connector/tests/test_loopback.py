"""The real transport and a real browser, against servers of the test's own. Every name resolves to loopback."""

import gzip
import os
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from mcp_core.testing import kind, notice_of
from research_connector import connector


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, self.headers))
        status, headers, body = self.server.pages.get(self.path, (404, {}, ""))
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def listen():
    servers = []

    def start(tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.pages, server.seen = {}, []
        server.url = f"{'https' if tls else 'http'}://site.test:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def reader(serve):
    async def to_loopback(host):
        return ["127.0.0.1"]

    async def start(**settings):
        usual = {"READ_ALLOW_HOSTS": "site.test", "READ_REMOTE": "false", "no_proxy": "site.test,inner.test,127.0.0.1"}
        os.environ.update(usual | settings)
        return await serve(lambda: connector(to_loopback), transport=None)

    return start


@pytest.mark.parametrize("form", ["pem", "der"])
async def test_a_certificate_error_names_its_cause_and_a_setting_adds_the_ca(listen, reader, prose, tmp_path, form):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("site.test").configure_cert(tls)
    site, pem = listen(tls), authority.cert_pem.bytes().decode()
    site.pages["/"] = 200, {}, f"<p>{prose}</p>"
    error = await (await reader()).error("read_page", url=site.url)
    assert (error["reason"], error["retryable"]) == ("certificate", False)
    assert "issuer" in notice_of(error["message"]).params["why"]
    assert kind(error["next_step"]) == "research.next.ca"
    saved = pem.replace("\n", "\r\n").encode("utf-8-sig") if form == "pem" else ssl.PEM_cert_to_DER_cert(pem)
    (tmp_path / "ca.cer").write_bytes(saved)
    assert (await (await reader(READ_CA_FILE="ca.cer")).call("read_page", url=site.url))["content"] == prose.strip()


async def test_a_body_over_the_cap_is_refused(listen, reader):
    site = listen()
    site.pages["/"] = 200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 2**21)
    error = await (await reader(READ_MAX_MB="1")).error("read_page", url=site.url)
    assert (error["reason"], len(site.seen)) == ("too_large", 1)
    assert notice_of(error["message"]).params["size"] == 1


async def test_an_instance_goes_through_its_own_proxy(listen, reader):
    proxy = listen()
    proxy.pages["http://searx.test/search?format=json&q=x"] = 200, {}, '{"results": []}'
    tools = await reader(SEARXNG_URL="http://searx.test", SEARXNG_PROXY=f"http://127.0.0.1:{proxy.server_port}")
    assert (await tools.call("web_search", query="x"))["answered"] == ["searxng"]


async def test_without_a_browser_the_failure_says_so(listen, reader):
    site = listen()
    site.pages["/"] = 200, {}, "<html><body><script></script></body></html>"
    error = await (await reader()).error("read_page", url=site.url)
    assert [failure["reason"] for failure in error["providers"]] == ["no_content", "no_browser"]


async def test_rendering(listen, reader, chromium, prose):
    """One test, since a browser is slow to start."""
    site, inner = listen(), listen()
    tools = await reader(CHROME_BINARY=chromium)
    await a_shell_is_rendered_and_reaches_only_checked_addresses(tools, site, inner, prose)
    await a_script_check_is_passed_and_its_cookie_is_not_kept(tools, site, prose)
    await a_page_cannot_leave_for_a_private_address(tools, site, inner)
    assert not inner.seen


async def a_shell_is_rendered_and_reaches_only_checked_addresses(tools, site, inner, prose):
    closed = f"127.0.0.1:{inner.server_port}"
    with socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        stun.setblocking(False)
        shell = f"""<html><head><title>App</title><link rel=prefetch href="http://{closed}/prefetch"></head><body>
            <img src="http://{closed}/img"><iframe src="http://inner.test:{inner.server_port}/frame"></iframe><script>
            fetch("http://{closed}/fetch"); fetch("/bounce"); new WebSocket("ws://{closed}/socket");
            navigator.sendBeacon("http://{closed}/beacon"); window.open("http://{closed}/popup");
            new Worker(URL.createObjectURL(new Blob(['fetch("http://{closed}/worker")'])));
            const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{stun.getsockname()[1]}"}}]}});
            peer.createDataChannel("x"); peer.setLocalDescription();
            fetch("/api", {{method: "POST", body: "x"}}).then(r => r.text())
                .then(text => document.body.insertAdjacentHTML("beforeend", `<p>${{text}}</p>`));
            </script></body></html>"""
        site.pages |= {
            "/": (200, {}, shell),
            "/api": (200, {}, prose),
            "/bounce": (302, {"Location": f"http://{closed}/bounced"}, ""),
        }
        result = await tools.call("read_page", url=site.url)
        with pytest.raises(BlockingIOError):
            stun.recv(100)
    assert (result["reader"], result["title"], result["content"]) == ("render", "App", prose.strip())
    assert sorted(path for path, _ in site.seen) == ["/", "/api", "/bounce"]


async def a_script_check_is_passed_and_its_cookie_is_not_kept(tools, site, prose):
    site.pages |= {
        "/check": (403, {}, "<script>location = '/pass' + document.cookie</script>"),
        "/pass": (302, {"Location": "/article", "Set-Cookie": "passed=1"}, ""),
        "/article": (200, {}, f"<p>{prose}</p>"),
    }
    site.pages["/check?again"] = site.pages["/check"]
    for path in ("/check", "/check?again"):
        assert (await tools.call("read_page", url=site.url + path))["url"] == f"{site.url}/article"
        assert site.seen[-1][1]["Cookie"] == "passed=1"


async def a_page_cannot_leave_for_a_private_address(tools, site, inner):
    site.pages["/leave"] = 200, {}, "<html><body><script>location = '/bounce'</script></body></html>"
    assert (await tools.error("read_page", url=f"{site.url}/leave"))["reason"] == "private_address"


async def test_a_public_page_cannot_reach_an_opened_host(research, sites, names, page, chromium, prose):
    """The public site is scripted, and the opened one is loopback."""
    names["wiki.lan"] = ["127.0.0.1"]
    script = f"fetch('https://wiki.lan/').catch(() => document.body.innerHTML = '<p>{prose}</p>')"
    sites.on("site.example", page(f"<script>{script}</script>"))
    tools = await research(READ_RENDER="true", READ_ALLOW_HOSTS="wiki.lan", CHROME_BINARY=chromium)
    assert (await tools.call("read_page", url="https://site.example/"))["reader"] == "render"
    assert len(sites.requests) == 1
