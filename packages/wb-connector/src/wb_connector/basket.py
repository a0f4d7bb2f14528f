"""The static files of a product: details, photos and price history. They need no browser."""

from bisect import bisect_left
from typing import Any

from mcp_core import Fetch, drift, not_found
from mcp_core.parsing import Shape, rows

ROUTES = "https://cdn.wbbasket.ru/api/v3/upstreams"
ROUTES_TTL = 3 * 3600

Baskets = list[tuple[int, int, str]]  # last volume, first volume, host; sorted


class Route(Shape):
    vol_range_from: int
    vol_range_to: int
    host: str


async def baskets(fetch: Fetch) -> Baskets:
    return await fetch.remember("baskets", lambda: _read_baskets(fetch), ROUTES_TTL)


def folder_of(article: int, known: Baskets) -> str | None:
    volume = article // 100_000
    index = bisect_left(known, (volume,))
    if index == len(known) or known[index][1] > volume:
        return None
    return f"https://{known[index][2]}/vol{volume}/part{article // 1000}/{article}"


async def find_folder(fetch: Fetch, article: int) -> str:
    """A new article can be newer than the remembered table."""
    folder = folder_of(article, await baskets(fetch)) or folder_of(article, await _read_baskets(fetch))
    if folder is None:
        raise not_found(f"Wildberries has no article {article}.")
    return folder


async def details_of(fetch: Fetch, article: int) -> Any:
    url = f"{await find_folder(fetch, article)}/info/ru/card.json"
    return (await fetch.get(url, missing=f"Wildberries has no article {article}.")).json()


async def _read_baskets(fetch: Fetch) -> Baskets:
    maps = rows((await fetch.get(ROUTES)).json(), "origin.mediabasket_route_map")
    routes = [Route.read(row) for entry in maps if entry.get("method") == "range" for row in rows(entry, "hosts")]
    if not routes:
        raise drift("Wildberries' table of file hosts is empty.", ["origin.mediabasket_route_map"])
    return sorted((route.vol_range_to, route.vol_range_from, route.host) for route in routes)
