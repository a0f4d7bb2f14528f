"""price_history."""

from typing import Annotated

from pydantic import Field

from compare_connector.source import LONGEST_HISTORY, SOURCE, USUAL_DAYS
from compare_connector.view import VIEW
from mcp_core import Call, Result
from mcp_core.arguments import City, Product


@SOURCE.operation(name="price_history", cache=False, view=VIEW)
async def price_history(
    call: Call,
    product: Product,
    source: Annotated[str | None, Field(description="Such as wb; needed with an id", max_length=40)] = None,
    city: City = None,
    days: Annotated[int, Field(ge=1, le=LONGEST_HISTORY)] = USUAL_DAYS,
) -> Result:
    """Is this a good price, and is the discount real? Gives a product's past prices, from Rynok's records and
    Wildberries' own, and judges today's: lowest, low, usual or high. `old_price_seen` says whether the struck-out
    price was charged in that time."""
    from compare_connector.history.report import history_of

    return await history_of(call, product, source, days)
