"""From judged offers to the answer."""

from collections import defaultdict
from collections.abc import Sequence

from compare_connector.cautions import bears_on, cautions
from compare_connector.gathering import Visit
from compare_connector.matching import Verdict
from compare_connector.ranking import Entry, standings, winner_of
from compare_connector.results import Comparison, Excluded, Mention, Obstacle, Outcome
from mcp_core import Card
from mcp_core.parsing import money

USUAL_ITEMS = 8
MOST_VARIANTS = 6
MOST_ASIDE = 3
BYTE_BUDGET = 7600
MAY_DIFFER = "The linked product and the cheapest offer do not state the same memory or size: check that they agree."


def summarise(
    query: str, entries: Sequence[Entry], visits: Sequence[Visit], *, linked: Card | None, limit: int, show_all: bool
) -> Comparison:
    ranked = standings(entries)
    winner = winner_of(ranked)
    own = next((e for e in entries if linked and (e.offer.source, e.offer.id) == (linked.source, linked.id)), None)
    alike = own is None or winner is None or own.judgement.variant == winner.judgement.variant
    comparable = own.pays if own and alike and own.offer.currency == "RUB" and own.offer.in_stock is not False else None
    return Comparison(
        query=query,
        cheapest=winner.compared() if winner else None,
        complete=not any(visit.error or visit.cut_short for visit in visits),
        warnings=cautions(ranked, visits) + ([] if alike else [MAY_DIFFER]),
        matches=len(ranked),
        items=[entry.compared() for entry in ranked[:limit]],
        best_conditional=_best_conditional(ranked, winner),
        by_variant=_by_variant(ranked),
        nearest=None if ranked else _nearest(entries),
        other_currency=_other_currency(entries),
        linked=own.mention() if own else None,
        saving=money(comparable - winner.pays) if comparable and winner and winner.pays else None,
        excluded=_excluded(entries, show_all),
        sources=[_outcome(visit, entries, ranked) for visit in visits],
    )


def within_budget(comparison: Comparison) -> Comparison:
    """Gives up the least useful rows first. The winner, the warnings and the failures always stay."""
    for name, least in (("items", 4), ("by_variant", 3), ("items", 1), ("other_currency", 1), ("nearest", 1)):
        while len(rows := getattr(comparison, name) or ()) > least and _too_big(comparison):
            comparison = comparison.model_copy(update={name: rows[:-1]})
    return comparison


def _too_big(comparison: Comparison) -> bool:
    return len(comparison.as_json().encode()) > BYTE_BUDGET


def _best_conditional(ranked: Sequence[Entry], winner: Entry | None) -> Mention | None:
    def score(entry: Entry) -> float:
        return (entry.offer.conditional_price or float("inf")) / ((entry.by_unit and entry.units) or 1)

    best = min((entry for entry in ranked if not entry.perk_price), key=score, default=None)
    return best.mention() if best and score(best) < (winner.score if winner else float("inf")) else None


def _by_variant(ranked: Sequence[Entry]) -> list[Mention] | None:
    cheapest: dict[str, Entry] = {}
    for entry in ranked:
        if entry.judgement.variant and entry.pays:
            cheapest.setdefault(entry.judgement.variant, entry)
    return [entry.mention() for entry in cheapest.values()][:MOST_VARIANTS] if len(cheapest) > 1 else None


def _nearest(entries: Sequence[Entry]) -> list[Mention] | None:
    near = [e for e in entries if e.judgement.verdict in ("variant", "used") and e.offer.in_stock is not False]
    near.sort(key=lambda entry: (-entry.judgement.closeness, entry.offer.currency != "RUB", entry.score))
    return [entry.mention() for entry in near[:MOST_ASIDE]] or None


def _other_currency(entries: Sequence[Entry]) -> list[Mention] | None:
    foreign = [entry for entry in entries if entry.is_match and not entry.obstacle and entry.offer.currency != "RUB"]
    return [entry.mention() for entry in sorted(foreign, key=lambda entry: entry.score)[:MOST_ASIDE]] or None


def _excluded(entries: Sequence[Entry], show_all: bool) -> list[Excluded]:
    """A group's example is its cheapest offer, the one that would have fooled a sort by price."""
    groups: defaultdict[Verdict | Obstacle, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.offer.currency != "RUB", entry.score)):
        if entry.obstacle or not entry.is_match:
            groups[entry.obstacle or entry.judgement.verdict].append(entry)
    return [
        Excluded(verdict=verdict, count=len(group), items=[entry.mention() for entry in group])
        if show_all
        else Excluded(verdict=verdict, count=len(group), example=group[0].mention())
        for verdict, group in groups.items()
    ]


def _outcome(visit: Visit, entries: Sequence[Entry], ranked: Sequence[Entry]) -> Outcome:
    name = visit.source.name
    if visit.error:
        return Outcome(source=name, ok=False, error=visit.error.as_dict())
    own = [entry for entry in entries if entry.offer.source == name]
    matches, aside = sum(entry.is_match for entry in own), None if bears_on(visit, ranked) else visit.warnings
    return Outcome(
        source=name,
        ok=True,
        cut_short=True if visit.cut_short else None,
        found=len(own),
        matches=matches,
        region=visit.region,
        warnings=aside or None,
    )
