"""Search."""

import math
from typing import Annotated, Any

from mcp_core import Fetch, Listing, ListOptions, Offer, Page, Probe, drift, notice, supporting
from mcp_core.arguments import Query
from mcp_core.delivery import days_until
from mcp_core.exchange import with_query
from mcp_core.parsing import Shape, count, dig, flag, https_url, money, rating, text
from mvideo_connector.site import IMAGE_HOST, SITE, SOURCE, place, product_url, seller_note

PAGE_SIZE = 60
NOTHING_FOUND = 204
SORTS = {"popular": ("popularity", "desc"), "price_asc": ("price", "asc"), "price_desc": ("price", "desc")}
NO_ROWS = notice("mvideo.no_rows", "The site's answer has no list of goods.")
PREORDER = notice("mvideo.preorder", "It can only be pre-ordered.")


class Row(Shape):
    product_id: str
    name: str


class Body(Shape):
    items: list[dict[str, Any]]
    total: int | None = None
    cursor_id: str | None = None


class Found(Shape):
    success: bool
    body: Body


@SOURCE.operation(probe=Probe({"query": "чайник", "limit": 5}, ("items[].name", "items[].price.salePrice")))
async def search(
    fetch: Fetch, query: Query, options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True, city=True)]
) -> Listing:
    """Search M.Video (electronics). It is loose, and may list one model at several prices."""
    region, cookies = place(options.city)
    headers = {"Origin": SITE, "Referer": with_query(f"{SITE}/search", {"q": query})}
    order, direction = SORTS[options.sort]
    question = {
        "query": query,
        "limit": PAGE_SIZE,
        "enrich": True,
        "filters": _filters(options.price_min, options.price_max),
        "sortBy": order,
        "sortDirection": direction,
        "isGettingBonusRoubles": True,
    }

    async def read(offset: int) -> Page[Offer]:
        asked = question | {"cursorId": str(offset or "")}
        answer = await fetch.post(f"{SITE}/bff/products", json=asked, headers=headers, cookies=cookies)
        if answer.status == NOTHING_FOUND:
            return Page.empty(offset, None if offset else 0, region)
        return _page(Found.read(answer.json()), offset, region)

    return await options.listing(fetch, read, first=0)


def _filters(price_min: float | None, price_max: float | None) -> list[dict[str, Any]]:
    bounds = f"{math.floor(price_min or 0) or ''}-{math.ceil(price_max or 0) or ''}"
    return [{"id": "price", "valuesId": [bounds]}] if bounds != "-" else []


def _page(found: Found, offset: int, region: str) -> Page[Offer]:
    body, following = found.body, offset + PAGE_SIZE
    if not found.success or not (body.items or (body.total is not None and body.total <= offset)):
        raise drift(NO_ROWS, ["body.items"])
    has_more = body.items and (body.cursor_id if body.total is None else following < body.total)
    return Page(list(map(_offer, body.items)), following if has_more else None, body.total, region)


def _offer(item: dict[str, Any]) -> Offer:
    row, photo = Row.read(item), text(dig(item, "images.0"))
    title, in_stock = text(row.name), _in_stock(item)
    return Offer(
        source="mvideo",
        id=row.product_id,
        title=title,
        url=https_url(product_url(row.product_id)),
        brand=text(item.get("brandName")),
        price=money(dig(item, "price.salePrice")),
        old_price=money(dig(item, "price.basePrice")),
        in_stock=in_stock,
        rating=rating(dig(item, "rating.star")),
        review_count=count(dig(item, "rating.count")),
        delivery_days=days_until(item.get("availabilityDate")) if in_stock else None,
        sponsored=bool(item.get("adType")) or None,
        note=PREORDER if flag(item.get("isPreorder")) else seller_note(title),
        image=photo and (https_url(photo) or https_url(f"https://{IMAGE_HOST}/{photo.lstrip('/')}")),
    )


def _in_stock(item: dict[str, Any]) -> bool | None:
    sold_out = flag(item.get("soldOut"))
    if sold_out or flag(item.get("isPreorder")):
        return False
    return (item.get("status") == "available" and sold_out is False) or None
