"""Whether a title has the memory, count, size and other figures that the query states."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isclose

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.findings import (
    DOUBT,
    GRAVE,
    SLIGHT,
    Finding,
    instead,
    mismatch,
    unknown,
    unstated,
)
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.measures import COUNTS, LEAST_STORAGE, UP_TO, Measure, describe
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import Notice, notice

_AMOUNTS = ("g", "ml", "size", "%", "den", "IU", "mg", "items")
_TWINS = {"g": "ml", "ml": "g"}  # sellers mix them up
_DENSITY = 1.6  # within this factor, grams may be millilitres
_UNCOUNTED = GRAVE  # a title with no count is mostly of one piece
_ROUNDING = 0.05  # one shop's 0.2 l is another's 210 ml
_SEVERAL_SIZES = notice("match.several_sizes", "lists several memory sizes; the price may be for the smallest")


def amount_findings(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    query = wanted.query
    if not query.measures:
        return
    yield from _memory_findings(query.values("GB"), offer.product)
    yield from _count_findings(query, offer)
    asked = [measure for measure in query.measures if measure.dimension not in ("GB", *COUNTS)]
    contents = [measure for measure in asked if measure.dimension in _TWINS]
    if wanted.is_title and contents and _has_measure(offer, contents[0]):  # "10 л (12 кг)" is one amount
        asked = [measure for measure in asked if measure.dimension not in _TWINS]
    for measure in asked:
        if not _has_measure(offer, measure):
            yield _measure_finding(wanted, offer.product, measure, same_model=same_model)


def describe_memory(sizes: Sequence[float]) -> Notice:
    """The largest size is storage; a smaller one beside it is RAM."""
    ram, storage = [size for size in sizes[:-1] if size <= LEAST_STORAGE], describe("GB", sizes[-1])
    if not ram:
        return storage
    first = describe("GB", ram[-1]) if sizes[-1] >= 1000 else f"{ram[-1]:g}"
    return notice("match.memory", "{ram}/{storage}", ram=first, storage=storage)


def _measure_finding(wanted: Wanted, title: Product, asked: Measure, *, same_model: bool) -> Finding:
    """A shop's title gives many figures. Its amount sets a variant apart, and the rest follow from the model."""
    dimension, values = asked.dimension, title.values(asked.dimension)
    seen, wording = [describe(dimension, value) for value in values[:3]], describe(dimension, asked.value)
    if not seen and (twin := _TWINS.get(dimension)):
        seen = [
            describe(twin, each) for each in title.values(twin)[:1] if not 1 / _DENSITY < each / asked.value < _DENSITY
        ]
    is_rounded = wanted.is_title and any(isclose(value, asked.value, rel_tol=_ROUNDING) for value in values)
    if not is_rounded and (not wanted.is_title or _sets_variant(wanted, dimension, same_model=same_model)):
        return mismatch(seen, wording, 0.15)
    if seen and dimension != "to one":
        return unknown("attributes", instead(seen, wording), DOUBT)
    return unknown("attributes", unstated(wording), SLIGHT / 2)


def _sets_variant(wanted: Wanted, dimension: str, *, same_model: bool) -> bool:
    kind = wanted.query.kind
    if kind and dimension == vocabulary().rules["priced_by"].get(kind.name):
        return True
    is_numbered = same_model and any(index in wanted.model for index in wanted.numbers)
    if kind and kind.group in ("device", "ware") and is_numbered:
        return dimension == "size"
    return dimension in _AMOUNTS or (dimension in ("mm", "W", "mAh") and not is_numbered)


def _memory_findings(asked: list[float], title: Product) -> Iterator[Finding]:
    if not asked:
        return
    seen = title.values("GB") or [size for size in asked if size >= LEAST_STORAGE and _has_number(title, size)]
    storages = [size for size in seen if size >= LEAST_STORAGE]
    has_much_ram = title.kind is not None and title.kind.name in vocabulary().rules["with_much_ram"]
    if asked[-1] in storages[1:] and storages[0] not in asked and not (has_much_ram and storages[0] == LEAST_STORAGE):
        yield unknown("attributes", _SEVERAL_SIZES, DOUBT)
    elif not set(asked) <= set(seen) and seen != asked[-1:]:  # many titles leave the RAM out
        yield mismatch([describe_memory(seen)] if seen else [], describe_memory(asked), 0.15)


def _count_findings(query: Product, offer: Aligned) -> Iterator[Finding]:
    counts = [measure.value for measure in query.measures if measure.dimension in COUNTS]
    asked, pack = query.pack if counts else None, offer.product.pack
    if asked is None:
        return
    total = asked.total if asked.unit == "pcs" else asked.count
    seen = 1 if pack is None else pack.total if pack.unit == "pcs" else pack.count
    stated = {measure.value for measure in offer.product.measures if measure.dimension in COUNTS}
    if stated == set(counts) or (total == seen and (stated or total == 1) and (total > 1 or counts == [1])):
        return
    if stated or not all(_has_number(offer.product, count) for count in counts):
        shown = max(stated, default=0) if seen == 1 else seen
        seen_count = [describe("pcs", shown)] if shown else []
        yield mismatch(seen_count, describe("pcs", max(total, *counts)), 0.15, _UNCOUNTED)._replace(field="count")


def _has_measure(offer: Aligned, asked: Measure) -> bool:
    title, pack = offer.product, offer.product.pack
    if pack and pack.unit == asked.dimension and pack.count > 1:
        is_portions = bool(title.values("portions"))
        if asked.value == pack.size or (is_portions and asked.value == pack.total):
            return True
    values = title.values(asked.dimension)
    if asked.dimension == "in" and asked.value % 1 == 0:
        values = [whole for value in values for whole in (int(value), round(value))]
    if asked.dimension == "mm":  # "125х1,2х22 мм"
        sides = (number for number, sign in pairwise(title.tokens) if sign.role == "times" or "*" in sign.gap)
        if any(side.key == f"{asked.written:g}" for side in sides):
            return True
    if values:
        return any(isclose(value, asked.value, rel_tol=0.002) for value in values)
    if asked.dimension == "g" and title.kind and title.kind.group == "device":  # a load: "до 6 кг"
        return asked.written in title.values(UP_TO) or _has_number(title, asked.written)
    twin = _TWINS.get(asked.dimension, "")
    in_litres = bool(twin) and asked.value % 1000 > 0 and _has_number(title, asked.value / 1000)
    return asked.value in title.values(twin) or _has_number(title, asked.written) or in_litres


def _has_number(title: Product, value: float) -> bool:
    """A bare number may be the amount, unless it is a side or a part of a code."""
    return any(
        token.role == "number"
        and token.key == f"{value:g}"
        and "times" not in (before.role, after.role)
        and (len(token.key) > 1 or not (token.attached or after.attached))
        for before, token, after in zip(title.tokens[-1:] + title.tokens, title.tokens, title.tokens[1:], strict=False)
    )
