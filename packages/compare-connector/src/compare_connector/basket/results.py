"""What compare_basket returns. Lines are numbered from 1, and money is in roubles."""

from pydantic import Field

from compare_connector.comparison.entries import Unit
from compare_connector.comparison.results import Mention
from mcp_core import Notice, Result
from mcp_core.models import Money, PriceCondition
from mcp_core.notices import Warnings


class Alternative(Result):
    """Another way to buy a line. Its price may be a search row's."""

    source: str
    title: str | None
    url: str | None
    quantity: int
    total: Money
    unit_price: Money | None
    unit: Unit | None


class Purchase(Result):
    line: int
    query: str | None = None
    quantity: int
    source: str
    title: str | None
    url: str | None
    price: Money  # of one
    price_condition: PriceCondition | None  # set when `price` takes one of the shopper's perks
    delivery_fee: Money | None
    customs_duty: Money | None
    total: Money
    region: str | None
    note: Notice | None
    unit_price: Money | None
    unit: Unit | None
    alternative: Alternative | None
    colour: str | None = Field(exclude=True)  # these two are for the view
    image: str | None = Field(exclude=True)


class Split(Result):
    total: Money
    delivery: Money | None  # the part of `total` that is stated delivery
    items: list[Purchase]


class Single(Result):
    source: str
    url: str | None  # which site it is, for a source that reads any
    total: Money
    delivery: Money | None
    missing: list[int] | None  # lines that the split has and this total leaves out
    extra_cost: Money | None  # over the split, when nothing is missing
    instead: list[Purchase]  # only the lines that the split buys elsewhere


class Unbought(Result):
    line: int
    query: str
    quantity: int
    reason: Notice | None = None


class UnsureLine(Result):
    line: int
    query: str
    offers: list[Mention]  # cheaper than what the line buys, if it buys anything; each has a `question`


class Basket(Result):
    complete: bool  # every line was priced, and nothing left unread could cost less
    warnings: Warnings
    pending: list[Unbought] | None
    split: Split | None
    single: Single | None
    unsure: list[UnsureLine] | None
    not_found: list[Unbought]
    not_checked: list[Unbought] | None  # no offer, but not every source answered in full
    sample_data: bool | None
