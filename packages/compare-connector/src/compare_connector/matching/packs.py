"""How much is in a pack."""

from dataclasses import dataclass
from typing import Literal

from compare_connector.matching.measures import Measure
from compare_connector.matching.model import Quantity
from compare_connector.matching.titles import Reading, read
from compare_connector.matching.vocabulary import vocabulary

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


def pack_quantity(title: str) -> Quantity | None:
    """The pack total that a title states: "3 шт по 400 г" is 1200 g."""
    pack = pack_of(read(title))
    return Quantity(pack.total, pack.unit) if pack else None


def pack_of(title: Reading) -> Pack | None:
    if not title.measures:
        return None
    pieces, packs, portions = (_pick(title, dimension) for dimension in ("pcs", "packs", "portions"))
    size = _size(title)
    if size is None:
        return _counted(title, portions or pieces, packs or (pieces if portions else None))
    unit: Literal["g", "ml"] = "g" if size.dimension == "g" else "ml"
    if _holds_portions(title) and pieces and pieces.value >= 10 and not portions:
        portions, pieces = pieces, None
    count = _product(pieces, packs)
    if portions and (size.value <= _LARGEST_PORTION or (size.multiplied and not (pieces or packs))):
        count *= portions.value
    return Pack(size.value, unit, count)


def _size(title: Reading) -> Measure | None:
    """A kettle's litres and a nappy's kilograms are not the amount sold."""
    kind = title.kind
    if kind and (kind.group in ("device", "ware", "add-on") or kind.name in vocabulary().rules["sold_by_piece"]):
        return None
    volume, weight = _pick(title, "ml"), _pick(title, "g")
    return weight if weight and (not volume or (weight.multiplied and not volume.multiplied)) else volume


def _pick(title: Reading, dimension: str) -> Measure | None:
    """In "2 кг (2 шт по 1 кг)" the figure that is multiplied is the unit."""
    found = [measure for measure in title.measures if measure.dimension == dimension]
    return next((measure for measure in found if measure.multiplied), found[0]) if found else None


def _holds_portions(title: Reading) -> bool:
    names = {kind.name for kind in title.kinds} | {token.key for token in title.stated("facet")}
    return not names.isdisjoint(vocabulary().rules["sold_in_portions"])


def _product(pieces: Measure | None, packs: Measure | None) -> float:
    if pieces and packs and pieces.value != packs.value:
        return pieces.value * packs.value
    either = pieces or packs
    return either.value if either else 1


def _counted(title: Reading, inner: Measure | None, outer: Measure | None) -> Pack | None:
    if inner is None:
        return Pack(1, "pcs", outer.value) if outer else None
    if outer is None and inner.multiplied:  # "2 шт по 54 шт"
        others = [m for m in title.measures if m.dimension == "pcs" and m is not inner and m.value <= 12]
        outer = others[0] if others else None
    if outer is None or (outer.value == inner.value and not inner.multiplied):
        return Pack(inner.value, "pcs", 1)
    is_total = not (inner.multiplied or outer.multiplied) and inner.value % outer.value == 0 and inner.value > 100
    return Pack(inner.value / outer.value if is_total else inner.value, "pcs", outer.value)
