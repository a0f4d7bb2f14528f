"""Work that can outlast a call."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from mcp_core.errors import RynokError
from mcp_core.notices import Notice, notice
from mcp_core.runtime.call import Call, Progress

J = TypeVar("J")
T = TypeVar("T")

SHORTEST_TURN = 0.1  # of the time that there was at the start


async def in_turn(
    call: Call, jobs: Sequence[J], ask: Callable[[Call, J], Awaitable[T]], *, spare: float = 1
) -> AsyncIterator[tuple[J, T | RynokError]]:
    """Yields each job that ended, with its answer or its error, and stops `spare` seconds before the deadline.

    A comparison that knows its time is short skips cards and gives up on sources. So only the first job, which must
    end for repeated calls to advance, sees the deadline; a later one runs in full or is left for the next call.
    """
    spare = min(spare, call.remaining / 4)
    whole = call.remaining - spare
    for done, job in enumerate(jobs):
        call.report(_count(done, len(jobs)), done, len(jobs))
        left = call.remaining - spare
        if left < whole * SHORTEST_TURN:
            return
        outcome: T | RynokError
        try:
            if done == 0 and math.isfinite(left):
                async with call.child().deadline(left, notice("the_site", "The site")) as inner:
                    outcome = await ask(inner, job)
            else:
                caller = replace(call.caller, on_progress=partial(_report, call, done, len(jobs)))
                async with asyncio.timeout(left if math.isfinite(left) else None):
                    outcome = await ask(Call(call.runtime, caller, city=call.city), job)
        except RynokError as error:
            outcome = error
        except TimeoutError:
            return
        yield job, outcome


def _report(call: Call, done: int, total: int, step: Progress) -> None:
    call.report(step.message.about(_count(done, total)), done, total)


def _count(done: int, total: int) -> Notice:
    return notice("job_number", "{number} of {total}", number=done + 1, total=total)
