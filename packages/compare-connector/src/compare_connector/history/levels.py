"""What past prices say about today's. No store, no network and no clock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import accumulate
from typing import Literal

from mcp_core import Result
from mcp_core.models import Money

CARD, LISTING = "rynok_card", "rynok_listing"
FEWEST_DAYS = 3
SHORTEST_RECORD = timedelta(days=14)
USUAL_BAND = 0.05
CLOSE_TO_OLD_PRICE = 0.98

PriceLevel = Literal["lowest", "low", "usual", "high", "too_little_data", "no_price_today"]


class Standing(Result):
    """How today's ordinary price stands among the earlier ones."""

    verdict: PriceLevel
    lowest: Money | None = None
    usual: Money | None = None
    highest: Money | None = None
    since: str | None = None
    old_price_seen: bool | None = None  # whether the struck-out price was charged in that time


@dataclass(frozen=True)
class Period:
    """A price, seen on `first`, on `last`, and on `days` days in all."""

    origin: str
    price: Money
    first: date
    last: date
    days: int = 1
    weight: int = 1  # how many days each of those stands for


def clipped(period: Period, start: date) -> Period:
    """The part from `start` on. Only its ends are dated, so the other sightings are taken as evenly spread."""
    if period.first >= start:
        return period
    days = 1 + (period.days - 1) * (period.last - start).days // (period.last - period.first).days
    return replace(period, first=start if days > 1 else period.last, days=days)


def merged(periods: Sequence[Period]) -> list[Period]:
    """Oldest first. A search row can lag behind the card or name another seller, so on the same days the card wins."""
    cards = [period for period in periods if period.origin == CARD]
    card_days = {day for card in cards for day in (card.first, card.last)}

    def superseded(row: Period) -> bool:
        ends = (row.first, row.last)
        around = [[card.price for card in cards if card.first <= day <= card.last] for day in ends]
        return all(around) and (not card_days.isdisjoint(ends) or all(row.price in prices for prices in around))

    kept = (period for period in periods if period.origin != LISTING or not superseded(period))
    return sorted(kept, key=lambda period: period.first)


def standing(periods: Sequence[Period], price: Money | None, old_price: Money | None, today: date) -> Standing:
    """Today's sightings count towards the extremes, but neither towards the usual price nor as evidence."""
    prices = [period.price for period in periods] + ([price] if price else [])
    past = [period for period in periods if period.first < today]
    charged = bool(old_price and prices and max(prices) >= old_price * CLOSE_TO_OLD_PRICE)
    if not _enough(past, today):
        return Standing(verdict="too_little_data", old_price_seen=charged or None)
    usual = _usual(past, today)
    return Standing(
        verdict=_level(price, min(prices), usual) if price else "no_price_today",
        lowest=min(prices),
        usual=usual,
        highest=max(prices),
        since=min(period.first for period in past).isoformat(),
        old_price_seen=charged if old_price else None,
    )


def _enough(past: Sequence[Period], today: date) -> bool:
    ends = {day for period in past for day in (period.first, period.last)} - {today}
    days = max([len(ends), *(_past_days(period, today) for period in past)])
    return days >= FEWEST_DAYS and today - min(ends) >= SHORTEST_RECORD


def _past_days(period: Period, today: date) -> int:
    return period.days - (period.last >= today)


def _usual(past: Sequence[Period], today: date) -> Money:
    """The median over the days seen, so that a day of many changes does not outweigh a month of none."""
    ordered = sorted(past, key=lambda period: period.price)
    totals = list(accumulate(_past_days(period, today) * period.weight for period in ordered))
    return next(period.price for period, total in zip(ordered, totals, strict=True) if 2 * total >= totals[-1])


def _level(price: Money, lowest: Money, usual: Money) -> PriceLevel:
    if price <= lowest and price < usual:  # a price that never moves is not a bargain
        return "lowest"
    if price < usual * (1 - USUAL_BAND):
        return "low"
    return "high" if price > usual * (1 + USUAL_BAND) else "usual"
