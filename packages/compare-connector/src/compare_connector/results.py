"""What a comparison returns."""

from typing import Any, Literal

from pydantic import SerializerFunctionWrapHandler, model_serializer

from compare_connector.matching import Verdict
from mcp_core import Offer, Result
from mcp_core.models import Currency, Money, PriceCondition
from mcp_core.notices import Warnings

Unit = Literal["kg", "l", "piece"]
Obstacle = Literal["sold_out", "unpriced", "filtered", "no_quantity"]  # why a match cannot win
PriceLevel = Literal["lowest", "low", "usual", "high", "too_little_data", "no_price_today"]


class Compared(Offer):
    verdict: Verdict
    reason: str | None = None
    variant: str | None = None
    my_price: Money | None = None  # the conditional price, where the shopper has its perk
    unit_price: Money | None = None
    unit: Unit | None = None
    colour: str | None = None
    image: str | None = None


class Mention(Result):
    """An offer in brief."""

    source: str
    title: str | None
    url: str | None
    price: Money | None
    conditional_price: Money | None
    price_condition: PriceCondition | None
    currency: Currency | None  # left out for roubles
    variant: str | None = None
    reason: str | None = None


class Excluded(Result):
    verdict: Verdict | Obstacle
    count: int
    example: Mention | None = None
    items: list[Mention] | None = None


class Outcome(Result):
    source: str
    ok: bool
    cut_short: bool | None = None  # it answered, then ran out of time or refused
    found: int | None = None
    matches: int | None = None
    region: str | None = None
    warnings: Warnings | None = None  # those that are not among the comparison's own
    error: dict[str, Any] | None = None


class Standing(Result):
    """How today's ordinary price stands among the earlier ones."""

    verdict: PriceLevel
    lowest: Money | None = None
    usual: Money | None = None
    highest: Money | None = None
    since: str | None = None
    old_price_seen: bool | None = None  # whether the struck-out price was charged in that time


class Judged(Result):
    cheapest: Compared | None
    items: list[Compared]

    @model_serializer(mode="wrap")
    def _say_when_nothing_matches(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Other null fields are left out, but this one is the answer."""
        return {"cheapest": None, **dump(self)}


class Comparison(Judged):
    query: str
    complete: bool
    warnings: Warnings
    matches: int
    history: Standing | None = None  # of `cheapest`, when enough is known
    best_conditional: Mention | None = None  # cheaper than the winner, for those who have that card or wallet
    by_variant: list[Mention] | None = None
    nearest: list[Mention] | None = None  # when nothing matches
    other_currency: list[Mention] | None = None
    linked: Mention | None = None  # the product whose link was the query
    saving: Money | None = None  # against `linked`
    excluded: list[Excluded]
    sources: list[Outcome]
    sample_data: bool | None = None

    def unheard(self) -> list[str]:
        """The sources that may hold a better offer: they failed, or gave only a conditional price that is lower."""
        best = self.cheapest and (self.cheapest.my_price or self.cheapest.price)
        unread: list[Compared | Mention] = [item for item in self.items if not (item.price or item.my_price)]
        if self.best_conditional and not self.best_conditional.price:  # `items` may be cut before it
            unread.append(self.best_conditional)
        lower = {item.source for item in unread if not best or (item.conditional_price or 0) < best}
        return [each.source for each in self.sources if not each.ok or each.cut_short or each.source in lower]
