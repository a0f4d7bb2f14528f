"""Puts a product's live card and its past together."""

import asyncio
import time
from collections.abc import Iterator
from typing import Any

from compare_connector.memory import store
from compare_connector.memory.judging import CARD, FEWEST_DAYS, SHORTEST_RECORD, Period, merged, standing
from compare_connector.memory.recall import Recall, day_of
from compare_connector.memory.recorder import Recorder, region_key
from compare_connector.results import Standing
from compare_connector.shops import read_card, shop_of_link
from compare_connector.source import settings_of
from mcp_core import Call, Card, Result, RynokError, Source, bad_request
from mcp_core.models import Currency, Money, PriceCondition
from mcp_core.notices import Warnings
from mcp_core.runtime.wrapper import SAMPLE_DATA

MOST_POINTS = 80
TIME_FOR_THE_SITE = 10
TIME_TO_SETTLE = 1
TIME_FOR_THE_REST = 3


class Point(Result):
    date: str
    until: str | None  # the last day on which the same price was seen
    price: Money
    origin: str


class PriceHistory(Result):
    source: str
    id: str | None = None
    title: str | None = None
    url: str | None = None
    image: str | None = None
    price: Money | None = None
    conditional_price: Money | None = None
    price_condition: PriceCondition | None = None
    old_price: Money | None = None
    currency: Currency = "RUB"
    in_stock: bool | None = None
    region: str | None
    history: Standing
    items: list[Point]
    warnings: Warnings
    sample_data: bool | None


async def history_of(call: Call, product: str, source: str | None, days: int) -> PriceHistory:
    shop = _shop(call, product, source)
    recall = Recall(call, shop.name, days)
    card, _ = await asyncio.gather(_card(call, shop, product), recall.ask_site(product, TIME_FOR_THE_SITE))
    await call.runtime.service(Recorder).settle(TIME_TO_SETTLE)
    about = await (_from_card(recall, card) if isinstance(card, Card) else _from_records(recall, product, card))
    today, periods = day_of(time.time()), recall.periods(about["region"])
    price = card.price if isinstance(card, Card) and card.in_stock is not False else None
    if price and not any((p.origin, p.price, p.last) == (CARD, price, today) for p in periods):
        periods.append(Period(CARD, price, today, today))
    periods = merged(periods)
    judged = standing(periods, price, about.get("old_price"), today)
    lead = card.warnings if isinstance(card, Card) else [f"Today's price is unknown. {card.message} {card.next_step}"]
    return PriceHistory(
        source=shop.name,
        **about,
        history=judged,
        items=[_point(period) for period in periods[-MOST_POINTS:]],
        warnings=list(dict.fromkeys([*lead, *_cautions(recall, about["region"], judged, len(periods))])),
        sample_data=call.runtime.demo or None,
    )


def _shop(call: Call, product: str, name: str | None) -> Source:
    """A bare id is never looked up across marketplaces: the same number is another product on each."""
    shops = call.runtime.shops
    shop = shop_of_link(call.runtime.shops, product, "product") or shops.get((name or "").lower())
    if shop is None and name is None and len(shops) == 1:
        [shop] = shops.values()
    if shop is None:
        raise bad_request("source" if name else "product", f"give a link, or an id with `source`: {', '.join(shops)}")
    return shop


async def _card(call: Call, shop: Source, product: str) -> Card | RynokError:
    seconds = max(call.remaining - TIME_FOR_THE_REST, call.remaining / 2)
    try:
        async with call.child().deadline(seconds, shop.title) as inner:
            return await read_card(inner, shop, product, "product")
    except RynokError as error:
        return error


async def _from_card(recall: Recall, card: Card) -> dict[str, Any]:
    await recall.read_records(card.id)
    return card.model_dump(include=PriceHistory.model_fields.keys() - {"source", "warnings"})


async def _from_records(recall: Recall, product: str, error: RynokError) -> dict[str, Any]:
    """A blocked site or a delisted product still has a past."""
    names = dict.fromkeys([product, product.partition("?")[0]])
    known = await recall.look_up(lambda database: store.identify(database, recall.source, list(names)))
    if known:
        await recall.read_records(known.item)
    if not (recall.stretches or recall.site_periods):
        raise error
    regions = [row.region for row in sorted(recall.stretches, key=lambda row: row.last_seen)]
    region = recall.call.city or (regions[-1] if regions else None) or None
    about = {"id": known.item, "title": known.title, "url": known.url, "currency": known.currency} if known else {}
    return about | {"region": region}


def _point(period: Period) -> Point:
    until = period.last.isoformat() if period.last > period.first else None
    return Point(date=period.first.isoformat(), until=until, price=period.price, origin=period.origin)


def _cautions(recall: Recall, region: str | None, judged: Standing, points: int) -> Iterator[str]:
    runtime = recall.call.runtime
    if runtime.demo:
        yield SAMPLE_DATA
    elif not settings_of(runtime).history:
        yield "Rynok's own records are switched off (RYNOK_HISTORY)."
    if judged.verdict == "too_little_data":
        yield (
            f"Too little data to judge: it takes prices from {FEWEST_DAYS} earlier days, "
            f"the first at least {SHORTEST_RECORD.days} days ago."
        )
    if recall.site_periods:
        yield "The site's own points are weekly averages, for no stated region."
    if others := sorted({row.region for row in recall.stretches} - {region_key(region)}):
        yield f"Records from other regions are left out: {', '.join(name or 'not stated' for name in others)}."
    if points > MOST_POINTS:
        yield f"The latest {MOST_POINTS} of {points} points are listed; the judgement rests on all of them."
    yield from filter(None, (recall.site_problem, recall.problem))
