"""Takes the prices out of every result, and writes them on a thread of its own."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pydantic_core import to_json

from compare_connector.history import store
from compare_connector.history.store import ORDINARY, Sighting
from compare_connector.source import settings_of
from mcp_core import Card, Notice, Offer, Result, notice
from mcp_core.cities import city_name
from mcp_core.logs import log
from mcp_core.models import Regional, offers_in
from mcp_core.runtime import Runtime
from mcp_core.shop import Cards

MOST_QUEUED = 2**20  # bytes
LONGEST_TITLE = 200
IDLE = 1  # seconds without work after which the writer closes the file
TIME_TO_CLOSE = 1.5
TIME_TO_WARN = 300


def history_file(runtime: Runtime) -> Path | None:
    """None for sample data, and when the user has switched the history off."""
    return runtime.settings.state_folder / store.FILE if settings_of(runtime).history and not runtime.demo else None


def region_key(region: str | None) -> str:
    return city_name(region) if region else ""


def item_of(offer: Offer) -> str:
    """One size's prices are a series apart from the product's, which are its cheapest size's."""
    return f"{offer.id}:{offer.chosen.id}" if offer.chosen else offer.id


class Recorder:
    def __init__(self, runtime: Runtime) -> None:
        self._path = history_file(runtime)
        self._days = settings_of(runtime).history_days
        self._changed = threading.Condition()
        self._queue: list[bytes] = []
        self._unwritten = 0  # bytes, in the queue or being written
        self._writer: threading.Thread | None = None
        self._closing = False
        self._problem: Notice | None = None
        self._problem_ends = 0.0

    @property
    def problem(self) -> Notice | None:
        """Why prices were lost lately. A success does not end it: small writes still fit on a nearly full disk."""
        return self._problem if time.monotonic() < self._problem_ends else None

    def saw(self, result: Result) -> None:
        if self._path is None or not (sightings := _sightings(result)):
            return
        rows = to_json(sightings)[1:-1]
        with self._changed:
            if self._unwritten > MOST_QUEUED:
                self._complain(notice("history.slow", "it cannot be written as fast as prices come"))
                return
            self._queue.append(rows)
            self._unwritten += len(rows)
            self._changed.notify_all()
            if self._writer is None:
                # A daemon, so that a lock held by another process cannot keep this one from exiting.
                self._writer = threading.Thread(target=self._work, args=(self._path,), name="history", daemon=True)
                self._writer.start()

    async def settle(self, seconds: float) -> None:
        """Waits, for no longer than `seconds`, until all that was seen is written."""

        def wait() -> None:
            with self._changed:
                self._changed.wait_for(lambda: not self._unwritten, seconds)

        await asyncio.to_thread(wait)

    async def aclose(self) -> None:
        with self._changed:
            self._closing, writer = True, self._writer
            self._changed.notify_all()
        if writer:
            await asyncio.to_thread(writer.join, TIME_TO_CLOSE)
        if self._unwritten:
            self._complain(notice("history.busy", "it was still busy at exit"))

    def _work(self, path: Path) -> None:
        batch = self._next_batch(written=[])
        while batch:
            try:
                with closing(store.open_for_writing(path)) as database:
                    while batch:
                        store.record(database, b"[%b]" % b",".join(batch), days=self._days)
                        batch = self._next_batch(written=batch)
            except (sqlite3.Error, OSError) as error:
                self._complain(str(error))
                batch = batch and self._next_batch(written=batch)

    def _next_batch(self, written: list[bytes]) -> list[bytes]:
        """An empty batch ends the writer; the next result starts another."""
        with self._changed:
            self._unwritten -= sum(map(len, written))
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._queue or self._closing, IDLE)
            batch, self._queue = self._queue, []
            if not batch:
                self._writer = None
            return batch

    def _complain(self, cause: Notice | str) -> None:
        problem = notice(
            "history.unsaved", "Some prices were not saved to history.db in RYNOK_HOME: {cause}.", cause=cause
        )
        if problem != self.problem:
            log.warning("%s", problem)
        self._problem, self._problem_ends = problem, time.monotonic() + TIME_TO_WARN


def _sightings(result: Result) -> list[Sighting]:
    """Several sellers may share a product's id, and then the cheapest of them stands for it."""
    region = region_key(result.region if isinstance(result, Regional) else None)
    origin, now = "card" if isinstance(result, Card | Cards) else "listing", int(time.time())
    lowest: dict[tuple[str, str], Sighting] = {}
    for offer in offers_in(result):
        item, about = item_of(offer), (offer.title and offer.title[:LONGEST_TITLE], offer.url)
        for kind, price in _prices(offer):
            if (rival := lowest.get((item, kind))) is None or price < rival.price:
                row = Sighting(offer.source, item, offer.currency, *about, kind, region, origin, price, now)
                lowest[item, kind] = row
            about = None, None  # once for each offer is enough
    return list(lowest.values())


def _prices(offer: Offer) -> Iterator[tuple[str, float]]:
    """Nobody is charged the last price of sold-out goods, so it is kept apart."""
    sold_out = offer.in_stock is False
    if offer.price:
        yield "sold_out" if sold_out else ORDINARY, offer.price
    if offer.conditional_price and not sold_out:
        yield offer.price_condition or "conditional", offer.conditional_price
