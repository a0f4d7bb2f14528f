"""watch_add, watch_list and watch_remove."""

from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from compare_connector.comparison.filters import Commas, Filters
from compare_connector.source import SOURCE
from mcp_core import Call, Result
from mcp_core.arguments import HIGHEST_PRICE, LONGEST_LINK, City, Words
from mcp_core.parsing import money


@SOURCE.operation(name="watch_add", cache=False, read_only=False)
async def watch_add(
    call: Call,
    product: Annotated[str, Field(description="A link, or words to compare", max_length=LONGEST_LINK), Words],
    target_price: Annotated[float | None, Field(ge=0.01, le=HIGHEST_PRICE)] = None,
    drop_percent: Annotated[float | None, Field(description="Below today's price", ge=1, le=99)] = None,
    restock: bool = False,
    sources: Annotated[list[str] | None, Field(description="For words, as in compare_prices"), Commas] = None,
    city: City = None,
    *,
    filters: Filters,
) -> Result:
    """Watch a product for a target price, a percentage drop or a restock. Watches are checked by watch_list with
    `check`, and by themselves only if the user has run `marketplace-mcp watch schedule`."""
    from compare_connector.watches.model import Wish
    from compare_connector.watches.watchlist import add

    given = {"restock": restock, "sources": sources, "city": city, **asdict(filters.checked(call.runtime))}
    stated = {name: value for name, value in given.items() if value or (name, value) == ("max_delivery_days", 0)}
    return await add(
        call, Wish(product=product, target_price=money(target_price), drop_percent=money(drop_percent), **stated)
    )


@SOURCE.operation(name="watch_list", cache=False, read_only=False)
async def watch_list(call: Call, check: Annotated[bool, Field(description="Read today's prices")] = False) -> Result:
    """List the user's watches. With `check`, also check them and give `events`, each only once: pass them all on.
    If `remaining` is set, call again. `not_checked` and `unsure` say nothing about price or stock."""
    from compare_connector.watches import checks, watchlist

    return await (checks.check(call, resume=True) if check else watchlist.listed(call))


@SOURCE.operation(name="watch_remove", cache=False, read_only=False, destructive=True, open_world=False)
async def watch_remove(call: Call, id: Annotated[int, Field(description="From watch_list", ge=1, le=2**31)]) -> Result:
    """Stop a watch. Gives the watches that are left."""
    from compare_connector.watches.watchlist import remove

    return await remove(call, id)
