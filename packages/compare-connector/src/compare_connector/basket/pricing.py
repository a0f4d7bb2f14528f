"""Compares a basket's lines one at a time, and remembers them until the basket is finished."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, cast

from compare_connector.basket.confirming import Confirming, pays, shortfall
from compare_connector.basket.model import Line
from compare_connector.basket.planning import Quote, plan, purchase_of, total_for
from compare_connector.basket.results import Basket
from compare_connector.results import Compared, Comparison
from compare_connector.shops import chosen_shops
from compare_connector.source import settings_of
from compare_connector.wishes import Perk, Wishes
from mcp_core import Call, RynokError
from mcp_core.runtime import Runtime
from mcp_core.runtime.cache import Cache
from mcp_core.runtime.jobs import in_turn

MOST_MATCHES = 100
TIME_TO_FINISH = 1800
UNLIKE_THE_LINK = "Offers that do not state the same memory or size as the linked product were left out."


def unfinished(runtime: Runtime) -> Cache:
    return Cache(max_bytes=2**20)


async def price_basket(
    call: Call, lines: Sequence[Line], sources: list[str] | None, perks: list[Perk] | None
) -> Basket:
    perks = settings_of(call.runtime).perks if perks is None else perks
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
    number, line = numbered
    comparison, matches = await _matches(call, {"query": line.query, "limit": MOST_MATCHES, **options})
    offers = [offer for offer in matches if not comparison.linked or offer.variant == comparison.linked.variant]
    cards = Confirming(comparison, offers, Wishes(comparison.query, options["perks"]), partial(total_for, line))
    await cards.read_cards(call)
    leaders, doubtful = cards.leaders(), cards.doubtful()
    if comparison.matches > len(comparison.items):  # conditional prices are the first to be cut from the list
        doubtful.update(comparison.unheard())
    warnings = list(_still_true(comparison, leaders))
    if len(offers) < len(matches):
        warnings.append(UNLIKE_THE_LINK)
    if doubtful:
        warnings.append(f"Offers on {', '.join(sorted(doubtful))} could cost less, but their pages were not read.")
    purchases = {
        offer.source: purchase_of(number, line, offer, price, confirmed=cards.is_confirmed(offer))
        for offer in leaders
        if (price := pays(offer))
    }
    return Quote(purchases, shortfall(comparison, cards.stopped | doubtful), _miss(comparison), warnings)


async def _matches(call: Call, arguments: dict[str, Any]) -> tuple[Comparison, list[Compared]]:
    async def compare(**changes: Any) -> Comparison:
        return cast(Comparison, await call.invoke(call.runtime.operation("compare_prices"), **arguments | changes))

    comparison = await compare()
    offers = list(comparison.items)
    if comparison.matches > len(offers):  # a dearer shop may have been crowded out; its rows are still cached
        for outcome in comparison.sources:
            if outcome.matches and all(offer.source != outcome.source for offer in offers):
                offers += (await compare(sources=[outcome.source])).items
    return comparison, offers


def _still_true(comparison: Comparison, leaders: Sequence[Compared]) -> Iterator[str]:
    """The comparison's warnings, less those about a winner that is not bought and cards that were since sought."""
    winner = comparison.cheapest
    is_bought = winner and leaders and (leaders[0].source, leaders[0].id) == (winner.source, winner.id)
    for warning in comparison.warnings:
        if "only a conditional price is known" not in str(warning) and (
            is_bought or "cheapest offer" not in str(warning)
        ):
            yield warning


def _miss(comparison: Comparison) -> str | None:
    if any(group.verdict == "sold_out" for group in comparison.excluded):
        return "Sold out."
    if comparison.other_currency:
        return "Offered only in another currency."
    return f"Nearest: {comparison.nearest[0].title}" if comparison.nearest else None
