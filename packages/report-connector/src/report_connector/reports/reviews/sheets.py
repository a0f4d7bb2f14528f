"""The reviews' workbook."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from mcp_core import Review
from mcp_core.notices import phrase
from report_connector.reports.reviews.phrases import Phrase
from report_connector.workbook.sheets import Cell, Chart, Column, Marked, Sheet, Style, Tone

WORST_GOOD = 4  # stars
STARS = range(1, 6)
MONTHS_DRAWN = 120


class Tally(NamedTuple):
    name: Any
    stars: Counter[int]

    @property
    def mean(self) -> float:
        return round(sum(self.stars.elements()) / self.stars.total(), 2)

    @property
    def share_of_bad(self) -> float:
        return round(sum(count for star, count in self.stars.items() if star < WORST_GOOD) / self.stars.total(), 4)


def stars_of(review: Review) -> int | None:
    return max(1, int(review.rating + 0.5)) if review.rating else None


def sheets(listed: list[Review], counted: list[Review], complaints: list[Phrase], praise: list[Phrase]) -> list[Sheet]:
    months = sorted(_tallies(counted, _month), key=lambda tally: tally.name)
    variants = sorted(_tallies(counted, lambda review: review.variant), key=lambda tally: -tally.stars.total())
    by_month = Column[Tally](phrase("Month"), lambda tally: tally.name, Style.MONTH)
    by_variant = Column[Tally](phrase("Variant"), lambda tally: tally.name, width=40)
    chart = Chart(phrase("Reviews by month"), "stacked", [f"{star} ★" for star in STARS], MONTHS_DRAWN)
    return [
        _reviews(listed),
        _phrases(phrase("Complaints"), complaints, phrase("Share of bad reviews"), phrase("Share of good reviews")),
        _phrases(phrase("Praise"), praise, phrase("Share of good reviews"), phrase("Share of bad reviews")),
        Sheet.of(phrase("By month"), months, [by_month, *_star_columns()], chart=chart),
        Sheet.of(phrase("By variant"), variants, [by_variant, *_star_columns()]),
    ]


def method() -> list[str]:
    return [
        phrase("A site may pool the reviews of several models, and may give only the newest or only the written ones."),
        phrase("The chosen dates apply to every sheet, and the chosen stars only to the list of reviews."),
        phrase(
            "A bad review has one to three stars. A phrase is listed when one kind of review uses it far more often "
            "than the other. Words are counted, not understood, so read the examples."
        ),
    ]


def _reviews(reviews: list[Review]) -> Sheet:
    def stars(review: Review) -> Cell:
        return Marked(stars_of(review), Tone.BAD if (stars_of(review) or WORST_GOOD) < WORST_GOOD else None)

    columns: list[Column[Review]] = [
        Column(phrase("Date"), _day, width=10),
        Column(phrase("Stars"), stars, Style.NUMBER, width=8),
        Column(phrase("Variant"), lambda review: review.variant, Style.PROSE, width=30, optional=True),
        Column(phrase("Review"), lambda review: review.text, Style.PROSE, width=56),
        Column(phrase("Pros"), lambda review: review.pros, Style.PROSE, width=30, optional=True),
        Column(phrase("Cons"), lambda review: review.cons, Style.PROSE, width=30, optional=True),
        Column(phrase("Seller's answer"), lambda review: review.answer, Style.PROSE, width=44, optional=True),
    ]
    return Sheet.of(phrase("Reviews"), reviews, columns, frozen=2)


def _phrases(name: str, phrases: list[Phrase], share: str, other_share: str) -> Sheet:
    columns: list[Column[Phrase]] = [
        Column(phrase("Phrase"), lambda found: found.text, width=28),
        Column(phrase("Reviews"), lambda found: found.reviews, Style.NUMBER, width=9),
        Column(share, lambda found: found.share, Style.SHARE, width=15),
        Column(other_share, lambda found: found.other_share, Style.SHARE, width=15),
        Column(phrase("Example"), lambda found: found.example, Style.PROSE, width=56),
    ]
    return Sheet.of(name, phrases, columns, chart=Chart(name, "bar", [share, other_share], rows=10))


def _star_columns() -> list[Column[Tally]]:
    def of(star: int) -> Column[Tally]:
        return Column(f"{star} ★", lambda tally: tally.stars[star], Style.NUMBER, width=6)

    return [
        Column(phrase("Reviews"), lambda tally: tally.stars.total(), Style.NUMBER, width=9),
        Column(phrase("Mean stars"), lambda tally: tally.mean, Style.RATING, width=10),
        Column(phrase("Bad ones"), lambda tally: tally.share_of_bad, Style.SHARE, width=10),
        *map(of, STARS),
    ]


def _tallies(reviews: list[Review], group_of: Callable[[Review], object]) -> list[Tally]:
    groups: defaultdict[object, Counter[int]] = defaultdict(Counter)
    for review in reviews:
        if (group := group_of(review)) and (stars := stars_of(review)):
            groups[group][stars] += 1
    return [Tally(*group) for group in groups.items()]


def _day(review: Review) -> date | None:
    return date.fromisoformat(review.date[:10]) if review.date else None


def _month(review: Review) -> date | None:
    return day.replace(day=1) if (day := _day(review)) else None
