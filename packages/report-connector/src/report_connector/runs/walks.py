"""Reads a shop's list a page at a time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, TypeVar

from mcp_core import Listing, Offer, Operation, Reviews, RynokError, notice
from report_connector.runs.meter import PAGE
from report_connector.runs.past import now
from report_connector.runs.reader import Reader
from report_connector.runs.rows import Row

L = TypeVar("L", bound=Listing | Reviews)

PAGES_WITH_NOTHING_NEW = 5  # after which a list is taken to go round in a circle
STALLED = notice("report.stalled", "The site kept sending the same rows, so the rest of the list was not read.")


@dataclass
class Walk(Generic[L]):
    """As much of a list as was read, in the site's order and with its repeats."""

    at: datetime
    first: L | None = None  # the first page, for what it says of the whole list
    rows: list[Any] = field(default_factory=list)  # each a `Row` or a `Review`
    by_id: dict[str, Any] = field(default_factory=dict)
    ended: bool = False  # the site said that there is no more
    recounted: bool = False  # the site's count changed on the way, so rows have moved between pages
    failure: RynokError | None = None  # why the reading broke off

    def required(self) -> L:
        """Its first page, without which there is no report."""
        if self.first is None:
            assert self.failure
            raise self.failure
        return self.first

    @property
    def total(self) -> int | None:
        return self.first.total if self.first else None

    @property
    def region(self) -> str | None:
        return self.first.region if isinstance(self.first, Listing) else None


async def read_list(
    reader: Reader,
    operation: Operation[L],
    most: int,
    city: str | None = None,
    *,
    until: Callable[[Walk[L]], bool] = lambda walk: False,
    **arguments: Any,
) -> Walk[L]:
    """To its end, to `most` rows, or `until` it has what is wanted."""
    walk, work, cursor, idle = Walk[L](now()), reader.meter[operation], None, 0
    work.list_has(0, most, None)
    while True:
        answer = await reader.ask(operation, city, tolerated=True, limit=PAGE, cursor=cursor, **arguments)
        if (page := answer.result) is None:
            walk.failure = answer.failure
            break
        if walk.first is None:
            walk.first, walk.at = page, answer.at
        walk.recounted |= page.total != walk.total
        rows = [Row.of(item) if isinstance(item, Offer) else item for item in page.items[: most - len(walk.rows)]]
        known = len(walk.by_id)
        walk.rows += rows
        for row in rows:
            walk.by_id.setdefault(row.id, row)
        cursor, idle = page.next_cursor, 0 if len(walk.by_id) > known else idle + 1
        is_cut = isinstance(page, Listing) and page.cut_short
        walk.ended = not cursor and len(rows) == len(page.items) and not is_cut
        if not cursor or len(walk.rows) == most or until(walk):
            break
        if idle == PAGES_WITH_NOTHING_NEW:
            reader.warn(STALLED.about(operation.source.title))
            break
        work.most_rows = max(work.most_rows, len(rows))
        work.list_has(len(walk.rows), most, walk.total)
    work.list_has(0, 0, None)
    if walk.failure:
        reader.gaps.append((operation.source.title, walk.failure))
    return walk
