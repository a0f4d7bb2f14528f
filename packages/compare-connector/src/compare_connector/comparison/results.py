"""What a comparison returns."""

from typing import Any, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from compare_connector.comparison.entries import Entry, Obstacle, Unit
from compare_connector.history.levels import Standing
from compare_connector.matching import Verdict
from mcp_core import Notice, Offer, Result, RynokError
from mcp_core.models import Currency, Money, PriceCondition
from mcp_core.notices import Warnings

LONGEST_MENTION = 100


def shortened(title: str, length: int) -> str:
    """The middle goes, since a title often ends in the colour or the size."""
    tail = length // 4
    return title if len(title) <= length else f"{title[: length - tail - 1]}…{title[-tail:]}"


class Compared(Offer):
    verdict: Verdict
    reason: Notice | None = None
    question: Notice | None = None  # set when it can be neither confirmed nor ruled out
    variant: Notice | None = None
    my_price: Money | None = None  # the conditional price, where the shopper has its perk
    unit_price: Money | None = None
    unit: Unit | None = None
    colour: str | None = None
    image: str | None = None
    region: str | None = None

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(
            **{name: getattr(entry.offer, name) for name in Offer.model_fields},
            verdict=entry.judgement.verdict,
            reason=entry.judgement.explanation,
            question=entry.judgement.question,
            variant=entry.judgement.label,
            my_price=entry.perk_price,
            unit_price=entry.unit_price,
            unit=entry.unit if entry.pays else None,
            region=entry.region,
        )


class Alternative(Compared):
    extra_cost: Money | None = None  # over the winner, in what is ranked; None while its ordinary price is unknown
    basis: Notice | None = None  # what the choice rests on, where that is thin


class Mention(Result):
    """An offer in brief."""

    source: str
    title: str | None
    url: str | None
    price: Money | None
    conditional_price: Money | None
    price_condition: PriceCondition | None
    currency: Currency | None  # left out for roubles
    my_price: Money | None = None
    unit_price: Money | None = None
    unit: Unit | None = None
    region: str | None = None
    variant: Notice | None = None
    reason: Notice | None = None
    question: Notice | None = None
    colour: str | None = Field(default=None, exclude=True)  # these two are for the view
    image: str | None = Field(default=None, exclude=True)

    @classmethod
    def of(cls, entry: Entry) -> Self:
        offer = entry.offer
        question = entry.judgement.question if entry.is_unsure else None
        return cls(
            source=offer.source,
            title=shortened(offer.title or "", LONGEST_MENTION),
            url=offer.url,
            price=offer.price,
            conditional_price=offer.conditional_price,
            price_condition=offer.price_condition,
            currency=None if offer.currency == "RUB" else offer.currency,
            my_price=entry.perk_price,
            unit_price=entry.unit_price,
            unit=entry.unit if entry.pays else None,
            region=entry.region,
            variant=entry.judgement.label if entry.is_match else None,
            reason=entry.objection if entry.is_match or question else entry.judgement.explanation,
            question=question,
            colour=offer.colour,
            image=offer.image,
        )


class Excluded(Result):
    verdict: Verdict | Obstacle
    count: int
    example: Mention | None = None
    items: list[Mention] | None = None


class Outcome(Result):
    source: str
    ok: bool
    cut_short: bool | None = None  # it answered, then ran out of time or refused
    partial: bool | None = None  # cut short, or with a page or a card unread that may hold a better offer
    found: int | None = None
    matches: int | None = None
    region: str | None = None
    warnings: Warnings | None = None  # those that are not among the comparison's own
    error: RynokError | None = None


class Judged(Result):
    cheapest: Compared | None
    unsure: list[Compared]  # would beat `cheapest`, but can be neither confirmed nor ruled out
    items: list[Compared]

    @model_serializer(mode="wrap")
    def _say_when_nothing_matches(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Other null fields are left out, but this one is the answer."""
        return {"cheapest": None, **dump(self)}


class Comparison(Judged):
    query: str
    complete: bool
    warnings: Warnings
    winner_warnings: list[Notice] = Field(exclude=True)  # those of `warnings` that belong beside the winner's price
    why_none: list[Notice] | None = None  # when there is no winner: the causes, and what to try
    rank_by: Literal["unit_price"] | None = None
    matches: int
    fastest: Alternative | None = None
    safest: Alternative | None = None
    unstated: list[Mention] | None = None  # would beat the winner, but do not state what a filter asks about
    history: Standing | None = None  # of `cheapest`, when enough is known
    best_conditional: Mention | None = None  # cheaper than the winner, for those who have that card or wallet
    by_variant: list[Mention] | None = None
    nearest: list[Mention] | None = None  # when nothing matches
    other_currency: list[Mention] | None = None
    linked: Mention | None = None  # the product whose link was the query
    saving: Money | None = None  # against `linked`
    excluded: list[Excluded]
    sources: list[Outcome]
    regions_differ: bool | None = None
    read_at: str
    sample_data: bool | None = None
