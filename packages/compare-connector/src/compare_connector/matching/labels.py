"""Names what the query left open and what sets the price: "256 GB", "900 g"."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.fields.amounts import describe_memory
from compare_connector.matching.fields.tiers import leaves_tier_open
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.model import named
from compare_connector.matching.parsing.measures import COUNTS, describe
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import Notice, notice, quoted


class Traits(NamedTuple):
    """Of one title. Memory is kept apart, since whether its RAM tells variants apart depends on the other offers."""

    tier: Notice | None
    memory: list[float]
    rest: list[Notice | None]


def traits_of(wanted: Wanted, offer: Aligned) -> Traits:
    asked = _asked_values(wanted)
    rest = [_dimension(offer, asked), _pack(wanted, offer, asked), *_facets(wanted, offer)]
    return Traits(_tier(wanted, offer), offer.product.values("GB"), rest)


def variants(wanted: Wanted, traits: Sequence[Traits], matching: Sequence[bool]) -> Iterator[tuple[Notice, ...]]:
    plain = _storages_without_choice_of_ram([each.memory for each, fits in zip(traits, matching, strict=True) if fits])
    asked, describe_once = _asked_values(wanted), cache(describe_memory)
    for tier, sizes, rest in traits:
        sizes = sizes[-1:] if sizes and sizes[-1] in plain else sizes
        yield tuple(filter(None, (tier, None if asked.issuperset(sizes) else describe_once(tuple(sizes)), *rest)))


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


def _tier(wanted: Wanted, offer: Aligned) -> Notice | None:
    """Which MacBook it is, when the query did not say."""
    if not any(term.sense.kind for term in wanted.terms) or not leaves_tier_open(wanted):
        return None
    return next((quoted(tier.key.title()) for tier in offer.product.stated("tier")), None)


def _dimension(offer: Aligned, asked: set[float]) -> Notice | None:
    kind = offer.product.kind
    dimension = vocabulary().rules["priced_by"].get(kind.name) if kind else None
    values = offer.product.values(dimension) if dimension else []
    if not dimension or not values or not asked.isdisjoint(values):
        return None
    return describe(dimension, round(values[-1]))


def _pack(wanted: Wanted, offer: Aligned, asked: set[float]) -> Notice | None:
    pack = offer.product.pack
    if pack is None or (pack.unit == "pcs" and pack.total == 1):
        return None
    is_counted = any(measure.dimension in COUNTS for measure in wanted.query.measures)
    if pack.unit == "pcs":
        return None if is_counted else describe("pcs", pack.total)
    if pack.count == 1 or is_counted:
        return None if pack.size in asked else describe(pack.unit, pack.size)
    return notice("match.multipack", "{count:g} × {size}", count=pack.count, size=describe(pack.unit, pack.size))


def _facets(wanted: Wanted, offer: Aligned) -> list[Notice]:
    priced = vocabulary().rules["priced_facets"]
    answered = {token.sense.group for token in wanted.query.stated("facet")}
    stated = {t.key for t in offer.product.stated("facet") if t.key in priced and t.sense.group not in answered}
    return list(map(named, sorted(stated)))
