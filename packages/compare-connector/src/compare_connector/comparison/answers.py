"""The work of compare_prices and compare_offers. It loads on first use, with the matcher, to keep start-up quick."""

from collections.abc import Mapping, Sequence

from compare_connector.comparison.collector import collect
from compare_connector.comparison.decisions import Decisions
from compare_connector.comparison.entries import (
    Find,
    price_cost,
    standings,
    unit_cost,
    unsure_under,
    winner_of,
    worth_asking,
)
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.ranking import Goal, Ranking
from compare_connector.comparison.results import Compared, Comparison, Judged
from compare_connector.comparison.summary import USUAL_ITEMS, summarise, within_budget
from compare_connector.comparison.target import Target
from compare_connector.history.past import quick_standing
from compare_connector.matching import split_query
from compare_connector.shops import chosen_shops
from mcp_core import Call, Notice, Offer, Shop, notice
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import FAILED_TO_LOAD
from mcp_core.runtime.wrapper import SAMPLE_DATA


async def compare(
    call: Call,
    query: str,
    sources: list[str] | None,
    filters: Filters,
    decisions: Decisions,
    *,
    by_unit: bool,
    limit: int | None,
    show_excluded: bool,
) -> Comparison:
    runtime = call.runtime
    decisions.require_consistent()
    goal = Goal(unit_cost if by_unit else price_cost, resumable=True, decisions=decisions)
    collection = await collect(call, query, chosen_shops(runtime, sources), filters.checked(runtime), goal)
    comparison = summarise(collection, by_unit=by_unit, limit=limit or USUAL_ITEMS, show_all=show_excluded)
    winner = collection.winner
    history, problem = await quick_standing(call, winner.offer, winner.region) if winner else (None, None)
    unknown = decisions.about_unknown(collection.entries)
    warnings = list(filter(None, [about_server(runtime), *unknown, *comparison.warnings, problem]))
    comparison = comparison.model_copy(
        update={"history": history, "sample_data": runtime.demo or None, "warnings": warnings}
    )
    return comparison if limit or show_excluded else within_budget(comparison)


def judge_offers(query: str, offers: Sequence[Offer], shops: Mapping[str, Shop | None]) -> Judged:
    ranking = Ranking(Target(query), Filters().within(*split_query(query)[1:]), Goal(), shops)
    entries = ranking.assess(list(map(Find, offers)))
    winner = winner_of(standings(entries))
    return Judged(
        cheapest=Compared.of(winner) if winner else None,
        unsure=list(map(Compared.of, worth_asking(unsure_under(entries, winner)))),
        items=list(map(Compared.of, entries)),
    )


def about_server(runtime: Runtime) -> Notice | None:
    if runtime.demo:
        return SAMPLE_DATA
    broken = [name for name, why in runtime.dropped.items() if why.kind == FAILED_TO_LOAD]
    failed = notice("not_loaded", "These connectors failed to load, so they were not asked: {names}.", names=broken)
    return failed if broken else None
