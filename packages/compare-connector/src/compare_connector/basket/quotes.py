"""Collects a basket's lines one at a time, and remembers them until the basket is finished."""

from collections.abc import Sequence
from functools import partial

from compare_connector.basket.model import Line
from compare_connector.basket.plan import Quote, plan, purchase_of, total_for
from compare_connector.basket.results import Basket
from compare_connector.comparison.cautions import cautions, shortfall
from compare_connector.comparison.collector import collect
from compare_connector.comparison.entries import Entry, worth_asking
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.ranking import Goal
from compare_connector.comparison.results import Mention
from compare_connector.comparison.summary import in_other_currency, nearest
from compare_connector.shops import chosen_shops
from mcp_core import Call, Notice, RynokError, Shop, notice
from mcp_core.runtime import Runtime
from mcp_core.runtime.cache import Cache
from mcp_core.runtime.jobs import in_turn

TIME_TO_FINISH = 1800


def unfinished(runtime: Runtime) -> Cache:
    return Cache(max_bytes=2**20)


async def price_basket(call: Call, items: Sequence[Line], sources: list[str] | None, filters: Filters) -> Basket:
    shops, filters = chosen_shops(call.runtime, sources), filters.checked(call.runtime)
    memory = call.runtime.service(unfinished)
    key = call.caller.key_id, call.city, *shops, repr(filters), *((line.query, line.quantity) for line in items)
    quotes: dict[int, Quote] = dict(memory.get(key) or {})
    waiting = [(number, line) for number, line in enumerate(items, 1) if number not in quotes]
    async for (number, _), outcome in in_turn(call, waiting, partial(_quote, shops, filters)):
        quotes[number] = Quote(problem=outcome.cause) if isinstance(outcome, RynokError) else outcome
        memory.put(key, dict(quotes), TIME_TO_FINISH if len(quotes) < len(items) else 0)
    return plan(items, quotes, demo=call.runtime.demo)


async def _quote(shops: list[Shop], filters: Filters, call: Call, numbered: tuple[int, Line]) -> Quote:
    number, line = numbered
    goal = Goal(partial(total_for, line), each_shop=True, only_like_link=True, everyday=True)
    collection = await collect(call, line.query, shops, filters, goal)
    best = next(iter(collection.leaders), None)
    return Quote(
        {entry.offer.source: purchase_of(number, line, entry, collection.ranked) for entry in collection.leaders},
        shortfall(*collection.gaps(best)),
        _miss(collection.entries),
        cautions(collection, best),
        list(map(Mention.of, worth_asking(collection.unsure_under(best)))),
    )


def _miss(entries: Sequence[Entry]) -> Notice | None:
    obstacles = {entry.obstacle for entry in entries if entry.is_match}
    if "filtered" in obstacles:
        return notice("basket.filtered", "No offer passes the filters.")
    if obstacles & {"sold_out", "delisted"}:
        return notice("basket.sold_out", "Sold out.")
    if in_other_currency(entries):
        return notice("basket.other_currency", "Offered only in another currency.")
    near = nearest(entries)
    return notice("basket.nearest", "Nearest: {title}", title=near[0].offer.title or "") if near else None
