"""What the other offers' prices say about an offer that matches by its words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import isfinite, log
from statistics import median

from compare_connector.matching.condition import has_foreign_brand
from compare_connector.matching.model import Fault
from compare_connector.matching.offers import Offer
from compare_connector.matching.vocabulary import vocabulary
from compare_connector.matching.wanted import Wanted

# Shares of the going price under which an offer is not believed.
_OFTEN_COPIED = 0.5
_DEVICE = 0.4
_ANYTHING = 0.2
_FOREIGN_BRAND = 0.7
_SECOND_HAND = 0.8
_SPREAD = 1.4  # honest prices of one product lie within this factor of the going one


def price_faults(wanted: Wanted, matches: dict[int, Offer], relatives: list[Offer]) -> Iterator[tuple[int, Fault]]:
    """`relatives` are other models of the family, whose prices can vouch for a lone genuine offer."""
    foreign = {index for index, offer in matches.items() if has_foreign_brand(wanted, offer)}
    trusted = [offer for index, offer in matches.items() if index not in foreign and _price(offer)]
    copied = any(vocabulary().brands[maker].group == "copied" for maker in wanted.makers)
    witnesses = sorted(filter(None, map(_price, relatives))) if copied else []
    going = {
        size: _going_price(sorted(_price(offer) for offer in trusted if _size(offer) <= size), witnesses)
        for size in {_size(offer) for offer in matches.values()}
    }
    new_prices = _least_new_prices(trusted)
    is_specific = _is_specific(wanted)
    for index, offer in matches.items():
        price, usual = _price(offer), going[_size(offer)]
        share = price / usual if price and usual else None
        if index in foreign and (share < _FOREIGN_BRAND if share else copied):
            yield index, Fault("replica", f"sold under the brand {' '.join(t.text for t in offer.brand).strip()}", 0.7)
        elif not is_specific:
            continue
        elif share and share < _least_share(wanted, offer, copied=copied):
            yield index, Fault("replica", f"priced at {share:.0%} of the going price", 0.7)
        elif _may_be_second_hand(offer) and 0 < price < _SECOND_HAND * new_prices.get(_size(offer), 0):
            yield index, Fault("used", "a classified ad far under the price of new ones, not said to be new", 0.1)


def _is_specific(wanted: Wanted) -> bool:
    """Prices are comparable only when the query names one product, and not "кроссовки nike" or a case for it."""
    if wanted.is_add_on or not wanted.makers:
        return False
    own = [term for term in wanted.terms if not term.zone]
    names = [term for term in own if term.role == "tier" or (term.role == "word" and term.text.isascii())]
    is_one_model = any(term.key in vocabulary().rules["one_model_lines"] for term in own)
    return is_one_model or bool(names) or any(term.role == "number" for term in own)


def _least_share(wanted: Wanted, offer: Offer, *, copied: bool) -> float:
    kind = wanted.kind or offer.title.kind
    if not wanted.numbers and not copied:
        return _ANYTHING
    return _OFTEN_COPIED if copied else _DEVICE if kind and kind.group == "device" else _ANYTHING


def _going_price(prices: list[float], witnesses: list[float]) -> float | None:
    """The middle of the dearest cluster that is too large to be a few greedy sellers. Copies may be the majority."""
    for top in range(len(prices) - 1, -1, -1):
        bottom = bisect_left(prices, prices[top] / _SPREAD)
        members = top - bottom + 1
        vouching = bisect_right(witnesses, prices[top] * _SPREAD) - bisect_left(witnesses, prices[top] / _SPREAD)
        is_far_above = bottom > 0 and prices[bottom] > 3 * prices[bottom - 1]
        if members >= max(2, len(prices) / 4) or (is_far_above and members + vouching >= 2):
            return median(prices[bottom : top + 1])
    return None


def _least_new_prices(offers: list[Offer]) -> dict[int, float]:
    by_size: dict[int, list[float]] = {}
    for offer in offers:
        if not _may_be_second_hand(offer):
            by_size.setdefault(_size(offer), []).append(_price(offer))
    return {size: min(p for p in prices if p >= median(prices) / 2) for size, prices in by_size.items()}


def _may_be_second_hand(offer: Offer) -> bool:
    return offer.candidate.source in vocabulary().rules["classifieds"] and not offer.title.stated("new")


def _price(offer: Offer) -> float:
    """The price of one unit of a multipack, or 0 when unknown."""
    price = offer.candidate.price
    if price is None or not isfinite(price) or price <= 0:
        return 0
    return price / offer.pack.count if offer.pack else price


def _size(offer: Offer) -> int:
    """A rank that grows with memory or amount. An offer is compared only with those no larger than itself."""
    amount = max(offer.title.values("GB") or offer.title.values("in"), default=offer.pack.size if offer.pack else 0)
    return round(log(1 + amount, 1.25))
