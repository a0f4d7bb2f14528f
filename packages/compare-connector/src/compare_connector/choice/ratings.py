"""One rating for a model, from the reviews of all its listings."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean

from compare_connector.choice.grouping import Member

# Each model starts with this many reviews of a rating that is poor by the marketplaces' standards.
PRIOR_RATING, PRIOR_REVIEWS = 4.0, 25
SAME_COUNT = 0.95  # a row and a card may differ a little, and some sites round: "2.9k"


@dataclass(frozen=True)
class Rating:
    stars: float | None = None
    reviews: int | None = None
    score: float | None = None
    is_shared: bool = False  # some of its reviews are also shown for another model


def ratings(models: Sequence[Sequence[Member]]) -> list[Rating]:
    owners = Counter(pool for members in models for pool in {member.pool for member in members})
    return [_rating(members, owners) for members in models]


def _rating(members: Sequence[Member], owners: Counter[Hashable]) -> Rating:
    """A pool that several models show is divided among them. A rating with no count weighs as one review."""
    rated = [member for member in members if member.offer.rating]
    pools = _one_of_each_pool([member for member in rated if member.offer.review_count]) or rated[:1]
    if not pools:
        return Rating()
    counts = [member.offer.review_count or 1 for member in pools]
    weights = [count / owners[member.pool] for member, count in zip(pools, counts, strict=True)]
    stars = [member.offer.rating or 0 for member in pools]
    return Rating(
        round(fmean(stars, counts), 2),
        sum(member.offer.review_count or 0 for member in pools) or None,
        fmean([PRIOR_RATING, *stars], [PRIOR_REVIEWS, *weights]),
        is_shared=any(owners[member.pool] > 1 for member in pools),
    )


def _one_of_each_pool(members: Sequence[Member]) -> list[Member]:
    """The colours and the sellers of one card show the same reviews."""
    kept: list[Member] = []
    for member in sorted(members, key=lambda each: -(each.offer.review_count or 0)):
        if not any(_is_within(member, larger) for larger in kept):
            kept.append(member)
    return kept


def _is_within(member: Member, larger: Member) -> bool:
    is_as_large = (member.offer.review_count or 0) >= SAME_COUNT * (larger.offer.review_count or 0)
    return member.pool == larger.pool or (member.offer.source == larger.offer.source and is_as_large)
