"""Pages of reviews as a tool's result: filtered by stars, and with a word on how much was read."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from mcp_core.arguments import Cursor, Limit, Stars
from mcp_core.models import Review, Reviews
from mcp_core.notices import Notice, notice
from mcp_core.transport.fetch import Fetch
from mcp_core.transport.paging import K, Page, paginate

POOL_PAGE = 50


@dataclass(frozen=True)
class ReviewOptions:
    """The arguments of every list of reviews. The first page's `extra` holds the rating and the counts by stars."""

    limit: Limit = 20
    cursor: Cursor = None
    stars: Stars = None

    async def reviews(self, fetch: Fetch, read: Callable[[K], Awaitable[Page[Review]]], *, first: K) -> Reviews:
        page = await paginate(fetch, read, first=first, limit=self.limit, cursor=self.cursor, keep=self._wants)
        return self._result(page, page.examined, to_the_end=not (self.cursor or page.next or page.cut_short))

    async def from_pool(self, fetch: Fetch, pool: Page[Review]) -> Reviews:
        """For a site that gives all that it will in one answer."""
        wanted = list(filter(self._wants, pool.rows))

        async def read(start: int) -> Page[Review]:
            end = start + POOL_PAGE
            return replace(pool, rows=wanted[start:end], next=end if end < len(wanted) else None)

        page = await paginate(fetch, read, first=0, limit=self.limit, cursor=self.cursor)
        return self._result(page, pool.rows, to_the_end=True)

    def _wants(self, review: Review) -> bool:
        return not self.stars or review.rating in self.stars

    def _result(self, page: Page[Review], read: Sequence[Review], *, to_the_end: bool) -> Reviews:
        all_read = to_the_end and len(read) >= (page.total or 0)
        filtered = self.stars and not all_read and not (read and all(map(self._wants, read)))
        of_variant = [review.this_variant for review in read]
        says_variants = any(each is not None for each in of_variant)
        return Reviews(
            items=[*page.rows],
            total=page.total,
            read=len(read) or None,
            variant_share=_share(of_variant.count(True), len(read)) if says_variants else None,
            next_cursor=page.next,
            warnings=[*page.warnings, *([_read_in_part(len(read), found=bool(page.rows))] if filtered else [])],
            **page.extra,
        )


def _share(part: int, whole: int) -> float:
    """Never rounded to "none" or to "all"."""
    return part / whole if part in (0, whole) else min(max(round(part / whole, 2), 0.01), 0.99)


def _read_in_part(read: int, *, found: bool) -> Notice:
    if found:
        return notice("stars.some", "Reviews read: {read}. The others may have these stars too.", read=read)
    return notice("stars.none", "Reviews read: {read}. None of them has these stars, but the others may.", read=read)
