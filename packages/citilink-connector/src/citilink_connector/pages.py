"""The rendered pages, read when GraphQL has drifted. Their recommendations use the same markup as their goods."""

import re
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from citilink_connector.graphql import Cookies
from citilink_connector.products import listing_fields, offer_fields
from citilink_connector.site import SITE, no_product, product_in
from mcp_core import Card, Fetch, Offer, Page, Response, RynokError, drift, notice
from mcp_core.exchange import Render
from mcp_core.models import Money
from mcp_core.parsing import attribute_at, count, dig, load_json, money, rating, text, text_at

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

PACK_PRICE = notice("citilink.pack_price", "For goods sold in packs, the price is that of the whole pack.")
FIRST_PAGE_ONLY = notice("citilink.first_page", "Only the site's first page was read, then sorted and filtered.")
API_CHANGED = notice("citilink.api_changed", "The site's API has changed, so its page was read.").for_maintainers()
UNREADABLE = notice("citilink.unreadable", "Neither Citilink's API nor its page can be read.")


def named(*names: str) -> str:
    """Class names are hashed, so elements are found by name, each inside the one before."""
    return " ".join(f'[data-meta-name="{name}"]' for name in names)


TILES = ", ".join(named("ProductListLayout", f"Product{shape}Snippet") for shape in ("Vertical", "Horizontal"))
SOLD_OUT = 'input[name="product-arrival_email"]'


async def search_page(fetch: Fetch, query: str, cookies: Cookies) -> Page[Offer]:
    until = Render(lambda page: bool(_offers(page)) or _found_nothing(page))
    page = await fetch.render(f"{SITE}/search/", {"text": query}, until=until, cookies=cookies)
    if offers := _offers(page):
        return Page(offers, region=_city(page), warnings=[API_CHANGED, FIRST_PAGE_ONLY, PACK_PRICE])
    if _found_nothing(page):
        return Page([], total=0, region=_city(page))
    if page.html.css_first(TILES) is not None:
        raise RynokError(
            "timeout", notice("citilink.still_loading", "Citilink's page did not finish loading its goods.")
        )
    raise drift(UNREADABLE, ["[data-meta-name=ProductListLayout]"])


async def card_page(fetch: Fetch, number: str, url: str, cookies: Cookies) -> Card:
    until = Render(lambda page: _card(page, number) is not None)
    page = await fetch.render(url, until=until, cookies=cookies, missing=no_product(number))
    if card := _card(page, number):
        return card
    raise drift(UNREADABLE, ["productHeader.payload.productBase"])


def _found_nothing(page: Response) -> bool:
    return (text_at(page.html, "h1") or "").rstrip(".").endswith("ничего не найдено")


def _city(page: Response) -> str | None:
    return text_at(page.html, named("CityChangeButton"))


def _offers(page: Response) -> list[Offer]:
    return [offer for tile in page.html.css(TILES) if (offer := _offer(tile))]


def _offer(tile: "LexborNode") -> Offer | None:
    links = tile.css('a[href*="/product/"]')
    product = product_in(urlsplit(links[0].attributes["href"] or "").path) if links else None
    if product is None:
        return None
    caption = next(filter(None, (text(link.text()) for link in links)), None)
    return Offer(
        **listing_fields(*product),
        title=attribute_at(tile, named("Snippet__title"), "title") or caption,
        price=_price(tile, "Snippet__price"),
        old_price=_first_amount(tile, "Snippet__old-price"),
        conditional_price=_first_amount(tile, "Snippet__club-price"),
        price_condition="club",
        in_stock=_in_stock(tile, yes=named("Snippet__cart-button"), no=named("Snippet__arrival-button")),
        rating=rating(text_at(tile, named("MetaInfo_rating"))),
        review_count=count(text_at(tile, named("MetaInfo_opinionsCount"))),
    )


def _card(page: Response, number: str) -> Card | None:
    script = page.html.css_first("script#__NEXT_DATA__")
    state: Any = dig(load_json(script.text()), "props.initialState") if script is not None else None
    if product := dig(state, "productPage.productHeader.payload.productBase"):
        card = Card(**offer_fields(product), region=text(dig(state, "layoutMain.cityList.payload.city.name")))
    elif (shown := _shown_card(page)) is not None:
        card = shown
    else:
        return None
    return card if card.id == number else None


def _shown_card(page: Response) -> Card | None:
    html, product = page.html, product_in(page.path)
    block = html.css_first(named("PriceBlock"))
    if product is None or (block is None and html.css_first(SOLD_OUT) is None):
        return None
    return Card(
        **listing_fields(*product),
        title=text_at(html, "h1"),
        price=_price(block, "PriceBlock__price"),
        old_price=_first_amount(block, "PriceBlock__additional-price"),
        in_stock=_in_stock(html, yes=named("BasketDesktopButton"), no=SOLD_OUT),
        region=_city(page),
        warnings=[PACK_PRICE],
    )


def _price(node: "LexborNode | None", name: str) -> Money | None:
    """Elsewhere the same attribute marks the monthly payment."""
    return money(attribute_at(node, f"{named(name)} [data-meta-price]", "data-meta-price"))


def _first_amount(node: "LexborNode | None", name: str) -> Money | None:
    """Leaves out the label before an amount, and the percentage after it or in its place."""
    holder = node.css_first(named(name)) if node is not None else None
    words = text(holder.text(separator="|")) if holder is not None else None
    found = re.search(r"(\d[\d ]*)(%?)", words or "")
    return money(found[1]) if found and not found[2] else None


def _in_stock(node: "LexborNode | LexborHTMLParser", *, yes: str, no: str) -> bool | None:
    if node.css_first(no) is not None:
        return False
    return node.css_first(yes) is not None or None
