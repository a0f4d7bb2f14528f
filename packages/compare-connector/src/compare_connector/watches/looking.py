"""Reads today's price of a watched link or query."""

from dataclasses import dataclass, field
from typing import cast

from compare_connector.basket.confirming import Confirming, shortfall
from compare_connector.results import Comparison
from compare_connector.shops import read_card, shop_of_link
from compare_connector.watches.model import Seen, Status, Wish, place_of
from compare_connector.wishes import Wishes
from mcp_core import Call, Card, Offer, RynokError
from mcp_core.models import Money
from mcp_core.parsing import money

LONGEST_TITLE = 120
MOST_MATCHES = 100
FROM_ABROAD = "It ships from abroad, so a customs duty may come on top."
CUT_SHORT = "The shop was not read in full, so check the price on its page."


@dataclass(frozen=True)
class Reading:
    status: Status
    offer: Seen | None = None
    in_stock: bool | None = None
    heard: list[str] = field(default_factory=list)  # the places that answered
    failed: list[str] = field(default_factory=list)  # the sources that did not
    problem: str | None = None


def failure(error: RynokError) -> Reading:
    return Reading("not_checked", problem=f"{error.message} {error.next_step}")


async def look(call: Call, wish: Wish) -> Reading:
    """Past the cache: an old price, read after another process saw the new one, would repeat its event."""
    call = call.child(city=wish.city, fresh=True)
    if shop := shop_of_link(call.runtime.shops, wish.product, "product"):
        return _of_card(await read_card(call, shop, wish.product, "product"), wish)
    arguments = {"query": wish.product, "sources": wish.sources, "perks": wish.perks or [], "limit": MOST_MATCHES}
    return await _of_comparison(
        call, cast(Comparison, await call.invoke(call.runtime.operation("compare_prices"), **arguments)), wish
    )


def _of_card(card: Card, wish: Wish) -> Reading:
    sold_out = card.in_stock is False
    perk_price = Wishes(wish.product, perks=wish.perks or ()).perk_price(card)
    seen = _seen(card, card.region, None, None) if sold_out else _seen(card, card.region, card.price, perk_price)
    status: Status = "sold_out" if sold_out else "on_sale" if seen.price else "no_price"
    return Reading(status, seen, card.in_stock, heard=[seen.place])


async def _of_comparison(call: Call, comparison: Comparison, wish: Wish) -> Reading:
    best, failed, doubtful = comparison.cheapest, set(comparison.unheard()), set[str]()
    if best and best.customs_duty:  # with it, another offer may be the cheapest
        cards = Confirming(comparison, comparison.items, Wishes(comparison.query, wish.perks or ()), _with_duty)
        await cards.read_cards(call)
        best, failed, doubtful = cards.leaders()[0], failed | cards.stopped, cards.doubtful()
    outcomes = {outcome.source: outcome for outcome in comparison.sources}
    heard = [place_of(source, outcome.region) for source, outcome in outcomes.items() if source not in failed]
    status: Status = "on_sale" if best else "not_checked" if failed else "no_offers"
    seen = _seen(best, outcomes[best.source].region, best.price, best.my_price) if best else None
    if seen and outcomes[seen.source].cut_short:
        seen.note = seen.note or CUT_SHORT
    return Reading(status, seen, _stock(comparison), heard, sorted(failed), shortfall(comparison, failed | doubtful))


def _stock(comparison: Comparison) -> bool | None:
    """It is missing only if every source was heard out, and none lists it even without a price."""
    if comparison.items:
        return any(item.in_stock for item in comparison.items) or None
    return None if comparison.unheard() or any(group.verdict == "unpriced" for group in comparison.excluded) else False


def _with_duty(offer: Offer, price: Money) -> float:
    return price + (offer.customs_duty or 0)


def _seen(offer: Offer, region: str | None, price: Money | None, perk_price: Money | None) -> Seen:
    pays = perk_price or price
    return Seen(
        source=offer.source,
        title=offer.title and offer.title[:LONGEST_TITLE],
        url=offer.url,
        price=pays and money(_with_duty(offer, pays)),
        price_condition=offer.price_condition if perk_price else None,
        customs_duty=offer.customs_duty if pays else None,
        min_order=offer.min_order if (offer.min_order or 1) > 1 else None,
        note=FROM_ABROAD if offer.cross_border and not offer.customs_duty else None,
        currency=offer.currency,
        region=region,
    )
