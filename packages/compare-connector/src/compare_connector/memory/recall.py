"""A product's past, from our records and from the site's own. Neither can fail the call that asks."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import TypeVar, cast

from compare_connector.memory import store
from compare_connector.memory.judging import Period, clipped, merged, standing
from compare_connector.memory.recorder import Recorder, history_file, region_key
from compare_connector.memory.tools import USUAL_DAYS
from compare_connector.results import Comparison
from compare_connector.source import settings_of
from mcp_core import Call, RynokError
from mcp_core.models import PriceSeries
from mcp_core.parsing import MOSCOW
from mcp_core.transport.fetch import TIME_TO_ANSWER

T = TypeVar("T")

TIME_FOR_THE_WINNER = 0.6
DAYS_IN_A_SITE_POINT = 7


def day_of(moment: float) -> date:
    return datetime.fromtimestamp(moment, MOSCOW).date()


@dataclass
class Recall:
    call: Call
    source: str
    days: int
    stretches: list[store.Stretch] = field(default_factory=list)
    site_periods: list[Period] = field(default_factory=list)
    site_problem: str | None = None
    store_problem: str | None = None

    @property
    def problem(self) -> str | None:
        """What is wrong with the store, if anything."""
        return self.call.runtime.service(Recorder).problem or self.store_problem

    @cached_property
    def since(self) -> float:
        return time.time() - min(self.days, settings_of(self.call.runtime).history_days) * store.DAY

    def periods(self, region: str | None) -> list[Period]:
        own = [
            Period(f"rynok_{row.origin}", row.price, day_of(row.first_seen), day_of(row.last_seen), row.days)
            for row in self.stretches
            if row.region == region_key(region)
        ]
        return [*self.site_periods, *(clipped(period, day_of(self.since)) for period in own)]

    async def look_up(self, find: Callable[[sqlite3.Connection], T]) -> T | None:
        path = history_file(self.call.runtime)

        def read() -> T:
            with store.reading(path) as database:
                return find(database)

        try:
            return await asyncio.to_thread(read)
        except (sqlite3.Error, OSError) as error:
            self.store_problem = f"Past prices cannot be read from {store.FILE} in RYNOK_HOME: {error}."
            return None

    async def read_records(self, item: str) -> None:
        self.stretches = await self.look_up(lambda db: store.stretches(db, self.source, item, self.since)) or []

    async def ask_site(self, product: str, seconds: float) -> None:
        tool, title = f"{self.source}_history", self.call.runtime.sources[self.source].title
        if not self.call.runtime.has(tool):
            return
        try:
            async with self.call.child().deadline(min(seconds, self.call.remaining - TIME_TO_ANSWER), title) as call:
                series = cast(PriceSeries, await call.invoke(self.call.runtime.operation(tool), product=product))
        except RynokError as error:
            self.site_problem = f"The site's own history is left out. {error.message}"
            return
        since = day_of(time.time() - self.days * store.DAY)
        points = [(date.fromisoformat(point.date), point.price) for point in series.items]
        self.site_periods = [
            Period(tool, price, day, day, weight=DAYS_IN_A_SITE_POINT) for day, price in points if day >= since
        ]


async def with_history(call: Call, comparison: Comparison) -> Comparison:
    """Adds how the winner's price stands, from whatever can be learnt in a moment."""
    winner, seconds = comparison.cheapest, min(TIME_FOR_THE_WINNER, call.remaining - TIME_TO_ANSWER)
    if winner is None or winner.price is None or seconds <= 0:
        return comparison
    recall = Recall(call, winner.source, USUAL_DAYS)
    try:
        async with asyncio.timeout(seconds + 0.1):
            await asyncio.gather(recall.read_records(winner.id), recall.ask_site(winner.id, seconds))
    except TimeoutError:
        return comparison
    region = next((outcome.region for outcome in comparison.sources if outcome.source == winner.source), None)
    judged = standing(merged(recall.periods(region)), winner.price, winner.old_price, day_of(time.time()))
    warnings = [*comparison.warnings, *filter(None, [recall.problem])]
    return comparison.model_copy(update={"history": judged if judged.usual else None, "warnings": warnings})
