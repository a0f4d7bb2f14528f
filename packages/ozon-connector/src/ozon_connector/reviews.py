"""Reviews, which belong to a whole variant line."""

import re
from datetime import timezone
from typing import Any, Literal

from mcp_core import FIRST_HIT, Fetch, Page, Probe, Review, ReviewOptions, Reviews, bad_request, not_found, notice
from mcp_core.arguments import Product
from mcp_core.parsing import Shape, count, dig, iso_date, joined, rating, rows, text
from ozon_connector.site import SOURCE, no_product, sku_of
from ozon_connector.widgets import WidgetPage, open_page

SORTS = {"best": "score_desc", "worst": "score_asc"}
LOW_SCORE = 3
UNSORTED = notice("ozon.unsorted", "The site did not apply this sort.")


class Row(Shape):
    uuid: str
    content: dict[str, Any]
    item_id: Any = None
    published_at: Any = None


class ReviewList(Shape):
    reviews: list[Row]
    paging: Any = None
    products: Any = None
    sortings: Any = None


@SOURCE.operation(probe=Probe({"product": FIRST_HIT, "limit": 5}, ("reviews[].uuid", "reviews[].content.score")))
async def reviews(
    fetch: Fetch, product: Product, options: ReviewOptions, sort: Literal["default", "best", "worst"] = "default"
) -> Reviews:
    """Reviews of an Ozon product's whole variant line, which may mix models: see each `variant`."""
    sku = await sku_of(fetch, product)
    # The site has no known filter, and low scores are so rare that its usual order would hide them.
    order = (
        SORTS["worst"] if sort == "default" and options.stars and max(options.stars) <= LOW_SCORE else SORTS.get(sort)
    )

    async def read(query: str) -> Page[Review]:
        if not re.fullmatch(r"(?:\?[\w=&%+.-]*)?", query):
            raise bad_request("cursor", notice("ozon.bad_cursor", "It does not name a page of reviews."))
        params = None if query else {"sort": order}
        page = await open_page(fetch, f"/product/{sku}/reviews/{query}", params, missing=no_product(sku))
        return _read_page(page, sku, SORTS.get(sort))

    return await options.reviews(fetch, read, first="")


def _read_page(page: WidgetPage, sku: str, wanted_order: str | None) -> Page[Review]:
    score, widget = page.widget("webReviewProductScore"), page.widget("webListReviews")
    if not widget.get("reviews") and count(dig(widget, "paging.total") or score.get("reviewsCount")) == 0:
        return Page([], total=0)
    if not widget and page.states("webOutOfStock"):
        raise not_found(notice("ozon.no_reviews", "Ozon shows no reviews of this product, which is not on sale."))
    if not widget:
        raise page.unreadable("reviews")
    listed = ReviewList.read(widget)
    order = next((row for row in rows(listed.sortings) if row.get("active")), {})
    stars = {str(row.get("title"))[:1]: count(row.get("value")) for row in rows(score, "score")}
    return Page(
        [_review(row, listed.products, page.time_zone, sku) for row in listed.reviews],
        next=text(dig(listed.paging, "nextButton")),
        total=count(dig(listed.paging, "total")),
        warnings=[UNSORTED] if wanted_order and order.get("value") != wanted_order else [],
        extra={
            "rating": rating(score.get("totalScore")),
            "stars": {star: number for star, number in stars.items() if star.isdigit() and number is not None} or None,
            "order": text(order.get("name")),
        },
    )


def _review(row: Row, products: Any, zone: timezone, asked: str) -> Review:
    sku = text(row.item_id)
    traits = dict.fromkeys(text(trait.get("value")) for trait in rows(products, f"{sku}.variants"))
    return Review(
        id=row.uuid,
        rating=rating(row.content.get("score")),
        text=text(row.content.get("comment")),
        pros=text(row.content.get("positive")),
        cons=text(row.content.get("negative")),
        date=iso_date(row.published_at, zone),
        variant=joined(sku and f"SKU {sku}", *traits, by=", "),
        this_variant=sku == asked if sku else None,
    )
