"""The site's GraphQL API, and its cities. One unknown field fails a whole query, so add none on a guess."""

from collections.abc import Mapping
from typing import Any

from citilink_connector.site import SITE, no_product
from mcp_core import Fetch, Notice, RynokError, drift, not_found, notice
from mcp_core.cities import same_city
from mcp_core.parsing import dig, rows, text

VIEWER = "viewer { ... on B2C_User { currentCity { ... on Stores_City { id name } } } }"
CITIES = "query { citiesForSelect { groupedByLetter { cities { id name region } } } }"
CITIES_TTL = 24 * 3600
KNOWN_CITIES = {"Москва": "msk_cl", "Санкт-Петербург": "spb_cl", "Екатеринбург": "ekat_cl"}

Cookies = Mapping[str, str]


async def ask(fetch: Fetch, query: str, variables: Mapping[str, Any], cookies: Cookies | None = None) -> Any:
    """The whole answer, since `data` and `errors` can come together."""
    body = {"query": query, "variables": variables}
    answer = (await fetch.post(f"{SITE}/graphql/", json=body, cookies=cookies or {}, allow=(400,))).json()
    if not isinstance(dig(answer, "data"), dict):
        raise drift(notice("citilink.query_refused", "The site's API no longer accepts our query."), ["data"])
    return answer


def product_from(answer: Any, number: str) -> Any:
    """A null product is an unknown one only if nothing else went wrong."""
    if answer["data"].get("product", True) is None and not answer.get("errors"):
        raise not_found(no_product(number))
    return dig(answer, "data.product")


def region_in(answer: Any) -> str | None:
    return text(dig(answer, "data.viewer.currentCity.name"))


async def city_cookie(fetch: Fetch, city: str | None, warnings: list[Notice]) -> Cookies:
    """None for a city that cannot be found: the answer then names the one that the site used."""
    if city is None or city in KNOWN_CITIES:
        return {"_space": KNOWN_CITIES[city]} if city else {}
    try:
        namesakes = await fetch.remember(("city", city), lambda: _namesakes(fetch, city), CITIES_TTL)
    except RynokError as error:
        if error.code != "parser_drift":
            raise
        return {}
    if len(namesakes) > 1:
        chosen = text(namesakes[0].get("region"))
        several = notice("citilink.namesakes", "Several places have this name; {region} was used.", region=chosen)
        warnings.append(several.then(notice("citilink.add_region", "Add the region after a comma to choose.")))
    return {"_space": namesakes[0]["id"]} if namesakes else {}


async def _namesakes(fetch: Fetch, city: str) -> list[dict[str, Any]]:
    """A main city, whose id has no colon, comes before a village of the same name."""
    province = city.partition(",")[2].strip().lower()
    groups = rows(await ask(fetch, CITIES, {}), "data.citiesForSelect.groupedByLetter")
    places = (place for group in groups for place in rows(group, "cities") if isinstance(place.get("id"), str))
    found = [p for p in places if province in str(p.get("region")).lower() and same_city(str(p.get("name")), city)]
    return sorted(found, key=lambda place: ":" in place["id"])
