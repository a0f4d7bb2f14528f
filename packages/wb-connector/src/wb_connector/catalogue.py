"""Search, the category tree and category feeds."""

import asyncio
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from mcp_core import Fetch, Listing, Offer, Page, Probe, Result, bad_request, not_found, notice
from mcp_core.arguments import LONGEST_LINK, Query, Words
from mcp_core.links import parse_link
from mcp_core.parsing import Shape
from wb_connector.extras import read_extras
from wb_connector.lists import PAGE_SIZE, Options, list_params, page_of
from wb_connector.products import Items
from wb_connector.site import DOMAINS, SOURCE, STATIC, WbSettings, internal, region_of

LAST_PAGE = 60
MENU_TTL = 3600

CategoryId = Field(description="An id from wb_categories, or a link to the category", max_length=LONGEST_LINK)


class MenuNode(Shape):
    id: str
    name: str
    url: str = ""
    search_query: str | None = None
    childs: list["MenuNode"] = Field(default_factory=list)

    def walk(self) -> Iterator["MenuNode"]:
        yield self
        for child in self.childs:
            yield from child.walk()


class Category(Result):
    id: str
    title: str
    children: int


class Categories(Result):
    items: list[Category]


@SOURCE.operation(probe=Probe({"query": "чайник", "limit": 5}, ("products[].name", "sizes[].price.product")))
async def search(fetch: Fetch, query: Query, options: Options) -> Listing:
    """Search Wildberries. Rows mix accessories and refurbished units with the product; to find where one product
    is cheapest use compare_prices. The wallet price is an estimate. A card's price is fresher than a row's."""
    region = region_of(options.city)
    path = f"u-search/exactmatch/ru/common/{fetch.settings(WbSettings).search_version}/search"
    params = {"locale": "ru", "query": query, "resultset": "catalog", "suppressSpellcheck": False}
    params |= list_params(options)

    async def read(number: int) -> Page[Offer]:
        async def ask() -> Any:
            return await internal(fetch, path, region, params | {"page": number})

        data, extras = await asyncio.gather(ask(), read_extras(fetch))
        if _found_nothing(data):  # throttling can look the same
            data = await ask()
        if _found_nothing(data):
            return Page.empty((number - 1) * PAGE_SIZE, 0, region)
        return page_of(Items.read(data), number, LAST_PAGE, region, extras)

    return await options.listing(fetch, read, first=1)


@SOURCE.operation(probe=Probe(expects=("[].name", "childs[].searchQuery")))
async def categories(fetch: Fetch, category: Annotated[str | None, CategoryId, Words] = None) -> Categories:
    """List Wildberries' top categories, or the children of one. Pass an id to wb_category for its goods."""
    parent = await (_find(fetch, category) if category else _menu(fetch))
    return Categories(
        items=[Category(id=node.id, title=node.name, children=len(node.childs)) for node in parent.childs]
    )


@SOURCE.operation()
async def category(fetch: Fetch, category: Annotated[str, CategoryId, Words], options: Options) -> Listing:
    """List the goods in a Wildberries category, as wb_search does."""
    node = await _find(fetch, category)
    if not node.search_query:
        problem = notice("wb.no_feed", "«{name}» has no list of goods of its own.", name=node.name)
        children = [f"{child.id} ({child.name})" for child in node.childs]
        hint = notice("wb.use_child", "Use one of its children: {children}.", children=children)
        raise bad_request("category", problem, hint if children else notice("wb.use_search", "Search by words."))
    return await search(fetch, node.search_query, options)


def _found_nothing(data: Any) -> bool:
    return "products" not in data and "total" not in data and "search_result" in data and "shardKey" in data


async def _menu(fetch: Fetch) -> MenuNode:
    async def read() -> MenuNode:
        roots = (await fetch.get(f"{STATIC}/vol0/data/main-menu-ru-ru-v3.json")).json()
        return MenuNode.read({"id": "", "name": "", "childs": roots})

    return await fetch.remember("menu", read, MENU_TTL)


async def _find(fetch: Fetch, category: str) -> MenuNode:
    wanted = category if category.isdecimal() else parse_link(category, DOMAINS, "category").path.lower().rstrip("/")
    if not wanted.startswith(("/catalog/", "/promotions/")) and not wanted.isdecimal():
        raise bad_request("category", notice("wb.not_a_category", "This link is not a category's page."))
    for node in (await _menu(fetch)).walk():
        if wanted in (node.id, node.url):
            return node
    raise not_found(notice("wb.no_category", "Wildberries has no such category; wb_categories lists them."))
