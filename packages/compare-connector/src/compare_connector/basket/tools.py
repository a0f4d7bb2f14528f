"""compare_basket."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from compare_connector.basket.model import MOST_LINES, Line
from compare_connector.comparison.filters import Filters, Sources
from compare_connector.source import SOURCE
from compare_connector.view import VIEW
from mcp_core import Call, Result
from mcp_core.arguments import City

OrJustWords = BeforeValidator(lambda line: {"query": line} if isinstance(line, str) else line)


@SOURCE.operation(cache=False, view=VIEW)
async def basket(
    call: Call,
    items: Annotated[list[Annotated[Line, OrJustWords]], Field(min_length=1, max_length=MOST_LINES)],
    sources: Sources = None,
    city: City = None,
    *,
    filters: Filters,
) -> Result:
    """Price a shopping list: the cheapest split across marketplaces, the best single one, and the lines not found.
    Filters apply to each line. Delivery counts only where a site states it. A long list outlasts one call: while
    there are `pending` lines the totals are partial, so repeat the same call. To buy an `unsure` offer, put its link
    in its line."""
    from compare_connector.basket.quotes import price_basket

    return await price_basket(call, items, sources, filters)
