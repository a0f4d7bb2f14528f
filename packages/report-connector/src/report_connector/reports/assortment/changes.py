"""An assortment as it is stored, and how today's differs from it."""

from enum import Enum, auto
from typing import NamedTuple, Self

from mcp_core.models import Money
from report_connector.runs.rows import Row


class Good(NamedTuple):
    """It is stored as a list of these values."""

    title: str | None
    url: str | None
    price: Money | None
    conditional_price: Money | None

    @classmethod
    def of(cls, offer: Row) -> Self:
        return cls(offer.title, offer.url, offer.price, offer.conditional_price)


class Kind(Enum):
    NEW = auto()
    FIRST_SEEN = auto()  # no earlier run read the whole list, so it may not be new
    GONE = auto()
    UNSEEN = auto()  # the list ended without it, but nothing confirms that it is gone
    REPRICED = auto()
    REPRICED_WITH_CARD = auto()  # where a list shows no other price


class Change(NamedTuple):
    kind: Kind
    id: str
    good: Good
    was: Money | None = None
    now: Money | None = None

    @property
    def share(self) -> float | None:
        return round(self.now / self.was - 1, 4) if self.was and self.now else None


def changes_between(
    before: dict[str, Good], now: dict[str, Good], absent: dict[str, Kind], *, was_whole: bool
) -> list[Change]:
    new = Kind.NEW if was_whole else Kind.FIRST_SEEN
    repriced = filter(None, (_repricing(id, before[id], good) for id, good in now.items() if id in before))
    return [
        *(Change(new, id, good, now=good.price) for id, good in now.items() if id not in before),
        *(Change(kind, id, before[id], was=before[id].price) for id, kind in absent.items()),
        *sorted(repriced, key=lambda change: -abs(change.share or 0)),
    ]


def _repricing(id: str, before: Good, now: Good) -> Change | None:
    """An ordinary price is never set against a card-holder's."""
    if before.price or now.price:
        change = Change(Kind.REPRICED, id, now, before.price, now.price)
    else:
        change = Change(Kind.REPRICED_WITH_CARD, id, now, before.conditional_price, now.conditional_price)
    return change if change.was and change.now and change.was != change.now else None
