"""Search, which often redirects to a category, a product or a brand."""

import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from dns_connector.card import offers_on_card
from dns_connector.cities import in_city, region_of
from dns_connector.prices import States, priced, sale_fields, stock_in
from dns_connector.site import CLEARANCE_PATH, PRODUCT_PATH, SITE, SOURCE, URL_ID, is_catalogue, url_id
from mcp_core import (
    Fetch,
    Listing,
    ListOptions,
    Notice,
    Offer,
    Page,
    Probe,
    Response,
    RynokError,
    bad_request,
    drift,
    notice,
    supporting,
)
from mcp_core.arguments import HIGHEST_PRICE, Query
from mcp_core.notices import Warnings
from mcp_core.parsing import attribute_at, count, rating, text, text_at

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

PAGE_SIZE = 24
MOST_CATEGORIES = 30
SORTS = {"popular": None, "price_asc": "price-asc", "price_desc": "price-desc", "rating": "rating", "newest": "new"}
ON_SALE = ("now", "today", "tomorrow", "later")
TILE = ".catalog-product"
CLEARANCE: dict[str, dict[str, Any]] = {
    "markdown": {"condition": "used", "note": notice("dns.marked_down", "A marked-down unit: used or damaged.")},
    "stale-stock": {"note": notice("dns.clearance", "Clearance stock.")},
}

Category = Annotated[str | None, Field(description="A category id that an error suggested", pattern=f"^{URL_ID}$")]


@SOURCE.operation(probe=Probe({"query": "пылесос", "limit": 5}, (TILE, "states[].data.price.current")))
async def search(
    fetch: Fetch,
    query: Query,
    options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True, city=True)],
    category: Category = None,
) -> Listing:
    """Search DNS (electronics) for goods on sale. `conditional_price` is for paying online, and `rating` may pool
    several models. DNS often narrows a search to one category, which a warning tells."""
    bounds = (
        f"{math.floor(options.price_min or 0)}-{math.ceil(options.price_max or HIGHEST_PRICE)}"
        if options.price_min or options.price_max
        else None
    )
    filters = {"stock": "-".join(ON_SALE), "order": SORTS[options.sort], "price": bounds}

    async def read(number: int) -> Page[Offer]:
        warnings: list[Notice] = []
        wanted = filters | {"p": str(number) if number > 1 else None}
        async with fetch.action():
            page = await _land(fetch, {"q": query, "category": category}, wanted, warnings)
            page = await in_city(fetch, page, options.city, warnings)
            offers, total = await _results(fetch, page, warnings)
            region = await region_of(fetch, page, warnings)
        more = offers and (number * PAGE_SIZE < total if total else len(offers) >= PAGE_SIZE)
        return Page(offers, number + 1 if more else None, total, region, warnings)

    return await options.listing(fetch, read, first=1)


async def _land(
    fetch: Fetch, question: Mapping[str, str | None], wanted: Mapping[str, str | None], warnings: Warnings
) -> Response:
    """A redirect to a category drops the order, the price and the page, so they are sent again."""

    def obeys(page: Response) -> bool:
        return all(page.params.get(name) == value for name, value in wanted.items() if value)

    page = await fetch.get(f"{SITE}/search/", {**question, **wanted}, follow=is_catalogue)
    if page.path.startswith("/brand/"):
        raise _only_a_brand(page)
    if page.path.startswith("/product/"):
        return page
    if page.path.startswith("/catalog/") or page.params.get("category") != question["category"]:
        warnings.append(notice("dns.narrowed", "The site narrowed this search to one category."))
    if not obeys(page):
        page = await fetch.get(SITE + page.path, {**page.params, **wanted}, follow=is_catalogue)
    if not obeys(page):
        raise drift(notice("dns.filters_lost", "The site no longer keeps a search's order, price range or page."))
    return page


async def _results(fetch: Fetch, page: Response, warnings: list[Notice]) -> tuple[list[Offer], int | None]:
    if page.path.startswith("/product/"):
        return await priced(fetch, page, offers_on_card, warnings), 1
    total = count(text_at(page.html, '[data-role="items-filtered-count"]') or text_at(page.html, ".products-count"))
    if total == 0 or page.html.css_first(".empty-search-results") is not None:
        return [], 0
    return await priced(fetch, page, _offers, warnings), total


def _offers(page: Response, states: States) -> list[Offer]:
    tiles = page.html.css(TILE)
    if not tiles:
        raise drift(notice("dns.no_results", "The page has neither goods nor «nothing found»."), [TILE])
    return [_offer(tile, states) for tile in tiles]


def _offer(tile: "LexborNode", states: States) -> Offer:
    status = tile.attributes.get("data-avail-status")
    shown = stock_in(text_at(tile, ".order-avail-wrap"))
    in_stock = False if shown is False or status == "out_of_stock" else status in ON_SALE or shown
    sale = sale_fields(tile.css_first(".product-buy"), states, in_stock)
    return Offer(
        source="dns",
        title=text_at(tile, f"a{TILE}__name", deep=False),  # without the short specs
        **sale | _identity(attribute_at(tile, f"a{TILE}__name", "href") or ""),
        rating=rating(text_at(tile, f"{TILE}__rating b")),
        review_count=count(text_at(tile, f"{TILE}__rating", deep=False)),
        seller=text_at(tile, f"{TILE}__seller"),
    )


def _identity(link: str) -> dict[str, Any]:
    path = link.removeprefix(SITE)
    if found := re.match(PRODUCT_PATH, path):
        return {"id": found[1], "url": f"{SITE}/product/{found[1]}/"}
    if found := re.match(CLEARANCE_PATH, path):
        return {"id": url_id(found[2]), "url": f"{SITE}{found[0]}/", **CLEARANCE[found[1]]}
    raise drift(notice("dns.no_link", "A tile has no link to its product."), [f"{TILE}__name"])


def _only_a_brand(page: Response) -> RynokError:
    links = ((link.attributes["href"] or "", text(link.text())) for link in page.html.css('a[href*="brand="]'))
    names = {found[1]: name for href, name in links if name and (found := re.search(rf"/catalog/({URL_ID})/", href))}
    choices = [f"{number} ({name})" for number, name in names.items()][:MOST_CATEGORIES]
    by_category = notice("dns.pass_category", "Or pass a category: {choices}.", choices=choices).for_assistant()
    step = notice("dns.add_kind", "Add the kind of goods to the query.").then(by_category if choices else None)
    return bad_request("query", notice("dns.only_a_brand", "DNS takes it for a brand, and shows no goods."), step)
