"""Tier 1: plain HTTPS through httpx."""

import ssl
import zlib
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

from mcp_core.errors import RynokError
from mcp_core.transport.messages import ConnectionFault, Request, Response, too_large
from mcp_core.transport.trip import Trip
from mcp_core.version import VERSION

TIMEOUTS = httpx.Timeout(None, connect=10)  # the call's deadline covers the rest


class Https:
    def __init__(self) -> None:
        self._clients: dict[str | None, httpx.AsyncClient] = {}

    async def send(self, request: Request, trip: Trip) -> Response:
        client = self._client(trip.settings.proxy)
        await trip.turn()
        try:
            async with client.stream(
                request.method, request.url, headers=trip.headers(request), content=request.body
            ) as answer:
                body = await _decoded(answer, trip.source.max_bytes)
        except (httpx.TransportError, ssl.SSLError, zlib.error) as error:
            raise _fault(request.host, error) from None
        return Response(request.url, answer.status_code, body, dict(answer.headers))

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()

    def _client(self, proxy: str | None) -> httpx.AsyncClient:
        if proxy not in self._clients:
            self._clients[proxy] = httpx.AsyncClient(
                proxy=proxy,
                timeout=TIMEOUTS,
                headers={"User-Agent": f"Rynok/{VERSION}", "Accept-Encoding": "gzip"},
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # callers share the client, not cookies
            )
        return self._clients[proxy]


async def _decoded(answer: httpx.Response, limit: int) -> bytes:
    """httpx inflates each chunk whole, which turns 64 KB of a bomb into 64 MB before any cap can look at it."""
    packed = answer.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32) if packed else None
    body = bytearray()
    async for chunk in answer.aiter_raw():
        body += unpacker.decompress(chunk, limit + 1 - len(body)) if unpacker else chunk
        if len(body) > limit or (unpacker and len(unpacker.unused_data) > limit):
            raise too_large(answer.url.host, limit)
    if unpacker and body and not unpacker.eof:
        raise zlib.error("cut short")
    return bytes(body)


def _fault(host: str, error: BaseException) -> RynokError:
    """Names the kind of failure only: a library's message can quote headers."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if not isinstance(cause, ssl.SSLCertVerificationError):
        return ConnectionFault(host, "a damaged body" if isinstance(error, zlib.error) else type(error).__name__)
    return RynokError(
        "transport_down",
        f"The certificate of {host} is not trusted: {cause.verify_message}.",
        reason="certificate",
        retryable=False,
        next_step="If you trust its issuer, point SSL_CERT_FILE to a bundle that holds it.",
    )
