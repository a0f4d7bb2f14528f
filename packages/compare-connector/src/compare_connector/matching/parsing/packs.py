"""How much is in a pack."""

from dataclasses import dataclass
from typing import Literal

from compare_connector.matching.language.vocabulary import Sense, vocabulary
from compare_connector.matching.parsing.measures import Measure

_LARGEST_PORTION = 12  # grams or millilitres in one tea bag, capsule or sachet


@dataclass(frozen=True, slots=True)
class Pack:
    """`count` units of `size` each."""

    size: float
    unit: Literal["g", "ml", "pcs"]
    count: float

    @property
    def total(self) -> float:
        return round(self.size * self.count, 3)


def pack_of(measures: list[Measure], kind: Sense | None, names: set[str]) -> Pack | None:
    """`names` are the kinds and facets that the title states."""
    pieces, packs, portions = (_pick(measures, dimension) for dimension in ("pcs", "packs", "portions"))
    size = _size(measures, kind)
    if size is None:
        return _counted(measures, portions or pieces, packs or (pieces if portions else None))
    unit: Literal["g", "ml"] = "g" if size.dimension == "g" else "ml"
    if not names.isdisjoint(vocabulary().rules["sold_in_portions"]) and pieces and pieces.value >= 10 and not portions:
        portions, pieces = pieces, None
    count = _product(pieces, packs)
    if portions and (size.value <= _LARGEST_PORTION or (size.multiplied and not (pieces or packs))):
        count *= portions.value
    return Pack(size.value, unit, count)


def _size(measures: list[Measure], kind: Sense | None) -> Measure | None:
    """A kettle's litres and a nappy's kilograms are not the amount sold."""
    if kind and (kind.group in ("device", "ware", "add-on") or kind.name in vocabulary().rules["sold_by_piece"]):
        return None
    volume, weight = _pick(measures, "ml"), _pick(measures, "g")
    return weight if weight and (not volume or (weight.multiplied and not volume.multiplied)) else volume


def _pick(measures: list[Measure], dimension: str) -> Measure | None:
    """In "2 кг (2 шт по 1 кг)" the figure that is multiplied is the unit."""
    found = [measure for measure in measures if measure.dimension == dimension]
    return next((measure for measure in found if measure.multiplied), found[0]) if found else None


def _product(pieces: Measure | None, packs: Measure | None) -> float:
    if pieces and packs and pieces.value != packs.value:
        return pieces.value * packs.value
    either = pieces or packs
    return either.value if either else 1


def _counted(measures: list[Measure], inner: Measure | None, outer: Measure | None) -> Pack | None:
    if inner is None:
        return Pack(1, "pcs", outer.value) if outer else None
    if outer is None and inner.multiplied:  # "2 шт по 54 шт"
        others = [m for m in measures if m.dimension == "pcs" and m is not inner and m.value <= 12]
        outer = others[0] if others else None
    if outer is None or (outer.value == inner.value and not inner.multiplied):
        return Pack(inner.value, "pcs", 1)
    is_total = not (inner.multiplied or outer.multiplied) and inner.value % outer.value == 0 and inner.value > 100
    return Pack(inner.value / outer.value if is_total else inner.value, "pcs", outer.value)
