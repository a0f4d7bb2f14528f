"""What the shopper asked for, besides the product."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mcp_core import Offer
from mcp_core.models import Money

Perk = Literal["ozon_card", "yandex_pay", "wb_wallet", "citilink_club", "lamoda_club", "dns_online_payment"]
WantedCondition = Literal["new", "used", "any"]
RankBy = Literal["price", "unit_price"]

PERKS: dict[Perk, tuple[str, str]] = {  # -> source, price condition
    "ozon_card": ("ozon", "card"),
    "yandex_pay": ("yandex", "card"),
    "wb_wallet": ("wb", "wallet"),
    "citilink_club": ("citilink", "club"),
    "lamoda_club": ("lamoda", "club"),
    "dns_online_payment": ("dns", "online_payment"),
}


@dataclass(frozen=True)
class Wishes:
    query: str
    perks: Sequence[Perk] = ()
    price_min: float | None = None
    price_max: float | None = None
    min_rating: float | None = None
    min_reviews: int | None = None
    exclude: Sequence[str] = ()
    condition: WantedCondition | None = None  # None leaves it to the query, which means new unless it says used
    rank_by: RankBy = "price"

    def perk_price(self, offer: Offer) -> Money | None:
        """The conditional price, if this shopper meets its condition."""
        entitled = any(PERKS[perk] == (offer.source, offer.price_condition) for perk in self.perks)
        return offer.conditional_price if entitled else None

    def objection(self, offer: Offer) -> str | None:
        """Why a filter rules the offer out. An unknown rating does not pass for a good one."""
        pays = self.perk_price(offer) or offer.price
        if offer.currency == "RUB":
            if self.price_min and pays and pays < self.price_min:
                return "under price_min"
            if self.price_max and (pays or offer.conditional_price or 0) > self.price_max:
                return "over price_max"
        if self.min_rating and (offer.rating or 0) < self.min_rating:
            return f"rated {offer.rating}" if offer.rating else "no rating"
        if self.min_reviews and (offer.review_count or 0) < self.min_reviews:
            return f"{offer.review_count} reviews" if offer.review_count else "no reviews"
        about = _folded(f"{offer.brand or ''} {offer.title or ''}") if self.exclude else ""
        return next((f"has «{word}»" for word in self.exclude if _folded(word) in about), None)


def _folded(words: str) -> str:
    """With a leading space, so that a word matches from its start and its endings are free."""
    return " " + " ".join("".join(c if c.isalnum() else " " for c in words.casefold().replace("ё", "е")).split())
