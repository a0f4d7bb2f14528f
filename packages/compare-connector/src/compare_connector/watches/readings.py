"""Reads today's price of a watched link or query."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from compare_connector.comparison.cautions import cautions, regions_of
from compare_connector.comparison.collection import Collection
from compare_connector.comparison.collector import collect
from compare_connector.comparison.entries import Entry, Find, worth_asking
from compare_connector.comparison.ranking import Goal
from compare_connector.matching import without_wear
from compare_connector.shops import chosen_shops, read_card, read_cards
from compare_connector.watches.model import Problem, Seen, Status, Wish, place_of
from mcp_core import Call, Card, Notice, RynokError, Shop, bad_request, notice
from mcp_core.cities import same_city
from mcp_core.models import Money
from mcp_core.parsing import money
from mcp_core.runtime.wrapper import SAMPLE_DATA

LONGEST_TITLE = 120
SIZE_GONE = notice("watch.size_gone", "The shop does not list the link's size or variant, so it counts as sold out.")
UNSTATED = ("unpriced", "unstated")  # obstacles that say nothing against an offer
GOAL = Goal(lambda entry, price: price + (entry.offer.customs_duty or 0), one_of_many=True)


@dataclass(frozen=True)
class Reading:
    status: Status
    offer: Seen | None = None
    stock: dict[str, Seen | None] = field(default_factory=dict)  # source -> its offer in stock, or None if it has none
    heard: list[str] = field(default_factory=list)  # the places that answered in full
    unsure: dict[str, list[str]] = field(default_factory=dict)  # source -> the links of its unsure offers
    problem: Problem | None = None
    error: RynokError | None = None
    warnings: list[Notice] = field(default_factory=list)
    by_address: bool = False  # its shop has no ids, so the link may come to lead to another product


def failure(error: RynokError) -> Reading:
    return Reading("not_checked", problem=Problem(code=error.code, reason=error.reason), error=error)


async def read(call: Call, wish: Wish) -> Reading:
    """Past the cache: an old price, read after another process saw the new one, would repeat its event."""
    call = call.child(city=wish.city, live=True)
    if linked := call.runtime.shops.link_in(wish.product, "product"):
        shop, link = linked
        card = await read_card(call.child(brief=True), shop, link, "product")
        shop = call.runtime.shops[card.source]  # a short link may have led to another one
        return replace(_of_card(card, shop, wish), by_address=shop.any_site)
    shops = chosen_shops(call.runtime, wish.sources)
    # Any shop's stock can make a restock, whatever its price.
    goal = replace(GOAL, confirm=frozenset(shop.name for shop in shops)) if wish.restock else GOAL
    return _of_collection(await collect(call, wish.product, shops, wish.filters, goal, "product"), wish)


def batch_of(call: Call, wish: Wish) -> tuple[Shop, str | None] | None:
    """The same for all the links that one request can read."""
    with suppress(RynokError):  # its shop is no longer mounted, which `read` will say
        if (linked := call.runtime.shops.link_in(wish.product, "product")) and linked[0].cards:
            return linked[0], wish.city
    return None


async def read_all(call: Call, wishes: Sequence[Wish]) -> list[Reading]:
    """For one wish, or for several of one batch."""
    if len(wishes) > 1 and (batch := batch_of(call, wishes[0])):
        shop, city = batch
        cards = await read_cards(call.child(city=city, live=True), shop, [wish.product for wish in wishes])
        return [
            failure(card) if isinstance(card, RynokError) else _of_card(card, shop, wish)
            for card, wish in zip(cards, wishes, strict=True)
        ]
    try:
        return [await read(call, wishes[0])]
    except RynokError as error:
        return [failure(error)]


def _of_card(card: Card, shop: Shop, wish: Wish) -> Reading:
    """A link names the product, so nothing is searched for or matched."""
    if wish.target_price and card.currency != shop.currency:
        raise bad_request("target_price", _not_roubles(card.currency))
    find, warnings = Find(card, card.region, confirmed=True), [each for each in card.warnings if each != SAMPLE_DATA]
    perk_price, heard = wish.filters.perk_price(card, shop), [place_of(card.source, card.region)]
    if card.lacks_chosen:
        warnings = [SIZE_GONE]  # the card's own are about the other sizes
    if card.in_stock is False or card.lacks_chosen:
        return Reading("sold_out", _seen(find, wish, None, None), {shop.name: None}, heard, warnings=warnings)
    objection = wish.filters.objection(card, perk_price or card.price)
    title = card.title or ""
    if wish.condition == "new" and (card.condition == "used" or without_wear(title) != title):
        objection = notice("filter.used", "not new")
    if objection:
        warnings.append(notice("watch.filtered", "The offer does not pass the filters: {why}.", why=objection))
        return Reading("no_offers", heard=heard, warnings=warnings)
    if wish.filters.doubt(card):
        return Reading("unsure", heard=heard, problem=Problem(unstated=[card.link_or_id]), warnings=warnings)
    seen = _seen(find, wish, card.price, perk_price)
    stock: dict[str, Seen | None] = {shop.name: seen} if card.in_stock else {}
    return Reading("on_sale" if seen.price else "no_price", seen, stock, heard, warnings=warnings)


def _not_roubles(currency: str) -> Notice:
    return notice(
        "watch.not_roubles",
        "The page's price is in {currency}, so it cannot be held against a price in roubles. Watch for a drop instead.",
        currency=currency,
    )


def _of_collection(collection: Collection, wish: Wish) -> Reading:
    def seen(entry: Entry) -> Seen:
        return _seen(entry, wish, entry.offer.price, entry.perk_price)

    best = collection.leader
    (silent, partial), regions = collection.gaps(best), regions_of(collection)
    whole = [visit for visit in collection.visits if visit.shop.name not in (*silent, *partial)]
    # A shop lacks it only if it was heard out and lists nothing that may be it, even without a price.
    listing = {e.offer.source for e in collection.entries if e.in_running or e.is_unsure or e.obstacle in UNSTATED}
    stock: dict[str, Seen | None] = {visit.shop.name: None for visit in whole if visit.shop.name not in listing}
    stock |= {entry.offer.source: seen(entry) for entry in collection.leaders if entry.offer.in_stock}
    unsure: dict[str, list[str]] = {}
    for entry in collection.unsure_under(None):
        unsure.setdefault(entry.offer.source, []).append(entry.offer.link_or_id)
    cheaper = [entry.offer.link_or_id for entry in worth_asking(collection.unsure_under(best))]
    unstated = [entry.offer.link_or_id for entry in worth_asking(collection.unstated_under(best))]
    mixed = regions if len(regions) > 1 else {}
    problem = Problem(silent=silent, partial=partial, regions=mixed, unsure=cheaper, unstated=unstated)
    return Reading(
        "on_sale" if best else "not_checked" if silent or partial else "unsure" if unsure or unstated else "no_offers",
        seen(best) if best else None,
        stock,
        [place_of(visit.shop.name, visit.region) for visit in whole],
        unsure,
        problem if problem.notice else None,
        warnings=cautions(collection, best),
    )


def _seen(find: Find, wish: Wish, price: Money | None, perk_price: Money | None) -> Seen:
    offer, pays = find.offer, perk_price or price
    return Seen(
        source=offer.source,
        title=offer.title and offer.title[:LONGEST_TITLE],
        url=offer.url,
        price=pays and money(pays + (offer.customs_duty or 0)),
        price_condition=offer.price_condition if perk_price else None,
        customs_duty=offer.customs_duty if pays else None,
        min_order=offer.min_order if (offer.min_order or 1) > 1 else None,
        cross_border=(offer.cross_border and not offer.customs_duty) or None,
        unconfirmed=not find.confirmed or None,
        currency=offer.currency,
        region=find.region,
        instead_of=wish.city if wish.city and not same_city(find.region or "", wish.city) else None,
    )
