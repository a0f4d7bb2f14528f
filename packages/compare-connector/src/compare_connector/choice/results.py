"""What compare_models returns."""

from compare_connector.comparison.results import Compared, Excluded, Outcome
from mcp_core import Notice, Result
from mcp_core.models import Money
from mcp_core.notices import Warnings


class Ranked(Result):
    model: str
    rating: float | None
    review_count: int | None
    score: float | None  # the rating after allowing for the number of reviews; this is what ranks
    cheapest: Compared
    price_range: tuple[Money, Money] | None  # of the offers that pass the filters, where they differ
    offers: int
    shops: list[str]
    specs: dict[str, str] | None
    warnings: Warnings | None


class Choice(Result):
    query: str
    price_min: Money | None
    price_max: Money | None
    complete: bool
    warnings: Warnings
    why_none: list[Notice] | None
    models: int  # how many fit; `items` holds the best of them
    items: list[Ranked]
    spec_names: list[str] | None
    excluded: list[Excluded]
    sources: list[Outcome]
    regions_differ: bool | None
    read_at: str
    sample_data: bool | None
