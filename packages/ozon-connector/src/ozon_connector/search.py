"""Search pages."""

from typing import Annotated, Any

from mcp_core import Fetch, Listing, ListOptions, Notice, Offer, Page, Probe, notice, supporting
from mcp_core.arguments import HIGHEST_PRICE, Query
from mcp_core.parsing import dig, text
from ozon_connector.site import SOURCE
from ozon_connector.tiles import GRID, TILE_PATHS, offers_in_grids
from ozon_connector.widgets import WidgetPage, decoded, open_page

SORTS = {"price_asc": "price", "price_desc": "price_desc", "rating": "rating", "newest": "new"}
PAGE_SIZE, PAGE_SIZE_BY_PRICE = 8, 36
RESULTS_ROLE = "catalog.searchResultsV2"


@SOURCE.operation(probe=Probe({"query": "чайник", "limit": 5}, TILE_PATHS))
async def search(
    fetch: Fetch, query: Query, options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True)]
) -> Listing:
    """Search Ozon. Rows show the Ozon-card price as `conditional_price`, and sorts and ranges use it; what anyone
    pays is only in ozon_card, up to a tenth higher. To find where one product is cheapest use compare_prices."""
    params = {"text": query, "from_global": True, "deny_category_prediction": True, "sorting": SORTS.get(options.sort)}
    if options.price_min or options.price_max:  # it needs both ends
        params["currency_price"] = f"{options.price_min or 0:.3f};{options.price_max or HIGHEST_PRICE:.3f}"
    page_size = PAGE_SIZE_BY_PRICE if options.sort.startswith("price") else PAGE_SIZE

    async def read(number: int) -> Page[Offer]:
        page = await open_page(fetch, "/search/", params | {"page": number if number > 1 else None})
        offers = _results(page)
        onward = text(page.widget("infiniteVirtualPaginator").get("nextPage"))
        # Without a link, only the page after a full one tells whether the list has ended.
        more = offers and "non_found=1" not in onward if onward else len(offers) >= page_size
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
    return offers_in_grids(page, grids)


def _holds_results(grid: Any, role: str | None) -> bool:
    return role == RESULTS_ROLE if role else "понравится" not in str(dig(grid, "header.title.text"))


def _narrowing(page: WidgetPage) -> list[Notice]:
    if "_was_predicted=true" not in str(dig(page.page_info, "url")):
        return []
    category = text(dig(decoded(page.shared), "catalog.category.name"))
    narrowed = notice("ozon.narrowed", "The site narrowed the search to a category or brand of its own choice.")
    return [narrowed.then(notice("ozon.category", "It chose «{name}».", name=category)) if category else narrowed]
