"""What the visits of one collector share: the offers found, their verdicts, and a way to wait for news."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf

from compare_connector.comparison.collection import Collection, Visit
from compare_connector.comparison.entries import Entry, Find
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.judge_thread import on_judge_thread
from compare_connector.comparison.memory import Findings
from compare_connector.comparison.ranking import Goal, Ranking
from mcp_core import Call, Listing, Notice, Offer, Offers, RynokError, Shop, notice
from mcp_core.runtime.call import Progress
from mcp_core.runtime.wrapper import SAMPLE_DATA
from mcp_core.transport.fair_lock import Wait

MOST_CARDS = 5  # requests for one shop's cards; as many again may turn out to be gone
REFUSALS = ("timeout", "rate_limited", "transport_down", "auth_missing")
NO_BEST = notice("no_best_so_far", "No match so far.")


@dataclass
class OngoingVisit(Visit):
    """A visit, and how far it has got."""

    call: Call = field(kw_only=True)
    searched: bool = False  # its first page has come
    searching: bool = True
    may_correct: bool = True  # the search may yet be repeated without the query's typos
    may_ask_code: bool = True  # or with the linked product's barcode or part number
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


class State:
    def __init__(self, call: Call, start: Findings, shops: Sequence[Shop], filters: Filters, goal: Goal) -> None:
        self._call, self.target, self.goal = call, start.target, goal
        self.filters = filters.within(*start.target.budget)
        self.ranking = Ranking(start.target, self.filters, goal, call.runtime.shops)
        self.visits = [OngoingVisit(shop, **start.visit_to(shop), call=call.child()) for shop in shops]
        for visit in self.visits if start.visits else ():
            visit.searched, visit.may_correct, visit.may_ask_code = True, False, False
        self.finds = {find.key: find for find in start.finds}
        if card := start.target.linked:
            self.keep(Find.of_card(card))
        self.so_far = Collection(self.target, self.filters, call.runtime.shops, [*self.visits], [], {}, start.age)
        self._changed, self._judging, self._news = True, asyncio.Lock(), asyncio.Event()

    def add_rows(self, visit: OngoingVisit, found: Offers, rows: Sequence[Offer]) -> None:
        visit.note(*found.warnings)
        for row in rows:
            held = self.finds.get((row.source, row.id))  # several sellers may offer one product
            if held is None or (not (held.confirmed or held.delisted) and _shown(row) < _shown(held.offer)):
                self.keep(Find(row, found.region, confirmed=visit.shop.rows_are_final))

    def keep(self, find: Find) -> None:
        self.finds[find.key], self._changed = find, True

    async def judge(self, call: Call) -> None:
        """Brings `so_far` up to date. Shops that answer while it runs share the next run."""
        with call.waiting(Wait.QUEUE):
            async with self._judging:
                if self._changed:
                    self._changed, finds = False, list(self.finds.values())
                    entries = await on_judge_thread(call, partial(self.ranking.assess, finds))
                    self.so_far = replace(self.so_far, entries=entries, corrections=self.ranking.corrections)

    def entries_of(self, found: Listing) -> list[Entry]:
        keys = {(row.source, row.id) for row in found.items}
        return [entry for entry in self.so_far.entries if entry.key in keys]

    def matches_at(self, shop: Shop) -> list[Entry]:
        return [entry for entry in self.so_far.entries if entry.offer.source == shop.name and entry.is_match]

    def is_searching(self) -> bool:
        return any(visit.searching and not visit.late for visit in self.visits)

    def all_searched(self) -> bool:
        return all(visit.searched or visit.late for visit in self.visits)

    def announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
        if waiting := [visit.shop.title for visit in self.visits if visit.busy]:
            step, total = notice("waiting_for", "Waiting for {shops}", shops=waiting), len(self.visits)
            best = None if self.goal.shortlist else _best_so_far(self.so_far)
            self._call.tell(Progress(step, total - len(waiting), total, best))

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._news.wait()


def unless_refusal(error: RynokError) -> RynokError:
    """A visit can do without one step, but a refusal ends it, since every later step would meet the same."""
    if error.code in REFUSALS:
        raise error
    return error.with_traceback(None)  # it may be kept, and its frames hold whole pages


def _best_so_far(collection: Collection) -> Notice:
    if (best := collection.winner) is None:
        return NO_BEST
    shop, title = collection.shops.title_of(best.offer), (best.offer.title or "")[:60]
    return notice(
        "best_so_far", "Best so far: {price} ₽ at {shop}, «{title}».", price=best.pays, shop=shop, title=title
    )


def _shown(offer: Offer) -> float:
    return offer.shown_price if offer.shown_price and offer.in_stock is not False else inf
