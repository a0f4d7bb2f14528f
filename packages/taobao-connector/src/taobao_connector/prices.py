"""A figure means what its label says: a list price, the shop's discount, or a price that only some accounts get."""

import re
from dataclasses import dataclass
from typing import Any, Self

from mcp_core.models import Money
from mcp_core.parsing import dig, money, text

SHOP_DISCOUNT, SUBSIDY = "店铺优惠后", "平台加补后"
AFTER, FROM = "后", "起"


@dataclass(frozen=True)
class Figure:
    amount: Money | None
    label: str | None
    is_from: bool = False

    @classmethod
    def shown(cls, amount: str | None, label: str | None) -> Self:
        """A range stands for variants, so it is read as "from" its lower end."""
        span = re.fullmatch(r"([¥￥]?[\d.]+) ?[-~] ?[¥￥]?[\d.]+", amount or "")
        return cls(money(span[1] if span else amount), label, bool(span))

    @classmethod
    def stated(cls, data: object) -> Self | None:
        """The state gives yuan and fen. If they disagree, neither is believed."""
        if not data:
            return None
        yuan = cls.shown(text(dig(data, "priceText")), text(dig(data, "priceTitle")))
        amounts = {yuan.amount, money(dig(data, "priceMoney"), minor=True)} - {None}
        is_from = yuan.is_from or dig(data, "priceDesc") == FROM
        return cls(amounts.pop() if len(amounts) == 1 else None, yuan.label, is_from)


def price_fields(listed: Figure | None, discounted: Figure | None) -> dict[str, Any]:
    """Only the shop's own discount is open to everyone: subsidies include the account's coins and gift money."""
    if listed and AFTER in (listed.label or ""):  # "after" something, so not a list price
        listed, discounted = None, discounted or listed
    if discounted and discounted.label == SHOP_DISCOUNT:
        return {"price": discounted.amount, "old_price": listed.amount if listed else None}
    return {"price": listed.amount if listed else None} | (conditional_fields(discounted) if discounted else {})


def conditional_fields(figure: Figure) -> dict[str, Any]:
    condition = "subsidy" if figure.label == SUBSIDY else None
    return {"conditional_price": figure.amount, "price_condition": condition, "discount_label": figure.label}
