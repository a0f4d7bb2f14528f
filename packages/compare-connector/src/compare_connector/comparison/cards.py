"""Which of a shop's cards are worth a request, and what a card changes. No network and no clock.

A row's price may be conditional, stale or short of a duty. The card has the one that counts.
"""

from dataclasses import replace
from math import inf

from compare_connector.comparison.collection import Collection, Visit
from compare_connector.comparison.entries import Entry
from compare_connector.comparison.ranking import Goal
from mcp_core import Card, Offer

CARD_DECIDES = ("price", "conditional_price", "price_condition", "old_price", "unpriced", "note")
OF_THE_SELLER = ("seller_rating", "delivery_days", "original", "sponsored")


def unread_matches(collection: Collection, visit: Visit) -> list[Entry]:
    """The cheapest first. A card may state what a filter asks about, unless this shop's cards have never done so."""
    own = [entry for entry in collection.entries if entry.offer.source == visit.shop.name]
    read = [entry for entry in own if entry.confirmed and entry.is_match]
    may_tell = not (read and all(collection.filters.doubt(entry.offer) for entry in read))
    unread = (each for each in (*own, *visit.leads.values()) if not each.confirmed and each.offer.id not in visit.cards)
    hopeful = (entry for entry in unread if entry.in_running or (entry.is_unstated and may_tell))
    return sorted(hopeful, key=lambda entry: entry.score)


def is_worth_reading(best: Entry, collection: Collection, visit: Visit, goal: Goal, *, early: bool) -> bool:
    """`best` is the shop's cheapest unread match. It is `early` while some shop's search may yet beat it."""
    own = [entry for entry in collection.ranked if entry.offer.source == visit.shop.name]
    is_first = len(visit.cards) == visit.gone
    if is_first and _row_says_too_little(best, collection, visit, goal):
        return True
    if early and goal.one_of_many:  # the site has other products to serve meanwhile
        return False
    if goal.each_shop and not is_first and (best.pays or any(entry.offer.customs_duty for entry in own)):
        rivals = [entry for entry in own if entry.confirmed]
    else:  # most conditional prices are under the shop's own best, so these must be able to win outright
        rivals = [entry for entry in collection.ranked if entry.confirmed or entry.offer.source != visit.shop.name]
    leads = best is collection.winner or any(best is leader for leader in collection.leaders[:1])
    return leads or best.score < min((entry.score for entry in rivals if entry.pays), default=inf)


def _row_says_too_little(best: Entry, collection: Collection, visit: Visit, goal: Goal) -> bool:
    """Whether a shop's first card is needed even where its row is beaten."""
    shop = visit.shop
    has_other_sellers = shop.offers or shop.card_has_cheapest_seller
    may_hide_perk = not best.perk_price and not shop.perks.keys().isdisjoint(collection.filters.perks or ())
    cannot_stand_in = goal.each_shop and (not best.pays or visit.gone)
    return bool(has_other_sellers or may_hide_perk or cannot_stand_in or shop.name in goal.confirm)


def as_on_card(row: Offer, card: Card, *, retitled: bool) -> Offer:
    """A row keeps the title on which it was judged. What the card leaves out stays too, if it is the same seller's."""
    fields = {name: getattr(card, name) for name in Offer.model_fields.keys() - {"title", "brand", "identity"}}
    decided = CARD_DECIDES if _is_same_seller(row, card) else CARD_DECIDES + OF_THE_SELLER
    changes = {name: value for name, value in fields.items() if value is not None or name in decided}
    changes["identity"] = replace(row.identity, **{name: value for name, value in vars(card.identity).items() if value})
    return row.model_copy(update=changes | ({"title": card.title, "brand": card.brand} if retitled else {}))


def _is_same_seller(row: Offer, card: Card) -> bool:
    """A product's card may show another seller's offer than its row did. A row that names none is told by its price."""
    return not (card.seller and row.price) or row.seller == card.seller or row.price == card.price
