"""The demo's invented goods on Wildberries, and their pages in the site's own format."""

import time
from typing import Any

from mcp_core import Request
from mcp_core.demo.goods import COFFEE, GRAPHICS_CARDS, LEGO, PHONES, Good, Goods
from mcp_core.transport.scripted import Reply, ScriptedSites

PAST_PERCENTS = (112, 112, 110, 111, 108, 108, 116, 118, 109, 107, 107, 105, 106, 104)  # of today's price, by week
STRUCK_OUT_PERCENT = 160  # never charged
FILE_HOSTS = {"method": "range", "hosts": [{"vol_range_from": 0, "vol_range_to": 10**8, "host": "demo.wbbasket.ru"}]}
GOODS = Goods(
    {
        PHONES: [
            Good(900000000001, "Кейсовик", "Чехол для iPhone 16 прозрачный", 290, 4.7, 8120),
            Good(900000000002, "", "Смартфон i16 Pro 128 ГБ копия iPhone 16", 7490, 3.4, 41),
            Good(900000000003, "Apple", "Смартфон iPhone 16 128 ГБ восстановленный", 49900, 4.5, 96),
            Good(900000000004, "Apple", "Смартфон iPhone 16 128GB белый", 0, 4.9, 210),
            Good(900000000005, "Apple", "Смартфон iPhone 16 128 ГБ черный", 62900, 4.9, 512),
            Good(900000000006, "Apple", "Смартфон iPhone 16 256 ГБ розовый", 73800, 4.8, 133),
            Good(900000000031, "Apple", "Смартфон iPhone 16 128 ГБ черный", 65400, 4.8, 37, same_as=900000000005),
        ],
        GRAPHICS_CARDS: [
            Good(900000000014, "", "Кронштейн для видеокарты RTX 5070", 540, 4.6, 310),
            Good(900000000015, "Palit", "Видеокарта GeForce RTX 5070 12 ГБ Infinity 3", 61200, 4.9, 88),
            Good(900000000016, "MSI", "Видеокарта RTX 5060 8 ГБ Ventus 2X", 33900, 4.8, 240),
        ],
        COFFEE: [
            Good(900000000021, "Lavazza", "Кофе в зернах Qualita Oro 250 г", 690, 4.8, 5400),
            Good(900000000022, "Lavazza", "Кофе молотый Qualita Oro 250 г", 610, 4.8, 3100),
        ],
        LEGO: [
            Good(900000000026, "", "Конструктор техник суперкар 42161, аналог LEGO Technic", 1190, 4.5, 930),
            Good(900000000027, "LEGO", "Конструктор Technic 42161 суперкар", 5390, 4.9, 204),
        ],
    }
)


def add_pages(sites: ScriptedSites) -> None:
    sites.on(r"wildberries\.ru/__internal/u-search/", _search)
    sites.on(r"wildberries\.ru/__internal/u-card/", _cards)
    sites.on(r"wildberries\.ru/__internal/meta/duplicates/", _other_sellers)
    sites.on(r"wbbasket\.ru/api/v3/upstreams", {"origin": {"mediabasket_route_map": [FILE_HOSTS]}})
    sites.on(r"wbbasket\.ru/.*/card\.json", {})
    sites.on(r"wbbasket\.ru/.*/price-history\.json", _history)


def _search(request: Request) -> Any:
    goods = GOODS.search(request.params["query"])
    return {"products": [_product(good) for good in goods], "total": len(goods)}


def _cards(request: Request) -> Any:
    goods = (GOODS.by_id(number) for number in request.params["nm"].split(";"))
    return {"products": [_product(good) for good in goods if good]}


def _other_sellers(request: Request) -> Any:
    good = GOODS.by_id(request.params["anchor_id"])
    goods = [good, *GOODS.from_other_sellers(good)] if good else []
    return {"products": list(map(_product, goods)), "total": len(goods)}


def _history(request: Request) -> Any:
    good = GOODS.by_id(request.path.split("/")[3])
    if not good or not good.price:
        return Reply(status=404)
    return [
        {"dt": int(time.time()) - weeks_ago * 7 * 86_400, "price": {"RUB": good.price * percent}}
        for weeks_ago, percent in zip(range(len(PAST_PERCENTS), 0, -1), PAST_PERCENTS, strict=True)
    ]


def _product(good: Good) -> dict[str, Any]:
    return {
        "id": good.id,
        "matchId": (good.same_as or good.id) if GOODS.from_other_sellers(good) else 0,
        "name": good.title,
        "brand": good.brand,
        "sizes": [
            {"price": {"product": good.price * 100, "basic": good.price * STRUCK_OUT_PERCENT}} if good.price else {}
        ],
        "totalQuantity": 20 if good.price else 0,
        "reviewRating": good.rating,
        "feedbacks": good.reviews,
    }
