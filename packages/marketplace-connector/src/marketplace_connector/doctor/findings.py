"""What a check found, and what all the findings add up to."""

from collections.abc import Iterable
from typing import Literal

from mcp_core import Result
from mcp_core.runtime.selfcheck import Step

Area = Literal["installation", "settings", "chrome", "client", "source"]
State = Literal["checking", "ok", "not_set_up", "inconclusive", "broken", "drift"]
Verdict = Literal["healthy", "drift", "inconclusive", "broken"]

# 1 is any command's failure, and 2 a wrong command line.
EXIT_CODES: dict[Verdict, int] = {"healthy": 0, "drift": 3, "inconclusive": 4, "broken": 5}


class Finding(Result):
    area: Area
    name: str
    state: State
    detail: str = ""
    next_step: str | None = None
    steps: list[Step] | None = None  # of a source's self-check


def verdict(findings: Iterable[Finding]) -> Verdict:
    """Drift comes first: it concerns every user, and a local fault must not hide it from a scheduled check."""
    states = {finding.state for finding in findings}
    worst: tuple[Verdict, ...] = ("drift", "broken", "inconclusive")
    return next((state for state in worst if state in states), "healthy")
