"""compare_models."""

from typing import Annotated

from pydantic import Field

from compare_connector.comparison.filters import Commas, Filters
from compare_connector.source import SOURCE
from compare_connector.view import VIEW
from mcp_core import Call, Result
from mcp_core.arguments import City, Query


@SOURCE.operation(cache=False, view=VIEW)
async def models(
    call: Call,
    query: Query,
    sources: Annotated[list[str] | None, Commas] = None,
    city: City = None,
    *,
    filters: Filters,
    limit: Annotated[int, Field(ge=1, le=10)] = 5,
) -> Result:
    """Find the best models for an open need, such as «робот пылесос до 20000». Ranked by `score`, a rating that
    allows for the number of reviews. Pass on the warnings. For one product, use compare_prices."""
    from compare_connector.choice.answer import choose

    return await choose(call, query, sources, filters, limit)
