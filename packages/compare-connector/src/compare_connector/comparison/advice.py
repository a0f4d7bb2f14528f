"""Why nothing can be named, and what the shopper can try."""

from collections import Counter
from collections.abc import Iterator, Sequence

from compare_connector.comparison.collection import Collection
from compare_connector.comparison.entries import Entry
from compare_connector.comparison.filters import TOO_CHEAP, TOO_DEAR
from mcp_core import Notice, counted, notice
from mcp_core.parsing import money

ON_TERMS = notice("none.on_terms", "on the shop's terms")
CAUSES = {
    "unstated": notice(
        "none.unstated",
        "Some matches do not state what your filters ask about. Look at their pages, or drop those filters.",
    ),
    "no_quantity": notice("none.no_quantity", "No title gives a weight, volume or count. Rank by price instead."),
    "unpriced": notice("none.unpriced", "Some matches have no price. Ask their sellers."),
    "sold_out": notice("none.sold_out", "Some matches are sold out. You can watch for a restock."),
    "delisted": notice("none.delisted", "Some matches are still in the search, but their pages are gone."),
}


def why_none(collection: Collection) -> list[Notice]:
    """The causes, with the easiest to remove first."""
    matches = [entry for entry in collection.entries if entry.is_match]
    obstacles = {entry.obstacle for entry in matches}
    said = [
        *_about_prices(collection, matches),
        *_about_other_filters(collection, matches),
        *(cause for obstacle, cause in CAUSES.items() if obstacle in obstacles),
    ]
    if collection.ranked:
        said.append(notice("none.conditional", "Only a conditional price could be read. Look at the offer's page."))
    if any(not entry.obstacle and entry.offer.currency != "RUB" for entry in matches):
        said.append(notice("none.currency", "Some matches are priced in another currency, so they are not ranked."))
    if collection.unsure_under(None):
        said.append(notice("none.unsure", "Some offers may be it, but their titles do not confirm that."))
    if not all(visit.is_whole for visit in collection.visits):
        said.append(notice("none.incomplete", "Not every shop was read in full. Try again later."))
    return said or [_about_words(collection.entries)]


def within_reach_of_perk(collection: Collection) -> list[Entry]:
    """The matches over the budget that a card, a wallet or a club would bring under it."""
    filters = collection.filters
    return [
        entry
        for entry in collection.entries
        if entry.is_match and entry.objection == TOO_DEAR and (price := entry.offer.conditional_price)
        if not filters.objection(entry.offer, price) and not filters.doubt(entry.offer)
    ]


def _about_prices(collection: Collection, matches: Sequence[Entry]) -> Iterator[Notice]:
    """Only of matches that no other filter rules out, or the advice would not help."""
    filters = collection.filters
    alone = [e for e in matches if e.objection and list(filters.objections(e.offer, e.pays)) == [e.objection]]
    if dear := [entry for entry in alone if entry.objection == TOO_DEAR]:
        best = min(dear, key=lambda entry: entry.pays or entry.offer.shown_price or 0)
        yield counted(
            "none.dear",
            "{count} match costs more than {most} ₽: from {price} ₽ at {shop}. Raise the highest price.",
            "{count} matches cost more than {most} ₽: from {price} ₽ at {shop}. Raise the highest price.",
            count=len(dear),
            most=money(filters.price_max),
            price=best.pays or best.offer.shown_price,
            shop=collection.shops.title_of(best.offer),
        )
    for entry in sorted(within_reach_of_perk(collection), key=lambda entry: entry.offer.conditional_price or 0):
        shop, price = collection.shops[entry.offer.source], entry.offer.conditional_price
        if perks := [perk for perk, condition in shop.perks.items() if condition == entry.offer.price_condition]:
            yield notice(
                "none.perk",
                "One fits at {shop}: {price} ₽ {terms}. If you can pay that way, add {perk} to your perks.",
                price=price,
                shop=shop.title,
                terms=shop.perk_words.get(shop.perks[perks[0]], ON_TERMS),
                perk=perks[0],
            )
            break
    if cheap := [entry for entry in alone if entry.objection == TOO_CHEAP]:
        yield counted(
            "none.cheap",
            "{count} match costs less than {least} ₽. Lower the lowest price.",
            "{count} matches cost less than {least} ₽. Lower the lowest price.",
            count=len(cheap),
            least=money(filters.price_min),
        )


def _about_other_filters(collection: Collection, matches: Sequence[Entry]) -> Iterator[Notice]:
    filtered = [entry for entry in matches if entry.obstacle == "filtered"]
    failures = ([entry.objection, *collection.filters.objections(entry.offer, entry.pays)] for entry in filtered)
    first = (next((why for why in each if why not in (TOO_DEAR, TOO_CHEAP)), None) for each in failures)
    if reasons := Counter(filter(None, first)):
        yield counted(
            "none.filtered",
            "Your filters rule out {count} match ({reasons}). Ease them.",
            "Your filters rule out {count} matches ({reasons}). Ease them.",
            count=reasons.total(),
            reasons=[reason for reason, _ in reasons.most_common(3)],
        )


def _about_words(entries: Sequence[Entry]) -> Notice:
    verdicts = {entry.judgement.verdict for entry in entries}
    if "used" in verdicts:
        return notice("none.used", "It was found only used or marked down. Allow any condition to see those offers.")
    if "variant" in verdicts:
        return notice("none.variants", "Only other models, sizes or colours were found. Leave a detail out.")
    if entries:
        return notice("none.unrelated", "Only accessories, copies or other goods were found. Try other words.")
    return notice("none.nothing", "The shops found nothing for these words. Check the spelling, or use fewer words.")
