"""The searches sent to a shop: its popular rows tell the usual price, and a second search finds what they hid."""

import re
from collections.abc import Mapping, Sequence
from math import inf
from statistics import median
from typing import Any

from compare_connector.comparison.entries import Entry, unit_cost
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.ranking import Goal
from compare_connector.matching import Verdict
from mcp_core import Shop

MOST_ROWS = 100
MOST_CHEAP_ROWS = 30  # few enough that copies cannot outnumber the genuine offers which expose them
LOWEST_GENUINE = 0.5  # of the usual price; below it lie accessories and copies
ABOVE_ACCESSORIES = 3  # times their usual price
EASED = 0.9  # sites filter on the price that they show, which may be a lower, conditional one


def takes_range(shop: Shop) -> bool:
    return shop.search is not None and "price_min" in shop.search.inputs.types and shop.currency == "RUB"


def first_search(shop: Shop, filters: Filters) -> dict[str, Any]:
    """The ceiling is not sent: it would hide the genuine offers that expose copies."""
    floor = {"price_min": filters.price_min * EASED} if filters.price_min and takes_range(shop) else {}
    return {"limit": MOST_ROWS, **floor}


def second_search(shop: Shop, filters: Filters, entries: Sequence[Entry], goal: Goal) -> dict[str, Any] | None:
    by_price, rows = goal.cost is not unit_cost and not goal.shortlist, MOST_ROWS if goal.shortlist else MOST_CHEAP_ROWS
    options: dict[str, Any] = first_search(shop, filters) | {"price_max": filters.price_max}
    usual, accessories = usual_price(entries, "match"), usual_price(entries, "accessory", shop)
    if usual and by_price and shop.search and "price_asc" in shop.search.inputs.values_of("sort"):
        floor, order = usual * LOWEST_GENUINE, {"sort": "price_asc"}
    elif accessories and not usual_price(entries, "match", shop):
        floor, order = accessories * ABOVE_ACCESSORIES, {}
    else:
        floor, order = inf, {}
    if floor < (filters.price_max or inf):
        return options | order | {"price_min": round(max(floor, options.get("price_min", 0)))}
    return options | {"limit": rows} if filters.price_max else None


def corrected(query: str, corrections: Mapping[str, str]) -> str:
    for typo, word in corrections.items():
        letters = re.sub("[её]", "[её]", re.escape(typo.lower()))
        query = word.join(re.split(rf"(?i)(?<![^\W\d]){letters}(?![^\W\d])", query))
    return query


def usual_price(entries: Sequence[Entry], verdict: Verdict, shop: Shop | None = None) -> float | None:
    prices = [
        entry.offer.shown_price
        for entry in entries
        if entry.judgement.verdict == verdict and entry.offer.currency == "RUB" and entry.offer.shown_price
        if shop is None or entry.offer.source == shop.name
    ]
    return median(prices) if prices else None
