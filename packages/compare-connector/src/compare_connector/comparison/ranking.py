"""Which offers can win. No network and no clock."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from compare_connector.comparison.decisions import Decisions
from compare_connector.comparison.entries import Cost, Entry, Find, price_cost, unit_cost
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.packs import in_one_unit, in_ordinary_packs, packs_for, units_in, whole_if_usual
from compare_connector.comparison.target import Target
from compare_connector.matching import Candidate, Judgement, Matcher, Quantity, without_amount
from mcp_core import Shop, notice

UNLIKE_LINK = notice("filter.unlike_link", "does not state the same memory or size as the link")


@dataclass(frozen=True)
class Goal:
    """What the offers are collected for."""

    cost: Cost = price_cost
    each_shop: bool = False  # each shop's best offer is wanted, and not only the best of all
    confirm: frozenset[str] = frozenset()  # shops whose cheapest match's card is read even if its row is beaten
    one_of_many: bool = False  # a request saved counts for more than a second saved
    only_like_link: bool = False  # with nobody to check, another variant must not stand in for the linked one
    everyday: bool = False  # words mean the ordinary kind in an ordinary pack, and an amount may be several packs
    resumable: bool = False  # a later call can take up the search, or settle its offers
    decisions: Decisions = field(default_factory=Decisions)
    # For a choice among many products: the offers whose cards are read, in place of those that could be the cheapest.
    shortlist: Callable[[Sequence[Entry]], Sequence[Entry]] | None = None


class Ranking:
    def __init__(self, target: Target, filters: Filters, goal: Goal, shops: Mapping[str, Shop | None]) -> None:
        self._target, self._filters, self._goal, self._shops = target, filters, goal, shops
        self._everyday = goal.everyday and not target.linked

    # These are made on first use, on the thread that judges.
    @cached_property
    def _matcher(self) -> Matcher:
        return self._matcher_for(self._target.query)

    @cached_property
    def _amount(self) -> Quantity | None:
        return without_amount(self._target.query)[1] if self._everyday else None

    @cached_property
    def _matcher_of_any_pack(self) -> Matcher | None:
        return self._matcher_for(without_amount(self._target.query)[0]) if self._amount else None

    @property
    def corrections(self) -> dict[str, str]:
        """The query's typos, as of the last assessment."""
        return dict(self._matcher.corrections)

    def assess(self, finds: Sequence[Find]) -> list[Entry]:
        """Judges the offers together, since a price is suspect only beside the others. The order is kept."""
        candidates = list(map(self._candidate, finds))
        judgements = list(map(self._with_doubt, finds, self._matcher.judge(candidates)))
        if self._goal.decisions:
            judgements = self._goal.decisions.applied(finds, judgements)
        entries = list(map(self.entry, finds, judgements))
        if self._matcher_of_any_pack:
            entries = whole_if_usual(list(map(self._as_part, entries, self._matcher_of_any_pack.judge(candidates))))
        elif self._everyday and not units_in(self._target.query):
            entries = in_ordinary_packs(entries)
        if self._goal.only_like_link and (linked := linked_entry(self._target, entries)):
            entries = [
                replace(each, obstacle="filtered", objection=UNLIKE_LINK)
                if (each.in_running or each.is_unstated) and not is_like_link(each, linked)
                else each
                for each in entries
            ]
        if self._goal.shortlist:
            listed = {entry.key for entry in self._goal.shortlist(entries)}
            return [replace(entry, shortlisted=True) if entry.key in listed else entry for entry in entries]
        return in_one_unit(entries) if self._goal.cost is unit_cost else entries

    def entry(self, find: Find, judgement: Judgement) -> Entry:
        offer = find.offer
        found = offer, find.region, find.confirmed, find.delisted, find.specs, find.doubt
        entry = Entry(*found, judgement=judgement, cost=self._goal.cost)
        if not (entry.is_match or judgement.question):
            return entry
        unit, units = units_in(offer.title or "") or (None, None)
        perk_price = self._filters.perk_price(offer, self._shops.get(offer.source))
        entry = replace(entry, perk_price=perk_price, unit=unit, units=units)
        if find.delisted or offer.in_stock is False:
            return replace(entry, obstacle="delisted" if find.delisted else "sold_out")
        if not offer.shown_price:
            return replace(entry, obstacle="unpriced", objection=offer.unpriced)
        if objection := self._filters.objection(offer, entry.pays):
            return replace(entry, obstacle="filtered", objection=objection)
        doubt = self._filters.doubt(offer)
        return replace(entry, obstacle="unstated", objection=doubt) if doubt else entry

    def _as_part(self, entry: Entry, of_any_pack: Judgement) -> Entry:
        """The right goods in a smaller pack count as several of it."""
        may_be = not entry.is_match and (of_any_pack.verdict == "match" or of_any_pack.question)
        packs = packs_for(self._amount, entry.offer.title or "") if self._amount and may_be else None
        return replace(self.entry(entry, self._with_doubt(entry, of_any_pack)), packs=packs) if packs else entry

    def _with_doubt(self, find: Find, judgement: Judgement) -> Judgement:
        if judgement.verdict == "match" and (doubt := find.doubt or self._target.doubt_about(find.offer)):
            return replace(judgement, verdict="variant", explanation=doubt, question=doubt)
        return judgement

    def _matcher_for(self, words: str) -> Matcher:
        card, condition = self._target.linked, self._target.condition
        return Matcher(
            f"{words} б/у" if condition == "used" else words,
            allow_used=condition == "any",
            reference=self._candidate(Find.of_card(card)) if card else None,
            everyday=self._everyday,
            open_need=self._goal.shortlist is not None,
        )

    def _candidate(self, find: Find) -> Candidate:
        return candidate_of(find, self._shops.get(find.offer.source), is_linked=find.offer is self._target.linked)


def candidate_of(find: Find, shop: Shop | None, *, is_linked: bool = False) -> Candidate:
    offer, stated = find.offer, find.offer.identity
    # The last price of goods that are gone says nothing of today's market.
    is_current = offer.currency == "RUB" and offer.in_stock is not False and not find.delisted
    cluster = stated.cluster or (offer.id if is_linked else None)  # as its other sellers get
    return Candidate(
        f"{offer.title}, {offer.colour}" if offer.colour else offer.title or "",
        offer.brand,
        offer.shown_price if is_current else None,
        used=offer.condition == "used",
        classified=bool(shop and shop.classifieds),
        specs=find.specs,
        part_number=stated.part_number,
        barcodes=stated.barcodes,
        category=stated.category and f"{offer.source}:{stated.category}",
        cluster=cluster and f"{offer.source}:{cluster}",
    )


def linked_entry(target: Target, entries: Sequence[Entry]) -> Entry | None:
    return next((entry for entry in entries if entry.offer is target.linked), None)


def is_like_link(entry: Entry, linked: Entry) -> bool:
    """Where the link chose a size, no other offer is known to be priced for that size."""
    return entry is linked or (entry.judgement.traits == linked.judgement.traits and not linked.offer.chosen)
