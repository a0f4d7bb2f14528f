"""Reviews."""

from typing import Any

from dns_connector.card import open_product, product_guid
from dns_connector.cities import CITIES, city_guid
from dns_connector.site import SOURCE, product_key
from mcp_core import FIRST_HIT, Fetch, Page, Probe, Review, ReviewOptions, Reviews, drift, notice
from mcp_core.arguments import Product
from mcp_core.parsing import Shape, dig, iso_date, rating, text

OPINIONS = "https://restapi.dns-shop.ru/v1/opinion/get-product-opinions"
PRODUCT_TYPE = "610d4c8e-37fc-416c-a603-bce518d57c15"
FILTERS = {"sort": 0, "init": 1, "onlyObjectOpinions": 1, "isRealBuyer": 0, "hasPhotos": 0, "hasVideo": 0}
PAGE_SIZE = 20
IDS_TTL = 3600


class Opinion(Shape):
    rating: Any
    comment: Any = None
    plus: Any = None
    minus: Any = None
    insert_stamp: Any = None


class Opinions(Shape):
    opinions: list[Opinion] | None
    total_count: int
    average_rating: Any = None


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("data.totalCount", "opinions[].rating")))
async def reviews(fetch: Fetch, product: Product, options: ReviewOptions) -> Reviews:
    """Buyers' reviews of one DNS product, in the site's order. The card's rating may pool several models."""
    key = product_key(product)

    async def read(offset: int) -> Page[Review]:
        ids = await fetch.remember(("ids", key), lambda: _ids(fetch, key), IDS_TTL)
        answer = await fetch.post(OPINIONS, multipart={**ids, "offset": offset, "limit": PAGE_SIZE, **FILTERS})
        found = Opinions.read(dig(answer.json(), "data"))
        rows = [_review(row) for row in found.opinions or []]
        following = offset + len(rows) if rows and offset + len(rows) < found.total_count else None
        return Page(rows, following, found.total_count, extra={"rating": rating(found.average_rating)})

    return await options.reviews(fetch, read, first=0)


async def _ids(fetch: Fetch, key: str) -> dict[str, str]:
    page = await open_product(fetch, key)
    if (guid := product_guid(page)) is None:
        raise drift(notice("dns.no_guid", "The card no longer names its product's GUID."), ["[data-product-card]"])
    return {"objectTypeId": PRODUCT_TYPE, "objectId": guid, "cityId": city_guid(page) or CITIES["Москва"]}


def _review(row: Opinion) -> Review:
    """No id is known to come with a review, so its time and words stand for one."""
    return Review(
        id=str([row.insert_stamp, row.comment, row.plus, row.minus]),
        rating=rating(row.rating),
        text=text(row.comment),
        pros=text(row.plus),
        cons=text(row.minus),
        date=iso_date(row.insert_stamp),
        this_variant=True,
    )
