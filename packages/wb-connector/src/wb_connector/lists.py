"""What search, category feeds and assortments share: their options, and how their pages end."""

from typing import Annotated, Any

from mcp_core import ListOptions, Offer, Page, notice, supporting
from mcp_core.parsing import count
from mcp_core.transport.paging import LazyRows
from wb_connector.extras import Extras
from wb_connector.products import Items, offer_of

PAGE_SIZE = 100
SORTS = {"popular": "popular", "price_asc": "priceup", "price_desc": "pricedown", "rating": "rate", "newest": "newly"}

Options = Annotated[ListOptions, supporting(sorts=SORTS, price_range=True, city=True)]


def list_params(options: ListOptions) -> dict[str, Any]:
    params = {"sort": SORTS[options.sort]}
    if options.price_min or options.price_max:  # with one end only, the page comes back empty
        low, high = options.price_min or 0.01, options.price_max or 999_999_999
        params["priceU"] = f"{round(low * 100)};{round(high * 100)}"
    return params


def page_of(found: Items, number: int, last: int, region: str, extras: Extras) -> Page[Offer]:
    """The site serves no page after `last`, however many goods it counts."""
    total, earlier = count(found.total), (number - 1) * PAGE_SIZE
    if not found.products:
        return Page.empty(earlier, total, region)
    offers = LazyRows(found.products, lambda item: offer_of(item, extras))
    more = total > earlier + PAGE_SIZE if total else len(found.products) >= PAGE_SIZE
    if more and number >= last:
        ceiling = notice(
            "wb.list_ceiling",
            "The site shows only the first {rows} rows of a list. Narrow the price range to see the rest.",
            rows=last * PAGE_SIZE,
        )
        return Page(offers, None, total, region, [ceiling], cut_short=True)
    return Page(offers, number + 1 if more else None, total, region)
