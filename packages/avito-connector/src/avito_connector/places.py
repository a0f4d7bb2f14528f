"""A city's name as Avito's location id."""

from dataclasses import dataclass
from typing import Any

from avito_connector.site import AS_JSON, SITE, Identified
from mcp_core import Fetch, drift, notice
from mcp_core.cities import same_city
from mcp_core.parsing import dig, joined, rows, text

PLACES_TTL = 24 * 3600
FEDERAL_CITIES = ("Москва", "Санкт-Петербург", "Севастополь")  # like regions, they have no parent


@dataclass(frozen=True)
class Place:
    id: str
    name: str
    is_city: bool = True

    def holds(self, ad: Any) -> bool:
        """An ad does not name its region, so only a city can be checked."""
        if not self.is_city or text(dig(ad, "locationId")) == self.id:
            return True
        return same_city(place_of(ad) or self.name, self.name)


RUSSIA = Place("621540", "Россия", is_city=False)
KNOWN = {place.name: place for place in (RUSSIA, Place("637640", "Москва"), Place("650400", "Казань"))}


def place_of(ad: Any) -> str | None:
    """The town of a search tile, which often stands only in its link."""
    slug = (text(dig(ad, "urlPath")) or "").lstrip("/").partition("/")[0]
    return text(dig(ad, "location.name", "addressDetailed.locationName")) or slug or None


async def find_place(fetch: Fetch, city: str | None) -> Place:
    """All Russia for no city or an unknown one."""
    if city is None or city in KNOWN:
        return KNOWN[city or RUSSIA.name]
    return await fetch.remember(("place", city), lambda: _look_up(fetch, city), PLACES_TTL)


async def _look_up(fetch: Fetch, city: str) -> Place:
    name, _, province = (part.strip() for part in city.partition(","))
    answer = await fetch.get(f"{SITE}/web/1/slocations", {"limit": 10, "q": name}, headers=AS_JSON)
    found = dig(answer.json(), "result.locations")
    if not isinstance(found, list):
        raise drift(notice("avito.no_places", "The site's list of places has moved."), ["result.locations"])
    namesakes = [row for row in rows(found) if same_city(text(dig(row, "names.1")) or "", name)]
    for row in namesakes:
        own, parent = row["names"]["1"], text(dig(row, "parent.names.1")) or ""
        if not parent or province.lower() in parent.lower():
            label = joined(own, len(namesakes) > 1 and parent, by=", ") or own
            return Place(Identified.read(row).id, label, is_city=bool(parent) or own in FEDERAL_CITIES)
    return RUSSIA
