"""What past runs found. A series is one thing over time, such as a product's price in one region."""

import json
import time
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any, NamedTuple

from mcp_core.parsing import MOSCOW
from report_connector.runs.journal import Run
from report_connector.store import Database


class Reading(NamedTuple):
    at: datetime
    value: Any  # JSON, whose shape is part of the stored format

    @property
    def day(self) -> date:
        return self.at.date()


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, MOSCOW)


def now() -> datetime:
    return moment(time.time())


def series_name(*parts: str | None) -> str:
    return json.dumps(parts, ensure_ascii=False)


def earlier(database: Database, run: Run, times: Mapping[str, datetime]) -> dict[str, list[Reading]]:
    """The other runs' readings of each series, oldest first. While a run was stopped, another may have read later."""
    query = "SELECT at, value FROM readings WHERE owner = ? AND series = ? AND run != ? AND at <= ? ORDER BY at, run"
    rows = ((name, database.execute(query, (run.owner, name, run.id, at.timestamp()))) for name, at in times.items())
    return {name: [Reading(moment(at), json.loads(value)) for at, value in found] for name, found in rows}


def add(database: Database, run: Run, readings: Mapping[str, Reading], days: int) -> None:
    """Of the other runs' readings, the last of each of the newest `days` days stay."""
    thin = """
        DELETE FROM readings WHERE owner = :owner AND series = :series AND run NOT IN (
            SELECT run FROM (
                SELECT run, max(at) AS last FROM readings WHERE owner = :owner AND series = :series AND run != :run
                GROUP BY date(at, 'unixepoch', '+3 hours') ORDER BY last DESC LIMIT :days))"""
    for name, reading in readings.items():
        database.execute(thin, {"owner": run.owner, "series": name, "run": run.id, "days": days})
        row = run.owner, name, run.id, reading.at.timestamp(), json.dumps(reading.value, ensure_ascii=False)
        database.execute("INSERT INTO readings VALUES (?, ?, ?, ?, ?)", row)
