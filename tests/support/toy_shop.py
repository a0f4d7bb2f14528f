"""A fictional shop on every road, for testing the core. Run as a script, it is a server."""

from mcp_core import (
    FIRST_HIT,
    Card,
    Fetch,
    Home,
    Listing,
    Offer,
    Page,
    Probe,
    Result,
    Road,
    Shop,
    Sign,
    Source,
    listing,
    notice,
    serve,
)
from mcp_core.arguments import City, Cursor, Limit, PriceMax, PriceMin, Product, Query, Sort
from mcp_core.exchange import Render
from mcp_core.links import find_id
from mcp_core.parsing import Shape, money

HOME = "<title>Toy shop</title>"
SIGNS = {"Checking": Sign.CHECK, "Captcha": Sign.CAPTCHA, "Sign in": Sign.LOGIN, "Go away": Sign.BLOCKED}


class Row(Shape):
    id: str
    name: str
    cost: object = None


class Rows(Shape):
    goods: list[Row]
    more: bool = False


class Echo(Result):
    text: str
    url: str


def goods(*ids, more=False, cost=100):
    return {"goods": [{"id": str(id), "name": f"Thing {id}", "cost": cost} for id in ids], "more": more}


def toy_shop(*roads, **options):
    source = Source(
        **{
            "name": "toy",
            "title": "Toy shop",
            "hosts": {"*shop.test": roads or (Road.HTTPS,)},
            "judge": lambda response: SIGNS.get(response.title),
            "home": Home("https://shop.test/", wait=4, storage_headers={"x-device": "device"}),
            "shop": Shop(("shop.test",)),
            "max_bytes": 2**20,
            "files": "receipts",
        }
        | options
    )

    @source.operation(probe=Probe({"query": "tea"}, ("goods[].cost",)))
    async def search(
        fetch: Fetch,
        query: Query,
        limit: Limit = 20,
        cursor: Cursor = None,
        sort: Sort = "popular",
        price_min: PriceMin = None,
        price_max: PriceMax = None,
        city: City = None,
    ) -> Listing:
        """Search."""

        async def read(number: int):
            found = Rows.read((await fetch.get("https://shop.test/search", {"q": query, "page": number})).json())
            offers = [Offer(source="toy", id=r.id, title=r.name, url=None, price=money(r.cost)) for r in found.goods]
            return Page(offers, number + 1 if found.more else None, region="Москва")

        return await listing(
            fetch, read, first=1, limit=limit, cursor=cursor, sort=sort, price_min=price_min, price_max=price_max
        )

    @source.operation(probe=Probe({"product": FIRST_HIT}, (".price",)))
    async def card(fetch: Fetch, product: Product) -> Card:
        """A rendered page."""
        number = find_id(product, ("shop.test",), bare=r"\d+", path=r"/item/(\d+)")
        until = Render(lambda page: page.html.css_first(".price") is not None, wait=3)
        page = await fetch.render(f"https://shop.test/item/{number}", until=until, missing="No such thing.")
        return Card(source="toy", id=number, title="Thing", url=None, price=money(page.html.css_first(".price").text()))

    @source.operation(cache=False)
    async def get(fetch: Fetch, url: str, follow: bool = False, cookie: str = "", retries: int = 2) -> Echo:
        """Any address, as it is."""
        cookies, headers = {"city": cookie} if cookie else {}, {"X-Secret": "s"}
        answer = await fetch.get(url, follow=follow, cookies=cookies, headers=headers, retries=retries)
        return Echo(text=answer.text, url=answer.url)

    @source.operation(cache=False, read_only=False)
    async def order(fetch: Fetch, item: str) -> Echo:
        """A write, which the person is asked about."""
        if (agreed := await fetch.call.confirm(notice("toy.order", "Order {item}?", item=item))) is False:
            return Echo(text="declined", url="")
        answer = await fetch.post("https://shop.test/order", multipart={"item": item, "agreed": agreed}, retries=0)
        return Echo(text=answer.text, url=answer.url)

    return source


if __name__ == "__main__":
    serve(toy_shop(Road.BROWSER))
