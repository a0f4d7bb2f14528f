"""How far a run has got, and how long the rest will take at the pace seen so far."""

import math
from collections import Counter, deque
from dataclasses import dataclass, field
from statistics import median_low
from typing import Any

from mcp_core import Notice, Operation, notice
from mcp_core.runtime import Runtime
from report_connector.results import Pending

PAGE = 100  # the most rows that a list gives at once
GUESSED_ROWS = 1000  # still to come in a list of unknown length


@dataclass
class Work:
    """What is still to be asked of one operation, in rows. A card is one row."""

    gap: float
    usual_rows: int  # from one request, until the site has shown how many it gives
    most_rows: int = 0
    in_this_list: int = 0
    later: int = 0
    is_a_guess: bool = False  # the site does not say how long this list is
    seconds: deque[float] = field(default_factory=lambda: deque(maxlen=20))  # of the latest requests

    def list_has(self, read: int, most: int, total: int | None) -> None:
        left = min(most, total or most) - read
        self.is_a_guess = not total and left > GUESSED_ROWS
        self.in_this_list = GUESSED_ROWS if self.is_a_guess else left

    @property
    def requests(self) -> int:
        return math.ceil(max(self.in_this_list + self.later, 0) / (self.most_rows or self.usual_rows))

    @property
    def pace(self) -> float:
        """A median, so that one wait for Chrome to start does not count for every request."""
        return max(self.gap, median_low([self.gap, *self.seconds]))


class Meter:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._work: dict[Operation[Any], Work] = {}
        self.done = 0

    def __getitem__(self, operation: Operation[Any]) -> Work:
        if operation not in self._work:
            gap = self._runtime.settings_of(operation.source).min_gap
            rows = PAGE if "cursor" in operation.inputs.types else 1
            self._work[operation] = Work(operation.source.gap if gap is None else gap, rows)
        return self._work[operation]

    @property
    def pending(self) -> Pending:
        """Shops are read side by side, so the slowest one sets the time."""
        seconds = Counter[str]()
        for operation, work in self._work.items():
            seconds[operation.source.name] += math.ceil(work.requests * work.pace)
        left = sum(work.requests for work in self._work.values())
        total = None if any(work.is_a_guess for work in self._work.values()) else self.done + max(left, 1)
        return Pending(done=self.done, total=total, seconds_left=max([1, *seconds.values()]))


def time_left(pending: Pending) -> Notice:
    if pending.seconds_left < 90:
        left = notice("report.seconds_left", "About {seconds} s left.", seconds=pending.seconds_left)
    else:
        left = notice("report.minutes_left", "About {minutes} min left.", minutes=round(pending.seconds_left / 60))
    return (
        left if pending.total else left.then(notice("report.guess", "That is a guess: the list's length is unknown."))
    )
