"""What a shopper should hear before paying."""

from collections.abc import Iterator, Sequence
from statistics import median

from compare_connector.gathering import Visit
from compare_connector.ranking import Entry, winner_of
from compare_connector.wishes import PERKS, Wishes

SUSPICIOUSLY_LOW = 0.8  # of the usual price of the same variant


def cautions(ranked: Sequence[Entry], visits: Sequence[Visit]) -> list[str]:
    winner = winner_of(ranked)
    return [
        *_about_coverage(visits),
        *(_about_winner(winner, ranked, visits) if winner else ()),
        *_about_unread(winner, ranked),
        *(_signed(visit, warning) for visit in visits if bears_on(visit, ranked) for warning in visit.warnings),
    ]


def about_perks(wishes: Wishes, entries: Sequence[Entry]) -> Iterator[str]:
    """A site may not state a perk's price, or its statement may be out of reach."""
    for perk in dict.fromkeys(wishes.perks):
        own = [entry for entry in entries if entry.in_running and entry.offer.source == PERKS[perk][0]]
        if own and not any(entry.perk_price for entry in own):
            yield f"No {perk} price is known for the matches, so their ordinary prices were ranked."


def bears_on(visit: Visit, ranked: Sequence[Entry]) -> bool:
    """A source's own warnings lead the answer if it has a match, or if they may explain why there is none."""
    return not ranked or any(entry.offer.source == visit.source.name for entry in ranked)


def _about_coverage(visits: Sequence[Visit]) -> Iterator[str]:
    failed = [visit.source.title for visit in visits if visit.error]
    if len(failed) == len(visits):
        yield "No source answered, so this says nothing about the product. See each source's error."
    elif failed:
        yield f"No answer from {', '.join(failed)}: a cheaper offer may be there."
    for visit in visits:
        if visit.cut_short:
            yield f"{visit.source.title} was not read in full, so a cheaper offer may be there. {visit.cut_short}"


def _about_winner(winner: Entry, ranked: Sequence[Entry], visits: Sequence[Visit]) -> Iterator[str]:
    offer = winner.offer
    rivals = [entry.score for entry in ranked[1:] if entry.judgement.variant == winner.judgement.variant]
    unproven = not (offer.review_count or offer.rating)
    if unproven and len(rivals) > 1 and winner.score < SUSPICIOUSLY_LOW * median(rivals):
        under = 1 - winner.score / median(rivals)
        yield f"The cheapest offer has no reviews and is {under:.0%} under the usual price. Check the seller."
    if offer.customs_duty:
        yield f"The cheapest offer has a customs duty of about {offer.customs_duty} ₽ on top of its price."
    elif offer.cross_border:
        yield "The cheapest offer ships from abroad, so a customs duty may come on top."
    if offer.min_order and offer.min_order > 1:
        yield f"The cheapest offer has a minimum order of {offer.min_order}; its price is for one."
    if offer.delivery_fee:
        yield f"The cheapest offer costs {offer.delivery_fee} ₽ more to deliver."
    if offer.note and not (offer.customs_duty or offer.cross_border):
        yield f"About the cheapest offer: {offer.note}"
    if winner.perk_price and offer.price_condition == "wallet":
        yield "The wallet price is an estimate; accounts differ."
    for visit in visits:
        if visit.source.name == offer.source:
            yield from _about_its_shop(visit, offer.id)


def _about_its_shop(visit: Visit, winner: str) -> Iterator[str]:
    if failure := visit.cards.get(winner):
        yield f"The cheapest offer's page could not be read, so it may be gone or cost otherwise. {failure.message}"
    elif winner not in visit.cards:
        yield "The cheapest offer's price is from the search; its page was not read."
    if visit.source.shop and visit.source.shop.only_when_named:
        yield _signed(visit, visit.source.shop.only_when_named)


def _about_unread(winner: Entry | None, ranked: Sequence[Entry]) -> Iterator[str]:
    unread = [entry for entry in ranked if entry.pays is None and (winner is None or entry.score < winner.score)]
    if unread:
        lowest = unread[0].offer
        yield (
            f"{len(unread)} matching offer(s) could be cheaper, but only a conditional price is known: "
            f"from {lowest.conditional_price} ₽ on {lowest.source}."
        )


def _signed(visit: Visit, warning: str) -> str:
    return warning if str(warning).startswith(visit.source.title) else f"{visit.source.title}: {warning}"
