"""The website's search. The API has none: it ignores the words and returns the whole catalogue."""

import re
from typing import Annotated, Any

from detmir_connector.products import Products, offer_of
from detmir_connector.regions import CODES, city_in, region_of
from detmir_connector.site import SITE, SOURCE
from mcp_core import Fetch, Listing, ListOptions, Offer, Page, Probe, drift, notice, supporting
from mcp_core.arguments import Query
from mcp_core.parsing import count, dig, joined, json_after, rows, text

STATE = r"window\.appData\s*=\s*JSON\.parse\("
PAGE_SIZE = 36
FILLER_WORDS = frozenset({"для", "без", "под", "над", "при", "или", "the", "for", "and"})
PADDED = notice("detmir.padded", "The site did not recognise the query, so some rows may be unrelated goods.")


@SOURCE.operation(probe=Probe({"query": "конструктор", "limit": 5}, ("data.items[].title", "items[].price.price")))
async def search(fetch: Fetch, query: Query, options: Annotated[ListOptions, supporting(city=True)]) -> Listing:
    """Search Detsky Mir (children's and pet goods) by words or a barcode, most popular first. `conditional_price`
    needs the promo code in `note`. To find where one product is cheapest use compare_prices."""
    region = region_of(options.city)
    params = {"qt": query, "searchType": "common", "searchMode": "common"}

    async def read(number: int) -> Page[Offer]:
        url = f"{SITE}/search/results/{f'page/{number}/' if number > 1 else ''}"
        answer = await fetch.get(url, params, cookies={"geoCityDMIso": CODES[region]})
        return _read_page(json_after(answer.text, STATE), query, number, region)

    return await options.listing(fetch, read, first=1)


def _read_page(state: Any, query: str, number: int, asked: str) -> Page[Offer]:
    found = Products.read(dig(state, "catalog.data"))
    region = city_in(dig(state, "region.data.iso"), asked) or text(dig(state, "region.data.region"))
    size = count(found.meta.limit) or PAGE_SIZE
    if number > 1 and count(found.meta.offset) != (number - 1) * size:
        raise drift(notice("detmir.other_page", "The site sent another page in place of page {page}.", page=number))
    if number == 1 and found.meta.length and not found.items:
        raise drift(notice("detmir.no_rows", "The site counts results but lists none."), ["catalog.data.items"])
    offers = [offer_of(item) for item in found.items]
    recognised = bool(rows(state, "search.suggestions"))
    related = [_mentions(item, query) for item in found.items]
    if not recognised and not any(related):  # a miss is padded with hundreds of goods
        return Page([], total=0 if number == 1 else None, region=region)
    more = offers and number * size < found.meta.length
    warnings = [] if recognised or all(related) else [PADDED]
    return Page(offers, number + 1 if more else None, found.meta.length, region, warnings)


def _mentions(item: dict[str, Any], query: str) -> bool:
    """Whether any word of the query, in any grammatical form, names this product."""
    brands = [brand.get("title") for brand in rows(item, "brands")]
    known = _words(
        joined(item["id"], item["title"], item.get("article"), *brands, *(item.get("bar_codes") or ())) or ""
    )
    asked = _words(query)
    telling = {word for word in asked if len(word) > 2} - FILLER_WORDS or asked
    stems = tuple(word[: max(4, len(word) - 2)] for word in telling if word.isalpha() and len(word) > 2)
    return any(word in telling or word.startswith(stems) for word in known)


def _words(phrase: str) -> set[str]:
    return set(re.findall(r"\w+", phrase.lower().replace("ё", "е")))
