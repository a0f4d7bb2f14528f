"""Other sellers of a product: the listings that share its `matchId`."""

import asyncio
import math

from mcp_core import Fetch, Offers, notice
from mcp_core.arguments import City, Product
from mcp_core.parsing import count
from wb_connector.extras import read_extras
from wb_connector.products import CHEAPEST_SIZE, Items, known_item, offer_of
from wb_connector.site import SOURCE, internal, product_of, region_of

PATH = "meta/duplicates/ru/common/v8/search"
UNKNOWN = notice("wb.no_match_id", "The site did not say whether the product has other sellers.")
ANY_SIZE = notice("wb.offers_any_size", "Other sellers may lack the size that the link names.").then(CHEAPEST_SIZE)
FIRST_PAGE = notice("wb.offers_first_page", "The site sent only some of the sellers, so one may be cheaper.")


@SOURCE.operation()
async def offers(fetch: Fetch, product: Product, city: City = None) -> Offers:
    """Other Wildberries sellers of a product, cheapest first. The site groups look-alikes too, so check each row's
    brand and title. An empty list does not prove that nobody else sells it."""
    (article, size_id), region = product_of(product), region_of(city)
    item = await known_item(fetch, article, region)
    match_id = count(item.match_id)
    if match_id is None:  # a comparison loses little: its search finds other sellers' listings too
        return Offers(items=[], region=region, warnings=[UNKNOWN.for_maintainers() if fetch.call.brief else UNKNOWN])
    if match_id == 0:  # the site has grouped it with no other
        return Offers(items=[], region=region)
    params = {"match_id": match_id, "anchor_id": article, "anchor_supplier_id": count(item.supplier_id), "page": 1}
    missing = notice("wb.no_sellers", "Wildberries lists no other sellers of article {article}.", article=article)
    asking = internal(fetch, PATH, region, params, missing=missing, type="product_card")
    data, extras = await asyncio.gather(asking, read_extras(fetch))
    found = Items.read(data)
    others = [offer_of(other, extras) for other in found.products if other.id != article]
    warnings = [FIRST_PAGE] if (count(found.total) or 0) > len(found.products) else []
    if others and size_id and any(size.label for size in item.sizes):
        warnings.append(ANY_SIZE)
    return Offers(items=sorted(others, key=lambda offer: offer.price or math.inf), region=region, warnings=warnings)
