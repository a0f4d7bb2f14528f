"""What the tools return. The rows stay in the file, so a report's result is always small."""

from typing import Self

from pydantic import Field

from mcp_core import Result, notice
from mcp_core.notices import Warnings

MOST_BYTES = 2900
FEWEST_FINDINGS = 3
MORE_WARNINGS = notice("report.more_warnings", "The file's last sheet has further warnings.")


class Summary(Result):
    read_at: str
    complete: bool
    figures: dict[str, int | float]
    findings: Warnings


class Pending(Result):
    """In requests to the sites. It is an estimate, and has no `total` while a list of unknown length is read."""

    done: int
    total: int | None
    seconds_left: int


class Report(Result):
    file: str | None = None
    other_files: list[str] | None = None  # a CSV holds one sheet, so each further sheet is a file
    summary: Summary | None = None
    pending: Pending | None = None
    warnings: Warnings = Field(default_factory=list)

    def shortened(self) -> Self:
        """Drops the last findings, and then the last warnings, until it fits. The file has them all."""
        short = self.model_copy(deep=True)
        findings = short.summary.findings if short.summary else []
        kept = len(self.warnings)
        while len(short.as_json().encode()) > MOST_BYTES and (findings or kept):
            if len(findings) > FEWEST_FINDINGS or (findings and kept <= 1):
                findings.pop()
            else:
                kept = min(kept - 1, 20)
                short.warnings = [*self.warnings[:kept], MORE_WARNINGS]
        return short


class SavedReport(Result):
    name: str
    kind: str
    last_run: str | None


class SavedReports(Result):
    items: list[SavedReport]
