"""The demo's invented goods on Detsky Mir, and their pages in the site's own format."""

import json
from typing import Any

from mcp_core import Request
from mcp_core.demo.goods import LEGO, Good, Goods
from mcp_core.transport.scripted import ScriptedSites

GOODS = Goods(
    {
        LEGO: [
            Good(900000000029, "LEGO", "Конструктор LEGO Technic Суперкар 42161", 4999, 4.9, 58),
            Good(900000000030, "LEGO", "Конструктор LEGO Technic Самосвал 42147", 1299, 4.8, 171),
        ],
    }
)


def add_pages(sites: ScriptedSites) -> None:
    sites.on(r"detmir\.ru/search/", _search)
    sites.on(r"detmir\.ru/v2/products/", _card)


def _search(request: Request) -> Any:
    goods = GOODS.search(request.params["qt"])
    state = {
        "catalog": {"data": {"items": list(map(_product, goods)), "meta": {"length": len(goods), "offset": 0}}},
        "region": {"data": {"iso": "RU-MOW"}},
        "search": {"suggestions": [{"title": good.title} for good in goods]},
    }
    return f"<script>window.appData = JSON.parse({json.dumps(json.dumps(state))})</script>"


def _card(request: Request) -> Any:
    good = GOODS.by_id(request.path.rpartition("/")[2])
    return {"item": _product(good)} if good else {"status": 404}


def _product(good: Good) -> dict[str, Any]:
    return {
        "id": str(good.id),
        "title": good.title,
        "brands": [{"title": good.brand}],
        "price": {"price": good.price},
        "isAvailableOnline": True,
        "rating": good.rating,
        "review_count": good.reviews,
    }
