"""Sends the searches of a visit. `searches.py` has what each one asks for."""

from typing import Any

from compare_connector.comparison.searches import (
    MOST_ROWS,
    corrected,
    first_search,
    second_search,
    takes_range,
    usual_price,
)
from compare_connector.comparison.state import OngoingVisit, State, unless_refusal
from mcp_core import Call, Listing, RynokError, notice
from mcp_core.transport.fair_lock import Wait

NOTHING_RELATED = notice("nothing_related", "Its first page had nothing like the product, so no more was read.")


class SearchSteps:
    def __init__(self, state: State) -> None:
        self._state = state

    async def run(self, call: Call, visit: OngoingVisit) -> None:
        """The second page is read only if no search in order of price has got as far as the product."""
        popular = first_search(visit.shop, self._state.filters)
        first = await self._search(call, visit, popular)
        if not first.next_cursor:
            return
        judged = [entry.judgement for entry in self._state.entries_of(first)]
        if judged and all(each.verdict == "other" and not each.question for each in judged):
            visit.note(NOTHING_RELATED)
            return
        try:
            options = await self._second_search(visit)
            is_sorted = options is not None and "sort" in options
            if options and is_sorted:
                cheapest = await self._search(call, visit, options)
                if not cheapest.next_cursor or any(entry.in_running for entry in self._state.entries_of(cheapest)):
                    return
            can_page = visit.shop.search and "cursor" in visit.shop.search.inputs.types
            if can_page and len(first.items) < MOST_ROWS:
                second = await self._search(call, visit, popular | {"cursor": first.next_cursor})
                options = await self._second_search(visit) if second.next_cursor else None
            if options and not is_sorted:
                await self._search(call, visit, options)
        except RynokError as error:
            unread = notice("no_second_search", "Only the most popular rows were read.")
            visit.note(unread.then(unless_refusal(error).cause))
            visit.missed_page = True

    async def run_corrected(self, visit: OngoingVisit, call: Call) -> None:
        """Not every site corrects a typo, and one that does not finds nothing."""
        visit.may_correct = False
        query = corrected(self._state.target.query, self._state.so_far.corrections)
        if query != self._state.target.query:
            visit.warnings = [warning for warning in visit.warnings if warning != NOTHING_RELATED]
            await self._search_again(call, visit, query)

    async def run_by_code(self, visit: OngoingVisit, call: Call) -> None:
        """Another shop's title may find nothing where its barcode or part number does."""
        visit.may_ask_code = False
        await self._search_again(call, visit, self._state.target.code_for(visit.shop))

    async def _search_again(self, call: Call, visit: OngoingVisit, query: str | None) -> None:
        options = first_search(visit.shop, self._state.filters) | {"query": query}
        await self._search(call.child(brief=False, most_pages=1), visit, options)

    async def _search(self, call: Call, visit: OngoingVisit, options: dict[str, Any]) -> Listing:
        if (search := visit.shop.search) is None:
            raise visit.shop.lacks("sources")
        taken = {name: value for name, value in options.items() if name in search.inputs.types}
        found = await call.invoke(search, **{"query": self._state.target.query} | taken)
        self._state.add_rows(visit, found, found.items)
        await self._state.judge(call)
        visit.region, visit.searched = visit.region or found.region, True
        self._state.announce()
        return found

    async def _second_search(self, visit: OngoingVisit) -> dict[str, Any] | None:
        if not takes_range(visit.shop):
            return None
        with visit.call.waiting(Wait.QUEUE):  # another shop may know the usual price
            await self._state.until(
                lambda: usual_price(self._state.so_far.entries, "match") or self._state.all_searched()
            )
        return second_search(visit.shop, self._state.filters, self._state.so_far.entries, self._state.goal)
