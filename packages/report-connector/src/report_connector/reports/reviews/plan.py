"""Reads the reviews that a site gives, and counts them."""

import re
from collections.abc import Iterable
from datetime import date
from statistics import mean

from mcp_core import Notice, Review, Reviews, counted, notice
from mcp_core.notices import phrase
from report_connector.reports.columns import short
from report_connector.reports.reviews.phrases import Phrase, telling_phrases
from report_connector.reports.reviews.sheets import WORST_GOOD, method, sheets, stars_of
from report_connector.runs.plan import Findings, Plan
from report_connector.runs.reader import Reader
from report_connector.runs.walks import Walk, read_list

MOST_REVIEWS = 3000
FEWEST_TO_COMPARE = 5  # written reviews, of the bad and of the good
MOST_PHRASES, MOST_SAID = 30, 6
TOO_FEW = notice(
    "reviews.too_few",
    "Phrases are compared only when there are {fewest} bad and {fewest} good reviews with text.",
    fewest=FEWEST_TO_COMPARE,
)


class ReviewsPlan(Plan):
    kind = "reviews"
    shop: str
    product: str
    stars: list[int] | None
    since: date | None
    until: date | None

    async def study(self, reader: Reader) -> Findings:
        shop = reader.runtime.shops.named(self.shop)
        if shop.reviews is None:
            raise shop.lacks("product")
        walk = await read_list(reader, shop.reviews, MOST_REVIEWS, product=self.product)
        first, read = walk.required(), dict[str, Review](walk.by_id)
        counted_ones = self._in_period(read.values())
        if not walk.ended or (walk.total or 0) > len(read):
            reader.warn(_partial(walk))
        if self.stars and not walk.ended and not walk.failure and "stars" in shop.reviews.inputs.types:
            # These are only listed: counting them would tilt the stars.
            read |= (await read_list(reader, shop.reviews, MOST_REVIEWS, product=self.product, stars=self.stars)).by_id
        listed = [each for each in self._in_period(read.values()) if not self.stars or stars_of(each) in self.stars]

        rated = [(stars, review) for review in counted_ones if (stars := stars_of(review))]
        bad = _texts(review for stars, review in rated if stars < WORST_GOOD)
        good = _texts(review for stars, review in rated if stars >= WORST_GOOD)
        can_compare = min(len(bad), len(good)) >= FEWEST_TO_COMPARE
        complaints, praise = telling_phrases(bad, good, MOST_PHRASES) if can_compare else ([], [])
        return Findings(
            title=phrase("Reviews of {product}", product=self.product),
            subject=max(re.findall(r"\d+", self.product.partition("?")[0]), key=len, default=""),
            sheets=sheets(listed, counted_ones, complaints, praise),
            figures={
                "site_total": walk.total,
                "site_rating": first.rating,
                "read": len(read),
                "listed": len(listed),
                "bad": sum(stars < WORST_GOOD for stars, _ in rated),
                "good": sum(stars >= WORST_GOOD for stars, _ in rated),
                "mean_stars": round(mean(stars for stars, _ in rated), 2) if rated else None,
            },
            highlights=[
                notice("reviews.tally", "Reviews read: {read}. Listed: {listed}.", read=len(read), listed=len(listed)),
                *([] if can_compare else [TOO_FEW]),
                *map(_complaint, complaints[:MOST_SAID]),
                *map(_praise, praise[: MOST_SAID // 2]),
            ],
            method=method(),
            complete=walk.ended,
        )

    def _in_period(self, reviews: Iterable[Review]) -> list[Review]:
        """The newest first. One with no date belongs to no period."""
        since, until = str(self.since or date.min), str(self.until or date.max)
        kept = (each for each in reviews if not (self.since or self.until) or since <= (each.date or "")[:10] <= until)
        return sorted(kept, key=lambda review: review.date or "", reverse=True)


def _texts(reviews: Iterable[Review]) -> list[str]:
    return [text for review in reviews if (text := "; ".join(filter(None, (review.text, review.pros, review.cons))))]


def _partial(walk: Walk[Reviews]) -> Notice:
    dates = [review.date for review in walk.rows if review.date]
    said = counted(
        "reviews.partial",
        "The figures rest on the {count} review that was read, not on all of them.",
        "The figures rest on the {count} reviews that were read, not on all of them.",
        count=len(walk.by_id),
    )
    return said.then(
        notice("reviews.site_total", "The site counts {total}.", total=walk.total) if walk.total else None,
        notice("reviews.oldest", "The oldest one read is of {day}.", day=min(dates)) if dates else None,
    )


def _complaint(found: Phrase) -> Notice:
    return notice(
        "reviews.complaint",
        "«{text}» is in {share:.0%} of the bad reviews and {other:.0%} of the good ones.",
        text=short(found.text),
        share=found.share,
        other=found.other_share,
    )


def _praise(found: Phrase) -> Notice:
    return notice(
        "reviews.praise",
        "«{text}» is in {share:.0%} of the good reviews and {other:.0%} of the bad ones.",
        text=short(found.text),
        share=found.share,
        other=found.other_share,
    )
