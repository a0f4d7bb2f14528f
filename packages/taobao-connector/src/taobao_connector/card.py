"""The item page, from its embedded state or, where it has none, from what it shows.

The page also holds the account's name and address, so only named fields are taken.
"""

from typing import Any

from mcp_core import FIRST_HIT, Card, Fetch, Probe, Response, Review, Variant, drift, notice
from mcp_core.arguments import Product
from mcp_core.exchange import Render
from mcp_core.parsing import (
    Shape,
    count,
    dig,
    https_url,
    iso_date,
    joined,
    json_after,
    list_at,
    rating,
    rows,
    spec_table,
    text,
    text_at,
)
from taobao_connector.prices import Figure, price_fields
from taobao_connector.site import NO_SHIPPING, PAGE_WAIT, SOURCE, item_of, item_url, no_data, part

SOLD_OUT, IN_STOCK = ("无货", "缺货", "售罄"), "有货"
WHOLE_ITEM = "0"
FROM_PRICE = notice(
    "taobao.from_price", "This is the cheapest variant, which may be an accessory or need a bulk order."
)
NO_VARIANT = notice("taobao.no_variant", "The variant in the link was not found, so the price may be another one's.")
NO_ITEM = notice(
    "taobao.no_item_shown", "Taobao shows no item. It may have been removed, or the page may have changed."
)
NO_DETAILS = notice("taobao.no_details", "Could not read the variants, stock and specs.")


class TaobaoCard(Card):
    price_is_from: bool | None = None
    discount_label: str | None = None
    sold: str | None = None  # a lower bound: "2000+"
    ships_from: str | None = None
    shipping_in_china: str | None = None
    seller_url: str | None = None
    reviews_at_least: str | None = None
    sample_reviews: list[Review] | None = None


class Item(Shape):
    item_id: str
    title: str


class State(Shape):
    item: Item


@SOURCE.operation(probe=Probe({"product": FIRST_HIT}, ("res.item.title", "priceVO.price.priceMoney", "sku2info")))
async def card(fetch: Fetch, product: Product) -> TaobaoCard:
    """One Taobao or Tmall item in yuan, with each variant's price and stock, specs and shop. A link's skuId picks the
    variant. `conditional_price` includes subsidies that depend on the account."""
    item_id, sku_id = item_of(product)
    ready = Render(_has_data, PAGE_WAIT)
    missing = notice("taobao.no_item", "Taobao has no item {id}.", id=item_id)
    page = await fetch.render(item_url(item_id, sku_id), until=ready, missing=missing)
    if not _has_data(page):
        raise no_data(page, NO_ITEM)
    state = _state(page)
    if (State.read(state).item.item_id if state else page.params.get("id")) != item_id:
        raise drift(notice("taobao.other_item", "The site answered with another item."), ["item.itemId"])
    fields = _details(state) | _terms(state, sku_id) if state else _from_page(page)
    warnings = [NO_SHIPPING] if state else [NO_SHIPPING, NO_DETAILS]
    if sku_id and not fields.get("chosen"):
        warnings.append(NO_VARIANT)
        fields["lacks_chosen"] = bool(fields.get("variants"))
    url = item_url(item_id, sku_id, page.host)
    return TaobaoCard(
        source="taobao", id=item_id, url=url, currency="CNY", cross_border=True, warnings=warnings, **fields
    )


def _state(page: Response) -> Any:
    scripts = (script.text() for script in page.html.css("script"))
    script = next((code for code in scripts if "__ICE_APP_CONTEXT__" in code and "var b =" in code), None)
    return script and dig(json_after(script, "var b ="), "loaderData.home.data.res")


def _has_data(page: Response) -> bool:
    return bool(_state(page) or (text_at(page.html, part("mainTitle")) and text_at(page.html, part("highlightPrice"))))


def _terms(state: Any, sku_id: str | None) -> dict[str, Any]:
    """Price and stock of the chosen variant, or else of the whole item."""
    variants = _variants(state)
    chosen = next((variant for variant in variants if variant.id == sku_id), None) if sku_id else None
    info = dig(state, f"skuCore.sku2info.{sku_id if chosen else WHOLE_ITEM}")
    banner = None if chosen else dig(state, "componentsVO.priceVO")
    listed = Figure.stated(dig(banner, "price") or dig(info, "price"))
    discounted = Figure.stated(dig(banner, "extraPrice") or dig(info, "subPrice"))
    is_from = not chosen and (_any_from(listed, discounted) or len({v.price for v in variants} - {None}) > 1)
    return price_fields(listed, discounted) | {
        "in_stock": _in_stock(info),
        "price_is_from": is_from or None,
        "note": FROM_PRICE if is_from else None,
        "variants": variants or None,
        "chosen": chosen,
    }


def _variants(state: Any) -> list[Variant]:
    names = {
        f"{prop.get('pid')}:{value.get('vid')}": value.get("name")
        for prop in rows(state, "skuBase.props")
        for value in rows(prop, "values")
    }
    variants = []
    for sku in rows(state, "skuBase.skus"):
        info = dig(state, f"skuCore.sku2info.{sku.get('skuId')}")
        prices = price_fields(Figure.stated(dig(info, "price")), Figure.stated(dig(info, "subPrice")))
        variants.append(
            Variant(
                id=text(sku.get("skuId")),
                title=joined(*map(names.get, str(sku.get("propPath")).split(";")), by=" / "),
                price=prices["price"],
                conditional_price=prices.get("conditional_price"),
                in_stock=_in_stock(info),
            )
        )
    return variants


def _in_stock(info: Any) -> bool | None:
    """The quantity is capped, so it says only whether there is any."""
    said, quantity = text(dig(info, "quantityText")) or "", count(dig(info, "quantity"))
    if quantity == 0 or any(word in said for word in SOLD_OUT):
        return False
    return True if quantity or IN_STOCK in said else None


def _details(state: Any) -> dict[str, Any]:
    blocks = dig(state, "componentsVO")
    reviews = [
        Review(
            id="", text=text(row.get("content")), date=iso_date(row.get("dateTime")), variant=text(row.get("skuInfo"))
        )
        for row in rows(blocks, "rateVO.group.items")
    ]
    return {
        "title": text(dig(state, "item.title")),
        "gallery": list_at(state, "item.images"),
        "sold": text(dig(state, "item.vagueSellCount")),
        "seller": text(dig(state, "seller.shopName")),
        "seller_url": https_url(dig(state, "seller.pcShopUrl")),
        "seller_rating": rating(dig(blocks, "storeCardVO.overallScore")),
        "ships_from": text(dig(blocks, "deliveryVO.deliveryFromAddr")),
        "shipping_in_china": text(dig(blocks, "deliveryVO.freight")),
        "reviews_at_least": text(dig(blocks, "rateVO.totalCount")),
        "sample_reviews": reviews or None,
        "specs": _specs(blocks) or None,
    }


def _specs(blocks: Any) -> dict[str, str]:
    groups = (group for group in rows(blocks, "extensionInfoVO.infos") if group.get("type") == "BASE_PROPS")
    listed = (spec for group in groups for spec in rows(group, "items") if isinstance(spec.get("text"), list))
    return spec_table((text(spec.get("title")), joined(*spec["text"], by=", ")) for spec in listed)


def _from_page(page: Response) -> dict[str, Any]:
    main, second = _figure(page, "highlightPrice"), _figure(page, "subPrice")
    is_from = _any_from(main, second)
    return (price_fields(second, main) if second else price_fields(main, None)) | {
        "title": text_at(page.html, part("mainTitle")),
        "seller": text_at(page.html, 'span[class*="shopName"]'),
        "price_is_from": is_from or None,
        "note": FROM_PRICE if is_from else None,
    }


def _figure(page: Response, name: str) -> Figure | None:
    box = page.html.css_first(part(name))
    pieces = box.css(part("text")) if box else []
    return Figure.shown(text(pieces[-1].text()), text_at(box, part("title"))) if pieces else None


def _any_from(*figures: Figure | None) -> bool:
    return any(figure and figure.is_from for figure in figures)
