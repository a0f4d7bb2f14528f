"""Reads the cards and sellers of a visit. `cards.py` has which cards are worth a request."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from compare_connector.comparison.cards import as_on_card, is_worth_reading, unread_matches
from compare_connector.comparison.entries import Entry, Find, worth_asking
from compare_connector.comparison.state import OngoingVisit, State, unless_refusal
from compare_connector.shops import read_card, read_cards
from mcp_core import Call, Card, Notice, Offer, RynokError, not_found, notice

Step = Callable[[Call], Awaitable[None]]

MOST_SELLERS_CARDS = 3  # on top of MOST_CARDS, for a shop's other sellers
MOST_UNSURE_CARDS = 2  # among MOST_CARDS
BATCH = 20  # cards in one request, where the shop can do that
IS_IT_NEW = notice("question.new", "Is it new? The part of its page that says so could not be read.")


class CardSteps:
    def __init__(self, state: State) -> None:
        self._state = state

    def next_match(self, visit: OngoingVisit) -> Step | None:
        """The card of the shop's cheapest unread match, or a batch that starts with it."""
        so_far, shop = self._state.so_far, visit.shop
        unread = unread_matches(so_far, visit) if visit.has_room else []
        early = self._state.is_searching()
        if unread and is_worth_reading(unread[0], so_far, visit, self._state.goal, early=early):
            rows = [entry for entry in unread[:BATCH] if entry.key in self._state.finds]
            if shop.cards and len(rows) > 1 and rows[0] is unread[0]:
                return partial(self._read_batch, visit, rows)
            return partial(self._read_card, visit, unread[0])
        return None

    def next_shortlisted(self, visit: OngoingVisit) -> Step | None:
        """It waits for all searches, any of which may change the list."""
        if not visit.has_room or self._state.is_searching():
            return None
        own = (entry for entry in self._state.so_far.entries if entry.offer.source == visit.shop.name)
        unread = next((entry for entry in own if entry.shortlisted and entry.offer.id not in visit.cards), None)
        return partial(self._read_card, visit, unread) if unread else None

    def next_sellers(self, visit: OngoingVisit) -> Step | None:
        shop = visit.shop
        listed = [
            entry for entry in self._state.matches_at(shop) if not entry.delisted and entry.offer.currency == "RUB"
        ]
        if listed and shop.offers and not (visit.sellers_of or shop.card_has_cheapest_seller):
            best = min(listed, key=lambda entry: (not entry.in_running, not entry.confirmed, entry.score))
            return partial(self._ask_sellers, visit, best)
        return None

    def next_unsure(self, visit: OngoingVisit) -> Step | None:
        """Its card's specs or price may spare a question. It waits for all searches, any of which may beat it."""
        if not (visit.has_room and visit.unsure_cards < MOST_UNSURE_CARDS and self._state.all_searched()):
            return None
        asked = worth_asking(self._state.so_far.unsure_under(self._state.so_far.winner))
        own = (entry for entry in asked if entry.offer.source == visit.shop.name)
        unread = next((entry for entry in own if not entry.confirmed and entry.offer.id not in visit.cards), None)
        return partial(self._read_card, visit, unread) if unread else None

    async def _read_card(self, visit: OngoingVisit, entry: Entry, call: Call) -> None:
        """A brief card will do for a row that matches. Without such a row, the specs and the condition are needed."""
        visit.cards_left -= 1
        visit.unsure_cards += entry.is_unsure
        call = call.child(brief=entry.key in self._state.finds and entry.is_match and not entry.shortlisted)
        try:
            self._take(visit, entry, await read_card(call, visit.shop, entry.offer.link_or_id, "product"))
        except RynokError as error:
            self._take(visit, entry, unless_refusal(error))

    async def _read_batch(self, visit: OngoingVisit, entries: Sequence[Entry], call: Call) -> None:
        visit.cards_left -= 1
        cards = await read_cards(call, visit.shop, [entry.offer.link_or_id for entry in entries])
        for entry, card in zip(entries, cards, strict=True):
            self._take(visit, entry, unless_refusal(card) if isinstance(card, RynokError) else card)

    def _take(self, visit: OngoingVisit, entry: Entry, card: Card | RynokError) -> None:
        row, find = entry.offer, self._state.finds.get(entry.key)
        if isinstance(card, Card) and card.id != row.id:
            card = not_found(notice("other_product_shown", "The site shows another product in its place."))
        if isinstance(card, RynokError):
            visit.cards[row.id] = card
            if card.code == "not_found":
                visit.leads.pop(row.id, None)
                if find:
                    self._state.keep(replace(find, delisted=True))
            return
        visit.cards[row.id] = None
        visit.leads.pop(row.id, None)
        visit.note(*card.warnings)
        offer, must_be_new = as_on_card(row, card, retitled=find is None), self._state.target.condition != "any"
        doubt = IS_IT_NEW if find is None and must_be_new and card.identity.condition_unread else None
        doubt = doubt or (_which_variant(card) if visit.shop.mixed_variants else None)
        self._state.keep(replace(Find.of_card(card), offer=offer, region=card.region or entry.region, doubt=doubt))

    async def _ask_sellers(self, visit: OngoingVisit, best: Entry, call: Call) -> None:
        """Sites group sellers loosely, so each offer is judged on its own title, which only its card may have."""
        assert visit.shop.offers
        visit.sellers_of, visit.cards_left = best.offer.id, visit.cards_left + MOST_SELLERS_CARDS
        try:
            found = await call.invoke(visit.shop.offers, product=best.offer.link_or_id)
        except RynokError as error:
            if error.code != "not_found":
                visit.note(
                    notice("no_sellers", "Its other sellers could not be read.").then(unless_refusal(error).cause)
                )
            return
        cluster = best.offer.identity.cluster or best.offer.id
        if best.offer is not self._state.target.linked:
            self._state.keep(replace(self._state.finds[best.key], offer=_in_cluster(best.offer, cluster)))
        sellers = [_in_cluster(offer, cluster) for offer in found.items]
        for offer in sellers:
            if not offer.title and (offer.source, offer.id) not in self._state.finds:
                presumed = Find(offer.model_copy(update={"title": best.offer.title}), found.region)
                visit.leads[offer.id] = replace(self._state.ranking.entry(presumed, best.judgement), packs=best.packs)
        self._state.add_rows(visit, found, [offer for offer in sellers if offer.title])


def _which_variant(card: Card) -> Notice | None:
    """Where a listing mixes goods, its title may match while the price is that of a bag or another model."""
    prices = {each.price or each.conditional_price for each in card.variants or ()}
    if card.chosen is None or len(prices) < 2:
        return None
    return notice(
        "question.variant",
        "Is «{variant}» the one? The listing's other variants have other prices.",
        variant=card.chosen.title or card.chosen.id,
    )


def _in_cluster(offer: Offer, cluster: str) -> Offer:
    return offer.model_copy(update={"identity": replace(offer.identity, cluster=offer.identity.cluster or cluster)})
