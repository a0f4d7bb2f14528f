"""What a check found, and what all the findings add up to."""

from collections.abc import Iterable
from typing import Literal

from mcp_core import Notice, Result
from mcp_core.runtime.selfcheck import Step

Area = Literal["installation", "settings", "chrome", "schedule", "client", "source"]
State = Literal["checking", "ok", "not_set_up", "inconclusive", "broken", "drift", "bug"]
Verdict = Literal["healthy", "drift", "bug", "inconclusive", "broken"]

# 1 is any command's failure, and 2 a wrong command line.
EXIT_CODES: dict[Verdict, int] = {"healthy": 0, "drift": 3, "bug": 3, "inconclusive": 4, "broken": 5}


class Finding(Result):
    area: Area
    name: str
    state: State
    detail: Notice | None = None
    next_step: Notice | None = None
    steps: list[Step] | None = None  # of a source's self-check

    @property
    def remarks(self) -> list[str]:
        """What the source's parsers said about themselves."""
        return list(dict.fromkeys(remark for step in self.steps or () for remark in step.remarks or ()))


def verdict(findings: Iterable[Finding]) -> Verdict:
    """Drift and bugs come first: they concern every user, and a local fault must not hide them from a check."""
    states = {finding.state for finding in findings}
    worst: tuple[Verdict, ...] = ("drift", "bug", "broken", "inconclusive")
    return next((state for state in worst if state in states), "healthy")
