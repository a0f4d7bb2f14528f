"""Asks the shops at once, each under its own deadline: its searches, then the cards and sellers that could win."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

from compare_connector.comparison.collection import Collection, Visit
from compare_connector.comparison.entries import Entry, Find, unit_cost, worth_asking
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.memory import Findings, Memory
from compare_connector.comparison.ranking import Goal, Ranking
from compare_connector.comparison.searches import corrected, first_search, second_search, takes_range, usual_price
from compare_connector.comparison.target import target_of
from compare_connector.shops import read_card
from compare_connector.source import settings_of
from mcp_core import Call, Card, Listing, Notice, Offer, Offers, RynokError, Shop, not_found, notice
from mcp_core.runtime.wrapper import SAMPLE_DATA
from mcp_core.transport.fetch import TIME_TO_ANSWER

Step = Callable[[Call], Awaitable[None]]

MOST_CARDS = 5  # of one shop's offers; as many again may turn out to be gone
MOST_SELLERS_CARDS = 3  # on top, for its other sellers
MOST_UNSURE_CARDS = 2  # among the five
TIME_FOR_THE_REST = 6  # seconds for a second search and a card
CARD_DECIDES = ("price", "conditional_price", "price_condition", "old_price", "unpriced", "delivery_fee", "note")
REFUSALS = ("timeout", "rate_limited", "transport_down", "auth_missing")
IS_IT_NEW = notice("question.new", "Is it new? The part of its page that says so could not be read.")


async def collect(
    call: Call, product: str, shops: Sequence[Shop], filters: Filters, goal: Goal, argument: str = "query"
) -> Collection:
    """With decisions to apply, it goes on from what the same search found a little earlier, if that is still kept."""
    memory, bounds = call.runtime.service(Memory), (filters.condition, filters.price_min, filters.price_max)
    key = call.caller.key_id, call.city, product.casefold(), frozenset(shops), bounds, goal.cost
    start = memory.recall(key) if goal.decisions else None
    start = start or Findings(await target_of(call, product, shops, filters.condition, argument))
    collector = _Collector(call, start, shops, filters.within(*start.target.budget), goal)
    collection = await collector.run()
    if goal.resumable:
        memory.keep(key, start, collector.finds, collection.visits)
    return collection


@dataclass
class _Visit(Visit):
    searched: bool = False
    may_correct: bool = True  # the search may yet be repeated without the query's typos
    most_cards: int = MOST_CARDS
    unsure_cards: int = 0
    busy: bool = True
    left: bool = False

    def note(self, *warnings: Notice) -> None:
        self.warnings += [warning for warning in warnings if warning not in (*self.warnings, SAMPLE_DATA)]


class _Collector:
    def __init__(self, call: Call, start: Findings, shops: Sequence[Shop], filters: Filters, goal: Goal) -> None:
        self._call, self._target, self._filters, self._goal = call, start.target, filters, goal
        self._ranking = Ranking(start.target, filters, goal, call.runtime.shops)
        self._visits = [_Visit(shop, **start.visit_to(shop)) for shop in shops]
        for visit in self._visits if start.visits else ():
            visit.searched, visit.may_correct, visit.most_cards = True, False, len(visit.cards) + MOST_CARDS
        self._finds, self._age = {find.key: find for find in start.finds}, start.age
        self._seconds = min(settings_of(call.runtime).source_timeout, call.remaining - TIME_TO_ANSWER)
        self._last_extra = time.monotonic() + self._seconds - TIME_FOR_THE_REST  # when optional steps must have begun
        self._judged: Collection | None = None
        self._news = asyncio.Event()
        if card := start.target.linked:
            self._keep(Find.of_card(card))

    @property
    def finds(self) -> list[Find]:
        return list(self._finds.values())

    async def run(self) -> Collection:
        matches = {entry.key for entry in self._so_far.entries if entry.is_match}
        for visit in self._visits:
            if (visit.shop.name, visit.sellers_of) not in matches:  # rejected since, so those sell something else
                visit.sellers_of, visit.leads = None, {}
        self._announce()
        await asyncio.gather(*map(self._visit, self._visits))
        return self._so_far

    @property
    def _so_far(self) -> Collection:
        if self._judged is None:
            entries, shops = self._ranking.assess(self.finds), self._call.runtime.shops
            typos = self._ranking.corrections
            self._judged = Collection(self._target, self._filters, shops, [*self._visits], entries, typos, self._age)
        return self._judged

    async def _visit(self, visit: _Visit) -> None:
        try:
            async with self._call.child().deadline(self._seconds, visit.shop.title) as call:
                if not visit.searched:
                    first = await self._search(call.child(most_pages=2), visit, first_search(visit.shop, self._filters))
                    if first.next_cursor and takes_range(visit.shop):
                        await self._search_again(call.child(most_pages=1), visit)
                if not visit.error:
                    await self._confirm(call.child(brief=True), visit)
        except RynokError as error:
            if not visit.searched:
                visit.error = error
            elif visit.busy:
                visit.cut_short = error.cause
        finally:
            visit.searched, visit.busy, visit.left = True, False, True
            self._announce()

    async def _search(self, call: Call, visit: _Visit, options: dict[str, Any]) -> Listing:
        if (search := visit.shop.search) is None:
            raise visit.shop.lacks("sources")
        taken = {name: value for name, value in options.items() if name in search.inputs.types}
        found = await call.invoke(search, **{"query": self._target.query} | taken)
        visit.region, visit.searched = visit.region or found.region, True
        self._add_rows(visit, found, found.items)
        return found

    async def _search_again(self, call: Call, visit: _Visit) -> None:
        with suppress(TimeoutError):  # another shop may know the usual price
            async with asyncio.timeout(call.remaining - 2 * TIME_FOR_THE_REST):
                await self._until(
                    lambda: usual_price(self._so_far.entries, "match") or all(each.searched for each in self._visits)
                )
        by_price = self._goal.cost is not unit_cost
        options = second_search(visit.shop, self._filters, self._so_far.entries, by_price=by_price)
        if options and call.remaining < TIME_FOR_THE_REST:
            visit.cut_short = notice("popular_rows_only", "There was time only for its most popular rows.")
        elif options:
            try:
                await self._search(call, visit, options)
            except RynokError as error:
                visit.note(
                    notice("no_second_search", "Only the most popular rows were read.").then(
                        _unless_refusal(error).cause
                    )
                )

    async def _search_corrected(self, visit: _Visit, call: Call) -> None:
        """Not every site corrects a typo, and one that does not finds nothing."""
        visit.may_correct = False
        query = corrected(self._target.query, self._so_far.corrections)
        if query != self._target.query:
            options = first_search(visit.shop, self._filters) | {"query": query}
            await self._search(call.child(brief=False, most_pages=1), visit, options)

    async def _confirm(self, call: Call, visit: _Visit) -> None:
        """A shop that is beaten stays until the others are done, since the leader's card may yet undo its lead."""
        while True:
            visit.busy = False
            self._announce()
            await self._until(lambda: self._next_step(visit) or self._settled())
            if (step := self._next_step(visit)) is None:
                return
            visit.busy = True
            await step(call)

    def _next_step(self, visit: _Visit) -> Step | None:
        own = [entry for entry in self._so_far.entries if entry.offer.source == visit.shop.name and entry.is_match]
        if entry := self._next_to_read(visit, [each for each in (*own, *visit.leads.values()) if each.in_running]):
            return partial(self._read_card, visit, entry)
        if not own and visit.may_correct and self._so_far.corrections:
            return partial(self._search_corrected, visit)
        listed = [entry for entry in own if not entry.delisted and entry.offer.currency == "RUB"]
        if listed and visit.shop.offers and not (visit.sellers_of or visit.shop.card_has_cheapest_seller):
            best = min(listed, key=lambda entry: (not entry.in_running, not entry.confirmed, entry.score))
            return partial(self._ask_sellers, visit, best)
        if entry := self._next_unsure(visit):
            return partial(self._read_card, visit, entry)
        return None

    def _next_unsure(self, visit: _Visit) -> Entry | None:
        """Its card's specs or price may spare a question. It waits for all searches, any of which may beat it."""
        has_room = visit.shop.card and visit.unsure_cards < MOST_UNSURE_CARDS and len(visit.cards) < visit.most_cards
        if not (has_room and all(each.searched for each in self._visits) and time.monotonic() < self._last_extra):
            return None
        asked = worth_asking(self._so_far.unsure_under(self._so_far.winner))
        own = (entry for entry in asked if entry.offer.source == visit.shop.name)
        return next((entry for entry in own if not entry.confirmed and entry.offer.id not in visit.cards), None)

    def _next_to_read(self, visit: _Visit, own: list[Entry]) -> Entry | None:
        """A row's price may be conditional, stale or short of a duty. The card has the one that counts.

        The shop's cheapest match is read in any case, and after it only those that could win.
        """
        gone = sum(error is not None and error.code == "not_found" for error in visit.cards.values())
        if not visit.shop.card or len(visit.cards) - min(gone, MOST_CARDS) >= visit.most_cards:
            return None
        unread = [entry for entry in own if not entry.confirmed and entry.offer.id not in visit.cards]
        best = min(unread, key=lambda entry: entry.score, default=None)
        if best is None or len(visit.cards) == gone:
            return best
        if self._goal.each_shop and (best.pays or any(entry.offer.customs_duty for entry in own)):
            rivals = [entry for entry in own if entry.confirmed]
        else:  # most conditional prices are under the shop's own best, so these must be able to win outright
            rivals = [entry for entry in self._so_far.ranked if entry.confirmed or entry.key[0] != visit.shop.name]
        to_beat = min((entry.score for entry in rivals if entry.pays), default=inf)
        return best if best.score < to_beat or best is self._so_far.winner else None

    async def _read_card(self, visit: _Visit, entry: Entry, call: Call) -> None:
        """A brief card will do for a row that matches. Without such a row, the specs and the condition are needed."""
        row, find = entry.offer, self._finds.get(entry.key)
        visit.unsure_cards += entry.is_unsure
        try:
            card = await read_card(
                call.child(brief=find is not None and entry.is_match), visit.shop, row.url or row.id, "product"
            )
            if card.id != row.id:
                raise not_found(notice("other_product_shown", "The site shows another product in its place."))
        except RynokError as error:
            visit.cards[row.id] = _unless_refusal(error)
            if error.code == "not_found":
                visit.leads.pop(row.id, None)
                if find:
                    self._keep(replace(find, delisted=True))
            return
        visit.cards[row.id] = None
        visit.leads.pop(row.id, None)
        visit.note(*card.warnings)
        offer, must_be_new = _as_on_card(row, card, retitled=find is None), self._target.condition != "any"
        doubt = IS_IT_NEW if find is None and must_be_new and card.identity.condition_unread else None
        self._keep(replace(Find.of_card(card), offer=offer, region=card.region or entry.region, doubt=doubt))

    async def _ask_sellers(self, visit: _Visit, best: Entry, call: Call) -> None:
        """Sites group sellers loosely, so each offer is judged on its own title, which only its card may have."""
        assert visit.shop.offers
        visit.sellers_of, visit.most_cards = best.offer.id, visit.most_cards + MOST_SELLERS_CARDS
        try:
            found = await call.invoke(visit.shop.offers, product=best.offer.url or best.offer.id)
        except RynokError as error:
            if error.code != "not_found":
                visit.note(
                    notice("no_sellers", "Its other sellers could not be read.").then(_unless_refusal(error).cause)
                )
            return
        cluster = best.offer.identity.cluster or best.offer.id
        if best.offer is not self._target.linked:
            self._keep(replace(self._finds[best.key], offer=_in_cluster(best.offer, cluster)))
        sellers = [_in_cluster(offer, cluster) for offer in found.items]
        for offer in sellers:
            if not offer.title and (offer.source, offer.id) not in self._finds:
                presumed = Find(offer.model_copy(update={"title": best.offer.title}), found.region)
                visit.leads[offer.id] = replace(self._ranking.entry(presumed, best.judgement), packs=best.packs)
        self._add_rows(visit, found, [offer for offer in sellers if offer.title])

    def _add_rows(self, visit: _Visit, found: Offers, rows: Sequence[Offer]) -> None:
        visit.note(*found.warnings)
        for row in rows:
            held = self._finds.get((row.source, row.id))  # several sellers may offer one product
            if held is None or (not (held.confirmed or held.delisted) and _shown(row) < _shown(held.offer)):
                self._keep(Find(row, found.region))
        self._announce()

    def _settled(self) -> bool:
        return not any(visit.busy or (not visit.left and self._next_step(visit)) for visit in self._visits)

    def _keep(self, find: Find) -> None:
        self._finds[find.key], self._judged = find, None

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
        if waiting := [visit.shop.title for visit in self._visits if visit.busy]:
            step = notice("waiting_for", "Waiting for {shops}", shops=waiting)
            self._call.report(step, len(self._visits) - len(waiting), len(self._visits))

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._news.wait()


def _unless_refusal(error: RynokError) -> RynokError:
    """A visit can do without one step, but a refusal ends it, since every later step would meet the same."""
    if error.code in REFUSALS:
        raise error
    return error


def _shown(offer: Offer) -> float:
    return offer.shown_price if offer.shown_price and offer.in_stock is not False else inf


def _in_cluster(offer: Offer, cluster: str) -> Offer:
    return offer.model_copy(update={"identity": replace(offer.identity, cluster=offer.identity.cluster or cluster)})


def _as_on_card(row: Offer, card: Card, *, retitled: bool) -> Offer:
    """A row keeps the title on which it was judged, and whatever the card is silent about."""
    fields = {name: getattr(card, name) for name in Offer.model_fields.keys() - {"title", "brand", "identity"}}
    changes = {name: value for name, value in fields.items() if value is not None or name in CARD_DECIDES}
    changes["identity"] = replace(row.identity, **{name: value for name, value in vars(card.identity).items() if value})
    return row.model_copy(update=changes | ({"title": card.title, "brand": card.brand} if retitled else {}))
