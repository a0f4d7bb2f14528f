"""What Avito and its users write in words: months, counts of reviews, and phone numbers that we do not pass on."""

from typing import Any

from mcp_core.free_text.dates import day_of
from mcp_core.free_text.phones import without_phones
from mcp_core.parsing import count, dig, rating, text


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


def masked(prose: str | None) -> str | None:
    return prose and without_phones(prose, about_goods=True)
