"""compare_offers: the matcher, for offers that the caller already has."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from compare_connector.ranking import assess, standings, winner_of
from compare_connector.results import Judged
from compare_connector.source import SOURCE
from compare_connector.wishes import Wishes
from mcp_core import Call, Offer
from mcp_core.arguments import Query
from mcp_core.parsing import https_url, money

MOST_OFFERS = 3000


class Given(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    source: str = Field(max_length=100)
    title: str = Field(min_length=1, max_length=1000)
    brand: str | None = Field(default=None, max_length=200)
    price: float | None = Field(default=None, ge=0, description="What anyone pays, in roubles")
    id: str | None = Field(default=None, max_length=100)
    url: str | None = Field(default=None, max_length=2000)


@SOURCE.operation(cache=False, open_world=False)
async def offers(call: Call, query: Query, offers: Annotated[list[Given], Field(max_length=MOST_OFFERS)]) -> Judged:
    """Judge offers that you already have against a query, and name the cheapest that is the very product. Each gets
    a verdict (match, variant, accessory, used, replica, other) and a reason, in the order given. No network."""
    given = [
        Offer(
            source=row.source,
            id=row.id or str(position),
            title=row.title,
            url=https_url(row.url),
            brand=row.brand,
            price=money(row.price),
        )
        for position, row in enumerate(offers, 1)
    ]
    entries = assess(given, Wishes(query))
    winner = winner_of(standings(entries))
    return Judged(cheapest=winner.compared() if winner else None, items=[entry.compared() for entry in entries])
