"""Past days, as Russian sites write them."""

import re
from datetime import date, datetime, timedelta

from mcp_core.parsing import MOSCOW, text

MONTHS = ("янв", "фев", "мар", "апр", "мая", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
DAYS_AGO = {"сегодня": 0, "вчера": 1}


def day_of(words: object) -> str | None:
    """«вчера в 21:11», «20 сентября» or «1 августа 2024» as an ISO date."""
    phrase, today = (text(words) or "").lower(), datetime.now(MOSCOW).date()
    if (ago := DAYS_AGO.get(phrase.partition(" ")[0])) is not None:
        return (today - timedelta(days=ago)).isoformat()
    found = re.match(r"(\d{1,2}) (\w{3})\w*(?: (\d{4}))?", phrase)
    if not found:
        return None
    try:
        month, day = MONTHS.index(found[2]) + 1, int(found[1])
        latest_year = today.year - ((month, day) > (today.month, today.day))
        return date(int(found[3] or latest_year), month, day).isoformat()
    except ValueError:
        return None
