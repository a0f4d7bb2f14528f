"""The matches that a shopper may prefer to the cheapest: the one that comes first, and the one from the best seller."""

from collections.abc import Sequence
from math import inf

from compare_connector.comparison.entries import Entry
from mcp_core import notice

SOUND_SELLER = 4.7  # the least rating that is worth paying more for
FEWEST_REVIEWS = 5
BY_RATING_ALONE = notice("safest.basis", "It is chosen by the seller's rating, which may rest on few orders.")


def fastest(ranked: Sequence[Entry], winner: Entry) -> Entry | None:
    """Of equally fast ones, the cheapest."""

    def days(entry: Entry) -> float:
        return inf if entry.offer.delivery_days is None else entry.offer.delivery_days

    best = min(ranked, key=days)
    return best if days(best) < days(winner) else None


def safest(ranked: Sequence[Entry], winner: Entry) -> Entry | None:
    """By the seller's rating, then the site's badge for genuine goods.

    A new seller's 5.0 may rest on one order, so the offer must have some reviews too. A shop that rates none of its
    sellers, such as a chain that sells its own stock, cannot be called less safe.
    """

    def trust(entry: Entry) -> tuple[float, bool]:
        return entry.offer.seller_rating or 0, bool(entry.offer.original)

    if not any(entry.offer.seller_rating for entry in ranked if entry.offer.source == winner.offer.source):
        return None
    best = max(filter(_is_sound, ranked), key=trust, default=winner)
    return best if trust(best) > trust(winner) else None


def _is_sound(entry: Entry) -> bool:
    offer = entry.offer
    is_tried = bool(offer.rating) and (offer.review_count is None or offer.review_count >= FEWEST_REVIEWS)
    return is_tried and (offer.seller_rating or 0) >= SOUND_SELLER
