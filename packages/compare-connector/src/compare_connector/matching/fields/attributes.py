"""Whether a title has the memory, amount, size, colour and other qualities that the query states."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isclose

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.findings import (
    DOUBT,
    GRAVE,
    SLIGHT,
    Finding,
    different,
    instead,
    unasked,
    unknown,
    unstated,
)
from compare_connector.matching.language.morphology import analyse
from compare_connector.matching.language.vocabulary import Sense, vocabulary
from compare_connector.matching.model import named
from compare_connector.matching.parsing.cards import same_colour
from compare_connector.matching.parsing.measures import COUNTS, LEAST_STORAGE, UP_TO, Measure, describe
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import Notice, notice

_AMOUNTS = ("g", "ml", "size", "%", "den", "IU", "mg", "items")
_TWINS = {"g": ("g", "ml"), "ml": ("ml", "g")}  # sellers mix them up
_UNCOUNTED = GRAVE  # a title with no count is mostly of one piece
_ROUNDING = 0.05  # one shop's 0.2 l is another's 210 ml
_SEVERAL_SIZES = notice("match.several_sizes", "lists several memory sizes; the price may be for the smallest")


def attribute_findings(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    query, title = wanted.query, offer.product
    if query.measures:
        yield from _memory_findings(query.values("GB"), title)
        yield from _count_findings(query, offer)
        yield from _measure_findings(wanted, offer, same_model=same_model)
    yield from _colour_findings(wanted, title)
    yield from _facet_findings(wanted, offer, same_model=same_model)
    yield from _flavour_findings(query, title)


def describe_memory(sizes: Sequence[float]) -> Notice:
    """The largest size is storage; a smaller one beside it is RAM."""
    ram, storage = [size for size in sizes[:-1] if size <= LEAST_STORAGE], describe("GB", sizes[-1])
    if not ram:
        return storage
    first = describe("GB", ram[-1]) if sizes[-1] >= 1000 else f"{ram[-1]:g}"
    return notice("match.memory", "{ram}/{storage}", ram=first, storage=storage)


def _differs(seen: list[Notice], asked: Notice, weight: float, if_silent: float = DOUBT) -> Finding:
    return (
        different("attributes", instead(seen, asked), weight)
        if seen
        else unknown("attributes", unstated(asked), if_silent)
    )


def _measure_findings(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    """A shop's title gives many figures. Its amount sets a variant apart, and the rest follow from the model."""
    query, title = wanted.query, offer.product
    asked = [measure for measure in query.measures if measure.dimension not in ("GB", *COUNTS)]
    amounts = [measure for measure in asked if measure.dimension in _TWINS]  # "10 л (12 кг)" is one amount
    holds_amount = bool(amounts) and _has_measure(offer, amounts[0])
    for measure in asked:
        dimension = measure.dimension
        if _has_measure(offer, measure) or (wanted.is_title and dimension in _TWINS and holds_amount):
            continue
        values = {each: title.values(each) for each in _TWINS.get(dimension, (dimension,))}
        seen = [describe(dimension, value) for value in title.values(dimension)[:3]]
        wording = describe(dimension, measure.value)
        if not seen and any(
            value > 0 and not 0.6 < value / measure.value < 1.6 for each in values.values() for value in each
        ):
            seen = [describe(each, found[0]) for each, found in values.items() if found]
        if wanted.is_title and any(isclose(value, measure.value, rel_tol=_ROUNDING) for value in values[dimension]):
            yield unknown("attributes", instead(seen, wording), DOUBT)
        elif not wanted.is_title or _sets_variant(wanted, dimension, same_model=same_model):
            yield _differs(seen, wording, 0.15)
        elif seen and dimension != "to one":
            yield unknown("attributes", instead(seen, wording), DOUBT)
        else:
            yield unknown("attributes", unstated(wording), SLIGHT / 2)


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
        yield _differs([describe_memory(seen)] if seen else [], describe_memory(asked), 0.15)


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
        yield _differs(seen_count, describe("pcs", max(total, *counts)), 0.15, _UNCOUNTED)._replace(field="count")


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
    twin = _TWINS.get(asked.dimension, ("",))[-1]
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


def _colour_findings(wanted: Wanted, title: Product) -> Iterator[Finding]:
    """A colour that only the link's specs give is worth a contradiction, but not a question."""
    asked, seen = wanted.query.colours, title.colours
    missing = [colour for colour in asked if not any(same_colour(colour, other) for other in seen)]
    others = [named(colour.name) for colour in seen if not any(same_colour(colour, other) for other in asked)]
    if missing and wanted.is_title and len(missing) < len(asked):
        yield unknown("attributes", unstated(named(missing[0].name)), DOUBT if others else 3 * SLIGHT)
    elif missing:
        is_in_title = "colour" in wanted.query.senses
        yield _differs(others[:1], named(missing[0].name), 0.08, 0.25 if is_in_title else SLIGHT)


def _facet_findings(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    asked, seen = _facets(wanted.query), _facets(offer.product)
    rules = vocabulary().rules
    if asked:
        seen += _counted_facets(offer.product)
    for answer in dict.fromkeys(asked):
        answers = [facet.name for facet in seen if facet.group == answer.group]
        if answer.name not in answers and (answers or not _is_usual(answer, wanted, offer)):
            is_described = wanted.is_title and same_model and answer.name not in rules["priced_facets"]
            yield _differs(
                list(map(named, answers[:1])), named(answer.name), 0.2, 2 * SLIGHT if is_described else DOUBT
            )
    for facet in seen:
        if facet.name in rules["unusual_facets"] and facet not in asked:
            yield different("attributes", unasked(named(facet.name)), 0.3)


def _facets(text: Product) -> list[Sense]:
    known = vocabulary().facets
    implied = [known[name] for noun in text.nouns for name in noun.kind.parents if name in known]
    return [token.sense for token in text.stated("facet")] + implied


def _counted_facets(title: Product) -> list[Sense]:
    """Coffee sold as "16 капсул" is in capsules."""
    units = (measure.token.text for measure in title.measures if measure.token and measure.dimension == "portions")
    senses = (vocabulary().lemmas.get(analyse(unit.lstrip("0123456789 ")).lemma) for unit in units)
    return [sense for sense in senses if sense and sense.role == "facet"]


def _flavour_findings(query: Product, title: Product) -> Iterator[Finding]:
    """Of most things "оригинал" means genuine, which goes without saying. Of snacks it is a flavour."""
    is_flavoured = title.kind is not None and title.kind.name in vocabulary().rules["flavoured"]
    if is_flavoured and _says_original(query) and not _says_original(title):
        yield _differs([], named('"original"'), 0.3)


def _says_original(text: Product) -> bool:
    return any(token.key == "original" for token in text.stated("noise"))


def _is_usual(answer: Sense, wanted: Wanted, offer: Aligned) -> bool:
    """Whether a title that is silent on the question can be taken to give this answer."""
    rules = vocabulary().rules
    if bounds := rules["facets_by_weight"].get(answer.name):
        return (
            offer.product.pack is not None
            and offer.product.pack.unit == "g"
            and bool(bounds[0] <= offer.product.pack.size <= bounds[1])
        )
    names_model = bool(wanted.numbers) or any(term.role == "line" for term in wanted.terms)
    return answer.name in rules["usual_facets"] or (names_model and answer.name in rules["facets_of_a_model"])
