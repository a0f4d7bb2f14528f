"""The product page."""

from typing import Any
from urllib.parse import urlsplit

from lamoda_connector.prices import CLUB, price_fields, promotion_end
from lamoda_connector.site import DOMAINS, SOURCE, photo_url, product_url, state_of
from mcp_core import FIRST_HIT, Card, Fetch, Probe, Variant, drift, notice
from mcp_core.arguments import Product
from mcp_core.links import find_id, parse_link
from mcp_core.notices import quoted, sentences
from mcp_core.parsing import (
    Shape,
    count,
    description,
    dig,
    flag,
    joined,
    list_at,
    money,
    rating,
    rows,
    spec_table,
    text,
)


class LamodaCard(Card):
    promotion_until: str | None = None
    sizes: list[Variant] | None = None
    other_colours: list[str] | None = None  # their ids


class Goods(Shape):
    sku: str
    title: str


class State(Shape):
    product: Goods


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("product.title", "product.prices.original.price")))
async def card(fetch: Fetch, product: Product) -> LamodaCard:
    """One Lamoda product: price, every size with its stock, composition and seller. `price` includes the running
    promotion; the Lamoda Club price is conditional."""
    sku = find_id(product, DOMAINS, bare=r"[a-z0-9]{12}", path=r"/p/([a-z0-9]{8,20})(?:/|$)").upper()
    size_id = parse_link(product, DOMAINS).query.get("sku", sku).upper() if "/" in product else sku
    page = await fetch.get(
        product_url(sku),
        follow=lambda url: urlsplit(url).path.lower().startswith(f"/p/{sku.lower()}/"),
        missing=notice("lamoda.no_product", "Lamoda has no product {sku}.", sku=sku),
    )
    state = state_of(page)
    if State.read(state).product.sku.upper() != sku:
        raise drift(notice("lamoda.other_product", "The site answered with another product."), ["product.sku"])
    found = _card(sku, state["product"])
    return found if size_id == sku else _for_size(found, size_id)


def _card(sku: str, goods: dict[str, Any]) -> LamodaCard:
    prices = goods.get("prices")
    discounts = [dig(prices, name) for name in ("onsite", "action")]
    ladder = [dig(prices, "original"), *(rung for rung in discounts if rung is not None)]
    if club := money(dig(prices, "loyalty_base.price")):
        ladder.append({"price": club, "discount": {"type": CLUB}})
    stock = [flag(goods.get(name)) for name in ("is_in_stock", "is_sellable")]
    specs = ((spec.get("title"), spec.get("value")) for spec in rows(goods, "attributes"))
    relatives = (text(other.get("sku")) for other in rows(goods, "colored_products"))
    return LamodaCard(
        source="lamoda",
        id=sku,
        title=joined(goods["title"], goods.get("model_title")),
        url=product_url(sku, goods.get("seo_tail")),
        brand=text(dig(goods, "brand.title")),
        **price_fields(ladder, goods.get("price")),
        promotion_until=promotion_end(ladder),
        in_stock=False if False in stock else True if True in stock else None,
        rating=rating(goods.get("average_rating")),
        review_count=count(dig(goods, "counters.reviews")),
        seller=text(dig(goods, "seller.title")),
        image=photo_url(dig(goods, "gallery.0")),
        gallery=[photo_url(path, "600x866") for path in list_at(goods, "gallery")],
        description=description(goods.get("description")),
        specs=spec_table(specs) or None,
        colour=joined(*(colour.get("title") for colour in rows(goods, "colors")), by=", "),
        sizes=[_size(size) for size in rows(goods, "sizes")] or None,
        other_colours=[other for other in relatives if other and other != sku] or None,
    )


def _size(size: dict[str, Any]) -> Variant:
    left, brand_size = count(size.get("stock_quantity")), text(size.get("brand_title"))
    measure = text(size.get("primary_description"))
    notes = (
        notice("lamoda.brand_size", "The brand's size is {size}.", size=brand_size) if brand_size else None,
        notice("lamoda.last_one", "It is the last one.") if left == 1 else None,
        quoted(measure) if measure else None,
    )
    return Variant(
        title=text(size.get("title")),
        id=text(size.get("sku")),
        in_stock=None if left is None else left > 0,
        note=sentences(notes),
    )


def _for_size(card: LamodaCard, size_id: str) -> LamodaCard:
    size = next((size for size in card.sizes or () if size.id == size_id), None)
    if size is None:
        lacking = notice("lamoda.no_such_size", "The product lacks the size in the link, so the stock is of any size.")
        return card.model_copy(update={"warnings": [lacking], "lacks_chosen": True})
    in_stock = False if card.in_stock is False else size.in_stock
    return card.model_copy(update={"in_stock": in_stock, "chosen": size, "url": f"{card.url}?sku={size_id}"})
