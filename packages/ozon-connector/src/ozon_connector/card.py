"""A product's page, which alone has the price that anyone pays."""

import re
from typing import Any

from mcp_core import FIRST_HIT, Card, Fetch, Notice, Probe, Variant, not_found, notice
from mcp_core.arguments import Product
from mcp_core.markup import MarkedProduct, json_ld_item
from mcp_core.models import Identity, Money
from mcp_core.notices import quoted
from mcp_core.parsing import (
    count,
    description,
    dig,
    flag,
    joined,
    objects_in,
    rating,
    rows,
    spec_table,
    text,
)
from ozon_connector.sellers import is_original, seller_fields
from ozon_connector.site import SOURCE, no_product, roubles, sku_of, url_of
from ozon_connector.widgets import WidgetPage, open_page, rich_text

SECOND_SCREEN = {"layout_container": "pdpPage2column", "layout_page_index": 2}
KIND, REFURBISHED = "Тип", "Восстановленный"  # the names of specs
NO_SPECS = notice("ozon.no_specs", "Could not read the full specs and description.")
DUTY = notice("ozon.customs_duty", "Customs duty is due on top of the price.")


class OzonCard(Card):
    last_price: Money | None = None  # of a product that is no longer on sale
    category: str | None = None
    seller_legal_name: str | None = None
    seller_ogrn: str | None = None
    seller_orders: str | None = None  # as Ozon rounds it: "1 M"


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("title", "price", "isAvailable")))
async def card(fetch: Fetch, product: Product) -> OzonCard:
    """One Ozon product: the price that anyone pays and the Ozon-card price, stock, specs, description, variants
    and seller. `customs_duty` is on top of the price. The rating covers the whole variant line."""
    sku = await sku_of(fetch, product)
    page = await open_page(fetch, f"/product/{sku}/", missing=no_product(sku))
    if (served := text(dig(page.page_info, "analyticsInfo.sku")) or sku) != sku:
        raise not_found(notice("ozon.replaced", "Ozon shows product {other} in place of {sku}.", other=served, sku=sku))
    title = text(page.widget("webProductHeading").get("title"))
    if not title:
        return _sold_out(page, sku)
    listed = json_ld_item((script.get("innerHTML") for script in rows(page.seo, "script")), "Product")
    marked, warnings = MarkedProduct.of(listed), list[Notice]()
    details = await fetch.details(_details(fetch, sku), NO_SPECS, warnings) or {}
    specs = details.get("specs") or _short_specs(page)
    score, crumbs = page.widget("webReviewProductScore"), rows(page.widget("breadCrumbs"), "breadcrumbs")
    review_count = count(score.get("reviewsCount", marked.review_count))
    return OzonCard(
        source="ozon",
        id=sku,
        title=title,
        url=url_of(sku),
        brand=marked.brand,
        **_prices(page.widget("webPrice")),
        **_customs(page),
        **seller_fields(page),
        original=is_original(page),
        rating=rating(score.get("totalScore", marked.rating)) if review_count else None,
        review_count=review_count,
        category=joined(*(crumb.get("text") for crumb in crumbs), by=" / "),
        gallery=[image.get("src") for image in rows(page.widget("webGallery"), "images")] or [marked.image],
        description=details.get("description") or description(listed.get("description")),
        specs=specs or None,
        condition="used" if specs.get(REFURBISHED, "").lower() == "да" else None,  # «Нет» may still be marked down
        identity=Identity(category=specs.get(KIND), condition_unread=not details and REFURBISHED not in specs),
        variants=_variants(page) or None,
        region=page.region,
        warnings=warnings,
    )


def _sold_out(page: WidgetPage, sku: str) -> OzonCard:
    """Such a product lands on a search page of other goods, of which only one widget is about it."""
    if not page.states("webOutOfStock"):
        raise page.unreadable("title")
    gone = page.widget("webOutOfStock")
    title = text(dig(gone, "skuName", "text.text"))
    if not title:
        raise not_found(no_product(sku))
    return OzonCard(
        source="ozon",
        id=sku,
        title=title,
        url=url_of(sku),
        in_stock=False,
        last_price=roubles(gone.get("price")),
        seller=text(gone.get("sellerName")),
        note=quoted(remark) if (remark := text(gone.get("deliveryMessage"))) else None,
        region=page.region,
    )


def _prices(widget: dict[str, Any]) -> dict[str, Any]:
    price, in_stock = roubles(widget.get("price")), flag(widget.get("isAvailable"))
    if in_stock is False:
        return {"in_stock": False, "last_price": price}
    return {
        "in_stock": in_stock,
        "price": price,
        "conditional_price": roubles(widget.get("cardPrice")),
        "price_condition": "card",
        "old_price": roubles(widget.get("originalPrice")) if widget.get("showOriginalPrice") else None,
    }


def _customs(page: WidgetPage) -> dict[str, Any]:
    for state in page.states("webIconWithText").values():
        if dig(state, "params.mode") == "customsDuty":
            amounts = re.findall(r"\d[\d ,]{0,15}₽", rich_text(state, "textRs") or "")
            duty = roubles(amounts[0]) if len(amounts) == 1 else None
            return {"cross_border": True, "customs_duty": duty, "note": DUTY}
    return {}


def _short_specs(page: WidgetPage) -> dict[str, str]:
    listed = rows(page.widget("webShortCharacteristics"), "characteristics")
    return spec_table([(rich_text(row, "title.textRs"), _values(row)) for row in listed])


def _variants(page: WidgetPage) -> list[Variant]:
    """A variant's `price` is the Ozon-card one, and its `originalPrice` may or may not be crossed out."""
    return [
        Variant(
            id=text(variant.get("sku")),
            title=joined(aspect.get("aspectName"), dig(variant, "data.searchableText"), by=": "),
            conditional_price=roubles(dig(variant, "data.price")),
            in_stock=True if variant.get("availability") == "inStock" else None,
        )
        for aspect in rows(page.widget("webAspects"), "aspects")
        for variant in rows(aspect, "variants")
    ]


async def _details(fetch: Fetch, sku: str) -> dict[str, Any]:
    page = await open_page(fetch, f"/product/{sku}/", SECOND_SCREEN)
    groups, texts = rows(page.widget("webCharacteristics"), "characteristics"), page.states("webDescription").values()
    specs = [(text(row.get("name")), _values(row)) for g in groups for row in rows(g, "short") + rows(g, "long")]
    extras = [(text(row.get("title")), text(row.get("content"))) for t in texts for row in rows(t, "characteristics")]
    return {"specs": spec_table(specs + extras), "description": description(joined(*map(_annotation, texts)))}


def _annotation(state: Any) -> str | None:
    """HTML, or blocks that are often only pictures."""
    contents = (block.get("content") for block in objects_in(dig(state, "richAnnotationJson")))
    lines = [line for content in contents if isinstance(content, list) for line in content]
    return joined(dig(state, "richAnnotation"), *lines)


def _values(row: Any) -> str | None:
    return joined(*((text(value.get("text")) or "").rstrip(",") for value in rows(row, "values")), by=", ")
