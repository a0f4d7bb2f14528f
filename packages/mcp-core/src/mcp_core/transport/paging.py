"""A site's pages as `limit` rows and a cursor."""

import itertools
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Generic, Literal, Protocol, Self, TypeVar, get_args, overload

from mcp_core.arguments import City, Cursor, Limit, PriceMax, PriceMin, Sort, require_ordered_range
from mcp_core.errors import bad_request, drift
from mcp_core.inputs import Narrowed
from mcp_core.models import Listing, Offer
from mcp_core.notices import Notice, notice
from mcp_core.transport.cursors import MOST_MARKS, Bookmark, Place, digest_of, mark_of
from mcp_core.transport.fetch import Fetch

MOST_PAGES_AGAIN = 10  # that are read only to find a lost place
TIME_FOR_A_PAGE = 3
NEXT_PAGE_FAILED = notice("next_page_failed", "Could not read the next page.")
PAGES_REPEAT = notice("pages_repeat", "The site began to repeat its pages, so this list may not be whole.")
ENDED_EARLY = notice("ended_early", "The site counted more goods than it sent, so this list may not be whole.")
MAY_REPEAT = notice("rows_may_repeat", "Rynok no longer knows which rows it gave before, so some of them may repeat.")


class Row(Protocol):
    """Told apart by `id`, or by `key` if it has one, as where several sellers offer one product."""

    @property
    def id(self) -> str: ...


R = TypeVar("R", bound=Row)
K = TypeVar("K", int, str)


@dataclass(frozen=True)
class LazyRows(Sequence[R]):
    """For a site whose page is far longer than the usual `limit`: a row is made only when it is looked at."""

    items: Sequence[Any]
    make: Callable[[Any], R]

    def __len__(self) -> int:
        return len(self.items)

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[R]: ...
    def __getitem__(self, index: int | slice) -> R | Sequence[R]:
        return LazyRows(self.items[index], self.make) if isinstance(index, slice) else self.make(self.items[index])


@dataclass(frozen=True)
class Page(Generic[R]):
    rows: Sequence[R]
    next: Any = None  # the token of the following page, only if the site says that there is one
    total: int | None = None
    region: str | None = None
    warnings: Sequence[Notice] = ()
    cut_short: bool = False  # it is the last that can be read, though the site has more rows
    extra: dict[str, Any] = field(default_factory=dict)  # whatever else the first page tells the operation
    examined: Sequence[R] = ()  # set by `paginate`: its rows, and those that it was told not to keep

    @classmethod
    def empty(cls, earlier: int, total: int | None, region: str | None = None) -> Self:
        """After `earlier` rows. A later page is asked for only when promised, so only a lower count explains it."""
        if total <= earlier if total else not earlier:
            return cls([], None, total, region)
        return cls([], None, total or None, region, [ENDED_EARLY], cut_short=True)


@dataclass(frozen=True)
class ListOptions:
    """The arguments of every list of goods. A tool takes them as `Annotated[ListOptions, supporting(...)]`."""

    limit: Limit = 20
    cursor: Cursor = None
    sort: Sort = "popular"
    price_min: PriceMin = None
    price_max: PriceMax = None
    city: City = None

    async def listing(self, fetch: Fetch, read: Callable[[K], Awaitable[Page[Offer]]], *, first: K) -> Listing:
        bounds: dict[str, Any] = {"sort": self.sort, "price_min": self.price_min, "price_max": self.price_max}
        return await listing(fetch, read, first=first, limit=self.limit, cursor=self.cursor, **bounds)


def supporting(*, sorts: Collection[str] = (), price_range: bool = False, city: bool = False) -> Narrowed:
    """What the site can do. The rest is left out of the tool, and keeps its default."""
    orders = tuple(sort for sort in get_args(Sort) if sort in sorts or sort == "popular")
    lacking = [*([] if price_range else ["price_min", "price_max"]), *([] if city else ["city"])]
    return Narrowed({"sort": Literal[orders] if sorts else None} | dict.fromkeys(lacking))


async def paginate(
    fetch: Fetch,
    read: Callable[[K], Awaitable[Page[R]]],
    *,
    first: K,
    limit: int,
    cursor: str | None,
    keep: Callable[[R], bool] = lambda row: True,
) -> Page[R]:
    """Up to `limit` rows, with the cursor in `next`.

    A token comes back from the client inside the cursor, so `read` must check a string token before using it.
    """
    call = fetch.call

    async def load(token: K) -> Page[R]:
        # Reused only to go on from a cursor: a new result made of an old page would outlive the TTL.
        kept: Page[R] | None = fetch.recall((call.identity, token)) if cursor and not call.live else None
        return kept or await read(token)

    walk: _Walk[R] = await _resume(fetch, cursor, load, first) if cursor else _Walk(await load(first), first)
    opening, warnings = walk.page, walk.warnings
    if call.verbatim:
        walk.turn()
        return replace(opening, next=await walk.cursor(fetch))
    for number in itertools.count(1):
        warnings += walk.page.warnings
        examined = len(walk.examined)
        if not walk.take(limit, keep):
            if fetch.recall((call.identity, walk.token)) is not walk.page:
                fetch.keep((call.identity, walk.token), walk.page)
            break
        repeats_itself = number > 1 and walk.page.rows and len(walk.examined) == examined
        if repeats_itself and walk.page.next is not None:
            walk.page = replace(walk.page, next=None, cut_short=True)
            warnings.append(PAGES_REPEAT)
        walk.turn()
        may_go_on = number < call.most_pages and call.remaining > TIME_FOR_A_PAGE
        if walk.token is None or len(walk.rows) == limit or not may_go_on:
            break
        # With no row to show, a failure must not pass for "nothing found".
        loading = load(walk.token)
        following = await (fetch.optional(loading, NEXT_PAGE_FAILED, warnings) if walk.rows else loading)
        if following is None:
            break
        walk.page = following
    return replace(
        opening,
        rows=walk.rows,
        examined=walk.examined,
        next=await walk.cursor(fetch),
        cut_short=walk.token is None and walk.page.cut_short,
        warnings=list(dict.fromkeys(warnings)),
    )


async def listing(
    fetch: Fetch,
    read: Callable[[K], Awaitable[Page[Offer]]],
    *,
    first: K,
    limit: int,
    cursor: str | None,
    sort: str | None = None,
    price_min: float | None = None,
    price_max: float | None = None,
) -> Listing:
    """`paginate` for offers. Sites apply a price range and order loosely, so both are applied again here."""
    require_ordered_range(price_min, price_max)

    def in_range(offer: Offer) -> bool:
        price = offer.shown_price
        return (price_min or 0) <= price <= (price_max or price) if price else False

    async def checked(token: K) -> Page[Offer]:
        page = await read(token)
        require_prices(page.rows)
        rows = list(filter(in_range, page.rows)) if price_min or price_max else page.rows
        return replace(page, rows=_ordered(rows, sort))

    page: Page[Offer] = await paginate(fetch, checked, first=first, limit=limit, cursor=cursor)
    return Listing(
        items=list(_ordered(page.rows, sort)),
        total=page.total,
        next_cursor=page.next,
        cut_short=page.cut_short or None,
        region=page.region,
        warnings=[*page.warnings],
    )


def require_prices(offers: Sequence[Offer]) -> None:
    """Goods on sale with no price at all mean that the price has moved, not that there is none."""
    on_sale = any(offer.in_stock is not False and not offer.unpriced for offer in offers)
    if on_sale and not any(offer.shown_price for offer in offers):
        raise drift(notice("drift.prices", "The site lists goods, but their prices are no longer where they were."))


def _ordered(offers: Sequence[Offer], sort: str | None) -> Sequence[Offer]:
    direction = {"price_asc": 1, "price_desc": -1}.get(sort or "")
    if direction is None:
        return offers
    return sorted(offers, key=lambda offer: direction * offer.shown_price if offer.shown_price else float("inf"))


@dataclass
class _Walk(Generic[R]):
    """How far a call has got in a list."""

    page: Page[R]
    token: Any  # of the page to go on from; None at the end
    depth: int = 0  # pages before that one
    given: list[bytes] = field(default_factory=list)  # the marks of the rows done with, in this call and before
    passed: list[bytes] = field(default_factory=list)  # of those at the top of that page
    rows: list[R] = field(default_factory=list)
    examined: list[R] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)

    def take(self, limit: int, keep: Callable[[R], bool]) -> bool:
        """Goes through the page's new rows until it has `limit`. Gives whether the page is finished."""
        seen = set(self.given)
        for mark, row in _marked(self.page.rows):
            if mark not in seen:
                wanted = keep(row)
                if wanted and len(self.rows) == limit:
                    return False
                seen.add(mark)
                self.given.append(mark)
                self.examined.append(row)
                self.rows += [row] * wanted
            self.passed.append(mark)
        return True

    def turn(self) -> None:
        self.token, self.depth, self.passed = self.page.next, self.depth + 1, []

    async def cursor(self, fetch: Fetch) -> str | None:
        if self.token is None:
            return None
        identity, bookmark = fetch.call.identity, Bookmark(self.token, self.given[-MOST_MARKS:])
        await bookmark.save(fetch.call.runtime.state, identity)
        place = Place(self.depth, len(self.passed), digest_of(self.passed), bookmark.key(identity), self.token)
        return place.cursor(identity)


async def _resume(fetch: Fetch, cursor: str, load: Callable[[K], Awaitable[Page[R]]], first: K) -> _Walk[R]:
    """Without the bookmark, rows are left out only if the page still begins with the very ones that were given."""
    identity = fetch.call.identity
    place = Place.read(cursor, identity, type(first))
    if bookmark := await Bookmark.find(fetch.call.runtime.state, place.bookmark):
        return _Walk(await load(bookmark.token), bookmark.token, place.depth, bookmark.marks)
    token = await _token_at(place.depth, load, first) if place.token is None else place.token
    page = await load(token)
    top = [mark for mark, _ in _marked(page.rows[: place.passed])]
    given = list(dict.fromkeys(top)) if digest_of(top) == place.passed_digest else []
    nothing_lost = Bookmark(token, given).key(identity) == place.bookmark
    return _Walk(page, token, place.depth, given, warnings=[] if nothing_lost else [MAY_REPEAT])


async def _token_at(depth: int, load: Callable[[K], Awaitable[Page[R]]], first: K) -> K:
    token: K | None = first if depth <= MOST_PAGES_AGAIN else None
    for _ in range(depth):
        token = None if token is None else (await load(token)).next
    if token is None:
        raise bad_request("cursor", notice("old_cursor", "It is too old to go on from. Start again without it."))
    return token


def _marked(rows: Sequence[R]) -> Iterator[tuple[bytes, R]]:
    key_of = attrgetter("key" if rows and hasattr(rows[0], "key") else "id")
    return ((mark_of(key_of(row).encode()), row) for row in rows)
