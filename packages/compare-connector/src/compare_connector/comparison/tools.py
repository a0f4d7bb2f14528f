"""compare_prices, compare_offers and compare_sources."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from compare_connector.comparison.filters import Commas, Filters, Sources
from compare_connector.comparison.judge_thread import on_judge_thread
from compare_connector.shops import usual_shops
from compare_connector.source import SOURCE, settings_of
from compare_connector.view import VIEW
from mcp_core import Call, Notice, Offer, Result, notice
from mcp_core.arguments import LONGEST_LINK, City, Query, Words
from mcp_core.links import link_in
from mcp_core.models import Currency
from mcp_core.parsing import https_url, money
from mcp_core.runtime.registry import installed_shop

MOST_OFFERS = 3000
NO_SEARCH = notice("no_search", "It cannot be searched, so it takes part only through a link.")

Link = Annotated[str, Field(max_length=LONGEST_LINK), AfterValidator(lambda text: link_in(text, (), "accept, reject"))]
Links = Annotated[list[Link] | None, Field(max_length=50), Commas]
Wanted = Annotated[
    str,
    Field(description="Brand, model and whatever must hold (memory, size); or a link", max_length=LONGEST_LINK),
    Words,
]


class Given(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    source: str = Field(max_length=100)
    title: str = Field(min_length=1, max_length=1000)
    brand: str | None = Field(default=None, max_length=200)
    price: float | None = Field(default=None, ge=0, description="What anyone pays, in roubles")
    id: str | None = Field(default=None, max_length=100)
    url: str | None = Field(default=None, max_length=2000)

    def offer(self, position: int) -> Offer:
        about = {"id": self.id or str(position), "url": https_url(self.url), "price": money(self.price)}
        return Offer(source=self.source, title=self.title, brand=self.brand, **about)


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
    perks: list[str]
    city: str | None


@SOURCE.operation(cache=False, view=VIEW)
async def prices(
    call: Call,
    query: Wanted,
    sources: Sources = None,
    city: City = None,
    *,
    filters: Filters,
    accept: Annotated[Links, Field(description="Links of offers that are the product")] = None,
    reject: Annotated[Links, Field(description="Links of offers that are not")] = None,
    rank_by: Literal["price", "unit_price"] = "price",
    limit: Annotated[int | None, Field(description="Matches to list", ge=1, le=100)] = None,
    show_excluded: Annotated[bool, Field(description="List every excluded offer; long")] = False,
) -> Result:
    """Find where one exact product is cheapest across the marketplaces. Accessories, other variants, used units,
    replicas and sold-out offers are set aside in `excluded`. `cheapest` is ranked on what anyone pays (or `my_price`,
    with perks), in roubles, without delivery; null if none is confirmed. `unsure` offers would beat it: before you
    answer, decide each `question` and repeat the call with all links so far in `accept` or `reject` (no new search).
    If `complete` is false a source failed: say so, and pass on the warnings. Takes 10 to 45 s."""
    from compare_connector.comparison.answers import compare
    from compare_connector.comparison.decisions import Decisions

    decisions, by_unit = Decisions(accept or (), reject or ()), rank_by == "unit_price"
    return await compare(
        call, query, sources, filters, decisions, by_unit=by_unit, limit=limit, show_excluded=show_excluded
    )


@SOURCE.operation(cache=False, open_world=False)
async def offers(call: Call, query: Query, offers: Annotated[list[Given], Field(max_length=MOST_OFFERS)]) -> Result:
    """Judge offers that you already have against a query, and name the cheapest that is the very product. Each gets
    a verdict (match, variant, accessory, used, replica, other) and a reason, in the order given. `unsure` offers would
    beat `cheapest`: decide each `question` yourself. No network."""
    shops = {name: call.runtime.shops.find(name) or installed_shop(name) for name in {row.source for row in offers}}

    def judged() -> Result:
        from compare_connector.comparison.answers import judge_offers

        return judge_offers(query, [row.offer(position) for position, row in enumerate(offers, 1)], shops)

    return await on_judge_thread(call, judged)


@SOURCE.operation(cache=False, open_world=False)
async def sources(call: Call) -> Askables:
    """List the marketplaces that compare_prices can ask, and the default city and perks. Sends no request."""
    runtime = call.runtime
    items = [
        Askable(
            source=shop.name,
            title=shop.title,
            currency=shop.currency,
            asked_by_default=shop in usual_shops(runtime),
            note=shop.only_when_named if shop.search else NO_SEARCH,
            takes_city=any("city" in able.inputs.types for able in (shop.search, shop.card) if able),
        )
        for shop in runtime.shops.values()
    ]
    return Askables(items=items, unavailable=runtime.dropped or None, perks=settings_of(runtime).perks, city=call.city)
