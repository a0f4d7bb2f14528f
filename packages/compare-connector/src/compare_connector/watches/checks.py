"""Checks the watches side by side, then sends and reports what happened."""

import asyncio
import math
from collections.abc import Hashable
from functools import partial

from compare_connector.watches import events, store
from compare_connector.watches.model import Event, Watches
from compare_connector.watches.notifications import send_events
from compare_connector.watches.readings import Reading, batch_of, read_all
from compare_connector.watches.rules import advance
from compare_connector.watches.watchlist import answer, now, owner_of
from mcp_core import Call, Notice, counted, notice
from mcp_core.runtime.errands import Errand, side_by_side

TIME_TO_NOTIFY = 6
TIME_TO_REPORT = 1
BATCH = 100  # links in one request


async def check(call: Call, *, resume: bool = False, all_keys: bool = False, unattended: bool = False) -> Watches:
    """Notifications go to the operator, so a key holder's events are sent only when the operator asks: `all_keys`.

    Nobody may be reading an `unattended` check, so it shows its new events but leaves them waiting for someone.
    """
    kept, owner = call.runtime.service(store.Store), owner_of(call)
    whose = None if all_keys else owner
    urls = call.runtime.settings.notify if owner == store.LOCAL and not call.runtime.demo else []
    begin = partial(_Round, call, whose, resume=resume, send=bool(urls))
    key, spare = (_Round, whose) if resume else None, TIME_TO_NOTIFY if urls else TIME_TO_REPORT
    round_ = await call.runtime.errands.attend(call, key, begin, spare=spare)
    # Counted before notifying: a round that ends meanwhile still needs a call to take its last warnings.
    readings, (fresh, warnings) = round_.readings, round_.take_news()
    remaining = 0 if round_.task.done() else max(round_.due - len(readings), 1)
    warnings += await _notify(call, kept, whose, urls) if urls else []
    if remaining:
        late = counted(
            "watch.late", "{count} watch is not checked yet.", "{count} watches are not checked yet.", count=remaining
        )
        warnings.append(late.then(notice("watch.go_on", "Call again to go on.").for_assistant()))

    def report(database: store.Database) -> Watches:
        given = fresh if unattended else events.take(database, owner)
        undelivered = events.settle(database, whose, unattended=unattended) if urls else 0
        result = answer(call, store.watches(database, whose), *warnings)
        for watch in result.items:  # the store has only the error's code
            if error := readings[watch.id].error if watch.id in readings else None:
                watch.problem = error.cause.then(error.next_step)
        counts = {"remaining": remaining or None, "undelivered": undelivered or None}
        return result.model_copy(update={"events": given, **counts})

    return await kept.change(report)


class _Round(Errand):
    """Each reading is stored as it comes, so a round that outlasts its call loses nothing."""

    kept_for = store.ROUND

    def __init__(self, call: Call, whose: str | None, *, resume: bool, send: bool) -> None:
        super().__init__(call)
        self._kept, self._whose, self._resume, self._send = call.runtime.service(store.Store), whose, resume, send
        self._events: list[Event] = []
        self._warnings: list[Notice] = []
        self.readings: dict[int, Reading] = {}
        self.due = 0

    async def run(self) -> None:
        due = await self._kept.change(partial(store.begin_round, owner=self._whose, resume=self._resume))
        self.due = len(due)
        groups: dict[Hashable, list[store.Row]] = {}
        for row in due:
            groups.setdefault(batch_of(self.call, row.wish) or row.id, []).append(row)
        jobs = [rows[start : start + BATCH] for rows in groups.values() for start in range(0, len(rows), BATCH)]
        await side_by_side(self.call, jobs, self._check)

    def take_news(self) -> tuple[list[Event], list[Notice]]:
        """The caller's own events since the last call, with the warnings about them."""
        news = self._events, self._warnings
        self._events, self._warnings = [], []
        return news

    async def _check(self, call: Call, rows: list[store.Row]) -> None:
        for row, reading in zip(rows, await read_all(call, [row.wish for row in rows]), strict=True):
            event = await self._kept.change(partial(_apply, row=row, reading=reading, send=self._send))
            self.readings[row.id] = reading
            if event and row.owner == owner_of(call):
                self._events.append(event)
                self._warnings += [each.about(notice("watch", "Watch {id}", id=row.id)) for each in reading.warnings]


def _apply(database: store.Database, row: store.Row, reading: Reading, *, send: bool) -> Event | None:
    moment = now()
    state, reasons, offer = advance(row.wish, row.state, reading, moment)
    if not (store.save(database, row, state) and reasons and offer):
        return None
    baseline = state.baseline if "drop_percent" in reasons else None
    event = Event(watch=row.id, product=row.wish.product, reasons=reasons, at=moment, offer=offer, baseline=baseline)
    events.add(database, row.owner, event, send=send)
    return event


async def _notify(call: Call, kept: store.Store, owner: str | None, urls: list[str]) -> list[Notice]:
    """A slow send outlasts the call on its thread, and notes its own outcome."""
    left = call.remaining - TIME_TO_REPORT
    try:
        async with asyncio.timeout(left if math.isfinite(left) else None):
            return await asyncio.to_thread(send_events, kept, owner, urls, call.runtime.shops)
    except TimeoutError:
        return [notice("watch.sending", "Notifications are still being sent; any that fail will be tried again.")]
