"""A line of the list with what was read for it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mcp_core import Notice, Offer, Shop
from mcp_core.models import Money
from report_connector.runs.cards import Lookup
from report_connector.runs.past import Reading, series_name


@dataclass(eq=False)
class Line:
    number: int
    shop: Shop
    recommended: Money | None
    lookup: Lookup
    where: str  # the shop's title, or the site's host
    others: list["Seller"] = field(default_factory=list)  # at any price
    all_sellers_read: bool = False
    notes: list[Notice] = field(default_factory=list)
    past: list[Reading] = field(default_factory=list)

    @property
    def price(self) -> Money | None:
        """What anyone pays for the very size that the link names, while it is on sale."""
        card = self.lookup.card
        return card.price if card and card.in_stock is not False and not card.lacks_chosen else None

    @property
    def series(self) -> str | None:
        card = self.lookup.card
        size = card.chosen.id or card.chosen.title if card and card.chosen else None
        return (
            series_name("price", card.source, card.id, size, card.region, card.currency)
            if card and not card.lacks_chosen
            else None
        )

    @property
    def before(self) -> Reading | None:
        return next((reading for reading in reversed(self.past) if reading.value), None)

    @property
    def change(self) -> Money | None:
        return round(self.price - self.before.value, 2) if self.price and self.before else None

    @cached_property
    def sellers(self) -> list["Seller"]:
        """The link's own, and the others."""
        card = self.lookup.card
        return [*([Seller(self, card, self.price)] if card and self.price else []), *self.others]


class Seller(NamedTuple):
    line: Line
    offer: Offer
    price: Money | None  # None where only a card-holder's price could be read

    @property
    def shortfall(self) -> Money:
        """By how much it is under the recommended price."""
        recommended = self.line.recommended
        return max(round(recommended - self.price, 2), 0) if recommended and self.price else 0

    @property
    def is_same_product(self) -> bool:
        """Sites list look-alikes among a product's other sellers, and give the price of their cheapest size."""
        card = self.line.lookup.card
        return card is not None and (self.offer is card or (not card.chosen and _words(self.offer) == _words(card)))


def _words(offer: Offer) -> set[str]:
    return set(re.findall(r"\d+|[^\W\d_]+", f"{offer.brand or ''} {offer.title or ''}".casefold().replace("ё", "е")))
