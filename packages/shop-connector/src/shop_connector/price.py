"""The markup's price, held against what the page shows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from mcp_core import Notice, notice
from mcp_core.markup import MarkedProduct
from mcp_core.models import Money, PriceCondition
from shop_connector.amounts import Mention
from shop_connector.shown import Shown

DEEPEST_DISCOUNT = 0.5  # a neighbouring price under this share is that of something else

LOWEST = notice("shop.lowest", "Its variants differ in price, and this is the lowest.")
NO_PRICE = notice("shop.no_price", "The page's markup names no price.")
NO_CURRENCY = notice("shop.no_currency", "The page does not make clear which currency its price is in.")
OTHER_PRICE = notice("shop.other_price", "The page shows another price than its markup states, so look at the page.")
ON_REQUEST = notice("shop.on_request", "The page gives the price on request.")
FROM = notice("shop.from", "The page says «from» before this price, so it may cost more.")
PER_UNIT = notice("shop.per_unit", "The page gives this price for a unit of length, area, weight or volume.")
BEFORE_TAX = notice("shop.before_tax", "The page gives this price without VAT.")
CONDITIONAL = notice("shop.conditional", "The page names a card, a code or a club by this price: check it there.")
LOWER_BESIDE = notice("shop.lower_beside", "The page shows a lower price beside this one: check it there.")


class Price(NamedTuple):
    amount: Money | None = None
    currency: str | None = None
    unpriced: Notice | None = None
    note: Notice | None = None
    conditional: Money | None = None
    condition: PriceCondition | None = None


def has_range(product: MarkedProduct) -> bool:
    return any(len(amounts) > 1 for amounts in product.prices.values()) or any(o.is_lowest for o in product.offers)


def price_of(product: MarkedProduct, shown: Shown, site: str, *, sold_out: bool, is_on_show: bool) -> Price:
    """`is_on_show` is false for a chosen variant, whose price the page may show only once its scripts have run."""
    prices = product.prices
    if not prices:
        return Price(unpriced=None if sold_out else NO_PRICE)
    stated = "RUB" if "RUB" in prices else next(iter(prices))
    amount = prices[stated][0]
    mentions = shown.mentions(amount)
    if sold_out and not mentions:
        return Price()
    if (currency := _currency(stated, shown.currencies_of(amount), site)) is None:
        return Price(unpriced=NO_CURRENCY)
    if is_on_show and not mentions:
        if shown.prices and not (has_range(product) and _any_within(shown.prices, prices[stated])):
            return Price(unpriced=OTHER_PRICE)
        if shown.is_on_request and not shown.prices:
            return Price(unpriced=ON_REQUEST)
    if has_range(product):
        return Price(amount, currency, note=LOWEST)
    # A page repeats its price. One plain mention settles a doubt, but does not undo a condition.
    readings = [_as_worded(Price(amount, currency), amount, mention) for mention in mentions]
    return min(readings, key=lambda each: (not each.condition, bool(each.note)), default=Price(amount, currency))


def _any_within(shown: Sequence[float], marked: Sequence[Money]) -> bool:
    """A page with variants may open at any of them."""
    highest = math.ceil(marked[-1]) if len(marked) > 1 else math.inf
    return any(math.floor(marked[0]) <= price <= highest for price in shown)


def _as_worded(price: Price, amount: Money, mention: Mention) -> Price:
    """Words between two prices may be said of either. It is the lower one that has a condition."""
    neighbours = mention.neighbours
    has_lower = any(DEEPEST_DISCOUNT * amount <= other < math.floor(amount) for other in neighbours)
    has_higher = any(math.ceil(amount) < other <= amount / DEEPEST_DISCOUNT for other in neighbours)
    if mention.condition and has_higher and not has_lower:
        return Price(currency=price.currency, note=CONDITIONAL, conditional=amount, condition=mention.condition)
    doubts = {
        PER_UNIT: mention.is_per_unit,
        BEFORE_TAX: mention.is_before_tax,
        FROM: mention.is_lowest,
        CONDITIONAL: mention.condition and not has_lower,
        LOWER_BESIDE: has_lower and not mention.condition,
    }
    return price._replace(note=next((doubt for doubt, holds in doubts.items() if holds), None))


def _currency(stated: str | None, signs: set[str], site: str) -> str | None:
    """Shop engines write RUB by default, and Belarus calls its own money «руб.» too."""
    if site.endswith((".by", ".бел")) and "RUB" in signs:
        return "BYN" if stated == "BYN" else None
    if stated is None:
        return signs.pop() if len(signs) == 1 else None
    return None if signs and stated not in signs and (stated == "RUB" or "RUB" in signs) else stated
