"""Carries out a plan, from the journal to the file, for as long as that takes."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from mcp_core import Call, Notice, notice
from mcp_core.runtime.errands import Errand
from mcp_core.runtime.wrapper import SAMPLE_DATA
from mcp_core.state.files import Files
from report_connector.results import Report, Summary
from report_connector.runs import journal
from report_connector.runs.about import about_sheet
from report_connector.runs.meter import Meter, time_left
from report_connector.runs.past import moment
from report_connector.runs.plan import Findings, Gauge, Plan
from report_connector.runs.reader import Reader
from report_connector.source import FOLDER
from report_connector.store import Store, owner_of, unusable
from report_connector.workbook.files import write_files

TIME_TO_ANSWER = 2
MOST_HIGHLIGHTS = 15
CALL_AGAIN = notice("report.call_again", "The report is still being read. Repeat the same call to wait for it.")


class Outcome(NamedTuple):
    report: Report
    gauges: Mapping[str, Gauge] = {}
    gaps: Sequence[Notice] = ()


async def carry_out(call: Call, plan: Plan) -> Outcome:
    """The report, or how far it has got when the call's time is up. The work then goes on."""
    name = f"{plan.kind} {plan.model_dump_json()}"
    work = await call.runtime.errands.attend(call, name, partial(_Work, call, plan, name), spare=TIME_TO_ANSWER)
    if not work.task.done():
        pending = work.meter.pending
        return Outcome(Report(pending=pending, warnings=[CALL_AGAIN.then(time_left(pending))]))
    # Only now has someone got it. Until then, a restart must find the run open.
    await work.store.do(journal.end, work.reader.run, with_gaps=work.reader.can_be_filled)
    return work.outcome


class _Work(Errand):
    kept_for = journal.OPEN_FOR
    reader: Reader
    outcome: Outcome

    def __init__(self, call: Call, plan: Plan, name: str) -> None:
        super().__init__(call)
        self.meter, self.store = Meter(call.runtime), call.runtime.service(Store)
        self._plan, self._name = plan, name

    async def run(self) -> None:
        run = await self.store.do(journal.begin, owner_of(self.call), self._name)
        reader = self.reader = Reader(self.call, run, self.meter)
        try:
            findings = await self._plan.study(reader)
            if reader.first_failure and not reader.answered:
                raise reader.first_failure.as_error()
        except Exception:
            await self.store.do(journal.end, run, with_gaps=reader.can_be_filled and bool(reader.answered))
            raise
        self.call.report(notice("report.writing", "Writing the file."), self.meter.done, self.meter.done)
        self.outcome = Outcome(await asyncio.to_thread(self._written, findings), findings.gauges, reader.about_gaps())

    def _written(self, findings: Findings) -> Report:
        runtime, now, warnings = self.call.runtime, moment(time.time()), self._warnings()
        complete, highlights = findings.complete and not self.reader.gaps, findings.highlights[:MOST_HIGHLIGHTS]
        sheets = [*findings.sheets, about_sheet(findings, self.reader, now, highlights, warnings, complete=complete)]
        files = Files(runtime.settings.state_folder, FOLDER, self.call.caller.key_id)
        name = f"{'demo' * runtime.demo} {self._plan.kind} {findings.subject[:40]} {now:%Y-%m-%d %H%M}"
        try:
            first, *others = map(files.address, write_files(files.folder, name, sheets, csv=self._plan.csv))
        except OSError as error:
            raise unusable(FOLDER, error) from None
        summary = Summary(
            read_at=now.isoformat(timespec="minutes"),
            complete=complete,
            figures={name: figure for name, figure in findings.figures.items() if figure is not None},
            findings=list(highlights),
        )
        return Report(file=first, other_files=others or None, summary=summary, warnings=warnings).shortened()

    def _warnings(self) -> list[Notice]:
        others = [warning for warning in self.reader.warnings if warning.kind != SAMPLE_DATA.kind]
        return [*[SAMPLE_DATA] * self.call.runtime.demo, *self.reader.about_gaps(), *others]
