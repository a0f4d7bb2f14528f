"""Reviews, which span a product's variants."""

from typing import Any

from mcp_core import FIRST_HIT, Fetch, Page, Probe, Review, ReviewOptions, Reviews
from mcp_core.arguments import Product
from mcp_core.notices import phrase
from mcp_core.parsing import count, dig, iso_date, joined, rating, rows, text
from yandex_connector.card import unreadable
from yandex_connector.links import product_of
from yandex_connector.page_data import PageData, open_page
from yandex_connector.site import SOURCE, no_product, url_of

PAGE_SIZE = 10
REVIEW_PATHS = ("reviewV2.*.rating", "aggregateRating.reviewCount")


@SOURCE.operation(probe=Probe({"product": FIRST_HIT, "limit": 5}, REVIEW_PATHS))
async def reviews(fetch: Fetch, product: Product, options: ReviewOptions) -> Reviews:
    """Reviews of a Yandex Market product and its variants, most useful first, up to 30 a call: see each `variant`.
    `total` counts written ones."""
    osku, _ = await product_of(fetch, product)

    async def read(number: int) -> Page[Review]:
        page = await open_page(fetch, f"{url_of(osku)}/reviews", {"page": number}, missing=no_product(osku))
        return _read_page(page, number, osku)

    return await options.reviews(fetch, read, first=1)


def _read_page(page: PageData, number: int, asked: str) -> Page[Review]:
    listed = page.linked("Product")
    total, dated = count(dig(listed, "aggregateRating.reviewCount")), rows(listed, "review")
    rated = {key: row for key, row in page.collection("reviewV2").items() if rating(dig(row, "rating"))}
    if not rated and (not listed or (number == 1 and (total or dated))):
        raise unreadable(page, *REVIEW_PATHS)
    found = [_review(key, row, _date(row, place, dated), asked) for place, (key, row) in enumerate(rated.items())]
    more = found and (total > number * PAGE_SIZE if total else len(found) >= PAGE_SIZE)
    parts = rows(page.collection("reviews"), "distribution.parts")
    stars = {
        star: n for row in parts if (star := text(row.get("value"))) and (n := count(row.get("number"))) is not None
    }
    extra = {"rating": rating(dig(listed, "aggregateRating.ratingValue")), "stars": stars or None}
    return Page(found, number + 1 if more else None, total, extra=extra)


def _review(key: str, row: dict[str, Any], date: str | None, asked: str) -> Review:
    osku = text(dig(row, "analyticsData.oskuId"))
    traits = (trait.get("value") for trait in rows(row, "liteOffer.jumpTableParams"))
    return Review(
        id=key,
        rating=rating(row["rating"]),
        text=text(row.get("comment")),
        pros=text(row.get("pro")),
        cons=text(row.get("contra")),
        date=date,
        variant=joined(osku and phrase("product {number}", number=osku), *traits, by=", "),
        this_variant=osku == asked if osku else None,
    )


def _date(row: dict[str, Any], place: int, dated: list[dict[str, Any]]) -> str | None:
    """A review's own date has no year. JSON-LD has it, in the same order as a rule, but without ids."""
    body = joined(row.get("pro"), row.get("contra"), row.get("comment"))
    same_text = [twin for twin in dated if body and text(twin.get("reviewBody")) == body]
    label = next((text(part.get("content")) for part in rows(row, "descriptor") if part.get("type") == "text"), None)
    day = count((label or "").partition(" ")[0].lstrip("0"))
    dates = (iso_date(twin.get("datePublished")) for twin in same_text or dated[place : place + 1])
    return next((date for date in dates if date and (int(date[-2:]) == day if day else same_text)), None)
