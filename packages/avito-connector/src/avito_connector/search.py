"""Search."""

import math
from typing import Annotated, Any, Literal

from pydantic import Field

from avito_connector.free_text import masked, standing
from avito_connector.places import RUSSIA, Place, find_place, place_of
from avito_connector.prices import tile_prices
from avito_connector.site import AS_JSON, RESERVED, SITE, SOURCE, ad_url
from mcp_core import Fetch, Listing, ListOptions, Notice, Offer, Page, Probe, drift, notice, supporting
from mcp_core.arguments import Query
from mcp_core.cities import city_name
from mcp_core.parsing import Shape, count, dig, flag, https_url, iso_date, rows, text

PAGE_SIZE, REACHABLE = 50, 1500
SORTS = {"popular": 101, "price_asc": 1, "price_desc": 2, "newest": 104}
SELLERS = {None: None, "private": 1, "company": 2}
BAIT = notice("avito.bait", "The cheapest ads are often boxes, parts, rentals or bait: read the titles and cards.")


class Tile(Shape):
    id: int
    title: str


class Ad(Offer):
    place: str | None = None
    date: str | None = None


@SOURCE.operation(probe=Probe({"query": "чайник", "limit": 5}, ("items[].title", "items[].priceDetailed.value")))
async def search(
    fetch: Fetch,
    query: Query,
    options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True, city=True)],
    seller_type: Literal["private", "company"] | None = None,
    delivery: Annotated[bool, Field(description="Only ads with Avito delivery")] = False,
) -> Listing:
    """Search Avito's classified ads, mostly used goods, in one city or all Russia. `rating` is the seller's, and a
    reserved ad is not in stock. Only avito_card tells an item's condition."""
    params = {
        "query": query,
        "s": SORTS[options.sort],
        "pmin": math.floor(options.price_min) if options.price_min else None,
        "pmax": math.ceil(options.price_max) if options.price_max else None,
        "user": SELLERS[seller_type],
        "d": 1 if delivery else None,
    }

    async def read(number: int) -> Page[Offer]:
        place = await find_place(fetch, options.city)
        where = {"locationId": place.id, "localPriority": None if place is RUSSIA else 1, "p": number}
        answer = await fetch.get(f"{SITE}/web/1/js/items", params | where, headers=AS_JSON)
        return _page(answer.json(), number, place, [BAIT] if options.sort == "price_asc" else [])

    return await options.listing(fetch, read, first=1)


def _page(data: Any, number: int, place: Place, warnings: list[Notice]) -> Page[Offer]:
    entries = dig(data, "catalog.items", "items")
    if not isinstance(entries, list):
        raise drift(notice("avito.no_ads", "The site's answer has no list of ads."), ["catalog.items"])
    if text(dig(data, "searchCore.locationId")) not in (None, place.id):  # a bad parameter is ignored silently
        raise drift(notice("avito.other_place", "The site searched in another place."), ["searchCore.locationId"])
    ads = [ad for ad in rows(entries) if ad.get("type") in (None, "item") and not ad.get("isSimilarToSearch")]
    local = [ad for ad in ads if place.holds(ad)]
    if len(local) < len(ads):
        warnings.append(
            notice(
                "avito.outside",
                "Ads from outside {place} are left out, but the total may count them.",
                place=place.name,
            )
        )
    total = count(dig(data, "count"))
    more = entries and number * PAGE_SIZE < min(total or 0, REACHABLE)
    return Page([_ad(ad) for ad in local], number + 1 if more else None, total, place.name, warnings)


def _ad(ad: dict[str, Any]) -> Ad:
    tile, reserved = Tile.read(ad), flag(ad.get("isReserved"))
    place, milliseconds = place_of(ad), count(ad.get("sortTimeStamp"))
    photo = next(iter(rows(ad, "images")), {})
    return Ad(
        source="avito",
        id=str(tile.id),
        title=masked(text(tile.title)),
        url=ad_url(str(tile.id), ad.get("urlPath")),
        **tile_prices(ad),
        in_stock=None if reserved is None else not reserved,
        **standing(ad.get("rating")),
        note=RESERVED if reserved else None,
        image=https_url(next(iter(photo.values()), None)),
        place=place and city_name(place),
        date=iso_date(milliseconds and milliseconds / 1000),
    )
