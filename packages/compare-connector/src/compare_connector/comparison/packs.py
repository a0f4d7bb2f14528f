"""Which pack sizes can win: those in one unit, an ordinary one, or those that make up an amount."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import isclose
from statistics import median_low

from compare_connector.comparison.entries import Entry, Unit
from compare_connector.matching import Quantity, pack_quantity
from mcp_core import Notice, notice

UNITS: dict[str, tuple[Unit, int]] = {"g": ("kg", 1000), "ml": ("l", 1000), "pcs": ("piece", 1)}
MOST_PACKS = 10  # that may make up one amount
ONE_SIZE = 1.25  # packs within this ratio, such as 900 g and 1 kg, are the same ordinary size
SMALL = 0.6  # of the ordinary pack
FEWEST_TO_JUDGE = 3
PACK_COUNT = r"(?i)\d+\s*(?:шт|уп|пач|бут|бан)\w*|(?<!\w)[xх×*]\s*\d+\b(?!\s*(?:к?г|м?л))|\b\d+\s*[xх×*]"
TOO_SMALL = notice("pack.small", "smaller than the usual pack")
NOT_WHOLE = notice("pack.not_whole", "the amount asked for is sold in one pack")


@lru_cache(maxsize=2048)
def units_in(title: str) -> tuple[Unit, float] | None:
    quantity = pack_quantity(title)
    return in_units(quantity) if quantity else None


def in_units(quantity: Quantity) -> tuple[Unit, float]:
    unit, size = UNITS[quantity.unit]
    return unit, quantity.amount / size


def packs_for(amount: Quantity, title: str) -> int | None:
    """How many of this pack are just that amount."""
    (unit, wanted), held = in_units(amount), units_in(title)
    if held is None or held[0] != unit or not held[1]:
        return None
    count = round(wanted / held[1])
    return count if 1 < count <= MOST_PACKS and isclose(count * held[1], wanted) else None


def in_one_unit(entries: list[Entry]) -> list[Entry]:
    """A price per litre cannot be ranked against one per piece, so the commonest unit decides."""
    doubtful = [entry for entry in entries if entry.is_unsure or entry.is_unstated]
    unit = _commonest_unit([entry for entry in entries if entry.in_running]) or _commonest_unit(doubtful)
    objection = notice("filter.no_quantity", "no quantity in the title")
    if unit:
        objection = notice("filter.other_unit", "no quantity in {unit}", unit=unit)
    return [
        replace(entry, obstacle="no_quantity", objection=objection)
        if _may_win(entry) and (unit is None or entry.unit != unit)
        else entry
        for entry in entries
    ]


def in_ordinary_packs(entries: list[Entry]) -> list[Entry]:
    """A portion is always the cheapest, and never what a shopping list means. Larger packs lose on price unaided."""
    running = [entry for entry in entries if entry.in_running]
    unit = _commonest_unit(running)
    sized = [entry for entry in running if unit and entry.unit == unit]
    if len(sized) < FEWEST_TO_JUDGE or 2 * len(sized) <= len(running):
        return entries
    least = SMALL * _ordinary_size(list(map(_single_size, sized)))
    lowest_price = min(entry.offer.shown_price or 0 for entry in sized if _single_size(entry) >= least)

    def is_small(entry: Entry) -> bool:
        """Where the title does not tell, the price does."""
        if entry.unit == unit:
            return (entry.units or 0) < least
        return (entry.offer.shown_price or 0) < SMALL * lowest_price

    return [_set_aside(entry, TOO_SMALL) if is_small(entry) else entry for entry in entries]


def whole_if_usual(entries: list[Entry]) -> list[Entry]:
    """Two 8 kg kettlebells are no 16 kg one, so a smaller size beats the whole one only if it is commoner."""
    offered = Counter(entry.packs for entry in entries if entry.is_match)
    if not any(entry.in_running and entry.packs == 1 for entry in entries):
        return entries
    return [
        _set_aside(entry, NOT_WHOLE) if entry.packs > 1 and offered[entry.packs] <= offered[1] else entry
        for entry in entries
    ]


def _set_aside(entry: Entry, why: Notice) -> Entry:
    return replace(entry, obstacle="other_pack", objection=why) if _may_win(entry) else entry


def _may_win(entry: Entry) -> bool:
    return entry.in_running or entry.is_unsure or entry.is_unstated


def _commonest_unit(entries: Sequence[Entry]) -> Unit | None:
    counts = Counter(entry.unit for entry in entries if entry.unit)
    return max(sorted(counts), key=counts.__getitem__, default=None)


def _single_size(entry: Entry) -> float:
    """A case of twelve cartons shows that a carton is ordinary, and not that twelve are."""
    single = units_in(re.sub(PACK_COUNT, " ", entry.offer.title or ""))
    return single[1] if single and single[0] == entry.unit != "piece" else entry.units or 0


def _ordinary_size(sizes: list[float]) -> float:
    """The smallest size that is more than half as common as the commonest."""
    alike = {size: sum(size <= other <= size * ONE_SIZE for other in sizes) for size in set(sizes)}
    most = max(alike.values())
    return median_low(sizes) if most == 1 else min(size for size, count in alike.items() if 2 * count > most)
