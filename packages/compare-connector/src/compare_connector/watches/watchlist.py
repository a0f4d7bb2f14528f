"""Adds, lists and removes watches."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

from compare_connector.comparison.target import article_in
from compare_connector.matching import split_query
from compare_connector.shops import chosen_shops
from compare_connector.watches import events, store
from compare_connector.watches.model import State, Watches, Wish, shown
from compare_connector.watches.readings import Reading, failure, read
from compare_connector.watches.rules import advance
from mcp_core import Call, Notice, RynokError, bad_request, counted, notice
from mcp_core.parsing import MOSCOW
from mcp_core.runtime.wrapper import SAMPLE_DATA

MOST_WATCHES = 50
TIME_TO_STORE = 1
IN_MEMORY = notice("watch.in_memory", "Watches last until this process ends.")


def owner_of(call: Call) -> str:
    return call.caller.key_id or store.LOCAL


def now() -> str:
    return datetime.now(MOSCOW).isoformat(timespec="seconds")


def answer(call: Call, rows: Sequence[store.Row], *warnings: Notice) -> Watches:
    sample = [SAMPLE_DATA.then(IN_MEMORY)] if call.runtime.demo else []
    return Watches(items=[shown(row.id, row.wish, row.state) for row in rows], warnings=[*sample, *warnings])


async def listed(call: Call) -> Watches:
    owner = owner_of(call)
    kept = call.runtime.service(store.Store)
    rows, count = await kept.change(lambda db: (store.watches(db, owner), events.count_waiting(db, owner)))
    waiting = counted(
        "watch.waiting", "{count} event waits for a check.", "{count} events wait for a check.", count=count
    )
    return answer(call, rows, *([waiting] if count else []))


async def remove(call: Call, number: int) -> Watches:
    if not await call.runtime.service(store.Store).change(partial(store.delete, owner=owner_of(call), number=number)):
        step = notice("watch.next.list", "List the watches to see their ids.")
        raise RynokError("not_found", notice("watch.unknown", "There is no watch {id}.", id=number), next_step=step)
    return await listed(call)


async def add(call: Call, wish: Wish) -> Watches:
    if not (wish.target_price or wish.drop_percent or wish.restock):
        raise bad_request("target_price", notice("watch.no_condition", "Give it, drop_percent or restock."))
    wish = _resolved(call, wish)
    kept, owner = call.runtime.service(store.Store), owner_of(call)
    if same := await kept.change(partial(_same_or_room, owner=owner, wish=wish)):
        return answer(call, [same], notice("watch.exists", "This watch was already there."))
    reading = await _first_reading(call, wish)
    state, reasons, _ = advance(wish, State(), reading, now())
    state = state.model_copy(update={"met": [], "last_event": None})  # left for the first check to report
    row = await kept.change(lambda db: _same_or_room(db, owner, wish) or store.insert(db, owner, wish, state))
    return answer(call, [row], *_cautions(wish, reading, met=bool(reasons)), *reading.warnings)


def _resolved(call: Call, wish: Wish) -> Wish:
    """With a bare link, or with the shops in which to search for the words."""
    if linked := call.runtime.shops.link_in(wish.product, "product"):
        if wish.sources:
            raise bad_request("sources", notice("watch.link_sources", "A link is watched only on its own site."))
        return wish.model_copy(update={"product": linked[1], "sources": None})
    if wish.product.isdigit() or article_in(split_query(wish.product)[0]):
        raise bad_request("product", notice("watch.number", "A number alone names no product; give its link."))
    return wish.model_copy(update={"sources": [shop.name for shop in chosen_shops(call.runtime, wish.sources)]})


def _same_or_room(database: store.Database, owner: str, wish: Wish) -> store.Row | None:
    rows = store.watches(database, owner)
    same = next((row for row in rows if row.wish.stored() == wish.stored()), None)
    if same is None and len(rows) >= MOST_WATCHES:
        full = notice("watch.full", "At most {most} watches are kept.", most=MOST_WATCHES)
        raise RynokError("bad_request", full, next_step=notice("watch.next.remove", "Remove one first."))
    return same


async def _first_reading(call: Call, wish: Wish) -> Reading:
    """A link that names nothing is refused; a site that is merely silent today can still be watched."""
    seconds = max(call.remaining - TIME_TO_STORE, call.remaining * 0.75)
    try:
        async with call.child().deadline(seconds, notice("the_site", "The site")) as inner:
            return await read(inner, wish)
    except RynokError as error:
        if error.code in ("bad_request", "not_found"):
            raise
        return failure(error)


def _cautions(wish: Wish, reading: Reading, *, met: bool) -> Iterator[Notice]:
    if reading.error:
        yield reading.error.cause.then(reading.error.next_step)
    if met:
        yield notice("watch.met", "The price is already at or under the target; the first check will report it.")
    if wish.restock and any(reading.stock.values()):
        yield notice("watch.in_stock", "It is in stock now. A restock is reported once a check has found it sold out.")
    if wish.drop_percent and not (reading.offer and reading.offer.price):
        yield notice("watch.no_baseline", "No price was read, so the drop will count from the first one that is.")
