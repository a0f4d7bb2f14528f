"""Search, from the page's state or, where it has none, from its tiles."""

import math
import re
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from lamoda_connector.prices import price_fields
from lamoda_connector.site import SITE, SOURCE, STATE, TILE, photo_url, product_url, state_of
from mcp_core import Fetch, Listing, ListOptions, Offer, Page, Probe, Response, drift, notice, supporting
from mcp_core.arguments import HIGHEST_PRICE, Query
from mcp_core.parsing import Shape, count, dig, flag, joined, money, rating, rows, text, text_at

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

SORTS = {"popular": "default", "price_asc": "price_asc", "price_desc": "price_desc", "newest": "new"}
PATHS = {None: "/catalogsearch/result/", "men": "/c/4152/default-men/", "women": "/c/4153/default-women/"}
SKU = r"^[A-Za-z0-9]+$"
ONLY_TILES = notice("lamoda.only_tiles", "The site gave a short list: sizes, stock and further pages are unknown.")

Size = Annotated[str | None, Field(description="Russian size in stock: 42, 37,5", pattern=r"^\d{1,3}([.,]5)?$")]


class LamodaOffer(Offer):
    sizes_in_stock: str | None = None  # Russian sizes, between spaces

    def may_fit(self, size: str) -> bool:
        """A size such as 44/46 fits both."""
        return self.sizes_in_stock is None or size in re.split(r"[ /-]", self.sizes_in_stock.replace(".", ","))


class Row(Shape):
    sku: str = Field(pattern=SKU)
    name: str


class Pagination(Shape):
    found: int
    pages: int = 0


class SearchState(Shape):
    pagination: Pagination
    products: list[Row] | None = None


@SOURCE.operation(probe=Probe({"query": "кроссовки", "limit": 5}, ("products[].sku", "products[].prices[].price")))
async def search(
    fetch: Fetch,
    query: Query,
    options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True)],
    size: Size = None,
    gender: Literal["men", "women"] | None = None,
) -> Listing:
    """Search Lamoda for clothes, shoes and accessories. `price` includes the running promotion; the Lamoda Club
    price is conditional. A product in stock may have one size left, so read `sizes_in_stock`."""
    size = size and size.replace(".", ",")
    half_size = "," in (size or "")  # the site's filter is a comma-separated list, so only the rows can be checked
    params = {"q": query, "sort": SORTS[options.sort], "size_values": None if half_size else size}
    if options.price_min or options.price_max:
        params["price"] = f"{math.floor(options.price_min or 0)},{math.ceil(options.price_max or HIGHEST_PRICE)}"

    async def read(number: int) -> Page[Offer]:
        answer = await fetch.get(SITE + PATHS[gender], params | {"page": number})
        page = _from_state(state_of(answer), number) if STATE in answer.text else _from_tiles(answer)
        fitting = [offer for offer in page.rows if not size or offer.may_fit(size)]
        total = page.total if len(fitting) == len(page.rows) else None
        return Page(fitting, page.next, total, warnings=page.warnings)

    return await options.listing(fetch, read, first=1)


def _from_state(state: Any, number: int) -> Page[LamodaOffer]:
    found = SearchState.read(state)
    total = found.pagination.found
    if not total:  # whatever goods the page shows then are suggestions
        return Page([], total=0)
    if not found.products:
        raise drift(notice("lamoda.no_rows", "The site says that it found goods, but lists none."), ["products"])
    term = dig(state, "products_meta.is_predicted_term_corrected") and text(dig(state, "products_meta.predicted_term"))
    return Page(
        [_offer(row) for row in rows(state, "products")],
        number + 1 if number < found.pagination.pages else None,
        total,
        warnings=[notice("lamoda.corrected", "The site searched for «{words}» instead.", words=term)] if term else [],
    )


def _offer(row: dict[str, Any]) -> LamodaOffer:
    sku, sizes = str(row["sku"]).upper(), rows(row, "sizes")
    available = joined(*(size.get("size") for size in sizes if flag(size.get("is_available"))))
    return LamodaOffer(
        source="lamoda",
        id=sku,
        title=joined(row["name"], row.get("model_name")),
        url=product_url(sku, row.get("seo_tail")),
        brand=text(dig(row, "brand.name")),
        **price_fields(row.get("prices"), row.get("price_amount")),
        in_stock=flag(row.get("is_sellable")),
        rating=rating(dig(row, "rating.average_rating"), out_of=100),
        review_count=count(dig(row, "rating.reviews_count")),
        sizes_in_stock=available or ("" if sizes else None),
        colour=text(row.get("color_family")),
        image=photo_url(dig(row, "gallery.0")),
    )


def _from_tiles(page: Response) -> Page[LamodaOffer]:
    offers = [_tile(tile) for tile in page.html.css(f".{TILE}") if re.match(SKU, tile.id or "")]
    if not offers:
        raise drift(notice("lamoda.no_data", "The page has neither its data nor tiles."), ["products", f".{TILE}"])
    return Page(offers, warnings=[ONLY_TILES])


def _tile(tile: "LexborNode") -> LamodaOffer:
    def part(name: str) -> str | None:
        return text_at(tile, f'[class*="x-product-card-description__{name}"]')

    # Only an undiscounted tile has a bare amount in the wrapper; a badge or a second price makes `money` refuse it.
    price = part("price-new") or (None if part("price-old") else part("price-wrap"))
    stars = re.fullmatch(r"(\d(?:[.,]\d+)?) ?(\([\d ]+\))?", text_at(tile, '[class*="_rating_"]') or "")
    sku = (tile.id or "").upper()
    return LamodaOffer(
        source="lamoda",
        id=sku,
        title=part("product-name"),
        url=product_url(sku),
        brand=part("brand-name"),
        price=money(price),
        old_price=money(part("price-old")),
        rating=rating(stars[1]) if stars else None,
        review_count=count(stars[2]) if stars else None,
    )
