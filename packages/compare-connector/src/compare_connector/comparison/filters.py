"""What the shopper asks for besides the product. Comparisons, baskets and watches take the same arguments."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field

from compare_connector.shops import mounted_perks
from compare_connector.source import is_installed_perk, settings_of
from mcp_core import Notice, Offer, Shop, counted, notice
from mcp_core.arguments import PriceMax, PriceMin, Words, phrase_list, require_ordered_range
from mcp_core.errors import not_among
from mcp_core.inputs import Choices
from mcp_core.models import Money
from mcp_core.runtime import Runtime

TOO_CHEAP = notice("filter.cheap", "under your lowest price")
TOO_DEAR = notice("filter.dear", "over your highest price")

WantedCondition = Literal["new", "used", "any"]
Commas = BeforeValidator(phrase_list)
Word = Annotated[str, Field(max_length=60), Words]
Sources = Annotated[
    list[str] | None, Field(description="Such as wb, ozon. avito and taobao join only when named"), Commas
]
Perks = Annotated[
    list[str] | None, Field(description="What the user has; lets those prices rank"), Commas, Choices(mounted_perks)
]


@dataclass(frozen=True)
class Filters:
    perks: Perks = None
    price_min: PriceMin = None
    price_max: PriceMax = None
    min_rating: Annotated[float | None, Field(ge=0, le=5)] = None
    min_reviews: Annotated[int | None, Field(ge=0)] = None
    max_delivery_days: Annotated[int | None, Field(ge=0)] = None
    min_seller_rating: Annotated[float | None, Field(ge=0, le=5)] = None
    exclude: Annotated[list[Word] | None, Field(description="Words that rule a title out", max_length=30), Commas] = (
        None
    )
    condition: WantedCondition | None = None  # None leaves it to the query, which means new unless it says used

    def checked(self, runtime: Runtime) -> Self:
        """With the user's usual perks, if none were given."""
        require_ordered_range(self.price_min, self.price_max)
        perks = settings_of(runtime).perks if self.perks is None else [perk.lower() for perk in self.perks]
        known = mounted_perks(runtime)
        if not all(perk in known or is_installed_perk(perk) for perk in perks):
            raise not_among("perks", known)
        return replace(self, perks=list(dict.fromkeys(perks)))

    def within(self, lowest: float | None, highest: float | None) -> Self:
        """With the budget that a query's words state, as far as the arguments leave room for it."""
        if self.price_min or (lowest and self.price_max and lowest > self.price_max):
            lowest = self.price_min
        if self.price_max or (highest and self.price_min and highest < self.price_min):
            highest = self.price_max
        return replace(self, price_min=lowest, price_max=highest)

    def perk_price(self, offer: Offer, shop: Shop | None) -> Money | None:
        """The conditional price, if this shopper meets its condition."""
        met = [shop.perks[perk] for perk in self.perks or () if shop and perk in shop.perks]
        return offer.conditional_price if offer.price_condition in met else None

    def objection(self, offer: Offer, pays: Money | None) -> Notice | None:
        return next(self.objections(offer, pays), None)

    def objections(self, offer: Offer, pays: Money | None) -> Iterator[Notice]:
        """Why the filters rule the offer out. An unknown rating does not pass for a good one."""
        if offer.currency == "RUB":
            if self.price_min and pays and pays < self.price_min:
                yield TOO_CHEAP
            if self.price_max and (pays or offer.conditional_price or 0) > self.price_max:
                yield TOO_DEAR
        if why := self.objection_to_reviews(offer.rating, offer.review_count):
            yield why
        if self.max_delivery_days is not None and (days := offer.delivery_days or 0) > self.max_delivery_days:
            yield counted("filter.slow", "arrives in {count} day", "arrives in {count} days", count=days)
        if self.min_seller_rating and offer.seller_rating and offer.seller_rating < self.min_seller_rating:
            yield notice("filter.seller", "the seller is rated {rating}", rating=offer.seller_rating)
        about = _folded(f"{offer.brand or ''} {offer.title or ''}") if self.exclude else ""
        if word := next((word for word in self.exclude or () if _folded(word) in about), None):
            yield notice("filter.word", "has «{word}»", word=word)

    def objection_to_reviews(self, rating: float | None, reviews: int | None) -> Notice | None:
        if self.min_rating and not rating:
            return notice("filter.unrated", "no rating")
        if self.min_rating and (rating or 0) < self.min_rating:
            return notice("filter.rating", "rated {rating}", rating=rating)
        if self.min_reviews and not reviews:
            return notice("filter.unreviewed", "no reviews")
        if self.min_reviews and reviews and reviews < self.min_reviews:
            return counted("filter.reviews", "{count} review", "{count} reviews", count=reviews)
        return None

    def doubt(self, offer: Offer) -> Notice | None:
        """What a filter asks about and the offer does not state. Many shops never do, so it is no fault."""
        if self.min_seller_rating and not offer.seller_rating:
            return notice("filter.no_seller_rating", "the seller's rating is not stated")
        if self.max_delivery_days is not None and offer.delivery_days is None:
            return notice("filter.no_delivery", "the delivery time is not stated")
        return None


def _folded(words: str) -> str:
    """With a leading space, so that a word matches from its start and its endings are free."""
    return " " + " ".join("".join(c if c.isalnum() else " " for c in words.casefold().replace("ё", "е")).split())
