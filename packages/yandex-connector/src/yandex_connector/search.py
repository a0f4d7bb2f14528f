"""Search pages and their snippets."""

import math
import re
from typing import Annotated, Any

from pydantic import Field

from mcp_core import Fetch, Listing, ListOptions, Offer, Page, Probe, drift, notice, supporting
from mcp_core.arguments import Query
from mcp_core.delivery import days_until
from mcp_core.markup import schema_stock
from mcp_core.models import Identity
from mcp_core.parsing import count, dig, flag, https_url, money, rating, rows, text
from yandex_connector.page_data import PageData, is_marked_down, open_page
from yandex_connector.site import SITE, SOURCE, url_of

SORTS = {"popular": "dpop", "price_asc": "aprice", "price_desc": "dprice", "rating": "rating"}
ADVERT_ZONES = ("madvIncut", "ScrollBox", "recomMadv")
NOTHING_FOUND = "Попробуйте сформулировать запрос"
SNIPPET_PATHS = ("[data-zone-name=productSnippet]", "oskuId", "additionalPrices[].priceValue")
ONLY_PAY_PRICES = notice("yandex.only_pay_prices", "The site listed only Yandex Pay prices; cards have ordinary ones.")
UNSORTED = notice("yandex.unsorted", "The site did not apply this sort, so only the rows shown are in order.")


class YandexOffer(Offer):
    rating_count: int | None = None  # stars given, with or without a review
    ware_id: str | None = Field(default=None, exclude=True)

    @property
    def key(self) -> str:
        """Several sellers can offer one product."""
        return f"{self.id} {self.ware_id}"


@SOURCE.operation(probe=Probe({"query": "чайник", "limit": 5}, SNIPPET_PATHS))
async def search(
    fetch: Fetch, query: Query, options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True)]
) -> Listing:
    """Search Yandex Market, up to 24 rows a call; the first are mostly `sponsored`. `conditional_price` needs the
    Yandex Pay card. To find where one product is cheapest use compare_prices."""
    params = {
        "text": query,
        "how": None if options.sort == "popular" else SORTS[options.sort],
        "pricefrom": math.floor(options.price_min) if options.price_min else None,
        "priceto": math.ceil(options.price_max) if options.price_max else None,
    }

    async def read(number: int) -> Page[Offer]:
        page = await open_page(fetch, f"{SITE}/search", params | {"page": number if number > 1 else None})
        return read_results(page, number, SORTS[options.sort])

    return await options.listing(fetch, read, first=1)


def read_results(page: PageData, number: int, order: str) -> Page[Offer]:
    facts = next(iter(rows([*page.collection("visibleSearchResult").values()])), {})
    total = count(facts.get("total"))
    if facts.get("isEmpty") is True or (not total and page.says(NOTHING_FOUND)):
        return Page([], total=0, region=page.region)
    if (count(facts.get("page")) or number) != number:
        raise drift(notice("yandex.other_page", "The site sent another page in place of page {page}.", page=number))
    listed = _item_list(page)
    offers = [_offer(snippet, listed.get(str(snippet["oskuId"]))) for snippet in snippets(page)]
    warnings = [] if offers else [ONLY_PAY_PRICES]
    offers = offers or [_listed_offer(osku, item) for osku, item in listed.items()]
    if not any(offer.title for offer in offers):
        raise drift(notice("yandex.no_results", "The page holds neither results nor «nothing found»."), SNIPPET_PATHS)
    if facts.get("sortId", order) != order:
        warnings.append(UNSORTED)
    return Page(offers, number + 1 if facts.get("hasNextPage") is True else None, total, page.region, warnings)


def snippets(page: PageData) -> list[dict[str, Any]]:
    zones = page.zones("productSnippet", outside=ADVERT_ZONES)
    return [zone for zone in zones if zone.get("type") == "offer" and count(zone.get("oskuId"))]


def _item_list(page: PageData) -> dict[str, Any]:
    items = (row.get("item") for row in rows(page.linked("ItemList"), "itemListElement"))
    return {found[1]: item for item in items if (found := re.search(r"/card/[^/]+/(\d+)$", str(dig(item, "url"))))}


def _offer(snippet: dict[str, Any], item: Any) -> Offer:
    osku = str(snippet["oskuId"])
    return YandexOffer(
        source="yandex",
        id=osku,
        ware_id=text(snippet.get("wareId")),
        title=text(snippet.get("title") or dig(item, "name")),
        url=url_of(osku),
        **_prices(snippet),
        in_stock=flag(snippet.get("isAvailable")),
        rating=rating(dig(snippet, "rating.rating")),
        rating_count=count(dig(snippet, "rating.gradesCount")),
        seller=next((text(row.get("title")) for row in rows(snippet, "signals") if row.get("type") == "shop"), None),
        delivery_days=_delivery_days(snippet),
        original=any(row.get("badgeType") == "Original" for row in rows(snippet, "featureBadges")) or None,
        sponsored=flag(snippet.get("sponsored")) or None,
        cross_border=flag(snippet.get("isCrossBorder")) or None,
        condition="used" if is_marked_down(snippet.get("featureBadges")) else None,
        image=https_url(dig(item, "image")),
        identity=Identity(category=text(snippet.get("hid")), cluster=text(snippet.get("marketSku"))),
    )


def _delivery_days(snippet: dict[str, Any]) -> int | None:
    """Of the fastest way. Each has a span of dates, and only its end is a promise."""
    ends = (days_until(way.get("dateTo")) for way in rows(snippet, "availableDelivery"))
    return min((days for days in ends if days is not None), default=None)


def _prices(snippet: dict[str, Any]) -> dict[str, Any]:
    """A snippet's own `price` is the crossed-out one whenever anything speaks of a discount."""
    others = {str(row.get("priceType")): money(row.get("priceValue")) for row in rows(snippet, "additionalPrices")}
    badges = {str(row.get("badgeType")) for row in rows(snippet, "featureBadges")}
    discounted = others.keys() - {"yaBank"} or "SIMPLEDiscountTokenType" in badges
    base = money(snippet.get("price"))
    price = others.get("withDiscount") if discounted else base
    old_price = base if price else None
    return {
        "price": price,
        "conditional_price": others.get("yaBank"),
        "price_condition": "card",
        "old_price": old_price,
    }


def _listed_offer(osku: str, item: Any) -> Offer:
    return YandexOffer(
        source="yandex",
        id=osku,
        title=text(dig(item, "name")),
        url=url_of(osku),
        conditional_price=money(dig(item, "offers.price")),
        price_condition="card",
        in_stock=schema_stock(item),
        rating=rating(dig(item, "aggregateRating.ratingValue")),
        rating_count=count(dig(item, "aggregateRating.ratingCount")),
        image=https_url(dig(item, "image")),
    )
