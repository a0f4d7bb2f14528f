"""All the goods of a seller or a brand."""

import asyncio
import re
from typing import Annotated
from urllib.parse import quote

from pydantic import Field

from mcp_core import Fetch, Listing, Offer, Page, not_found, notice
from mcp_core.arguments import LONGEST_LINK, Words
from mcp_core.parsing import Shape
from wb_connector.extras import read_extras
from wb_connector.lists import Options, list_params, page_of
from wb_connector.products import Items
from wb_connector.seller import no_seller, path_of, seller_id_of, standing_of
from wb_connector.site import SOURCE, STATIC, internal, region_of

LAST_PAGE = 100
BRAND_PATH = r"(?i)/brands/([\w-]{1,150})(?:/|$)"
BRAND_TTL = 3600


class Brand(Shape):
    id: int  # the lists do not know its `siteId`


@SOURCE.operation()
async def assortment(
    fetch: Fetch,
    seller: Annotated[
        str, Field(description="A seller's id or link, or a brand's link", max_length=LONGEST_LINK), Words
    ],
    options: Options,
) -> Listing:
    """List a Wildberries seller's or brand's goods."""
    region = region_of(options.city)
    if brand := re.match(BRAND_PATH, path_of(seller)):
        kind, owner = "brands", {"brand": await _brand_id(fetch, brand[1].lower())}
    else:
        kind, owner = "sellers", {"supplier": await seller_id_of(fetch, seller)}

    async def read(number: int) -> Page[Offer]:
        params = owner | list_params(options) | {"page": number}
        asking = internal(fetch, f"u-catalog/{kind}/v4/catalog", region, params)
        data, extras = await asyncio.gather(asking, read_extras(fetch))
        found = Items.read(data)
        # An unknown seller's list is just like that of one with nothing on sale.
        if not (brand or found.products or number > 1 or await standing_of(fetch, owner["supplier"])):
            raise not_found(no_seller(owner["supplier"]))
        return page_of(found, number, LAST_PAGE, region, extras)

    return await options.listing(fetch, read, first=1)


async def _brand_id(fetch: Fetch, name: str) -> str:
    async def read() -> str:
        missing = notice("wb.no_brand", "Wildberries has no brand «{name}».", name=name)
        answer = await fetch.get(f"{STATIC}/vol0/data/brands/{quote(name)}.json", missing=missing)
        if not (number := Brand.read(answer.json()).id):
            raise not_found(missing)
        return str(number)

    return await fetch.remember(("brand", name), read, BRAND_TTL)
