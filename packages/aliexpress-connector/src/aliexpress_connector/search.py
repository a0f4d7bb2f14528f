"""Search."""

import math
import re
from dataclasses import replace
from typing import Annotated, Any

from aliexpress_connector.cities import place_of
from aliexpress_connector.rows import offer_in, total_in
from aliexpress_connector.site import SITE, SOURCE
from aliexpress_connector.tiles import search_page
from mcp_core import Fetch, Listing, ListOptions, Notice, Offer, Page, Probe, RynokError, drift, notice, supporting
from mcp_core.arguments import Query
from mcp_core.parsing import count, dig, rows, text

SORTS = {"price_asc": "price_asc", "price_desc": "price_desc", "newest": "create_desc"}
BLANK_FORM: dict[str, Any] = {
    "catId": "",
    "searchInfo": "",
    "storeIds": [],
    "pgChildren": [],
    "aeBrainIds": [],
    "mainFilters": "",
}
FIRST_PAGE = "1 "  # a page's number, then the `searchInfo` of the one before, without which rows repeat
PAGE_SIZE = 20
PHOTO_TTL = 3600
EXPECTS = ("preloadedData.title", "preloadedData.price.value", "properties.isCombo")
NO_ROWS = notice("aliexpress.no_rows", "The site's answer has no list of goods.")
UNRELATED = notice(
    "aliexpress.unrelated", "No title has a word of the query. The site shows unrelated goods when it finds nothing."
)


@SOURCE.operation(probe=Probe({"query": "фонарь", "limit": 5}, EXPECTS))
async def search(
    fetch: Fetch, query: Query, options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True, city=True)]
) -> Listing:
    """Search AliExpress. A row prices one variant, maybe another thing: check its card."""
    chosen = {
        "sortType": SORTS.get(options.sort),
        "minPrice": math.floor(options.price_min or 0),
        "maxPrice": math.ceil(options.price_max or 0),
    }
    question = BLANK_FORM | {"searchText": query, "searchTrigger": "search_bar", "source": "direct"}
    question |= {name: value for name, value in chosen.items() if value}

    async def read(token: str) -> Page[Offer]:
        warnings: list[Notice] = []
        async with fetch.action():
            place = await place_of(fetch, options.city, warnings)
            page = await _read(fetch, question, token, place.cookies)
        for row in page.rows:  # a card has no photo of its own
            fetch.keep(("photo", row.id), row.image, PHOTO_TTL)
        if token == FIRST_PAGE and page.rows and not any(_is_about(query, row) for row in page.rows):
            warnings.append(UNRELATED)
        return replace(page, region=place.name, warnings=[*warnings, *page.warnings])

    return await options.listing(fetch, read, first=FIRST_PAGE)


async def _read(fetch: Fetch, question: dict[str, Any], token: str, cookies: dict[str, str]) -> Page[Offer]:
    head, _, earlier = token.partition(" ")
    number = count(head) or 1
    asked = question | ({"page": number, "g": "y", "searchInfo": earlier} if number > 1 else {})
    try:
        answer = (await fetch.post(f"{SITE}/aer-webapi/v1/search", json=asked, cookies=cookies, follow_up=True)).json()
    except RynokError as error:
        if error.code != "parser_drift" or number > 1:  # the site's page has no known way to page
            raise
        return await search_page(fetch, question["searchText"], cookies)
    return _page(dig(answer, "data"), number)


def _page(data: Any, number: int) -> Page[Offer]:
    entries = rows(data, "productsFeed.productsV2")
    listed = [entry["snippetContainer"] for entry in entries if dig(entry, "snippetContainer.itemData")]
    pages = count(dig(data, "pagination.totalPages"))
    if not listed:
        has_ended = dig(data, "productsFeed.productsV2") == [] and (number > 1 or pages == 0)
        if not has_ended or dig(data, "errors"):
            raise drift(NO_ROWS, ["productsFeed.productsV2"])
        return Page.empty((number - 1) * PAGE_SIZE, 0)
    following = f"{number + 1} {text(dig(data, 'searchInfo')) or ''}" if number < (pages or 0) else None
    return Page(list(map(offer_in, listed)), following, total_in(listed[0]))


def _is_about(query: str, offer: Offer) -> bool:
    """Words are compared by their beginnings, since Russian ones change their endings."""
    title = (offer.title or "").lower().replace("ё", "е")
    words = re.findall(r"\w+", query.lower().replace("ё", "е"))
    return any(word[:4] in title for word in [word for word in words if len(word) > 2] or words)
