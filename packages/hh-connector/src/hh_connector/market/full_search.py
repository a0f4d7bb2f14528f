"""Every result of a search. hh.ru shows 2,000 at most, so a larger search is cut into spans of time."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from hh_connector.market.search import VACANCY_DEPTH
from hh_connector.market.vacancies import Posting
from hh_connector.market.window import BEFORE_ANY_VACANCY, GRAIN, api_time
from mcp_core import Page

DAY = 86_400
RECENT = 16 * DAY  # about half of a vacancy's life

Read = Callable[[Mapping[str, Any], int], Awaitable[Page[Posting]]]


class _Span(NamedTuple):
    start: int
    end: int

    @property
    def parameters(self) -> dict[str, str | None]:
        return {"date_from": api_time(self.start), "date_to": api_time(self.end), "period": None}


class FullSearch:
    def __init__(self, read: Read, parameters: Mapping[str, Any]) -> None:
        self.total = 0  # as hh.ru counted at the start
        self.unreachable = 0  # in spans that could not be cut any finer
        self._read = read
        self._parameters = {**parameters, "order_by": "publication_time"}
        self._now = int(time.time()) // GRAIN * GRAIN

    async def postings(self) -> AsyncIterator[Posting]:
        """Newest first. Spans share their ends, and pages shift as vacancies come, so repeats are dropped."""
        first = await self._read(self._parameters, 0)
        self.total = first.total or 0
        days = self._parameters.get("period")
        whole = _Span(self._now - days * DAY if days else BEFORE_ANY_VACANCY, self._now + DAY)
        pending, seen = [(whole, self._parameters, first)], set[str]()
        while pending:
            span, parameters, page = pending.pop()
            if halves := await self._halves(span, page.total or 0):
                pending += halves
                continue
            self.unreachable += max(0, (page.total or 0) - VACANCY_DEPTH)
            async for posting in self._pages(parameters, page):
                if posting.id not in seen:
                    seen.add(posting.id)
                    yield posting

    async def _halves(self, span: _Span, found: int) -> list[tuple[_Span, dict[str, Any], Page[Posting]]]:
        """The older and the newer part, each with its first page; nothing if cutting is needless or useless."""
        if found <= VACANCY_DEPTH or span.end - span.start <= GRAIN:
            return []
        # Nearly all vacancies are recent, so a long span is cut near its end.
        middle = max((span.start + span.end) // 2, span.end - max(RECENT, self._now - span.end)) // GRAIN * GRAIN
        halves = []
        for half in (_Span(span.start, middle), _Span(middle, span.end)):
            parameters = self._parameters | half.parameters
            halves.append((half, parameters, await self._read(parameters, 0)))
        return [] if all((page.total or 0) >= found for *_, page in halves) else halves

    async def _pages(self, parameters: Mapping[str, Any], page: Page[Posting]) -> AsyncIterator[Posting]:
        while True:
            for posting in page.rows:
                yield posting
            if page.next is None:
                return
            page = await self._read(parameters, page.next)
