"""compare_prices and compare_sources."""

import re
from typing import Annotated

from pydantic import Field

from compare_connector.cautions import about_perks
from compare_connector.gathering import Gathering
from compare_connector.matching import query_for
from compare_connector.results import Comparison
from compare_connector.shops import chosen_shops, read_card, shop_of_link
from compare_connector.source import SOURCE, settings_of
from compare_connector.summary import USUAL_ITEMS, summarise, within_budget
from compare_connector.view import VIEW
from compare_connector.wishes import Perk, RankBy, WantedCondition, Wishes
from mcp_core import Call, Card, Notice, Result, bad_request, drift
from mcp_core.arguments import LONGEST_LINK, LONGEST_QUERY, City, PriceMax, PriceMin, Words, require_ordered_range
from mcp_core.models import Currency
from mcp_core.parsing import joined
from mcp_core.runtime.registry import FAILED_TO_LOAD
from mcp_core.runtime.wrapper import SAMPLE_DATA, Runtime

Wanted = Annotated[
    str,
    Field(description="Brand, model and whatever must hold (memory, size); or a link", max_length=LONGEST_LINK),
    Words,
]
Sources = Annotated[list[str] | None, Field(description="Such as wb, ozon. avito and taobao join only when named")]
Perks = Annotated[list[Perk] | None, Field(description="What the user has; lets those prices rank, as my_price")]
Word = Annotated[str, Field(max_length=60), Words]


class Askable(Result):
    source: str
    title: str
    currency: Currency
    asked_by_default: bool
    note: Notice | None
    takes_city: bool


class Askables(Result):
    items: list[Askable]
    unavailable: dict[str, Notice] | None
    perks: list[Perk]
    city: str | None


@SOURCE.operation(cache=False, view=VIEW)
async def prices(
    call: Call,
    query: Wanted,
    sources: Sources = None,
    city: City = None,
    perks: Perks = None,
    price_min: PriceMin = None,
    price_max: PriceMax = None,
    min_rating: Annotated[float | None, Field(ge=0, le=5)] = None,
    min_reviews: Annotated[int | None, Field(ge=0)] = None,
    exclude: Annotated[list[Word] | None, Field(description="Words that rule a title out", max_length=30)] = None,
    condition: WantedCondition | None = None,
    rank_by: RankBy = "price",
    limit: Annotated[int | None, Field(description="Matches to list", ge=1, le=100)] = None,
    show_excluded: Annotated[bool, Field(description="List every excluded offer; long")] = False,
) -> Comparison:
    """Find where one exact product is cheapest across the marketplaces. Accessories, other variants, used units,
    replicas and sold-out offers are set aside in `excluded`. `cheapest` is ranked on what anyone pays, in roubles,
    without delivery; it is null when nothing matches. If `complete` is false a source failed: say so, and pass on
    the warnings. Takes up to half a minute."""
    from compare_connector.memory.recall import with_history

    require_ordered_range(price_min, price_max)
    settings, shops = settings_of(call.runtime), chosen_shops(call.runtime, sources)
    query, linked = await _understand(call, query)
    wishes = Wishes(
        query,
        perks=settings.perks if perks is None else perks,
        price_min=price_min,
        price_max=price_max,
        min_rating=min_rating,
        min_reviews=min_reviews,
        exclude=exclude or (),
        condition=condition or ("any" if linked and linked.condition == "used" else None),
        rank_by=rank_by,
    )
    gathering = Gathering(call, wishes, linked)
    visits = await gathering.ask(shops, settings.source_timeout)
    comparison = summarise(
        query, gathering.entries, visits, linked=linked, limit=limit or USUAL_ITEMS, show_all=show_excluded
    )
    comparison = await with_history(call, comparison)
    warnings = [*_about_the_server(call.runtime), *comparison.warnings, *about_perks(wishes, gathering.entries)]
    comparison = comparison.model_copy(update={"sample_data": call.runtime.demo or None, "warnings": warnings})
    return comparison if limit or show_excluded else within_budget(comparison)


@SOURCE.operation(cache=False, open_world=False)
async def sources(call: Call) -> Askables:
    """List the marketplaces that compare_prices can ask, and the default city and perks. Sends no request."""
    runtime = call.runtime
    items = [
        Askable(
            source=name,
            title=source.title,
            currency=source.shop.currency,
            asked_by_default=not source.shop.only_when_named,
            note=source.shop.only_when_named,
            takes_city="city" in runtime.operation(f"{name}_search").inputs.types,
        )
        for name, source in runtime.sources.items()
        if source.shop
    ]
    return Askables(items=items, unavailable=runtime.dropped or None, perks=settings_of(runtime).perks, city=call.city)


def _about_the_server(runtime: Runtime) -> list[str]:
    broken = [name for name, why in runtime.dropped.items() if why.kind == FAILED_TO_LOAD]
    if runtime.demo:
        return [SAMPLE_DATA]
    return [f"These connectors failed to load, so they were not asked: {', '.join(broken)}."] if broken else []


async def _understand(call: Call, query: str) -> tuple[str, Card | None]:
    """The words to search for and, if the query is a link, the product behind it."""
    shop = shop_of_link(call.runtime.shops, query, "query")
    if shop is None:
        if len(query) > LONGEST_QUERY:
            raise bad_request("query", f"should have at most {LONGEST_QUERY} characters")
        return query, None
    async with call.child().deadline(settings_of(call.runtime).source_timeout, shop.title) as inner:
        card = await read_card(inner, shop, query, "query")
    card = card.model_copy(update={"title": joined(card.title, _unnamed_memory(card))})
    if not (words := query_for(card.title or "", card.brand)[:LONGEST_QUERY]):
        raise drift(f"{shop.title} gave no title for this link, so there is nothing to search for.")
    return words, card


def _unnamed_memory(card: Card) -> str | None:
    """Some titles leave the memory to the specs, and without it a smaller model would pass for this one."""
    amount = r"(?i)(\d+) ?([гт]б|[gt]b)"
    if re.search(amount, card.title or ""):
        return None
    for name, value in (card.specs or {}).items():
        unit = name.rpartition(",")[2]  # as in "Встроенная память, ГБ"
        if re.search(r"(?i)встроенн\w+ памят", name) and (found := re.match(amount, f"{value}{unit}")):
            return f"{found[1]} {found[2]}"
    return None
