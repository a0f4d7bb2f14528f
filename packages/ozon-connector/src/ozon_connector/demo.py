"""The demo's invented goods on Ozon, and their pages in the site's own format."""

import json
from datetime import datetime, timedelta
from typing import Any

from mcp_core import Request
from mcp_core.demo.goods import (
    CHEAP_SELLER,
    CITY,
    COFFEE,
    GRAPHICS_CARDS,
    LEGO,
    MUGS,
    PHONES,
    SOUND_SELLER,
    VACUUMS,
    Good,
    Goods,
)
from mcp_core.demo.niche import mugs
from mcp_core.demo.reviews import opinions
from mcp_core.demo.vacuums import Vacuums
from mcp_core.free_text.dates import MONTHS
from mcp_core.parsing import MOSCOW
from mcp_core.transport.scripted import Reply, ScriptedSites
from ozon_connector.assortment import PAST_THE_END
from ozon_connector.site import ORIGINAL

TILES_A_PAGE = 8

vacuum = Vacuums(
    "{brand} Робот-пылесос {name}, {colour}",
    ("Сила всасывания, Па: {}", "Время автономной работы, мин: {}", "Влажная уборка: {}", "Навигация: {}"),
).good
GOODS = Goods(
    {
        PHONES: [
            Good(
                900000000007,
                "Apple",
                "Apple Смартфон iPhone 16 8/128 ГБ, синий",
                64990,
                4.9,
                1340,
                61890,
                days=1,
                original=True,
            ),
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
        VACUUMS: [
            vacuum(900000000111, "Vortek M1", "черный", 5490, 4.1, 930, 4990, advert=True, seller=CHEAP_SELLER),
            vacuum(900000000112, "Lumo S20", "белый", 18990, 4.9, 1480, 17990, days=1, original=True),
            vacuum(900000000113, "Lumo S20", "черный", 19290, 4.9, 1480, 18290, colour_of=900000000112),
            vacuum(900000000114, "Domio R5", "белый", 16290, 4.7, 890, 15390, seller=SOUND_SELLER),
            vacuum(900000000115, "Domio R7 Pro", "черный", 27990, 4.9, 2300, 26490),
        ],
        MUGS: mugs(900000002001, 36),
    }
)


def add_pages(sites: ScriptedSites) -> None:
    sites.on(r"ozon\.ru/api/.*url=/search/", _search)
    sites.on(r"ozon\.ru/api/.*url=/product/\d+/[ ?]", _card)
    sites.on(r"ozon\.ru/api/.*url=/modal/otherOffersFromSellers", _other_sellers)
    sites.on(r"ozon\.ru/api/.*url=/product/\d+/reviews/", _reviews)
    sites.on(r"ozon\.ru/api/.*url=/seller/", _assortment)


def _search(request: Request) -> Any:
    goods = GOODS.search(Request(request.params["url"]).params["text"])
    if not goods:
        return _page(searchResultsError={})
    tiles = [_tile(good, _delivery(good)) for good in goods]
    return _page(tileGridDesktop={"items": tiles}, infiniteVirtualPaginator={"nextPage": "/search/?non_found=1"})


def _assortment(request: Request) -> Any:
    asked = Request(request.params["url"])
    if not (goods := [good for good in GOODS if str(good.seller.id) == asked.path.split("/")[2]]):
        return Reply(status=404)
    number, seller = int(asked.params["page"]), goods[0].seller
    tiles = [_tile(good, "В корзину") for good in goods[(number - 1) * TILES_A_PAGE : number * TILES_A_PAGE]]
    page = _page(
        tileGridDesktop={"items": tiles, "page": number} if tiles else PAST_THE_END,
        sellerTransparency={"title": {"text": seller.name}, "badges": [{"leftIcon": "star", "text": seller.rating}]},
    )
    return page | {"pageInfo": {"pageType": "seller", "analyticsInfo": {"sellerId": seller.id}}}


def _card(request: Request) -> Any:
    if not (good := GOODS.by_id(request.params["url"].split("/")[2])):
        return Reply(status=404)
    specs = [{"name": name, "values": [{"text": value}]} for name, value in good.specs.items()]
    page = _page(
        webProductHeading={"title": good.title},
        webPrice={"price": f"{good.price} ₽", "cardPrice": f"{good.card_price} ₽", "isAvailable": True},
        webReviewProductScore={"totalScore": good.rating, "reviewsCount": good.reviews},
        webCurrentSeller={"rating": {"title": {"text": good.seller.rating}}},
        webStickyProducts={"seller": {"name": good.seller.name}},
        webBrand={"content": {"description": {"content": {"text": [{"content": good.original and ORIGINAL}]}}}},
        webCharacteristics={"characteristics": [{"short": specs}]},
    )
    listed = json.dumps({"@type": "Product", "brand": good.brand})
    return page | {"seo": {"script": [{"type": "application/ld+json", "innerHTML": listed}]}}


def _reviews(request: Request) -> Any:
    if not (good := GOODS.by_id(request.params["url"].split("/")[2])):
        return Reply(status=404)
    order = Request(request.params["url"]).params.get("sort", "")
    direction = {"score_asc": 1, "score_desc": -1}.get(order, 0)
    rows = [
        {"uuid": each.id, "itemId": each.good.id, "publishedAt": int(each.time.timestamp())}
        | {"content": {"score": each.stars, "comment": each.text}}
        for each in sorted(opinions(GOODS, good), key=lambda each: direction * each.stars)
    ]
    listed = {"reviews": rows, "paging": {"total": good.reviews}, "sortings": [{"value": order, "active": True}]}
    return _page(webListReviews=listed, webReviewProductScore={"totalScore": good.rating})


def _other_sellers(request: Request) -> Any:
    if not (good := GOODS.by_id(Request(request.params["url"]).params["product_id"])):
        return Reply(status=404)
    sellers = [
        {"sku": other.id, "name": other.seller.name, "price": {"cardPrice": {"price": f"{other.card_price} ₽"}}}
        | {"advantages": [{"key": "delivery", "contentRs": {"headRs": [{"content": _delivery(other)}]}}]}
        for other in GOODS.from_other_sellers(good)
    ]
    return _page(webSellerList={"sellers": sellers})


def _tile(good: Good, button: str) -> dict[str, Any]:
    """Like the real one, it shows only the Ozon-card price."""
    price = {"price": [{"textStyle": "PRICE", "text": f"{good.card_price} ₽"}]}
    badge = _label("confirmed", ORIGINAL) if good.original else []
    scores = _label("star", good.rating) + _label("dialog", good.reviews)
    about = {"items": [{"text": {"text": good.brand}}, *badge], "testInfo": {"automatizationId": "tile-list-labels"}}
    return {
        "sku": good.id,
        "brandLogo": bool(good.brand),
        "mainState": [
            {"id": "name", "textDS": {"text": good.title}},
            {"priceV2": price | {"priceStyle": {"styleType": "CARD_PRICE"}}},
            {"labelListV2": about},
            {"labelListV2": {"items": scores}},
        ],
        "multiButton": {"ozonButton": {"addToCart": {"actionButton": {"title": button}}}},
        "trackingInfo": {"click": {"custom": {"advertLite": good.advert}}},
    }


def _label(icon: str, words: object) -> list[dict[str, Any]]:
    return [{"icon": {"icon": {"icon": icon}}}, {"text": {"text": words}}]


def _delivery(good: Good) -> str:
    day = datetime.now(MOSCOW) + timedelta(good.days)
    return f"{day.day} {MONTHS[day.month - 1]}"


def _page(**widgets: Any) -> dict[str, Any]:
    states = {f"{name}-1-default-1": json.dumps(state) for name, state in widgets.items()}
    return {"widgetStates": states, "location": {"current": {"city": CITY}}}
