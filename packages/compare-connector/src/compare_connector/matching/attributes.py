"""Whether a title has the memory, amount, size, colour and other qualities that the query states."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isclose

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.measures import UP_TO, Measure, describe
from compare_connector.matching.model import Fault, named
from compare_connector.matching.packs import pack_of
from compare_connector.matching.text import stem
from compare_connector.matching.titles import Reading
from compare_connector.matching.vocabulary import Sense, vocabulary
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import Notice, notice

COUNTS = ("pcs", "packs", "portions")
_LEAST_STORAGE = 64
_SEVERAL_SIZES = notice("match.several_sizes", "lists several memory sizes; the price may be for the smallest")


def attribute_faults(wanted: Wanted, offer: Aligned) -> Iterator[Fault]:
    query, title = wanted.query, offer.title
    if query.measures:
        yield from _memory_faults(query.values("GB"), title)
        yield from _count_faults(query, offer)
        for measure in query.measures:
            if measure.dimension not in ("GB", *COUNTS) and not _has_measure(offer, measure):
                seen = [describe(measure.dimension, value) for value in title.values(measure.dimension)]
                yield _differs(seen[:3], describe(measure.dimension, measure.value), 0.15)
    yield from _colour_faults(query, title)
    yield from _facet_faults(wanted, offer)
    yield from _flavour_faults(query, title)


def describe_memory(sizes: Sequence[float]) -> Notice:
    """The largest size is storage; a smaller one beside it is RAM."""
    ram, storage = [size for size in sizes[:-1] if size <= _LEAST_STORAGE], describe("GB", sizes[-1])
    if not ram:
        return storage
    first = describe("GB", ram[-1]) if sizes[-1] >= 1000 else f"{ram[-1]:g}"
    return notice("match.memory", "{ram}/{storage}", ram=first, storage=storage)


def _differs(seen: Sequence[Notice], asked: Notice, weight: float) -> Fault:
    if seen:
        return Fault("variant", notice("match.differs", "{seen}, asked for {asked}", seen=seen, asked=asked), weight)
    return Fault("variant", notice("match.unstated", "does not say {asked}", asked=asked), weight)


def _memory_faults(asked: list[float], title: Reading) -> Iterator[Fault]:
    if not asked:
        return
    seen = title.values("GB") or [size for size in asked if size >= _LEAST_STORAGE and _has_number(title, size)]
    storages = [size for size in seen if size >= _LEAST_STORAGE]
    if len(storages) > 1 and asked[-1] in storages[1:] and storages[0] not in asked and storages[0] > _LEAST_STORAGE:
        yield Fault("variant", _SEVERAL_SIZES, 0.1)
    elif not set(asked) <= set(seen) and seen != asked[-1:]:  # many titles leave the RAM out
        yield _differs([describe_memory(seen)] if seen else [], describe_memory(asked), 0.15)


def _count_faults(query: Reading, offer: Aligned) -> Iterator[Fault]:
    counts = [measure.value for measure in query.measures if measure.dimension in COUNTS]
    asked, pack = pack_of(query) if counts else None, offer.pack
    if asked is None:
        return
    total = asked.total if asked.unit == "pcs" else asked.count
    seen = 1 if pack is None else pack.total if pack.unit == "pcs" else pack.count
    stated = {measure.value for measure in offer.title.measures if measure.dimension in COUNTS}
    if stated == set(counts) or (total == seen and (stated or total == 1) and (total > 1 or counts == [1])):
        return
    if stated or not all(_has_number(offer.title, count) for count in counts):
        shown = max(stated, default=0) if seen == 1 else seen
        yield _differs([describe("pcs", shown)] if shown else [], describe("pcs", max(total, *counts)), 0.15)


def _has_measure(offer: Aligned, asked: Measure) -> bool:
    title, pack = offer.title, offer.pack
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
    twin = {"g": "ml", "ml": "g"}.get(asked.dimension, "")  # sellers mix them up
    return asked.value in title.values(twin) or _has_number(title, asked.written)


def _has_number(title: Reading, value: float) -> bool:
    return any(token.key == f"{value:g}" for token in title.senses.get("number", ()))


def _colour_faults(query: Reading, title: Reading) -> Iterator[Fault]:
    for asked in query.stated("colour"):
        seen = [token.sense for token in title.stated("colour")]
        if not any(_same_colour(asked.sense, colour) for colour in seen):
            yield _differs([named(colour.name) for colour in seen[:1]], named(asked.key), 0.08)


def _same_colour(one: Sense, other: Sense) -> bool:
    return one is other or one.name in other.parents or other.name in one.parents


def _facet_faults(wanted: Wanted, offer: Aligned) -> Iterator[Fault]:
    asked, seen = _facets(wanted.query), _facets(offer.title)
    if asked:
        seen += _counted_facets(offer.title)
    for answer in asked:
        answers = [facet.name for facet in seen if facet.group == answer.group]
        if answer.name not in answers and (answers or not _is_usual(answer, wanted, offer)):
            yield _differs(list(map(named, answers[:1])), named(answer.name), 0.2)
    for facet in seen:
        if facet.name in vocabulary().rules["unusual_facets"] and facet not in asked:
            unasked = notice("match.unasked", "{facet}, which was not asked for", facet=named(facet.name))
            yield Fault("variant", unasked, 0.3)


def _facets(text: Reading) -> list[Sense]:
    known = vocabulary().facets
    implied = [known[name] for kind in text.kinds for name in kind.parents if name in known]
    return [token.sense for token in text.stated("facet")] + implied


def _counted_facets(title: Reading) -> list[Sense]:
    """Coffee sold as "16 капсул" is in capsules."""
    units = (measure.token.text for measure in title.measures if measure.token and measure.dimension == "portions")
    senses = (vocabulary().stems.get(stem(unit.lstrip("0123456789 "))) for unit in units)
    return [sense for sense in senses if sense and sense.role == "facet"]


def _flavour_faults(query: Reading, title: Reading) -> Iterator[Fault]:
    """Of most things "оригинал" means genuine, which goes without saying. Of snacks it is a flavour."""
    is_flavoured = title.kind is not None and title.kind.name in vocabulary().rules["flavoured"]
    if is_flavoured and _says_original(query) and not _says_original(title):
        yield _differs([], named('"original"'), 0.3)


def _says_original(text: Reading) -> bool:
    return any(token.key == "original" for token in text.stated("noise"))


def _is_usual(answer: Sense, wanted: Wanted, offer: Aligned) -> bool:
    """Whether a title that is silent on the question can be taken to give this answer."""
    rules = vocabulary().rules
    if bounds := rules["facets_by_weight"].get(answer.name):
        return offer.pack is not None and offer.pack.unit == "g" and bool(bounds[0] <= offer.pack.size <= bounds[1])
    names_model = bool(wanted.numbers) or any(term.role == "line" for term in wanted.terms)
    return answer.name in rules["usual_facets"] or (names_model and answer.name in rules["facets_of_a_model"])
