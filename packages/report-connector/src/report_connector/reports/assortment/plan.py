"""Reads a seller's list, and calls a product gone only on evidence."""

import math
from collections import Counter
from statistics import median
from typing import Any

from mcp_core import Notice, Shop, bad_request, counted, notice
from mcp_core.arguments import HIGHEST_PRICE
from mcp_core.notices import phrase
from mcp_core.shop import Assortment
from report_connector.reports.assortment.changes import Change, Good, Kind, changes_between
from report_connector.reports.assortment.sheets import method, sheets
from report_connector.reports.columns import short
from report_connector.reports.leaders import by_reviews, sales_columns
from report_connector.runs.cards import BATCH, look_up
from report_connector.runs.past import Reading, series_name
from report_connector.runs.plan import Findings, Plan
from report_connector.runs.reader import Reader
from report_connector.runs.rows import Row
from report_connector.runs.walks import Walk, read_list

MOST_GOODS = 30_000
LONGEST_LIST = 10_000  # no site is known to page further, so a larger shop is read in ranges of price
MOST_CHECKS = 100  # requests for the cards of goods that a list did not show
MOST_SAID = 4  # of each kind of change


class AssortmentPlan(Plan):
    kind = "assortment"
    shop: str
    seller: str
    city: str | None

    async def study(self, reader: Reader) -> Findings:
        shop = reader.runtime.shops.named(self.shop)
        walk = await self._read(reader, shop)
        first, offers = walk.required(), list[Row](walk.by_id.values())
        # Sites reshuffle a list while it is read. With no count, only a repeated row betrays a skipped one.
        is_whole = walk.ended and len(offers) >= (walk.total or len(walk.rows))
        if not is_whole and not walk.failure:
            reader.warn(_shortfall(walk))

        name = series_name("assortment", shop.name, first.seller_id or self.seller, walk.region)
        last = next(reversed((await reader.earlier({name: walk.at}))[name]), None)
        was_whole = bool(last and last.value["whole"])
        before = {id: Good(*good) for id, good in last.value["goods"].items()} if last else {}
        now = {offer.id: Good.of(offer) for offer in offers}
        missing = [id for id in before if id not in now]
        # A list that changes while it is read can skip a row and show no sign of it.
        is_sure = is_whole and walk.total and not walk.recounted and not reader.staleness
        gone = set(missing if is_sure else await self._gone(reader, shop, missing) if walk.ended else ())
        unseen = {id: before[id] for id in missing if id not in gone}
        if unseen:
            reader.warn(_unseen(len(unseen)))

        absent = {id: Kind.GONE if id in gone else Kind.UNSEEN for id in missing if walk.ended}
        changes = changes_between(before, now, absent, was_whole=was_whole) if last else None
        owner = first.seller or _sole(offers, "seller") or _sole(offers, "brand") or self.seller
        sales = await sales_columns(reader, by_reviews(offers))
        prices = [offer.price for offer in offers if offer.price]
        return Findings(
            title=phrase("The goods of {seller}", seller=owner),
            subject=owner,
            sheets=sheets(offers, changes, sales),
            figures={
                "products": len(offers),
                "site_total": walk.total,
                "median_price": median(prices) if prices else None,
                **_counts(changes),
            },
            highlights=[_tally(owner, len(offers)), *_about(changes, last)],
            method=method(),
            complete=(is_whole or (walk.ended and not walk.total)) and not unseen,
            readings={name: Reading(walk.at, {"whole": is_whole or was_whole, "goods": unseen | now})},
        )

    async def _read(self, reader: Reader, shop: Shop, low: float = 0, high: float = HIGHEST_PRICE) -> Walk[Assortment]:
        """A range of prices that holds too many goods is halved."""
        if shop.assortment is None:
            raise shop.lacks("seller")
        can_split = "price_min" in shop.assortment.inputs.types and high - low > 1
        bounds: dict[str, Any] = {"price_min": low, "price_max": high} if low or high < HIGHEST_PRICE else {}

        def too_long(walk: Walk[Assortment]) -> bool:
            return (walk.total or 0) > (LONGEST_LIST if can_split else MOST_GOODS)

        walk = await read_list(
            reader, shop.assortment, MOST_GOODS, self.city, until=too_long, seller=self.seller, **bounds
        )
        if not bounds and (walk.total or 0) > MOST_GOODS:
            problem = notice(
                "assortment.too_large",
                "The site counts {total} goods here, and a report takes up to {most}.",
                total=walk.total,
                most=MOST_GOODS,
            )
            raise bad_request("seller", problem, notice("assortment.next.niche", "Study it as a niche instead."))
        if too_long(walk) and can_split:
            middle = _middle(walk.rows, low, high)
            reader.expect(shop.assortment, (walk.total or 0) // 2)
            cheaper = await self._read(reader, shop, low, middle)
            reader.expect(shop.assortment, 0)
            dearer = await self._read(reader, shop, middle, high)
            walk.by_id |= cheaper.by_id | dearer.by_id
            walk.recounted = cheaper.recounted or dearer.recounted
            walk.ended, walk.failure = cheaper.ended and dearer.ended, cheaper.failure or dearer.failure
        return walk

    async def _gone(self, reader: Reader, shop: Shop, missing: list[str]) -> list[str]:
        """Those whose cards confirm it."""
        asked = missing[: MOST_CHECKS * (BATCH if shop.cards else 1)] if shop.cards or shop.card else []
        lookups = [lookup async for lookup in look_up(reader, shop, asked, self.city)] if asked else []
        return [each.product for each in lookups if each.absent or (each.card and each.card.in_stock is False)]


def _middle(sample: list[Row], low: float, high: float) -> float:
    prices = [price for row in sample if (price := row.price or row.conditional_price) and low < price < high]
    return median(prices) if prices else round(math.sqrt(max(low, 1) * high), 2)


def _sole(offers: list[Row], field: str) -> str | None:
    values = {getattr(offer, field) for offer in offers}
    return values.pop() if len(values) == 1 else None


def _counts(changes: list[Change] | None) -> dict[str, int]:
    kinds = Counter(change.kind for change in changes or ())
    counts = {
        "new": kinds[Kind.NEW],
        **({"first_seen": kinds[Kind.FIRST_SEEN]} if kinds[Kind.FIRST_SEEN] else {}),
        "gone": kinds[Kind.GONE],
        "repriced": kinds[Kind.REPRICED] + kinds[Kind.REPRICED_WITH_CARD],
    }
    return {} if changes is None else counts


def _shortfall(walk: Walk[Assortment]) -> Notice:
    if walk.total:
        return notice(
            "assortment.fewer",
            "The site counts {total} goods, but its list showed {read}.",
            total=walk.total,
            read=len(walk.by_id),
        )
    if walk.ended:
        return notice("assortment.repeats", "The site repeated some goods across pages, so it may have skipped others.")
    return notice("assortment.cut", "The list was not read to its end.")


def _unseen(count: int) -> Notice:
    return counted(
        "assortment.unseen",
        "{count} product of the last run was not seen, and is not counted as gone.",
        "{count} products of the last run were not seen, and are not counted as gone.",
        count=count,
    )


def _tally(owner: str, count: int) -> Notice:
    said = counted("assortment.tally", "{count} product was read.", "{count} products were read.", count=count)
    return said.about(short(owner))


def _about(changes: list[Change] | None, last: Reading | None) -> list[Notice]:
    if changes is None or last is None:
        return [notice("assortment.first_run", "This is the first run. The next one will show what has changed.")]
    since = notice(
        "assortment.since",
        "Since {day}: {new} new, {gone} gone, {repriced} repriced.",
        day=last.at.strftime("%Y-%m-%d %H:%M"),
        **_counts(changes),
    )
    kinds = Kind.NEW, Kind.GONE, Kind.REPRICED
    samples = ([change for change in changes if change.kind is kind][:MOST_SAID] for kind in kinds)
    if count := _counts(changes).get("first_seen"):
        since = since.then(
            notice("assortment.first_seen", "Seen for the first time, so perhaps new: {number}.", number=count)
        )
    return [since, *(_said(change) for sample in samples for change in sample)]


def _said(change: Change) -> Notice:
    if change.kind is Kind.NEW:
        said = notice("assortment.new", "It is new.")
    elif change.kind is Kind.GONE:
        said = notice("assortment.gone", "It is gone.")
    else:
        said = notice(
            "assortment.repriced", "The price is {now}; last time it was {was}.", now=change.now, was=change.was
        )
    return said.about(f"{short(change.good.title)} ({change.id})")
