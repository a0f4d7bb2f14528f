"""A report's only way to the shops. It keeps the journal, the count of what was read, and the list of what was not."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Generic, NamedTuple, Self, TypeVar

from mcp_core import Call, Listing, Notice, Operation, Result, Reviews, RynokError, counted, notice
from mcp_core.errors import Code
from mcp_core.links import link_host
from mcp_core.runtime.call import Progress
from report_connector.runs import journal, past
from report_connector.runs.meter import PAGE, Meter, time_left
from report_connector.runs.past import Reading, moment
from report_connector.store import Store

R = TypeVar("R", bound=Result)
L = TypeVar("L", bound=Listing | Reviews)

FAILURES_IN_A_ROW = 3  # after which a site is left alone for the rest of the run
PAGES_WITH_NOTHING_NEW = 5  # after which a list is taken to go round in a circle
STALLED = notice("report.stalled", "The site kept sending the same rows, so the rest of the list was not read.")


class Failure(NamedTuple):
    code: Code
    cause: Notice
    may_pass: bool  # as a refusal may, unlike a wrong link
    details: Mapping[str, Any]

    @classmethod
    def of(cls, error: RynokError) -> Self:
        may_pass = error.retryable or error.code in ("transport_down", "auth_missing")
        return cls(error.code, error.cause, may_pass, vars(error))

    def as_error(self) -> RynokError:
        error = RynokError(self.code, self.cause)
        vars(error).update(self.details)
        return error


@dataclass(frozen=True)
class Answer(Generic[R]):
    at: datetime
    result: R | None = None
    failure: Failure | None = None


@dataclass
class Walk(Generic[L]):
    """As much of a list as was read, in the site's order and with its repeats."""

    at: datetime
    first: L | None = None  # the first page, for what it says of the whole list
    rows: list[Any] = field(default_factory=list)
    by_id: dict[str, Any] = field(default_factory=dict)
    ended: bool = False  # the site said that there is no more
    failure: Failure | None = None  # why the reading broke off

    def required(self) -> L:
        """Its first page, without which there is no report."""
        if self.first is None:
            assert self.failure
            raise self.failure.as_error()
        return self.first

    @property
    def total(self) -> int | None:
        return self.first.total if self.first else None

    @property
    def region(self) -> str | None:
        return self.first.region if isinstance(self.first, Listing) else None


class Reader:
    def __init__(self, call: Call, run: journal.Run, meter: Meter) -> None:
        self.runtime, self.run, self.meter = call.runtime, run, meter
        self.warnings: dict[Notice, None] = {}  # in order, and each once
        self.places: dict[tuple[str, str | None], None] = {}  # the sources that answered, with their regions
        self.gaps: list[tuple[str, Failure]] = []  # with their sources
        self.answered = 0
        self.first_failure: Failure | None = None
        self._call, self._store, self._began = call, call.runtime.service(Store), time.time()
        self._failures: dict[tuple[str, str | None], list[Failure]] = {}  # in a row, by site

    def expect(self, operation: Operation[Any], rows: int) -> None:
        """For the time left: how many rows or cards are still to come, apart from the list being read."""
        self.meter[operation].later = rows

    def warn(self, *warnings: Notice) -> None:
        self.warnings |= dict.fromkeys(warnings)

    async def ask(
        self, operation: Operation[R], city: str | None = None, *, tolerated: bool = False, **arguments: Any
    ) -> Answer[R]:
        """A failure is an answer too. It counts as a gap in the report, unless it is `tolerated`."""
        source, question = operation.source, f"{operation.name} {city} {arguments}"
        answer: Answer[R] | None = await self._store.do(journal.recall, self.run, question)
        if answer is None:
            answer = await self._ask_site(operation, city, arguments)
            if not (answer.failure and answer.failure.may_pass):
                await self._store.do(journal.record, self.run, question, answer)
        elif answer.at.timestamp() < self._began:
            self.warn(_taken_up(self.run))
        self.meter.done += 1
        if failure := answer.failure:
            self.first_failure = self.first_failure or failure
            if not tolerated and failure.code not in ("not_found", "bad_request"):
                self.gaps.append((source.title, failure))
        else:
            self.answered += 1
            self.places[source.title, getattr(answer.result, "region", None)] = None
            self.warn(*(warning.about(source.title) for warning in getattr(answer.result, "warnings", ())))
        return answer

    async def walk(
        self,
        operation: Operation[L],
        most: int,
        city: str | None = None,
        *,
        until: Callable[[Walk[L]], bool] = lambda walk: False,
        **arguments: Any,
    ) -> Walk[L]:
        """Reads a list, a page at a time, to its end, to `most` rows, or `until` it has what is wanted."""
        walk, work, cursor, idle = Walk[L](moment(time.time())), self.meter[operation], None, 0
        work.list_has(0, most, None)
        while True:
            answer = await self.ask(operation, city, tolerated=True, limit=PAGE, cursor=cursor, **arguments)
            if (page := answer.result) is None:
                walk.failure = answer.failure
                break
            if walk.first is None:
                walk.first, walk.at = page, answer.at
            rows, known = page.items[: most - len(walk.rows)], len(walk.by_id)
            walk.rows += rows
            for row in rows:
                walk.by_id.setdefault(row.id, row)
            cursor, idle = page.next_cursor, 0 if len(walk.by_id) > known else idle + 1
            is_cut = isinstance(page, Listing) and page.cut_short
            walk.ended = not cursor and len(rows) == len(page.items) and not is_cut
            if not cursor or len(walk.rows) == most or until(walk):
                break
            if idle == PAGES_WITH_NOTHING_NEW:
                self.warn(STALLED.about(operation.source.title))
                break
            work.most_rows = max(work.most_rows, len(rows))
            work.list_has(len(walk.rows), most, walk.total)
        work.list_has(0, 0, None)
        if walk.failure:
            self.gaps.append((operation.source.title, walk.failure))
        return walk

    async def earlier(self, series: Iterable[str]) -> dict[str, list[Reading]]:
        return await self._store.do(past.earlier, self.run, series)

    async def remember(self, readings: Mapping[str, Reading], *, days: int) -> None:
        await self._store.do(past.add, self.run, readings, days)

    @property
    def can_be_filled(self) -> bool:
        return any(failure.may_pass for _, failure in self.gaps)

    def about_gaps(self) -> list[Notice]:
        """One sentence for each source and kind of failure."""
        counts = Counter((title, failure.cause.kind) for title, failure in self.gaps)
        firsts = {(title, failure.cause.kind): failure for title, failure in reversed(self.gaps)}
        said = [_unread(count, firsts[title, kind]).about(title) for (title, kind), count in counts.items()]
        again = notice("report.fill_gaps", "Repeat the report within an hour, and only what is missing will be read.")
        return [*said, again] if self.can_be_filled else said

    async def _ask_site(self, operation: Operation[R], city: str | None, arguments: dict[str, Any]) -> Answer[R]:
        site = operation.source.name, link_host(arguments.get("product", ""))  # one source may read many sites
        failures = self._failures.setdefault(site, [])
        if len(failures) >= FAILURES_IN_A_ROW:
            return Answer(moment(time.time()), failure=failures[0])
        options = {"live": True, "brief": True, "most_pages": 1, "verbatim": True}
        call = self._call.child(city=city, reword=self._with_progress, **options)
        call.report(notice("report.reading", "Reading {shop}.", shop=operation.source.title))
        began = time.monotonic()
        try:
            result = await call.invoke(operation, **arguments)
        except RynokError as error:
            failure = Failure.of(error)
            self._failures[site] = [*failures, failure] if failure.may_pass else []
            return Answer(moment(time.time()), failure=failure)
        failures.clear()
        self.meter[operation].seconds.append(time.monotonic() - began)
        return Answer(moment(time.time()), result)

    def _with_progress(self, step: Progress) -> Progress:
        pending = self.meter.pending
        return replace(step, message=step.message.then(time_left(pending)), done=pending.done, total=pending.total)


def _unread(count: int, failure: Failure) -> Notice:
    said = counted(
        "report.unread",
        "{count} request got no answer, so the report is not complete.",
        "{count} requests got no answer, so the report is not complete.",
        count=count,
    )
    return said.then(failure.cause, failure.details.get("next_step"))


def _taken_up(run: journal.Run) -> Notice:
    return notice(
        "report.taken_up",
        "This continues the run begun at {time} Moscow time, so part of it was read earlier.",
        time=moment(run.began).strftime("%H:%M"),
    )
