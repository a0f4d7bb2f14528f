"""Wildberries in its own format, a shop that lists as Ozon does, and a workbook read back."""

import time
from pathlib import Path
from typing import Annotated

import openpyxl
import pytest

import report_connector
import wb_connector
from marketplace_connector.cli.main import build_parser
from mcp_core import Card, Fetch, Listing, ListOptions, Offer, Offers, Page, Shop, Source, not_found, supporting
from mcp_core.runtime import Runtime
from mcp_core.shop import Assortment
from mcp_core.transport.scripted import Reply


class Wildberries:
    def __init__(self, sites):
        self.goods, self.searches, self.reviews = {}, {}, []
        self.shop, self.total = [], None  # the seller's list, and its count if that is not its length
        sites.on("u-card/", self._cards)
        sites.on("u-search/", self._search)
        sites.on("u-catalog/", self._catalogue)
        sites.on("meta/duplicates/", self._others)
        hosts = [{"vol_range_from": 0, "vol_range_to": 10**8, "host": "basket.wbbasket.ru"}]
        sites.on("upstreams", {"origin": {"mediabasket_route_map": [{"method": "range", "hosts": hosts}]}})
        sites.on(r"card\.json", {"imt_id": 77})
        sites.on("feedbacks/v2/", lambda _: {"feedbacks": self.reviews, "feedbackCount": len(self.reviews)})

    def sell(self, article, price=1000, name=None, **fields):
        self.goods[article] = {
            "id": article,
            "name": name or f"Кружка {article}",
            "sizes": [{"price": {"product": round(price * 100)}} if price else {}],
            "totalQuantity": 5 if price else 0,
            "matchId": 0,
        } | fields
        return self.link(article)

    def link(self, article):
        return f"https://www.wildberries.ru/catalog/{article}/detail.aspx"

    def rank(self, keyword, length, places, dest=None):
        """A search of strangers' goods, with ours at the given places."""
        self.searches[keyword, dest] = [places.get(place, 100_000 + place) for place in range(1, length + 1)]

    def _product(self, article):
        if article not in self.goods:
            self.sell(article)
        return self.goods[article]

    def _page(self, articles, request, total=None):
        start = (int(request.params["page"]) - 1) * 100
        return {"products": list(map(self._product, articles[start : start + 100])), "total": total or len(articles)}

    def _search(self, request):
        query, dest = request.params["query"], request.params["dest"]
        return self._page(self.searches.get((query, dest)) or self.searches.get((query, None), []), request)

    def _catalogue(self, request):
        if bounds := request.params.get("priceU"):
            low, high = map(int, bounds.split(";"))
            prices = ((each, self.goods[each]["sizes"][0]["price"]["product"]) for each in self.shop)
            return self._page([each for each, price in prices if low <= price <= high], request)
        return self._page(self.shop, request, self.total)

    def _cards(self, request):
        return {"products": [self.goods[int(n)] for n in request.params["nm"].split(";") if int(n) in self.goods]}

    def _others(self, request):
        return {"products": [g for g in self.goods.values() if g["matchId"] == int(request.params["match_id"])]}


@pytest.fixture
def wb(sites):
    return Wildberries(sites)


@pytest.fixture
def too_many_requests():
    return Reply(status=429, headers={"Retry-After": "600"})


@pytest.fixture
def bazaar():
    """Its lists have no count and show only a card-holder's price. A card is (price, card price), or an error."""
    source = Source(name="bazaar", title="Bazaar", shop=Shop(("bazaar.test",)))
    source.pages, source.cards, source.others, source.asked = [], {}, [], []
    source.currency = "RUB"

    def fields(id, price, card_price):
        about = {"source": "bazaar", "id": id, "title": "Чайник", "url": f"https://bazaar.test/{id}"}
        return about | {"price": price, "conditional_price": card_price, "price_condition": "card"}

    @source.operation()
    async def assortment(fetch: Fetch, seller: str, options: Annotated[ListOptions, supporting()]) -> Assortment:
        async def read(number):
            rows = [Offer(**fields(id, None, price)) for id, price in source.pages[number]]
            return Page(rows, number + 1 if number + 1 < len(source.pages) else None)

        return Assortment(**dict(await options.listing(fetch, read, first=0)))

    @source.operation()
    async def search(fetch: Fetch, query: str, options: Annotated[ListOptions, supporting()]) -> Listing:
        return Listing(
            items=[Offer(**fields(id, *card), currency=source.currency) for id, card in source.cards.items()]
        )

    @source.operation()
    async def card(fetch: Fetch, product: str) -> Card:
        source.asked.append(id := product.rpartition("/")[2])
        if isinstance(found := source.cards.get(id, not_found("No such thing.")), Exception):
            raise found
        return Card(**fields(id, *found), in_stock=bool(found[0]), seller=f"Seller {id}", currency=source.currency)

    @source.operation()
    async def offers(fetch: Fetch, product: str) -> Offers:
        return Offers(items=[Offer(**fields(id, None, price) | {"title": None}) for id, price in source.others])

    return source


@pytest.fixture
async def tools(serve, wb, bazaar):
    return await serve(report_connector.SOURCE, wb_connector.SOURCE, bazaar)


@pytest.fixture
def command(sites, wb, capsys):
    """Runs a command line in a runtime of its own, and gives its exit code and output."""

    async def run(*words):
        args = build_parser().parse_args(list(map(str, words)))
        async with Runtime([wb_connector.SOURCE], transport=sites) as runtime:
            code = await args.run(args, runtime)
        return code, capsys.readouterr().out

    return run


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on."""

    def move(hours):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + hours * 3600)

    return move


@pytest.fixture
def read():
    """A result's workbook: each sheet as a list of rows by heading."""

    def sheets(result):
        book = openpyxl.load_workbook(Path(result["file"]))
        tables = {sheet.title: list(sheet.values) for sheet in book}
        return {name: [dict(zip(head, row, strict=True)) for row in rows] for name, (head, *rows) in tables.items()}

    return sheets
