"""A product's page. It also holds recommended goods, so everything is read under the card's own key."""

from typing import Any

from mcp_core import FIRST_HIT, Card, Fetch, Probe, RynokError, drift, not_found, notice
from mcp_core.arguments import Product
from mcp_core.markup import schema_stock
from mcp_core.models import Money
from mcp_core.parsing import (
    count,
    description,
    dig,
    https_url,
    joined,
    money,
    objects_in,
    rating,
    rows,
    spec_table,
    text,
    text_at,
)
from yandex_connector.links import product_of
from yandex_connector.page_data import PageData, is_marked_down, open_page
from yandex_connector.site import SOURCE, no_product, url_of

CARD_PATHS = ("productCardMeta.*.title", "price.*.mainPrice.price.value", "price.*.oldPrices[].type")
DEFAULT_OFFER = notice(
    "yandex.default_offer", "The link names one seller's offer, but this is the site's default offer, which may differ."
)


class YandexCard(Card):
    rating_count: int | None = None  # stars given, with or without a review
    category: str | None = None
    seller_orders: str | None = None  # as Yandex rounds it: "9.3K"


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, CARD_PATHS))
async def card(fetch: Fetch, product: Product) -> YandexCard:
    """One Yandex Market product: the price that anyone pays and the Yandex Pay price, stock, description and
    seller. It shows the site's default offer, which may be another seller's than a search row's."""
    osku, offer_id = await product_of(fetch, product)
    return read_card(await open_page(fetch, url_of(osku), missing=no_product(osku)), osku, offer_id)


def read_card(page: PageData, osku: str, offer_id: str | None = None) -> YandexCard:
    listed, metas, shops = page.linked("Product"), page.collection("productCardMeta"), page.collection("shopInfo")
    key = next((key for key, shop in shops.items() if text(dig(shop, "osku")) == osku), next(iter(metas or shops), ""))
    meta, shop = metas.get(key), shops.get(key)
    on_sale = _is_on_sale(page, listed)
    title = text(dig(meta, "title") or listed.get("name")) or (None if on_sale else text_at(page.response.html, "h1"))
    if not title or dig(listed, "offers.@type") == "AggregateOffer":  # the latter describes a whole listing
        raise unreadable(page, *CARD_PATHS)
    prices = _prices(page, key, listed) if on_sale else {}
    scores = listed.get("aggregateRating") or page.collection("businessRatingStats").get(key)  # not the shop's
    served = str(count(dig(shop, "osku")) or osku)
    warnings = [DEFAULT_OFFER] if offer_id else []
    if served != osku:
        warnings.append(
            notice("yandex.replaced", "The site shows product {other} in place of {id}.", other=served, id=osku)
        )
    if on_sale and not prices["price"]:
        warnings.append(notice("yandex.only_pay_price", "The page does not state the price without a Yandex Pay card."))
    return YandexCard(
        source="yandex",
        id=served,
        title=title,
        url=url_of(served),
        brand=text(dig(meta, "vendorName") or dig(listed, "brand.name", "brand")),
        **prices,
        in_stock=on_sale and schema_stock(listed),
        rating=rating(dig(meta, "rating") or dig(scores, "ratingValue")),
        rating_count=count(dig(meta, "ratingCount") or dig(scores, "ratingCount")),
        review_count=count(dig(scores, "reviewCount")),
        seller=text(dig(shop, "name")),
        seller_id=text(dig(shop, "businessId")),
        seller_rating=rating(dig(shop, "rating")),
        seller_orders=text(dig(shop, "ordersCount")),
        condition="used" if _is_resale(page, key) else None,
        category=text(dig(meta, "category")),
        image=https_url(dig(meta, "image") or listed.get("image")),
        description=description(dig(meta, "description")),
        specs=_specs(page, key) or None,
        region=page.region,
        warnings=warnings,
    )


def unreadable(page: PageData, *paths: str) -> RynokError:
    """An id of the wrong kind gets the frame of a product page with nothing in it."""
    is_frame = dig(page.collection("pageParams"), "current.pageId") == "market:product"
    if is_frame and not page.linked("Product") and not any(map(page.collection, ("price", "title", "shopInfo"))):
        return not_found(notice("yandex.empty_card", "Yandex Market has no product data for this id."))
    return drift(notice("yandex.unreadable", "Yandex Market's page no longer holds {paths}.", paths=paths), paths)


def _is_on_sale(page: PageData, listed: dict[str, Any]) -> bool:
    """Any price on the page of a product that is not on sale is a past one."""
    if listed:
        return bool(listed.get("offers")) and schema_stock(listed) is not False
    return not page.says('"isNotOnSale":true') and not page.response.html.css('[data-zone-name="notOnSale"]')


def _prices(page: PageData, key: str, listed: dict[str, Any]) -> dict[str, Any]:
    """The main price is the Pay price unless nothing about it says so."""
    block = page.collection("price").get(key)
    main = _amount(dig(block, "mainPrice"))
    others = {str(row.get("type")): _amount(row) for row in rows(block, "oldPrices")}
    marked = dig(block, "mainPrice.subtype") or dig(block, "mainPrice.type") == "extraDiscount"
    if main and not marked and "regular" not in others and "YA_PAY" not in str(dig(block, "snippetPrice")):
        return {"price": main, "old_price": others.get("withoutDiscount")}
    pay = main or (money(dig(listed, "offers.price")) if dig(listed, "offers.priceCurrency") == "RUB" else None)
    return {
        "price": others.get("regular") or _price_without_card(page, pay),
        "conditional_price": pay,
        "price_condition": "card",
        "old_price": others.get("withoutDiscount"),
    }


def _amount(entry: Any) -> Money | None:
    return money(dig(entry, "price.value")) if dig(entry, "price.currency") in ("RUR", "RUB") else None


def _price_without_card(page: PageData, pay: Money | None) -> Money | None:
    """From the price breakdown, whose place is unknown: only one that repeats this card's Pay price is its own."""
    for holder in objects_in(list(page.patches_with('"priceDetails"'))):
        lines = rows(holder, "priceDetails.prices")
        if pay and _labelled(lines, "пэй") == pay:
            return _labelled(lines, "без карты")
    return None


def _labelled(lines: list[dict[str, Any]], label: str) -> Money | None:
    line = next((line for line in lines if label in _subtitle(line)), None)
    return next((money(part.get("value")) for part in rows(line, "value.content") if part.get("type") == "price"), None)


def _subtitle(line: Any) -> str:
    return (joined(*(part.get("value") for part in rows(line, "subtitle.content"))) or "").lower()


def _is_resale(page: PageData, key: str) -> bool:
    """The badge's collection is unknown, so any entry under the card's key counts."""
    patches = [*page.patches_with('"RESALE"'), *page.patches_with('"УЦЕНКА"')]
    return is_marked_down([holder.get(key) for holder in objects_in(patches)])


def _specs(page: PageData, key: str) -> dict[str, str]:
    grouped = [row for g in rows(page.collection("fullSpecsGrouped").get(key), "groups") for row in rows(g, "items")]
    listed = grouped or rows(page.collection("fullSpecs").get(key), "specItems")
    return spec_table((row.get("name"), row.get("value")) for row in listed)
