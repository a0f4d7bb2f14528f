"""All the goods of a seller or a brand."""

import asyncio
import re
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import Field

from mcp_core import Fetch, Offer, Page, not_found, notice
from mcp_core.arguments import LONGEST_LINK, Words
from mcp_core.parsing import Shape, text
from mcp_core.shop import Assortment
from wb_connector.extras import read_extras
from wb_connector.lists import Options, list_params, page_of
from wb_connector.products import Items
from wb_connector.seller import no_seller, path_of, seller_id_of, standing_of
from wb_connector.site import SOURCE, STATIC, internal, region_of

LAST_PAGE = 100
GAPS = 1.25  # these lists drew a 429 at about 13 calls in 40 s, which is just the usual pace
BRAND_PATH = r"(?i)/brands/([\w-]{1,150})(?:/|$)"
BRAND_TTL = 3600


class Brand(Shape):
    id: int  # the lists do not know its `siteId`
    name: Any = None


@SOURCE.operation()
async def assortment(
    fetch: Fetch,
    seller: Annotated[
        str, Field(description="A seller's id or link, or a brand's link", max_length=LONGEST_LINK), Words
    ],
    options: Options,
) -> Assortment:
    """List a Wildberries seller's or brand's goods."""
    region, link = region_of(options.city), re.match(BRAND_PATH, path_of(seller))
    brand = await _brand(fetch, link[1].lower()) if link else None
    owner = str(brand.id) if brand else await seller_id_of(fetch, seller)
    kind, argument = ("brands", "brand") if brand else ("sellers", "supplier")

    async def read(number: int) -> Page[Offer]:
        params = {argument: owner, **list_params(options), "page": number}
        asking = internal(fetch, f"u-catalog/{kind}/v4/catalog", region, params, gaps=GAPS)
        data, extras = await asyncio.gather(asking, read_extras(fetch))
        found = Items.read(data)
        # An unknown seller's list is just like that of one with nothing on sale.
        if not (brand or found.products or number > 1 or await standing_of(fetch, owner)):
            raise not_found(no_seller(owner))
        return page_of(found, number, LAST_PAGE, region, extras)

    listed = await options.listing(fetch, read, first=1)
    if brand:
        return Assortment(**dict(listed), seller_id=f"brand:{owner}", seller=text(brand.name))
    return Assortment(**dict(listed), seller_id=owner, seller=next((row.seller for row in listed.items), None))


async def _brand(fetch: Fetch, name: str) -> Brand:
    async def read() -> Brand:
        missing = notice("wb.no_brand", "Wildberries has no brand «{name}».", name=name)
        answer = await fetch.get(f"{STATIC}/vol0/data/brands/{quote(name)}.json", missing=missing)
        if not (brand := Brand.read(answer.json())).id:
            raise not_found(missing)
        return brand

    return await fetch.remember(("brand", name), read, BRAND_TTL)
