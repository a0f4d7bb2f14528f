"""Reads each product's card and, where it has a recommended price, its other sellers."""

from functools import partial

from pydantic import BaseModel

from mcp_core import Notice, Offer, Shop, counted, notice
from mcp_core.models import Money
from mcp_core.notices import phrase, quoted
from mcp_core.runtime.errands import together
from report_connector.reports.columns import age_of, short
from report_connector.reports.prices.lines import Line, Seller
from report_connector.reports.prices.sheets import DAYS, method, sheets
from report_connector.runs.cards import look_up
from report_connector.runs.past import Reading, series_name
from report_connector.runs.plan import Findings, Gauge, Plan
from report_connector.runs.reader import Reader

MOST_SAID = 10
SMALLEST_STEP = 0.02  # of the recommended price, that a seller who is already under it must drop for another alert
SELLERS_UNREAD = notice("prices.sellers_unread", "Its other sellers were not all read.")
UNCONFIRMED = notice("prices.unconfirmed", "This seller may be under the recommended price, but its page was not read.")
NOT_ROUBLES = notice(
    "prices.not_roubles", "Its price is not in roubles, so it was not set against the recommended one."
)
MAY_DIFFER = notice("prices.may_differ", "Check that it is the same product.")


class Item(BaseModel, frozen=True):
    shop: str
    product: str
    recommended: Money | None = None


class PricesPlan(Plan):
    kind = "prices"
    days_kept = DAYS
    items: list[Item]
    city: str | None

    @property
    def has_alerts(self) -> bool:
        return any(item.recommended for item in self.items)

    async def study(self, reader: Reader) -> Findings:
        lines: list[Line] = []
        shops = [reader.runtime.shops.named(name) for name in dict.fromkeys(item.shop for item in self.items)]
        await together(self._read_shop(reader, shop, lines) for shop in shops)
        lines.sort(key=lambda line: line.number)
        tracked = [(line.series, line) for line in lines if line.series]
        past = await reader.earlier({series: line.lookup.at for series, line in tracked})
        for series, line in tracked:
            line.past = past[series]

        sellers = [seller for line in lines if line.recommended for seller in line.sellers]
        under = sorted((seller for seller in sellers if seller.shortfall), key=_weight)
        changed = sorted((line for line in lines if line.change), key=lambda ln: -abs(ln.change or 0) / (ln.price or 1))
        priced = [line for line in lines if line.price]
        unread = sum(not line.lookup.card and not line.lookup.absent for line in lines)
        if unread:
            reader.warn(
                notice("prices.unread", "Products not read: {number}. Each one's note says why.", number=unread)
            )
        return Findings(
            title=phrase("Prices"),
            sheets=sheets(lines, under),
            figures={
                "products": len(lines),
                "priced": len(priced),
                "sold_out": sum(bool(line.lookup.card and line.lookup.card.in_stock is False) for line in lines),
                "not_found": sum(line.lookup.absent for line in lines),
                "not_read": unread,
                "changed": len(changed),
                "under_recommended": len(under) if sellers else None,
            },
            highlights=[
                _tally(len(priced), len(lines)),
                *map(_undercut, under[:MOST_SAID]),
                *map(_price_of, [*changed, *(line for line in priced if not line.change)][:MOST_SAID]),
            ],
            method=method(),
            complete=not unread and all(seller.price or not seller.offer.shown_price for seller in sellers),
            gauges=dict(_gauge(seller) for seller in sorted(sellers, key=_weight) if seller.price),
            readings={series: Reading(line.lookup.at, line.price) for series, line in tracked},
        )

    async def _read_shop(self, reader: Reader, shop: Shop, lines: list[Line]) -> None:
        items = [(number, item) for number, item in enumerate(self.items, 1) if item.shop == shop.name]
        waiting, to_ask = iter(items), sum(bool(item.recommended) for _, item in items)
        if shop.offers:
            reader.expect(shop.offers, to_ask)
        async for lookup in look_up(reader, shop, [item.product for _, item in items], self.city):
            number, item = next(waiting)
            lines.append(line := Line(number, shop, item.recommended, lookup, shop.title))
            if card := lookup.card:
                line.shop = reader.runtime.shops.get(card.source, shop)  # a short link may lead to another one
                line.where = reader.runtime.shops.title_of(card)
                line.notes += card.warnings
                if line.recommended and card.currency != "RUB":
                    line.recommended = None
                    line.notes.append(NOT_ROUBLES)
                    reader.warn(NOT_ROUBLES.about(_subject(card)))
                if line.recommended and line.shop.offers:
                    await self._read_sellers(reader, line, card)
            if shop.offers and item.recommended:
                reader.expect(shop.offers, to_ask := to_ask - 1)

    async def _read_sellers(self, reader: Reader, line: Line, card: Offer) -> None:
        assert line.shop.offers
        answer = await reader.ask(line.shop.offers, self.city, product=card.link_or_id)
        if answer.failure and answer.failure.code != "not_found":
            line.notes.append(SELLERS_UNREAD.then(answer.failure.cause))
            return
        line.notes += answer.result.warnings if answer.result else ()
        for offer in answer.result.items if answer.result else ():
            is_own = offer.id == card.id or (offer.seller and (offer.seller, offer.price) == (card.seller, card.price))
            if not is_own and (seller := await self._priced(reader, line, offer)):
                line.others.append(seller)
        line.all_sellers_read = all(seller.price or not seller.offer.shown_price for seller in line.others)

    async def _priced(self, reader: Reader, line: Line, offer: Offer) -> Seller | None:
        """A card-holder's price under the recommended one proves nothing, so that seller's card is read."""
        if not offer.price and offer.conditional_price and line.shop.card:
            if offer.conditional_price >= (line.recommended or 0):
                return Seller(line, offer, offer.conditional_price)  # the ordinary price can only be higher
            answer = await reader.ask(line.shop.card, self.city, product=offer.link_or_id)
            if answer.failure:
                line.notes.append(UNCONFIRMED.then(answer.failure.cause).about(offer.link_or_id))
                reader.warn(line.notes[-1])
            offer = answer.result or offer
        return None if offer.in_stock is False else Seller(line, offer, offer.price)


def _weight(seller: Seller) -> tuple[bool, float]:
    return not seller.is_same_product, -seller.shortfall / (seller.line.recommended or 1)


def _gauge(seller: Seller) -> tuple[str, Gauge]:
    name = series_name(seller.line.series, seller.offer.id, seller.offer.seller)
    return name, Gauge(seller.shortfall, 0, partial(_alert, seller))


def _tally(priced: int, count: int) -> Notice:
    return counted(
        "prices.tally",
        "Prices were read for {priced} of {count} product.",
        "Prices were read for {priced} of {count} products.",
        count=count,
        priced=priced,
    )


def _undercut(seller: Seller) -> Notice:
    said = notice(
        "prices.under",
        "{seller} asks {price}, under the recommended {recommended}.",
        seller=short(seller.offer.seller) or notice("prices.some_seller", "A seller on {shop}", shop=seller.line.where),
        price=seller.price,
        recommended=seller.line.recommended,
    )
    doubt = None if seller.is_same_product else MAY_DIFFER
    return said.then(age_of(seller.line.lookup.at), doubt).about(_subject(seller.offer))


def _alert(seller: Seller, level: float) -> Notice | None:
    step = SMALLEST_STEP * (seller.line.recommended or 0) if level else 0
    if seller.shortfall <= level + step:
        return None
    url = seller.offer.url
    return _undercut(seller).then(quoted(url) if url else None)


def _price_of(line: Line) -> Notice:
    card = line.lookup.card
    assert card
    now = line.price if card.currency == "RUB" else f"{line.price} {card.currency}"
    if line.change and line.before:
        said = notice("prices.changed", "The price is {now}; last time it was {was}.", now=now, was=line.before.value)
    else:
        said = notice("prices.stands", "The price is {now}.", now=now)
    return said.then(age_of(line.lookup.at)).about(_subject(card))


def _subject(offer: Offer) -> str:
    return f"{short(offer.title)} ({short(offer.id)})".strip()
