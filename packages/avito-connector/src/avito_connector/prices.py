"""An ad has a base price and a shown one. What makes them differ decides which of them anyone pays."""

import re
from dataclasses import dataclass
from typing import Any

from mcp_core import Notice, notice
from mcp_core.models import Money
from mcp_core.notices import quoted
from mcp_core.parsing import dig, money, rows, text


@dataclass(frozen=True)
class PriceTag:
    base: Money | None
    shown: Money | None
    old: Money | None
    is_sale: bool
    is_bonus: bool
    unpriced: Notice | None

    def fields(self) -> dict[str, Any]:
        if self.unpriced:
            return {"unpriced": self.unpriced}
        if self.is_bonus:
            return {"price": self.base, "conditional_price": self.shown, "price_condition": "bonus"}
        if self.is_sale:
            old = self.old or self.base
            return {"price": self.shown, "old_price": old} if self.shown != old else {}
        # Two figures that differ for no stated reason: either could be the wrong one.
        return {"price": self.base, "old_price": self.old} if self.shown == self.base else {}


def step(ad: Any, name: str, component: str) -> Any:
    """The payload of one widget of a search tile."""
    widgets = rows(ad, f"iva.{name}")
    return next((w.get("payload") for w in widgets if dig(w, "componentData.component") == component), None)


def tile_prices(ad: Any) -> dict[str, Any]:
    base, widget = dig(ad, "priceDetailed"), step(ad, "PriceStep", "price")
    shown = dig(widget, "priceDetailed") or base
    old = money(dig(step(ad, "PriceStep", "discount"), "old_string"))
    return PriceTag(
        base=money(dig(base, "value")),
        shown=money(dig(shown, "value")),
        old=old,
        is_sale=old is not None,
        is_bonus=dig(widget, "priceDetailed.discountType", "discountType") == "item_bonus",
        unpriced=_no_figure(base, dig(widget, "priceDetailed")) or _not_of_a_thing(shown, base),
    ).fields()


def card_prices(item: Any) -> dict[str, Any]:
    shown = dig(item, "formattedPrice")
    return PriceTag(
        base=money(dig(item, "price")),
        shown=money(dig(shown, "string")),
        old=money(dig(shown, "oldString")),
        is_sale="%" in str(dig(shown, "saleDiscount")),
        is_bonus=dig(shown, "saleDiscountType") == "bonus",
        unpriced=_no_figure(shown, None) or _not_of_a_thing(shown),
    ).fields()


def _no_figure(base: Any, widget: Any) -> Notice | None:
    """Without a price the base value is always 0; only the widget's 0 means "free"."""
    if dig(widget, "value") == 0 or str(dig(base, "string")).lower() == "бесплатно":
        return notice("avito.free", "free")
    return notice("avito.negotiable", "negotiable") if dig(base, "hasValue", "isHasValue") is False else None


def _not_of_a_thing(*figures: Any) -> Notice | None:
    """«от 5 500», or a price per hour or per m²."""
    for figure in figures:
        label, unit = text(dig(figure, "string", "fullString")) or "", text(dig(figure, "postfix"))
        if unit or (re.search(r"\d", label) and money(label) is None):
            words = f"{label} {unit or ''}".strip()
            lowest = re.match(r"(?i)от (.+)", words)
            return notice("avito.from", "from {amount}", amount=lowest[1]) if lowest else quoted(words)
    return None
