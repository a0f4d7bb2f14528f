"""From judged offers to the answer."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf

from compare_connector.comparison.advice import why_none, within_reach_of_perk
from compare_connector.comparison.alternatives import BY_RATING_ALONE, fastest, safest
from compare_connector.comparison.cautions import about_winner, bears_on, cautions, regions_of
from compare_connector.comparison.collection import Collection, Visit
from compare_connector.comparison.entries import Entry, Obstacle, worth_asking
from compare_connector.comparison.ranking import is_like_link, linked_entry
from compare_connector.comparison.results import Alternative, Compared, Comparison, Excluded, Mention, Outcome
from compare_connector.matching import Verdict
from mcp_core import Notice, Result
from mcp_core.models import Money
from mcp_core.parsing import money

USUAL_ITEMS = 8
MOST_VARIANTS = 6
MOST_ASIDE = 3
BYTE_BUDGET = 7600


def summarise(collection: Collection, *, by_unit: bool, limit: int, show_all: bool) -> Comparison:
    entries, ranked, winner = collection.entries, collection.ranked, collection.winner
    linked = linked_entry(collection.target, entries)
    unsure = worth_asking(collection.unsure_under(winner))
    asked = {entry.key for entry in unsure}
    others = [entry for entry in entries if entry.key not in asked]
    return Comparison(
        query=collection.target.query,
        cheapest=Compared.of(winner) if winner else None,
        unsure=list(map(Compared.of, unsure)),
        complete=all(visit.is_whole for visit in collection.visits),
        warnings=cautions(collection, winner),
        winner_warnings=list(about_winner(collection, winner)) if winner else [],
        why_none=None if winner else why_none(collection),
        rank_by="unit_price" if by_unit else None,
        matches=len(ranked),
        fastest=_alternative(fastest(ranked, winner), winner) if winner else None,
        safest=_alternative(safest(ranked, winner), winner, BY_RATING_ALONE) if winner else None,
        unstated=list(map(Mention.of, collection.unstated_under(winner)[:MOST_ASIDE])) or None,
        items=list(map(Compared.of, ranked[:limit])),
        best_conditional=_best_conditional([*ranked, *within_reach_of_perk(collection)], winner),
        by_variant=_by_variant(ranked),
        nearest=None if ranked else list(map(Mention.of, nearest(others))) or None,
        other_currency=list(map(Mention.of, in_other_currency(entries))) or None,
        linked=Mention.of(linked) if linked else None,
        saving=_saving(linked, winner) if linked and winner else None,
        excluded=excluded(others, show_all=show_all),
        sources=outcomes(collection, unread=collection.unread_under(winner)),
        regions_differ=len(regions_of(collection)) > 1 or None,
        read_at=collection.read_at,
    )


def nearest(entries: Sequence[Entry]) -> list[Entry]:
    near = [e for e in entries if e.judgement.verdict in ("variant", "used") and e.offer.in_stock is not False]
    near.sort(key=lambda entry: (-entry.judgement.closeness, entry.offer.currency != "RUB", entry.score))
    return near[:MOST_ASIDE]


def in_other_currency(entries: Sequence[Entry]) -> list[Entry]:
    foreign = [entry for entry in entries if entry.is_match and not entry.obstacle and entry.offer.currency != "RUB"]
    return sorted(foreign, key=lambda entry: entry.score)[:MOST_ASIDE]


def within_budget(comparison: Comparison) -> Comparison:
    """Gives up the least useful rows first. The winner, the warnings and the failures always stay."""
    fewest = ("items", 4), ("by_variant", 3), ("unstated", 1), ("items", 1), ("other_currency", 1), ("nearest", 1)
    for name, least in fewest:
        while len(rows := getattr(comparison, name) or ()) > least and is_too_big(comparison):
            comparison = comparison.model_copy(update={name: rows[:-1]})
    if is_too_big(comparison):
        counts = [group.model_copy(update={"example": None}) for group in comparison.excluded]
        comparison = comparison.model_copy(update={"excluded": counts})
    while len(comparison.unsure) > 1 and is_too_big(comparison):
        comparison = comparison.model_copy(update={"unsure": comparison.unsure[:-1]})
    return comparison


def is_too_big(result: Result) -> bool:
    return len(result.as_json().encode()) > BYTE_BUDGET


def _alternative(entry: Entry | None, winner: Entry, basis: Notice | None = None) -> Alternative | None:
    if entry is None:
        return None
    extra = (money(entry.score - winner.score) or 0) if entry.pays else None
    return Alternative.of(entry).model_copy(update={"extra_cost": extra, "basis": basis})


def _saving(linked: Entry, winner: Entry) -> Money | None:
    on_sale = linked.offer.currency == "RUB" and linked.offer.in_stock is not False
    comparable = on_sale and linked.is_match and is_like_link(winner, linked)
    return money(linked.pays - winner.pays) if comparable and linked.pays and winner.pays else None


def _best_conditional(ranked: Sequence[Entry], winner: Entry | None) -> Mention | None:
    def score(entry: Entry) -> float:
        return entry.cost(entry, entry.offer.conditional_price or inf)

    best = min((entry for entry in ranked if not entry.perk_price), key=score, default=None)
    if best is None or score(best) >= (winner.score if winner else inf):
        return None
    return Mention.of(best).model_copy(update={"reason": None})  # only its ordinary price can be over the budget


def _by_variant(ranked: Sequence[Entry]) -> list[Mention] | None:
    cheapest: dict[tuple[Notice, ...], Entry] = {}
    for entry in ranked:
        if entry.judgement.traits and entry.pays:
            cheapest.setdefault(entry.judgement.traits, entry)
    return list(map(Mention.of, cheapest.values()))[:MOST_VARIANTS] if len(cheapest) > 1 else None


def excluded(entries: Sequence[Entry], *, show_all: bool) -> list[Excluded]:
    """A group's example is its cheapest offer, the one that would have fooled a sort by price."""
    groups: defaultdict[Verdict | Obstacle, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.offer.currency != "RUB", entry.score)):
        if group := entry.obstacle if entry.is_match else entry.judgement.verdict:
            groups[group].append(entry)
    return [
        Excluded(verdict=verdict, count=len(group), items=list(map(Mention.of, group)))
        if show_all
        else Excluded(verdict=verdict, count=len(group), example=Mention.of(group[0]))
        for verdict, group in groups.items()
    ]


def outcomes(collection: Collection, *, unread: Sequence[Entry]) -> list[Outcome]:
    """`unread` are the offers whose cards could have changed the answer."""
    return [_outcome(visit, collection, unread) for visit in collection.visits]


def _outcome(visit: Visit, collection: Collection, unread: Sequence[Entry]) -> Outcome:
    name = visit.shop.name
    if visit.error:
        return Outcome(source=name, ok=False, error=visit.error)
    own = [entry for entry in collection.entries if entry.offer.source == name]
    aside = [] if bears_on(visit, collection) else visit.warnings
    return Outcome(
        source=name,
        ok=True,
        cut_short=True if visit.cut_short else None,
        partial=bool(visit.cut_short or visit.missed_page or any(e.offer.source == name for e in unread)) or None,
        found=len(own),
        matches=sum(entry.is_match for entry in own),
        region=visit.region,
        warnings=aside or None,
    )
