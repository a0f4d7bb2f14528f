"""Puts a product's live card and its past together."""

import asyncio
import time
from collections.abc import Iterator
from typing import Any

from compare_connector.history import store
from compare_connector.history.levels import CARD, FEWEST_DAYS, SHORTEST_RECORD, Period, Standing, merged, standing
from compare_connector.history.past import Past, day_of
from compare_connector.history.recorder import Recorder, item_of, region_key
from compare_connector.shops import read_card
from compare_connector.source import settings_of
from mcp_core import Call, Card, Notice, Result, RynokError, Shop, notice
from mcp_core.links import link_in, untracked
from mcp_core.models import Currency, Money, PriceCondition
from mcp_core.notices import Warnings
from mcp_core.runtime.wrapper import SAMPLE_DATA

MOST_POINTS = 80
TIME_FOR_THE_SITE = 10
TIME_TO_SETTLE = 1
TIME_FOR_THE_REST = 3
NO_PRICE = notice("history.no_price", "Today's price is unknown.")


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
    shop = call.runtime.shops.of_product(product, source)
    product = link_in(product, shop.domains)
    past = Past(call, shop, days)
    card, _ = await asyncio.gather(_card(call, shop, product), past.ask_site(product, TIME_FOR_THE_SITE))
    if isinstance(card, Card):  # a short link may have led to another shop
        past.shop = call.runtime.shops[card.source]
    await call.runtime.service(Recorder).settle(TIME_TO_SETTLE)
    about = await (_from_card(past, card) if isinstance(card, Card) else _from_records(past, product, card))
    today, periods = day_of(time.time()), past.periods(about["region"])
    price = card.price if isinstance(card, Card) and card.in_stock is not False else None
    if price and not any((p.origin, p.price, p.last) == (CARD, price, today) for p in periods):
        periods.append(Period(CARD, price, today, today))
    periods = merged(periods)
    judged = standing(periods, price, about.get("old_price"), today)
    lead = card.warnings if isinstance(card, Card) else [NO_PRICE.then(card.cause, card.next_step)]
    return PriceHistory(
        source=past.shop.name,
        **about,
        history=judged,
        items=[_point(period) for period in periods[-MOST_POINTS:]],
        warnings=list(dict.fromkeys([*lead, *_cautions(past, about["region"], judged, len(periods))])),
        sample_data=call.runtime.demo or None,
    )


async def _card(call: Call, shop: Shop, product: str) -> Card | RynokError:
    seconds = max(call.remaining - TIME_FOR_THE_REST, call.remaining / 2)
    try:
        async with call.child().deadline(seconds, shop.title) as inner:
            return await read_card(inner, shop, product, "product")
    except RynokError as error:
        return error


async def _from_card(past: Past, card: Card) -> dict[str, Any]:
    await past.read_records(item_of(card))
    if card.chosen:  # the site's own points are not of one size
        past.site_periods = []
    return card.model_dump(include=PriceHistory.model_fields.keys() - {"source", "warnings"})


async def _from_records(past: Past, product: str, error: RynokError) -> dict[str, Any]:
    """A blocked site or a delisted product still has a past."""
    path, _, query = product.partition("?")
    kept = untracked(query) if past.shop.any_site else ""  # there, the query may be all that names the product
    names = dict.fromkeys([product, f"{path}?{kept}" if kept else path])
    known = await past.look_up(lambda database: store.identify(database, past.shop.name, list(names)))
    if known:
        await past.read_records(known.item)
    if not (past.stretches or past.site_periods):
        raise error
    regions = [row.region for row in sorted(past.stretches, key=lambda row: row.last_seen)]
    region = past.call.city or (regions[-1] if regions else None) or None
    about = {"id": known.item, "title": known.title, "url": known.url, "currency": known.currency} if known else {}
    return about | {"region": region}


def _point(period: Period) -> Point:
    until = period.last.isoformat() if period.last > period.first else None
    return Point(date=period.first.isoformat(), until=until, price=period.price, origin=period.origin)


def _cautions(past: Past, region: str | None, judged: Standing, points: int) -> Iterator[Notice]:
    runtime = past.call.runtime
    if runtime.demo:
        yield SAMPLE_DATA
    elif not settings_of(runtime).history:
        yield notice("history.off", "Rynok's own records are switched off (RYNOK_HISTORY).")
    if judged.verdict == "too_little_data":
        yield notice(
            "history.too_little",
            "Too little data to judge: it takes prices from {days} earlier days, the first at least {age} days ago.",
            days=FEWEST_DAYS,
            age=SHORTEST_RECORD.days,
        )
    if past.site_periods:
        yield notice("history.site_points", "The site's own points are weekly averages, for no stated region.")
    if others := sorted({row.region for row in past.stretches} - {region_key(region)}):
        names = [name or notice("history.no_region", "not stated") for name in others]
        yield notice("history.other_regions", "Records from other regions are left out: {names}.", names=names)
    if points > MOST_POINTS:
        yield notice(
            "history.cut",
            "The latest {most} of {all} points are listed; all were judged.",
            most=MOST_POINTS,
            all=points,
        )
    yield from filter(None, (past.site_problem, past.problem))
