"""Finds the lowest total. A comparison reads cards by price, but a duty shows only on the card and can undo a lead."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from compare_connector.gathering import CARD_DECIDES, REFUSALS
from compare_connector.ranking import assess
from compare_connector.results import Compared, Comparison
from compare_connector.shops import read_card
from compare_connector.source import settings_of
from compare_connector.wishes import Wishes
from mcp_core import Call, Card, Offer, RynokError
from mcp_core.models import Money
from mcp_core.transport.fetch import TIME_TO_ANSWER

MOST_CARDS = 6  # on one marketplace, counting those that come from the cache

Total = Callable[[Compared, Money], float]  # of an offer, at this price for one


def pays(offer: Compared) -> Money | None:
    return offer.my_price or offer.price


def shortfall(comparison: Comparison, sources: Collection[str]) -> str | None:
    """Why these sources may hold a better offer."""
    silent = [outcome.source for outcome in comparison.sources if not outcome.ok]
    partial = sorted(set(sources).difference(silent))
    said = (("No price from", silent), ("Not read in full:", partial))
    return " ".join(f"{words} {', '.join(names)}." for words, names in said if names) or None


class Confirming:
    def __init__(self, comparison: Comparison, offers: Iterable[Compared], wishes: Wishes, total: Total) -> None:
        self._wishes, self._total = wishes, total
        self._unread: dict[tuple[str, str], Compared] = {}
        self._confirmed: list[Compared] = []
        self._tried: set[tuple[str, str]] = set()
        self.stopped = {each.source for each in comparison.sources if not each.ok or each.cut_short}
        linked = comparison.linked and comparison.linked.url
        for key, offer in {_key(offer): offer for offer in offers}.items():
            if offer.customs_duty or (linked and offer.url == linked):  # these came from a card
                self._confirmed.append(offer)
            else:
                self._unread[key] = offer

    async def read_cards(self, call: Call) -> None:
        """A card at a time on each marketplace, until nothing unread could win, it refuses, or time is up."""
        for offer in [offer for offer in self._unread.values() if not call.runtime.has(f"{offer.source}_card")]:
            self._confirmed.append(self._unread.pop(_key(offer)))
        seconds = min(settings_of(call.runtime).source_timeout, call.remaining - TIME_TO_ANSWER)
        with suppress(RynokError):
            async with call.child(brief=True).deadline(seconds, "The marketplace") as inner:
                while offers := self._next_to_read():
                    await asyncio.gather(*(self._read(inner, offer) for offer in offers))
        self.stopped.update(offer.source for offer in self._next_to_read())

    def leaders(self) -> list[Compared]:
        """Each marketplace's best offer, lowest total first. A row stands in only where no card gave a price."""
        best: dict[str, Compared] = {}
        for offers in (self._confirmed, self._unread.values()):
            for offer in sorted(filter(pays, offers), key=self._least):
                best.setdefault(offer.source, offer)
        return sorted(best.values(), key=self._least)

    def is_confirmed(self, offer: Compared) -> bool:
        return _key(offer) not in self._unread

    def doubtful(self) -> set[str]:
        """The marketplaces where an unread offer could beat every confirmed total."""
        best = self._lowest(self._confirmed)
        return {offer.source for offer in self._unread.values() if self._least(offer) < best}

    def _least(self, offer: Compared) -> float:
        """Until the card is read, this is only a lower bound."""
        return self._total(offer, pays(offer) or offer.conditional_price or math.inf)

    def _lowest(self, offers: Iterable[Compared]) -> float:
        return min(map(self._least, filter(pays, offers)), default=math.inf)

    def _next_to_read(self) -> list[Compared]:
        tries = Counter(source for source, _ in self._tried)
        chosen: dict[str, Compared] = {}
        for offer in sorted(self._unread.values(), key=self._least):
            may_ask = offer.source not in self.stopped and tries[offer.source] < MOST_CARDS
            if may_ask and _key(offer) not in self._tried and self._least(offer) < self._total_to_beat(offer):
                chosen.setdefault(offer.source, offer)
        return list(chosen.values())

    def _total_to_beat(self, offer: Compared) -> float:
        """Its own marketplace's. Most conditional prices are under that, so unless a duty lifted it they must win."""
        own = [each for each in self._confirmed if each.source == offer.source]
        return self._lowest(own if pays(offer) or any(each.customs_duty for each in own) else self._confirmed)

    async def _read(self, call: Call, offer: Compared) -> None:
        try:
            card = await read_card(call, call.runtime.shops[offer.source], offer.url or offer.id, "product")
        except RynokError as error:
            if error.code in REFUSALS:
                self.stopped.add(offer.source)
        else:
            if card.id == offer.id:
                del self._unread[_key(offer)]
                self._confirmed += filter(None, [self._as_on_card(offer, card)])
        self._tried.add(_key(offer))

    def _as_on_card(self, row: Compared, card: Card) -> Compared | None:
        """None if the card shows it to be sold out, used or of the wrong colour."""
        stated = {name: getattr(card, name) for name in Offer.model_fields.keys() - {"title", "brand"}}
        changes = {name: value for name, value in stated.items() if value is not None or name in CARD_DECIDES}
        offer = row.model_copy(update=changes | {"my_price": self._wishes.perk_price(card)})
        as_judged = (offer.condition, offer.colour) == (row.condition, row.colour)
        matches = as_judged or assess([offer], self._wishes)[0].is_match
        return offer if matches and offer.in_stock is not False else None


def _key(offer: Offer) -> tuple[str, str]:
    return offer.source, offer.id
