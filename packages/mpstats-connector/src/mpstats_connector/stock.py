"""An Ozon product's stock by warehouse."""

from mcp_core import Fetch, Result
from mcp_core.arguments import Product
from mcp_core.notices import Warnings
from mcp_core.parsing import Shape, text
from mpstats_connector.api import SOURCE, entry_for, plugin
from mpstats_connector.links import product_of
from mpstats_connector.sales import ESTIMATES


class Warehouse(Result):
    name: str | None
    stock: int


class Warehouses(Result):
    marketplace: str
    id: str
    stock_at_seller: int | None
    stock_at_marketplace: int
    items: list[Warehouse]
    updated: str | None  # in a time zone that MPStats does not name
    warnings: Warnings


class Store(Shape):
    name: str | None = None
    count: int


class Stocks(Shape):
    fbs: int | None = None
    fbo: list[Store]


class Entry(Shape):
    stocks: Stocks
    last_update: str | None = None


@SOURCE.operation()
async def warehouses(fetch: Fetch, product: Product) -> Warehouses:
    """MPStats' estimate of an Ozon product's units at the seller and in each Ozon warehouse. Ozon only: a bare id
    is taken for an Ozon SKU. Spends the user's MPStats allowance."""
    _, sku, _ = product_of(product, "ozon")
    data = await plugin(fetch, {"Request": "getWarehouses", "Place": "ozon", "Sku": [sku]})
    entry = Entry.read(entry_for(data, "data", sku))
    stores = sorted(entry.stocks.fbo, key=lambda store: -store.count)
    updated = text(entry.last_update)
    return Warehouses(
        marketplace="ozon",
        id=str(sku),
        stock_at_seller=entry.stocks.fbs,
        stock_at_marketplace=sum(store.count for store in stores),
        items=[Warehouse(name=text(store.name), stock=store.count) for store in stores],
        updated=updated and updated.replace(" ", "T"),
        warnings=[ESTIMATES],
    )
