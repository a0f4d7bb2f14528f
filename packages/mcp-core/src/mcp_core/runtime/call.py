"""One call in progress: who asked, how long it may take, and what it is doing."""

import asyncio
import math
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from mcp_core.errors import Reason, RynokError
from mcp_core.notices import Notice, Reader, notice
from mcp_core.operation import Operation, R
from mcp_core.runtime.countdown import Countdown
from mcp_core.transport.fair_lock import FairLock, Ticket, Wait
from mcp_core.transport.pacing import no_turn

if TYPE_CHECKING:
    from mcp_core.runtime.wrapper import Runtime

TIME_TO_CONFIRM = 300
INHERITED = ("caller", "city", "fresh", "live", "verbatim", "brief", "most_pages", "identity", "lenient", "ticket")


@dataclass(frozen=True)
class Progress:
    message: Notice
    done: float | None = None
    total: float | None = None
    best: Notice | None = None  # the best answer so far, which holds until another step replaces it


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
    live: bool = False  # take no price from the cache; lookups such as a city's id still come from it
    verbatim: bool = False  # a list gives one page of the site as it came, repeats and all; use with `live`
    brief: bool = False  # only the price is wanted, so specs and descriptions cost no request
    most_pages: int = 3  # of a site's list
    identity: str = ""  # the tool and its arguments, less those that only page through the answer
    lenient: bool = False  # its time limits count only the site's time, not our own queues and warm-ups
    ticket: Ticket = field(default_factory=Ticket)
    parents: list["Call"] = field(default_factory=list)  # several, when identical calls share this one
    detached: bool = False  # it can outlast its parents, so their deadlines do not bind it
    reword: Callable[[Progress], Progress] | None = None  # applied to progress on its way to the caller
    partial: bool = False  # something optional failed, so the result is cached only briefly
    requests: int = 0
    _waits: Counter[Wait] = field(default_factory=Counter)  # its own, and those of the calls under it
    _countdowns: list[Countdown] = field(default_factory=list)
    _deadline: Countdown | None = None

    @property
    def remaining(self) -> float:
        """Seconds until nobody waits for this call any more."""
        own = self._deadline.left if self._deadline else math.inf
        return own if self.detached else min(own, max((parent.remaining for parent in self.parents), default=own))

    def child(self, **changes: Any) -> "Call":
        fields = {name: getattr(self, name) for name in INHERITED}
        fields.update({"parents": [self]} | changes)
        return Call(self.runtime, **fields)

    async def invoke(self, operation: Operation[R], /, **arguments: Any) -> R:
        """Runs another operation, through the same wrapper and cache as a client's call."""
        return await self.runtime.run(operation, arguments, self)

    @contextmanager
    def serving(self, parent: "Call") -> Iterator[None]:
        """For a call that others join and leave while it runs."""
        self.parents.append(parent)
        parent._count_waits(self._waits, 1)
        try:
            yield
        finally:
            self.parents.remove(parent)
            parent._count_waits(self._waits, -1)

    @asynccontextmanager
    async def deadline(self, seconds: float, who: Notice | str) -> AsyncIterator["Call"]:
        waits: set[Wait] = set()

        def ring() -> None:
            waits.update(+self._waits)  # before the cancellation ends them
            timer.reschedule(0)

        try:
            async with asyncio.timeout(None) as timer:
                with self.countdown(seconds, ring) as self._deadline:
                    yield self
        except TimeoutError:
            raise _late(seconds, who, waits) from None
        finally:
            self._deadline = None

    @asynccontextmanager
    async def limit(self, seconds: float) -> AsyncIterator[None]:
        """`asyncio.timeout`, by this call's clock."""
        async with asyncio.timeout(None) as timer:
            with self.countdown(seconds, lambda: timer.reschedule(0)):
                yield

    @contextmanager
    def countdown(self, seconds: float, ring: Callable[[], None]) -> Iterator[Countdown]:
        self._countdowns.append(countdown := Countdown(seconds, ring))
        countdown.run(self._clock_runs)
        try:
            yield countdown
        finally:
            countdown.run(False)
            self._countdowns.remove(countdown)

    def late(self, seconds: float, who: Notice | str, *, queued: bool) -> RynokError:
        """The error for giving up on it now. With `queued`, the time went on our own queues."""
        return _late(seconds, who, {*+self._waits, *[Wait.QUEUE] * queued})

    def report(self, message: Notice, done: float | None = None, total: float | None = None) -> None:
        self.tell(Progress(message, done, total))

    def tell(self, step: Progress) -> None:
        step = self.reword(step) if self.reword else step
        for parent in self.parents:
            parent.tell(step)
        if not self.parents and self.caller.on_progress:
            self.caller.on_progress(step)

    def count_request(self) -> None:
        for call in self._lineage():
            call.requests += 1

    @contextmanager
    def waiting(self, wait: Wait) -> Iterator[None]:
        self._count_waits({wait: 1}, 1)
        try:
            yield
        finally:
            self._count_waits({wait: 1}, -1)

    @asynccontextmanager
    async def holding(self, lock: FairLock) -> AsyncIterator[bool]:
        """Gives whether it had to wait."""
        with self.waiting(Wait.QUEUE):
            waited = await lock.acquire(self.ticket)
        try:
            yield waited
        finally:
            lock.release()

    async def wait_for_warm_up(self, task: asyncio.Task[None], message: Notice) -> None:
        """The task belongs to the server: it goes on when this call runs out of time."""
        self.report(message)
        with self.waiting(Wait.WARM_UP):
            await asyncio.wait([task])
        task.result()

    async def confirm(self, question: Notice) -> bool | None:
        """The person's yes or no, or None if the client cannot ask. Call it before any effect: the call may rerun."""
        if self.caller.ask is None:
            return None
        with self.waiting(Wait.PERSON):
            async with self.child().deadline(TIME_TO_CONFIRM, notice("the_person", "The person")):
                return await self.caller.ask(question.words(Reader.PERSON))

    @property
    def _clock_runs(self) -> bool:
        waits = self._waits
        excused = self.lenient and waits[Wait.QUEUE], (self.lenient or self.caller.patient) and waits[Wait.WARM_UP]
        return not (waits[Wait.PERSON] or any(excused))

    def _count_waits(self, waits: Mapping[Wait, int], sign: int) -> None:
        for call in self._lineage():
            for wait, count in waits.items():
                call._waits[wait] += sign * count
            for countdown in call._countdowns:
                countdown.run(call._clock_runs)

    def _lineage(self) -> Iterator["Call"]:
        yield self
        for parent in self.parents:
            yield from parent._lineage()


def _late(seconds: float, who: Notice | str, waits: set[Wait]) -> RynokError:
    if Wait.WARM_UP in waits:
        message = notice("warming_up", "{who} is still warming up in Chrome.", who=who)
        step = notice("next.warm_up", "Try again: the warm-up goes on.")
        return RynokError("timeout", message, reason=Reason.WARMING_UP, next_step=step)
    if Wait.QUEUE in waits:
        return no_turn(who)
    return RynokError(
        "timeout", notice("late", "{who} did not answer within {seconds:.3g} s.", who=who, seconds=seconds)
    )
