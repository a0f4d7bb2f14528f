"""The whole web on loopback: an HTTPS proxy that answers every host from a script, and a Chromium tied to it."""

import asyncio
import inspect
import json
import os
import re
import shlex
import socket
import ssl
import subprocess
import time
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

import h11
import psutil
import trustme

from mcp_core.transport.chrome.cdp import Cdp
from mcp_core.transport.scripted import Reply


@dataclass
class Visit:
    method: str
    url: str
    headers: dict
    body: bytes
    at: float = field(default_factory=time.monotonic)


class Web:
    def __init__(self, folder):
        self.visits = []
        self.ca_file = folder / "ca.pem"
        self._routes = []
        self._authority = trustme.CA()
        self._authority.cert_pem.write_to_path(self.ca_file)
        self._contexts = {}
        self._connections = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for task in self._connections:
            task.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def environment(self):
        return {"https_proxy": self.url, "SSL_CERT_FILE": str(self.ca_file)}

    def on(self, pattern, *answers):
        """As `ScriptedSites.on`; a body may also be an async generator of chunks."""
        self._routes.insert(0, (pattern, list(answers)))

    def asked(self, pattern):
        return [visit for visit in self.visits if re.search(pattern, visit.url)]

    async def _serve(self, reader, writer):
        self._connections.add(asyncio.current_task())
        with suppress(OSError, EOFError, h11.ProtocolError, asyncio.CancelledError):
            method, target = (await reader.readuntil(b"\r\n\r\n")).decode().split()[:2]
            if method == "CONNECT":
                host = target.rpartition(":")[0]
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                await writer.start_tls(self._context(host))
                while await self._exchange(host, reader, writer):
                    pass
        writer.transport.abort()
        self._connections.discard(asyncio.current_task())

    def _context(self, host):
        if host not in self._contexts:
            self._contexts[host] = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self._authority.issue_cert(host).configure_cert(self._contexts[host])
        return self._contexts[host]

    async def _exchange(self, host, reader, writer):
        http, request, body = h11.Connection(h11.SERVER), None, b""
        while not isinstance(event := http.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                http.receive_data(await reader.read(65536))
            elif isinstance(event, h11.Request):
                request = event
            elif isinstance(event, h11.Data):
                body += event.data
            else:
                return False
        headers = {name.decode(): value.decode() for name, value in request.headers}
        visit = Visit(request.method.decode(), unquote(f"https://{host}{request.target.decode()}"), headers, body)
        self.visits.append(visit)
        reply = await self._reply(visit)
        sent = {"Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store", **reply.headers}
        writer.write(http.send(h11.Response(status_code=reply.status, headers=list(sent.items()))))
        async for chunk in _chunks(reply.body):
            writer.write(http.send(h11.Data(data=chunk)))
            await asyncio.sleep(0)  # `drain` does not yield on a socket that has just died, and would never learn of it
            await writer.drain()
        writer.write(http.send(h11.EndOfMessage()))
        return True

    async def _reply(self, visit):
        answers = next((a for pattern, a in self._routes if re.search(pattern, visit.url)), [Reply(status=404)])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer = answer(visit) if callable(answer) else answer
        answer = await answer if inspect.isawaitable(answer) else answer
        if isinstance(answer, Exception):
            raise answer
        return answer if isinstance(answer, Reply) else Reply(answer)


async def _chunks(body):
    if inspect.isasyncgen(body):
        async for chunk in body:
            yield chunk
    elif body != "":
        text = body if isinstance(body, str | bytes) else json.dumps(body, ensure_ascii=False)
        yield text.encode() if isinstance(text, str) else text


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _spawn(command, log):
    with log.open("w") as file:
        return subprocess.Popen(command, stdout=file, stderr=file)


class Chrome:
    """A browser for the product to start: headless, and able to reach nothing but `web`."""

    def __init__(self, binary, web, folder, port=None):
        self.port = port or free_port()
        self._own = []
        self._starts = folder / "chrome-starts"
        self._starts.touch()
        self._launcher = folder / "chrome"
        flags = f"--proxy-server={web.url} --ignore-certificate-errors --disable-gpu --disable-quic --disable-sync"
        flags += " --disable-background-networking --disable-component-update"
        record = f"echo $$ >> {shlex.quote(str(self._starts))}"
        self._launcher.write_text(f'#!/bin/sh\n{record}\nexec {shlex.quote(binary)} {flags} "$@"\n')
        self._launcher.chmod(0o755)

    def environment(self):
        return {"CHROME_BINARY": str(self._launcher), "CHROME_CDP_PORT": str(self.port), "CHROME_HEADLESS": "1"}

    @property
    def starts(self):
        return [int(line) for line in self._starts.read_text().split()]

    async def start(self, profile):
        """Starts it without the product, as a person or an earlier release would."""
        flags = [f"--remote-debugging-port={self.port}", f"--user-data-dir={profile}", "--headless", "--no-first-run"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        log = self._launcher.with_name("chrome.log")
        self._own.append(_spawn([self._launcher, *flags, "about:blank"], log))
        await eventually(lambda: f"ws://127.0.0.1:{self.port}/" in log.read_text(), 60)

    async def command(self, method, **params):
        path = urlsplit(json.loads(await self.devtools("/json/version"))["webSocketDebuggerUrl"]).path
        async with aclosing(await Cdp.connect("127.0.0.1", self.port, path)) as connection:
            return await connection.send(method, **params)

    def kill(self):
        for pid in self.starts:
            with suppress(psutil.Error):
                browser = psutil.Process(pid)
                for process in [browser, *browser.children(recursive=True)]:
                    with suppress(psutil.Error):
                        process.kill()
        for process in self._own:
            process.wait()

    async def tabs(self):
        """The open pages, less the blank one that keeps Chrome alive."""
        pages = [target for target in json.loads(await self.devtools("/json/list")) if target["type"] == "page"]
        pages.remove(next(page for page in pages if page["url"] == "about:blank"))
        return pages

    async def devtools(self, path):
        import httpx

        async with httpx.AsyncClient(trust_env=False, verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)) as client:
            return (await client.get(f"http://127.0.0.1:{self.port}{path}")).text


async def eventually(condition, seconds=15):
    async with asyncio.timeout(seconds):
        while not (await outcome if inspect.isawaitable(outcome := condition()) else outcome):
            await asyncio.sleep(0.05)
