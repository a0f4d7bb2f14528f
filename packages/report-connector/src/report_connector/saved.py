"""Reports that are saved by name, for the schedule or to be run again."""

import json
import time
from collections.abc import Sequence
from typing import NamedTuple

from mcp_core import Call, Notice, RynokError, bad_request, notice
from report_connector.arguments import Output
from report_connector.reports.assortment.plan import AssortmentPlan
from report_connector.reports.niche.plan import NichePlan
from report_connector.reports.positions.plan import PositionsPlan
from report_connector.reports.prices.plan import PricesPlan
from report_connector.reports.reviews.plan import ReviewsPlan
from report_connector.results import Report, SavedReport, SavedReports
from report_connector.runs.past import moment
from report_connector.runs.plan import Plan
from report_connector.runs.runner import NeedsFile, Outcome, carry_out
from report_connector.store import Database, Store, owner_of

MOST_SAVED = 20
PLANS: dict[str, type[Plan]] = {
    plan.kind: plan for plan in (PositionsPlan, AssortmentPlan, PricesPlan, ReviewsPlan, NichePlan)
}
NEEDS_SCHEDULE = notice(
    "report.saved", "The report is saved. It runs by itself once you have run `marketplace-mcp watch schedule`."
)

Told = dict[str, tuple[float, float]]  # for each gauge: the level that an alert is measured from, and when it was read
Levels = dict[str, Told]  # for each place that alerts go to


class Saved(NamedTuple):
    id: int
    owner: str
    name: str
    plan: Plan
    ran_at: float | None  # when it last wrote a file
    whole_at: float | None  # and one in which every request was answered
    levels: Levels


async def run(call: Call, plan: Plan, output: Output, warnings: Sequence[Notice] = ()) -> Report:
    """Saves it too, if asked. A name that cannot be used is refused before the work; a failed report is not saved."""
    store, owner, name = call.runtime.service(Store), owner_of(call), output.save_as
    plan = plan.model_copy(update={"csv": output.csv})
    is_new = name is not None and await store.do(_is_free, owner, name, plan)
    outcome = await carry_out(call, plan)
    if name:
        await store.do(_save, owner, name, plan, outcome)
    warnings = [*[NEEDS_SCHEDULE] * is_new, *warnings, *outcome.report.warnings]
    return outcome.report.model_copy(update={"warnings": warnings}).shortened()


async def run_again(call: Call, saved: Saved, needs_file: NeedsFile = lambda _: True) -> Outcome:
    outcome = await carry_out(call, saved.plan, needs_file)
    await call.runtime.service(Store).do(_mark_run, saved.id, outcome)
    return outcome


async def manage(call: Call, to_run: str | None, to_remove: str | None) -> Report | SavedReports:
    store, owner = call.runtime.service(Store), owner_of(call)
    if to_run and to_remove:
        raise bad_request("remove", notice("report.run_or_remove", "Give either run or remove, not both."))
    if to_run:
        return (await run_again(call, await store.do(_named, owner, to_run))).report.shortened()
    if to_remove:
        await store.do(_remove, owner, to_remove)
    return SavedReports(items=list(map(_listed, await store.do(saved_reports, owner))))


def saved_reports(database: Database, owner: str | None) -> list[Saved]:
    """With no owner, everyone's. The one that has waited longest comes first."""
    query = """SELECT id, owner, name, kind, plan, ran_at, whole_at, levels FROM saved
        WHERE owner = coalesce(?, owner) ORDER BY ran_at, id"""
    return [
        Saved(number, whose, name, PLANS[kind].model_validate_json(plan), ran_at, whole_at, json.loads(levels))
        for number, whose, name, kind, plan, ran_at, whole_at, levels in database.execute(query, (owner,))
    ]


def keep_levels(database: Database, number: int, levels: Levels) -> None:
    database.execute("UPDATE saved SET levels = ? WHERE id = ?", (json.dumps(levels, ensure_ascii=False), number))


def _is_free(database: Database, owner: str, name: str, plan: Plan) -> bool:
    """False if this very report already has the name."""
    all_saved = saved_reports(database, owner)
    if namesake := _find(all_saved, name):
        if namesake.plan == plan:
            return False
        taken = notice("report.name_taken", "Another report is already saved as «{name}».", name=name)
        raise bad_request("save_as", taken, notice("report.next.rename", "Remove that one, or choose another name."))
    if len(all_saved) >= MOST_SAVED:
        full = notice("report.too_many_saved", "Up to {most} reports can be saved. Remove one first.", most=MOST_SAVED)
        raise bad_request("save_as", full)
    return True


def _save(database: Database, owner: str, name: str, plan: Plan, outcome: Outcome) -> None:
    if _is_free(database, owner, name, plan):
        row = owner, name, plan.kind, plan.model_dump_json()
        database.execute("INSERT INTO saved (owner, name, kind, plan) VALUES (?, ?, ?, ?)", row)
    _mark_run(database, _named(database, owner, name).id, outcome)


def _mark_run(database: Database, number: int, outcome: Outcome) -> None:
    if outcome.report.file:
        statement = "UPDATE saved SET ran_at = ?, whole_at = coalesce(?, whole_at) WHERE id = ?"
        database.execute(statement, (time.time(), None if outcome.gaps else time.time(), number))


def _remove(database: Database, owner: str, name: str) -> None:
    database.execute("DELETE FROM saved WHERE id = ?", (_named(database, owner, name).id,))


def _named(database: Database, owner: str, name: str) -> Saved:
    if saved := _find(saved_reports(database, owner), name):
        return saved
    message = notice("report.not_saved", "No report is saved as «{name}».", name=name)
    raise RynokError("not_found", message, next_step=notice("report.next.list", "See the list of saved reports."))


def _find(all_saved: list[Saved], name: str) -> Saved | None:
    return next((saved for saved in all_saved if saved.name.casefold() == name.casefold()), None)


def _listed(saved: Saved) -> SavedReport:
    last_run = moment(saved.ran_at).isoformat(timespec="minutes") if saved.ran_at else None
    return SavedReport(name=saved.name, kind=saved.plan.kind, last_run=last_run)
