"""The demo's goods, written out in each site's own format."""

import json
import time
from html import escape
from typing import Any

from marketplace_connector.demo.catalogue import Good, by_id, found
from mcp_core import Request
from mcp_core.transport.scripted import Reply

CITY = "Москва"
MISSING = Reply(status=404)
PAST_PERCENTS = (112, 112, 110, 111, 108, 108, 116, 118, 109, 107, 107, 105, 106, 104)  # of today's price, by week
STRUCK_OUT_PERCENT = 160  # never charged
WB_HOSTS = [{"vol_range_from": 0, "vol_range_to": 10**8, "host": "demo.wbbasket.ru"}]
WB_BASKETS = {"origin": {"mediabasket_route_map": [{"method": "range", "hosts": WB_HOSTS}]}}


def wb_search(request: Request) -> Any:
    goods = found("wb", request.params["query"])
    return {"products": [_wb_product(good) for good in goods], "total": len(goods)}


def wb_cards(request: Request) -> Any:
    goods = (by_id("wb", number) for number in request.params["nm"].split(";"))
    return {"products": [_wb_product(good) for good in goods if good]}


def wb_history(request: Request) -> Any:
    good = by_id("wb", request.path.split("/")[3])
    if not good or not good.price:
        return MISSING
    return [
        {"dt": int(time.time()) - weeks_ago * 7 * 86_400, "price": {"RUB": good.price * percent}}
        for weeks_ago, percent in zip(range(len(PAST_PERCENTS), 0, -1), PAST_PERCENTS, strict=True)
    ]


def _wb_product(good: Good) -> dict[str, Any]:
    return {
        "id": good.id,
        "name": good.title,
        "brand": good.brand,
        "sizes": [
            {"price": {"product": good.price * 100, "basic": good.price * STRUCK_OUT_PERCENT}} if good.price else {}
        ],
        "totalQuantity": 20 if good.price else 0,
        "reviewRating": good.rating,
        "feedbacks": good.reviews,
    }


def ozon_search(request: Request) -> Any:
    goods = found("ozon", Request(request.params["url"]).params["text"])
    return (
        _ozon_page(tileGridDesktop={"items": list(map(_ozon_tile, goods))})
        if goods
        else _ozon_page(searchResultsError={})
    )


def ozon_card(request: Request) -> Any:
    if not (good := by_id("ozon", request.params["url"].split("/")[2])):
        return MISSING
    return _ozon_page(
        webProductHeading={"title": good.title},
        webPrice={"price": f"{good.price} ₽", "cardPrice": f"{good.conditional_price} ₽", "isAvailable": True},
        webReviewProductScore={"totalScore": good.rating, "reviewsCount": good.reviews},
    )


def _ozon_tile(good: Good) -> dict[str, Any]:
    """Like the real one, it shows only the Ozon-card price."""
    price = {"price": [{"textStyle": "PRICE", "text": f"{good.conditional_price} ₽"}]}
    return {
        "sku": good.id,
        "mainState": [
            {"id": "name", "textDS": {"text": good.title}},
            {"priceV2": price | {"priceStyle": {"styleType": "CARD_PRICE"}}},
        ],
    }


def _ozon_page(**widgets: Any) -> dict[str, Any]:
    states = {f"{name}-1-default-1": json.dumps(state) for name, state in widgets.items()}
    return {"widgetStates": states, "location": {"current": {"city": CITY}}}


def yandex_search(request: Request) -> Any:
    goods = found("yandex", request.params["text"])
    zones = "".join(
        f'<div data-zone-name="productSnippet" data-zone-data="{escape(json.dumps(_yandex_snippet(good)))}"></div>'
        for good in goods
    )
    return _yandex_page(zones, visibleSearchResult={"1": {"total": len(goods), "isEmpty": not goods}})


def yandex_card(request: Request) -> Any:
    if not (good := by_id("yandex", request.path.rpartition("/")[2])):
        return MISSING
    listed = {
        "@type": "Product",
        "offers": {"availability": "InStock"},
        "aggregateRating": {"reviewCount": good.reviews},
    }
    prices = {
        "mainPrice": {"subtype": "ya-card", "price": {"value": good.conditional_price, "currency": "RUR"}},
        "oldPrices": [{"type": "regular", "price": {"value": good.price, "currency": "RUR"}}],
    }
    return _yandex_page(
        f'<script type="application/ld+json">{json.dumps(listed)}</script>',
        productCardMeta={"1": {"title": good.title, "vendorName": good.brand, "rating": good.rating}},
        shopInfo={"1": {"osku": good.id}},
        price={"1": prices},
    )


def _yandex_snippet(good: Good) -> dict[str, Any]:
    prices = {"withDiscount": good.price, "yaBank": good.conditional_price}
    return {
        "type": "offer",
        "oskuId": good.id,
        "title": good.title,
        "isAvailable": True,
        "rating": {"rating": good.rating},
        "additionalPrices": [{"priceType": kind, "priceValue": value} for kind, value in prices.items()],
    }


def _yandex_page(body: str, **collections: Any) -> str:
    collections["globalDeliveryPoint"] = {"GLOBAL_DELIVERY_POINT": {"regionName": CITY}}
    return f'<body>{body}<noframes data-apiary="patch">{json.dumps({"collections": collections})}</noframes></body>'


def detmir_search(request: Request) -> Any:
    goods = found("detmir", request.params["qt"])
    state = {
        "catalog": {"data": {"items": list(map(_detmir_product, goods)), "meta": {"length": len(goods), "offset": 0}}},
        "region": {"data": {"iso": "RU-MOW"}},
        "search": {"suggestions": [{"title": good.title} for good in goods]},
    }
    return f"<script>window.appData = JSON.parse({json.dumps(json.dumps(state))})</script>"


def detmir_card(request: Request) -> Any:
    good = by_id("detmir", request.path.rpartition("/")[2])
    return {"item": _detmir_product(good)} if good else {"status": 404}


def _detmir_product(good: Good) -> dict[str, Any]:
    return {
        "id": str(good.id),
        "title": good.title,
        "brands": [{"title": good.brand}],
        "price": {"price": good.price},
        "isAvailableOnline": True,
        "rating": good.rating,
        "review_count": good.reviews,
    }
