"""The ways in which a provider or a page fails."""

import asyncio
import math
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

from mcp_core import Call, Notice, Reason, Response, Result, RynokError, notice
from mcp_core.errors import OTHER_SOURCE, SEND_REPORT, Code
from mcp_core.exchange import ConnectionFault
from mcp_core.notices import Reader, quoted
from mcp_core.transport.fetch import BACKOFF

TIME_TO_ANSWER = 0.3  # kept back at each level, so that its error or partial result still reaches the one above
BENCH_FOR_KEY = 600
BENCH_FOR_CREDITS = 1800
BENCH_FOR_RATE = 60
LONGEST_QUOTE = 200
BLOCK_PAGE = notice("research.block_page", "The site answered with a block page.")


class ResearchReason(StrEnum):
    ENGINES = auto()
    NO_CONTENT = auto()
    REFUSED = auto()
    UNSUPPORTED_TYPE = auto()


class FinalError(RynokError):
    """The last word on an address: no other reader is tried."""


class Failure(Result):
    """One provider's error, as results and errors list it."""

    provider: str
    code: Code
    reason: str | None
    message: Notice
    retry_after: int | None


class AllFailed(RynokError):
    """An error that lists what went wrong with each provider."""

    def __init__(self, errors: Mapping[str, RynokError], code: Code, message: Notice, **options: Any) -> None:
        super().__init__(code, message, **options)
        self.failures = failures_of(errors)

    def as_dict(self, reader: Reader = Reader.ASSISTANT) -> dict[str, Any]:
        return super().as_dict(reader) | {"providers": [failure.as_dict(reader) for failure in self.failures]}


def failures_of(errors: Mapping[str, RynokError]) -> list[Failure]:
    return [
        Failure(
            provider=name,
            code=error.code,
            reason=error.reason,
            message=error.message,
            retry_after=math.ceil(error.retry_after) if error.retry_after else None,
        )
        for name, error in errors.items()
    ]


def bad_key(seconds: float | None = BENCH_FOR_KEY) -> RynokError:
    message = notice("research.key_refused", "It wants a valid key.")
    return RynokError("auth_missing", message, retry_after=seconds)


def spent(seconds: float | None = BENCH_FOR_CREDITS) -> RynokError:
    message = notice("research.spent", "Its credits are spent.")
    step = notice("research.next.top_up", "Top up the provider's account, or configure another provider.")
    return RynokError("rate_limited", message, reason=Reason.CREDITS, next_step=step, retry_after=seconds)


def limited(seconds: float | None) -> RynokError:
    wait = BENCH_FOR_RATE if seconds is None else min(max(seconds, 1), 86_400)
    return RynokError("rate_limited", notice("research.limited", "It is asked too often."), retry_after=wait)


def blocked(message: Notice = BLOCK_PAGE) -> RynokError:
    ask = notice("research.next.ask_open", "Use another source, or ask the person to open the page.")
    own = notice("research.next.open", "Open the page in your browser, or use another source.")
    return RynokError("transport_down", message, reason=Reason.BLOCKED, next_step=ask.for_assistant(own))


def unread(message: Notice) -> RynokError:
    return RynokError("transport_down", message, reason=ResearchReason.NO_CONTENT, next_step=OTHER_SOURCE)


def reader_gave_up(why: str | None) -> RynokError:
    said = quoted(why[:LONGEST_QUOTE]) if why else None
    return unread(notice("research.gave_up", "It could not read the page.").then(said))


def require_success(status: int) -> None:
    """For the status of the page itself, whoever fetched it."""
    if status in (404, 410):
        message = notice("research.no_page", "There is no such page (HTTP {status}).", status=status)
        raise FinalError("not_found", message, next_step=notice("research.next.address", "Check the address."))
    if status == 429:
        raise RynokError("rate_limited", notice("research.site_limit", "The site says that it is asked too often."))
    if status >= 500:
        message = notice("research.site_trouble", "The site is having trouble (HTTP {status}).", status=status)
        raise RynokError("transport_down", message, reason=Reason.SERVER_ERROR)
    if status >= 300:
        raise blocked(notice("research.site_refused", "The site answered with HTTP {status}.", status=status))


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
        frame = traceback.extract_tb(error.__traceback__)[-1]  # the exception's own words may quote the address
        where = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
        message = notice("research.internal", "Rynok has met a bug of its own ({where}).", where=where)
        raise RynokError("parser_drift", message, reason=Reason.INTERNAL, next_step=SEND_REPORT) from None
