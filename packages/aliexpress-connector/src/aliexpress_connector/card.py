"""One product with its variants. Its own `price` is a range over them all, so only a variant's is read."""

import re
from typing import Any

from aliexpress_connector.cities import Place, place_of
from aliexpress_connector.items import Item, items_meant
from aliexpress_connector.prices import price_fields, roubles
from aliexpress_connector.site import SITE, SOURCE
from mcp_core import FIRST_HIT, Card, Fetch, Notice, Probe, Variant, drift, not_found, notice
from mcp_core.arguments import City, Product
from mcp_core.models import Identity
from mcp_core.notices import sentences
from mcp_core.parsing import Shape, count, dig, flag, joined, rating, rows, text

PRODUCT_DATA = f"{SITE}/aer-jsonapi/v1/bx/pdp/web/productData"
FOR_ONE = r"(?i)цена за (?:1 )?шт\w*\.?"
NO_VARIANT = notice("aliexpress.no_variant", "The link's variant is not listed, so this is the site's default one.")


class AliexpressCard(Card):
    orders: int | None = None


class Sku(Shape):
    sku_id: str
    sku_prop_ids: Any = None
    activity_amount: Any = None
    amount: Any = None
    price_with_coupon: Any = None
    buy_now_amount: Any = None
    avail_quantity: Any = None


class Skus(Shape):
    price_list: list[Sku]
    property_list: Any = None


class Goods(Shape):
    id: str
    name: str
    sku_info: Skus
    active_sku_id: str | None = None


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("data.name", "priceList[].activityAmount.value")))
async def card(fetch: Fetch, product: Product, city: City = None) -> AliexpressCard:
    """One AliExpress product with its variants. `price` is for `chosen`, which a link's sku_id picks, and leaves
    out delivery."""
    meant, warnings = items_meant(product), list[Notice]()
    async with fetch.action():
        place = await place_of(fetch, city, warnings)
        item, data = await product_data(fetch, meant, place)
    goods, combo = Goods.read(data), bool(flag(data.get("isComboChoice")))
    skus = {sku.sku_id: sku for sku in goods.sku_info.price_list}
    sku = skus.get(item.sku or "") or skus.get(goods.active_sku_id or "") or _only(skus)
    titles = variant_titles(data)
    variants = {key: _variant(each, titles[key], combo) for key, each in skus.items()}
    chosen, lacks_chosen, has_choice = variants[sku.sku_id], item.sku not in (None, sku.sku_id), len(skus) > 1
    fields = item._replace(sku=sku.sku_id).fields() | _prices(sku, combo)
    fields |= {"chosen": chosen if has_choice else None, "note": sentences([chosen.note, _lot(data)])}
    return AliexpressCard(
        **fields,
        title=text(goods.name),
        brand=text(dig(data, "productInfo.brand")),
        in_stock=chosen.in_stock,
        rating=rating(dig(data, "rating.middle")),
        review_count=count(data.get("reviews")),
        orders=count(dig(data, "tradeInfo.tradeCount")),
        image=fetch.recall(("photo", item.id)),
        seller_id=text(data.get("sellerId")),
        variants=list(variants.values()) if has_choice else None,
        lacks_chosen=lacks_chosen,
        identity=Identity(category=text(dig(data, "productInfo.category.categoryId"))),
        region=place.name if text(dig(data, "delivery.to.city")) in (None, place.city) else None,
        warnings=warnings + [NO_VARIANT] * lacks_chosen,
    )


async def product_data(fetch: Fetch, meant: list[Item], place: Place) -> tuple[Item, dict[str, Any]]:
    """The first of `meant` that the site knows. The status that goes with an unknown one is not known."""
    for item in meant:
        asked = {"productId": item.number, "sourceId": item.origin, "sku_id": item.sku or 0}
        answer = (await fetch.get(PRODUCT_DATA, asked, cookies=place.cookies, allow=(400, 404), follow_up=True)).json()
        if dig(answer, "error.code") == "PRODUCT_NOT_FOUND":
            continue
        if text(dig(answer, "data.id")) not in (item.number, item.id):
            raise drift(notice("aliexpress.other_item", "The site did not answer with this product."), ["data.id"])
        return item, answer["data"]
    raise not_found(notice("aliexpress.no_item", "AliExpress has no product {id}.", id=meant[0].number))


def variant_titles(data: dict[str, Any]) -> dict[str | None, str | None]:
    """By `sku_id`. A value's `name` is a stock colour, whatever the variant is."""
    skus = Goods.read(data).sku_info
    values = (value for group in rows(skus.property_list) for value in rows(group, "values"))
    names = {text(value.get("id")): dig(value, "displayName", "name") for value in values}
    return {
        sku.sku_id: joined(*(names.get(text(key)) for key in str(sku.sku_prop_ids).split(",")), by=" / ")
        for sku in skus.price_list
    }


def _only(skus: dict[str, Sku]) -> Sku:
    if len(skus) != 1:
        raise drift(notice("aliexpress.no_default", "The site does not say which variant it shows."), ["activeSkuId"])
    return next(iter(skus.values()))


def _prices(sku: Sku, combo: bool) -> dict[str, Any]:
    coupon = roubles(dig(sku.price_with_coupon, "amount"))
    return price_fields(roubles(sku.activity_amount), old=roubles(sku.amount), coupon=coupon, combo=combo)


def _variant(sku: Sku, title: str | None, combo: bool) -> Variant:
    prices, left, alone = _prices(sku, combo), count(sku.avail_quantity), roubles(sku.buy_now_amount)
    if (note := prices.get("note")) and alone:
        note = note.then(notice("aliexpress.alone", "For buying it alone, the site names {price} ₽.", price=alone))
    return Variant(
        id=sku.sku_id,
        title=title,
        price=prices.get("price"),
        conditional_price=prices["conditional_price"],
        in_stock=None if left is None else left > 0,
        note=note,
    )


def _lot(data: dict[str, Any]) -> Notice | None:
    """The flag `price.lot` can be false for a lot, so the caption decides."""
    caption = text(dig(data, "price.lotSizeText"))
    if caption is None or re.fullmatch(FOR_ONE, caption):
        return None
    return notice("aliexpress.lot", "The site says of this price: «{caption}».", caption=caption)
