"""One request type and one response type for every road."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from json import dumps
from typing import TYPE_CHECKING, Any, Self, TypedDict
from urllib.parse import parse_qsl, quote, urlencode, urljoin, urlsplit

from mcp_core.errors import OTHER_SOURCE, TURN_OFF_VPN, Reason, RynokError
from mcp_core.notices import Notice, notice
from mcp_core.parsing import load_json, parse_html, text_at
from mcp_core.signatures import observe_html

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

# For sites that answer plain HTTPS only when it looks like a visit.
BROWSER_HEADERS = {
    "User-Agent": "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/156.0.0.0 Safari/537.36",
    "Accept-Language": "ru-RU,ru;q=0.9",
}


class Road(StrEnum):
    HTTPS = "https"
    IMPERSONATE = "impersonate"  # HTTPS with Chrome's TLS; needs the core's `impersonate` extra
    BROWSER = "browser"


@dataclass(frozen=True)
class Render:
    """When a rendered page has its data, or the site's own "nothing found"."""

    ready: Callable[["Response"], bool]
    wait: float = 12
    scroll: bool = False  # for pages that load the rest of their rows on the way down

    def holds(self, page: "Response") -> bool:
        try:
            return 200 <= page.status < 300 and self.ready(page)
        except RynokError:  # a half-loaded page does not parse yet
            return False


class RequestOptions(TypedDict, total=False):
    headers: Mapping[str, str]
    cookies: Mapping[str, str]
    follow: bool | Callable[[str], bool]
    allow: Container[int]
    missing: Notice | str | None
    retries: int
    reload: bool
    follow_up: bool
    gaps: float


class _Addressed:
    url: str

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def path(self) -> str:
        return urlsplit(self.url).path

    @property
    def params(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query))


@dataclass(frozen=True)
class Request(_Addressed):
    url: str
    method: str = "GET"
    body: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    cookies: Mapping[str, str] = field(default_factory=dict)  # in Chrome they stay in the profile
    follow: bool | Callable[[str], bool] = False  # whether to follow redirects, or which
    allow: Container[int] = ()  # statuses besides 2xx that the operation reads itself
    missing: Notice | str | None = None  # the message for a 404 that means "no such thing"; without one a 404 is drift
    retries: int = 2  # 0 for a request that must never be sent twice
    reload: bool = False  # reload the parked tab first
    follow_up: bool = False  # in `Fetch.action`: the site's own page sends it at once, so it waits for no gap
    gaps: float = 1  # how many of the source's gaps it takes, for what the site limits harder
    render: Render | None = None
    connect_to: str | None = None  # the address that `Source.admit` checked

    @property
    def is_secure(self) -> bool:
        parts = urlsplit(self.url)
        return parts.scheme == "https" and parts.netloc.lower() == parts.hostname

    def follows(self, url: str) -> bool:
        return self.follow(url) if callable(self.follow) else self.follow

    def with_body(
        self, *, json: Any = None, form: Mapping[str, Any] | None = None, multipart: Mapping[str, Any] | None = None
    ) -> Self:
        """A multipart value is a plain one, or (file name, bytes)."""
        if json is not None:
            kind, body = "application/json", dumps(json, ensure_ascii=False).encode()
        elif form is not None:
            kind, body = "application/x-www-form-urlencoded", _encoded(form).encode()
        elif multipart is not None:
            import httpx

            files = {name: part if isinstance(part, tuple) else (None, str(part)) for name, part in multipart.items()}
            packed = httpx.Request("POST", self.url, files=files)
            kind, body = packed.headers["content-type"], packed.read()
        else:
            return self
        return replace(self, body=body, headers={"Content-Type": kind, **self.headers})

    def redirected(self, target: str, status: int) -> Self:
        """Credentials never follow a redirect to another origin."""
        onward = replace(self, url=target)
        if status not in (307, 308):
            onward = replace(onward, method="GET", body=None)
        if urlsplit(target)[:2] != urlsplit(self.url)[:2]:
            harmless = {n: v for n, v in self.headers.items() if n.lower().startswith(("accept", "user-agent"))}
            onward = replace(onward, headers=harmless, cookies={})
        return onward


@dataclass(frozen=True)
class Response(_Addressed):
    url: str
    status: int
    body: bytes = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # names in lower case
    redirected: bool = False  # Chrome follows redirects by itself, so `url` is where it ended
    unfinished: bool = False  # a lazy list was still loading when the wait ended

    @cached_property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @cached_property
    def html(self) -> "LexborHTMLParser":
        page = parse_html(self.body)
        observe_html(page)
        return page

    @property
    def is_html(self) -> bool:
        return self.body[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")

    @property
    def title(self) -> str:
        return (text_at(self.html, "title") or "") if self.is_html else ""

    @property
    def location(self) -> str | None:
        redirects = self.status in (301, 302, 303, 307, 308) and self.headers.get("location")
        try:
            return urljoin(self.url, redirects) if redirects else None
        except ValueError:  # no address that could be followed
            return None

    def json(self) -> Any:
        return self._json

    @cached_property
    def _json(self) -> Any:
        return load_json(self.body)


class ConnectionFault(RynokError):
    """The exchange broke off, so it may be tried again."""

    def __init__(self, who: str, cause: Notice | str) -> None:
        message = notice("unreachable", "Could not reach {who}: {cause}.", who=who, cause=cause)
        super().__init__("transport_down", message, reason=Reason.CONNECTION)


def too_large(who: str, limit: int) -> RynokError:
    message = notice(
        "too_large", "The answer from {who} is over the limit of {size:.3g} MiB.", who=who, size=limit / 2**20
    )
    return RynokError("transport_down", message, reason=Reason.TOO_LARGE, retryable=False, next_step=OTHER_SOURCE)


def redirect_loop(who: str) -> RynokError:
    message = notice("redirect_loop", "{who} keeps redirecting, which is how some sites refuse.", who=who)
    return RynokError("transport_down", message, reason=Reason.REDIRECT_LOOP, next_step=TURN_OFF_VPN)


def with_query(url: str, params: Mapping[str, Any] | None) -> str:
    query = _encoded(params or {})
    return f"{url}{'&' if '?' in url else '?'}{query}" if query else url


def _encoded(params: Mapping[str, Any]) -> str:
    """None is left out, a list repeats its name, and a space is %20, which some sites insist on."""
    pairs = [
        (name, str(item).lower() if isinstance(item, bool) else item)
        for name, value in params.items()
        for item in (value if isinstance(value, list | tuple) else [value])
        if item is not None
    ]
    return urlencode(pairs, quote_via=quote)
