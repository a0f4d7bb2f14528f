"""Carries out a plan, from the journal to the file, for as long as that takes."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from mcp_core import Call, Notice, notice
from mcp_core.runtime.errands import Errand
from mcp_core.runtime.wrapper import SAMPLE_DATA
from mcp_core.state.files import Files
from report_connector.results import Report, Summary
from report_connector.runs import journal, past
from report_connector.runs.about import about_sheet
from report_connector.runs.meter import Meter, time_left
from report_connector.runs.plan import Findings, Gauge, Plan
from report_connector.runs.reader import Reader
from report_connector.source import FOLDER
from report_connector.store import Store, owner_of, unusable
from report_connector.workbook.files import write_files

TIME_TO_ANSWER = 2
MOST_HIGHLIGHTS = 15
LONGEST_SUBJECT = 48  # bytes of a file's name
CALL_AGAIN = notice("report.call_again", "The report is still being read. Repeat the same call to wait for it.")

NeedsFile = Callable[[Mapping[str, Gauge]], bool]


class Outcome(NamedTuple):
    report: Report
    gauges: Mapping[str, Gauge] = {}
    gaps: Sequence[Notice] = ()


async def carry_out(call: Call, plan: Plan, needs_file: NeedsFile = lambda _: True) -> Outcome:
    """The report, or how far it has got when the call's time is up. The work then goes on."""
    name = f"{plan.kind} {plan.model_dump_json()}"
    make = partial(_Work, call, plan, name, needs_file)
    work = await call.runtime.errands.attend(call, name, make, spare=TIME_TO_ANSWER)
    if not work.task.done():
        pending = work.meter.pending
        return Outcome(Report(pending=pending, warnings=[CALL_AGAIN.then(time_left(pending))]))
    if time.time() - work.ended > journal.TO_FETCH:
        return await carry_out(call, plan, needs_file)
    if not work.reader.can_be_filled:  # only now has someone got it, so until now a restart had to find it open
        await work.store.do(journal.keep_open, work.reader.run, 0)
    return Outcome(work.report.model_copy(update={"warnings": work.warnings()}), work.gauges, work.reader.about_gaps())


class _Work(Errand):
    kept_for = journal.LONG_PAUSE
    reader: Reader
    gauges: Mapping[str, Gauge]
    ended: float

    def __init__(self, call: Call, plan: Plan, name: str, needs_file: NeedsFile) -> None:
        super().__init__(call)
        self.meter, self.store, self.report = Meter(call.runtime), call.runtime.service(Store), Report()
        self._plan, self._name, self._needs_file = plan, name, needs_file

    async def run(self) -> None:
        run = await self.store.do(journal.begin, owner_of(self.call), self._name)
        findings = await self._study(run)
        if self._needs_file(findings.gauges):
            self.call.report(notice("report.writing", "Writing the file."), self.meter.done, self.meter.done)
            self.report = await asyncio.to_thread(self._written, findings)
            # Only what is in a file is a past run, or a change would be lost with a file that was never written.
            await self.store.do(past.add, run, findings.readings, self._plan.days_kept)
        open_for = journal.TO_FILL_GAPS if self.reader.can_be_filled else journal.TO_FETCH
        await self.store.do(journal.keep_open, run, open_for)
        self.gauges, self.ended = findings.gauges, time.time()

    def warnings(self) -> list[Notice]:
        reader = self.reader
        first = SAMPLE_DATA if self.call.runtime.demo else None, reader.staleness
        others = (warning for warning in reader.warnings if warning.kind != SAMPLE_DATA.kind)
        return [*filter(None, first), *reader.about_gaps(), *others]

    async def _study(self, run: journal.Run) -> Findings:
        with self.store.turn(run.plan) as has_turn:
            reader = self.reader = Reader(self.call, run, self.meter, has_turn)
            try:
                findings = await self._plan.study(reader)
                if reader.first_failure and not reader.answered:
                    raise reader.first_failure
            except Exception:
                await self.store.do(journal.keep_open, run, journal.TO_FILL_GAPS if reader.can_be_filled else 0)
                raise
        return findings

    def _written(self, findings: Findings) -> Report:
        runtime, reader = self.call.runtime, self.reader
        complete, highlights = findings.complete and not reader.gaps, findings.highlights[:MOST_HIGHLIGHTS]
        sheets = [*findings.sheets, about_sheet(findings, reader, highlights, self.warnings(), complete=complete)]
        files = Files(runtime.settings.state_folder, FOLDER, self.call.caller.key_id)
        subject = findings.subject.encode()[:LONGEST_SUBJECT].decode(errors="ignore")
        name = f"{'demo' * runtime.demo} {self._plan.kind} {subject} {past.now():%Y-%m-%d %H%M}"
        try:
            first, *others = map(files.address, write_files(files.folder, name, sheets, csv=self._plan.csv))
        except OSError as error:
            raise unusable(FOLDER, error) from None
        summary = Summary(
            read_at=reader.began.isoformat(timespec="minutes"),
            complete=complete,
            figures={name: figure for name, figure in findings.figures.items() if figure is not None},
            findings=list(highlights),
        )
        return Report(file=first, other_files=others or None, summary=summary)
