"""A product's estimated sales: Ozon's from the plugin API, Wildberries' from the documented one."""

from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field

from mcp_core import Fetch, Notice, Result, bad_request, notice
from mcp_core.arguments import Product
from mcp_core.models import Money
from mcp_core.notices import Warnings
from mcp_core.parsing import MOSCOW, Shape, count, dig, money, rating, text
from mpstats_connector.api import SOURCE, entry_for, official, plugin, require_any_credential
from mpstats_connector.links import Marketplace, product_of

DAYS = 30
ESTIMATES = notice("mpstats.estimates", "These are MPStats' estimates, not the marketplace's own figures.")


class Sales(Result):
    marketplace: Marketplace
    id: str
    brand: str | None
    days: int | None
    orders: int
    orders_per_day: float | None
    revenue: Money
    average_price: Money | None  # over the period, so not today's
    warnings: Warnings


class OzonSales(Sales):
    seller: str | None
    seller_id: str | None
    previous_revenue: Money | None
    stock: int | None
    days_in_stock: int | None
    last_price: Money | None
    last_price_age_days: int | None
    daily_prices: list[Money | None] | None  # oldest first, as are the next two
    daily_orders: list[int | None] | None
    daily_stock: list[int | None] | None


class WbSales(Sales):
    title: str | None
    first_day: str
    last_day: str
    price: Money | None
    wallet_price: Money | None
    old_price: Money | None
    rating: float | None
    review_count: int | None
    stock_at_marketplace: int | None
    stock_at_seller: int | None


class Totals(Shape):
    orders: int
    sum: Money


class OzonItem(Shape):
    totals: Totals = Field(validation_alias="Totals")


class PeriodStats(Shape):
    sales: int
    revenue: Money


class WbItem(Shape):
    period_stats: PeriodStats


@SOURCE.operation()
async def item(
    fetch: Fetch,
    product: Product,
    marketplace: Annotated[Marketplace | None, Field(description="Needed with a bare id")] = None,
) -> Sales:
    """MPStats' estimate of an Ozon or Wildberries product's orders, revenue (roubles) and stock over about 30 days.
    Spends the user's MPStats allowance. For today's price use the marketplace's own card."""
    marketplace, sku, warnings = product_of(product, marketplace)
    require_any_credential(fetch)
    if marketplace is None:
        raise bad_request("marketplace", notice("mpstats.whose_id", "Say if the id is ozon's or wb's, or give a link."))
    return await (_ozon(fetch, sku) if marketplace == "ozon" else _wildberries(fetch, sku, warnings))


async def _ozon(fetch: Fetch, sku: int) -> OzonSales:
    data = await plugin(fetch, {"Place": "ozon", "Sku": [sku], "ozFBS": True})  # a batch would come without graphs
    entry = entry_for(data, "items", sku)
    totals = OzonItem.read(entry).totals
    prices = [money(cell) for cell in _cells(entry, "pricesGraph")]
    age = next((age for age, price in enumerate(reversed(prices)) if price), None)
    return OzonSales(
        marketplace="ozon",
        id=str(sku),
        brand=text(entry.get("Brand")),
        seller=text(entry.get("Seller")),
        seller_id=text(entry.get("SellerId")),
        days=count(data.get("days")),
        **_turnover(totals.orders, totals.sum, entry.get("OrdersPerDay")),
        previous_revenue=_figure(dig(entry, "Totals.sumPrev")),
        stock=count(entry.get("Count")),  # the graph's last non-zero cell may be long sold out
        days_in_stock=count(entry.get("DaysOnStocks")),
        last_price=None if age is None else prices[-1 - age],
        last_price_age_days=age,
        daily_prices=prices or None,
        daily_orders=[count(cell) for cell in _cells(entry, "ordersGraph")] or None,
        daily_stock=[count(cell) for cell in _cells(entry, "countGraph")] or None,
        warnings=[ESTIMATES],
    )


async def _wildberries(fetch: Fetch, sku: int, warnings: list[Notice]) -> WbSales:
    last = datetime.now(MOSCOW).date() - timedelta(days=1)  # today's figures are not complete
    first = last - timedelta(days=DAYS - 1)
    missing = notice("mpstats.no_article", "MPStats has no data for the Wildberries article {id}.", id=sku)
    data = await official(fetch, f"analytics/v1/wb/items/{sku}/full", {"d1": first, "d2": last}, missing)
    stats = WbItem.read(data).period_stats
    fbo, fbs, balance = (count(dig(data, key)) for key in ("stock.fbo", "stock.fbs", "balance"))
    if balance not in (None, fbo, (fbo or 0) + (fbs or 0)):
        warnings.append(notice("mpstats.other_stock", "MPStats also gives a stock of {stock}.", stock=balance))
    return WbSales(
        marketplace="wb",
        id=str(sku),
        title=text(dig(data, "full_name", "name")),
        brand=text(data.get("brand")),
        days=DAYS,
        first_day=first.isoformat(),
        last_day=last.isoformat(),
        **_turnover(stats.sales, stats.revenue, dig(data, "period_stats.sales_avg")),
        price=money(dig(data, "price.final_price")),
        wallet_price=money(dig(data, "price.wallet_price")),
        old_price=money(dig(data, "price.price")),
        rating=rating(data.get("rating")),
        review_count=count(data.get("comments")),
        stock_at_marketplace=fbo,
        stock_at_seller=fbs,
        warnings=[ESTIMATES, *warnings],
    )


def _turnover(orders: int, revenue: Money, per_day: object) -> dict[str, Any]:
    average = money(revenue / orders) if orders else None
    return {"orders": orders, "revenue": revenue, "orders_per_day": _figure(per_day), "average_price": average}


def _figure(value: object) -> Money | None:
    """Unlike a price, a figure of sales can truly be 0."""
    return 0 if type(value) in (int, float) and value == 0 else money(value)


def _cells(entry: dict[str, Any], graph: str) -> list[Any]:
    cells = entry.get(graph)
    return cells if isinstance(cells, list) else []
