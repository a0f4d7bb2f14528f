"""Asks the shops at once: each one's searches, then the cards and sellers that could win."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Any

from compare_connector.comparison.cards import as_on_card, is_worth_reading, unread_matches
from compare_connector.comparison.collection import Collection, Visit
from compare_connector.comparison.entries import Entry, Find, unit_cost, worth_asking
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.judge_thread import on_judge_thread
from compare_connector.comparison.memory import Findings, Memory
from compare_connector.comparison.ranking import Goal, Ranking
from compare_connector.comparison.searches import (
    MOST_ROWS,
    corrected,
    first_search,
    second_search,
    takes_range,
    usual_price,
)
from compare_connector.comparison.target import target_of
from compare_connector.shops import read_card, read_cards
from compare_connector.source import settings_of
from mcp_core import Call, Card, Listing, Notice, Offer, Offers, RynokError, Shop, not_found, notice
from mcp_core.runtime.call import Progress
from mcp_core.runtime.errands import Errand, together
from mcp_core.runtime.wrapper import SAMPLE_DATA
from mcp_core.transport.fair_lock import Wait
from mcp_core.transport.fetch import TIME_TO_ANSWER

Step = Callable[[Call], Awaitable[None]]

MOST_CARDS = 5  # requests for one shop's cards; as many again may turn out to be gone
MOST_SELLERS_CARDS = 3  # on top, for its other sellers
MOST_UNSURE_CARDS = 2  # among the five
BATCH = 20  # cards in one request, where the shop can do that
REFUSALS = ("timeout", "rate_limited", "transport_down", "auth_missing")
IS_IT_NEW = notice("question.new", "Is it new? The part of its page that says so could not be read.")
NO_BEST = notice("no_best_so_far", "No match so far.")
NOTHING_RELATED = notice("nothing_related", "Its first page had nothing like the product, so no more was read.")


async def collect(
    call: Call, product: str, shops: Sequence[Shop], filters: Filters, goal: Goal, argument: str = "query"
) -> Collection:
    """A resumable search goes on when time runs out, and the same call takes it up.

    With decisions to apply, it starts from what the same search found a little earlier, if that is still kept.
    """
    memory, bounds = call.runtime.service(Memory), (filters.condition, filters.price_min, filters.price_max)
    search = call.caller.key_id, call.city, product.casefold(), frozenset(shops), bounds, goal.cost
    errands, key = call.runtime.errands, (search, repr(filters), repr(goal.decisions)) if goal.resumable else None
    start = memory.recall(search) if goal.decisions else None
    if start is None and not errands.has(call, key):
        start = Findings(await target_of(call, product, shops, filters.condition, argument))

    def begin() -> _Collector:
        assert start
        return _Collector(call, start, shops, filters, goal)

    collection = (await errands.attend(call, key, begin, spare=TIME_TO_ANSWER)).outcome()
    if goal.resumable:
        memory.keep(search, Findings.of(collection))
    return collection


async def collect_further(
    call: Call, start: Findings, shops: Sequence[Shop], filters: Filters, goal: Goal
) -> Collection:
    """Reads what another goal needs, with no new search."""
    begin = partial(_Collector, call, start, shops, filters, goal)
    return (await call.runtime.errands.attend(call, None, begin, spare=TIME_TO_ANSWER)).outcome()


@dataclass
class _Visit(Visit):
    call: Call = field(kw_only=True)
    searched: bool = False  # its first page has come
    searching: bool = True
    may_correct: bool = True  # the search may yet be repeated without the query's typos
    cards_left: int = MOST_CARDS
    unsure_cards: int = 0
    busy: bool = True
    late: bool = False  # the shop has had its time, so nobody waits for it
    left: bool = False

    @property
    def has_room(self) -> bool:
        return self.shop.card is not None and self.cards_left + min(self.gone, MOST_CARDS) > 0

    def note(self, *warnings: Notice) -> None:
        self.warnings += [warning for warning in warnings if warning not in (*self.warnings, SAMPLE_DATA)]


class _Collector(Errand):
    kept_for = 300

    def __init__(self, call: Call, start: Findings, shops: Sequence[Shop], filters: Filters, goal: Goal) -> None:
        super().__init__(call)
        self._start, self._filters, self._goal = start, filters.within(*start.target.budget), goal
        self._target, self._seconds = start.target, settings_of(call.runtime).source_timeout
        self._ranking = Ranking(start.target, self._filters, goal, call.runtime.shops)
        self._visits = [_Visit(shop, **start.visit_to(shop), call=self.call.child()) for shop in shops]
        for visit in self._visits if start.visits else ():
            visit.searched, visit.may_correct = True, False
        self._finds = {find.key: find for find in start.finds}
        if card := start.target.linked:
            self._keep(Find.of_card(card))
        self._so_far = Collection(self._target, self._filters, call.runtime.shops, [*self._visits], [], {}, start.age)
        self._changed, self._judging, self._news = True, asyncio.Lock(), asyncio.Event()

    async def run(self) -> None:
        if self._finds:
            await self._judge(self.call)
        matches = {entry.key for entry in self._so_far.entries if entry.is_match}
        for visit in self._visits:
            if (visit.shop.name, visit.sellers_of) not in matches:  # rejected since, so those sell something else
                visit.sellers_of, visit.leads = None, {}
        await together(map(self._visit, self._visits))

    async def wait(self) -> None:
        """Until each shop is done or late. Only the shop's own time counts, and each caller gives it that anew."""

        def give_up(visit: _Visit) -> None:
            visit.late = True
            self._announce()

        def only_late_ones_left() -> bool:
            return {visit.late for visit in self._visits if self._has_work(visit)} == {True}

        with ExitStack() as countdowns:
            for visit in self._visits:
                visit.late = False
                countdowns.enter_context(visit.call.countdown(self._seconds, partial(give_up, visit)))
            self.task.add_done_callback(lambda _: self._announce())
            self._announce()
            await self._until(lambda: self.task.done() or only_late_ones_left())

    def outcome(self) -> Collection:
        """What is known now. A shop that still has work is named as not read in full."""
        visits: list[Visit] = []
        for visit in self._visits:
            if self._has_work(visit):
                error = visit.call.late(self._seconds, visit.shop.title, queued=not visit.late)
                visit = replace(visit, cut_short=error.cause) if visit.searched else replace(visit, error=error)
            visits.append(visit)
        goes_on = self._goal.resumable and not self.task.done()
        return replace(self._so_far, visits=visits, age=self._start.age, goes_on=goes_on)

    async def _visit(self, visit: _Visit) -> None:
        try:
            if not visit.searched:
                await self._searches(visit.call.child(most_pages=1), visit)
            visit.searching = False
            if visit.is_whole or (visit.cut_short and self._goal.decisions):  # an accepted offer needs its card
                await self._confirm(visit.call.child(brief=True), visit)
        except RynokError as error:
            if visit.searched:
                visit.cut_short = error.cause
            else:
                visit.error = error.with_traceback(None)
        visit.searched, visit.searching, visit.busy, visit.left = True, False, False, True
        self._announce()

    async def _searches(self, call: Call, visit: _Visit) -> None:
        """The second page is read only if no search in order of price has got as far as the product."""
        popular = first_search(visit.shop, self._filters)
        first = await self._search(call, visit, popular)
        if not first.next_cursor:
            return
        judged = [entry.judgement for entry in self._entries_of(first)]
        if judged and all(each.verdict == "other" and not each.question for each in judged):
            visit.note(NOTHING_RELATED)
            return
        try:
            options = await self._second_search(visit)
            is_sorted = options is not None and "sort" in options
            if options and is_sorted:
                cheapest = await self._search(call, visit, options)
                if not cheapest.next_cursor or any(entry.in_running for entry in self._entries_of(cheapest)):
                    return
            can_page = visit.shop.search and "cursor" in visit.shop.search.inputs.types
            if can_page and len(first.items) < MOST_ROWS:
                second = await self._search(call, visit, popular | {"cursor": first.next_cursor})
                options = await self._second_search(visit) if second.next_cursor else None
            if options and not is_sorted:
                await self._search(call, visit, options)
        except RynokError as error:
            unread = notice("no_second_search", "Only the most popular rows were read.")
            visit.note(unread.then(_unless_refusal(error).cause))

    async def _search(self, call: Call, visit: _Visit, options: dict[str, Any]) -> Listing:
        if (search := visit.shop.search) is None:
            raise visit.shop.lacks("sources")
        taken = {name: value for name, value in options.items() if name in search.inputs.types}
        found = await call.invoke(search, **{"query": self._target.query} | taken)
        self._add_rows(visit, found, found.items)
        await self._judge(call)
        visit.region, visit.searched = visit.region or found.region, True
        self._announce()
        return found

    async def _second_search(self, visit: _Visit) -> dict[str, Any] | None:
        if not takes_range(visit.shop):
            return None
        with visit.call.waiting(Wait.QUEUE):  # another shop may know the usual price
            await self._until(lambda: usual_price(self._so_far.entries, "match") or self._all_searched())
        return second_search(visit.shop, self._filters, self._so_far.entries, by_price=self._goal.cost is not unit_cost)

    async def _search_corrected(self, visit: _Visit, call: Call) -> None:
        """Not every site corrects a typo, and one that does not finds nothing."""
        visit.may_correct = False
        query = corrected(self._target.query, self._so_far.corrections)
        if query != self._target.query:
            visit.warnings = [warning for warning in visit.warnings if warning != NOTHING_RELATED]
            options = first_search(visit.shop, self._filters) | {"query": query}
            await self._search(call.child(brief=False, most_pages=1), visit, options)

    async def _confirm(self, call: Call, visit: _Visit) -> None:
        """A shop that is beaten stays until the others are done, since the leader's card may yet undo its lead."""
        while True:
            visit.busy = False
            self._announce()
            with call.waiting(Wait.QUEUE):
                await self._until(lambda: self._next_step(visit) or not any(map(self._has_work, self._visits)))
            if (step := self._next_step(visit)) is None:
                return
            visit.busy = True
            self._announce()
            await step(call)
            await self._judge(call)

    def _next_step(self, visit: _Visit) -> Step | None:
        so_far, shop = self._so_far, visit.shop
        unread = unread_matches(so_far, visit) if visit.has_room else []
        early = any(each.searching and not each.late for each in self._visits)
        if unread and is_worth_reading(unread[0], so_far, visit, self._goal, early=early):
            rows = [entry for entry in unread[:BATCH] if entry.key in self._finds]
            if shop.cards and len(rows) > 1 and rows[0] is unread[0]:
                return partial(self._read_batch, visit, rows)
            return partial(self._read_card, visit, unread[0])
        own = [entry for entry in so_far.entries if entry.offer.source == shop.name and entry.is_match]
        if not own and visit.may_correct and so_far.corrections:
            return partial(self._search_corrected, visit)
        listed = [entry for entry in own if not entry.delisted and entry.offer.currency == "RUB"]
        if listed and shop.offers and not (visit.sellers_of or shop.card_has_cheapest_seller):
            best = min(listed, key=lambda entry: (not entry.in_running, not entry.confirmed, entry.score))
            return partial(self._ask_sellers, visit, best)
        if entry := self._next_unsure(visit):
            return partial(self._read_card, visit, entry)
        return None

    def _next_unsure(self, visit: _Visit) -> Entry | None:
        """Its card's specs or price may spare a question. It waits for all searches, any of which may beat it."""
        if not (visit.has_room and visit.unsure_cards < MOST_UNSURE_CARDS and self._all_searched()):
            return None
        asked = worth_asking(self._so_far.unsure_under(self._so_far.winner))
        own = (entry for entry in asked if entry.offer.source == visit.shop.name)
        return next((entry for entry in own if not entry.confirmed and entry.offer.id not in visit.cards), None)

    async def _read_card(self, visit: _Visit, entry: Entry, call: Call) -> None:
        """A brief card will do for a row that matches. Without such a row, the specs and the condition are needed."""
        visit.cards_left -= 1
        visit.unsure_cards += entry.is_unsure
        call = call.child(brief=entry.key in self._finds and entry.is_match)
        try:
            self._take(visit, entry, await read_card(call, visit.shop, entry.offer.url or entry.offer.id, "product"))
        except RynokError as error:
            self._take(visit, entry, _unless_refusal(error))

    async def _read_batch(self, visit: _Visit, entries: Sequence[Entry], call: Call) -> None:
        visit.cards_left -= 1
        cards = await read_cards(call, visit.shop, [entry.offer.url or entry.offer.id for entry in entries])
        for entry, card in zip(entries, cards, strict=True):
            self._take(visit, entry, _unless_refusal(card) if isinstance(card, RynokError) else card)

    def _take(self, visit: _Visit, entry: Entry, card: Card | RynokError) -> None:
        row, find = entry.offer, self._finds.get(entry.key)
        if isinstance(card, Card) and card.id != row.id:
            card = not_found(notice("other_product_shown", "The site shows another product in its place."))
        if isinstance(card, RynokError):
            visit.cards[row.id] = card
            if card.code == "not_found":
                visit.leads.pop(row.id, None)
                if find:
                    self._keep(replace(find, delisted=True))
            return
        visit.cards[row.id] = None
        visit.leads.pop(row.id, None)
        visit.note(*card.warnings)
        offer, must_be_new = as_on_card(row, card, retitled=find is None), self._target.condition != "any"
        doubt = IS_IT_NEW if find is None and must_be_new and card.identity.condition_unread else None
        self._keep(replace(Find.of_card(card), offer=offer, region=card.region or entry.region, doubt=doubt))

    async def _ask_sellers(self, visit: _Visit, best: Entry, call: Call) -> None:
        """Sites group sellers loosely, so each offer is judged on its own title, which only its card may have."""
        assert visit.shop.offers
        visit.sellers_of, visit.cards_left = best.offer.id, visit.cards_left + MOST_SELLERS_CARDS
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

    def _keep(self, find: Find) -> None:
        self._finds[find.key], self._changed = find, True

    async def _judge(self, call: Call) -> None:
        """Brings `_so_far` up to date. Shops that answer while it runs share the next run."""
        with call.waiting(Wait.QUEUE):
            async with self._judging:
                if self._changed:
                    self._changed, finds = False, list(self._finds.values())
                    entries = await on_judge_thread(call, partial(self._ranking.assess, finds))
                    self._so_far = replace(self._so_far, entries=entries, corrections=self._ranking.corrections)

    def _entries_of(self, found: Listing) -> list[Entry]:
        keys = {(row.source, row.id) for row in found.items}
        return [entry for entry in self._so_far.entries if entry.key in keys]

    def _all_searched(self) -> bool:
        return all(visit.searched or visit.late for visit in self._visits)

    def _has_work(self, visit: _Visit) -> bool:
        return visit.busy or not (visit.left or self._next_step(visit) is None)

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
        if waiting := [visit.shop.title for visit in self._visits if visit.busy]:
            step, total = notice("waiting_for", "Waiting for {shops}", shops=waiting), len(self._visits)
            self.call.tell(Progress(step, total - len(waiting), total, _best_so_far(self._so_far)))

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._news.wait()


def _best_so_far(collection: Collection) -> Notice:
    if (best := collection.winner) is None:
        return NO_BEST
    shop, title = collection.shops[best.offer.source].title, (best.offer.title or "")[:60]
    return notice(
        "best_so_far", "Best so far: {price} ₽ at {shop}, «{title}».", price=best.pays, shop=shop, title=title
    )


def _unless_refusal(error: RynokError) -> RynokError:
    """A visit can do without one step, but a refusal ends it, since every later step would meet the same."""
    if error.code in REFUSALS:
        raise error
    return error.with_traceback(None)  # it may be kept, and its frames hold whole pages


def _shown(offer: Offer) -> float:
    return offer.shown_price if offer.shown_price and offer.in_stock is not False else inf


def _in_cluster(offer: Offer, cluster: str) -> Offer:
    return offer.model_copy(update={"identity": replace(offer.identity, cluster=offer.identity.cluster or cluster)})
