"""A watch, what was last learnt about it, and its events. Wish, State and Event are stored as JSON."""

from typing import Literal

from pydantic import Field

from compare_connector.wishes import Perk
from mcp_core import Result
from mcp_core.models import Currency, Money, PriceCondition
from mcp_core.notices import Warnings

Status = Literal["on_sale", "sold_out", "no_offers", "no_price", "not_checked"]
Reason = Literal["target_price", "drop_percent", "restock"]


class Wish(Result):
    """The city and the perks are fixed here, since a scheduler's environment is not the assistant's."""

    product: str
    target_price: Money | None = None
    drop_percent: int | float | None = None
    restock: bool | None = None
    sources: list[str] | None = None
    city: str | None = None
    perks: list[Perk] | None = None


class Seen(Result):
    source: str
    title: str | None = None
    url: str | None = None
    price: Money | None = None  # what this shopper pays for one, with any stated duty
    price_condition: PriceCondition | None = None  # set when that takes one of their perks
    customs_duty: Money | None = None  # the part of `price` that is duty
    min_order: int | None = None
    note: str | None = None  # why it may cost more
    currency: Currency = "RUB"
    region: str | None = None

    @property
    def place(self) -> str:
        return place_of(self.source, self.region)


class Event(Result):
    watch: int
    product: str
    reasons: list[Reason]
    at: str
    offer: Seen
    baseline: Money | None = None


class State(Result):
    status: Status = "not_checked"
    problem: str | None = None
    checked_at: str | None = None  # the last time that the site answered
    offer: Seen | None = None  # as of `checked_at`
    baseline: Money | None = None  # what a drop is measured from
    last_event: str | None = None
    met: list[Reason] = Field(default_factory=list)  # reported, and still true
    awaited: bool = False  # it was missing, so its return is a restock
    heard: list[str] = Field(default_factory=list)  # the places that have ever answered


class Watch(Wish):
    id: int
    status: Status
    problem: str | None
    checked_at: str | None
    offer: Seen | None
    baseline: Money | None
    last_event: str | None


class Watches(Result):
    events: list[Event] | None = None
    items: list[Watch]
    remaining: int | None = None  # watches that this call had no time for
    undelivered: int | None = None  # events whose notification will be tried again
    warnings: Warnings = Field(default_factory=list)


def place_of(source: str, region: str | None) -> str:
    return f"{source}/{region or ''}"


def shown(number: int, wish: Wish, state: State) -> Watch:
    return Watch(id=number, **wish.model_dump(), **state.model_dump(include=set(Watch.model_fields)))
