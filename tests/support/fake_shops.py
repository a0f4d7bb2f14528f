"""Marketplaces that answer from a list, for testing what is built on top of connectors."""

import asyncio

from mcp_core import Card, Fetch, Listing, Offer, Offers, Shop, Source, not_found
from mcp_core.arguments import Limit, PriceMax, PriceMin, Product, Query, Sort

PERKS = {"ozon": {"ozon_card": "card"}, "wb": {"wb_wallet": "wallet"}}


def fake_shop(
    name, *rows, hidden=(), sellers=None, cards=None, error=None, delay=0, card_delay=0, region="Москва", **shop
):
    """A row is (title, price, {further fields}). `hidden` rows come only with a price range; `cards` maps an id to
    the fields in which its card differs, to an error, or to None for no card. `sellers` are the rows that
    only the call for other sellers lists, or its error."""
    source = Source(name=name, title=name.title(), shop=Shop((f"{name}.test",), perks=PERKS.get(name, {}), **shop))
    source.calls, source.full_cards = [], []

    def fields(number, title, price, more=None):
        about = {"source": name, "id": str(number), "title": title, "url": f"https://{name}.test/{number}"}
        return about | {"price": price, "currency": source.shop.currency} | (more or {})

    others = sellers if isinstance(sellers, list) else []
    goods = [fields(number, *row) for number, row in enumerate([*rows, *hidden, *others], 1)]

    @source.operation()
    async def search(
        fetch: Fetch,
        query: Query,
        limit: Limit = 20,
        sort: Sort = "popular",
        price_min: PriceMin = None,
        price_max: PriceMax = None,
    ) -> Listing:
        source.calls.append(("search", sort, price_min))
        await asyncio.sleep(delay)
        if error:
            raise error
        shown = (
            goods[len(rows) : len(goods) - len(others)] if (price_min or price_max) and hidden else goods[: len(rows)]
        )
        shown = [row for row in shown if not price_max or (row["price"] or 0) <= price_max]
        return Listing(items=[Offer(**row) for row in shown], next_cursor="more" if hidden else None, region=region)

    @source.operation()
    async def card(fetch: Fetch, product: Product) -> Card:
        number = product.rpartition("/")[2]
        source.calls.append(("card", number))
        source.full_cards += [] if fetch.call.brief else [number]
        await asyncio.sleep(card_delay)
        changes = (cards or {}).get(number, {})
        if changes is None or isinstance(changes, Exception):
            raise changes or not_found("No card.")
        return Card(**goods[int(number) - 1] | changes, region=region)

    async def offers(fetch: Fetch, product: Product) -> Offers:
        source.calls.append(("offers", product.rpartition("/")[2]))
        if isinstance(sellers, Exception):
            raise sellers
        return Offers(items=[Offer(**row) for row in goods[len(goods) - len(others) :]], region=region)

    if sellers is not None:
        source.operation()(offers)
    return source
