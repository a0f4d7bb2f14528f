"""What the other offers' prices say about an offer that matches by its words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import isfinite, log
from statistics import median

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.condition import copy_fault, has_foreign_brand
from compare_connector.matching.model import Fault
from compare_connector.matching.vocabulary import vocabulary
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice

# Shares of the going price under which an offer is not believed.
_OFTEN_COPIED = 0.45
_DEVICE = 0.35
_ANYTHING = 0.2
_FOREIGN_BRAND = 0.7
_SECOND_HAND = 0.8
_SPREAD = 1.4  # the prices of one cluster lie within this factor
_CHEAP_AD = notice("match.cheap_ad", "a classified ad far under the shops' prices, and not said to be new")


def price_faults(wanted: Wanted, matches: dict[int, Aligned], relatives: list[Aligned]) -> Iterator[tuple[int, Fault]]:
    """`relatives` are other models of the family, whose prices can vouch for a lone genuine offer."""
    copied = any(vocabulary().brands[maker].group == "copied" for maker in wanted.makers)
    witnesses = sorted(filter(None, map(_price, relatives))) if copied else []
    models: dict[str, dict[int, Aligned]] = {}
    for index, offer in matches.items():
        models.setdefault(_model(wanted, offer), {})[index] = offer
    for offers in models.values():
        yield from _outliers(wanted, offers, witnesses, copied=copied)


def may_be_second_hand(offer: Aligned) -> bool:
    return offer.candidate.classified and not offer.title.stated("new")


def _outliers(
    wanted: Wanted, offers: dict[int, Aligned], witnesses: list[float], *, copied: bool
) -> Iterator[tuple[int, Fault]]:
    foreign = {index for index, offer in offers.items() if has_foreign_brand(wanted, offer)}
    trusted = [offer for index, offer in offers.items() if index not in foreign and _price(offer)]
    sized = sorted((_price(offer), _size(offer)) for offer in trusted)
    going = {
        size: _going_price([price for price, other in sized if other <= size], witnesses, copied=copied)
        for size in {_size(offer) for offer in offers.values()}
    }
    shop_prices = _least_shop_prices(trusted)
    is_specific = _is_specific(wanted)
    for index, offer in offers.items():
        price, usual = _price(offer), going[_size(offer)]
        share = price / usual if price and usual else None
        if index in foreign and (share < _FOREIGN_BRAND if share else copied):
            brand = " ".join(token.text for token in offer.brand).strip()
            yield index, copy_fault(notice("match.foreign_brand", "sold under the brand {brand}", brand=brand))
        elif is_specific and share and share < _least_share(wanted, offer, copied=copied):
            yield index, copy_fault(notice("match.too_cheap", "priced at {share:.0%} of the going price", share=share))
        elif is_specific and may_be_second_hand(offer) and 0 < price < _SECOND_HAND * shop_prices.get(_size(offer), 0):
            yield index, Fault("used", _CHEAP_AD, 0.1)


def _model(wanted: Wanted, offer: Aligned) -> str:
    """Where the query gives no number ("lego friends"), only titles with the same number are compared."""
    numbers = () if wanted.numbers else offer.title.senses.get("number", ())
    return next((number.key for number in numbers if not number.zone), "")


def _is_specific(wanted: Wanted) -> bool:
    """Prices are comparable only when the query names one product, and not "кроссовки nike" or a case for it."""
    own = [term for term in wanted.terms if not term.zone]
    if wanted.is_add_on or len(own) + len(wanted.makers) < 2:
        return False
    if any(term.role == "number" or term.key in vocabulary().rules["one_model_lines"] for term in own):
        return True
    return bool(wanted.makers) and any(t.role == "tier" or (t.role == "word" and t.text.isascii()) for t in own)


def _least_share(wanted: Wanted, offer: Aligned, *, copied: bool) -> float:
    kind = wanted.kind or offer.title.kind
    if kind and kind.name in vocabulary().rules["never_copied"]:
        return _ANYTHING
    if copied:
        return _OFTEN_COPIED
    return _DEVICE if wanted.makers and wanted.numbers and kind and kind.group == "device" else _ANYTHING


def _going_price(prices: list[float], witnesses: list[float], *, copied: bool) -> float | None:
    """The middle of the dearest cluster that is too large to be a few greedy sellers. Copies may be the majority."""
    enough = max(2, len(prices) / (4 if copied else 2.5))
    for top in range(len(prices) - 1, -1, -1):
        bottom = bisect_left(prices, prices[top] / _SPREAD)
        members = top - bottom + 1
        vouching = bisect_right(witnesses, prices[top] * _SPREAD) - bisect_left(witnesses, prices[top] / _SPREAD)
        is_far_above = copied and bottom > 0 and prices[bottom] > 3 * prices[bottom - 1]
        if members >= enough or (is_far_above and members + vouching >= 2):
            return median(prices[bottom : top + 1])
    return None


def _least_shop_prices(offers: list[Aligned]) -> dict[int, float]:
    by_size: dict[int, list[float]] = {}
    for offer in offers:
        if not offer.candidate.classified:
            by_size.setdefault(_size(offer), []).append(_price(offer))
    return {size: min(prices) for size, prices in by_size.items()}


def _price(offer: Aligned) -> float:
    """The price of one unit of a multipack, or 0 when unknown."""
    price = offer.candidate.price
    if price is None or not isfinite(price) or price <= 0:
        return 0
    return price / offer.pack.count if offer.pack else price


def _size(offer: Aligned) -> int:
    """A rank that grows with memory or amount. An offer is compared only with those no larger than itself."""
    amount = max(offer.title.values("GB") or offer.title.values("in"), default=offer.pack.size if offer.pack else 0)
    return round(log(1 + amount, 1.25))
