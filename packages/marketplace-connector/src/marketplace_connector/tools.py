"""The unified server's own tools."""

import asyncio
from operator import attrgetter
from typing import Annotated, Any

from pydantic import Field

from mcp_core import FIRST_HIT, Call, ListOptions, Notice, Result, ReviewOptions, Source, bad_request, notice
from mcp_core.arguments import City, Photos, Product, Query
from mcp_core.operation import Operation, R
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import source_names
from mcp_core.runtime.selfcheck import SelfCheck, Status, check_source, overall
from mcp_core.settings import SourceSettings
from mcp_core.shop import Shop

# Listed only in the compact set. A tool's name -> the ability of a shop's that it passes a call to.
ANY_SHOP = {f"marketplace_{ability}": attrgetter(ability) for ability in ("search", "card", "reviews")}
TIME_TO_CHECK = 48  # under the shortest limit that clients put on a call

ShopName = Annotated[str, Field(description="wb, ozon, yandex, …: see marketplace_sources")]
ShopOfId = Annotated[str | None, Field(description="wb, ozon, yandex, …; needed with an id, not with a link")]
# An argument and not a tool, since the compact set is full and needs it too.
Resume = Annotated[
    list[str] | None,
    Field(description="End these sources' pauses after a refusal, once the person has fixed its cause"),
]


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
    resumed: list[str] | None = None  # those asked for that had a pause of ours; a site's rate limit is not one


class SelfChecks(Result):
    status: Status
    sources: list[SelfCheck]


@SOURCE.operation(cache=False, open_world=False)
async def sources(call: Call, resume: Resume = None) -> Sources:
    """List the sources that this server has mounted, what each can do, and which dropped out and why."""
    resumed = [source.name for source in await end_pauses(call.runtime, resume, "resume")] if resume else None
    mounted = [
        Mounted(source=source.name, title=source.title, tools=[tool.name for tool in source.operations])
        for source in call.runtime.sources.values()
        if source is not SOURCE
    ]
    return Sources(mounted=mounted, dropped=call.runtime.dropped, resumed=resumed)


@SOURCE.operation(cache=False)
async def selfcheck(
    call: Call, sources: Annotated[list[str] | None, Field(description="All of them by default")] = None
) -> SelfChecks:
    """Ask each source known questions to see whether it can still be read. Use after a parser_drift error. Answers
    success, drift_detected, or inconclusive when a site refused or was not reached."""
    checkable = {name: source for name, source in call.runtime.sources.items() if _can_be_checked(source)}
    names = source_names(sources or (), "sources", checkable.values()) or checkable
    async with call.child().deadline(TIME_TO_CHECK, notice("selfcheck", "The self-check")) as inner:
        checks = await asyncio.gather(*(check_source(inner, checkable[name]) for name in names))
    return SelfChecks(status=overall([check.status for check in checks]), sources=checks)


@SOURCE.operation(cache=False)
async def search(call: Call, source: ShopName, query: Query, options: ListOptions) -> Result:
    """Search one marketplace. Rows mix accessories and other models with the product; to find where one product is
    cheapest use compare_prices. `price` is what anyone pays; on Ozon only the card has it."""
    shop = call.runtime.shops.named(source)
    # Every shop has its usual order and a lowest price of 0, whether or not it takes them as arguments.
    sort = None if options.sort == ListOptions.sort else options.sort
    prices = {"price_min": options.price_min or None, "price_max": options.price_max}
    if shop.search:
        inputs = shop.search.inputs
        if sort and sort not in inputs.values_of("sort"):
            unable = notice("search.no_such_sort", "{shop} cannot sort by {sort}.", shop=shop.title, sort=sort)
            raise bad_request("sort", unable.then(search_abilities(shop.search)))
        if bound := next((name for name, value in prices.items() if value and name not in inputs.types), None):
            unable = notice("search.no_such_bound", "{shop} cannot search within this price limit.", shop=shop.title)
            raise bad_request(bound, unable.then(search_abilities(shop.search)))
    return await _pass_on(
        call, shop, shop.search, query=query, limit=options.limit, cursor=options.cursor, sort=sort, **prices
    )


@SOURCE.operation(cache=False)
async def card(
    call: Call, product: Product, source: ShopOfId = None, city: City = None, photos: Photos = None
) -> Result:
    """One product on any marketplace: price, stock, specs, variants and seller. `price` is what anyone pays;
    `conditional_price` needs a card, wallet or club. `photos` adds that many images to look at."""
    shop = call.runtime.shops.of_product(product, source)
    if not photos or (shop.card and shop.card.photo_hosts):
        return await _pass_on(call, shop, shop.card, product=product, photos=photos or None)
    found = await _pass_on(call, shop, shop.card, product=product)
    unable = notice("photos.unable", "Rynok cannot get photos from this shop.")
    return found.model_copy(update={"warnings": [*found.warnings, unable]})


@SOURCE.operation(cache=False)
async def reviews(call: Call, product: Product, options: ReviewOptions, source: ShopOfId = None) -> Result:
    """Buyers' reviews of a product on any marketplace that has them. They cover a whole variant line, which may
    mix models: see each `variant`."""
    shop = call.runtime.shops.of_product(product, source)
    return await _pass_on(call, shop, shop.reviews, product=product, **vars(options))


async def end_pauses(runtime: Runtime, typed: list[str], argument: str) -> list[Source]:
    """Of the sources named, or else of all, those that were paused."""
    mounted = {name: source for name, source in runtime.sources.items() if source is not SOURCE}
    names = source_names(typed, argument, mounted.values()) or mounted
    return [mounted[name] for name in names if await runtime.pacer.resume(mounted[name])]


def search_abilities(search: Operation[Any]) -> Notice:
    sorts = search.inputs.values_of("sort")
    orders = (
        notice("search.sorts", "It sorts by: {sorts}.", sorts=sorts)
        if len(sorts) > 1
        else notice("search.one_order", "It has only its usual order.")
    )
    if "price_max" in search.inputs.types:
        return orders.then(notice("search.price_range", "It takes a price range."))
    return orders.then(notice("search.no_price_range", "It takes no price range."))


def _can_be_checked(source: Source) -> bool:
    """A probe that needs a search's first row cannot run alone."""
    return any(tool.probe and FIRST_HIT not in tool.probe.arguments.values() for tool in source.operations)


async def _pass_on(call: Call, shop: Shop, operation: Operation[R] | None, **arguments: Any) -> R:
    """The city travels with the call, so a source that cannot apply it still warns about its region."""
    if operation is None:
        raise shop.lacks("source")
    return await call.invoke(operation, **{name: value for name, value in arguments.items() if value is not None})
