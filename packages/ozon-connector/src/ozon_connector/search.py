"""Search pages and their tiles."""

import re
from html import unescape
from itertools import pairwise
from typing import Annotated, Any

from mcp_core import Fetch, Listing, ListOptions, Notice, Offer, Page, Probe, notice, supporting
from mcp_core.arguments import HIGHEST_PRICE, Query
from mcp_core.parsing import count, dig, https_url, rating, rows, text
from ozon_connector.site import SOURCE, roubles, url_of
from ozon_connector.widgets import WidgetPage, decoded, open_page

SORTS = {"price_asc": "price", "price_desc": "price_desc", "rating": "rating", "newest": "new"}
GRID, RESULTS_ROLE = "tileGridDesktop", "catalog.searchResultsV2"
CARD_STYLES = ("CARD_PRICE", "SALE_PRICE")
USED_BADGE = r"(?i)уцен[её]н|восстановлен"  # its slot also holds sales and stock, so no badge does not mean new
TILE_PATHS = ("items[].sku", "items[].mainState[].textDS.text", "items[].mainState[].priceV2.price")


@SOURCE.operation(probe=Probe({"query": "чайник", "limit": 5}, TILE_PATHS))
async def search(
    fetch: Fetch, query: Query, options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True)]
) -> Listing:
    """Search Ozon. Rows show the Ozon-card price as `conditional_price`, and sorts and ranges use it; what anyone
    pays is only in ozon_card, up to a tenth higher. To find where one product is cheapest use compare_prices."""
    params = {"text": query, "from_global": True, "deny_category_prediction": True, "sorting": SORTS.get(options.sort)}
    if options.price_min or options.price_max:  # it needs both ends
        params["currency_price"] = f"{options.price_min or 0:.3f};{options.price_max or HIGHEST_PRICE:.3f}"

    async def read(number: int) -> Page[Offer]:
        page = await open_page(fetch, "/search/", params | {"page": number if number > 1 else None})
        offers = _results(page)
        onward = text(page.widget("infiniteVirtualPaginator").get("nextPage"))
        more = offers and onward and "non_found=1" not in onward
        return Page(offers, number + 1 if more else None, region=page.region, warnings=_narrowing(page))

    return await options.listing(fetch, read, first=1)


def _results(page: WidgetPage) -> list[Offer]:
    """Empty and past-the-end pages are filled with unrelated goods, in grids just like that of the results."""
    if page.states("searchResultsError") or "catalog.searchEmptyState" in page.roles("statusWidget").values():
        return []
    roles = page.roles(GRID)
    if roles and all(str(role).startswith("shelf.") for role in roles.values()) and set(page.states(GRID)) <= {*roles}:
        return []
    grids = [grid for key, grid in page.states(GRID).items() if _holds_results(grid, roles.get(key))]
    offers = [_offer(tile) for grid in grids for tile in rows(grid, "items") if count(tile.get("sku"))]
    if not any(offer.title for offer in offers):
        raise page.unreadable(*TILE_PATHS)
    return offers


def _holds_results(grid: Any, role: str | None) -> bool:
    return role == RESULTS_ROLE if role else "понравится" not in str(dig(grid, "header.title.text"))


def _narrowing(page: WidgetPage) -> list[Notice]:
    if "_was_predicted=true" not in str(dig(page.page_info, "url")):
        return []
    category = text(dig(decoded(page.shared), "catalog.category.name"))
    narrowed = notice("ozon.narrowed", "The site narrowed the search to a category or brand of its own choice.")
    return [narrowed.then(notice("ozon.category", "It chose «{name}».", name=category)) if category else narrowed]


def _offer(tile: dict[str, Any]) -> Offer:
    sku, atoms = str(tile["sku"]), rows(tile, "mainState")
    title = next((text(dig(atom, "textDS.text")) for atom in atoms if atom.get("id") == "name"), None)
    return Offer(
        source="ozon",
        id=sku,
        title=title and text(unescape(title)),
        url=url_of(sku),
        **_prices(atoms),
        in_stock=True if dig(tile, "multiButton.ozonButton.addToCart") else None,
        rating=rating(_label_after("star", atoms)),
        review_count=count(_label_after("dialog", atoms)),
        condition="used" if re.search(USED_BADGE, str(dig(tile, "tileImage.leftBottomBadgeV2.text"))) else None,
        note=notice("ozon.adult_goods", "18+") if tile.get("isAdult") is True else None,
        image=https_url(dig(tile, "tileImage.items.0.image.link")),
    )


def _prices(atoms: list[dict[str, Any]]) -> dict[str, Any]:
    """A price is for everyone only when the tile names a style, and it is not one of the Ozon card's."""
    block = next((atom["priceV2"] for atom in atoms if "priceV2" in atom and "×" not in str(atom["priceV2"])), None)
    amounts = {str(row.get("textStyle")): roubles(row.get("text")) for row in reversed(rows(block, "price"))}
    style = dig(block, "priceStyle.styleType")
    for_everyone = isinstance(style, str) and re.fullmatch(r"[A-Z][A-Z_]+", style) and style not in CARD_STYLES
    return {
        "price" if for_everyone else "conditional_price": amounts.get("PRICE"),
        "price_condition": "card",
        "old_price": amounts.get("ORIGINAL_PRICE"),
    }


def _label_after(icon: str, atoms: list[dict[str, Any]]) -> Any:
    pairs = (pair for atom in atoms for pair in pairwise(rows(atom, "labelListV2.items")))
    return next((dig(label, "text.text") for mark, label in pairs if icon in str(dig(mark, "icon.icon.icon"))), None)
