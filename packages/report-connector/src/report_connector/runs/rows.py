"""A list's row, with only what reports show. An `Offer` is several times larger, and a list may have 30,000."""

from typing import NamedTuple, Self

from mcp_core import Offer
from mcp_core.models import Money


class Row(NamedTuple):
    id: str
    title: str | None
    url: str | None
    brand: str | None
    seller: str | None
    price: Money | None
    conditional_price: Money | None
    old_price: Money | None
    currency: str
    in_stock: bool | None
    rating: float | None
    review_count: int | None
    delivery_days: int | None
    delivery_fee: Money | None
    sponsored: bool | None
    pool: str | None  # shared by the rows whose reviews the site keeps together

    @classmethod
    def of(cls, offer: Offer) -> Self:
        return cls._make([*(getattr(offer, name) for name in cls._fields[:-1]), offer.identity.pool])
