"""All the goods of a seller."""

import re
from typing import Annotated, Any

from pydantic import Field

from mcp_core import Fetch, ListOptions, Notice, Offer, Page, not_found, notice, supporting
from mcp_core.arguments import LONGEST_LINK, Words
from mcp_core.links import find_id
from mcp_core.parsing import count, dig, rating, rows, text
from mcp_core.shop import Assortment
from ozon_connector.site import DOMAINS, SOURCE
from ozon_connector.tiles import GRID, offers_in_grids
from ozon_connector.widgets import WidgetPage, open_page

SELLER_PATH = r"/seller/([a-z0-9][\w-]{0,199})(?:[/?]|$)"
SELLER_ID = "analyticsInfo.sellerId"
PAST_THE_END = {"error": "no data"}
PATH_TTL = 3600


@SOURCE.operation()
async def assortment(
    fetch: Fetch,
    seller: Annotated[str, Field(description="A seller's id or link", max_length=LONGEST_LINK), Words],
    options: Annotated[ListOptions, supporting()],
) -> Assortment:
    """List an Ozon seller's goods, at Ozon-card prices. Pages may repeat a row."""
    name = find_id(seller, DOMAINS, bare=r"\d{1,12}", path=SELLER_PATH, argument="seller").lower()
    path = f"/seller/{name}/products/"
    if name.isdecimal():
        path = await fetch.remember(("seller", name), lambda: _path_by_id(fetch, name), PATH_TTL)
    owner: dict[str, Any] = {}

    async def read(number: int) -> Page[Offer]:
        page = await _open(fetch, path, name, number)
        offers, about = _own_goods(page, number), _about_seller(page.widget("sellerTransparency"))
        owner.update(seller_id=text(dig(page.page_info, SELLER_ID)), seller=about["seller"])
        offers = [offer.model_copy(update=about) for offer in offers]
        # Every page links a next one, so only the page past the end tells where the list stops.
        return Page(offers, number + 1 if offers else None, region=page.region)

    listed = await options.listing(fetch, read, first=1)
    if owner:  # a cursor may be served from a page that an earlier call read
        fetch.keep(("owner", name), owner, PATH_TTL)
    return Assortment(**dict(listed), **(owner or fetch.recall(("owner", name)) or {}))


async def _path_by_id(fetch: Fetch, number: str) -> str:
    """Only the address with the seller's slug is known to keep a page's number."""
    path = f"/seller/{number}/"
    page = await _open(fetch, path, number, 1)
    served = re.match(SELLER_PATH, str(dig(page.page_info, "url")), re.ASCII)
    return f"/seller/{served[1]}/products/" if served and served[1] != number else path


async def _open(fetch: Fetch, path: str, name: str, number: int) -> WidgetPage:
    """What an unknown seller gets is not known, so the page must prove to be this seller's."""
    missing = _no_seller(name) if number == 1 else None
    page = await open_page(fetch, path, {"page": number}, missing=missing)
    kind, served = text(dig(page.page_info, "pageType")), text(dig(page.page_info, SELLER_ID))
    if kind == "seller" and not (served and name.isdecimal() and int(name) != count(served)):
        return page
    if missing and kind and not page.states("userAdultModal"):
        raise not_found(missing)
    raise page.unreadable("pageInfo.pageType")


def _own_goods(page: WidgetPage, number: int) -> list[Offer]:
    """Other shops' goods come in a grid just like the seller's, but with a header and without this page's number."""
    shelves = {key for key, role in page.roles(GRID).items() if str(role).startswith("shelf.")}
    grids = [grid for key, grid in page.states(GRID).items() if key not in shelves and not dig(grid, "header")]
    own = [grid for grid in grids if dig(grid, "page") == number]
    return [] if not own and PAST_THE_END in grids else offers_in_grids(page, own)


def _about_seller(widget: dict[str, Any]) -> dict[str, Any]:
    stars = (badge.get("text") for badge in rows(widget, "badges") if "star" in str(badge.get("leftIcon")))
    return {"seller": text(dig(widget, "title.text")), "seller_rating": rating(next(stars, None))}


def _no_seller(name: str) -> Notice:
    return notice("ozon.no_seller", "Ozon shows no page of seller {name}.", name=name)
