"""One product's place for one keyword in one region, and how it has moved."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from mcp_core import Notice, Offer, notice
from report_connector.runs.past import Reading, series_name
from report_connector.runs.rows import Row


class Rank(NamedTuple):
    """It is stored as these two numbers."""

    position: int | None
    searched: int  # the rows that were read

    @property
    def shown(self) -> int | Notice:
        if not self.position and not self.searched:
            return notice("positions.nothing", "nothing found")
        return self.position or notice("positions.beyond", "not in the first {rows}", rows=self.searched)


@dataclass(eq=False)
class Place:
    shop: str
    product: Offer
    keyword: str
    region: str | None
    at: datetime
    notes: list[Notice]
    rank: Rank | None = None  # None if the search broke off before the product was met
    listed: Row | None = None  # its row in the search
    above: Row | None = None  # the row just above that
    past: list[Reading] = field(default_factory=list)

    @property
    def series(self) -> str:
        return series_name("position", self.product.source, self.product.id, self.keyword.casefold(), self.region)

    @property
    def position(self) -> int | None:
        return self.rank.position if self.rank else None

    @property
    def before(self) -> Rank | None:
        return Rank(*self.past[-1].value) if self.past else None

    @property
    def change(self) -> int | None:
        """Places gained."""
        was = self.before and self.before.position
        return was - self.position if was and self.position else None

    @property
    def direction(self) -> int:
        """1 for up and -1 for down. Being outside the first N counts only against a place within them."""
        if not self.rank or not self.before:
            return 0
        return _is_above(self.rank, self.before) - _is_above(self.before, self.rank)


class Rival(NamedTuple):
    shop: str
    keyword: str
    region: str | None
    position: int
    offer: Row
    is_own: bool


def _is_above(one: Rank, other: Rank) -> bool:
    return one.position is not None and one.position < (other.position or other.searched + 1)
