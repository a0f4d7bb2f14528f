"""The reports as tools. Each only checks its arguments; the work is imported on first use."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from mcp_core import Call, Result
from mcp_core.arguments import comma_list
from report_connector.arguments import (
    MOST_CITIES,
    MOST_KEYWORDS,
    MOST_PRICES,
    MOST_PRODUCTS,
    CityName,
    Day,
    Depth,
    Keyword,
    ListFile,
    Name,
    OrJustProduct,
    Output,
    Priced,
    ShopName,
    Text,
)
from report_connector.source import SOURCE

WRITES: dict[str, Any] = {"cache": False, "read_only": False}


@SOURCE.operation(**WRITES)
async def positions(
    call: Call,
    products: Annotated[list[Text] | None, Field(max_length=MOST_PRODUCTS)] = None,
    keywords: Annotated[list[Keyword] | None, Field(max_length=MOST_KEYWORDS)] = None,
    file: ListFile = None,
    keywords_file: ListFile = None,
    cities: Annotated[list[CityName] | None, Field(max_length=MOST_CITIES), BeforeValidator(comma_list)] = None,
    depth: Depth = 300,
    source: ShopName = None,
    *,
    output: Output,
) -> Result:
    """XLSX of products' search positions, their change and who is above. While `pending`, repeat the same call."""
    from report_connector import lists, plans, saved

    listed, about_products = await lists.read_named(call, lists.read_products, file, "file")
    phrases, about_keywords = await lists.read_named(call, lists.read_keywords, keywords_file, "keywords_file")
    given = [lists.Listed(0, product) for product in products or ()]
    plan = plans.positions(call, [*given, *listed], [*(keywords or ()), *phrases], cities, depth, source)
    return await saved.run(call, plan, output, warnings=[*about_products, *about_keywords])


@SOURCE.operation(**WRITES)
async def assortment(
    call: Call,
    seller: Annotated[Text, Field(description="A seller's or brand's link")],
    source: ShopName = None,
    city: CityName | None = None,
    *,
    output: Output,
) -> Result:
    """XLSX of all a seller's or brand's goods, and what is new, gone or repriced since the last run."""
    from report_connector import plans, saved

    plan = plans.assortment(call, seller, source, city)
    return await saved.run(call, plan, output)


@SOURCE.operation(**WRITES)
async def prices(
    call: Call,
    products: Annotated[list[Annotated[Priced, OrJustProduct]] | None, Field(max_length=MOST_PRICES)] = None,
    file: ListFile = None,
    source: ShopName = None,
    city: CityName | None = None,
    *,
    output: Output,
) -> Result:
    """XLSX of any shops' prices by day, and of sellers under a recommended price."""
    from report_connector import lists, plans, saved

    listed, warnings = await lists.read_named(call, lists.read_products, file, "file")
    given = [lists.Listed(0, item.product, recommended=item.recommended) for item in products or ()]
    plan = plans.prices(call, [*given, *listed], source, city)
    return await saved.run(call, plan, output, warnings=warnings)


@SOURCE.operation(**WRITES)
async def reviews(
    call: Call,
    product: Text,
    stars: Annotated[list[Annotated[int, Field(ge=1, le=5)]] | None, BeforeValidator(comma_list)] = None,
    since: Day = None,
    until: Day = None,
    source: ShopName = None,
    *,
    output: Output,
) -> Result:
    """XLSX of a product's reviews, stars by month and variant, and the phrases that mark bad ones."""
    from report_connector import plans, saved

    plan = plans.reviews(call, product, stars, since, until, source)
    return await saved.run(call, plan, output)


@SOURCE.operation(**WRITES)
async def niche(
    call: Call,
    query: Text | None = None,
    category: Annotated[Text | None, Field(description="Or its link or id")] = None,
    source: Annotated[str | None, Field(max_length=60)] = None,
    city: CityName | None = None,
    depth: Depth = 300,
    *,
    output: Output,
) -> Result:
    """XLSX of a niche: price bands, brands' and sellers' shares, leaders. Reviews are not sales."""
    from report_connector import plans, saved

    plan = plans.niche(call, query, category, source, city, depth)
    return await saved.run(call, plan, output)


@SOURCE.operation(name="report_saved", destructive=True, **WRITES)
async def saved_reports(call: Call, run: Name | None = None, remove: Name | None = None) -> Result:
    """List the reports saved with `save_as`, or run or remove one by name."""
    from report_connector import saved

    return await saved.manage(call, run, remove)
