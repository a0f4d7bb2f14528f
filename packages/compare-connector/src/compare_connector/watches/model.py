"""A watch, what was last learnt about it, and its events. Wish, State and Event are stored as JSON."""

from typing import Literal

from pydantic import Field, computed_field

from compare_connector.comparison.cautions import FROM_ABROAD, UNCONFIRMED, mixed_regions, shortfall
from compare_connector.comparison.filters import Filters, WantedCondition
from mcp_core import Result
from mcp_core.cities import other_region
from mcp_core.models import Currency, Money, PriceCondition
from mcp_core.notices import Notice, Warnings, counted, notice, quoted, sentences

Status = Literal["on_sale", "sold_out", "no_offers", "unsure", "no_price", "not_checked"]
Reason = Literal["target_price", "drop_percent", "restock"]


class Stored(Result):
    def stored(self) -> str:
        """Without the computed fields, which are the sentences."""
        return self.model_dump_json(exclude_none=True, round_trip=True)


class Wish(Stored):
    """The city and the perks are fixed here, since a scheduler's environment is not the assistant's."""

    product: str
    target_price: Money | None = None
    drop_percent: int | float | None = None
    restock: bool | None = None
    sources: list[str] | None = None
    city: str | None = None
    perks: list[str] | None = None
    price_min: Money | None = None
    price_max: Money | None = None
    min_rating: float | None = None
    min_reviews: int | None = None
    max_delivery_days: int | None = None
    min_seller_rating: float | None = None
    exclude: list[str] | None = None
    condition: WantedCondition | None = None

    @property
    def filters(self) -> Filters:
        return Filters(**self.model_dump(include=set(Filters.__dataclass_fields__)))


class Seen(Result):
    source: str
    title: str | None = None
    url: str | None = None
    price: Money | None = None  # what this shopper pays for one, with any stated duty
    price_condition: PriceCondition | None = None  # set when that takes one of their perks
    customs_duty: Money | None = None  # the part of `price` that is duty
    min_order: int | None = None
    cross_border: bool | None = None  # with no duty stated
    unconfirmed: bool | None = None  # the price is a search row's
    currency: Currency = "RUB"
    region: str | None = None
    instead_of: str | None = None  # the city that was asked for, when `region` is another

    @computed_field  # type: ignore[prop-decorator]
    @property
    def note(self) -> Notice | None:
        """Why it may cost more."""
        abroad, unread = FROM_ABROAD if self.cross_border else None, UNCONFIRMED if self.unconfirmed else None
        return sentences([abroad, unread, other_region(self.region, self.instead_of)])

    @property
    def place(self) -> str:
        return place_of(self.source, self.region)


class Event(Stored):
    watch: int
    product: str
    reasons: list[Reason]
    at: str
    offer: Seen
    baseline: Money | None = None


class Problem(Result):
    """Why the last check may have missed something."""

    code: str | None = None  # of the error that ended it, with its `reason`
    reason: str | None = None
    silent: list[str] = Field(default_factory=list)
    partial: list[str] = Field(default_factory=list)
    regions: dict[str, list[str]] = Field(default_factory=dict)
    unsure: list[str] = Field(default_factory=list)  # links of the unsure offers that would be the cheapest
    unstated: list[str] = Field(default_factory=list)  # and of those that do not state what a filter asks about
    text: str | None = None  # as format 1 stored it, until the next check

    @property
    def notice(self) -> Notice | None:
        if self.code:
            return notice("watch.failed", "The last check failed ({cause}).", cause=self.reason or self.code)
        if self.text:
            return quoted(self.text)
        unsure = counted(
            "watch.unsure",
            "An offer that may be this product is not counted: {links}",
            "Offers that may be this product are not counted: {links}",
            count=len(self.unsure),
            links=self.unsure,
        )
        unstated = notice(
            "watch.unstated",
            "Not counted, since the delivery time or the seller's rating is not stated: {links}",
            links=self.unstated,
        )
        gaps, regions = shortfall(self.silent, self.partial), mixed_regions(self.regions)
        return sentences([gaps, regions, unsure if self.unsure else None, unstated if self.unstated else None])


class State(Stored):
    status: Status = "not_checked"
    problem: Problem | None = None
    checked_at: str | None = None  # the last time that the site answered
    offer: Seen | None = None  # as of `checked_at`
    baseline: Money | None = None  # what a drop is measured from
    last_event: str | None = None
    met: list[Reason] = Field(default_factory=list)  # reported, and still true
    stock: dict[str, bool] = Field(default_factory=dict)  # source -> whether it had the product when last heard
    unsure: dict[str, list[str]] = Field(default_factory=dict)  # source not yet in `stock` -> its unsure offers
    heard: list[str] = Field(default_factory=list)  # the places that have ever answered


class Watch(Wish):
    id: int
    status: Status
    problem: Notice | None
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
    known = {name: getattr(state, name) for name in ("status", "checked_at", "offer", "baseline", "last_event")}
    elsewhere = other_region(state.offer.region, state.offer.instead_of) if state.offer else None
    problem = sentences([state.problem.notice if state.problem else None, elsewhere])
    return Watch(id=number, problem=problem, **wish.model_dump(), **known)
