"""Collects a basket's lines side by side, and remembers them until the basket is finished."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

from compare_connector.basket.model import Line
from compare_connector.basket.plan import Quote, best_shop, plan, purchase_of, total_for
from compare_connector.basket.results import Basket
from compare_connector.comparison.cautions import cautions, shortfall
from compare_connector.comparison.collection import Collection
from compare_connector.comparison.collector import collect, collect_further
from compare_connector.comparison.entries import Entry, worth_asking
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.memory import Findings
from compare_connector.comparison.ranking import Goal
from compare_connector.comparison.results import Mention
from compare_connector.comparison.summary import in_other_currency, nearest
from compare_connector.shops import chosen_shops
from mcp_core import Call, Notice, RynokError, Shop, notice
from mcp_core.runtime import Runtime
from mcp_core.runtime.cache import Cache
from mcp_core.runtime.errands import Errand, side_by_side

TIME_TO_FINISH = 1800
TIME_TO_ANSWER = 1
GOAL = Goal(each_shop=True, one_of_many=True, only_like_link=True, everyday=True)


def unfinished(runtime: Runtime) -> Cache:
    return Cache(max_bytes=2**20)


async def price_basket(call: Call, items: Sequence[Line], sources: list[str] | None, filters: Filters) -> Basket:
    shops, filters = chosen_shops(call.runtime, sources), filters.checked(call.runtime)
    key = call.caller.key_id, call.city, *shops, repr(filters), *((line.query, line.quantity) for line in items)
    begin = partial(_Pricing, call, key, items, shops, filters)
    pricing = await call.runtime.errands.attend(call, key, begin, spare=TIME_TO_ANSWER)
    if len(pricing.quotes) == len(items):
        call.runtime.service(unfinished).put(key, None, 0)
    return plan(items, dict(sorted(pricing.quotes.items())), demo=call.runtime.demo)


class _Pricing(Errand):
    """A line's beaten rows go unread at first. Those of the shop that turns out the best single one are read last."""

    kept_for = TIME_TO_FINISH

    def __init__(self, call: Call, key: Hashable, items: Sequence[Line], shops: list[Shop], filters: Filters) -> None:
        super().__init__(call)
        self._key, self._items, self._shops, self._filters = key, items, shops, filters
        self._memory = call.runtime.service(unfinished)  # outlasts a cancelled call, which stops the errand
        self._unread: dict[int, tuple[Findings, set[str]]] = {}  # by line: the shops in which a row stands in
        self._confirm: frozenset[str] = frozenset()
        self.quotes: dict[int, Quote] = dict(self._memory.get(key) or {})

    async def run(self) -> None:
        numbers = [number for number in range(1, len(self._items) + 1) if number not in self.quotes]
        while numbers:
            await side_by_side(self.call, numbers, self._price)
            single = best_shop([quote.purchases for quote in self.quotes.values()])
            if single is None or single in self._confirm:
                break
            self._confirm |= {single}
            numbers = sorted(number for number, (_, shops) in self._unread.items() if single in shops)
        self._unread.clear()

    async def _price(self, call: Call, number: int) -> None:
        line = self._items[number - 1]
        goal = replace(GOAL, cost=partial(total_for, line), confirm=self._confirm)
        self.quotes.pop(number, None)  # pending until its new cards are read
        try:
            if earlier := self._unread.pop(number, None):
                collection = await collect_further(call, earlier[0], self._shops, self._filters, goal)
            else:
                collection = await collect(call, line.query, self._shops, self._filters, goal)
        except RynokError as error:
            self.quotes[number] = Quote(problem=error.cause)
        else:
            self.quotes[number] = _quote(number, line, collection)
            if shops := {entry.offer.source for entry in collection.leaders if not entry.confirmed}:
                self._unread[number] = Findings.of(collection), shops
        self._memory.put(self._key, dict(self.quotes), TIME_TO_FINISH)


def _quote(number: int, line: Line, collection: Collection) -> Quote:
    best, ranked = collection.leader, collection.ranked
    return Quote(
        {
            collection.shops.own_site(entry.offer) or entry.offer.source: purchase_of(number, line, entry, ranked)
            for entry in collection.leaders
        },
        shortfall(*collection.gaps(best)),
        _miss(collection.entries),
        cautions(collection, best),
        list(map(Mention.of, worth_asking(collection.unsure_under(best)))),
    )


def _miss(entries: Sequence[Entry]) -> Notice | None:
    obstacles = {entry.obstacle for entry in entries if entry.is_match}
    if "unstated" in obstacles:
        return notice("basket.unstated", "Its offers do not state what the filters ask about.")
    if "filtered" in obstacles:
        return notice("basket.filtered", "No offer passes the filters.")
    if obstacles & {"sold_out", "delisted"}:
        return notice("basket.sold_out", "Sold out.")
    if in_other_currency(entries):
        return notice("basket.other_currency", "Offered only in another currency.")
    near = nearest(entries)
    return notice("basket.nearest", "Nearest: {title}", title=near[0].offer.title or "") if near else None
