"""One exchange with api.hh.ru, and what to do when it says "too often"."""

import asyncio
import itertools
from collections.abc import Mapping
from typing import Any

from hh_connector.access.errors import refusal
from hh_connector.access.meanings import TOO_OFTEN
from mcp_core import Fetch, Request, Response, RynokError, notice
from mcp_core.exchange import with_query
from mcp_core.transport.fetch import ANY_STATUS
from mcp_core.transport.refusals import retry_after

HOST = "api.hh.ru"
RETRIES_ON_429 = 3
TIME_TO_ASK = 1
TIMER_SLACK = 0.02  # a timer may fire a little early, while the pause still holds


def api_request(method: str, path: str, query: Mapping[str, Any] | None = None, *, once: bool = False) -> Request:
    """With `once`, nothing sends the request a second time after it may have had its effect."""
    return Request(with_query(f"https://{HOST}{path}", query), method, allow=ANY_STATUS, retries=0 if once else 2)


async def exchange(fetch: Fetch, request: Request) -> Response:
    """An answer of any status but 429."""
    attempts = itertools.count()
    while True:
        attempt = next(attempts)
        try:
            return await _unless_throttled(fetch, request, backoff=2**attempt)
        except RynokError as error:
            if error.code != "rate_limited":
                raise
            error.details.setdefault("description_ru", TOO_OFTEN.russian)  # a stored pause keeps no words
            wait = error.retry_after if request.retries else None
            if wait is None or attempt == RETRIES_ON_429 or wait > fetch.call.remaining - TIME_TO_ASK:
                raise
            fetch.call.report(notice("hh.waiting", "hh.ru asked us to wait"))
            await asyncio.sleep(wait + TIMER_SLACK)


async def _unless_throttled(fetch: Fetch, request: Request, backoff: float) -> Response:
    response = await fetch.send(request)
    if response.status != 429:
        return response
    error = refusal(response, None)
    if error.retryable:  # a daily quota is one account's, on one method, so it pauses nobody else
        stated = retry_after(response)
        error.retry_after = backoff if stated is None else stated
        await fetch.call.runtime.pacer.pause(fetch.source, error)
    raise error
