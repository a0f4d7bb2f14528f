"""Live cards, one or many, and the site's own price history."""

import asyncio
from typing import Annotated, Any

from pydantic import Field

from mcp_core import FIRST_HIT, Card, Fetch, Notice, Offer, Probe, Variant, drift, notice
from mcp_core.arguments import MOST_PHOTOS, City, Product
from mcp_core.models import PricePoint, PriceSeries
from mcp_core.parsing import count, description, dig, iso_date, money, rows, spec_table, text
from mcp_core.shop import Cards
from wb_connector.extras import read_extras
from wb_connector.file_hosts import details_of, find_folder, folder_of
from wb_connector.products import lacks_size, linked_fields, live_item, live_items
from wb_connector.site import SOURCE, product_of, region_of

NO_HISTORY = notice("wb.no_history", "The site keeps no history for this article.")
ONE_HISTORY = notice("wb.one_history", "The site keeps one history for the article, not one for each size.")


class WbCard(Card):
    sizes: list[Variant] | None = None
    other_articles: list[str] | None = None  # other colours and models sold on the same page


@SOURCE.operation(
    probe=Probe({"product": FIRST_HIT}, ("products[].name", "products[].matchId", "sizes[].price.product"))
)
async def card(fetch: Fetch, product: Product, city: City = None) -> WbCard:
    """One Wildberries product: live price and stock, sizes, specs, description and seller. `price` is that of the
    size in the link (`chosen`), or else of the cheapest on sale. The wallet price is an estimate."""
    (article, size_id), region, warnings = product_of(product), region_of(city), list[Notice]()
    item, extras = await asyncio.gather(live_item(fetch, article, region), read_extras(fetch))
    fields = linked_fields(item, size_id, extras, warnings)
    unread = notice("wb.no_specs", "Could not read the specs and description.")
    details = await fetch.details(details_of(fetch, article), unread, warnings)
    related = dig(details, "colors")
    return WbCard(
        **fields,
        region=region,
        warnings=warnings,
        lacks_chosen=lacks_size(item, size_id),
        seller_id=text(item.supplier_id),
        description=description(dig(details, "description")),
        gallery=_gallery(folder_of(article, extras.file_hosts), details),
        specs=_specs(details) or None,
        sizes=[size.as_variant() for size in item.sizes if size.label] or None,
        other_articles=[str(other) for other in related if other != article] if isinstance(related, list) else None,
    )


@SOURCE.operation()
async def cards(
    fetch: Fetch,
    products: Annotated[list[Product], Field(min_length=1, max_length=100)],
    city: City = None,
) -> Cards:
    """Live price and stock of up to 100 Wildberries products in one request, in the order asked."""
    asked = [product_of(product, "products") for product in products]
    articles, region = list(dict.fromkeys(article for article, _ in asked)), region_of(city)
    items, extras = await asyncio.gather(live_items(fetch, articles, region), read_extras(fetch))
    offers, found = list[Offer](), dict[tuple[int, str | None], Card]()
    for article, size_id in dict.fromkeys(asked):
        if article in items:
            fields = linked_fields(items[article], size_id, extras, own := list[Notice]())
            offers.append(Offer(**fields))
            lacking = lacks_size(items[article], size_id)
            found[article, size_id] = Card(**fields, region=region, warnings=own, lacks_chosen=lacking)
    warnings = [warning for card in found.values() for warning in card.warnings]
    if absent := [article for article in articles if article not in items]:
        warnings.append(notice("wb.absent", "Unknown or delisted: {articles}.", articles=absent))
    return Cards(items=offers, each=list(map(found.get, asked)), region=region, warnings=warnings)


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("[].dt", "[].price.RUB")))
async def history(fetch: Fetch, product: Product) -> PriceSeries:
    """Wildberries' own price history of a product: weekly averages in roubles, with gaps, oldest first. The last
    point can be months old and is not today's price."""
    article, size_id = product_of(product)
    answer = await fetch.get(f"{await find_folder(fetch, article)}/info/price-history.json", allow=(404,))
    if answer.status == 404:
        await details_of(fetch, article)  # tells an unknown article from one without a history
        return PriceSeries(items=[], warnings=[NO_HISTORY])
    points = [(iso_date(row.get("dt")), money(dig(row, "price.RUB"), minor=True)) for row in rows(answer.json())]
    items = [PricePoint(date=date, price=price) for date, price in points if date and price]
    if answer.json() and not items:
        problem = notice("wb.unreadable_history", "The site's price history has no readable point.")
        raise drift(problem, ["[].dt", "[].price.RUB"])
    return PriceSeries(items=items, warnings=[ONE_HISTORY] if size_id else [])


def _gallery(folder: str | None, details: Any) -> list[str]:
    last = min(count(dig(details, "media.photo_count")) or 0, MOST_PHOTOS)
    return [f"{folder}/images/big/{number}.webp" for number in range(1, last + 1)] if folder else []


def _specs(details: Any) -> dict[str, str]:
    return spec_table((option.get("name"), option.get("value")) for option in rows(details, "options"))
