"""Checks the watches one at a time, then sends and reports what happened."""

import asyncio
import math
from functools import partial

from compare_connector.source import settings_of
from compare_connector.watches import events, store
from compare_connector.watches.model import Event, Watches
from compare_connector.watches.notifications import send_events
from compare_connector.watches.readings import Reading, failure, read
from compare_connector.watches.rules import advance
from compare_connector.watches.watchlist import answer, now, owner_of
from mcp_core import Call, Notice, RynokError, counted, notice
from mcp_core.runtime.jobs import in_turn

TIME_TO_NOTIFY = 6
TIME_TO_REPORT = 1


async def check(call: Call, *, resume: bool = False, all_keys: bool = False, unattended: bool = False) -> Watches:
    """Notifications go to the operator, so a key holder's events are sent only when the operator asks: `all_keys`.

    Nobody may be reading an `unattended` check, so it shows its new events but leaves them waiting for someone.
    """
    kept, owner = call.runtime.service(store.Store), owner_of(call)
    whose = None if all_keys else owner
    urls = settings_of(call.runtime).notify if owner == store.LOCAL and not call.runtime.demo else []
    due = await kept.change(partial(store.begin_round, owner=whose, resume=resume))
    readings: dict[int, Reading] = {}
    fresh: list[Event] = []
    warnings: list[Notice] = []
    spare = TIME_TO_NOTIFY if urls else TIME_TO_REPORT
    async for row, outcome in in_turn(call, due, lambda inner, row: read(inner, row.wish), spare=spare):
        reading = readings[row.id] = failure(outcome) if isinstance(outcome, RynokError) else outcome
        event = await kept.change(partial(_apply, row=row, reading=reading, send=bool(urls)))
        if event and row.owner == owner:
            fresh.append(event)
            warnings += [each.about(notice("watch", "Watch {id}", id=row.id)) for each in reading.warnings]
    warnings += await _notify(call, kept, whose, urls) if urls else []
    if remaining := len(due) - len(readings):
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
            return await asyncio.to_thread(send_events, kept, owner, urls)
    except TimeoutError:
        return [notice("watch.sending", "Notifications are still being sent; any that fail will be tried again.")]
