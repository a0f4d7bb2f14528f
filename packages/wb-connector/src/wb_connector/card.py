"""Live cards, one or many, and the site's own price history."""

import asyncio
from typing import Annotated, Any

from pydantic import Field

from mcp_core import FIRST_HIT, Card, Fetch, Offers, Probe, Variant, drift, not_found
from mcp_core.arguments import City, Product
from mcp_core.models import PricePoint, PriceSeries
from mcp_core.parsing import description, dig, iso_date, money, rating, rows, spec_table, text
from wb_connector.basket import details_of, find_folder
from wb_connector.products import Item, Items, offer_fields, offer_of, trimmings
from wb_connector.site import SOURCE, article_of, internal, region_of


class WbCard(Card):
    sizes: list[Variant] | None = None
    other_articles: list[str] | None = None  # other colours and models sold on the same page


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("products[].name", "sizes[].price.product")))
async def card(fetch: Fetch, product: Product, city: City = None) -> WbCard:
    """One Wildberries product: live price and stock, sizes, specs, description and seller. `price` is that of the
    cheapest size on sale. The wallet price is an estimate."""
    article, region = article_of(product), region_of(city)
    items, extras = await asyncio.gather(live_items(fetch, [article], region), trimmings(fetch))
    if article not in items:
        raise not_found(f"Wildberries has no article {article}, or has delisted it.")
    item, warnings = items[article], list[str]()
    details = await fetch.details(details_of(fetch, article), "the specs and description", warnings)
    related = dig(details, "colors")
    return WbCard(
        **offer_fields(item, extras),
        region=region,
        warnings=warnings,
        seller_id=text(item.supplier_id),
        seller_rating=rating(item.supplier_rating),
        description=description(dig(details, "description")),
        specs=_specs(details) or None,
        sizes=_sizes(item) or None,
        other_articles=[str(other) for other in related if other != article] if isinstance(related, list) else None,
    )


@SOURCE.operation()
async def cards(
    fetch: Fetch,
    products: Annotated[list[Product], Field(min_length=1, max_length=100)],
    city: City = None,
) -> Offers:
    """Live price and stock of up to 100 Wildberries products in one request, in the order asked."""
    articles = list(dict.fromkeys(article_of(product, "products") for product in products))
    region = region_of(city)
    items, extras = await asyncio.gather(live_items(fetch, articles, region), trimmings(fetch))
    absent = ", ".join(str(article) for article in articles if article not in items)
    return Offers(
        items=[offer_of(items[article], extras) for article in articles if article in items],
        region=region,
        warnings=[f"Unknown or delisted: {absent}."] if absent else [],
    )


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("[].dt", "[].price.RUB")))
async def history(fetch: Fetch, product: Product) -> PriceSeries:
    """Wildberries' own price history of a product: weekly averages in roubles, with gaps, oldest first. The last
    point can be months old and is not today's price."""
    article = article_of(product)
    answer = await fetch.get(f"{await find_folder(fetch, article)}/info/price-history.json", allow=(404,))
    if answer.status == 404:
        await details_of(fetch, article)  # tells an unknown article from one without a history
        return PriceSeries(items=[], warnings=["Wildberries keeps no history for this article."])
    points = [(iso_date(row.get("dt")), money(dig(row, "price.RUB"), minor=True)) for row in rows(answer.json())]
    items = [PricePoint(date=date, price=price) for date, price in points if date and price]
    if answer.json() and not items:
        raise drift("Wildberries' price history has no readable point.", ["[].dt", "[].price.RUB"])
    return PriceSeries(items=items)


async def live_items(fetch: Fetch, articles: list[int], region: str) -> dict[int, Item]:
    """Unknown articles are simply absent from the answer, so it is matched by id."""
    params = {"hide_vflags": 4294967296, "mtype": 257, "nm": ";".join(map(str, articles))}
    return {
        item.id: item for item in Items.read(await internal(fetch, "u-card/cards/v4/detail", region, params)).products
    }


def _specs(details: Any) -> dict[str, str]:
    return spec_table((option.get("name"), option.get("value")) for option in rows(details, "options"))


def _sizes(item: Item) -> list[Variant]:
    return [
        Variant(title=size.label, price=size.price and money(size.price.product, minor=True), in_stock=bool(size.price))
        for size in item.sizes
        if size.label
    ]
