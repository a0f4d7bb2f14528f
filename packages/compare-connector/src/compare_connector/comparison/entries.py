"""An offer as it was found, and what it is worth to this shopper."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Literal, Self

from compare_connector.matching import Judgement
from mcp_core import Card, Notice, Offer
from mcp_core.models import Money
from mcp_core.parsing import money

MOST_UNSURE = 3

Unit = Literal["kg", "l", "piece"]
# Why a match cannot win. An `unstated` one does not give the value that a filter asks about.
Obstacle = Literal["delisted", "sold_out", "unpriced", "filtered", "unstated", "no_quantity", "other_pack"]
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
    specs: tuple[tuple[str, str], ...] = ()  # from its card
    doubt: Notice | None = None  # what must be asked even if it is the right product

    @classmethod
    def of_card(cls, card: Card) -> Self:
        return cls(card, card.region, confirmed=True, specs=tuple((card.specs or {}).items()))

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
    packs: int = 1  # how many of it make up the amount asked for
    obstacle: Obstacle | None = None
    objection: Notice | None = None
    shortlisted: bool = False  # the goal wants its whole card

    @property
    def find(self) -> Find:
        return Find(self.offer, self.region, self.confirmed, self.delisted, self.specs, self.doubt)

    @property
    def is_match(self) -> bool:
        return self.judgement.verdict == "match"

    @property
    def in_running(self) -> bool:
        return self.is_match and self.can_be_bought

    @property
    def is_unsure(self) -> bool:
        """It would be in the running if its question were answered with yes."""
        return self.judgement.question is not None and self.can_be_bought

    @property
    def is_unstated(self) -> bool:
        """It would be in the running if it were known to pass the filters."""
        return self.is_match and self.obstacle == "unstated" and self.offer.currency == "RUB"

    @property
    def can_be_bought(self) -> bool:
        return not self.obstacle and self.offer.currency == "RUB"

    @property
    def pays(self) -> Money | None:
        """What this shopper would pay; None where only a price that they cannot get is known."""
        return self.perk_price or self.offer.price

    @property
    def unit_price(self) -> Money | None:
        return money(self.pays / self.units) if self.pays and self.units else None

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


def unsure_under(entries: Iterable[Entry], best: Entry | None) -> list[Entry]:
    """The unsure offers that would beat `best`, likeliest first."""
    cheaper = (entry for entry in entries if entry.is_unsure and entry.score < (best.score if best else inf))
    return sorted(cheaper, key=lambda entry: (-entry.judgement.closeness, entry.score))


def worth_asking(unsure: list[Entry]) -> list[Entry]:
    """The few to ask about, in the same order. A repeated title gets a place only if one is left."""
    first_of = {entry.offer.title: place for place, entry in reversed(list(enumerate(unsure)))}
    places = sorted(range(len(unsure)), key=lambda place: first_of[unsure[place].offer.title] != place)
    return [unsure[place] for place in sorted(places[:MOST_UNSURE])]


def winner_of(ranked: list[Entry]) -> Entry | None:
    return ranked[0] if ranked and ranked[0].pays else None
