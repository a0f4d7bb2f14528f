"""What the other offers' prices say about an offer that matches by its words."""

from bisect import bisect_left, bisect_right
from math import log
from statistics import median

from compare_connector.matching.batch.rows import Row, price_of_one
from compare_connector.matching.fields.condition import copy, has_foreign_brand, is_often_copied
from compare_connector.matching.findings import GRAVE, Finding, unknown
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.model import Candidate
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice

# Shares of the going price under which an offer is not believed.
_OFTEN_COPIED = 0.45
_DEVICE = 0.35
_ANYTHING = 0.2
_FOREIGN_BRAND = 0.7
_SECOND_HAND = 0.8
_SPREAD = 1.4  # the prices of one cluster lie within this factor
_GULF = 3.5  # no honest market has nothing between one price and this many times as much
_JOKE = 30  # an ad that asks this many times the next price is not meant
_CHEAP_AD = notice("match.cheap_ad", "a classified ad far under the shops' prices, and not said to be new")


def weigh_prices(wanted: Wanted, rows: list[Row], reference: Candidate | None) -> None:
    """Other models of an often copied family can vouch for the price of a lone genuine offer."""
    relatives = (row for row in rows if not row.fits and all(found.verdict == "variant" for found in row.findings))
    witnesses = sorted(filter(None, (row.price for row in relatives))) if is_often_copied(wanted) else []
    models: dict[str, list[Row]] = {}
    for row in rows:
        if (row.fits or row.is_unsure) and not row.wear:
            models.setdefault(_model(wanted, row), []).append(row)
    for offers in models.values():
        _weigh_model(wanted, offers, witnesses)
    if witnesses and wanted.is_specific and wanted.numbers:
        _weigh_against_generations(rows)
    linked = price_of_one(reference, wanted.query) if reference else 0
    for row in rows:
        if 0 < row.price * _GULF <= linked and row.fits and not row.wear:
            row.findings.append(_bait(row.price / linked))


def may_be_second_hand(row: Row) -> bool:
    return row.candidate.classified and not row.offer.product.stated("new")


def _weigh_model(wanted: Wanted, rows: list[Row], witnesses: list[float]) -> None:
    copied = is_often_copied(wanted)
    foreign = [has_foreign_brand(wanted, row.offer) for row in rows]
    trusted = [row for row, is_foreign in zip(rows, foreign, strict=True) if not is_foreign and row.price and row.fits]
    sized = sorted((row.price, _size(row)) for row in trusted)
    peers = {size: [price for price, other in sized if other <= size] for size in set(map(_size, rows))}
    going = {size: _going_price(prices, witnesses, copied=copied) for size, prices in peers.items()}
    gulfs = {(size, is_ad): _far_side(prices, is_ad=is_ad) for size, prices in peers.items() for is_ad in (False, True)}
    shop_prices = _least_shop_prices(trusted)
    for row, is_foreign in zip(rows, foreign, strict=True):
        price, size = row.price, _size(row)
        share = price / usual if price and (usual := going[size]) else None
        if is_foreign and (share < _FOREIGN_BRAND if share else copied):
            brand = " ".join(token.text for token in row.offer.product.brand).strip()
            row.findings.append(copy(notice("match.foreign_brand", "sold under the brand {brand}", brand=brand)))
        elif not (wanted.is_specific and price):
            continue
        elif share and share < _least_share(wanted, row):
            row.findings.append(
                copy(notice("match.too_cheap", "priced at {share:.0%} of the going price", share=share))
            )
        elif may_be_second_hand(row) and price < _SECOND_HAND * shop_prices.get(size, 0):
            row.wear = _CHEAP_AD
        elif price * _GULF <= (dear := gulfs[size, row.candidate.classified]):
            row.findings.append(_bait(price / dear))


def _weigh_against_generations(rows: list[Row]) -> None:
    """Where only copies are on offer, the other generations of the model show what it should cost."""
    others = [
        row.price
        for row in rows
        if row.price and [(f.field, f.state) for f in row.findings] == [("model", "different")]
    ]
    matches = [row for row in rows if row.fits and row.price and not row.wear]
    if len(others) > 1 and all(row.price < _OFTEN_COPIED * min(others) for row in matches):
        for row in matches:
            row.findings.append(_bait(row.price / min(others)))


def _bait(share: float) -> Finding:
    return unknown(
        "price", notice("match.bait", "priced at {share:.0%} of what others ask", share=share), GRAVE, "replica"
    )


def _model(wanted: Wanted, row: Row) -> str:
    """Where the query gives no number ("lego friends"), only titles with the same number are compared."""
    numbers = () if wanted.numbers else row.offer.product.senses.get("number", ())
    return next((number.key for number in numbers if not number.zone), "")


def _least_share(wanted: Wanted, row: Row) -> float:
    kind = wanted.kind or row.offer.product.kind
    if kind and kind.name in vocabulary().rules["never_copied"]:
        return _ANYTHING
    if is_often_copied(wanted):
        return _OFTEN_COPIED
    return _DEVICE if wanted.makers and wanted.numbers and kind and kind.group == "device" else _ANYTHING


def _far_side(prices: list[float], *, is_ad: bool) -> float:
    """The least price above a gulf, or 0. Bait may be most of the ads, so against an ad one dear offer is enough."""
    fewest = 1 if is_ad else max(2, len(prices) / 5)
    for at in range(len(prices) - 1, 0, -1):
        if len(prices) - at >= fewest and _GULF <= prices[at] / prices[at - 1] < _JOKE:
            return prices[at]
    return 0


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


def _least_shop_prices(rows: list[Row]) -> dict[int, float]:
    by_size: dict[int, list[float]] = {}
    for row in rows:
        if not row.candidate.classified:
            by_size.setdefault(_size(row), []).append(row.price)
    return {size: min(prices) for size, prices in by_size.items()}


def _size(row: Row) -> int:
    """A rank that grows with memory or amount. An offer is compared only with those no larger than itself."""
    product = row.offer.product
    amount = max(product.values("GB") or product.values("in"), default=product.pack.size if product.pack else 0)
    return round(log(1 + amount, 1.25))
