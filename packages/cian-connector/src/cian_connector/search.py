"""Search, which takes filters and no words."""

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from cian_connector.flat import Flat, fields_of
from cian_connector.places import Place, find_place, usual_location
from cian_connector.site import SITE, SOURCE
from mcp_core import Fetch, Listing, Notice, Offer, Page, Probe, bad_request, drift, listing, notice
from mcp_core.arguments import Cursor, Limit, Words, comma_list
from mcp_core.parsing import Shape
from mcp_core.transport.paging import require_prices

API = "https://api.cian.ru/search-offers/v2/search-offers-desktop/"
PAGE_SIZE, LAST_PAGE = 28, 54
SORTS = {"price_asc": "price_object_order", "newest": "creation_date_desc"}
FOR_DAY = {"rent": "!1", "daily": "1"}  # without it, rents for a month and for a night are mixed
PERIODS = {"sale": "total", "rent": "month", "daily": "night"}
STUDIO = 9
FOLDED = notice("cian.folded", "The site shows like flats of one development as one row, so more flats are on offer.")
OTHER_ADS = notice("cian.other_ads", "The site sent ads that do not fit the filters. They are left out.")
CUT = notice("cian.cut", "The site shows only the first {most} ads: narrow the search.", most=PAGE_SIZE * LAST_PAGE)


def _rooms(value: Any) -> Any:
    return [str(room).lower().replace("студия", "studio") for room in comma_list(value)]


Rooms = Annotated[list[Literal["studio", "1", "2", "3", "4", "5", "6"]] | None, BeforeValidator(_rooms)]
Bound = Annotated[float | None, Field(ge=0)]


class Found(Shape):
    offers_serialized: list[dict[str, Any]]
    aggregated_count: int
    offer_count: int | None = None


class Answer(Shape):
    data: Found


PROBE = Probe(
    {"deal": "sale", "city": "Москва", "limit": 2},
    ("data.aggregatedCount", "offersSerialized[].bargainTerms.priceRur", "offersSerialized[].totalArea"),
)


@SOURCE.operation(probe=PROBE)
async def search(
    fetch: Fetch,
    deal: Literal["sale", "rent", "daily"],
    city: Annotated[str | None, Field(max_length=80), Words] = None,
    rooms: Rooms = None,
    price_min: Bound = None,
    price_max: Bound = None,
    area_min: Bound = None,
    area_max: Bound = None,
    sort: Literal["price_asc", "newest"] = "price_asc",
    limit: Limit = 20,
    cursor: Cursor = None,
) -> Listing:
    """Search Cian's flats in a large Russian city. Prices are roubles for one `price_per`; areas are m²."""
    place = find_place(city)
    if area_min and area_max and area_min > area_max:
        raise bad_request("area_min", notice("cian.area_reversed", "It is above area_max."))
    codes = sorted({STUDIO if room == "studio" else int(room) for room in rooms or ()})
    filters = {
        "engine_version": ("term", 2),
        "region": ("terms", [place.id]),
        "for_day": ("term", FOR_DAY.get(deal)),
        "room": ("terms", codes),
        "price": ("range", _range(price_min, price_max)),
        "total_area": ("range", _range(area_min, area_max)),
        "sort": ("term", SORTS[sort]),  # always, since unsorted pages repeat and skip ads
    }

    def fits(flat: Flat) -> bool:
        """The site may ignore a filter. What an ad does not state cannot rule it out."""
        in_range = flat.area is None or (area_min or 0) <= flat.area <= (area_max or math.inf)
        has_rooms = not codes or flat.rooms is None or (min(flat.rooms, 6) or STUDIO) in codes
        return in_range and has_rooms and flat.price_per in (None, PERIODS[deal])

    async def read(number: int) -> Page[Offer]:
        terms = filters | {"page": ("term", number)}
        query = {name: {"type": kind, "value": value} for name, (kind, value) in terms.items() if value}
        body = {"jsonQuery": {"_type": "flatsale" if deal == "sale" else "flatrent", **query}}
        found = Answer.read((await fetch.post(API, json=body, headers={"Origin": SITE})).json()).data
        return _page(found, number, place, fits)

    bounds: dict[str, Any] = {"sort": sort, "price_min": price_min, "price_max": price_max}
    return await listing(fetch, read, first=1, limit=limit, cursor=cursor, **bounds)


def _range(low: float | None, high: float | None) -> dict[str, int]:
    ends = {"gte": math.floor(low or 0), "lte": math.ceil(high or 0)}
    return {name: end for name, end in ends.items() if end}


def _page(found: Found, number: int, place: Place, fits: Callable[[Flat], bool]) -> Page[Offer]:
    ads, total = found.offers_serialized, found.aggregated_count
    if total and not ads and number == 1:
        raise drift(notice("cian.no_ads", "The site counts ads but lists none."), ["data.offersSerialized[]"])
    if not ads:
        return Page.empty((number - 1) * PAGE_SIZE, total)
    flats = [Flat(**fields_of(ad, ad.get("user"), ad.get("fullUrl"))) for ad in ads]
    require_prices(flats)
    fitting, more = list(filter(fits, flats)), number * PAGE_SIZE < total
    cut_short = more and number == LAST_PAGE
    region, elsewhere = _region(ads, place)
    warnings = [
        elsewhere,
        OTHER_ADS if len(fitting) < len(flats) else None,
        FOLDED if (found.offer_count or 0) > total else None,
        CUT if cut_short else None,
    ]
    following = number + 1 if more and not cut_short else None
    return Page(fitting, following, total, region, list(filter(None, warnings)), cut_short)


def _region(ads: list[dict[str, Any]], place: Place) -> tuple[str | None, Notice | None]:
    """The place that the ads themselves name, so that an outdated id shows."""
    if any(map(place.holds, ads)):
        return place.name, None
    if region := usual_location(ads):
        said = notice("cian.other_place", "These ads are in {region}, not in {city}.", region=region, city=place.name)
        return region, said
    return None, None
