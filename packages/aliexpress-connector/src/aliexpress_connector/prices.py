"""Which of the site's figures anyone pays."""

from typing import Any

from mcp_core import drift, notice
from mcp_core.models import Money
from mcp_core.parsing import dig, money

COMBO_ORDER = 1000  # "combo" goods are advertised for orders from this sum
NEEDS_ORDER = notice("aliexpress.combo", "This price is for orders from {least} ₽.", least=COMBO_ORDER)


def roubles(amount: Any) -> Money | None:
    """The site's `{value, currency}`. The currency follows a choice that is kept in the browser."""
    currency = dig(amount, "currency")
    if isinstance(currency, str) and currency != "RUB":
        error = drift(notice("aliexpress.currency", "The site's prices are not in roubles."), ["currency"])
        error.next_step = notice("aliexpress.choose_roubles", "Choose roubles on aliexpress.ru in Rynok's Chrome.")
        raise error
    return money(dig(amount, "value")) if currency == "RUB" else None


def price_fields(shown: Money | None, *, old: Money | None, coupon: Money | None, combo: bool) -> dict[str, Any]:
    if combo and shown and shown < COMBO_ORDER:
        return {"conditional_price": shown, "price_condition": "order_size", "old_price": old, "note": NEEDS_ORDER}
    return {"price": shown, "conditional_price": shown and coupon, "price_condition": "coupon", "old_price": old}
