"""The hosts ("baskets") of a product's static files: details, photos and price history. They need no browser."""

from bisect import bisect_left
from typing import Any

from mcp_core import Fetch, drift, not_found, notice
from mcp_core.parsing import Shape, rows
from wb_connector.site import no_article

ROUTES = "https://cdn.wbbasket.ru/api/v3/upstreams"
ROUTES_TTL = 3 * 3600

FileHosts = list[tuple[int, int, str]]  # last volume, first volume, host; sorted


class HostRange(Shape):
    vol_range_from: int
    vol_range_to: int
    host: str


async def file_hosts(fetch: Fetch) -> FileHosts:
    return await fetch.remember("file_hosts", lambda: _read_hosts(fetch), ROUTES_TTL)


def folder_of(article: int, known: FileHosts) -> str | None:
    volume = article // 100_000
    index = bisect_left(known, (volume,))
    if index == len(known) or known[index][1] > volume:
        return None
    return f"https://{known[index][2]}/vol{volume}/part{article // 1000}/{article}"


async def find_folder(fetch: Fetch, article: int) -> str:
    """A new article can be newer than the remembered table."""
    folder = folder_of(article, await file_hosts(fetch)) or folder_of(article, await _read_hosts(fetch))
    if folder is None:
        raise not_found(no_article(article))
    return folder


async def details_of(fetch: Fetch, article: int) -> Any:
    url = f"{await find_folder(fetch, article)}/info/ru/card.json"
    return (await fetch.get(url, missing=no_article(article))).json()


async def _read_hosts(fetch: Fetch) -> FileHosts:
    maps = rows((await fetch.get(ROUTES)).json(), "origin.mediabasket_route_map")
    routes = [HostRange.read(row) for entry in maps if entry.get("method") == "range" for row in rows(entry, "hosts")]
    if not routes:
        raise drift(
            notice("wb.no_file_hosts", "The site's table of file hosts is empty."), ["origin.mediabasket_route_map"]
        )
    return sorted((route.vol_range_to, route.vol_range_from, route.host) for route in routes)
