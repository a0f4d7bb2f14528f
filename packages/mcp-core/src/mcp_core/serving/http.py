"""The team server: stateless streamable HTTP at /mcp."""

import hmac
import socket
from collections.abc import Awaitable, Callable
from hashlib import sha256

import uvicorn
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from pydantic import Field
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from mcp_core import source
from mcp_core.errors import RynokError, SettingsError
from mcp_core.logs import log
from mcp_core.notices import Reader, as_notice, notice, phrase
from mcp_core.runtime import Runtime
from mcp_core.serving.offering import Offering
from mcp_core.serving.server import build_server
from mcp_core.settings import LOOPBACK, CommaList, Settings, load_settings
from mcp_core.system_errors import system_error
from mcp_core.version import VERSION

SHORTEST_KEY = 16
LARGEST_REQUEST = 64 * 2**20  # compare_offers at its limits, with every letter escaped


class HttpSettings(Settings):
    """MCP_*"""

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=1, le=65_535)
    api_keys: CommaList = Field(default_factory=list)
    allowed_hosts: CommaList = Field(default_factory=list)  # names under which clients reach the server
    allowed_origins: CommaList = Field(default_factory=list)
    proxy_authenticates: bool = False


class Gate:
    """Checks Host and Origin on every path, and the key on all but the open ones."""

    def __init__(self, app: ASGIApp, settings: HttpSettings, open_paths: set[str]) -> None:
        self._app = app
        self._open_paths = open_paths
        self._key_ids = [_key_id(key) for key in settings.api_keys]
        own = f"[{settings.host}]" if ":" in settings.host else settings.host
        names = ["127.0.0.1", "localhost", "[::1]", *([] if settings.host in ("0.0.0.0", "::") else [own])]
        hosts = [pattern for name in (*names, *settings.allowed_hosts) for pattern in (name, f"{name}:*")]
        origins = [f"http://{name}:{settings.port}" for name in names] + settings.allowed_origins
        rules = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
        self._rebinding = TransportSecurityMiddleware(rules)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        if refusal := await self._rebinding.validate_request(request):
            return refusal
        if not self._key_ids or request.scope["path"] in self._open_paths:
            return None
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        presented = _key_id(key.strip())
        if not sum(hmac.compare_digest(presented, known) for known in self._key_ids) or scheme.lower() != "bearer":
            return PlainTextResponse(
                phrase("Send one of MCP_API_KEYS as a bearer token."), 401, {"WWW-Authenticate": "Bearer"}
            )
        request.scope["rynok.key_id"] = presented
        return None


def build_app(offering: Offering, settings: HttpSettings) -> ASGIApp:
    if settings.host not in LOOPBACK and not settings.api_keys and not settings.proxy_authenticates:
        raise SettingsError(
            notice(
                "http.no_keys",
                "MCP_HOST is not loopback, so set MCP_API_KEYS, "
                "or MCP_PROXY_AUTHENTICATES=1 if a proxy checks every client.",
            )
        )
    if any(len(key) < SHORTEST_KEY for key in settings.api_keys):
        raise SettingsError(
            notice("http.short_key", "Each of MCP_API_KEYS needs {least} characters.", least=SHORTEST_KEY)
        )
    runtime = offering.runtime
    pages = {path: page for mounted in runtime.sources.values() for path, page in mounted.routes.items()}
    routes = [Route("/health", _health), *(Route(path, _plain_page(runtime, page)) for path, page in pages.items())]
    app = build_server(offering).streamable_http_app(
        stateless_http=True,
        max_request_body_size=LARGEST_REQUEST,
        custom_starlette_routes=routes,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),  # the Gate does it
    )
    return Gate(app, settings, {route.path for route in routes})


async def serve_http(offering: Offering) -> None:
    settings = load_settings(HttpSettings, "MCP")
    app = build_app(offering, settings)
    try:
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=512)
    except OSError as error:
        problem = notice(
            "http.no_port", "Cannot listen on port {port}: {cause}.", port=settings.port, cause=system_error(error)
        )
        raise SettingsError(problem.about("MCP_HOST, MCP_PORT")) from None
    log.info("Serving MCP at http://%s:%d/mcp", settings.host, settings.port)
    config = uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=2)
    server = uvicorn.Server(config)
    # uvicorn repeats a signal once it has stopped; this outer capture holds that back until our tabs are closed.
    with server.capture_signals():
        async with offering.runtime:
            await server.serve([listener])


async def _health(request: Request) -> Response:
    return JSONResponse({"status": "ok", "version": VERSION})


def _plain_page(runtime: Runtime, page: source.Route) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            said, status = await page(runtime, request.query_params), 200
        except RynokError as error:
            said, status = error.message.then(error.next_step), 400
        headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
        return PlainTextResponse(as_notice(said).words(Reader.PERSON), status, headers)

    return endpoint


def _key_id(key: str) -> str:
    return sha256(key.encode()).hexdigest()
