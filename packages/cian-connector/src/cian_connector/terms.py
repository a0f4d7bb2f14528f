"""What an ad costs, and for what. Search rows and cards write the sum in different places."""

import math
from typing import Any, Literal

from mcp_core import notice
from mcp_core.models import Money
from mcp_core.parsing import dig, flag, money, text

Period = Literal["total", "month", "night", "year"]

PERIODS: dict[str | None, Period] = {"monthly": "month", "annual": "year"}
RATE_ONLY = notice("cian.rate_only", "The ad gives a rate for a unit of area, and no whole price.")


def price_of(ad: dict[str, Any], area: float | None) -> dict[str, Any]:
    terms, period = ad.get("bargainTerms") or {}, period_of(ad)
    stated = money(dig(terms, "priceRur", "prices.rur")) or (money(terms.get("price")) if _in_roubles(terms) else None)
    if dig(terms, "priceType") in (None, "all"):
        return {"price": stated, "price_per": period}
    whole = money(ad.get("priceTotalRur"))
    if whole is None:
        return {"unpriced": RATE_ONLY if stated else None}
    return {"price": whole, "price_per": _period_of_whole(whole, stated, area) if period == "year" else period}


def period_of(ad: dict[str, Any]) -> Period | None:
    if ad.get("dealType") == "sale":
        return "total"
    if str(ad.get("category")).startswith("daily"):  # these have no `paymentPeriod`
        return "night"
    return PERIODS.get(text(dig(ad, "bargainTerms.paymentPeriod")))


def rent_terms(terms: Any) -> dict[str, Any]:
    """The tenant pays `clientFee`. `agentFee` is between agents."""
    deposit = dig(terms, "depositPrices.rur")
    return {
        "deposit": _amount(terms.get("deposit") if deposit is None and _in_roubles(terms) else deposit),
        "fee_percent": _amount(dig(terms, "clientFee")),
        "prepay_months": _amount(dig(terms, "prepayMonths")),
        "utilities_included": flag(dig(terms, "utilitiesTerms.includedInPrice")),
        "meters_extra": flag(dig(terms, "utilitiesTerms.flowMetersNotIncludedInPrice")),
        "lease": text(dig(terms, "leaseTermType")),
    }


def _in_roubles(terms: Any) -> bool:
    return text(dig(terms, "currency")) == "rur"


def _amount(value: object) -> Money | None:
    """Here 0 is a fact, such as "no deposit", and only null is unknown."""
    return 0 if type(value) in (int, float) and value == 0 else money(value)


def _period_of_whole(whole: Money, yearly_rate: Money | None, area: float | None) -> Period | None:
    """The site does not say whether the whole price beside a yearly rate is a year's or a month's, but sums do."""
    yearly = (yearly_rate or 0) * (area or 0)
    if math.isclose(whole * 12, yearly, rel_tol=0.02):
        return "month"
    return "year" if math.isclose(whole, yearly, rel_tol=0.02) else None
