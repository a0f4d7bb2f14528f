"""A product's past, from our records and from the site's own. Neither can fail the call that asks."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TypeVar

from compare_connector.history import store
from compare_connector.history.levels import Period, Standing, clipped, merged, standing
from compare_connector.history.recorder import Recorder, history_file, item_of, region_key
from compare_connector.source import USUAL_DAYS, settings_of
from mcp_core import Call, Notice, Offer, RynokError, Shop, notice
from mcp_core.parsing import MOSCOW
from mcp_core.transport.fetch import TIME_TO_ANSWER

T = TypeVar("T")

TIME_FOR_THE_WINNER = 0.6
DAYS_IN_A_SITE_POINT = 7


def day_of(moment: float) -> date:
    return datetime.fromtimestamp(moment, MOSCOW).date()


@dataclass
class Past:
    call: Call
    shop: Shop
    days: int
    since: float = 0  # the start of the window on our own records
    stretches: list[store.Stretch] = field(default_factory=list)
    site_periods: list[Period] = field(default_factory=list)
    site_problem: Notice | None = None
    store_problem: Notice | None = None

    @property
    def problem(self) -> Notice | None:
        """What is wrong with the store, if anything."""
        return self.call.runtime.service(Recorder).problem or self.store_problem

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
            self.store_problem = notice("history.unread", "Cannot read history.db in RYNOK_HOME: {cause}.", cause=error)
            return None

    async def read_records(self, item: str) -> None:
        def read(database: sqlite3.Connection) -> list[store.Stretch]:
            kept_for = settings_of(self.call.runtime).history_days or store.retention(database)
            self.since = time.time() - min(self.days, kept_for) * store.DAY
            return store.stretches(database, self.shop.name, item, self.since)

        self.stretches = await self.look_up(read) or []

    async def ask_site(self, product: str, seconds: float) -> None:
        if (history := self.shop.history) is None:
            return
        try:
            seconds = min(seconds, self.call.remaining - TIME_TO_ANSWER)
            async with self.call.child().deadline(seconds, self.shop.title) as call:
                series = await call.invoke(history, product=product)
        except RynokError as error:
            self.site_problem = notice("history.no_site", "The site's own history is left out.").then(error.cause)
            return
        since = day_of(time.time() - self.days * store.DAY)
        points = [(date.fromisoformat(point.date), point.price) for point in series.items]
        self.site_periods = [
            Period(history.name, price, day, day, weight=DAYS_IN_A_SITE_POINT) for day, price in points if day >= since
        ]


async def quick_standing(call: Call, offer: Offer, region: str | None) -> tuple[Standing | None, Notice | None]:
    """How a price stands, from whatever can be learnt in a moment, and what is wrong with the store."""
    seconds = min(TIME_FOR_THE_WINNER, call.remaining - TIME_TO_ANSWER)
    if offer.price is None or seconds <= 0:
        return None, None
    past = Past(call, call.runtime.shops[offer.source], USUAL_DAYS)
    site = [] if offer.chosen else [past.ask_site(offer.id, seconds)]
    try:
        async with asyncio.timeout(seconds + 0.1):
            await asyncio.gather(past.read_records(item_of(offer)), *site)
    except TimeoutError:
        return None, None
    judged = standing(merged(past.periods(region)), offer.price, offer.old_price, day_of(time.time()))
    return judged if judged.usual else None, past.problem
