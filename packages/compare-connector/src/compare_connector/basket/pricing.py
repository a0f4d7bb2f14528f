"""Compares a basket's lines one at a time, and remembers them until the basket is finished."""

from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from compare_connector.basket.planning import Quote, plan
from compare_connector.basket.results import Basket
from compare_connector.basket.tools import Line
from compare_connector.results import Comparison
from compare_connector.shops import chosen_shops
from compare_connector.turns import in_turn
from compare_connector.wishes import Perk
from mcp_core import Call, RynokError
from mcp_core.cache import Cache
from mcp_core.runtime import Runtime

MOST_MATCHES = 100
TIME_TO_FINISH = 1800


def unfinished(runtime: Runtime) -> Cache:
    return Cache(max_bytes=2**20)


async def price_basket(
    call: Call, lines: Sequence[Line], sources: list[str] | None, perks: list[Perk] | None
) -> Basket:
    options = {"sources": [shop.name for shop in chosen_shops(call.runtime, sources)], "perks": perks}
    memory = call.runtime.service(unfinished)
    key = call.caller.key_id, call.city, repr(options), tuple((line.query, line.quantity) for line in lines)
    quotes: dict[int, Quote] = dict(memory.get(key) or {})
    waiting = [(number, line) for number, line in enumerate(lines, 1) if number not in quotes]
    async for (number, _), outcome in in_turn(call, waiting, partial(_quote, options)):
        quotes[number] = Quote(problem=outcome.message) if isinstance(outcome, RynokError) else outcome
        memory.put(key, dict(quotes), TIME_TO_FINISH if len(quotes) < len(lines) else 0)
    return plan(lines, quotes, demo=call.runtime.demo)


async def _quote(options: dict[str, Any], call: Call, numbered: tuple[int, Line]) -> Quote:
    async def compare(**changes: Any) -> Comparison:
        arguments = {"query": numbered[1].query, "limit": MOST_MATCHES, **options, **changes}
        return cast(Comparison, await call.invoke("compare_prices", arguments))

    comparison = await compare()
    offers = list(comparison.items)
    if comparison.matches > len(offers):  # a dearer shop may have been crowded out; its rows are still cached
        for outcome in comparison.sources:
            if outcome.matches and all(offer.source != outcome.source for offer in offers):
                offers += (await compare(sources=[outcome.source])).items
    return Quote.of(*numbered, comparison, offers)
