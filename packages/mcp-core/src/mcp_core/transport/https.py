"""Tier 1: plain HTTPS through httpx."""

import ssl
import zlib
from contextlib import aclosing
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import NamedTuple

import httpx
from socksio import SOCKSError

from mcp_core.errors import Reason, RynokError
from mcp_core.exchange import ConnectionFault, Request, Response, too_large
from mcp_core.notices import notice
from mcp_core.transport.channel import Channel
from mcp_core.transport.trust import bad_roots, ssl_context
from mcp_core.version import VERSION

TIMEOUTS = httpx.Timeout(None, connect=10)  # the call's deadline covers the rest
POOLED = httpx.Limits(max_connections=100, max_keepalive_connections=20)
# The pool knows a pinned connection by its address, and would hand one that was verified for one name to another.
NO_REUSE = httpx.Limits(max_connections=100, max_keepalive_connections=0)
DAMAGED = notice("damaged_body", "the answer is damaged")


class _Way(NamedTuple):
    """Requests that go the same way share a client."""

    proxy: str | None
    extra_ca: str | bytes | None  # PEM or DER, trusted besides the usual roots
    pinned: bool


class Https:
    def __init__(self) -> None:
        self._clients: dict[_Way, httpx.AsyncClient] = {}

    async def send(self, request: Request, channel: Channel) -> Response:
        way = _way(request, channel)
        try:
            client = self._client(way)
        except OSError:
            raise bad_roots() from None
        except (ValueError, ImportError, httpx.InvalidURL):
            raise _bad_system_proxy() from None
        await channel.turn()
        try:
            outgoing = client.build_request(
                request.method, request.url, headers=channel.headers(request), content=request.body
            )
            if way.pinned:  # the Host header is already written
                outgoing.extensions["sni_hostname"] = outgoing.url.raw_host.decode().rstrip(".")
                outgoing.url = outgoing.url.copy_with(host=request.connect_to)
            async with aclosing(await client.send(outgoing, stream=True)) as answer:
                body = await _decoded(answer, request.host, channel.source.max_bytes)
        except (httpx.TransportError, httpx.InvalidURL, SOCKSError, ssl.SSLError, zlib.error) as error:
            raise _fault(request.host, error) from None
        return Response(request.url, answer.status_code, body, dict(answer.headers))

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()

    def _client(self, way: _Way) -> httpx.AsyncClient:
        if way not in self._clients:
            trust = ssl_context()
            if way.extra_ca:
                trust.load_verify_locations(cadata=way.extra_ca)
            self._clients[way] = httpx.AsyncClient(
                proxy=way.proxy,
                verify=trust,
                trust_env=False,
                limits=NO_REUSE if way.pinned else POOLED,
                timeout=TIMEOUTS,
                headers={"User-Agent": f"Rynok/{VERSION}", "Accept-Encoding": "gzip"},
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # callers share the client, not cookies
            )
        return self._clients[way]


def _way(request: Request, channel: Channel) -> _Way:
    """A proxy is given the name and resolves it itself, so only a direct connection can be pinned."""
    proxy = channel.proxy(request.url)
    extra_ca = getattr(channel.settings, "extra_ca", None)  # only a source that opens any address has it
    return _Way(proxy, extra_ca, pinned=bool(request.connect_to) and not proxy)


async def _decoded(answer: httpx.Response, host: str, limit: int) -> bytes:
    """httpx inflates each chunk whole, which turns 64 KB of a bomb into 64 MB before any cap can look at it."""
    stated = answer.headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > limit:
        raise too_large(host, limit)
    packed = answer.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32) if packed else None
    body = bytearray()
    async for chunk in answer.aiter_raw():
        body += unpacker.decompress(chunk, limit + 1 - len(body)) if unpacker else chunk
        if len(body) > limit or (unpacker and len(unpacker.unused_data) > limit):
            raise too_large(host, limit)
    if unpacker and body and not unpacker.eof:
        raise zlib.error("cut short")
    return bytes(body)


def _bad_system_proxy() -> RynokError:
    """Such as the socks4:// that Windows' own proxy settings turn into."""
    message = notice("bad_system_proxy", "The system's proxy cannot be used.")
    step = notice("next.proxy", "Set RYNOK_ROUTE or HTTPS_PROXY to an http:// or socks5:// address.")
    return RynokError("transport_down", message, reason=Reason.CONNECTION, retryable=False, next_step=step)


def _fault(host: str, error: BaseException) -> RynokError:
    """Names the kind of failure only: a library's message can quote headers."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if not isinstance(cause, ssl.SSLCertVerificationError):
        return ConnectionFault(host, DAMAGED if isinstance(error, zlib.error) else type(error).__name__)
    message = notice(
        "untrusted", "The certificate of {host} is not trusted: {why}.", host=host, why=cause.verify_message
    )
    step = notice("next.issuer", "If you trust its issuer, point SSL_CERT_FILE to a bundle that holds it.")
    return RynokError("transport_down", message, reason=Reason.CERTIFICATE, retryable=False, next_step=step)
