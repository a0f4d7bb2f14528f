"""The niche's workbook."""

from mcp_core.notices import phrase
from report_connector.reports.columns import itself, offer_columns
from report_connector.reports.niche.shares import Niche, Share
from report_connector.runs.rows import Row
from report_connector.workbook.sheets import Chart, Column, Sheet, Style

LEADERS = 30
OFFER = "title id brand seller price conditional currency rating reviews delivery advert"


def sheets(niche: Niche, rows: list[Row], sales: list[Column[Row]]) -> list[Sheet]:
    """`rows` are as the site listed them, with its repeats."""
    positions = {offer.id: number for number, offer in reversed(list(enumerate(rows, 1)))}
    columns: list[Column[Row]] = [
        *offer_columns(OFFER, itself),
        Column(phrase("Position"), lambda offer: positions[offer.id], Style.NUMBER, width=9),
    ]
    price = phrase("Price with the site's card") if niche.has_card_prices else phrase("Price")
    median = phrase("Median price with the site's card") if niche.has_card_prices else phrase("Median price")
    price, median = (f"{heading}, {niche.currency}" if niche.currency else heading for heading in (price, median))
    named = (phrase("Brands"), phrase("Brand"), niche.brands), (phrase("Sellers"), phrase("Seller"), niche.sellers)
    return [
        _shares(phrase("Price bands"), price, niche.bands, median, is_ranking=False),
        *(_shares(*sheet, median, is_ranking=True) for sheet in named if any(share.name for share in sheet[2])),
        Sheet.of(phrase("Leaders"), niche.leaders[:LEADERS], [*columns, *sales]),
        Sheet.of(phrase("Products"), niche.offers, columns),
    ]


def method() -> list[str]:
    return [
        phrase("The shares are of the rows that were read: the top of the site's list, adverts included."),
        phrase(
            "Leaders are the products with the most reviews. Reviews gather over years and are not sales. "
            "Reviews that variants share are counted once if the site marks them, and otherwise for each variant."
        ),
        phrase("A price band includes its lower end but not its upper one."),
    ]


def _shares(name: str, heading: str, shares: list[Share], median: str, *, is_ranking: bool) -> Sheet:
    of_rows, of_reviews = phrase("Share of rows"), phrase("Share of reviews")
    columns: list[Column[Share]] = [
        Column(heading, lambda share: share.name or phrase("(not named)"), width=24),
        Column(phrase("Rows"), lambda share: share.rows, Style.NUMBER, width=9),
        Column(of_rows, lambda share: share.of_rows, Style.SHARE, width=10),
        Column(phrase("Reviews"), lambda share: share.reviews, Style.NUMBER, width=10),
        Column(of_reviews, lambda share: share.of_reviews, Style.SHARE, width=10),
        Column(median, lambda share: share.median_price, Style.MONEY, width=12),
        Column(phrase("Mean rating"), lambda share: share.rating, Style.RATING, width=10),
    ]
    chart = (
        Chart(name, "bar", [of_rows, of_reviews], rows=10)
        if is_ranking
        else Chart(name, "column", [of_rows, of_reviews], rows=20)
    )
    return Sheet.of(name, shares, columns, chart=chart)
