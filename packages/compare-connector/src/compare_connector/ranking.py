"""Which offers can win, and in what order. No network and no clock."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from compare_connector.matching import Candidate, Judgement, judge, pack_quantity
from compare_connector.results import Compared, Mention, Obstacle, Unit
from compare_connector.wishes import Wishes
from mcp_core import Offer
from mcp_core.models import Money
from mcp_core.parsing import money

LONGEST_MENTION = 100
UNITS: dict[str, tuple[Unit, int]] = {"g": ("kg", 1000), "ml": ("l", 1000), "pcs": ("piece", 1)}


@dataclass(frozen=True)
class Entry:
    offer: Offer
    judgement: Judgement
    perk_price: Money | None = None
    unit: Unit | None = None
    units: float | None = None  # how many of `unit` the pack holds
    by_unit: bool = False
    obstacle: Obstacle | None = None
    objection: str | None = None

    @property
    def is_match(self) -> bool:
        return self.judgement.verdict == "match"

    @property
    def in_running(self) -> bool:
        return self.is_match and not self.obstacle and self.offer.currency == "RUB"

    @property
    def pays(self) -> Money | None:
        """What this shopper would pay; None where only a price that they cannot get is known."""
        return self.perk_price or self.offer.price

    @property
    def score(self) -> float:
        """What is ranked. Without `pays` it is only a lower bound."""
        price = self.pays or self.offer.conditional_price or float("inf")
        return price / self.units if self.by_unit and self.units else price

    def compared(self) -> Compared:
        return Compared(
            **{name: getattr(self.offer, name) for name in Offer.model_fields},
            verdict=self.judgement.verdict,
            reason=self.judgement.reason or None,
            variant=self.judgement.variant or None,
            my_price=self.perk_price,
            unit_price=money(self.pays / self.units) if self.pays and self.units else None,
            unit=self.unit if self.pays else None,
        )

    def mention(self) -> Mention:
        offer, title = self.offer, self.offer.title or ""
        return Mention(
            source=offer.source,
            title=title if len(title) <= LONGEST_MENTION else title[: LONGEST_MENTION - 1] + "…",
            url=offer.url,
            price=offer.price,
            conditional_price=offer.conditional_price,
            price_condition=offer.price_condition,
            currency=None if offer.currency == "RUB" else offer.currency,
            variant=self.judgement.variant or None if self.is_match else None,
            reason=self.objection or (None if self.is_match else self.judgement.reason),
        )


def assess(offers: Sequence[Offer], wishes: Wishes) -> list[Entry]:
    """Judges the offers together, since a price is suspect only beside the others. The order is kept."""
    query = f"{wishes.query} б/у" if wishes.condition == "used" else wishes.query
    judgements = judge(query, [_candidate(offer) for offer in offers], allow_used=wishes.condition == "any")
    entries = [_entry(offer, judgement, wishes) for offer, judgement in zip(offers, judgements, strict=True)]
    return _in_one_unit(entries) if wishes.rank_by == "unit_price" else entries


def standings(entries: Sequence[Entry]) -> list[Entry]:
    """The entries in the running, best first. Those with a price that the shopper can get lead."""

    def order(entry: Entry) -> tuple[bool, float, int, str, str]:
        offer = entry.offer
        return entry.pays is None, entry.score, -(offer.review_count or 0), offer.source, offer.title or ""

    return sorted((entry for entry in entries if entry.in_running), key=order)


def winner_of(ranked: Sequence[Entry]) -> Entry | None:
    return ranked[0] if ranked and ranked[0].pays else None


def _candidate(offer: Offer) -> Candidate:
    # The last price of sold-out goods says nothing of today's market.
    price = offer.shown_price if offer.currency == "RUB" and offer.in_stock is not False else None
    title = f"{offer.title}, {offer.colour}" if offer.colour else offer.title or ""
    return Candidate(title, offer.brand, price, offer.source, used=offer.condition == "used")


def _entry(offer: Offer, judgement: Judgement, wishes: Wishes) -> Entry:
    if judgement.verdict != "match":
        return Entry(offer, judgement)
    entry = Entry(offer, judgement, wishes.perk_price(offer), by_unit=wishes.rank_by == "unit_price")
    if quantity := pack_quantity(offer.title or ""):
        unit, size = UNITS[quantity.unit]
        entry = replace(entry, unit=unit, units=quantity.amount / size)
    if offer.in_stock is False:
        return replace(entry, obstacle="sold_out")
    if not offer.shown_price:
        return replace(entry, obstacle="unpriced", objection=offer.unpriced and str(offer.unpriced))
    objection = wishes.objection(offer)
    return replace(entry, obstacle="filtered", objection=objection) if objection else entry


def _in_one_unit(entries: list[Entry]) -> list[Entry]:
    """A price per litre cannot be ranked against one per piece, so the commonest unit decides."""
    counts = Counter(entry.unit for entry in entries if entry.in_running and entry.unit)
    unit = max(sorted(counts), key=counts.__getitem__, default=None)
    objection = f"no quantity in {unit}" if unit else "no quantity in the title"
    return [
        replace(entry, obstacle="no_quantity", objection=objection)
        if entry.in_running and (unit is None or entry.unit != unit)
        else entry
        for entry in entries
    ]
