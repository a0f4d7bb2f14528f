"""What a shopper should hear before paying."""

from collections.abc import Iterable, Iterator
from statistics import median

from compare_connector.comparison.collection import Collection, Visit
from compare_connector.comparison.entries import Entry
from compare_connector.comparison.ranking import UNLIKE_LINK, is_like_link, linked_entry
from mcp_core import Notice, counted, notice
from mcp_core.cities import same_city
from mcp_core.notices import sentences
from mcp_core.runtime.wrapper import SAMPLE_DATA

SUSPICIOUSLY_LOW = 0.8  # of the usual price of the same variant
WORTH_MENTIONING = 300  # seconds since the searches
FROM_ABROAD = notice("from_abroad", "It ships from abroad, so a customs duty may come on top.")
GOES_ON = notice("goes_on", "The reading goes on: repeat the same call for the whole answer.").for_assistant()
UNCONFIRMED = notice("unconfirmed", "Its page was not read, so check the price there.")


def cautions(collection: Collection, winner: Entry | None) -> list[Notice]:
    about_offers = [
        *_about_unsure(collection, winner),
        *about_unstated(collection, collection.unstated_under(winner)),
        *(about_winner(collection, winner) if winner else ()),
        *_about_unread(collection, winner),
    ]
    said = [*about_search(collection, about_offers), *_about_link(collection, winner), *_about_perks(collection)]
    return list(dict.fromkeys(said))


def about_search(collection: Collection, about_offers: Iterable[Notice]) -> list[Notice]:
    """What holds whatever the offers were collected for, with `about_offers` in its place by importance."""
    return [
        *_about_query(collection),
        *_about_coverage(collection.visits),
        *[GOES_ON] * collection.goes_on,
        *about_offers,
        *filter(None, [mixed_regions(regions_of(collection))]),
        *(each.about(v.shop.title) for v in collection.visits if bears_on(v, collection) for each in v.warnings),
    ]


def bears_on(visit: Visit, collection: Collection) -> bool:
    """A shop's own warnings lead the answer if it has a match, or if they may explain why there is none."""
    return not collection.ranked or any(entry.offer.source == visit.shop.name for entry in collection.ranked)


def shortfall(silent: list[str], partial: list[str]) -> Notice | None:
    """`Collection.gaps` in brief."""
    unheard = notice("silent_shops", "No price from {shops}.", shops=silent) if silent else None
    unread = notice("partial_shops", "Not read in full: {shops}.", shops=partial) if partial else None
    return sentences([unheard, unread])


def regions_of(collection: Collection) -> dict[str, list[str]]:
    """Each region that the ranked prices are for, with its shops."""
    regions: dict[str, list[str]] = {}
    places = ((collection.shops.title_of(e.offer), e.region) for e in collection.ranked if e.region)
    for shop, region in dict.fromkeys(places):
        known = next((other for other in regions if same_city(other, region)), region)
        regions.setdefault(known, []).append(shop)
    return regions


def mixed_regions(regions: dict[str, list[str]]) -> Notice | None:
    if len(regions) < 2:
        return None
    places = [notice("region_of", "{region} ({shops})", region=name, shops=shops) for name, shops in regions.items()]
    return notice(
        "mixed_regions", "These prices are for different regions, so yours may differ: {places}.", places=places
    )


def _about_query(collection: Collection) -> Iterator[Notice]:
    if remark := collection.target.remark:
        yield remark
    for typo, word in collection.corrections.items():
        yield notice("query.typo", "«{typo}» was read as «{word}».", typo=typo, word=word)
    if collection.age > WORTH_MENTIONING:
        yield counted(
            "query.earlier",
            "These prices were found {count} minute ago.",
            "These prices were found {count} minutes ago.",
            count=round(collection.age / 60),
        )


def _about_unsure(collection: Collection, winner: Entry | None) -> Iterator[Notice]:
    count = len(collection.unsure_under(winner))
    if count and winner:
        yield counted(
            "unsure.cheaper",
            "{count} cheaper offer may be this product, but could not be confirmed.",
            "{count} cheaper offers may be this product, but could not be confirmed.",
            count=count,
        )
    elif count:
        yield counted(
            "unsure.only",
            "{count} offer may be this product, but could not be confirmed.",
            "{count} offers may be this product, but could not be confirmed.",
            count=count,
        )


def about_unstated(collection: Collection, unstated: list[Entry]) -> Iterator[Notice]:
    if unstated:
        yield counted(
            "unstated_offers",
            "{count} offer may suit you but was left out, because {why}: from {price} ₽ at {shop}.",
            "{count} offers may suit you but were left out, because {why}: from {price} ₽ at {shop}.",
            count=len(unstated),
            why=list(dict.fromkeys(entry.objection for entry in unstated)),
            price=unstated[0].pays or unstated[0].offer.shown_price,
            shop=collection.shops.title_of(unstated[0].offer),
        )


def _about_coverage(visits: list[Visit]) -> Iterator[Notice]:
    failed = [visit.shop.title for visit in visits if visit.error]
    if len(failed) == len(visits):
        yield notice("no_answers", "No source answered, so this says nothing about the product.")
    elif failed:
        yield notice("no_answer", "No answer from {shops}: a cheaper offer may be there.", shops=failed)
    for visit in visits:
        if visit.cut_short:
            part = notice(
                "cut_short", "{shop} was not read in full: a cheaper offer may be there.", shop=visit.shop.title
            )
            yield part.then(visit.cut_short)


def about_winner(collection: Collection, winner: Entry) -> Iterator[Notice]:
    offer, shop = winner.offer, collection.shops[winner.offer.source]
    rivals = [e.score for e in collection.ranked if e is not winner and e.judgement.traits == winner.judgement.traits]
    unproven = not (offer.review_count or offer.rating)
    if unproven and len(rivals) > 1 and winner.score < SUSPICIOUSLY_LOW * median(rivals):
        yield notice(
            "winner.suspect",
            "The cheapest offer has no reviews and is {share:.0%} under the usual price. Check the seller.",
            share=1 - winner.score / median(rivals),
        )
    if duty := offer.customs_duty:
        yield notice("winner.duty", "The cheapest offer has a customs duty of about {duty} ₽ on top.", duty=duty)
    elif offer.cross_border:
        yield notice("winner.abroad", "The cheapest offer ships from abroad, so a customs duty may come on top.")
    elif offer.note:
        yield offer.note.about(notice("winner", "About the cheapest offer"))
    if (least := offer.min_order or 1) > 1:
        yield notice(
            "winner.minimum", "The cheapest offer's minimum order is {least}; its price is for one.", least=least
        )
    if fee := offer.delivery_fee:
        yield notice("winner.delivery", "The cheapest offer costs {fee} ₽ more to deliver.", fee=fee)
    if winner.perk_price and offer.price_condition == "wallet":
        yield notice("winner.wallet", "The wallet price is an estimate; accounts differ.")
    if not winner.confirmed:
        failure = next((visit.cards.get(offer.id) for visit in collection.visits if visit.shop is shop), None)
        unread = notice("winner.unconfirmed", "The cheapest offer's price is from the search; its page was not read.")
        yield unread.then(failure.cause) if failure else unread
    if shop.only_when_named:
        yield shop.only_when_named.about(shop.title)


def _about_unread(collection: Collection, winner: Entry | None) -> Iterator[Notice]:
    if unread := collection.unread_under(winner):
        yield counted(
            "unread_offers",
            "{count} more offer could be cheaper, but no page confirmed its price: {price} ₽ or more at {shop}.",
            "{count} more offers could be cheaper, but no page confirmed their prices: from {price} ₽ at {shop}.",
            count=len(unread),
            price=unread[0].offer.shown_price,
            shop=collection.shops.title_of(unread[0].offer),
        )


def _about_link(collection: Collection, winner: Entry | None) -> Iterator[Notice]:
    card, linked = collection.target.linked, linked_entry(collection.target, collection.entries)
    if card is None or linked is None:
        return
    yield from (each.about(collection.shops.title_of(card)) for each in card.warnings if each != SAMPLE_DATA)
    if any(entry.objection == UNLIKE_LINK for entry in collection.entries):
        yield notice("link.unlike", "Offers that do not state the same memory or size as the link were left out.")
    elif winner and not is_like_link(winner, linked):
        yield notice("link.may_differ", "The link and the cheapest offer may differ in memory or size: check them.")


def _about_perks(collection: Collection) -> Iterator[Notice]:
    """A site may not state a perk's price, or its statement may be out of reach."""
    for perk in collection.filters.perks or ():
        own = [entry for entry in collection.ranked if perk in collection.shops[entry.offer.source].perks]
        if own and not any(entry.perk_price for entry in own):
            yield notice("no_perk_price", "No {perk} price is known, so the ordinary prices were ranked.", perk=perk)
