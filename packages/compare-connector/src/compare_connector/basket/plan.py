"""From each line's offers to the cheapest split and the best single marketplace. No network."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urljoin

from compare_connector.basket.model import Line
from compare_connector.basket.results import Alternative, Basket, Purchase, Single, Split, Unbought, UnsureLine
from compare_connector.comparison.cautions import FROM_ABROAD, UNCONFIRMED
from compare_connector.comparison.entries import Entry
from compare_connector.comparison.results import Mention
from mcp_core.models import Money
from mcp_core.notices import Notice, counted, notice, sentences
from mcp_core.parsing import money
from mcp_core.runtime.wrapper import SAMPLE_DATA

LONGEST_TITLE = 100
ABOUT_DELIVERY = notice("basket.delivery", "Delivery is counted only where a shop states it, once for each line.")


@dataclass(frozen=True)
class Quote:
    """What one line costs on each marketplace that has it, and on the site of any other shop's link."""

    purchases: Mapping[str, Purchase] = field(default_factory=dict)
    problem: Notice | None = None  # why a better offer may have been missed
    miss: Notice | None = None  # why there is none
    warnings: Sequence[Notice] = ()
    unsure: Sequence[Mention] = ()


def plan(lines: Sequence[Line], quotes: Mapping[int, Quote], *, demo: bool) -> Basket:
    def unbought(number: int, reason: Notice | None = None) -> Unbought:
        return Unbought(line=number, query=lines[number - 1].query, quantity=lines[number - 1].quantity, reason=reason)

    pending = [unbought(number) for number in range(1, len(lines) + 1) if number not in quotes]
    found = [quote.purchases for quote in quotes.values() if quote.purchases]
    empty = {number: quote for number, quote in quotes.items() if not quote.purchases}
    shop = best_shop(found)
    # On a tie the best single marketplace takes the line, which saves a second order.
    split = [min(options.items(), key=lambda pair: (pair[1].total, pair[0] != shop))[1] for options in found]
    unsure = [
        UnsureLine(line=number, query=lines[number - 1].query, offers=list(quote.unsure))
        for number, quote in quotes.items()
        if quote.unsure
    ]
    return Basket(
        complete=not pending and not any(quote.problem for quote in quotes.values()),
        warnings=list(_warnings(quotes, len(pending), demo)),
        pending=pending or None,
        split=Split(total=_total(split), delivery=_delivery(split), items=split) if split else None,
        single=_single(shop, found, split) if shop else None,
        unsure=unsure or None,
        not_found=[unbought(number, each.miss) for number, each in empty.items() if not (each.problem or each.unsure)],
        not_checked=[unbought(number, quote.problem) for number, quote in empty.items() if quote.problem] or None,
        sample_data=demo or None,
    )


def total_for(line: Line, entry: Entry, price: float) -> float:
    offer = entry.offer
    return (price + (offer.customs_duty or 0)) * _quantity(line, entry) + (offer.delivery_fee or 0)


def purchase_of(number: int, line: Line, entry: Entry, ranked: Sequence[Entry]) -> Purchase:
    offer, quantity, needed = entry.offer, _quantity(line, entry), line.quantity * entry.packs
    several = counted(
        "basket.packs", "{count} pack makes up the amount.", "{count} packs make up the amount.", count=entry.packs
    )
    notes = (
        several if entry.packs > 1 else None,
        notice("basket.minimum", "The minimum order is {least}.", least=quantity) if quantity > needed else None,
        FROM_ABROAD if offer.cross_border and not offer.customs_duty else None,
        None if entry.confirmed else UNCONFIRMED,
    )
    return Purchase(
        line=number,
        query=line.query,
        quantity=quantity,
        source=offer.source,
        title=offer.title and offer.title[:LONGEST_TITLE],
        url=offer.url,
        price=entry.pays,
        price_condition=offer.price_condition if entry.perk_price else None,
        delivery_fee=offer.delivery_fee,
        customs_duty=money((offer.customs_duty or 0) * quantity),
        total=money(entry.score) or entry.score,
        region=entry.region,
        note=sentences(notes),
        unit_price=entry.unit_price,
        unit=entry.unit,
        alternative=_alternative(line, entry, ranked),
        colour=offer.colour,
        image=offer.image,
    )


def _quantity(line: Line, entry: Entry) -> int:
    return max(line.quantity * entry.packs, entry.offer.min_order or 1)


def _alternative(line: Line, bought: Entry, ranked: Sequence[Entry]) -> Alternative | None:
    """The next offer that costs less for a kilogram, a litre or a piece; or else simply the next."""
    others = [entry for entry in ranked if entry.pays and entry.key != bought.key]
    thrifty = [e for e in others if e.unit == bought.unit and (e.unit_price or 0) < (bought.unit_price or 0)]
    if (other := next(iter(thrifty or others), None)) is None:
        return None
    return Alternative(
        source=other.offer.source,
        title=other.offer.title and other.offer.title[:LONGEST_TITLE],
        url=other.offer.url,
        quantity=_quantity(line, other),
        total=money(other.score) or other.score,
        unit_price=other.unit_price,
        unit=other.unit,
    )


def best_shop(found: Sequence[Mapping[str, Purchase]]) -> str | None:
    """The one with the most lines, since leaving a line out always looks cheaper."""

    def rank(shop: str) -> tuple[int, float]:
        own = [options for options in found if shop in options]
        return -len(own), sum(options[shop].total - min(p.total for p in options.values()) for options in own)

    return min(sorted({shop for options in found for shop in options}), key=rank, default=None)


def _single(shop: str, found: Sequence[Mapping[str, Purchase]], split: Sequence[Purchase]) -> Single:
    own = [options[shop] for options in found if shop in options]
    missing = [chosen.line for chosen, options in zip(split, found, strict=True) if shop not in options]
    return Single(
        source=own[0].source,
        url=None if own[0].source == shop else urljoin(own[0].url or "", "/"),
        total=_total(own),
        delivery=_delivery(own),
        missing=missing or None,
        extra_cost=None if missing else money(_total(own) - _total(split)) or 0,
        instead=[
            purchase.model_copy(update={"query": None, "alternative": None})
            for purchase in own
            if purchase not in split
        ],
    )


def _total(purchases: Iterable[Purchase]) -> Money:
    total = sum(purchase.total for purchase in purchases)
    return money(total) or total


def _delivery(purchases: Iterable[Purchase]) -> Money | None:
    return money(sum(purchase.delivery_fee or 0 for purchase in purchases))


def _warnings(quotes: Mapping[int, Quote], pending: int, demo: bool) -> Iterator[Notice]:
    if demo:
        yield SAMPLE_DATA
    if pending:
        left = counted(
            "basket.pending", "The totals leave out {count} line.", "The totals leave out {count} lines.", count=pending
        )
        yield left.then(notice("basket.go_on", "Repeat the same call to go on.").for_assistant())
    if open_lines := [number for number, quote in quotes.items() if quote.unsure and not quote.purchases]:
        yield counted(
            "basket.unsure",
            "The totals leave out line {numbers}, which has only unsure offers.",
            "The totals leave out lines {numbers}, which have only unsure offers.",
            count=len(open_lines),
            numbers=open_lines,
        )
    yield ABOUT_DELIVERY
    lines: defaultdict[Notice, list[int]] = defaultdict(list)
    for number, quote in quotes.items():
        for warning in quote.warnings:
            lines[warning].append(number)
    for warning, numbers in lines.items():
        yield warning.about(
            counted("basket.lines", "Line {numbers}", "Lines {numbers}", count=len(numbers), numbers=numbers)
        )
