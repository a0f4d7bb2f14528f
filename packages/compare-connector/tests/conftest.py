"""Shops whose goods change between calls, a past to put in the store, and the commands."""

import argparse
import asyncio
import json
import math
import os
import time
from contextlib import closing
from pathlib import Path

import pytest
from fake_shops import PERKS

from compare_connector import SOURCE
from compare_connector.commands import register
from compare_connector.comparison import ranking
from compare_connector.history import store
from compare_connector.matching import Judgement
from mcp_core import Call, Card, Listing, Offer, Reason, RynokError, Shop, Source, not_found
from mcp_core.arguments import City, Limit, Product, Query
from mcp_core.models import PricePoint, PriceSeries
from mcp_core.notices import quoted
from mcp_core.runtime import Runtime


class Stall:
    """A search finds the goods whose title has the query's first word."""

    def __init__(self, name, *, with_history=False):
        self.source = source = Source(
            name=name,
            title=name.title(),
            shop=Shop((f"{name}.test",), perks=PERKS.get(name, {}), russian_title=f"Магазин {name}"),
        )
        self.goods, self.in_rows, self.on_cards, self.asked = {}, {}, {}, []
        self.delisted = set()  # ids that the search lists but that have no card
        self.error, self.delay, self.region = None, 0, None
        self.series, self.series_delay = [], 0
        self.refuses_after = math.inf  # this many questions

        @source.operation(cache=False)
        async def search(call: Call, query: Query, limit: Limit = 20, city: City = None) -> Listing:
            await self._answer(query)
            rows = [good | self.in_rows.get(good["id"], {}) for good in self.goods.values()]
            items = [Offer(**row) for row in rows if query.split()[0].lower() in row["title"].lower()]
            return Listing(items=items, region=self.region or city or "Москва")

        @source.operation(cache=False)
        async def card(call: Call, product: Product, city: City = None) -> Card:
            await self._answer(product)
            if (good := self.goods.get(product.partition("?")[0].rpartition("/")[2])) is None or good[
                "id"
            ] in self.delisted:
                raise not_found("No such product.")
            return Card(**good | self.on_cards.get(good["id"], {}), region=self.region or city or "Москва")

        async def history(call: Call, product: Product) -> PriceSeries:
            await asyncio.sleep(self.series_delay)
            return PriceSeries(items=[PricePoint(date=date, price=price) for date, price in self.series])

        if with_history:
            source.operation(cache=False)(history)

    def sell(self, number, title, price, **more):
        name = self.source.name
        about = {"source": name, "id": str(number), "title": title, "url": f"https://{name}.test/{number}"}
        self.goods[str(number)] = about | {"price": price, "in_stock": True} | more
        return about["url"]

    async def _answer(self, question):
        self.asked.append(question)
        await asyncio.sleep(self.delay)
        if self.error:
            raise self.error
        if len(self.asked) > self.refuses_after:
            raise RynokError("transport_down", "Refused.", reason=Reason.BLOCKED)


class PlainMatcher:
    """Everything matches, but that each "?" in a title makes it less sure, until the spec "Same" says yes or no."""

    def __init__(self, query, **options):
        self.query, self.options, self.candidates = query, options, []
        self.corrections = {}

    def judge(self, candidates):
        self.candidates = candidates
        self.corrections = {"чайнек": "чайник"} if "чайнек" in self.query.lower() and candidates else {}
        return list(map(self._judgement, candidates))

    def _judgement(self, candidate):
        same, doubts = dict(candidate.specs).get("Same"), candidate.title.count("?")
        if same == "yes" or not (same or doubts):
            return Judgement("match", quoted("matches"), (), 1)
        return Judgement("variant", quoted("differs"), (), 1 / (1 + doubts), None if same else quoted("Is it?"))


@pytest.fixture
def matchers(monkeypatch):
    """Stands a PlainMatcher in for the real one, and lists those that were made."""
    made = []
    monkeypatch.setattr(ranking, "Matcher", lambda *a, **k: made.append(PlainMatcher(*a, **k)) or made[-1])
    return made


@pytest.fixture
def wb():
    return Stall("wb", with_history=True)


@pytest.fixture
def ozon():
    return Stall("ozon")


@pytest.fixture
def start(serve, wb, ozon):
    """`tools = await start()`, once the settings are made."""
    return lambda **options: serve(SOURCE, wb.source, ozon.source, **options)


@pytest.fixture
def home(sealed):
    return Path(os.environ["RYNOK_HOME"])


@pytest.fixture
def remember(home):
    """Records `{days ago: price}` for a product, as if it had been seen then."""

    def record(prices, source="wb", item="1", kind="ordinary", region="Москва", origin="card"):
        about = source, item, "RUB", "As it was", f"https://{source}.test/{item}", kind, region, origin
        rows = [(*about, prices[ago], int(time.time()) - ago * store.DAY) for ago in sorted(prices, reverse=True)]
        with closing(store.open_for_writing(home / store.FILE)) as database:
            store.record(database, json.dumps(rows).encode())

    return record


@pytest.fixture
def command(wb, ozon, capsys, monkeypatch):
    """`code, output = await command("watch", "list")`: a command in a runtime of its own, as in a new process."""
    monkeypatch.setenv("COLUMNS", "200")

    async def run(*words):
        parser = argparse.ArgumentParser()
        register(parser.add_subparsers())
        args = parser.parse_args(map(str, words))
        async with Runtime([SOURCE, wb.source, ozon.source], demo=getattr(args, "demo", False)) as runtime:
            code = await args.run(args, runtime)
        return code, capsys.readouterr().out.replace("\u00a0", " ")

    return run
