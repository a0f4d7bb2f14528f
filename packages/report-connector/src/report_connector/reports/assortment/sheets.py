"""The assortment's workbook."""

from mcp_core.notices import phrase
from report_connector.reports.assortment.changes import Change, Kind
from report_connector.reports.columns import itself, offer_columns
from report_connector.runs.rows import Row
from report_connector.workbook.sheets import Column, Link, Marked, Sheet, Style, Tone


def sheets(offers: list[Row], changes: list[Change] | None, sales: list[Column[Row]]) -> list[Sheet]:
    labels = {
        Kind.NEW: Marked(phrase("New product"), Tone.GOOD),
        Kind.FIRST_SEEN: Marked(phrase("First seen"), None),
        Kind.GONE: Marked(phrase("Gone"), Tone.BAD),
        Kind.UNSEEN: Marked(phrase("Not seen"), Tone.DOUBT),
        Kind.REPRICED: Marked(phrase("Repriced"), Tone.DOUBT),
        Kind.REPRICED_WITH_CARD: Marked(phrase("Card price changed"), Tone.DOUBT),
    }
    changed = {change.id: labels[change.kind] for change in changes or ()}
    names = "title id brand seller price conditional old_price rating reviews delivery delivery_fee"
    goods: list[Column[Row]] = [
        *offer_columns(names, itself),
        Column(phrase("Status"), lambda o: phrase("Sold out") if o.in_stock is False else None, optional=True),
        Column(phrase("Since the last run"), lambda offer: changed.get(offer.id), width=18, optional=True),
        *sales,
    ]
    differences: list[Column[Change]] = [
        Column(phrase("Product"), lambda change: Link(change.good.title, change.good.url), width=46),
        Column(phrase("Article"), lambda change: change.id, width=13),
        Column(phrase("Since the last run"), lambda change: labels[change.kind], width=22),
        Column(phrase("Earlier price"), lambda change: change.was, Style.MONEY, width=10),
        Column(phrase("Price"), lambda change: change.now, Style.MONEY, width=10),
        Column(phrase("Price change, %"), lambda change: change.share, Style.SHARE_CHANGE, width=11),
    ]
    later = [] if changes is None else [Sheet.of(phrase("Changes"), changes, differences)]
    return [Sheet.of(phrase("Products"), offers, goods), *later]


def method() -> list[str]:
    return [
        phrase("Prices and delivery are those of the site's list. A product's own page may differ a little."),
        phrase(
            "A product is gone if its page says that it is not on sale, or if the list had as many others as the site "
            "counts. Otherwise it is «not seen». It is only «first seen» if no earlier run read the whole list."
        ),
    ]
