"""The unified server's own tools."""

import asyncio
from typing import Annotated, Any

from pydantic import Field

from mcp_core import Call, Notice, Result, Source, bad_request
from mcp_core.arguments import City, Cursor, Limit, PriceMax, PriceMin, Product, Query, Sort
from mcp_core.operation import Operation, R
from mcp_core.runtime.selfcheck import SelfCheck, Status, check_source, overall
from mcp_core.settings import SourceSettings
from mcp_core.shop import Shop

ANY_SHOP = ("marketplace_search", "marketplace_card", "marketplace_reviews")  # listed only in the compact set
TIME_TO_CHECK = 48  # under the shortest limit that clients put on a call

ShopName = Annotated[str, Field(description="wb, ozon, yandex, …: see marketplace_sources")]
ShopOfId = Annotated[str | None, Field(description="wb, ozon, yandex, …; needed with an id, not with a link")]


class UnifiedSettings(SourceSettings):
    timeout: float = Field(default=600, gt=0)  # these tools only pass a call on, and the source's own limit applies


SOURCE = Source(name="marketplace", title="Rynok", settings=UnifiedSettings)


class Mounted(Result):
    source: str
    title: str
    tools: list[str]


class Sources(Result):
    mounted: list[Mounted]
    dropped: dict[str, Notice]


class SelfChecks(Result):
    status: Status
    sources: list[SelfCheck]


@SOURCE.operation(cache=False, open_world=False)
async def sources(call: Call) -> Sources:
    """List the sources that this server has mounted, what each can do, and which dropped out and why."""
    mounted = [
        Mounted(source=source.name, title=source.title, tools=[tool.name for tool in source.operations])
        for source in call.runtime.sources.values()
        if source is not SOURCE
    ]
    return Sources(mounted=mounted, dropped=call.runtime.dropped)


@SOURCE.operation(cache=False)
async def selfcheck(
    call: Call, sources: Annotated[list[str] | None, Field(description="All of them by default")] = None
) -> SelfChecks:
    """Ask each source known questions to see whether it can still be read. Use after a parser_drift error. Answers
    success, drift_detected, or inconclusive when a site refused or was not reached."""
    checkable = {name: s for name, s in call.runtime.sources.items() if any(tool.probe for tool in s.operations)}
    if any(name not in checkable for name in sources or ()):
        raise bad_request("sources", f"choose among {', '.join(checkable)}")
    async with call.child().deadline(TIME_TO_CHECK, "The self-check") as inner:
        checks = await asyncio.gather(*(check_source(inner, checkable[n]) for n in dict.fromkeys(sources or checkable)))
    return SelfChecks(status=overall([check.status for check in checks]), sources=checks)


@SOURCE.operation(cache=False)
async def search(
    call: Call,
    source: ShopName,
    query: Query,
    limit: Limit = 20,
    cursor: Cursor = None,
    sort: Sort | None = None,
    price_min: PriceMin = None,
    price_max: PriceMax = None,
    city: City = None,
) -> Result:
    """Search one marketplace. Rows mix accessories and other models with the product; to find where one product is
    cheapest use compare_prices. `price` is what anyone pays; on Ozon only the card has it."""
    options = {"cursor": cursor, "sort": sort, "price_min": price_min, "price_max": price_max}
    shop = call.runtime.shops.named(source)
    return await _pass_on(call, shop, shop.search, query=query, limit=limit, **options)


@SOURCE.operation(cache=False)
async def card(call: Call, product: Product, source: ShopOfId = None, city: City = None) -> Result:
    """One product on any marketplace: price, stock, specs, variants and seller. `price` is what anyone pays;
    `conditional_price` needs a card, wallet or club."""
    shop = call.runtime.shops.of_product(product, source)
    return await _pass_on(call, shop, shop.card, product=product)


@SOURCE.operation(cache=False)
async def reviews(
    call: Call, product: Product, source: ShopOfId = None, limit: Limit = 20, cursor: Cursor = None
) -> Result:
    """Buyers' reviews of a product on any marketplace that has them. They cover a whole variant line, which may
    mix models: see each `variant`."""
    shop = call.runtime.shops.of_product(product, source)
    return await _pass_on(call, shop, shop.reviews, product=product, limit=limit, cursor=cursor)


async def _pass_on(call: Call, shop: Shop, operation: Operation[R] | None, **arguments: Any) -> R:
    """The city travels with the call, so a source that cannot apply it still warns about its region."""
    if operation is None:
        raise shop.lacks("source")
    return await call.invoke(operation, **{name: value for name, value in arguments.items() if value is not None})
