"""Names what the query left open and what sets the price: "256 GB", "900 g"."""

from collections.abc import Sequence

from compare_connector.matching.attributes import COUNTS, describe_memory
from compare_connector.matching.measures import describe
from compare_connector.matching.offers import Offer
from compare_connector.matching.tiers import leaves_tier_open
from compare_connector.matching.vocabulary import vocabulary
from compare_connector.matching.wanted import Wanted


def variant_labels(wanted: Wanted, offers: Sequence[Offer], matching: Sequence[bool]) -> list[str]:
    memories = [offer.title.values("GB") for offer in offers]
    plain = _storages_without_choice_of_ram([sizes for sizes, fits in zip(memories, matching, strict=True) if fits])
    asked = _asked_values(wanted)
    labels = []
    for offer, sizes in zip(offers, memories, strict=True):
        sizes = sizes[-1:] if sizes and sizes[-1] in plain else sizes
        memory = "" if asked.issuperset(sizes) else describe_memory(sizes)
        parts = (
            _tier(wanted, offer),
            memory,
            _dimension(offer, asked),
            _pack(wanted, offer, asked),
            *_facets(wanted, offer),
        )
        labels.append(", ".join(filter(None, parts)))
    return labels


def _asked_values(wanted: Wanted) -> set[float]:
    numbers = [wanted.terms[index].key for index in wanted.numbers]
    sizes = {float(number) for number in numbers if number.isdecimal() and 20 <= int(number[:6]) < 10_000}
    return sizes | {measure.value for measure in wanted.query.measures}


def _storages_without_choice_of_ram(memories: list[list[float]]) -> set[float]:
    """Where some titles say "256 ГБ" and the rest "8/256 ГБ", they are one variant."""
    rams: dict[float, set[float]] = {}
    for sizes in filter(None, memories):
        rams.setdefault(sizes[-1], set()).add(sizes[-2] if len(sizes) > 1 else 0)
    return {storage for storage, found in rams.items() if 0 in found and len(found) <= 2}


def _tier(wanted: Wanted, offer: Offer) -> str:
    """Which MacBook it is, when the query did not say."""
    if not any(term.sense.kind for term in wanted.terms) or not leaves_tier_open(wanted):
        return ""
    return next((tier.key.title() for tier in offer.title.stated("tier")), "")


def _dimension(offer: Offer, asked: set[float]) -> str:
    kind = offer.title.kind
    dimension = vocabulary().rules["priced_by"].get(kind.name) if kind else None
    values = offer.title.values(dimension) if dimension else []
    if not dimension or not values or not asked.isdisjoint(values):
        return ""
    return describe(dimension, round(values[-1]))


def _pack(wanted: Wanted, offer: Offer, asked: set[float]) -> str:
    pack = offer.pack
    if pack is None or (pack.unit == "pcs" and pack.total == 1):
        return ""
    is_counted = any(measure.dimension in COUNTS for measure in wanted.query.measures)
    if pack.unit == "pcs":
        return "" if is_counted else describe("pcs", pack.total)
    if pack.count == 1 or is_counted:
        return "" if pack.size in asked else describe(pack.unit, pack.size)
    return f"{pack.count:g} × {describe(pack.unit, pack.size)}"


def _facets(wanted: Wanted, offer: Offer) -> list[str]:
    priced = vocabulary().rules["priced_facets"]
    answered = {token.sense.group for token in wanted.query.stated("facet")}
    return sorted({t.key for t in offer.title.stated("facet") if t.key in priced and t.sense.group not in answered})
