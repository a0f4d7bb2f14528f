"""The rows of the search API: some fields are data, and the rest are only in a layout tree."""

import re
from typing import Any

from aliexpress_connector.items import Item, sku_in
from aliexpress_connector.prices import price_fields, roubles
from mcp_core import Offer
from mcp_core.models import Identity
from mcp_core.parsing import Shape, count, dig, flag, https_url, money, objects_in, rating, text

TRACKING = "itemData.trackingInfo.webTrackInfo"


class AliexpressOffer(Offer):
    orders: int | None = None


class Properties(Shape):
    id: int
    source_id: int
    preselect_sku_id: Any = None
    is_combo: Any = None


def offer_in(row: dict[str, Any]) -> AliexpressOffer:
    """Its `imageUrl` can be broken, so the photo is the gallery's."""
    stated, shown = Properties.read(dig(row, "itemData.properties")), dig(row, "itemData.pdpInfo.preloadedData")
    parts = {name: node for node in objects_in(row.get("presentations")) if (name := text(dig(node, "id.name")))}
    delivery = dig(row, f"{TRACKING}.click.gokey.ae_click_behavior")
    in_link = re.search(r"[?&]sku_id=(\d+)", str(dig(row, "itemData.pdpInfo.url")))
    with_coupon = text(dig(parts.get("partWrap.text.coupon"), "text.text")) or ""
    prices = price_fields(
        roubles(dig(shown, "price")),
        old=money(dig(parts.get("partWrap.text.secondaryPrice.amount"), "text.text")),
        coupon=money(with_coupon.removesuffix("с купоном")),
        combo=bool(flag(stated.is_combo)),
    )
    item = Item(str(stated.id), stated.source_id, sku_in(in_link[1] if in_link else stated.preselect_sku_id))
    return AliexpressOffer(
        **item.fields(),
        **prices,
        title=text(dig(shown, "title")),
        rating=rating(dig(shown, "rating")),
        orders=count(dig(shown, "salesCount")),
        seller=text(dig(shown, "store.name")),
        delivery_days=count(str(dig(delivery, "snippet_delivery_eta")).rpartition("-")[2]),
        delivery_fee=money(dig(delivery, "delivery_price")),
        sponsored=flag(dig(row, "itemData.properties.isP4p")) or None,
        image=https_url(dig(parts.get("gallery.image"), "images.0")),
        identity=Identity(category=text(dig(row, "itemData.properties.categoryId"))),
    )


def total_in(row: dict[str, Any]) -> int | None:
    return count(dig(row, f"{TRACKING}.exposure.gokey.exp_result_cnt"))
