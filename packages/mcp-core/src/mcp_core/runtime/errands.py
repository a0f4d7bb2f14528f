"""Work that goes on when its call runs out of time, so that the repeated call can take it up."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

from mcp_core.notices import notice
from mcp_core.runtime.call import Call, Progress

E = TypeVar("E", bound="Errand")
J = TypeVar("J")

MOST_LEFT = 16  # errands that nobody waits for
AT_ONCE = 6  # enough jobs to keep every site busy, and few enough to hold little memory
TIME_AT_EXIT = 0.5


class Errand(ABC):
    """It works under a call of its own, which has no deadline. Whoever waits reads what it has so far."""

    kept_for: float = 0  # seconds after the last caller ran out of time; then it is stopped and forgotten

    def __init__(self, call: Call) -> None:
        caller = replace(call.caller, on_progress=None, ask=None)
        self.call = call.child(caller=caller, parents=[], detached=True, lenient=True)

    @cached_property
    def task(self) -> asyncio.Task[None]:
        return asyncio.create_task(self.run())

    @abstractmethod
    async def run(self) -> None: ...

    async def wait(self) -> None:
        """Returns when there is no point in waiting longer."""
        await asyncio.wait([self.task])


class Errands:
    def __init__(self) -> None:
        self._errands: dict[Hashable, Errand] = {}
        self._left: dict[Hashable, asyncio.TimerHandle] = {}  # those that nobody waits for, the oldest first

    def has(self, call: Call, key: Hashable) -> bool:
        return (call.caller.key_id, key) in self._errands

    async def attend(self, call: Call, key: Hashable | None, make: Callable[[], E], *, spare: float) -> E:
        """Waits for the errand of this key, or a new one, until `spare` seconds before the deadline.

        One that is unfinished then goes on, unless it has no key. One whose last caller is cancelled stops.
        """
        name = call.caller.key_id, object() if key is None else key
        errand = self._errands[name] = self._errands.get(name) or make()
        if expiry := self._left.pop(name, None):
            expiry.cancel()
        goes_on = False
        try:
            with errand.call.serving(call), suppress(TimeoutError):
                async with call.limit(max(call.remaining - spare, call.remaining * 0.75)):
                    await errand.wait()
            if errand.task.done():
                errand.task.result()
            goes_on = key is not None and not errand.task.done()
            return cast(E, errand)
        finally:
            if self._errands.get(name) is errand and not errand.call.parents:
                self._leave(name) if goes_on else self._drop(name)

    async def aclose(self) -> None:
        tasks = [errand.task for errand in self._errands.values()]
        for name in list(self._errands):
            self._drop(name)
        if tasks:
            await asyncio.wait(tasks, timeout=TIME_AT_EXIT)

    def _leave(self, name: Hashable) -> None:
        self._left[name] = asyncio.get_running_loop().call_later(self._errands[name].kept_for, self._drop, name)
        if len(self._left) > MOST_LEFT:
            self._drop(next(iter(self._left)))

    def _drop(self, name: Hashable) -> None:
        if expiry := self._left.pop(name, None):
            expiry.cancel()
        _stop(self._errands.pop(name).task)


async def side_by_side(call: Call, jobs: Sequence[J], do: Callable[[Call, J], Awaitable[None]]) -> None:
    """Runs several jobs at once. Each site serves the earliest first, so they end at a steady rate."""
    waiting, done = enumerate(jobs), 0

    def counted(step: Progress) -> Progress:
        count = notice("jobs_done", "{done} of {total} done", done=done, total=len(jobs))
        return Progress(step.message.about(count), done, len(jobs))

    async def work() -> None:
        nonlocal done
        for place, job in waiting:
            inner = call.child(ticket=replace(call.ticket, place=place), reword=counted)
            inner.report(notice("waiting_for_sites", "Waiting for the sites"))
            await do(inner, job)
            done += 1

    await together(work() for _ in range(AT_ONCE))


async def together(works: Iterable[Coroutine[Any, Any, None]]) -> None:
    """The first to fail stops the others, and its own error is raised."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        await asyncio.gather(*tasks)
    finally:
        while tasks:
            _stop(tasks.pop())


def _stop(task: asyncio.Task[None]) -> None:
    """A cancelled task keeps its frames, with the pages in them, until its outcome is taken."""

    def take_outcome(ended: asyncio.Task[None]) -> None:
        with suppress(asyncio.CancelledError):
            ended.exception()

    task.cancel()
    task.add_done_callback(take_outcome)
