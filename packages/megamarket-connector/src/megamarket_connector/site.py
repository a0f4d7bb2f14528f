"""Where Megamarket lives, how it refuses, and how its API is asked for a city."""

import re
from dataclasses import dataclass
from typing import Any

from mcp_core import Fetch, Home, Reason, Response, Road, RynokError, Shop, Sign, Source, drift, notice
from mcp_core.cities import city_name
from mcp_core.parsing import dig, text

SITE = "https://megamarket.ru"
DOMAINS = ("megamarket.ru", "sbermegamarket.ru")
ADDRESS_TTL = 86_400
REFUSED = 7  # the body's code, often under HTTP 200


@dataclass(frozen=True)
class Place:
    name: str
    region_id: str
    address_id: str


MOSCOW = Place("Москва", region_id="50", address_id="")


def judge(response: Response) -> Sign | None:
    if response.path.startswith("/xpvnsulc/"):
        return Sign.CAPTCHA
    if response.is_html:
        return Sign.CHECK if response.status == 200 and response.path.startswith("/api/") else None
    may_refuse = response.body.lstrip().startswith(b"{") and b'"error"' in response.body
    return Sign.BLOCKED if may_refuse and dig(response.json(), "code") == REFUSED else None


SOURCE = Source(
    name="megamarket",
    title="Megamarket",
    hosts={"megamarket.ru": (Road.BROWSER,)},
    domains=(*DOMAINS, "servicepipe.ru", "servicepipe.tech"),
    gap=2,  # between all requests, even those of one search: the site refuses a faster pace
    jitter=0.5,
    rest=1200,
    judge=judge,
    foreign_signs=("VPN",),
    home=Home(f"{SITE}/", settle=3),  # with the check itself, about the 4 s that the site needs
    shop=Shop(
        DOMAINS,
        russian_title="Мегамаркет",
        aliases=("сбермегамаркет", "sbermegamarket"),
        card_has_cheapest_seller=True,
        image_hosts=("main-cdn.sbermegamarket.ru",),
    ),
)


async def api(fetch: Fetch, path: str, body: dict[str, Any], place: Place = MOSCOW) -> dict[str, Any]:
    auth = {"locationId": place.region_id, "appPlatform": "WEB", "appVersion": 0, "os": "UNKNOWN_OS"}
    url, headers = f"{SITE}/api/mobile/v1/{path}", {"Accept": "application/json"}
    data = (await fetch.post(url, json=body | {"auth": auth}, headers=headers)).json()
    if not isinstance(data, dict):
        raise drift(notice("megamarket.not_an_object", "The site's answer is no longer an object."))
    if data.get("success") is False:
        message = notice("megamarket.failed", "Megamarket could not carry out the request.")
        raise RynokError("transport_down", message, reason=Reason.SERVER_ERROR)
    return data


async def place_of(fetch: Fetch, city: str | None) -> Place:
    """The site's first suggestion for the city, or Moscow if it has none."""
    name = city or MOSCOW.name

    async def suggest() -> Place:
        body = {"count": 10, "isSkipRegionFilter": True, "query": name}
        first = dig(await api(fetch, "addressSuggestService/address/suggest", body), "items.0")
        full, region, address = (text(dig(first, key)) for key in ("full", "regionId", "addressId"))
        if full and region and address:
            return Place(_town_in(full), region, address)
        return MOSCOW if name == MOSCOW.name else await place_of(fetch, None)

    return await fetch.remember(("place", name), suggest, ADDRESS_TTL)


def _town_in(address: str) -> str:
    towns = re.findall(r"(?:^|, )г\.? ([^,]+)", address)
    return city_name(towns[-1] if towns else address)
