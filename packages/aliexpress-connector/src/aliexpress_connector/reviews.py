"""Reviews of all of a product's variants. Buyers' names are left out."""

import re
from typing import Any, Literal

from aliexpress_connector.card import product_data, variant_titles
from aliexpress_connector.cities import Place
from aliexpress_connector.items import Item, items_meant
from aliexpress_connector.site import SITE, SOURCE
from mcp_core import FIRST_HIT, Fetch, Notice, Page, Probe, Review, ReviewOptions, Reviews, drift, notice
from mcp_core.arguments import Product
from mcp_core.free_text.dates import day_of
from mcp_core.parsing import Shape, count, dig, joined, rating, rows, text

REVIEWS = f"{SITE}/aer-jsonapi/review/v5/desktop/product-reviews"
STARS = f"{SITE}/aer-jsonapi/review-product/v1/product/rating/desktop"
PAGE_SIZE = 10  # a larger one is refused
SORTS = {"default": 1, "newest": 2, "best": 3, "worst": 4}  # the default is the most helpful first
LOW_SCORE = 3  # the site has no known filter by stars, but such reviews come first in the order "worst"
NO_STARS = notice("aliexpress.no_stars", "Could not read the rating and the number of reviews.")
NO_SHARE = notice("aliexpress.no_share", "Could not tell which reviews are about the link's variant.")


class AliexpressReview(Review):
    translated: bool | None = None  # by a machine
    addition: str | None = None  # what the buyer wrote later


class Root(Shape):
    id: str
    grade: Any
    text: Any = None
    original_text: Any = None
    date: Any = None
    comments: Any = None


class Row(Shape):
    root: Root
    product: Any = None
    additional: Any = None


class Found(Shape):
    reviews: list[Row]


@SOURCE.operation(probe=Probe({"product": FIRST_HIT, "limit": 5}, ("data.reviews", "data.statistics")))
async def reviews(
    fetch: Fetch,
    product: Product,
    options: ReviewOptions,
    sort: Literal["default", "newest", "best", "worst"] = "default",
) -> Reviews:
    """Buyers' reviews of an AliExpress product, over all its variants."""
    meant = items_meant(product)
    item, has_summary = meant[0], False
    wants_complaints = sort == "default" and options.stars and max(options.stars) <= LOW_SCORE
    order = SORTS["worst" if wants_complaints else sort]

    async def read(number: int) -> Page[Review]:
        nonlocal item, has_summary
        warnings: list[Notice] = []
        async with fetch.action():
            found = await _reviews(fetch, item, number, order)
            if not found and (number == 1 or len(meant) > 1):  # an unknown product must not pass for an unreviewed one
                tried, (item, _) = item, await product_data(fetch, meant, Place())
                found = found if item == tried else await _reviews(fetch, item, number, order)
            summary = None if has_summary else await fetch.optional(_summary(fetch, item), NO_STARS, warnings)
            if found and item.sku:
                found = await fetch.optional(_with_variants(fetch, item, found), NO_SHARE, warnings) or found
        has_summary, (total, extra) = True, summary or (None, {})
        return Page(found, number + 1 if len(found) >= PAGE_SIZE else None, total, warnings=warnings, extra=extra)

    return await options.reviews(fetch, read, first=1)


async def _reviews(fetch: Fetch, item: Item, page: int, sort: int) -> list[Review]:
    asked = {
        "productKey": {"id": item.number, "sourceId": item.origin},
        "pagination": {"pageNum": page, "pageSize": PAGE_SIZE},
        "sort": sort,
        "filters": [],
        "skuFilter": [],
    }
    answer = (await fetch.post(REVIEWS, json=asked, allow=(404,), follow_up=True)).json()
    if dig(answer, "error.code") == "PRODUCT_NOT_FOUND":
        return []
    return list(map(_review, Found.read(dig(answer, "data")).reviews))


async def _with_variants(fetch: Fetch, item: Item, found: list[Review]) -> list[Review]:
    """A review names its variant only in words, so words that fit none of the card's say nothing."""

    async def read() -> dict[tuple[str, ...], bool]:
        _, data = await product_data(fetch, [item], Place())
        titles = variant_titles(data)
        return {_words(title): title == titles[item.sku] for title in titles.values() if title and item.sku in titles}

    is_linked = await fetch.remember(("variants", item), read)
    return [review.model_copy(update={"this_variant": is_linked.get(_words(review.variant))}) for review in found]


def _words(title: str | None) -> tuple[str, ...]:
    return tuple(sorted(re.findall(r"\w+\+?", (title or "").lower())))


async def _summary(fetch: Fetch, item: Item) -> tuple[int, dict[str, Any]]:
    """The number of reviews, and their rating and stars."""
    asked = {"productId": item.number, "productSource": item.origin, "skuFilter": []}
    data = dig((await fetch.post(STARS, json=asked, follow_up=True)).json(), "data")
    stars = {str(row.get("star")): count(row.get("amount")) for row in rows(data, "statistics")}
    if None in stars.values() or not isinstance(dig(data, "statistics"), list):
        raise drift(notice("aliexpress.no_statistics", "The site's answer has no counts of stars."), ["statistics"])
    return sum(filter(None, stars.values())), {"rating": rating(dig(data, "rating")), "stars": stars or None}


def _review(row: Row) -> Review:
    root = row.root
    return AliexpressReview(
        id=root.id,
        rating=rating(root.grade),
        text=text(root.text),
        date=day_of(root.date),
        variant=text(dig(row.product, "skuProperties")),
        answer=joined(*(comment.get("text") for comment in rows(root.comments))),
        translated=bool(root.original_text) or None,
        addition=text(dig(row.additional, "text")),
    )
