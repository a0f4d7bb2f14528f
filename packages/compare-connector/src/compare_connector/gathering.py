"""Asks the marketplaces at once, each under its own deadline."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any, cast

from compare_connector.ranking import Entry, assess, standings, winner_of
from compare_connector.wishes import Wishes
from mcp_core import Call, Card, Listing, Offer, RynokError, Source
from mcp_core.fetch import TIME_TO_ANSWER
from mcp_core.runtime import SAMPLE_DATA

MOST_ROWS = 100
MOST_CARDS = 5
TIME_FOR_A_REQUEST = 3
LOWEST_GENUINE = 0.5  # of the usual price; below it lie accessories and copies
ABOVE_ACCESSORIES = 3  # times their usual price
CARD_DECIDES = ("price", "conditional_price", "price_condition", "old_price", "unpriced", "delivery_fee", "note")


@dataclass
class Visit:
    """What one source gave."""

    source: Source
    region: str | None = None
    error: RynokError | None = None
    warnings: list[str] = field(default_factory=list)


class Gathering:
    def __init__(self, call: Call, wishes: Wishes, linked: Card | None = None) -> None:
        self._call = call
        self._wishes = wishes
        self._offers: dict[tuple[str, str], Offer] = {(linked.source, linked.id): linked} if linked else {}
        self._cards_tried = set(self._offers)
        self._entries: list[Entry] | None = None

    @property
    def entries(self) -> list[Entry]:
        """All that has come in so far, judged."""
        if self._entries is None:
            self._entries = assess(list(self._offers.values()), self._wishes)
        return self._entries

    async def ask(self, sources: Sequence[Source], seconds: float) -> list[Visit]:
        waiting = [source.title for source in sources]

        async def visit(source: Source) -> Visit:
            done = await self._visit(source, min(seconds, self._call.remaining - TIME_TO_ANSWER))
            waiting.remove(source.title)
            self._call.report(f"Waiting for {', '.join(waiting)}", len(sources) - len(waiting), len(sources))
            return done

        self._call.report(f"Asking {', '.join(waiting)}", 0, len(sources))
        return await asyncio.gather(*map(visit, sources))

    async def _visit(self, source: Source, seconds: float) -> Visit:
        """Only the first search can fail a source; the later steps sharpen what it found."""
        visit, answered = Visit(source), False
        try:
            async with self._call.child().deadline(seconds, source.title) as call:
                first = await self._search(call.child(most_pages=2), visit, self._bounds(source))
                answered = True
                if first.next_cursor and call.remaining > 2 * TIME_FOR_A_REQUEST:
                    await self._look_further(call.child(most_pages=1), visit)
                await self._read_cards(call, source)
        except RynokError as error:
            if not answered:
                visit.error = error
            elif error.code != "timeout":
                visit.warnings.append(f"Prices are from the search only. {error.message}")
        return visit

    def _bounds(self, source: Source) -> dict[str, Any]:
        """Sites filter on the price that they show, which may be a lower, conditional one: so the floor is eased."""
        if source.shop is None or source.shop.currency != "RUB":
            return {}
        floor = self._wishes.price_min
        return {"price_min": floor and floor * 0.9, "price_max": self._wishes.price_max}

    async def _search(self, call: Call, visit: Visit, options: dict[str, Any]) -> Listing:
        tool = f"{visit.source.name}_search"
        known = call.runtime.operation(tool).inputs.types
        arguments = {name: value for name, value in options.items() if name in known}
        found = cast(Listing, await call.invoke(tool, {"query": self._wishes.query, "limit": MOST_ROWS, **arguments}))
        visit.region = visit.region or found.region
        visit.warnings += [warning for warning in found.warnings if warning not in (*visit.warnings, SAMPLE_DATA)]
        for offer in found.items:
            key = offer.source, offer.id  # several sellers may offer one product
            if key not in self._offers or (key not in self._cards_tried and _cost(offer) < _cost(self._offers[key])):
                self._offers[key] = offer
        self._entries = None
        return found

    async def _look_further(self, call: Call, visit: Visit) -> None:
        """The popular rows tell what the product costs; a second search, within that range, finds what they hid."""
        source = visit.source
        accepted = call.runtime.operation(f"{source.name}_search").inputs.schema["properties"]
        if "price_min" not in accepted or self._wishes.rank_by != "price" or not (bounds := self._bounds(source)):
            return
        usual = self._usual_price("match", None)
        accessories = self._usual_price("accessory", source)
        if usual and "price_asc" in accepted.get("sort", {}).get("enum", ()):
            floor, order = usual * LOWEST_GENUINE, {"sort": "price_asc"}
        elif accessories and not self._usual_price("match", source):
            floor, order = accessories * ABOVE_ACCESSORIES, {}
        else:
            return
        floor = round(max(floor, bounds["price_min"] or 0))
        if floor < (bounds["price_max"] or float("inf")):
            try:
                await self._search(call, visit, bounds | order | {"price_min": floor})
            except RynokError as error:
                visit.warnings.append(f"Only the most popular rows were read. {error.message}")

    def _usual_price(self, verdict: str, source: Source | None) -> float | None:
        prices = [
            entry.offer.shown_price
            for entry in self.entries
            if entry.judgement.verdict == verdict and entry.offer.currency == "RUB" and entry.offer.shown_price
            if source is None or entry.offer.source == source.name
        ]
        return median(prices) if prices else None

    async def _read_cards(self, call: Call, source: Source) -> None:
        """A row's price may be conditional, stale or one seller's of many. The card has the one that counts."""
        for number in range(MOST_CARDS if call.runtime.has(f"{source.name}_card") else 0):
            offer = self._next_to_read(source, even_if_beaten=number == 0)
            if offer is None:
                return
            self._cards_tried.add((offer.source, offer.id))
            try:
                card = await call.invoke(f"{source.name}_card", {"product": offer.url or offer.id})
            except RynokError as error:
                if error.code not in ("not_found", "bad_request", "parser_drift", "permission_denied"):
                    raise
            else:
                if isinstance(card, Card) and card.id == offer.id:
                    self._offers[offer.source, offer.id] = _corrected(offer, card)
                    self._entries = None

    def _next_to_read(self, source: Source, *, even_if_beaten: bool) -> Offer | None:
        ranked = standings(self.entries)
        winner = winner_of(ranked)
        unread = [
            e for e in ranked if e.offer.source == source.name and (source.name, e.offer.id) not in self._cards_tried
        ]
        best = min(unread, key=lambda entry: entry.score, default=None)
        if best and (even_if_beaten or winner is None or best is winner or best.score < winner.score):
            return best.offer
        return None


def _cost(offer: Offer) -> float:
    return offer.shown_price if offer.shown_price and offer.in_stock is not False else float("inf")


def _corrected(row: Offer, card: Card) -> Offer:
    """The row keeps its title, on which it was judged, and whatever the card is silent about."""
    fields = {name: getattr(card, name) for name in Offer.model_fields.keys() - {"title", "brand"}}
    return row.model_copy(update={n: value for n, value in fields.items() if value is not None or n in CARD_DECIDES})
