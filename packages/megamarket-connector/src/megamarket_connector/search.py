"""Search. The site may take a query for a category or a product, and text alone can come back empty."""

import math
import re
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from mcp_core import Fetch, Listing, ListOptions, Offer, Page, Probe, drift, notice, supporting
from mcp_core.arguments import Query
from mcp_core.models import Money
from mcp_core.parsing import Shape, count, dig, flag, money, rating, rows, text
from megamarket_connector.card import card, note_listed
from megamarket_connector.offer_fields import Goods, goods_fields, terms_fields
from megamarket_connector.site import SITE, SOURCE, Place, api, place_of

PAGE_SIZE = 44
MEANING_TTL = 3600
TEXT_FAILS = "text fails"  # kept once the site has counted goods for a text, yet listed none
SORTS = {"popular": 0, "price_asc": 1, "price_desc": 2, "rating": 3, "newest": 5}
BOUNDS = {"EXACT_VALUE": 0, "LEFT_BOUND": 1, "RIGHT_BOUND": 2}
PRICE_FILTER = "88C83F68482F447C9F4E401955196697"
ONE_SELLER = notice("megamarket.one_seller", "Each price is one seller's; a product's card has the cheapest.")
ONE_PRODUCT = notice("megamarket.one_product", "The site took the query for this one product.")
MAYBE_REFUSED = notice("megamarket.maybe_refused", "An empty list can also be a refusal. Signing in may help.")

Meaning = dict[str, Any]
Answer = dict[str, Any]


class SearchOffer(Offer):
    bonus_up_to: Money | None = None


class Row(Shape):
    goods: Goods


class SearchAnswer(Shape):
    items: list[Row]
    total: int
    listing_size: int = 0
    limit: int = 0


@SOURCE.operation(probe=Probe({"query": "чайник", "limit": 5}, ("items[].goods.title", "favoriteOffer.finalPrice")))
async def search(
    fetch: Fetch, query: Query, options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True, city=True)]
) -> Listing:
    """Search Megamarket. A row has one seller's price, often not the lowest: see megamarket_offers. Bonuses are
    points paid later, not a discount. Experimental: the site often refuses."""

    async def read(offset: int) -> Page[Offer]:
        async with fetch.action():
            place = await place_of(fetch, options.city)

            async def ask(meaning: Meaning) -> Answer:
                body = _question(query, meaning, _price_filters(options.price_min, options.price_max))
                body |= {"offset": offset, "sorting": SORTS[options.sort], "addressId": place.address_id}
                return await api(fetch, "catalogService/catalog/search", body, place)

            meaning, data = await _meaning(fetch, query, place, ask)
            if goods_id := _id(dig(meaning, "goods.goodsId")):
                return _only_row(await card(fetch, goods_id, options.city), place)
            page = _page(data or await ask(meaning), offset, meaning, place)
            note_listed(fetch, page.rows)
            return page

    return await options.listing(fetch, read, first=0)


async def _meaning(
    fetch: Fetch, query: str, place: Place, ask: Callable[[Meaning], Awaitable[Answer]]
) -> tuple[Meaning, Answer | None]:
    """What the site makes of the query, and its rows if they came on the way.

    A common query redirects to a category or a product, and the site reads that address back for us. Any other is
    tried as text first, which saves a request whenever it finds goods.
    """
    if (known := fetch.recall(("meaning", query))) is not None:
        return known, None
    landing = await fetch.get(f"{SITE}/catalog/", {"q": query}, follow=True)
    stayed = re.fullmatch(r"[^?]*/catalog/\?q=[^&#]*", landing.url)
    by_text = await ask({}) if stayed and not fetch.recall(TEXT_FAILS) else None
    meaning = {} if rows(by_text, "items") else await _explained(fetch, landing.url, place)
    fetch.keep(("meaning", query), meaning, MEANING_TTL)
    if count(dig(by_text, "total")) and not rows(by_text, "items"):
        fetch.keep(TEXT_FAILS, True, MEANING_TTL)
    return meaning, by_text if _question(query, meaning, []) == _question(query, {}, []) else None


async def _explained(fetch: Fetch, url: str, place: Place) -> Meaning:
    params = (await api(fetch, "urlService/url/parse", {"url": url}, place)).get("params")
    if not isinstance(params, dict):
        raise drift(notice("megamarket.no_meaning", "The site no longer explains its own search address."), ["params"])
    return params


def _question(query: str, meaning: Meaning, price_filters: list[dict[str, Any]]) -> dict[str, Any]:
    collection_id = _id(dig(_collection(meaning), "collectionId"))
    filters = [
        chosen | {"type": BOUNDS.get(chosen.get("type", ""), chosen.get("type"))}
        for chosen in rows(meaning, "selectedListingFilters")
    ]
    return {
        "requestVersion": 10,
        "searchText": text(meaning.get("searchText")) or query,
        "collectionId": collection_id,
        "selectedAssumedCollectionId": collection_id,
        "limit": PAGE_SIZE,
        "selectedFilters": filters + price_filters,
        "showNotAvailable": True,
        "isMultiCategorySearch": bool(meaning.get("isMultiCategorySearch")),
        "searchByOriginalQuery": False,
        "selectedSuggestParams": [],
        "expandedFiltersIds": [],
        "ageMore18": None,
        "merchant": None,
    }


def _price_filters(lowest: float | None, highest: float | None) -> list[dict[str, Any]]:
    ends = {"LEFT_BOUND": math.floor(lowest or 0), "RIGHT_BOUND": math.ceil(highest or 0)}
    return [{"filterId": PRICE_FILTER, "type": BOUNDS[end], "value": str(at)} for end, at in ends.items() if at]


def _page(data: Answer, offset: int, meaning: Meaning, place: Place) -> Page[Offer]:
    found = SearchAnswer.read(data)
    if not found.items:
        if offset == 0 and (found.total or found.listing_size):
            raise drift(
                notice("megamarket.no_rows", "The site counts goods for this query, but lists none."), ["items"]
            )
        return Page([], total=0, region=place.name, warnings=[] if offset else [MAYBE_REFUSED])
    offers = [_offer(row.goods.id, item) for row, item in zip(found.items, data["items"], strict=True)]
    onward = offset + found.limit  # the site's own page size, whatever was asked for
    more = offset < onward < found.total and offers[-1].in_stock is not False
    warnings = [ONE_SELLER]
    if collection := _collection(meaning):
        name = _selected(rows(data, "collectionSelector.collections")) or text(dig(collection, "title", "collectionId"))
        warnings.append(
            notice("megamarket.category", "The rows and total may be the whole category «{name}».", name=name)
        )
    return Page(offers, onward if more else None, found.total, place.name, warnings)


def _offer(goods_id: str, item: dict[str, Any]) -> Offer:
    return SearchOffer(
        id=goods_id,
        **goods_fields(item["goods"]),
        **terms_fields(item.get("favoriteOffer")),
        in_stock=flag(item.get("isAvailable")),
        rating=rating(item.get("rating")),
        review_count=count(item.get("reviewCount")) or None,
        bonus_up_to=money(item.get("bonusAmount")),
    )


def _only_row(product: Offer, place: Place) -> Page[Offer]:
    row = SearchOffer(**{name: value for name, value in product if name in SearchOffer.model_fields})
    return Page([row], total=1, region=place.name, warnings=[ONE_PRODUCT])


def _collection(meaning: Meaning) -> Any:
    known = (dig(meaning, path) for path in ("collection", "menuNode.collection"))
    return next((collection for collection in known if _id(dig(collection, "collectionId"))), None)


def _selected(tree: list[dict[str, Any]]) -> str | None:
    names = (
        _selected(rows(node, "childCollections")) or (node.get("isSelected") and node.get("name")) for node in tree
    )
    return text(next(filter(None, names), None))


def _id(value: object) -> str | None:
    """The site writes 0 for an id that is absent."""
    return None if text(value) == "0" else text(value)
