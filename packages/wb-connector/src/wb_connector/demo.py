"""The demo's invented goods on Wildberries, and their pages in the site's own format."""

import time
from dataclasses import replace
from typing import Any

from mcp_core import Request
from mcp_core.demo.goods import (
    CHEAP_SELLER,
    COFFEE,
    GRAPHICS_CARDS,
    LEGO,
    MUGS,
    PHONES,
    SOUND_SELLER,
    USUAL_SELLER,
    VACUUMS,
    Good,
    Goods,
)
from mcp_core.demo.niche import OWN_ARTICLES, OWN_SELLER, mugs
from mcp_core.demo.reviews import opinions
from mcp_core.demo.vacuums import Vacuums
from mcp_core.transport.scripted import Reply, ScriptedSites
from wb_connector.lists import PAGE_SIZE

PAST_PERCENTS = (112, 112, 110, 111, 108, 108, 116, 118, 109, 107, 107, 105, 106, 104)  # of today's price, by week
STRUCK_OUT_PERCENT = 160  # never charged
FILE_HOSTS = {"method": "range", "hosts": [{"vol_range_from": 0, "vol_range_to": 10**8, "host": "demo.wbbasket.ru"}]}
MENU = [{"id": 1, "name": "Термокружки", "url": "/catalog/termokruzhki", "searchQuery": MUGS.example}]

vacuum = Vacuums(
    "Робот-пылесос {name}, {colour}",
    ("Мощность всасывания: {} Па", "Время работы от аккумулятора: {} мин", "Влажная уборка: {}", "Тип навигации: {}"),
).good
MUG = Good(OWN_ARTICLES[0], "Teplon", "Термокружка стальная 450 мл, черный", 1290, 4.3, 412, seller=OWN_SELLER, days=2)
NICHE = mugs(900000001001, 130)
GOODS = Goods(
    {
        PHONES: [
            Good(900000000001, "Кейсовик", "Чехол для iPhone 16 прозрачный", 290, 4.7, 8120),
            Good(900000000002, "", "Смартфон i16 Pro 128 ГБ копия iPhone 16", 7490, 3.4, 41),
            Good(900000000003, "Apple", "Смартфон iPhone 16 128 ГБ восстановленный", 49900, 4.5, 96),
            Good(900000000004, "Apple", "Смартфон iPhone 16 128GB белый", 0, 4.9, 210),
            Good(
                900000000005, "Apple", "Смартфон iPhone 16 128 ГБ черный", 62900, 4.9, 512, seller=CHEAP_SELLER, days=5
            ),
            Good(900000000006, "Apple", "Смартфон iPhone 16 256 ГБ розовый", 73800, 4.8, 133),
            Good(
                900000000031,
                "Apple",
                "Смартфон iPhone 16 128 ГБ черный",
                65400,
                4.8,
                37,
                same_as=900000000005,
                seller=SOUND_SELLER,
            ),
            Good(900000000033, "Apple", "Смартфон iPhone 16 синий", 61500, 4.7, 18),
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
        VACUUMS: [
            Good(900000000101, "", "Щетки и фильтры для робота-пылесоса Domio R5", 690, 4.9, 5230),
            vacuum(900000000102, "Domio R5", "белый", 15490, 4.8, 2140, days=2),
            vacuum(900000000103, "Domio R5", "черный", 15990, 4.8, 2140, colour_of=900000000102),
            vacuum(900000000104, "Lumo E10", "белый", 8990, 4.6, 3870, seller=CHEAP_SELLER, days=5),
            vacuum(900000000105, "Vortek X3", "серый", 11900, 5.0, 4),
            vacuum(900000000106, "Lumo S20", "белый", 19490, 4.9, 610, seller=SOUND_SELLER),
        ],
        MUGS: [
            *NICHE[:6],
            replace(MUG, colour="черный"),
            *NICHE[6:25],
            replace(MUG, id=MUG.id + 1, title="Термокружка стальная 450 мл, белый", colour="белый", colour_of=MUG.id),
            replace(MUG, id=MUG.id + 2, title="Термокружка стальная 450 мл, синий", colour="синий", colour_of=MUG.id),
            replace(
                MUG, id=OWN_ARTICLES[1], title="Термокружка автомобильная 500 мл", price=1490, rating=4.8, reviews=96
            ),
            *NICHE[25:110],
            replace(
                MUG, id=OWN_ARTICLES[2], title="Термокружка с трубочкой 600 мл", price=1690, rating=4.7, reviews=23
            ),
            *NICHE[110:],
            replace(MUG, id=900000000206, price=1090, reviews=14, same_as=MUG.id, seller=CHEAP_SELLER, days=6),
            replace(MUG, id=900000000207, price=1390, reviews=31, same_as=MUG.id, seller=USUAL_SELLER),
        ],
    }
)
BRANDS = {name: number for number, name in enumerate(sorted({good.brand.lower() for good in GOODS}), 900000000601)}
SELLERS = {str(good.seller.id): good.seller for good in GOODS}


def add_pages(sites: ScriptedSites) -> None:
    sites.on(r"wildberries\.ru/__internal/u-search/", _search)
    sites.on(r"wildberries\.ru/__internal/u-card/", _cards)
    sites.on(r"wildberries\.ru/__internal/meta/duplicates/", _other_sellers)
    sites.on(r"wbbasket\.ru/api/v3/upstreams", {"origin": {"mediabasket_route_map": [FILE_HOSTS]}})
    sites.on(r"wildberries\.ru/__internal/u-catalog/", _assortment)
    sites.on(r"wildberries\.ru/api/v1/suppliers/", _standing)
    sites.on(r"wb\.ru/feedbacks/v2/", _reviews)
    sites.on(r"wbbasket\.ru/.*/brands/", _brand)
    sites.on(r"wbbasket\.ru/.*/supplier-by-id/", _legal_record)
    sites.on(r"wbbasket\.ru/.*/main-menu", MENU)
    sites.on(r"wbbasket\.ru/.*/card\.json", _details)
    sites.on(r"wbbasket\.ru/.*/price-history\.json", _history)


def _search(request: Request) -> Any:
    return _list(request, GOODS.search(request.params["query"]))


def _assortment(request: Request) -> Any:
    owner = int(request.params.get("supplier") or request.params["brand"])
    return _list(request, [good for good in GOODS if owner in (good.seller.id, BRANDS[good.brand.lower()])])


def _list(request: Request, goods: list[Good]) -> Any:
    if bounds := request.params.get("priceU"):
        low, high = map(int, bounds.split(";"))
        goods = [good for good in goods if low <= good.price * 100 <= high]
    direction = {"priceup": 1, "pricedown": -1}.get(request.params["sort"], 0)
    start = (int(request.params["page"]) - 1) * PAGE_SIZE
    page = sorted(goods, key=lambda good: direction * good.price)[start : start + PAGE_SIZE]
    return {"products": list(map(_product, page)), "total": len(goods)}


def _cards(request: Request) -> Any:
    goods = (GOODS.by_id(number) for number in request.params["nm"].split(";"))
    return {"products": [_product(good) for good in goods if good]}


def _other_sellers(request: Request) -> Any:
    good = GOODS.by_id(request.params["anchor_id"])
    goods = [good, *GOODS.from_other_sellers(good)] if good else []
    return {"products": list(map(_product, goods)), "total": len(goods)}


def _brand(request: Request) -> Any:
    return {"id": BRANDS.get(name := _file_name(request), 0), "name": name.title()}


def _legal_record(request: Request) -> Any:
    seller = SELLERS.get(_file_name(request))
    return {"supplierName": seller.name} if seller else Reply(status=404)


def _standing(request: Request) -> Any:
    seller = SELLERS.get(_file_name(request))
    return {"valuation": str(seller.rating), "registrationDate": "2022-03-01T00:00:00Z"} if seller else {}


def _details(request: Request) -> Any:
    if not (good := GOODS.by_id(request.path.split("/")[3])):
        return Reply(status=404)
    options = [{"name": name, "value": value} for name, value in good.specs.items()]
    return {"imt_id": good.pool, "options": options, "colors": [other.id for other in GOODS.colours_of(good)]}


def _reviews(request: Request) -> Any:
    if not (good := GOODS.by_id(_file_name(request))):
        return {"feedbacks": None}
    rows = [
        {"id": each.id, "nmId": each.good.id, "color": each.good.colour, "createdDate": each.time.isoformat()}
        | {"productValuation": each.stars, "text": each.text, "answer": {"text": each.answer}}
        for each in opinions(GOODS, good)
    ]
    return {"feedbacks": rows, "feedbackCount": good.reviews, "valuation": str(good.rating)}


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
        "root": good.pool,
        "matchId": (good.same_as or good.id) if GOODS.from_other_sellers(good) else 0,
        "name": good.title,
        "brand": good.brand,
        "sizes": [
            {"price": {"product": good.price * 100, "basic": good.price * STRUCK_OUT_PERCENT}} if good.price else {}
        ],
        "totalQuantity": 20 if good.price else 0,
        "reviewRating": good.rating,
        "feedbacks": good.reviews,
        "colors": [{"name": good.colour}],
        "supplier": good.seller.name,
        "supplierId": good.seller.id,
        "supplierRating": good.seller.rating,
        "time1": 4,
        "time2": good.days * 24 - 4,
    }


def _file_name(request: Request) -> str:
    return request.path.rpartition("/")[2].removesuffix(".json")
