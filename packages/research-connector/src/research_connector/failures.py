"""The ways in which a provider or a page fails."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

from mcp_core import Call, Response, RynokError, drift
from mcp_core.exchange import ConnectionFault
from mcp_core.transport.fetch import BACKOFF

TIME_TO_ANSWER = 0.3  # kept back at each level, so that its error or partial result still reaches the one above
BENCH_FOR_KEY = 600
BENCH_FOR_CREDITS = 1800
BENCH_FOR_RATE = 60


class Verdict(RynokError):
    """The last word on an address: no other reader is tried."""


def bad_key() -> RynokError:
    step = "Correct the provider's key and restart the server."
    return RynokError("auth_missing", "It wants a valid key.", next_step=step, retry_after=BENCH_FOR_KEY)


def spent() -> RynokError:
    step = "Top up the provider's account, or configure another provider."
    message = "Its credits are spent."
    return RynokError("rate_limited", message, reason="credits", next_step=step, retry_after=BENCH_FOR_CREDITS)


def limited(seconds: float | None) -> RynokError:
    wait = BENCH_FOR_RATE if seconds is None else min(max(seconds, 1), 86_400)
    return RynokError("rate_limited", "It is asked too often.", retry_after=wait)


def blocked(how: str = "a block page") -> RynokError:
    step = "Use another source, or ask the person to open the page."
    return RynokError("transport_down", f"The site answered with {how}.", reason="blocked", next_step=step)


def unread(message: str) -> RynokError:
    return RynokError("transport_down", message, reason="no_content", next_step="Use another source.")


def require_success(status: int) -> None:
    """For the status of the page itself, whoever fetched it."""
    if status in (404, 410):
        raise Verdict("not_found", f"There is no such page (HTTP {status}).", next_step="Check the address.")
    if status == 429:
        raise RynokError("rate_limited", "The site says that it is asked too often.")
    if status >= 500:
        raise RynokError("transport_down", f"The site is having trouble (HTTP {status}).", reason="server_error")
    if status >= 300:
        raise blocked(f"HTTP {status}")


def outline(failures: Mapping[str, RynokError]) -> list[dict[str, Any]]:
    keys = ("code", "reason", "message", "retry_after")
    details = {name: error.as_dict() for name, error in failures.items()}
    return [{"provider": name, **{key: about[key] for key in keys if key in about}} for name, about in details.items()]


async def twice(send: Callable[[], Awaitable[Response]]) -> Response:
    """One retry, on any 5xx or a transport fault."""
    try:
        if (response := await send()).status < 500:
            return response
    except ConnectionFault:
        pass
    await asyncio.sleep(BACKOFF)
    return await send()


@asynccontextmanager
async def attempt(call: Call, seconds: float, who: str) -> AsyncIterator[Call]:
    """One part of a call, with a deadline of its own. Whatever goes wrong in it costs that part only."""
    try:
        async with call.child().deadline(max(0, min(seconds, call.remaining - TIME_TO_ANSWER)), who) as part:
            yield part
    except RynokError:
        raise
    except Exception as error:
        raise drift(f"{who} gave an answer that cannot be read ({type(error).__name__}).") from None
