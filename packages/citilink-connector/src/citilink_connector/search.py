"""Search."""

import math
from dataclasses import replace
from typing import Annotated, Any

from citilink_connector.graphql import VIEWER, ask, city_cookie, region_in
from citilink_connector.pages import search_page
from citilink_connector.products import FIELDS, offer_fields
from citilink_connector.site import SOURCE
from mcp_core import Fetch, Listing, ListOptions, Notice, Offer, Page, Probe, RynokError, drift, notice, supporting
from mcp_core.arguments import HIGHEST_PRICE, Query
from mcp_core.parsing import count, dig, flag, rows
from mcp_core.transport.paging import require_prices

PAGE_SIZE = 48
SORTS = {"popular": "relevance", "price_asc": "price", "price_desc": "price", "rating": "rating"}
SEARCH = f"""query($f: CatalogFilter_FullSearchFilterInput!) {{ {VIEWER} fullSearchFilter(filter: $f) {{
record {{ products {{ {FIELDS} }} pageInfo {{ totalItems hasNextPage }} }} error {{ __typename }} }} }}"""


@SOURCE.operation(probe=Probe({"query": "чайник", "limit": 5}, ("products[].name", "products[].price.current")))
async def search(
    fetch: Fetch, query: Query, options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True, city=True)]
) -> Listing:
    """Search Citilink (electronics). It is loose: "rtx 5070" also finds the 5070 Ti. Prices are per unit, so mind
    `min_order`; `conditional_price` needs the Citilink club, and `rating` covers the whole variant line."""
    question = {
        "searchText": query,
        "categoryId": "0",
        "sorting": {
            "id": SORTS[options.sort],
            "direction": f"SORT_DIRECTION_{'ASC' if options.sort == 'price_asc' else 'DESC'}",
        },
        "conditions": _conditions(options.price_min, options.price_max),
        "popularitySegmentId": "THREE",
    }

    async def read(number: int) -> Page[Offer]:
        warnings: list[Notice] = []
        cookies = await city_cookie(fetch, options.city, warnings)
        variables = {"f": question | {"pagination": {"page": number, "perPage": PAGE_SIZE}}}
        try:
            page = _page(await ask(fetch, SEARCH, variables, cookies), number)
        except RynokError as error:
            if error.code != "parser_drift" or number > 1:  # the site's page has no known way to page
                raise
            page = await search_page(fetch, query, cookies)
        return replace(page, warnings=[*warnings, *page.warnings])

    return await options.listing(fetch, read, first=1)


def _conditions(price_min: float | None, price_max: float | None) -> list[dict[str, Any]]:
    bounds = {"fromValue": str(math.floor(price_min or 0)), "toValue": str(math.ceil(price_max or HIGHEST_PRICE))}
    return [{"filterGroupId": "price_filter_group_id", "range": bounds}] if price_min or price_max else []


def _page(answer: Any, number: int) -> Page[Offer]:
    record = dig(answer, "data.fullSearchFilter.record")
    offers = [Offer(**offer_fields(product)) for product in rows(record, "products")]
    total = count(dig(record, "pageInfo.totalItems"))
    if not offers and (total is None or total > (number - 1) * PAGE_SIZE):
        raise drift(notice("citilink.no_rows", "The site's answer has no list of goods."), ["record.products"])
    require_prices(offers)
    return Page(offers, number + 1 if flag(dig(record, "pageInfo.hasNextPage")) else None, total, region_in(answer))
