"""A site's pages as `limit` rows and a cursor.

A cursor names the page to read and carries short marks of the rows already given. A position in the page
would skip and repeat rows whenever the site reshuffles it between two calls.
"""

import base64
import itertools
import json
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from operator import attrgetter
from typing import Any, Generic, Literal, Protocol, TypeVar, get_args, overload

from mcp_core.arguments import City, Cursor, Limit, PriceMax, PriceMin, Sort, require_ordered_range
from mcp_core.errors import bad_request, drift
from mcp_core.inputs import Narrowed
from mcp_core.models import Listing, Offer, Review, Reviews
from mcp_core.notices import Notice, notice
from mcp_core.transport.fetch import Fetch

MOST_MARKS = 220  # two of any site's pages: the one being read, and the one before, which it may overlap
MARK = 4
TIME_FOR_A_PAGE = 3
NEXT_PAGE_FAILED = notice("next_page_failed", "Could not read the next page.")
PAGES_REPEAT = notice("pages_repeat", "The site began to repeat its pages, so this list may not be whole.")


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
    fetch: Fetch, read: Callable[[K], Awaitable[Page[R]]], *, first: K, limit: int, cursor: str | None
) -> Page[R]:
    """Up to `limit` rows, with the cursor in `next`.

    A token comes back from the client inside the cursor, so `read` must check a string token before using it.
    """
    identity = fetch.call.identity

    async def load(token: K) -> Page[R]:
        # Reused only to go on from a cursor: a new result made of an old page would outlive the TTL.
        kept: Page[R] | None = fetch.recall((identity, token)) if cursor and not fetch.call.live else None
        return kept or await read(token)

    token: K | None
    token, given = _decode(cursor, identity, first)
    opening: Page[R] = await load(token)
    if fetch.call.verbatim:
        return replace(opening, next=None if opening.next is None else _encode(opening.next, [], identity))
    page: Page[R] = opening
    rows: list[R] = []
    warnings: list[Notice] = []
    for number in itertools.count(1):
        warnings += page.warnings
        room = limit - len(rows)
        unseen = _unseen(page.rows, given, most=room + 1)
        rows += list(unseen.values())[:room]
        given += list(unseen)[:room]
        if len(unseen) > room:
            if fetch.recall((identity, token)) is not page:
                fetch.keep((identity, token), page)
            break
        repeats_itself: bool = number > 1 and bool(page.rows) and not unseen
        if repeats_itself and page.next is not None:
            page = replace(page, next=None, cut_short=True)
            warnings.append(PAGES_REPEAT)
        token = page.next
        may_go_on = number < fetch.call.most_pages and fetch.call.remaining > TIME_FOR_A_PAGE
        if token is None or len(rows) == limit or not may_go_on:
            break
        # With no row to show, a failure must not pass for "nothing found".
        following = await fetch.optional(load(token), NEXT_PAGE_FAILED, warnings) if rows else await load(token)
        if following is None:
            break
        page = following
    onward = None if token is None else _encode(token, given[-MOST_MARKS:], identity)
    cut_short = token is None and page.cut_short
    return replace(opening, rows=rows, next=onward, cut_short=cut_short, warnings=list(dict.fromkeys(warnings)))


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


async def review_list(
    fetch: Fetch, read: Callable[[K], Awaitable[Page[Review]]], *, first: K, limit: int, cursor: str | None
) -> Reviews:
    """`paginate` for reviews. The first page's `extra` holds the rating and the stars."""
    page: Page[Review] = await paginate(fetch, read, first=first, limit=limit, cursor=cursor)
    return Reviews(items=[*page.rows], total=page.total, next_cursor=page.next, warnings=[*page.warnings], **page.extra)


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


def _unseen(rows: Sequence[R], given: list[bytes], most: int) -> dict[bytes, R]:
    seen, unseen = set(given), dict[bytes, R]()
    key_of = attrgetter("key" if rows and hasattr(rows[0], "key") else "id")
    for row in rows:
        if (mark := _mark(key_of(row).encode())) not in seen:
            unseen.setdefault(mark, row)
        if len(unseen) == most:
            break
    return unseen


def _mark(data: bytes) -> bytes:
    return blake2b(data, digest_size=MARK).digest()


def _encode(token: int | str, given: list[bytes], identity: str) -> str:
    body = json.dumps(token).encode() + b"\n" + b"".join(given)
    return base64.urlsafe_b64encode(_mark(identity.encode() + body) + body).decode().rstrip("=")


def _decode(cursor: str | None, identity: str, first: int | str) -> tuple[Any, list[bytes]]:
    if not cursor:
        return first, []
    try:
        data = base64.urlsafe_b64decode(cursor + "==")
        check, body = data[:MARK], data[MARK:]
        head, _, marks = body.partition(b"\n")
        if check == _mark(identity.encode() + body) and type(token := json.loads(head)) is type(first):
            return token, [marks[start : start + MARK] for start in range(0, len(marks), MARK)]
    except ValueError:
        pass
    problem = notice("bad_cursor", "It is damaged, or it came from a call with other arguments.")
    raise bad_request("cursor", problem, notice("next.cursor", "Repeat the earlier arguments, or omit the cursor."))
