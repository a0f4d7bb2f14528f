"""Where Detsky Mir lives and how it refuses."""

from collections.abc import Mapping
from typing import Any

from mcp_core import Fetch, Notice, Response, Road, Shop, Sign, Source, drift, not_found, notice
from mcp_core.exchange import BROWSER_HEADERS
from mcp_core.parsing import count, dig
from mcp_core.transport.refusals import REFUSING_STATUSES, server_trouble

SITE = "https://www.detmir.ru"
DOMAINS = ("detmir.ru",)
API_HEADERS = BROWSER_HEADERS | {"Accept": "application/json", "Origin": SITE, "Referer": f"{SITE}/"}


def judge(response: Response) -> Sign | None:
    if response.is_html:
        # The guard also signs the site's passing 5xx pages, which are no block.
        guarded = response.status < 500 and b"window.appData" not in response.body
        return Sign.BLOCKED if guarded and b"ddos-guard" in response.body.lower() else None
    status = _inner_status(response) if response.status == 200 and response.body.startswith(b"{") else 0
    return Sign.RATE_LIMITED if status == 429 else Sign.BLOCKED if status in REFUSING_STATUSES else None


SOURCE = Source(
    name="detmir",
    title="Detsky Mir",
    hosts={"www.detmir.ru": (Road.IMPERSONATE,), "api.detmir.ru": (Road.HTTPS,)},
    domains=(*DOMAINS, "detmir.st"),
    gap=1,
    judge=judge,
    shop=Shop(
        DOMAINS,
        russian_title="Детский мир",
        aliases=("детмир", "detskiy mir", "detskij mir"),
        image_hosts=("*.detmir.st",),
        finds_barcodes=True,
    ),
)


async def api(
    fetch: Fetch, path: str, filters: Mapping[str, str], params: Mapping[str, Any], *, missing: Notice | None
) -> Any:
    """The region counts only inside `filter`. Its values cannot be escaped, so they must be validated."""
    query = {"filter": ";".join(f"{name}:{value}" for name, value in filters.items()), **params}
    answer = await fetch.get(f"https://api.detmir.ru/{path}", query, headers=API_HEADERS, missing=missing)
    status = _inner_status(answer)
    if status == 404 and missing:
        raise not_found(missing)
    if status >= 500:
        raise server_trouble(SOURCE.title, status)
    if status >= 400:
        raise drift(
            notice("detmir.status", "The site no longer accepts this request (status {status}).", status=status)
        )
    return answer.json()


def _inner_status(response: Response) -> int:
    """The API reports errors inside an HTTP 200."""
    return count(dig(response.json(), "status")) or 0
