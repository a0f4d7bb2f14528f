"""A queue in which callers take turns, so that a long job cannot hold up a short one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class Wait(Enum):
    """What holds a call up, other than the site."""

    QUEUE = auto()
    WARM_UP = auto()
    PERSON = auto()


@dataclass(frozen=True)
class Ticket:
    owner: object = field(default_factory=object)  # the same for all that one client's call does
    place: int = 0  # among its owner's tickets, the lowest goes first


class _Waiter(NamedTuple):
    ticket: Ticket
    turn: asyncio.Future[None]


class FairLock:
    def __init__(self) -> None:
        self._holder: Ticket | None = None
        self._waiters: list[_Waiter] = []

    async def acquire(self, ticket: Ticket) -> bool:
        """Whether it had to wait."""
        if self._holder is None:
            self._holder = ticket
            return False
        turn = asyncio.get_running_loop().create_future()
        self._waiters.append(_Waiter(ticket, turn))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # the turn came in the same moment
                self.release()
            raise
        return True

    def release(self) -> None:
        """The owner that has had its turn goes to the back."""
        served, self._holder = self._holder and self._holder.owner, None
        waiting = (waiter for waiter in self._waiters if not waiter.turn.cancelled())
        self._waiters = sorted(waiting, key=lambda waiter: waiter.ticket.owner is served)
        if self._waiters:
            own = (waiter for waiter in self._waiters if waiter.ticket.owner is self._waiters[0].ticket.owner)
            chosen = min(own, key=lambda waiter: waiter.ticket.place)
            self._waiters.remove(chosen)
            self._holder = chosen.ticket
            chosen.turn.set_result(None)

    @asynccontextmanager
    async def held(self, ticket: Ticket) -> AsyncIterator[None]:
        await self.acquire(ticket)
        try:
            yield
        finally:
            self.release()
