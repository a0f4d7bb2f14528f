"""The rendered search page, read when the API does not answer with JSON. A tile's texts have only their order."""

import re
from itertools import takewhile
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from aliexpress_connector.items import ABROAD, item_at
from aliexpress_connector.prices import COMBO_ORDER, price_fields
from aliexpress_connector.rows import AliexpressOffer
from aliexpress_connector.site import SITE
from mcp_core import Fetch, Offer, Page, Render, Response, drift, notice
from mcp_core.parsing import attribute_at, count, https_url, money, rating, text

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

GRID = '[class*="SnowSearchProductFeed_List__grid"]'  # recommendations follow it, in the same tiles
NO_TILES = notice("aliexpress.no_tiles", "Neither AliExpress's API nor its page lists any goods.")
PAGE_READ = notice("aliexpress.page_read", "The site's API did not answer, so its page was read.").for_maintainers()
FIRST_PAGE_ONLY = notice("aliexpress.first_page", "Only the site's first page was read, then sorted and filtered.")
UNFINISHED = notice("aliexpress.unfinished", "The page was still loading its list, so some rows may be missing.")
MAY_NEED_ORDER = notice(
    "aliexpress.maybe_combo", "This price may be for orders from {least} ₽; its card tells.", least=COMBO_ORDER
)


async def search_page(fetch: Fetch, query: str, cookies: dict[str, str]) -> Page[Offer]:
    until = Render(lambda page: any(offer.price for offer in _offers(page)), scroll=True)
    page = await fetch.render(f"{SITE}/wholesale", {"SearchText": query}, until=until, cookies=cookies, follow_up=True)
    if not (offers := _offers(page)):
        raise drift(NO_TILES, ["productsFeed.productsV2"])
    return Page(offers, warnings=[PAGE_READ, FIRST_PAGE_ONLY] + [UNFINISHED] * page.unfinished, cut_short=True)


def _offers(page: Response) -> list[Offer]:
    grid = page.html.css_first(GRID)
    return [offer for tile in (grid.css('a[href*="/item/"]') if grid else ()) if (offer := _offer(tile))]


def _offer(tile: "LexborNode") -> Offer | None:
    link = urlsplit(tile.attributes["href"] or "")
    item = item_at(link.path, dict(parse_qsl(link.query)).get("sku_id"))
    captions = [node for node in tile.css("[title]") if _lines(node)]
    if item is None or not captions:
        return None
    title_starts = _lines(captions[0])[0]
    above = "|".join(takewhile(lambda line: line != title_starts, _lines(tile)))
    prices = _prices(above)
    may_be_combo = item.origin == ABROAD and (prices["price"] or COMBO_ORDER) < COMBO_ORDER
    return AliexpressOffer(
        **item.fields(),
        **prices,
        title=text(captions[0].attributes["title"]),
        rating=rating(_found(r"(?:^|\|)(\d[.,]\d)(?:\||$)", above)),
        orders=count(_found(r"([^|]+) купил", above)),
        delivery_days=count(_found(r"до (\d+) дн", " ".join(text(each.text()) or "" for each in captions[1:]))),
        note=MAY_NEED_ORDER if may_be_combo else None,
        image=https_url(attribute_at(tile, "img", "src")),
    )


def _lines(node: "LexborNode") -> list[str]:
    return list(filter(None, map(text, node.text(separator="|").split("|"))))


def _prices(lines: str) -> dict[str, Any]:
    """The price comes last. Before it may stand an old price with its percentage, or a price with a coupon."""
    amounts = re.findall(r"(?:^|\|)(\d[\d ,.]*)\|?₽[ |]?(с купоном|-\d+ ?%)?(?=\||$)", lines)
    *earlier, (last, label) = amounts or [("", "")]
    before, reason = earlier[-1] if earlier else ("", "")
    with_coupon = reason == "с купоном"
    return price_fields(
        None if label else money(last),
        old=None if with_coupon else money(before),
        coupon=money(before) if with_coupon else None,
        combo=False,
    )


def _found(pattern: str, words: str) -> str | None:
    found = re.search(pattern, words)
    return found[1] if found else None
