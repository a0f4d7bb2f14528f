"""The matches that a shopper may prefer to the cheapest: the one that comes first, and the one from the best seller."""

from collections.abc import Sequence
from math import inf

from compare_connector.comparison.entries import Entry

SOUND_SELLER = 4.7  # the least rating that is worth paying more for


def fastest(ranked: Sequence[Entry], winner: Entry) -> Entry | None:
    """Of equally fast ones, the cheapest."""

    def days(entry: Entry) -> float:
        return inf if entry.offer.delivery_days is None else entry.offer.delivery_days

    best = min(ranked, key=days)
    return best if days(best) < days(winner) else None


def safest(ranked: Sequence[Entry], winner: Entry) -> Entry | None:
    """By the seller's rating, then the site's badge for genuine goods.

    A new seller's 5.0 may rest on one order, so the offer must have been rated too. A shop that rates none of its
    sellers, such as a chain that sells its own stock, cannot be called less safe.
    """

    def trust(entry: Entry) -> tuple[float, bool]:
        return entry.offer.seller_rating or 0, bool(entry.offer.original)

    if not any(entry.offer.seller_rating for entry in ranked if entry.offer.source == winner.offer.source):
        return None
    sound = (entry for entry in ranked if entry.offer.rating and (entry.offer.seller_rating or 0) >= SOUND_SELLER)
    best = max(sound, key=trust, default=winner)
    return best if trust(best) > trust(winner) else None
