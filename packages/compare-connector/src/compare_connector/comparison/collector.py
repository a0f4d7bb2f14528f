"""Asks the shops at once: each one's searches, then the cards and sellers that could win.

This file orders the steps of each visit. `search_steps.py` and `card_steps.py` take them, and write to `state.py`.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from compare_connector.comparison.card_steps import CardSteps, Step
from compare_connector.comparison.collection import Collection, Visit
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.memory import Findings, Memory
from compare_connector.comparison.ranking import Goal
from compare_connector.comparison.search_steps import SearchSteps
from compare_connector.comparison.state import OngoingVisit, State
from compare_connector.comparison.target import target_of
from compare_connector.source import settings_of
from mcp_core import Call, RynokError, Shop
from mcp_core.runtime.errands import Errand, together
from mcp_core.transport.fair_lock import Wait
from mcp_core.transport.fetch import TIME_TO_ANSWER


async def collect(
    call: Call, product: str, shops: Sequence[Shop], filters: Filters, goal: Goal, argument: str = "query"
) -> Collection:
    """A resumable search goes on when time runs out, and the same call takes it up.

    With decisions to apply, it starts from what the same search found a little earlier, if that is still kept.
    """
    memory, bounds = call.runtime.service(Memory), (filters.condition, filters.price_min, filters.price_max)
    search = call.caller.key_id, call.city, product.casefold(), frozenset(shops), bounds, goal.cost
    errands, key = call.runtime.errands, (search, repr(filters), repr(goal)) if goal.resumable else None
    start = memory.recall(search) if goal.decisions else None
    if start is None and not errands.has(call, key):
        start = Findings(await target_of(call, product, shops, filters.condition, argument))

    def begin() -> _Collector:
        assert start
        return _Collector(call, start, shops, filters, goal)

    collection = (await errands.attend(call, key, begin, spare=TIME_TO_ANSWER)).outcome()
    if goal.resumable and not goal.shortlist:
        memory.keep(search, Findings.of(collection))
    return collection


async def collect_further(
    call: Call, start: Findings, shops: Sequence[Shop], filters: Filters, goal: Goal
) -> Collection:
    """Reads what another goal needs, with no new search."""
    begin = partial(_Collector, call, start, shops, filters, goal)
    return (await call.runtime.errands.attend(call, None, begin, spare=TIME_TO_ANSWER)).outcome()


class _Collector(Errand):
    kept_for = 300

    def __init__(self, call: Call, start: Findings, shops: Sequence[Shop], filters: Filters, goal: Goal) -> None:
        super().__init__(call)
        self._start, self._seconds = start, settings_of(call.runtime).source_timeout
        self._state = State(self.call, start, shops, filters, goal)
        self._searches, self._cards = SearchSteps(self._state), CardSteps(self._state)

    async def run(self) -> None:
        if self._state.finds:
            await self._state.judge(self.call)
        matches = {entry.key for entry in self._state.so_far.entries if entry.is_match}
        for visit in self._state.visits:
            if (visit.shop.name, visit.sellers_of) not in matches:  # rejected since, so those sell something else
                visit.sellers_of, visit.leads = None, {}
        await together(map(self._visit, self._state.visits))

    async def wait(self) -> None:
        """Until each shop is done or late. Only the shop's own time counts, and each caller gives it that anew."""

        def give_up(visit: OngoingVisit) -> None:
            visit.late = True
            self._state.announce()

        def only_late_ones_left() -> bool:
            return {visit.late for visit in self._state.visits if self._has_work(visit)} == {True}

        with ExitStack() as countdowns:
            for visit in self._state.visits:
                visit.late = False
                countdowns.enter_context(visit.call.countdown(self._seconds, partial(give_up, visit)))
            self.task.add_done_callback(lambda _: self._state.announce())
            self._state.announce()
            await self._state.until(lambda: self.task.done() or only_late_ones_left())

    def outcome(self) -> Collection:
        """What is known now. A shop that still has work is named as not read in full."""
        visits: list[Visit] = []
        for visit in self._state.visits:
            if self._has_work(visit):
                error = visit.call.late(self._seconds, visit.shop.title, queued=not visit.late)
                visit = replace(visit, cut_short=error.cause) if visit.searched else replace(visit, error=error)
            visits.append(visit)
        goes_on = self._state.goal.resumable and not self.task.done()
        return replace(self._state.so_far, visits=visits, age=self._start.age, goes_on=goes_on)

    async def _visit(self, visit: OngoingVisit) -> None:
        try:
            if not visit.searched:
                await self._searches.run(visit.call.child(most_pages=1), visit)
            visit.searching = False
            if visit.is_whole or (visit.cut_short and self._state.goal.decisions):  # an accepted offer needs its card
                await self._confirm(visit.call.child(brief=True), visit)
        except RynokError as error:
            if visit.searched:
                visit.cut_short = error.cause
            else:
                visit.error = error.with_traceback(None)
        visit.searched, visit.searching, visit.busy, visit.left = True, False, False, True
        self._state.announce()

    async def _confirm(self, call: Call, visit: OngoingVisit) -> None:
        """A shop that is beaten stays until the others are done, since the leader's card may yet undo its lead."""
        while True:
            visit.busy = False
            self._state.announce()
            with call.waiting(Wait.QUEUE):
                await self._state.until(
                    lambda: self._next_step(visit) or not any(map(self._has_work, self._state.visits))
                )
            if (step := self._next_step(visit)) is None:
                return
            visit.busy = True
            self._state.announce()
            await step(call)
            await self._state.judge(call)

    def _next_step(self, visit: OngoingVisit) -> Step | None:
        is_choice = self._state.goal.shortlist is not None
        if step := self._cards.next_shortlisted(visit) if is_choice else self._cards.next_match(visit):
            return step
        if visit.may_correct and self._state.so_far.corrections and not self._state.matches_at(visit.shop):
            return partial(self._searches.run_corrected, visit)
        if visit.may_ask_code and self._state.target.code_for(visit.shop) and not self._state.matches_at(visit.shop):
            return partial(self._searches.run_by_code, visit)
        return None if is_choice else self._cards.next_sellers(visit) or self._cards.next_unsure(visit)

    def _has_work(self, visit: OngoingVisit) -> bool:
        return visit.busy or not (visit.left or self._next_step(visit) is None)
