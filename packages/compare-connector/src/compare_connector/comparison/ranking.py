"""Which offers can win. No network and no clock."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from compare_connector.comparison.entries import Cost, Entry, Find, Unit, price_cost, unit_cost
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.target import Target
from compare_connector.matching import Candidate, Judgement, Matcher, pack_quantity
from mcp_core import Shop, notice

UNITS: dict[str, tuple[Unit, int]] = {"g": ("kg", 1000), "ml": ("l", 1000), "pcs": ("piece", 1)}
UNLIKE_LINK = notice("filter.unlike_link", "does not state the same memory or size as the link")


@dataclass(frozen=True)
class Goal:
    """What the offers are collected for."""

    cost: Cost = price_cost
    each_shop: bool = False  # each shop's best offer is wanted, and not only the best of all
    only_like_link: bool = False  # with nobody to check, another variant must not stand in for the linked one


class Ranking:
    def __init__(self, target: Target, filters: Filters, goal: Goal, shops: Mapping[str, Shop | None]) -> None:
        self._target, self._filters, self._goal, self._shops = target, filters, goal, shops
        query = f"{target.query} б/у" if target.condition == "used" else target.query
        self._matcher = Matcher(query, allow_used=target.condition == "any")
        self._pack_of = cache(pack_quantity)

    def assess(self, finds: Sequence[Find]) -> list[Entry]:
        """Judges the offers together, since a price is suspect only beside the others. The order is kept."""
        judgements = self._matcher.judge(list(map(self._candidate, finds)))
        entries = [self.entry(find, judgement) for find, judgement in zip(finds, judgements, strict=True)]
        if self._goal.only_like_link and (linked := linked_entry(self._target, entries)):
            entries = [
                replace(each, obstacle="filtered", objection=UNLIKE_LINK)
                if each.in_running and not is_like_link(each, linked)
                else each
                for each in entries
            ]
        return _in_one_unit(entries) if self._goal.cost is unit_cost else entries

    def entry(self, find: Find, judgement: Judgement) -> Entry:
        offer = find.offer
        entry = Entry(offer, find.region, find.confirmed, find.delisted, judgement=judgement, cost=self._goal.cost)
        if not entry.is_match:
            return entry
        entry = replace(entry, perk_price=self._filters.perk_price(offer, self._shops.get(offer.source)))
        if quantity := self._pack_of(offer.title or ""):
            unit, size = UNITS[quantity.unit]
            entry = replace(entry, unit=unit, units=quantity.amount / size)
        if find.delisted or offer.in_stock is False:
            return replace(entry, obstacle="delisted" if find.delisted else "sold_out")
        if not offer.shown_price:
            return replace(entry, obstacle="unpriced", objection=offer.unpriced)
        objection = self._filters.objection(offer, entry.pays)
        return replace(entry, obstacle="filtered", objection=objection) if objection else entry

    def _candidate(self, find: Find) -> Candidate:
        offer, shop = find.offer, self._shops.get(find.offer.source)
        # The last price of goods that are gone says nothing of today's market.
        is_current = offer.currency == "RUB" and offer.in_stock is not False and not find.delisted
        title = f"{offer.title}, {offer.colour}" if offer.colour else offer.title or ""
        price, classified = offer.shown_price if is_current else None, bool(shop and shop.classifieds)
        return Candidate(title, offer.brand, price, used=offer.condition == "used", classified=classified)


def linked_entry(target: Target, entries: Sequence[Entry]) -> Entry | None:
    return next((entry for entry in entries if entry.offer is target.linked), None)


def is_like_link(entry: Entry, linked: Entry) -> bool:
    """Where the link chose a size, no other offer is known to be priced for that size."""
    return entry is linked or (entry.judgement.traits == linked.judgement.traits and not linked.offer.chosen)


def _in_one_unit(entries: list[Entry]) -> list[Entry]:
    """A price per litre cannot be ranked against one per piece, so the commonest unit decides."""
    counts = Counter(entry.unit for entry in entries if entry.in_running and entry.unit)
    unit = max(sorted(counts), key=counts.__getitem__, default=None)
    objection = notice("filter.no_quantity", "no quantity in the title")
    if unit:
        objection = notice("filter.other_unit", "no quantity in {unit}", unit=unit)
    return [
        replace(entry, obstacle="no_quantity", objection=objection)
        if entry.in_running and (unit is None or entry.unit != unit)
        else entry
        for entry in entries
    ]
