"""DNS keeps the city in the browser's profile, and each page says which it is.

A page and its prices are read in one `Fetch.action`, so that another call cannot change the city between the two.
"""

import re

from dns_connector.site import SITE, ajax_headers, is_catalogue
from mcp_core import Fetch, Notice, Response, notice
from mcp_core.exchange import Render
from mcp_core.parsing import text_at

CITIES = {"Москва": "30b7c1f3-03fb-11dc-95ee-00151716f9f5", "Екатеринбург": "83878977-f329-11dd-9648-00151716f9f5"}
NAMES = {guid: name for name, guid in CITIES.items()}
NAME_TTL = 24 * 3600
NAME_WAIT = 4
NO_NAME = notice("dns.no_city_name", "Could not read the city's name.")


def city_guid(page: Response) -> str | None:
    found = re.search(r'"cityGuid":\s*"([0-9a-f-]{36})"', page.text)
    return found[1] if found else None


async def in_city(fetch: Fetch, page: Response, city: str | None, warnings: list[Notice]) -> Response:
    """The same page after a move to `city`, if its id is known and the profile is elsewhere."""
    wanted = CITIES.get(city or "")
    if wanted is None or city_guid(page) in (wanted, None):
        return page
    move = fetch.post(f"{SITE}/city-service/set-city/", json={"cityId": wanted}, headers=ajax_headers(page))
    if await fetch.optional(move, notice("dns.city_unchanged", "Could not change the city."), warnings) is None:
        return page
    return await fetch.get(page.url, follow=is_catalogue)


async def region_of(fetch: Fetch, page: Response, warnings: list[Notice]) -> str | None:
    """A served page has only the city's id. To learn the name, it is rendered once a day."""
    guid, shown = city_guid(page), _shown_name(page)
    if shown or guid is None or guid in NAMES:
        return shown or NAMES.get(guid or "")

    async def learn() -> str:
        rendered = await fetch.render(page.url, until=Render(lambda now: bool(_shown_name(now)), NAME_WAIT))
        return (city_guid(rendered) == guid and _shown_name(rendered)) or ""

    return await fetch.optional(fetch.remember(("city", guid), learn, NAME_TTL), NO_NAME, warnings) or None


def _shown_name(page: Response) -> str | None:
    return text_at(page.html, '[class*="city-select__text"]')
