"""Checks the watches one at a time, then sends and reports what happened."""

import asyncio
import math
from functools import partial

from compare_connector.source import settings_of
from compare_connector.watches import store
from compare_connector.watches.keeping import answer, now, owner_of
from compare_connector.watches.looking import Reading, failure, look
from compare_connector.watches.model import Event, Watches
from compare_connector.watches.notifying import send_events
from compare_connector.watches.rules import advance
from mcp_core import Call, RynokError
from mcp_core.runtime.jobs import in_turn

TIME_TO_NOTIFY = 6
TIME_TO_REPORT = 1


async def check(call: Call, *, resume: bool = False, all_keys: bool = False) -> Watches:
    """Notifications go to the operator, so a key holder's events are sent only when the operator asks: `all_keys`."""
    kept, owner = call.runtime.service(store.Store), owner_of(call)
    whose = None if all_keys else owner
    urls = settings_of(call.runtime).notify if owner == store.LOCAL and not call.runtime.demo else []
    due = await kept.change(partial(store.begin_round, owner=whose, resume=resume))
    remaining, spare = len(due), TIME_TO_NOTIFY if urls else TIME_TO_REPORT
    async for row, outcome in in_turn(call, due, lambda inner, row: look(inner, row.wish), spare=spare):
        reading = failure(outcome) if isinstance(outcome, RynokError) else outcome
        await kept.change(partial(_apply, row=row, reading=reading, send=bool(urls)))
        remaining -= 1
    warnings = await _notify(call, kept, whose, urls) if urls else []
    if remaining:
        warnings.append(f"Time ran out with {remaining} not checked yet. Call again to go on.")

    def report(database: store.Database) -> Watches:
        undelivered = store.count_unsent(database, whose) if owner == store.LOCAL else 0
        counts = {"remaining": remaining or None, "undelivered": undelivered or None}
        result = answer(call, store.watches(database, whose), *warnings)
        return result.model_copy(update={"events": store.take_events(database, owner), **counts})

    return await kept.change(report)


def _apply(database: store.Database, row: store.Row, reading: Reading, *, send: bool) -> None:
    moment = now()
    state, reasons = advance(row.wish, row.state, reading, moment)
    event = None
    if reasons and state.offer:
        baseline = state.baseline if "drop_percent" in reasons else None
        event = Event(
            watch=row.id, product=row.wish.product, reasons=reasons, at=moment, offer=state.offer, baseline=baseline
        )
    store.save(database, row, state, event, send=send)


async def _notify(call: Call, kept: store.Store, owner: str | None, urls: list[str]) -> list[str]:
    """A slow send outlasts the call on its thread, and notes its own outcome."""
    left = call.remaining - TIME_TO_REPORT
    try:
        async with asyncio.timeout(left if math.isfinite(left) else None):
            return await asyncio.to_thread(send_events, kept, owner, urls)
    except TimeoutError:
        return ["Notifications are still being sent; any that fail will be tried at the next check."]
