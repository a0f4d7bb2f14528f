"""The demo's invented goods on Yandex Market, and their pages in the site's own format."""

import json
from datetime import datetime, timedelta
from html import escape
from typing import Any

from mcp_core import Request
from mcp_core.demo.goods import CITY, COFFEE, GRAPHICS_CARDS, PHONES, SOUND_SELLER, VACUUMS, Good, Goods
from mcp_core.demo.vacuums import Vacuums
from mcp_core.parsing import MOSCOW
from mcp_core.transport.scripted import Reply, ScriptedSites

vacuum = Vacuums(
    "Робот-пылесос {brand} {name}, {colour}",
    ("Мощность всасывания, Па: {}", "Время работы: {} мин", "Влажная уборка: {}", "Система навигации: {}"),
).good
GOODS = Goods(
    {
        PHONES: [
            Good(900000000011, "Apple", "Смартфон Apple iPhone 16 128 ГБ, бирюзовый", 63490, 4.9, 877, 62220),
            Good(900000000012, "Apple", "Смартфон Apple iPhone 15 128 ГБ, черный", 52990, 4.8, 3011, 51930),
            Good(900000000013, "Apple", "Смартфон Apple iPhone 16 256 ГБ, черный", 72490, 4.9, 402, 71040),
        ],
        GRAPHICS_CARDS: [
            Good(900000000019, "MSI", "Видеокарта MSI GeForce RTX 5070 Shadow 2X 12 ГБ", 59990, 4.8, 126, 58790),
            Good(900000000020, "Palit", "Видеокарта Palit RTX 5070 12 ГБ, уценка", 52000, 0, 0, 50960),
        ],
        COFFEE: [
            Good(900000000025, "Lavazza", "Кофе в зернах Lavazza Qualita Oro, 2 шт по 1 кг", 4180, 4.9, 760, 4096),
        ],
        VACUUMS: [
            vacuum(900000000121, "Domio R5", "белый", 14990, 4.8, 460, 14690, days=2),
            vacuum(900000000122, "Lumo E10", "белый", 9490, 4.5, 720, 9300, seller=SOUND_SELLER),
        ],
    }
)


def add_pages(sites: ScriptedSites) -> None:
    sites.on(r"market\.yandex\.ru/search", _search)
    sites.on(r"market\.yandex\.ru/card/x/\d+ ", _card)


def _search(request: Request) -> Any:
    goods = GOODS.search(request.params["text"])
    zones = "".join(
        f'<div data-zone-name="productSnippet" data-zone-data="{escape(json.dumps(_snippet(good)))}"></div>'
        for good in goods
    )
    return _page(zones, visibleSearchResult={"1": {"total": len(goods), "isEmpty": not goods}})


def _card(request: Request) -> Any:
    if not (good := GOODS.by_id(request.path.rpartition("/")[2])):
        return Reply(status=404)
    listed = {
        "@type": "Product",
        "offers": {"availability": "InStock"},
        "aggregateRating": {"reviewCount": good.reviews},
    }
    prices = {
        "mainPrice": {"subtype": "ya-card", "price": {"value": good.card_price, "currency": "RUR"}},
        "oldPrices": [{"type": "regular", "price": {"value": good.price, "currency": "RUR"}}],
    }
    return _page(
        f'<script type="application/ld+json">{json.dumps(listed)}</script>',
        productCardMeta={"1": {"title": good.title, "vendorName": good.brand, "rating": good.rating}},
        shopInfo={"1": {"osku": good.id, "name": good.seller.name, "rating": good.seller.rating}},
        fullSpecs={"1": {"specItems": [{"name": name, "value": value} for name, value in good.specs.items()]}},
        price={"1": prices},
    )


def _snippet(good: Good) -> dict[str, Any]:
    prices = {"withDiscount": good.price, "yaBank": good.card_price}
    return {
        "type": "offer",
        "oskuId": good.id,
        "title": good.title,
        "isAvailable": True,
        "rating": {"rating": good.rating, "gradesCount": good.reviews},
        "availableDelivery": [{"dateTo": (datetime.now(MOSCOW) + timedelta(good.days)).isoformat()}],
        "signals": [{"type": "shop", "title": good.seller.name}],
        "additionalPrices": [{"priceType": kind, "priceValue": value} for kind, value in prices.items()],
    }


def _page(body: str, **collections: Any) -> str:
    collections["globalDeliveryPoint"] = {"GLOBAL_DELIVERY_POINT": {"regionName": CITY}}
    return f'<body>{body}<noframes data-apiary="patch">{json.dumps({"collections": collections})}</noframes></body>'
