"""A report's only way to the shops. It keeps the journal, the count of what was read, and the list of what was not."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from mcp_core import Call, Notice, Operation, RynokError, counted, notice
from mcp_core.links import link_host
from mcp_core.runtime.call import Progress
from report_connector.runs import journal, past
from report_connector.runs.answers import Answer, R, may_pass
from report_connector.runs.meter import Meter, time_left
from report_connector.runs.past import Reading, now
from report_connector.store import Store

FAILURES_IN_A_ROW = 3  # after which a site is left alone for the rest of the run
FRESH_FOR = 3600
TIME_BETWEEN_LOOKS = 0.5  # at the journal, while another process reads


class Reader:
    def __init__(self, call: Call, run: journal.Run, meter: Meter, has_turn: Callable[[], bool]) -> None:
        self.runtime, self.run, self.meter = call.runtime, run, meter
        self.warnings: dict[Notice, None] = {}  # in order, and each once
        self.places: dict[tuple[str, str | None], None] = {}  # the sources that answered, with their regions
        self.gaps: list[tuple[str, RynokError]] = []  # with their sources
        self.answered = 0
        self.first_failure: RynokError | None = None
        self.began = self._opened = now()  # `began` goes back to the oldest answer
        self._call, self._store, self._has_turn = call, call.runtime.service(Store), has_turn
        self._failures: dict[tuple[str, str | None], list[RynokError]] = {}  # in a row, by site

    def expect(self, operation: Operation[Any], rows: int) -> None:
        """For the time left: how many rows or cards are still to come, apart from the list being read."""
        self.meter[operation].later = rows

    def warn(self, *warnings: Notice) -> None:
        self.warnings |= dict.fromkeys(warnings)

    async def ask(
        self, operation: Operation[R], city: str | None = None, *, tolerated: bool = False, **arguments: Any
    ) -> Answer[R]:
        """A failure is an answer too. It counts as a gap in the report, unless it is `tolerated`."""
        title, question = operation.source.title, f"{operation.name} {city} {arguments}"
        call = self._call.child(
            city=city, reword=self._with_progress, live=True, brief=True, most_pages=1, verbatim=True
        )
        call.report(notice("report.reading", "Reading {shop}.", shop=title))
        answer: Answer[R] | None = await self._recall(question)
        if answer is None:
            answer = await self._ask_site(call, operation, arguments)
            await self._store.do(journal.record, self.run, question, answer, self.meter.done + 1)
        self.meter.done += 1
        self.began = min(self.began, answer.at)
        if failure := answer.failure:
            self.first_failure = self.first_failure or failure
            if not tolerated and failure.code not in ("not_found", "bad_request"):
                self.gaps.append((title, failure))
        else:
            self.answered += 1
            self.places[title, getattr(answer.result, "region", None)] = None
            self.warn(*(warning.about(title) for warning in getattr(answer.result, "warnings", ())))
        return answer

    async def earlier(self, times: Mapping[str, datetime]) -> dict[str, list[Reading]]:
        """What other runs found for each series before its time."""
        return await self._store.do(past.earlier, self.run, times)

    @property
    def can_be_filled(self) -> bool:
        return any(may_pass(failure) for _, failure in self.gaps)

    @property
    def staleness(self) -> Notice | None:
        """For a run that was taken up again, took long, or was fetched late."""
        if self.began == self._opened and (now() - self.began).total_seconds() < FRESH_FOR:
            return None
        return notice(
            "report.read_earlier",
            "Not all of this was read just now: the reading began on {day} at {time} Moscow time.",
            day=self.began.date().isoformat(),
            time=self.began.strftime("%H:%M"),
        )

    def about_gaps(self) -> list[Notice]:
        """One sentence for each source and kind of failure."""
        counts = Counter((title, failure.cause.kind) for title, failure in self.gaps)
        firsts = {(title, failure.cause.kind): failure for title, failure in reversed(self.gaps)}
        said = [_unread(count, firsts[title, kind]).about(title) for (title, kind), count in counts.items()]
        again = notice("report.fill_gaps", "Repeat the report within an hour, and only what is missing will be read.")
        return [*said, again] if self.can_be_filled else said

    async def _recall(self, question: str) -> Answer[Any] | None:
        """Of the processes that have one run open, one asks the sites and the others follow its journal."""
        while True:
            has_turn = self._has_turn()
            if (answer := await self._store.do(journal.recall, self.run, question)) or has_turn:
                return answer
            await asyncio.sleep(TIME_BETWEEN_LOOKS)

    async def _ask_site(self, call: Call, operation: Operation[R], arguments: dict[str, Any]) -> Answer[R]:
        site = operation.source.name, link_host(arguments.get("product", ""))  # one source may read many sites
        failures = self._failures.setdefault(site, [])
        if len(failures) >= FAILURES_IN_A_ROW:
            return Answer(now(), failure=failures[0])
        began = time.monotonic()
        try:
            result = await call.invoke(operation, **arguments)
        except RynokError as failure:
            failure.__traceback__ = failure.__context__ = failure.__cause__ = None  # their frames hold pages
            self._failures[site] = [*failures, failure] if may_pass(failure) else []
            return Answer(now(), failure=failure)
        failures.clear()
        self.meter[operation].seconds.append(time.monotonic() - began)
        return Answer(now(), result)

    def _with_progress(self, step: Progress) -> Progress:
        pending = self.meter.pending
        return replace(step, message=step.message.then(time_left(pending)), done=pending.done, total=pending.total)


def _unread(count: int, failure: RynokError) -> Notice:
    said = counted(
        "report.unread",
        "{count} request got no answer, so the report is not complete.",
        "{count} requests got no answer, so the report is not complete.",
        count=count,
    )
    return said.then(failure.cause, failure.next_step)
