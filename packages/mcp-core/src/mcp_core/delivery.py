"""The days until a delivery, from a date or from a shop's words."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from mcp_core.free_text.dates import MONTHS
from mcp_core.parsing import MOSCOW, iso_date, text

NEAR_DAYS = ("сегодня", "завтра", "послезавтра")
PROMISE = re.compile(rf"(?:доставим )?(?:до )?(?:({'|'.join(NEAR_DAYS)})(?:, .*)?|(\d\d?) ({'|'.join(MONTHS)})[а-я]*)")
FURTHEST = 120  # days; no year is given, so a date that has just passed would seem most of a year away
LONGEST_DELIVERY = 365  # days; a later date is a placeholder


def days_until(value: object) -> int | None:
    """From today to an ISO date or time, or Unix seconds, by Moscow's calendar. None for a day that has passed."""
    if isinstance(value, str):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(value)
            value = moment.astimezone(MOSCOW).isoformat() if moment.tzinfo else value
    day = iso_date(value)
    days = (date.fromisoformat(day) - datetime.now(MOSCOW).date()).days if day else -1
    return days if 0 <= days <= LONGEST_DELIVERY else None


def days_promised(label: object, today: date | None = None) -> int | None:
    """From «Завтра», «до 4 октября» or «Доставим 23 октября»; other words give None. `today` defaults to Moscow's."""
    found = PROMISE.fullmatch((text(label) or "").lower())
    if not found:
        return None
    if found[1]:
        return NEAR_DAYS.index(found[1])
    today = today or datetime.now(MOSCOW).date()
    promised = int(found[2]), MONTHS.index(found[3]) + 1
    days = (today + timedelta(ahead) for ahead in range(FURTHEST))
    return next(((day - today).days for day in days if (day.day, day.month) == promised), None)
