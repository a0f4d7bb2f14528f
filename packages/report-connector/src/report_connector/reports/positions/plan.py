"""Reads each search until all the products are met, or to the depth asked for."""

from collections.abc import Iterator
from functools import partial

from mcp_core import Listing, Notice, Offer, Shop, counted, not_found, notice
from mcp_core.notices import phrase
from mcp_core.runtime.errands import together
from report_connector.reports.columns import age_of, short
from report_connector.reports.positions.places import Place, Rank, Rival
from report_connector.reports.positions.sheets import DAYS, method, sheets
from report_connector.runs.cards import look_up
from report_connector.runs.past import Reading
from report_connector.runs.plan import Findings, Gauge, Plan
from report_connector.runs.reader import Reader
from report_connector.runs.rows import Row
from report_connector.runs.walks import Walk, read_list

TOP, JUST_ABOVE = 10, 5  # the rivals that are listed
FEWEST_PLACES, SMALLEST_FALL = 3, 0.2  # that an alert tells of; a search shuffles its rows a little all day
OUT = 10**6  # the level of a product that was not found


class PositionsPlan(Plan):
    kind = "positions"
    days_kept = DAYS
    products: dict[str, list[str]]  # by shop
    keywords: list[str]
    cities: list[str | None]
    depth: int

    @property
    def has_alerts(self) -> bool:
        return True

    async def study(self, reader: Reader) -> Findings:
        found = {name: _Search(self, reader, reader.runtime.shops.named(name)) for name in self.products}
        await together(search.run() for search in found.values())
        places = list({place.series: place for search in found.values() for place in search.places}.values())
        unknown = [problem for search in found.values() for problem in search.unknown]
        if not places:
            raise reader.gaps[0][1] if reader.gaps else not_found(unknown[0])
        reader.warn(*unknown)
        past = await reader.earlier({place.series: place.at for place in places})
        for place in places:
            place.past = past[place.series]
        read = [place for place in places if place.rank]
        ranked = [place for place in read if place.position]
        asked = len(places) + sum(search.skipped for search in found.values())
        return Findings(
            title=phrase("Positions in search"),
            sheets=sheets(places, [rival for search in found.values() for rival in search.rivals]),
            figures={
                "ranked": len(ranked),
                "in_top_10": sum((place.position or 0) <= TOP for place in ranked),
                "not_ranked": len(read) - len(ranked),
                "not_read": asked - len(read),
                "rose": sum(place.direction > 0 for place in read),
                "fell": sum(place.direction < 0 for place in read),
            },
            highlights=[_tally(len(ranked), asked), *map(_said, sorted(read, key=_weight)[: 2 * TOP])],
            method=method(),
            complete=len(read) == len(places) and not unknown,
            gauges={place.series: _gauge(place) for place in read if place.rank and place.rank.searched},
            readings={place.series: Reading(place.at, place.rank) for place in read},
        )


class _Search:
    """One shop's part of the work."""

    def __init__(self, plan: PositionsPlan, reader: Reader, shop: Shop) -> None:
        self._plan, self._reader, self._shop = plan, reader, shop
        self._products: dict[str, Offer] = {}
        self._searched: set[tuple[str, str | None]] = set()
        self.places: list[Place] = []
        self.rivals: list[Rival] = []
        self.unknown: list[Notice] = []
        self.skipped = 0  # the places of products whose cards were not read

    async def run(self) -> None:
        plan, reader, search = self._plan, self._reader, self._shop.search
        assert search
        cities = plan.cities if "city" in search.inputs.types else plan.cities[:1]
        if len(cities) < len(plan.cities):
            one_city = notice("positions.one_city", "The site chooses the region itself, so it was searched once.")
            reader.warn(one_city.about(self._shop.title))
        searches = [(keyword, city) for keyword in plan.keywords for city in cities]
        reader.expect(search, len(searches) * plan.depth)
        self.skipped = len(searches) * await self._identify(cities[0])
        for done, (keyword, city) in enumerate(searches if self._products else (), 1):
            reader.expect(search, (len(searches) - done) * plan.depth)
            walk = await read_list(reader, search, plan.depth, city, until=self._all_met, query=keyword)
            region = walk.region if walk.first else city
            if (keyword, region) not in self._searched:  # a site may answer for one region in place of another
                self._searched.add((keyword, region))
                self._note(keyword, region, walk)
        reader.expect(search, 0)

    async def _identify(self, city: str | None) -> int:
        """A link does not always spell the id that the search shows, but its card does. Counts the cards not read."""
        unread = 0
        async for lookup in look_up(self._reader, self._shop, self._plan.products[self._shop.name], city):
            if lookup.card:
                self._products.setdefault(lookup.card.id, lookup.card)
            else:
                skipped = notice("positions.skipped", "This product was not looked for.")
                self.unknown.append(skipped.then(lookup.problem).about(lookup.product[:80]))
                unread += not lookup.absent
        return unread

    def _all_met(self, walk: Walk[Listing]) -> bool:
        return self._products.keys() <= walk.by_id.keys()

    def _note(self, keyword: str, region: str | None, walk: Walk[Listing]) -> None:
        rows: list[Row] = walk.rows
        positions = {row.id: number for number, row in reversed(list(enumerate(rows, 1))) if row.id in self._products}
        searched_in_full = walk.ended or len(rows) == self._plan.depth
        for product in self._products.values():
            place = Place(
                self._shop.title, product, keyword, region, walk.at, [*(walk.first.warnings if walk.first else ())]
            )
            if position := positions.get(product.id):
                place.rank, place.listed = Rank(position, len(rows)), rows[position - 1]
                place.above = rows[position - 2] if position > 1 else None
            elif searched_in_full:
                place.rank = Rank(None, len(rows))
            else:
                place.notes.insert(0, _broken_off(walk))
            self.places.append(place)
        for number in sorted(set(_worth_listing(list(positions.values()), len(rows)))):
            row = rows[number - 1]
            self.rivals.append(Rival(self._shop.title, keyword, region, number, row, row.id in self._products))


def _worth_listing(positions: list[int], rows: int) -> Iterator[int]:
    yield from range(1, min(TOP, rows) + 1)
    for position in positions:
        yield from range(max(1, position - JUST_ABOVE), position + 1)


def _broken_off(walk: Walk[Listing]) -> Notice:
    cause = walk.failure.cause if walk.failure else None
    if not walk.rows:
        return notice("positions.unread", "The search was not read.").then(cause)
    said = notice("positions.broken_off", "It is not in the first {rows}; the rest was not read.", rows=len(walk.rows))
    return said.then(cause)


def _weight(place: Place) -> tuple[bool, bool, float]:
    """Falls, then rises, then the best places."""
    size = -abs(place.change or OUT) if place.direction else place.position or OUT
    return place.direction >= 0, place.direction == 0, size


def _tally(ranked: int, count: int) -> Notice:
    return counted(
        "positions.tally",
        "Found: {ranked} of {count} position.",
        "Found: {ranked} of {count} positions.",
        count=count,
        ranked=ranked,
    )


def _said(place: Place) -> Notice:
    assert place.rank
    if place.direction and place.before:
        said = notice(
            "positions.moved",
            "Position: {now}. Last time: {was}.",
            now=place.rank.shown,
            was=place.before.shown,
        )
    else:
        said = notice("positions.stands", "Position: {now}.", now=place.rank.shown)
    return said.then(age_of(place.at)).about(_subject(place))


def _gauge(place: Place) -> Gauge:
    level = place.position or OUT
    was = place.before.position if place.before else None
    return Gauge(level, was if was and place.direction < 0 else level, partial(_fell, place))


def _fell(place: Place, level: float) -> Notice | None:
    assert place.rank
    if (place.position or OUT) - level < max(FEWEST_PLACES, SMALLEST_FALL * level):
        return None
    fell = notice(
        "positions.fell", "The position has fallen. It was {was}. Now: {now}.", was=int(level), now=place.rank.shown
    )
    return fell.then(age_of(place.at)).about(_subject(place)).about(short(place.product.title))


def _subject(place: Place) -> list[str]:
    return [place.product.id, f"«{short(place.keyword)}»", *filter(None, [place.region])]
