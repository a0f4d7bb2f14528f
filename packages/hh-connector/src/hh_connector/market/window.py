"""The span of publication times that one search covers, so that the next can begin where it ends."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from mcp_core import notice
from mcp_core.parsing import MOSCOW

GRAIN = 300  # hh.ru rounds a time to the nearest five minutes
BEFORE_ANY_VACANCY = 946_684_800  # the year 2000
YEAR_3000 = 32_503_680_000


def seconds_of(moment: object) -> int | None:
    """An ISO time or date as Unix seconds. Without an offset it is Moscow's, as hh.ru's own times are."""
    try:
        parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else None
    except ValueError:
        return None
    return int(parsed.replace(tzinfo=parsed.tzinfo or MOSCOW).timestamp()) if parsed else None


def iso_time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, MOSCOW).isoformat()


def api_time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, MOSCOW).strftime("%Y-%m-%dT%H:%M:%S%z")


def _time(typed: str) -> str:
    seconds = seconds_of(typed)
    if seconds is None or not BEFORE_ANY_VACANCY <= seconds < YEAR_3000:
        raise ValueError(notice("hh.bad_time", "Give a date or a time, such as 2026-05-04 or 2026-05-04T09:30+03:00."))
    return iso_time(seconds)


Since = Annotated[
    str | None, Field(description="ISO time, or this search's last next_since", max_length=40), AfterValidator(_time)
]


@dataclass(frozen=True)
class Window:
    """From `start`, if any, up to but not including `end`."""

    start: int | None
    end: int

    def holds(self, published: int | None) -> bool:
        return self.start is None or (published is not None and self.start <= published < self.end)


def date_from(start: int) -> str:
    """Early enough that neither rounding nor an open bound can lose a vacancy. `Window.holds` drops the surplus."""
    return api_time((start - 1) // GRAIN * GRAIN)


def end_after(start: int | None, published: Sequence[int | None], *, has_newest: bool) -> int:
    """Where a window ends, given its first page.

    The newest vacancy is a better mark than our clock, which may be wrong, and which runs ahead of hh.ru's index.
    """
    ends = [seconds + 1 for seconds in published if seconds is not None] + ([] if start is None else [start])
    return max(ends) if ends and has_newest else max([*ends, int(time.time())])
