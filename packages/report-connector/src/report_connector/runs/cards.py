"""Many products' cards, in as few requests as their shop allows."""

from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from typing import NamedTuple

from mcp_core import Card, Notice, RynokError, Shop, notice
from mcp_core.errors import BadArgument
from report_connector.runs.reader import Reader

BATCH = 100


class Lookup(NamedTuple):
    product: str
    at: datetime
    card: Card | None = None
    problem: Notice | None = None
    absent: bool = False  # the shop said that it has no such product, which is not the same as no answer


async def look_up(reader: Reader, shop: Shop, products: Sequence[str], city: str | None) -> AsyncIterator[Lookup]:
    """In the order given."""
    operation, size = (shop.cards, BATCH) if shop.cards else (shop.card, 1)
    if operation is None:
        raise shop.lacks("products")
    starts = range(0, len(products), size)
    for done, start in enumerate(starts):
        reader.expect(operation, len(starts) - done)
        for lookup in await _read(reader, shop, products[start : start + size], city):
            yield lookup
    reader.expect(operation, 0)


async def _read(reader: Reader, shop: Shop, products: Sequence[str], city: str | None) -> list[Lookup]:
    if not shop.cards:
        assert shop.card
        one = await reader.ask(shop.card, city, product=products[0])
        return [_failed(products[0], one.at, one.failure) if one.failure else Lookup(products[0], one.at, one.result)]
    answer = await reader.ask(shop.cards, city, products=list(products))
    if answer.result:
        gone = notice("report.no_card", "{shop} does not know this product, or has delisted it.", shop=shop.title)
        cards = zip(products, answer.result.each, strict=True)
        return [Lookup(product, answer.at, card, None if card else gone, not card) for product, card in cards]
    assert answer.failure
    if answer.failure.code == "bad_request" and (half := len(products) // 2):  # one bad link must not cost the rest
        return await _read(reader, shop, products[:half], city) + await _read(reader, shop, products[half:], city)
    return [_failed(product, answer.at, answer.failure) for product in products]


def _failed(product: str, at: datetime, failure: RynokError) -> Lookup:
    problem = failure.problem if isinstance(failure, BadArgument) else failure.cause  # no name of another's argument
    return Lookup(product, at, problem=problem, absent=failure.code == "not_found")
