"""Delivery dates, where a shop gives them only in words."""

import re
from datetime import date, datetime, timedelta

from mcp_core.parsing import MOSCOW, text

NEAR_DAYS = ("сегодня", "завтра", "послезавтра")
MONTHS = ("янв", "фев", "мар", "апр", "мая", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
PROMISE = re.compile(rf"(?:доставим )?(?:до )?(?:({'|'.join(NEAR_DAYS)})(?:, .*)?|(\d\d?) ({'|'.join(MONTHS)})[а-я]*)")
FURTHEST = 120  # days; no year is given, so a date that has just passed would seem most of a year away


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
