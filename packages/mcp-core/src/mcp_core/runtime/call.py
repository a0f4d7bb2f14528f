"""One call in progress: who asked, how long it may take, and what it is doing."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from mcp_core.errors import Reason, RynokError
from mcp_core.notices import Notice, Reader, notice
from mcp_core.operation import Operation, R

if TYPE_CHECKING:
    from mcp_core.runtime.wrapper import Runtime

TIME_TO_CONFIRM = 300
TICK = 0.2


@dataclass(frozen=True)
class Progress:
    message: Notice
    done: float | None = None
    total: float | None = None


@dataclass(frozen=True)
class Caller:
    """Who is on the other end."""

    key_id: str | None = None  # SHA-256 of the MCP API key; None on stdio and on a server without keys
    headers: Mapping[str, str] = field(default_factory=dict)  # of the HTTP request, names in lower case
    on_progress: Callable[[Progress], None] | None = None
    ask: Callable[[str], Awaitable[bool]] | None = None
    patient: bool = False  # a one-shot command: its clock stops during a warm-up, which would die with it
    unhurried: bool = False  # a command that works through a list: what combines other operations has no deadline


class AwaitingPerson(Exception):
    """Ends the call so that the client can put a question to the person and then repeat the call."""


@dataclass(eq=False)
class Call:
    runtime: "Runtime"
    caller: Caller
    city: str | None = None
    fresh: bool = False  # bypass the cache
    brief: bool = False  # only the price is wanted, so specs and descriptions cost no request
    most_pages: int = 3  # of a site's list
    identity: str = ""  # the tool and its arguments, less those that only page through the answer
    parents: list["Call"] = field(default_factory=list)  # several, when identical calls share this one
    partial: bool = False  # something optional failed, so the result is cached only briefly
    requests: int = 0
    _warm_ups: int = 0
    _timer: asyncio.Timeout | None = None

    @property
    def remaining(self) -> float:
        """Seconds until nobody waits for this call any more."""
        end = self._timer.when() if self._timer else None
        own = float("inf") if end is None else end - asyncio.get_running_loop().time()
        return min(own, max((parent.remaining for parent in self.parents), default=own))

    def child(self, **changes: Any) -> "Call":
        fields = {name: getattr(self, name) for name in ("city", "fresh", "brief", "most_pages", "identity")}
        fields.update({"parents": [self]} | changes)
        return Call(self.runtime, self.caller, **fields)

    async def invoke(self, operation: Operation[R], /, **arguments: Any) -> R:
        """Runs another operation, through the same wrapper and cache as a client's call."""
        return await self.runtime.run(operation, arguments, self)

    @asynccontextmanager
    async def deadline(self, seconds: float, who: Notice | str) -> AsyncIterator["Call"]:
        try:
            async with asyncio.timeout(seconds if seconds < math.inf else None) as self._timer:
                yield self
        except TimeoutError:
            raise self._late(seconds, who) from None
        finally:
            self._timer = None

    def report(self, message: Notice, done: float | None = None, total: float | None = None) -> None:
        for listener in {call.caller.on_progress for call in self._lineage()}:
            if listener:
                listener(Progress(message, done, total))

    def count_request(self) -> None:
        for call in self._lineage():
            call.requests += 1

    async def wait_for_warm_up(self, task: asyncio.Task[None], message: Notice) -> None:
        """The task belongs to the server: it goes on when this call runs out of time."""
        self.report(message)
        waiting: set[Call] = set()
        while not task.done():
            for call in set(self._lineage()) - waiting:
                call._warm_ups += 1
                waiting.add(call)
            started = time.monotonic()
            await asyncio.wait([task], timeout=TICK)
            if self.caller.patient:
                self._postpone(time.monotonic() - started)
        # Not reached on cancellation, so that the error of a call that ran out of time can name the warm-up.
        for call in waiting:
            call._warm_ups -= 1
        task.result()

    async def confirm(self, question: Notice) -> bool | None:
        """The person's yes or no, or None if the client cannot ask. Call it before any effect: the call may rerun."""
        if self.caller.ask is None:
            return None
        started = time.monotonic()
        self._postpone(TIME_TO_CONFIRM)
        try:
            return await self.caller.ask(question.words(Reader.PERSON))
        finally:
            self._postpone(time.monotonic() - started - TIME_TO_CONFIRM)

    def _late(self, seconds: float, who: Notice | str) -> RynokError:
        if not self._warm_ups:
            return RynokError(
                "timeout", notice("late", "{who} did not answer within {seconds:.3g} s.", who=who, seconds=seconds)
            )
        message = notice("warming_up", "{who} is still warming up in Chrome.", who=who)
        step = notice("next.warm_up", "Try again: the warm-up goes on.")
        return RynokError("timeout", message, reason=Reason.WARMING_UP, next_step=step)

    def _postpone(self, seconds: float) -> None:
        for call in set(self._lineage()):
            if call._timer and not call._timer.expired() and (end := call._timer.when()) is not None:
                call._timer.reschedule(end + seconds)

    def _lineage(self) -> Iterator["Call"]:
        yield self
        for parent in self.parents:
            yield from parent._lineage()
