"""A list's most reviewed products, and MPStats' estimates for them when the user has an account there."""

from collections.abc import Iterable, Sequence
from typing import Any

from mcp_core import notice
from mcp_core.notices import phrase
from report_connector.runs.reader import Reader
from report_connector.runs.rows import Row
from report_connector.workbook.sheets import Column, Style

TOOL = "mpstats_item"
MOST_ASKED = 10  # each takes 5 s and some of the user's allowance
UNREAD = notice("report.no_sales", "Some of MPStats' figures could not be read.")


def by_reviews(offers: Iterable[Row]) -> list[Row]:
    """The most reviewed first. Of the variants that the site says share their reviews, one stands for all."""
    leaders: dict[tuple[str | None, str | None], Row] = {}
    for offer in sorted((each for each in offers if each.review_count), key=lambda each: -(each.review_count or 0)):
        leaders.setdefault((offer.pool, None if offer.pool else offer.id), offer)
    return list(leaders.values())


async def sales_columns(reader: Reader, leaders: Sequence[Row]) -> list[Column[Row]]:
    """None of them shows without a credential, or for a shop that MPStats does not cover."""
    if not reader.runtime.has(TOOL):
        return []
    operation, asked = reader.runtime.operation(TOOL), leaders[:MOST_ASKED]
    sales: dict[str, Any] = {}
    for done, offer in enumerate(asked):
        reader.expect(operation, len(asked) - done)
        answer = await reader.ask(operation, tolerated=True, product=offer.url or offer.id)
        sales[offer.id] = answer.result
        if (failure := answer.failure) and failure.code != "not_found":
            not_set_up = failure.code == "auth_missing" and not failure.reason
            if not not_set_up and failure.code != "bad_request":
                reader.warn(UNREAD.then(failure.cause))
            break
    reader.expect(operation, 0)

    def column(heading: str, name: str, style: Style) -> Column[Row]:
        return Column(heading, lambda offer: getattr(sales.get(offer.id), name, None), style, optional=True)

    return [
        column(phrase("MPStats: orders"), "orders", Style.NUMBER),
        column(phrase("MPStats: revenue"), "revenue", Style.MONEY),
        column(phrase("MPStats: days covered"), "days", Style.NUMBER),
    ]
