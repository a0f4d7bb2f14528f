"""The buyer's city, which the site takes from a cookie."""

import re
from typing import Any, NamedTuple

from aliexpress_connector.site import SITE
from mcp_core import Fetch, Notice, notice
from mcp_core.cities import same_city
from mcp_core.parsing import rows, text

SUGGESTIONS = f"{SITE}/aer-jsonapi/bl/maps/v1/address/get-city-suggests"
PLACE_TTL = 24 * 3600
NO_CITY = notice("aliexpress.no_city", "Could not look up the city.")


class Place(NamedTuple):
    """With no name, it is whichever place the browser's profile has."""

    name: str | None = None
    city: str | None = None
    province: str | None = None

    @property
    def cookies(self) -> dict[str, str]:
        choice = f"b_locale=ru_RU&c_tp=RUB&region=RU&site=rus&province={self.province}&city={self.city}"
        return {"aep_usuc_f": choice} if self.name else {}


async def place_of(fetch: Fetch, city: str | None, warnings: list[Notice]) -> Place:
    if city is None:
        return Place()
    known = fetch.remember(("city", city), lambda: _look_up(fetch, city), PLACE_TTL)
    return await fetch.optional(known, NO_CITY, warnings) or Place()


async def _look_up(fetch: Fetch, city: str) -> Place:
    """A town comes before a village of the same name, and "Name, region" picks among namesakes."""
    name, _, region = city.partition(",")
    answer = await fetch.post(SUGGESTIONS, json={"countryCode": "RU", "query": name})
    namesakes = [
        place
        for place in rows(answer.json(), "data.cities")
        if same_city(str(place.get("cityName")), name) and _has_codes(place)
        if region.strip().lower() in f"{place.get('provinceName')} {place.get('extendedCityName')}".lower()
    ]
    best = min(namesakes, key=lambda place: place.get("localityType") != "город", default=None)
    return Place(text(best["cityName"]), str(best["cityCode"]), str(best["provinceCode"])) if best else Place()


def _has_codes(place: dict[str, Any]) -> bool:
    """They go into a cookie."""
    return all(re.fullmatch(r"[0-9]+", str(place.get(key))) for key in ("cityCode", "provinceCode"))
