"""The columns that describe an offer, alike in every report."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Any, TypeVar

from mcp_core import Offer
from mcp_core.notices import Notice, Reader, notice, phrase, words_for
from mcp_core.runtime.wrapper import SAMPLE_DATA
from report_connector.runs.past import now
from report_connector.runs.rows import Row
from report_connector.workbook.sheets import Cell, Column, Link, Marked, Style, Tone

T = TypeVar("T")

SHORT_TITLE = 50


def offer_columns(names: str, offer_of: Callable[[T], Offer | Row | None]) -> list[Column[T]]:
    """Those that `names` lists. One for which the shop gives nothing is left out."""
    known: dict[str, tuple[str, Callable[[Offer | Row], Cell], Style, int]] = {
        "title": (phrase("Product"), lambda offer: Link(offer.title, offer.url), Style.TEXT, 46),
        "id": (phrase("Article"), lambda offer: offer.id, Style.TEXT, 13),
        "brand": (phrase("Brand"), lambda offer: offer.brand, Style.TEXT, 16),
        "seller": (phrase("Seller"), lambda offer: offer.seller, Style.TEXT, 20),
        "price": (phrase("Price"), lambda offer: offer.price, Style.MONEY, 9),
        "conditional": (phrase("With a card or wallet"), lambda offer: offer.conditional_price, Style.MONEY, 12),
        "old_price": (phrase("Crossed-out price"), lambda offer: offer.old_price, Style.MONEY, 13),
        "currency": (phrase("Currency"), lambda o: None if o.currency == "RUB" else o.currency, Style.TEXT, 9),
        "rating": (phrase("Rating"), lambda offer: offer.rating, Style.RATING, 9),
        "reviews": (phrase("Reviews"), lambda offer: offer.review_count, Style.NUMBER, 9),
        "delivery": (phrase("Delivery, days"), lambda offer: offer.delivery_days, Style.NUMBER, 11),
        "delivery_fee": (phrase("Delivery fee"), lambda offer: offer.delivery_fee, Style.MONEY, 11),
        "advert": (phrase("Advert"), lambda offer: phrase("Yes") if offer.sponsored else None, Style.TEXT, 9),
    }

    def column(name: str) -> Column[T]:
        heading, cell, style, width = known[name]

        def of_row(row: T) -> Cell:
            return cell(offer) if (offer := offer_of(row)) else None

        return Column(heading, of_row, style, width=width, optional=name != "title")

    return list(map(column, names.split()))


def itself(row: Row) -> Row:
    return row


def day_columns(rows: Iterable[T], days_of: Callable[[T], dict[date, Any]], style: Style, most: int) -> list[Column[T]]:
    """A column for each day on which any row was read, the newest first."""

    def column(day: date) -> Column[T]:
        return Column(day, lambda row: days_of(row).get(day), style, width=10)

    return list(map(column, sorted({day for row in rows for day in days_of(row)}, reverse=True)[:most]))


def age_column(time_of: Callable[[T], datetime]) -> Column[T]:
    """A long run may end on a later day than that on which a row was read."""

    def cell(row: T) -> Cell:
        return Marked(time_of(row), Tone.DOUBT) if age_of(time_of(row)) else None

    return Column(phrase("Read earlier"), cell, width=15, optional=True)


def age_of(at: datetime) -> Notice | None:
    is_old = at.date() < now().date()
    return notice("report.read_on", "That was on {day}.", day=at.date().isoformat()) if is_old else None


def note(notices: Iterable[Notice | None]) -> str | None:
    """A row's remarks, as one cell."""
    distinct = (each for each in dict.fromkeys(notices) if each and each != SAMPLE_DATA)
    return " ".join(words_for(distinct, Reader.PERSON)) or None


def short(text: str | None) -> str:
    """For the summary, which has little room."""
    return text[: SHORT_TITLE - 1] + "…" if text and len(text) > SHORT_TITLE else text or ""
