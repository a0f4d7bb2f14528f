"""Reads today's price of a watched link or query."""

from dataclasses import dataclass, field
from typing import cast

from compare_connector.results import Comparison
from compare_connector.shops import read_card
from compare_connector.watches.model import Seen, Status, Wish, place_of
from compare_connector.wishes import Wishes
from mcp_core import Call, Card, Offer, RynokError
from mcp_core.links import shop_of_link
from mcp_core.models import Money

LONGEST_TITLE = 120
MOST_MATCHES = 100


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
    return _of_comparison(cast(Comparison, await call.invoke("compare_prices", arguments)))


def _of_card(card: Card, wish: Wish) -> Reading:
    sold_out = card.in_stock is False
    perk_price = Wishes(wish.product, perks=wish.perks or ()).perk_price(card)
    seen = _seen(card, card.region, None, None) if sold_out else _seen(card, card.region, card.price, perk_price)
    status: Status = "sold_out" if sold_out else "on_sale" if seen.price else "no_price"
    return Reading(status, seen, card.in_stock, heard=[seen.place])


def _of_comparison(comparison: Comparison) -> Reading:
    best, failed = comparison.cheapest, comparison.unheard()
    regions = {outcome.source: outcome.region for outcome in comparison.sources if outcome.source not in failed}
    heard = [place_of(*pair) for pair in regions.items()]
    problem = f"No price from {', '.join(failed)}." if failed else None
    in_stock = (any(item.in_stock for item in comparison.items) or None) if comparison.items else False
    if best is None:
        return Reading("not_checked" if failed else "no_offers", None, in_stock, heard, failed, problem)
    region = next(outcome.region for outcome in comparison.sources if outcome.source == best.source)
    return Reading("on_sale", _seen(best, region, best.price, best.my_price), in_stock, heard, failed, problem)


def _seen(offer: Offer, region: str | None, price: Money | None, perk_price: Money | None) -> Seen:
    return Seen(
        source=offer.source,
        title=offer.title and offer.title[:LONGEST_TITLE],
        url=offer.url,
        price=perk_price or price,
        price_condition=offer.price_condition if perk_price else None,
        currency=offer.currency,
        region=region,
    )
