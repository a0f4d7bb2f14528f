"""How many requests comparisons, baskets and watches send, and when, on slow and paced sites."""

import asyncio
from collections import Counter

import pytest
from fake_clock import SlowSites, now, on_fake_clock

from compare_connector import SOURCE
from mcp_core import Card, Fetch, Listing, Offer, Offers, Page, Road, Shop, Source, listing
from mcp_core.arguments import Cursor, Limit, PriceMin, Product, Query, Sort
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from mcp_core.shop import Cards
from mcp_core.testing import kinds, kinds_in
from mcp_core.transport.scripted import Reply

PAGE = 4
LINES = [f"пылесос philips fc{model}" for model in range(9700, 9720)]


def shop(name, *prices, title="{}", on_card=None, batch=False, sellers=False, **options):
    """It has every query's product at these prices, which are also the ids. `on_card` changes one; None delists it."""
    hosts, about = {f"{name}.test": (Road.HTTPS,)}, Shop((f"{name}.test",), **options)
    source = Source(name=name, title=name.title(), hosts=hosts, gap=3, shop=about)

    def fields(price, words="Товар"):
        return {"source": name, "id": str(price), "title": words, "url": f"https://{name}.test/{price}", "price": price}

    def card_of(product):
        listed = int(product.rpartition("/")[2])
        price = (on_card or {}).get(listed, listed)
        return price and Card(**fields(listed) | {"price": price, "in_stock": True})

    @source.operation()
    async def search(
        fetch: Fetch,
        query: Query,
        limit: Limit = 20,
        cursor: Cursor = None,
        sort: Sort = "popular",
        price_min: PriceMin = None,
    ) -> Listing:
        async def read(number):
            await fetch.get(f"https://{name}.test/{sort}{number}", {"q": query})
            found = [price for price in (prices if sort == "popular" else sorted(prices)) if price >= (price_min or 0)]
            titled = title if callable(title) else lambda price: title
            rows = [
                Offer(**fields(price, titled(price).format(query))) for price in found[(number - 1) * PAGE :][:PAGE]
            ]
            return Page(rows, number + 1 if len(found) > number * PAGE else None)

        return await listing(fetch, read, first=1, limit=limit, cursor=cursor)

    @source.operation(cache=False)
    async def card(fetch: Fetch, product: Product) -> Card:
        await fetch.get(f"https://{name}.test/card")
        return card_of(product)

    async def cards(fetch: Fetch, products: list[Product]) -> Cards:
        await fetch.get(f"https://{name}.test/cards")
        return Cards(items=[], each=list(map(card_of, products)))

    async def offers(fetch: Fetch, product: Product) -> Offers:
        await fetch.get(f"https://{name}.test/offers")
        return Offers(items=[])

    for ability in [cards] * batch + [offers] * sellers:
        source.operation(cache=False)(ability)
    return source


def cheap(**options):
    return shop("wb", *range(17_000, 17_012), 14_990, **options)


def dear(name="dns", **options):
    return shop(name, *range(18_000, 18_012), **options)


class Server(Runtime):
    def __init__(self, *shops):
        self.sites = SlowSites()
        super().__init__([SOURCE, *shops], transport=self.sites)

    async def ask(self, tool, caller=None, **arguments):
        return (await self.call(self.operation(tool), arguments, caller)).as_dict()

    async def compare(self, query=LINES[0], **arguments):
        return await self.ask("compare_prices", query=query, **arguments)

    async def repeat(self, unfinished, tool, **arguments):
        results = [await self.ask(tool, **arguments)]
        while results[-1].get(unfinished):
            await asyncio.sleep(10)
            results.append(await self.ask(tool, **arguments))
        return results

    def searched_twice(self):
        searches = Counter((each.source, each.path, each.query) for each in self.sites.sent if each.query)
        return [search for search, count in searches.items() if count > 1]


@on_fake_clock
async def test_each_shop_is_asked_only_what_can_change_the_answer():
    unrelated = dear("lamoda", title="Платье вечернее")
    shops = cheap(), dear(), dear("ozon", sellers=True), dear("mega", card_has_cheapest_seller=True), unrelated
    async with Server(*shops) as server:
        found = await server.compare()
    searches = ["popular1", "price_asc1"]
    assert {each.name: server.sites.paths(each.name) for each in shops} == {
        "wb": [*searches, "card"],
        "dns": searches,
        "ozon": [*searches, "card", "offers"],
        "mega": [*searches, "card"],
        "lamoda": ["popular1"],
    }
    assert (found["cheapest"]["price"], found["complete"], round(now())) == (14_990, True, 11)
    assert kinds(found["sources"][-1]["warnings"]) == ["nothing_related"]


@on_fake_clock
async def test_the_second_page_is_read_when_the_sorted_one_stops_short_of_the_product():
    def title(price):
        return "Фильтр для {}" if price < 14_000 else "{}"

    async with Server(shop("wb", *range(17_000, 17_004), 14_990, *range(9000, 9008), title=title)) as server:
        assert (await server.compare())["cheapest"]["price"] == 14_990
    assert server.sites.paths("wb") == ["popular1", "price_asc1", "popular2", "card"]


@on_fake_clock
async def test_a_beaten_shops_card_is_read_once_the_leaders_card_undoes_its_lead():
    async with Server(shop("wb", 14_990, on_card={14_990: 19_000}), dear(on_card={18_000: 17_900})) as server:
        assert (await server.compare())["cheapest"]["price"] == 17_900


@on_fake_clock
async def test_one_request_reads_many_cards():
    wb = shop("wb", 15_000, 15_001, 15_002, 15_003, on_card={15_000: None, 15_001: 16_000}, batch=True)
    async with Server(wb) as server:
        found = await server.compare()
    assert [item["price"] for item in found["items"]] == [15_002, 15_003, 16_000]
    assert (server.sites.paths("wb"), found["warnings"]) == (["popular1", "cards"], [])


@on_fake_clock
async def test_calls_at_once_take_turns_and_none_is_called_late():
    async with Server(cheap(), dear()) as server:
        found = await asyncio.gather(*map(server.compare, LINES[:4]))
    assert ([each["complete"] for each in found], now() > 25) == ([True] * 4, True)
    assert [each.query for each in server.sites.sent if each.source == "wb"][:8] == LINES[:4] * 2


@on_fake_clock
async def test_a_late_shop_is_read_on_and_the_repeated_call_sends_nothing_twice(monkeypatch):
    monkeypatch.setenv("WB_CACHE_TTL", "0")
    async with Server(cheap(), dear()) as server:
        server.sites.seconds["wb"] = 20
        first = await server.compare()
        assert (round(now()), first["complete"], kinds(first["warnings"])[:2]) == (25, False, ["cut_short", "goes_on"])
        await asyncio.sleep(20)
        second = await server.compare()
    assert (second["cheapest"]["price"], second["complete"], second["warnings"]) == (14_990, True, [])
    assert server.sites.paths("wb") == ["popular1", "price_asc1", "card"]


@on_fake_clock
async def test_a_queue_that_outlasts_the_call_is_named_as_ours():
    async with Server(cheap()) as server:
        last = (await asyncio.gather(*map(server.compare, LINES)))[-1]
    assert last["sources"][0]["error"]["reason"] == "queued"


@on_fake_clock
async def test_progress_carries_the_best_offer_so_far():
    steps = []
    async with Server(cheap(), dear()) as server:
        await server.compare(caller=Caller(on_progress=lambda step: steps.append((round(now()), step.best))))
    first_said = {best.params.get("price"): at for at, best in reversed(steps)}
    assert (first_said[None], first_said[17_000], first_said[14_990]) == (0, 2, 5)


@on_fake_clock
async def test_a_basket_keeps_its_slowest_site_busy_between_calls():
    async with Server(cheap(), dear()) as server:
        results = await server.repeat("pending", "compare_basket", items=LINES)
    pending = [len(result.get("pending", ())) for result in results]
    assert kinds_in(results[0]["warnings"][0]) >= {"basket.pending", "basket.go_on"}
    assert 20 > pending[0] > pending[1] > pending[2] > pending[-1]
    assert [(item["line"], item["price"]) for item in results[-1]["split"]["items"]] == [
        (line, 14_990) for line in range(1, 21)
    ]
    assert (results[-1]["complete"], server.searched_twice(), len(server.sites.paths("dns"))) == (True, [], 40)
    assert [round(each.at) for each in server.sites.sent if each.source == "wb"] == list(range(0, 180, 3))


@on_fake_clock
async def test_a_comparison_is_not_held_up_by_a_basket():
    async with Server(cheap()) as server:
        await server.ask("compare_basket", items=LINES[1:])
        began = now()
        assert (await server.compare())["complete"]
        assert now() - began < 22


@on_fake_clock
async def test_the_best_single_shops_cards_are_read_though_it_wins_no_line():
    wb = shop("wb", 14_990, title=LINES[0])
    async with Server(wb, shop("dns", 18_000, on_card={18_000: 18_500})) as server:
        basket = await server.ask("compare_basket", items=LINES[:2])
    assert (basket["single"]["source"], basket["single"]["total"]) == ("dns", 37_000)
    assert Counter(server.sites.paths("dns")) == {"popular1": 2, "card": 2}


@on_fake_clock
async def test_a_cancelled_basket_stops_and_keeps_its_finished_lines():
    async with Server(cheap()) as server:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(server.ask("compare_basket", items=LINES[:6]), 30)
        await asyncio.sleep(100)
        assert server.sites.sent[-1].at <= 30
        server.sites.sent.clear()
        assert (await server.ask("compare_basket", items=LINES[:6]))["complete"]
    assert server.sites.paths("wb").count("card") < 6


@on_fake_clock
async def test_a_refusal_ends_a_baskets_requests_to_that_shop():
    async with Server(cheap(), dear()) as server:
        server.sites.on("dns.test", Reply(status=403))
        basket = (await server.repeat("pending", "compare_basket", items=LINES))[-1]
    assert (server.sites.paths("dns"), len(basket["split"]["items"]), basket["complete"]) == (["popular1"], 20, False)


@on_fake_clock
async def test_a_round_of_watches_goes_on_between_calls_and_checks_each_once():
    async with Server(cheap(), dear()) as server:
        for line in LINES[:10]:
            await server.ask("watch_add", product=line, target_price=15_000)
        server.sites.sent.clear()
        first = await server.ask("watch_list", check=True)
        await asyncio.sleep(120)
        second = await server.ask("watch_list", check=True)
    assert (first["remaining"], "remaining" in second) == (10 - len(first["events"]), False)
    assert kinds_in(first["warnings"][-1]) >= {"watch.late", "watch.go_on"}
    assert sorted(event["watch"] for event in first["events"] + second["events"]) == list(range(1, 11))
    assert (len(server.sites.sent), server.searched_twice()) == (50, [])


@on_fake_clock
async def test_watched_links_share_one_request():
    changes = {}
    async with Server(shop("wb", on_card=changes, batch=True)) as server:
        for price in (100, 200, 300):
            await server.ask("watch_add", product=f"https://wb.test/{price}", target_price=90)
        changes |= {100: None, 300: 80}
        server.sites.sent.clear()
        result = await server.ask("watch_list", check=True)
    assert [watch["status"] for watch in result["items"]] == ["not_checked", "on_sale", "on_sale"]
    assert ([event["watch"] for event in result["events"]], server.sites.paths("wb")) == ([3], ["cards"])


@on_fake_clock
async def test_a_restock_watch_reads_the_card_of_a_beaten_shop():
    async with Server(cheap(), dear()) as server:
        await server.ask("watch_add", product=LINES[0], restock=True)
    assert server.sites.paths("dns")[-1] == "card"
