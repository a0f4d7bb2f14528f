"""The ladder of prices: the original, then each discount on top of the one before."""

from typing import Any

from mcp_core.parsing import dig, iso_date, money

FOR_EVERYONE = ("onsite", "onsite_promo")
CLUB = "loyalty"


def price_fields(ladder: Any, before_promotion: object) -> dict[str, Any]:
    """The last rung that is open to everyone. A ladder with a broken rung gives no price rather than a higher one.

    `before_promotion` is the site's flat price field. It leaves the promotion out, so it serves only as a check.
    """
    if not _is_whole(ladder):
        return {}
    amounts = [money(rung["price"]) for rung in ladder]
    if (flat := money(before_promotion)) and flat not in amounts:
        return {}
    return {
        "price": money(_last(ladder, *FOR_EVERYONE).get("price", amounts[0])),
        "old_price": amounts[0],
        "conditional_price": money(_last(ladder, CLUB).get("price")),
        "price_condition": "club",
    }


def promotion_end(ladder: Any) -> str | None:
    return iso_date(dig(_last(ladder, *FOR_EVERYONE), "discount.active_to")) if _is_whole(ladder) else None


def _is_whole(ladder: Any) -> bool:
    if not isinstance(ladder, list) or not ladder or dig(ladder[0], "discount"):
        return False
    labelled = all(isinstance(dig(rung, "discount.type"), str) for rung in ladder[1:])
    return labelled and all(money(dig(rung, "price")) for rung in ladder)


def _last(ladder: list[dict[str, Any]], *kinds: str) -> dict[str, Any]:
    fitting = (rung for rung in reversed(ladder) if dig(rung, "discount.type") in kinds)
    return next((rung for rung in fitting if not dig(rung, "discount.promocode")), {})
