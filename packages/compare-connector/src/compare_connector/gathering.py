"""Asks the marketplaces at once, each under its own deadline."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median
from typing import Any, cast

from compare_connector.ranking import Entry, assess, standings, winner_of
from compare_connector.wishes import Wishes
from mcp_core import Call, Card, Listing, Offer, RynokError, Source, notice
from mcp_core.runtime.wrapper import SAMPLE_DATA
from mcp_core.transport.fetch import TIME_TO_ANSWER

MOST_ROWS = 100
MOST_CHEAP_ROWS = 30  # few enough that copies cannot outnumber the genuine offers which expose them
MOST_CARDS = 5
TIME_FOR_THE_REST = 6  # seconds for a second search and a card
LOWEST_GENUINE = 0.5  # of the usual price; below it lie accessories and copies
ABOVE_ACCESSORIES = 3  # times their usual price
CARD_DECIDES = ("price", "conditional_price", "price_condition", "old_price", "unpriced", "delivery_fee", "note")
REFUSALS = ("timeout", "rate_limited", "transport_down", "auth_missing")


@dataclass
class Visit:
    """What one source gave."""

    source: Source
    region: str | None = None
    error: RynokError | None = None  # of the first search, without which there is nothing
    cut_short: str | None = None  # why the later steps were not all taken
    warnings: list[str] = field(default_factory=list)
    cards: dict[str, RynokError | None] = field(default_factory=dict)  # id -> why its card could not be read
    searched: bool = False
    busy: bool = True
    left: bool = False


class Gathering:
    def __init__(self, call: Call, wishes: Wishes, linked: Card | None = None) -> None:
        self._call = call
        self._wishes = wishes
        self._linked = linked
        self._offers: dict[tuple[str, str], Offer] = {(linked.source, linked.id): linked} if linked else {}
        self._entries: list[Entry] | None = None
        self._visits: list[Visit] = []
        self._news = asyncio.Event()

    @property
    def entries(self) -> list[Entry]:
        """All that has come in so far, judged."""
        if self._entries is None:
            self._entries = assess(list(self._offers.values()), self._wishes)
        return self._entries

    async def ask(self, sources: Sequence[Source], seconds: float) -> list[Visit]:
        self._visits = [Visit(source) for source in sources]
        for visit in self._visits:
            if self._linked and self._linked.source == visit.source.name:
                visit.cards[self._linked.id] = None
        self._announce()
        seconds = min(seconds, self._call.remaining - TIME_TO_ANSWER)
        await asyncio.gather(*(self._visit(visit, seconds) for visit in self._visits))
        return self._visits

    async def _visit(self, visit: Visit, seconds: float) -> None:
        try:
            async with self._call.child().deadline(seconds, visit.source.title) as call:
                first = await self._search(call.child(most_pages=2), visit, {"price_min": self._floor(visit)})
                if first.next_cursor:
                    await self._look_further(call.child(most_pages=1), visit)
                await self._read_cards(call.child(brief=True), visit)
        except RynokError as error:
            if not visit.searched:
                visit.error = error
            elif visit.busy:
                visit.cut_short = error.message
        finally:
            visit.searched, visit.busy, visit.left = True, False, True
            self._announce()

    def _floor(self, visit: Visit) -> float | None:
        """Sites filter on the price that they show, which may be a lower, conditional one, so it is eased.

        The ceiling is not sent with the first search: it would hide the genuine offers that expose copies.
        """
        return self._wishes.price_min * 0.9 if self._wishes.price_min and _in_roubles(visit.source) else None

    async def _search(self, call: Call, visit: Visit, options: dict[str, Any]) -> Listing:
        tool = f"{visit.source.name}_search"
        known = call.runtime.operation(tool).inputs.types
        arguments = {name: value for name, value in options.items() if name in known}
        found = cast(
            Listing,
            await call.invoke(
                call.runtime.operation(tool), **{"query": self._wishes.query, "limit": MOST_ROWS, **arguments}
            ),
        )
        visit.region, visit.searched = visit.region or found.region, True
        visit.warnings += [warning for warning in found.warnings if warning not in (*visit.warnings, SAMPLE_DATA)]
        for offer in found.items:
            held = self._offers.get((offer.source, offer.id))  # several sellers may offer one product
            if held is None or (held is not self._linked and _cost(offer) < _cost(held)):
                self._keep(offer)
        self._announce()
        return found

    async def _look_further(self, call: Call, visit: Visit) -> None:
        """The popular rows tell what the product costs; a second search, within that range, finds what they hid."""
        accepted = call.runtime.operation(f"{visit.source.name}_search").inputs.schema["properties"]
        if "price_min" not in accepted or not _in_roubles(visit.source):
            return
        with suppress(TimeoutError):  # another source may know the usual price
            async with asyncio.timeout(call.remaining - 2 * TIME_FOR_THE_REST):
                await self._until(lambda: self._usual_price("match") or all(v.searched for v in self._visits))
        options = self._second_search(visit, can_sort="price_asc" in accepted.get("sort", {}).get("enum", ()))
        if options and call.remaining < TIME_FOR_THE_REST:
            visit.cut_short = "There was time only for its most popular rows."
        elif options:
            try:
                await self._search(call, visit, options)
            except RynokError as error:
                if error.code in REFUSALS:
                    raise
                visit.warnings.append(f"Only the most popular rows were read. {error.message}")

    def _second_search(self, visit: Visit, *, can_sort: bool) -> dict[str, Any] | None:
        bounds = {"price_min": self._floor(visit), "price_max": self._wishes.price_max}
        usual, accessories = self._usual_price("match"), self._usual_price("accessory", visit.source)
        if usual and can_sort and self._wishes.rank_by == "price":
            floor, order = usual * LOWEST_GENUINE, {"sort": "price_asc"}
        elif accessories and not self._usual_price("match", visit.source):
            floor, order = accessories * ABOVE_ACCESSORIES, {}
        else:
            floor, order = float("inf"), {}
        if floor < (bounds["price_max"] or float("inf")):
            return bounds | order | {"price_min": round(max(floor, bounds["price_min"] or 0))}
        return bounds | {"limit": MOST_CHEAP_ROWS} if bounds["price_max"] else None

    def _usual_price(self, verdict: str, source: Source | None = None) -> float | None:
        prices = [
            entry.offer.shown_price
            for entry in self.entries
            if entry.judgement.verdict == verdict and entry.offer.currency == "RUB" and entry.offer.shown_price
            if source is None or entry.offer.source == source.name
        ]
        return median(prices) if prices else None

    async def _read_cards(self, call: Call, visit: Visit) -> None:
        """A row's price may be conditional, stale or one seller's of many. The card has the one that counts.

        A source that is beaten stays until the others are done, since the leader's card may yet undo its lead.
        """
        while call.runtime.has(f"{visit.source.name}_card") and len(visit.cards) < MOST_CARDS:
            visit.busy = False
            self._announce()
            await self._until(lambda: self._next_to_read(visit) or self._settled())
            if (offer := self._next_to_read(visit)) is None:
                return
            visit.busy = True
            visit.cards[offer.id] = await self._read_card(call, offer)

    async def _read_card(self, call: Call, offer: Offer) -> RynokError | None:
        try:
            card = cast(
                Card, await call.invoke(call.runtime.operation(f"{offer.source}_card"), product=offer.url or offer.id)
            )
        except RynokError as error:
            if error.code in REFUSALS:
                raise
            return error
        if card.id != offer.id:
            return RynokError("not_found", "The site shows another product in its place.")
        self._keep(_corrected(offer, card))
        return None

    def _next_to_read(self, visit: Visit) -> Offer | None:
        """The source's cheapest match in any case, and after it only those that could win."""
        ranked = standings(self.entries)
        winner = winner_of(ranked)
        unread = [e for e in ranked if e.offer.source == visit.source.name and e.offer.id not in visit.cards]
        best = min(unread, key=lambda entry: entry.score, default=None)
        if best and (not visit.cards or winner is None or best is winner or best.score < winner.score):
            return best.offer
        return None

    def _settled(self) -> bool:
        return not any(visit.busy or (not visit.left and self._next_to_read(visit)) for visit in self._visits)

    def _keep(self, offer: Offer) -> None:
        self._offers[offer.source, offer.id], self._entries = offer, None

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
        if waiting := [visit.source.title for visit in self._visits if visit.busy]:
            self._call.report(
                notice("waiting_for", "Waiting for {shops}", shops=waiting),
                len(self._visits) - len(waiting),
                len(self._visits),
            )

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._news.wait()


def _in_roubles(source: Source) -> bool:
    return source.shop is not None and source.shop.currency == "RUB"


def _cost(offer: Offer) -> float:
    return offer.shown_price if offer.shown_price and offer.in_stock is not False else float("inf")


def _corrected(row: Offer, card: Card) -> Offer:
    """The row keeps its title, on which it was judged, and whatever the card is silent about."""
    fields = {name: getattr(card, name) for name in Offer.model_fields.keys() - {"title", "brand"}}
    return row.model_copy(update={n: value for n, value in fields.items() if value is not None or n in CARD_DECIDES})
