"""Delivery dates, which Ozon gives only in words."""

import re
from datetime import date, timedelta

from mcp_core.parsing import text

NEAR_DAYS = ("сегодня", "завтра", "послезавтра")
MONTHS = ("янв", "фев", "мар", "апр", "мая", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
PROMISE = re.compile(rf"(?:доставим )?(?:({'|'.join(NEAR_DAYS)})(?:, .*)?|(\d\d?) ({'|'.join(MONTHS)})[а-я]*)")
FURTHEST = 120  # days; no year is given, so a date that has just passed would seem most of a year away


def days_promised(label: object, today: date) -> int | None:
    """From «Завтра», «4 октября» or «Доставим 23 октября». Any other words, such as «В корзину», give None."""
    found = PROMISE.fullmatch((text(label) or "").lower())
    if not found:
        return None
    if found[1]:
        return NEAR_DAYS.index(found[1])
    promised = int(found[2]), MONTHS.index(found[3]) + 1
    days = (today + timedelta(ahead) for ahead in range(FURTHEST))
    return next(((day - today).days for day in days if (day.day, day.month) == promised), None)
