"""The demo's invented goods on Ozon, and their pages in the site's own format."""

import json
from typing import Any

from mcp_core import Request
from mcp_core.demo.goods import CITY, COFFEE, GRAPHICS_CARDS, LEGO, PHONES, Good, Goods
from mcp_core.transport.scripted import Reply, ScriptedSites

GOODS = Goods(
    {
        PHONES: [
            Good(900000000007, "Apple", "Apple Смартфон iPhone 16 8/128 ГБ, синий", 64990, 4.9, 1340, 61890),
            Good(900000000008, "Apple", "Apple Смартфон iPhone 16e 8/128 ГБ, белый", 47990, 4.8, 620, 45990),
            Good(900000000009, "Apple", "Apple Смартфон iPhone 16 Pro 8/128 ГБ, титан", 88990, 4.9, 705, 85400),
            Good(900000000010, "Стеклодув", "Защитное стекло для Apple iPhone 16", 410, 4.6, 2204, 370),
            Good(900000000032, "Apple", "Apple iPhone 16 8/128 ГБ, синий", 68990, 4.9, 40, 65790, same_as=900000000007),
        ],
        GRAPHICS_CARDS: [
            Good(
                900000000017, "Gigabyte", "Gigabyte Видеокарта GeForce RTX 5070 Windforce 12 ГБ", 62990, 4.9, 415, 58990
            ),
            Good(900000000018, "MSI", "MSI Видеокарта GeForce RTX 5070 Ti 16 ГБ", 89990, 4.9, 190, 86400),
        ],
        COFFEE: [
            Good(900000000023, "Lavazza", "Кофе в зернах Lavazza Qualita Oro, 1 кг", 2290, 4.9, 18200, 2090),
            Good(900000000024, "Lavazza", "Кофе в зернах Lavazza Crema e Aroma, 1 кг", 1790, 4.8, 9700, 1650),
        ],
        LEGO: [
            Good(900000000028, "Светлячок", "Подсветка для LEGO Technic 42161", 890, 4.4, 37, 820),
        ],
    }
)


def add_pages(sites: ScriptedSites) -> None:
    sites.on(r"ozon\.ru/api/.*url=/search/", _search)
    sites.on(r"ozon\.ru/api/.*url=/product/\d+/[ ?]", _card)
    sites.on(r"ozon\.ru/api/.*url=/modal/otherOffersFromSellers", _other_sellers)


def _search(request: Request) -> Any:
    goods = GOODS.search(Request(request.params["url"]).params["text"])
    return _page(tileGridDesktop={"items": list(map(_tile, goods))}) if goods else _page(searchResultsError={})


def _card(request: Request) -> Any:
    if not (good := GOODS.by_id(request.params["url"].split("/")[2])):
        return Reply(status=404)
    return _page(
        webProductHeading={"title": good.title},
        webPrice={"price": f"{good.price} ₽", "cardPrice": f"{good.card_price} ₽", "isAvailable": True},
        webReviewProductScore={"totalScore": good.rating, "reviewsCount": good.reviews},
    )


def _other_sellers(request: Request) -> Any:
    if not (good := GOODS.by_id(Request(request.params["url"]).params["product_id"])):
        return Reply(status=404)
    others = GOODS.from_other_sellers(good)
    sellers = [{"sku": other.id, "price": {"cardPrice": {"price": f"{other.card_price} ₽"}}} for other in others]
    return _page(webSellerList={"sellers": sellers})


def _tile(good: Good) -> dict[str, Any]:
    """Like the real one, it shows only the Ozon-card price."""
    price = {"price": [{"textStyle": "PRICE", "text": f"{good.card_price} ₽"}]}
    return {
        "sku": good.id,
        "mainState": [
            {"id": "name", "textDS": {"text": good.title}},
            {"priceV2": price | {"priceStyle": {"styleType": "CARD_PRICE"}}},
        ],
    }


def _page(**widgets: Any) -> dict[str, Any]:
    states = {f"{name}-1-default-1": json.dumps(state) for name, state in widgets.items()}
    return {"widgetStates": states, "location": {"current": {"city": CITY}}}
