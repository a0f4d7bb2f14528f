"""Adds, lists and removes watches."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

from compare_connector.shops import chosen_shops, shop_of_link
from compare_connector.source import settings_of
from compare_connector.watches import store
from compare_connector.watches.looking import Reading, failure, look
from compare_connector.watches.model import State, Watches, Wish, shown
from compare_connector.watches.rules import advance
from mcp_core import Call, RynokError, bad_request
from mcp_core.arguments import LONGEST_QUERY
from mcp_core.parsing import MOSCOW, money
from mcp_core.runtime.jobs import in_turn
from mcp_core.runtime.wrapper import SAMPLE_DATA

MOST_WATCHES = 50


def owner_of(call: Call) -> str:
    return call.caller.key_id or store.LOCAL


def now() -> str:
    return datetime.now(MOSCOW).isoformat(timespec="seconds")


def answer(call: Call, rows: Sequence[store.Row], *warnings: str) -> Watches:
    sample = [f"{SAMPLE_DATA} Watches last until this process ends."] if call.runtime.demo else []
    return Watches(items=[shown(row.id, row.wish, row.state) for row in rows], warnings=[*sample, *warnings])


async def listed(call: Call) -> Watches:
    return answer(call, await call.runtime.service(store.Store).change(partial(store.watches, owner=owner_of(call))))


async def remove(call: Call, number: int) -> Watches:
    if not await call.runtime.service(store.Store).change(partial(store.delete, owner=owner_of(call), number=number)):
        raise RynokError("not_found", f"There is no watch {number}.", next_step="List the watches to see their ids.")
    return await listed(call)


async def add(
    call: Call, product: str, target: float | None, drop: float | None, restock: bool, sources: list[str] | None
) -> Watches:
    if not (target or drop or restock):
        raise bad_request("target_price", "give it, drop_percent or restock")
    wish = Wish(
        product=product,
        target_price=money(target),
        drop_percent=money(drop),
        restock=restock or None,
        sources=_sources(call, product, sources),
        city=call.city,
        perks=settings_of(call.runtime).perks or None,
    )
    kept, owner = call.runtime.service(store.Store), owner_of(call)
    if same := await kept.change(partial(_same_or_room, owner=owner, wish=wish)):
        return answer(call, [same], "This watch was already there.")
    reading = await _first_reading(call, wish)
    state, reasons = advance(wish, State(), reading, now())
    state = state.model_copy(update={"met": [], "last_event": None})  # left for the first check to report
    row = await kept.change(lambda db: _same_or_room(db, owner, wish) or store.insert(db, owner, wish, state))
    return answer(call, [row], *_cautions(wish, reading, met=bool(reasons)))


def _sources(call: Call, product: str, names: list[str] | None) -> list[str] | None:
    if shop_of_link(call.runtime.shops, product, "product"):
        if names:
            raise bad_request("sources", "a link is watched on its own site; give words to watch several")
        return None
    if len(product) > LONGEST_QUERY:
        raise bad_request("product", f"should have at most {LONGEST_QUERY} characters")
    if product.isdigit():
        raise bad_request("product", "give the product's link, or words; a number alone names no product")
    return [shop.name for shop in chosen_shops(call.runtime, names)]


def _same_or_room(database: store.Database, owner: str, wish: Wish) -> store.Row | None:
    rows = store.watches(database, owner)
    same = next((row for row in rows if row.wish.as_json() == wish.as_json()), None)
    if same is None and len(rows) >= MOST_WATCHES:
        raise RynokError("bad_request", f"At most {MOST_WATCHES} watches are kept.", next_step="Remove one first.")
    return same


async def _first_reading(call: Call, wish: Wish) -> Reading:
    """A link that names nothing is refused; a site that is merely silent today can still be watched."""
    [outcome] = [outcome async for _, outcome in in_turn(call, [wish], look)]
    if not isinstance(outcome, RynokError):
        return outcome
    if outcome.code in ("bad_request", "not_found"):
        raise outcome
    return failure(outcome)


def _cautions(wish: Wish, reading: Reading, *, met: bool) -> Iterator[str]:
    if met:
        yield "The price is already at or under the target; the first check will report it."
    if wish.restock and reading.in_stock:
        yield "It is in stock now. A restock is reported after a check has found it sold out."
    if wish.drop_percent and not (reading.offer and reading.offer.price):
        yield "No price was read, so the drop will count from the first one that is."
