"""The prices' workbook."""

from datetime import date
from functools import cache

from mcp_core.notices import phrase
from report_connector.reports.columns import age_column, day_columns, note, offer_columns
from report_connector.reports.prices.lines import Line, Seller
from report_connector.workbook.sheets import Cell, Column, Link, Marked, Sheet, Style, Tone

DAYS = 90


def sheets(lines: list[Line], under: list[Seller]) -> list[Sheet]:
    has_recommended = any(line.recommended for line in lines)
    return [_prices(lines), *([_under(under)] if has_recommended else []), _by_day(lines)]


def method() -> list[str]:
    return [
        phrase("The price is what anyone pays. A price that needs a card or a wallet is never compared."),
        phrase("Other sellers are those that the site lists beside the product, so there may be more."),
        phrase("A day's column has that day's last price. An empty cell means that no price was read."),
    ]


def _which() -> list[Column[Line]]:
    return [
        Column(phrase("Product"), _product, width=46),
        Column(phrase("Shop"), lambda line: line.where, width=12),
        *offer_columns("id", lambda line: line.lookup.card),
        Column(phrase("Size"), _size, width=9, optional=True),
    ]


def _prices(lines: list[Line]) -> Sheet:
    columns: list[Column[Line]] = [
        *_which(),
        Column(phrase("Status"), _status, width=12),
        Column(phrase("Price"), _price, Style.MONEY, width=9),
        *offer_columns("currency", lambda line: line.lookup.card),
        age_column(lambda line: line.lookup.at),
        Column(phrase("Recommended price"), lambda line: line.recommended, Style.MONEY, width=16, optional=True),
        Column(phrase("Sellers under it"), _sellers_under, Style.NUMBER, width=11, optional=True),
        Column(phrase("Price change"), lambda line: line.change, Style.CHANGE, width=11),
        Column(phrase("Price change, %"), _share_changed, Style.SHARE_CHANGE, width=11, optional=True),
        Column(phrase("Last run"), lambda line: line.before and line.before.at, width=15, optional=True),
        *offer_columns("conditional seller", lambda line: line.lookup.card),
        Column(phrase("Note"), _note, width=50, optional=True),
    ]
    return Sheet.of(phrase("Prices"), lines, columns)


def _under(sellers: list[Seller]) -> Sheet:
    def sameness(seller: Seller) -> Cell:
        return phrase("Yes") if seller.is_same_product else Marked(phrase("Check it"), Tone.DOUBT)

    def share(seller: Seller) -> Cell:
        return round(seller.shortfall / (seller.line.recommended or 1), 4)

    columns: list[Column[Seller]] = [
        Column(phrase("Your product"), lambda seller: _product(seller.line), width=40),
        Column(phrase("Shop"), lambda seller: seller.line.where, width=12),
        Column(phrase("Seller"), lambda seller: seller.offer.seller, width=20),
        Column(phrase("Price"), lambda seller: Marked(seller.price, Tone.BAD), Style.MONEY, width=9),
        age_column(lambda seller: seller.line.lookup.at),
        Column(phrase("Recommended price"), lambda seller: seller.line.recommended, Style.MONEY, width=16),
        Column(phrase("Under by"), lambda seller: seller.shortfall, Style.MONEY, width=9),
        Column(phrase("Under by, %"), share, Style.SHARE, width=9),
        Column(phrase("Same product"), sameness, width=11),
        Column(phrase("Offer"), lambda seller: Link(seller.offer.title, seller.offer.url), width=46),
        *offer_columns("id", lambda seller: seller.offer),
    ]
    return Sheet.of(phrase("Under recommended"), sellers, columns)


def _by_day(lines: list[Line]) -> Sheet:
    @cache
    def days_of(line: Line) -> dict[date, Cell]:
        today = {line.lookup.at.date(): line.price} if line.price else {}
        return {reading.day: reading.value for reading in line.past if reading.value} | today

    currency: list[Column[Line]] = offer_columns("currency", lambda line: line.lookup.card)
    return Sheet.of(phrase("By day"), lines, [*_which(), *currency, *day_columns(lines, days_of, Style.MONEY, DAYS)])


def _product(line: Line) -> Cell:
    card, asked = line.lookup.card, line.lookup.product
    return Link(card.title, card.url) if card else Link(asked, asked)


def _size(line: Line) -> Cell:
    card = line.lookup.card
    return card.chosen.title if card and card.chosen else None


def _status(line: Line) -> Cell:
    card = line.lookup.card
    if card is None:
        return Marked(phrase("Not found") if line.lookup.absent else phrase("Not read"), Tone.DOUBT)
    if card.lacks_chosen:
        return Marked(phrase("No such size"), Tone.DOUBT)
    if card.in_stock is False:
        return phrase("Sold out")
    if not card.price:
        return Marked(phrase("No price"), Tone.DOUBT)
    return phrase("On sale") if card.in_stock else phrase("Stock unknown")


def _price(line: Line) -> Cell:
    return Marked(line.price, Tone.BAD if line.price and line.price < (line.recommended or 0) else None)


def _sellers_under(line: Line) -> Cell:
    """Zero only where it is known."""
    if count := sum(bool(seller.shortfall) for seller in line.sellers):
        return Marked(count, Tone.BAD)
    is_known = line.all_sellers_read if line.shop.offers else line.price
    return 0 if line.recommended and is_known else None


def _share_changed(line: Line) -> Cell:
    return round(line.change / line.before.value, 4) if line.change is not None and line.before else None


def _note(line: Line) -> Cell:
    card = line.lookup.card
    return note([line.lookup.problem, *([card.unpriced, card.note] if card else []), *line.notes])
