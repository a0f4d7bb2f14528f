"""An offer as it was found, and what it is worth to this shopper."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Literal

from compare_connector.matching import Judgement
from mcp_core import Notice, Offer
from mcp_core.models import Money

Unit = Literal["kg", "l", "piece"]
Obstacle = Literal["delisted", "sold_out", "unpriced", "filtered", "no_quantity"]  # why a match cannot win
Cost = Callable[["Entry", float], float]  # what is ranked, given the price of one


def price_cost(entry: "Entry", price: float) -> float:
    return price


def unit_cost(entry: "Entry", price: float) -> float:
    return price / (entry.units or 1)


@dataclass(frozen=True)
class Find:
    offer: Offer
    region: str | None = None
    confirmed: bool = False  # its card was read, and the figures are the card's
    delisted: bool = False  # the search lists it, but it has no card

    @property
    def key(self) -> tuple[str, str]:
        return self.offer.source, self.offer.id


@dataclass(frozen=True, kw_only=True)
class Entry(Find):
    judgement: Judgement
    cost: Cost
    perk_price: Money | None = None
    unit: Unit | None = None
    units: float | None = None  # how many of `unit` the pack holds
    obstacle: Obstacle | None = None
    objection: Notice | None = None

    @property
    def is_match(self) -> bool:
        return self.judgement.verdict == "match"

    @property
    def in_running(self) -> bool:
        return self.is_match and not self.obstacle and self.offer.currency == "RUB"

    @property
    def pays(self) -> Money | None:
        """What this shopper would pay; None where only a price that they cannot get is known."""
        return self.perk_price or self.offer.price

    @cached_property
    def score(self) -> float:
        """Until a card has confirmed it, this is only a lower bound."""
        return self.cost(self, self.pays or self.offer.conditional_price or inf)


def standings(entries: Iterable[Entry]) -> list[Entry]:
    """The entries in the running, best first. Those with a price that the shopper can get lead."""

    def order(entry: Entry) -> tuple[bool, float, int, str, str]:
        offer = entry.offer
        return entry.pays is None, entry.score, -(offer.review_count or 0), offer.source, offer.title or ""

    return sorted((entry for entry in entries if entry.in_running), key=order)


def winner_of(ranked: list[Entry]) -> Entry | None:
    return ranked[0] if ranked and ranked[0].pays else None
