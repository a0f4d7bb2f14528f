"""The positions' workbook."""

from datetime import date
from functools import cache

from mcp_core.notices import notice, phrase, worded
from mcp_core.parsing import joined
from report_connector.reports.columns import age_column, day_columns, note, offer_columns
from report_connector.reports.positions.places import Place, Rank, Rival
from report_connector.workbook.sheets import Cell, Column, Link, Marked, Sheet, Style, Tone

DAYS = 30
SOLD_OUT = notice("positions.sold_out", "The product is sold out.")
TONES = {1: Tone.GOOD, -1: Tone.BAD}


def sheets(places: list[Place], rivals: list[Rival]) -> list[Sheet]:
    places = sorted(places, key=lambda place: place.position is None)
    return [_positions(places), _rivals(rivals), _by_day(places)]


def method() -> list[str]:
    return [
        phrase(
            "A position is the row's number in the site's usual order, adverts included, for the region shown. "
            "Another buyer may be shown another order."
        ),
        phrase("Only the very article counts. Another colour of the same product is another article."),
        phrase("A change is in places gained since the last run that read the same search."),
    ]


def _which() -> list[Column[Place]]:
    return [
        Column(phrase("Keyword"), lambda place: place.keyword, width=26),
        Column(phrase("Shop and region"), _where, width=24),
        *offer_columns("id title", lambda place: place.product),
    ]


def _positions(places: list[Place]) -> Sheet:
    columns: list[Column[Place]] = [
        *_which(),
        Column(phrase("Position"), _position, Style.NUMBER, width=17),
        age_column(lambda place: place.at),
        Column(phrase("Places gained"), _change, Style.CHANGE, width=10, optional=True),
        Column(phrase("Last time"), lambda p: p.before and p.before.shown, Style.NUMBER, width=17, optional=True),
        Column(phrase("Last run"), lambda place: place.past[-1].at if place.past else None, width=15, optional=True),
        *offer_columns("price conditional advert", lambda place: place.listed),
        Column(phrase("Just above it"), lambda p: Link(p.above.title, p.above.url) if p.above else None, width=40),
        Column(phrase("Note"), _note, width=40, optional=True),
    ]
    return Sheet.of(phrase("Positions"), places, columns)


def _rivals(rivals: list[Rival]) -> Sheet:
    own = Marked(phrase("Yes"), Tone.GOOD)
    columns: list[Column[Rival]] = [
        Column(phrase("Keyword"), lambda rival: rival.keyword, width=26),
        Column(phrase("Shop and region"), _where, width=24),
        Column(phrase("Position"), lambda rival: rival.position, Style.NUMBER, width=9),
        Column(phrase("Yours"), lambda rival: own if rival.is_own else None, width=6),
        *offer_columns("id title brand seller price conditional rating reviews delivery advert", lambda r: r.offer),
    ]
    return Sheet.of(phrase("Who is above"), rivals, columns)


def _by_day(places: list[Place]) -> Sheet:
    @cache
    def days_of(place: Place) -> dict[date, Cell]:
        ranks = {reading.day: Rank(*reading.value) for reading in place.past}
        ranks |= {place.at.date(): place.rank} if place.rank else {}
        return {day: rank.position or f">{rank.searched}" for day, rank in ranks.items()}

    seen = [place for place in places if place.position or any(reading.value[0] for reading in place.past)]
    return Sheet.of(phrase("By day"), seen, [*_which(), *day_columns(seen, days_of, Style.NUMBER, DAYS)])


def _where(row: Place | Rival) -> Cell:
    return joined(worded(row.shop), row.region, by=", ")


def _position(place: Place) -> Cell:
    if not place.rank:
        return Marked(phrase("not read"), Tone.DOUBT)
    return Marked(place.rank.shown, TONES.get(place.direction))


def _change(place: Place) -> Cell:
    return Marked(place.change, TONES.get(place.direction) if place.change else None)


def _note(place: Place) -> Cell:
    return note([SOLD_OUT if place.product.in_stock is False else None, *place.notes])
