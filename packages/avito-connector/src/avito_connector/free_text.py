"""What Avito and its users write in words: days, counts of reviews, and phone numbers that we do not pass on."""

import re
from datetime import date, datetime, timedelta
from typing import Any

from mcp_core.parsing import MOSCOW, count, dig, rating, text

MONTHS = ("янв", "фев", "мар", "апр", "мая", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
DAYS_AGO = {"сегодня": 0, "вчера": 1}
PHONE = r"(?<![\w+])(?:(?:\+7|[78])[ (-]{0,2}\d{3}|\(?9\d{2})[ )-]{0,2}\d{3}[ -]?\d{2}[ -]?\d{2}(?!\w)"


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


def month_of(words: object) -> str | None:
    """«марта 2015» as 2015-03."""
    first_day = day_of(f"1 {words}")
    return first_day and first_day[:7]


def standing(block: Any) -> dict[str, Any]:
    """The seller's rating. «12 отзывов о модели» is about the product model instead."""
    summary = text(dig(block, "summary")) or ""
    if "о модели" in summary:
        return {}
    score = rating(dig(block, "scoreFloat", "score"))
    return {"rating": score, "seller_rating": score, "review_count": count(summary)}


def without_phones(prose: str | None) -> str | None:
    return prose and re.sub(PHONE, "[phone]", prose)
