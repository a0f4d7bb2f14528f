"""Reads the top of a search or a category, in the site's usual order."""

from collections.abc import Iterator
from statistics import median

from mcp_core import Notice, counted, notice
from mcp_core.notices import phrase
from report_connector.reports.columns import short
from report_connector.reports.leaders import sales_columns
from report_connector.reports.niche.shares import Niche, Share
from report_connector.reports.niche.sheets import method, sheets
from report_connector.runs.plan import Findings, Plan
from report_connector.runs.reader import Reader
from report_connector.runs.rows import Row
from report_connector.runs.walks import read_list

MOST_SAID = 3
CARD_PRICES = notice("niche.card_prices", "The site's list shows only prices that need its card, so these are used.")
NO_BRANDS = notice("niche.no_brands", "Most rows name no brand, so the brands' shares are understated.")
NO_SELLERS = notice("niche.no_sellers", "Most rows name no seller, so the sellers' shares are not known.")
SHARED_REVIEWS = notice(
    "niche.shared_reviews",
    "Some rows seem to be variants with the same reviews, so their share of reviews is overstated.",
)


class NichePlan(Plan):
    kind = "niche"
    shop: str
    query: str | None
    category: str | None
    city: str | None
    depth: int

    async def study(self, reader: Reader) -> Findings:
        shop = reader.runtime.shops.named(self.shop)
        operation, argument = (shop.category, "category") if self.category else (shop.search, "query")
        if operation is None:
            raise shop.lacks(argument)
        subject = self.category or self.query or ""
        walk = await read_list(reader, operation, self.depth, self.city, **{argument: subject})  # type: ignore[arg-type]
        walk.required()
        niche = Niche(list[Row](walk.by_id.values()))
        bands, brands, sellers = niche.bands, niche.brands, niche.sellers
        doubts = {
            CARD_PRICES: niche.has_card_prices,
            NO_BRANDS: _unnamed(brands),
            NO_SELLERS: _unnamed(sellers),
            SHARED_REVIEWS: niche.may_share_reviews,
        }
        if niche.currency:
            reader.warn(notice("niche.currency", "All prices are in {currency}, not roubles.", currency=niche.currency))
        reader.warn(*(doubt for doubt, holds in doubts.items() if holds))
        sales = await sales_columns(reader, niche.leaders)
        price = "median_conditional_price" if niche.has_card_prices else "median_price"
        return Findings(
            title=phrase("The niche «{name}» on {shop}", name=subject, shop=shop.title),
            subject=subject.rstrip("/").rpartition("/")[2],
            sheets=sheets(niche, walk.rows, sales),
            figures={
                "rows": len(niche.offers),
                "site_total": walk.total,
                price: median(niche.prices) if niche.prices else None,
                "brands": sum(bool(share.name) for share in brands) or None,
                "sellers": sum(bool(share.name) for share in sellers) or None,
            },
            highlights=[
                _tally(len(niche.offers)).about(shop.title),
                *_largest(bands, brands, sellers),
                *map(_leader, niche.leaders[:MOST_SAID]),
            ],
            method=method(),
            complete=walk.ended or len(walk.rows) == self.depth,
        )


def _unnamed(shares: list[Share]) -> bool:
    return any(not share.name and share.of_rows > 0.5 for share in shares)


def _tally(count: int) -> Notice:
    return counted(
        "niche.tally", "The first {count} product was read.", "The first {count} products were read.", count=count
    )


def _largest(bands: list[Share], brands: list[Share], sellers: list[Share]) -> Iterator[Notice]:
    for band in sorted(bands, key=lambda band: -band.rows)[:1]:
        yield _share(band, notice("niche.band", "The commonest prices, {band}", band=band.name))
    for brand in (share for share in brands[:MOST_SAID] if share.name):
        yield _share(brand, notice("niche.brand", "Brand {name}", name=short(brand.name)))
    for seller in (share for share in sellers[:MOST_SAID] if share.name):
        yield _share(seller, notice("niche.seller", "Seller {name}", name=short(seller.name)))


def _share(share: Share, subject: Notice) -> Notice:
    if share.of_reviews is None:
        return notice("niche.rows", "{rows:.0%} of the rows.", rows=share.of_rows).about(subject)
    said = notice(
        "niche.share",
        "{rows:.0%} of the rows, {reviews:.0%} of the reviews.",
        rows=share.of_rows,
        reviews=share.of_reviews,
    )
    return said.about(subject)


def _leader(offer: Row) -> Notice:
    said = counted("niche.leader", "{count} review.", "{count} reviews.", count=offer.review_count or 0)
    return said.about(f"{short(offer.title)} ({offer.id})")
