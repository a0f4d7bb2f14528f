"""Search, from the rendered tiles."""

import re
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated

from mcp_core import Fetch, Listing, ListOptions, Offer, Page, Probe, Request, Response, RynokError, notice, supporting
from mcp_core.arguments import Query
from mcp_core.exchange import Render
from mcp_core.parsing import attribute_at, https_url, joined, money, text_at
from taobao_connector.prices import SHOP_DISCOUNT, Figure, conditional_fields
from taobao_connector.site import ITEM_ID, NO_SHIPPING, PAGE_WAIT, SOURCE, TILE, item_url, no_data, part, variant_in

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

SORTS = ("price_asc", "price_desc")  # the site's own sort and price filter are unreliable, so neither is sent
ORDINARY_LABELS = (None, "优惠后", "优惠前", SHOP_DISCOUNT)
NEXT_BUTTON = "button.next-pagination-item.next-next:not([disabled])"
ONE_VARIANT = notice("taobao.one_variant", "A row has one variant's price, perhaps an accessory's: check the card.")
ARRANGED_HERE = notice("taobao.arranged_here", "The sort and the price range were applied only to the rows read.")
NO_GOODS = notice("taobao.no_goods", "Taobao showed no goods. It may have found none, or its page may have changed.")
UNFINISHED = notice("taobao.unfinished", "The page was still loading its list, so some rows may be missing.")
HAS_TILES = Render(lambda page: page.html.css_first(TILE) is not None, PAGE_WAIT, scroll=True)


class TaobaoReason(StrEnum):
    PAGING = auto()


class TaobaoOffer(Offer):
    discount_label: str | None = None
    buyers: str | None = None  # a lower bound: "400+"
    ships_from: str | None = None


@SOURCE.operation(probe=Probe({"query": "耳机", "limit": 5}, (".title", ".priceInt", ".shopNameText")))
async def search(
    fetch: Fetch, query: Query, options: Annotated[ListOptions, supporting(sorts=SORTS, price_range=True)]
) -> Listing:
    """Search Taobao and Tmall, best in Chinese or by model name. Prices are yuan, without shipping to Russia, and
    for one variant: check taobao_card. The person may have to sign in to Taobao in Chrome."""
    arranged = options.sort in SORTS or options.price_min or options.price_max
    warnings = [NO_SHIPPING, ONE_VARIANT, *([ARRANGED_HERE] if arranged else [])]

    async def read(number: int) -> Page[Offer]:
        page = await fetch.render("https://s.taobao.com/search", {"q": query, "page": number}, until=HAS_TILES)
        if not (offers := _offers(page)):
            raise no_data(page, NO_GOODS)
        if page.params.get("page", "1") != str(number):
            message = notice("taobao.first_page_again", "Taobao showed its first page for page {page}.", page=number)
            step = notice("taobao.narrow_query", "Narrow the query.")
            raise RynokError("transport_down", message, reason=TaobaoReason.PAGING, retryable=False, next_step=step)
        onward = number + 1 if page.html.css_first(NEXT_BUTTON) else None
        return Page(offers, onward, warnings=[*warnings, UNFINISHED] if page.unfinished else warnings)

    return await options.listing(fetch, read, first=1)


def _offers(page: Response) -> list[Offer]:
    """The shop's link is nested in the tile's, which makes a parser split the tile; its parent holds the pieces."""
    offers: dict[str, Offer] = {}
    for link in page.html.css(TILE):
        item_id, parent = (link.id or "").removeprefix("item_id_"), link.parent
        if item_id not in offers and re.fullmatch(ITEM_ID, item_id):
            alone = parent is not None and all(other.id == link.id for other in parent.css(TILE))
            target = Request(https_url(link.attributes.get("href")) or "")
            offers[item_id] = _offer(item_id, target, parent if parent and alone else link)
    return list(offers.values())


def _offer(item_id: str, target: Request, tile: "LexborNode") -> Offer:
    whole, fraction = text_at(tile, part("priceInt")), text_at(tile, part("priceFloat")) or ""
    amount = money(whole + fraction) if whole and fraction[:1] in ("", ".") else None
    label = text_at(tile, part("priceDesc"))
    return TaobaoOffer(
        source="taobao",
        id=item_id,
        title=attribute_at(tile, part("title"), "title") or text_at(tile, part("title")),
        url=item_url(item_id, variant_in(target.params.get("skuId")), target.host),  # never an advert's own link
        **({"price": amount} if label in ORDINARY_LABELS else conditional_fields(Figure(amount, label))),
        currency="CNY",
        seller=text_at(tile, part("shopNameText")),
        sponsored=target.host == "click.simba.taobao.com" or None,
        buyers=_buyers(text_at(tile, part("realSales"))),
        ships_from=joined(*(place.text() for place in tile.css(part("procity")))),
    )


def _buyers(shown: str | None) -> str | None:
    found = re.fullmatch(r"(\d+(?:\.\d+)?)(万?)(\+?)人付款", shown or "")
    return f"{round(float(found[1]) * (10_000 if found[2] else 1))}{found[3]}" if found else None
