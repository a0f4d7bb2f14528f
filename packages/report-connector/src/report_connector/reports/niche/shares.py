"""A niche's rows, divided by price, by brand or by seller."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise
from statistics import mean, median
from typing import NamedTuple

from mcp_core.models import Money
from mcp_core.notices import phrase
from report_connector.reports.leaders import by_reviews
from report_connector.runs.rows import Row

BANDS = 8  # or about so many
MANY = 100  # reviews


class Share(NamedTuple):
    name: str | None  # None for the rows that name no brand, or no seller
    rows: int
    of_rows: float
    reviews: int | None
    of_reviews: float | None
    median_price: Money | None
    rating: float | None


class Niche:
    def __init__(self, offers: list[Row]) -> None:
        self.offers = offers
        # One kind of price throughout: the ordinary one, unless the list mostly lacks it.
        ordinary, conditional = sum(bool(o.price) for o in offers), sum(bool(o.conditional_price) for o in offers)
        self.has_card_prices = conditional > 2 * ordinary
        self.currency = next((offer.currency for offer in offers if offer.currency != "RUB"), None)
        self.prices = sorted(self._prices(offers))
        self.leaders = by_reviews(offers)
        self._reviews = {offer.id: offer.review_count or 0 for offer in self.leaders}
        self._all_reviews = sum(self._reviews.values())
        self.bands = self._bands()
        self.brands, self.sellers = self._by(lambda offer: offer.brand), self._by(lambda offer: offer.seller)

    @property
    def may_share_reviews(self) -> bool:
        """Where a site does not mark the variants that share reviews, equal large counts betray them."""
        counts = [
            (row.review_count, row.rating) for row in self.leaders if not row.pool and self._reviews[row.id] >= MANY
        ]
        return len(set(counts)) < len(counts)

    def price_of(self, offer: Row) -> Money | None:
        return (self.has_card_prices and offer.conditional_price) or offer.price

    def _by(self, name_of: Callable[[Row], str | None]) -> list[Share]:
        """The most reviewed first, and the unnamed last. Letter case does not make another name."""
        groups: defaultdict[str, list[Row]] = defaultdict(list)
        for offer in self.offers:
            groups[(name_of(offer) or "").casefold()].append(offer)
        shares = (self._share(name_of(group[0]), group) for group in groups.values())
        return sorted(shares, key=lambda share: (not share.name, -(share.reviews or 0), -share.rows))

    def _bands(self) -> list[Share]:
        edges = _edges(self.prices) if self.prices else []
        groups: list[list[Row]] = [[] for _ in range(len(edges) + 1)]
        for offer in self.offers:
            if price := self.price_of(offer):
                groups[bisect_right(edges, price)].append(offer)
        bounds = zip(pairwise([None, *edges, None]), groups, strict=True)
        return [self._share(_band(low, high), group) for (low, high), group in bounds if group or (low and high)]

    def _share(self, name: str | None, offers: list[Row]) -> Share:
        counts = [self._reviews.get(offer.id, 0) for offer in offers if offer.review_count is not None]
        prices, ratings = self._prices(offers), [offer.rating for offer in offers if offer.rating]
        reviews = sum(counts) if counts or not offers else None
        return Share(
            name,
            len(offers),
            round(len(offers) / len(self.offers), 4),
            reviews,
            round(reviews / self._all_reviews, 4) if reviews is not None and self._all_reviews else None,
            round(median(prices)) if prices else None,
            round(mean(ratings), 2) if ratings else None,
        )

    def _prices(self, offers: Iterable[Row]) -> list[Money]:
        return list(filter(None, map(self.price_of, offers)))


def _edges(prices: list[Money]) -> list[int]:
    """Round and evenly spaced. The cheapest and the dearest twentieth do not stretch them."""
    low, high = prices[len(prices) // 20], prices[-1 - len(prices) // 20]
    wanted = max((high - low) / BANDS, 1)
    unit = 10 ** math.floor(math.log10(wanted))
    step = min((unit * factor for factor in (1, 2, 5, 10)), key=lambda step: abs(math.log(step / wanted)))
    return list(range((int(low // step) + 1) * step, int(high // step + (low == high)) * step + 1, step))


def _band(low: int | None, high: int | None) -> str:
    if low and high:
        return f"{_spaced(low)} – {_spaced(high)}"
    if low:
        return phrase("{price} and more", price=_spaced(low))
    return phrase("under {price}", price=_spaced(high)) if high else phrase("any price")


def _spaced(price: int) -> str:
    return f"{price:,}".replace(",", "\u00a0")
