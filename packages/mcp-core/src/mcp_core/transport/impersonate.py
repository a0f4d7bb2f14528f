"""Tier 1 with Chrome's TLS handshake, for sites that refuse any other."""

import os
from typing import Any, cast
from urllib.parse import urlsplit

from curl_cffi import AsyncSession, CurlError, CurlOpt
from curl_cffi.curl import CURL_WRITEFUNC_ERROR

from mcp_core.exchange import ConnectionFault, Request, Response, too_large
from mcp_core.transport.channel import Channel
from mcp_core.transport.trust import bad_roots, root_bundle

NATIVE_CA = 16  # CURLSSLOPT_NATIVE_CA: the system's store as well


class Impersonation:
    def __init__(self) -> None:
        """The roots go as bytes: on Windows, a path through a Cyrillic user name does not reach libcurl intact."""
        try:
            roots = root_bundle()
        except OSError:
            raise bad_roots() from None
        self._options: dict[CurlOpt, Any] = {CurlOpt.CAINFO_BLOB: roots, CurlOpt.PROXY_CAINFO_BLOB: roots}
        if not os.environ.get("SSL_CERT_FILE"):
            self._options |= {CurlOpt.SSL_OPTIONS: NATIVE_CA, CurlOpt.PROXY_SSL_OPTIONS: NATIVE_CA}
        self._session = _session(self._options)

    async def send(self, request: Request, channel: Channel) -> Response:
        """A proxy is given the name and resolves it itself, so only a direct connection can be pinned."""
        if not request.connect_to or channel.proxy(request.url):
            return await self._send(self._session, request, channel)
        # curl takes a pin only for a whole session.
        async with _session(self._options | {CurlOpt.RESOLVE: [_pin(request.url, request.connect_to)]}) as pinned:
            return await self._send(pinned, request, channel)

    async def _send(self, session: AsyncSession[Any], request: Request, channel: Channel) -> Response:
        body, limit = bytearray(), channel.source.max_bytes

        def collect(chunk: bytes) -> int:
            body.extend(chunk)
            return CURL_WRITEFUNC_ERROR if len(body) > limit else len(chunk)

        await channel.turn()
        try:
            answer = await session.request(
                cast(Any, request.method),
                request.url,
                data=request.body,
                # Another User-Agent would contradict the handshake.
                headers={name: value for name, value in channel.headers(request).items() if name != "User-Agent"},
                proxy=channel.proxy(request.url),
                allow_redirects=False,
                timeout=channel.settings.timeout + 1,
                content_callback=collect,
            )
        except CurlError as error:
            if len(body) > limit:
                raise too_large(request.host, limit) from None
            raise ConnectionFault(request.host, type(error).__name__) from None
        headers = {name.lower(): value for name, value in answer.headers.items()}
        return Response(request.url, answer.status_code, bytes(body), headers)

    async def aclose(self) -> None:
        await self._session.close()


def _session(options: dict[CurlOpt, Any]) -> AsyncSession[Any]:
    return AsyncSession(
        impersonate="chrome",
        discard_cookies=True,
        trust_env=False,
        verify=cast(bool, os.devnull),  # the bytes outrank this path, which keeps curl_cffi from passing its own
        proxy_verify=os.devnull,
        curl_options=options,
    )


def _pin(url: str, address: str) -> str:
    """For any name, so that it holds however curl reads the host."""
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return f"*:{port}:[{address}]" if ":" in address else f"*:{port}:{address}"
