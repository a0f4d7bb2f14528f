"""The category tree and a category's goods."""

from typing import Annotated, Any

from pydantic import Field

from detmir_connector.products import Products, offer_of
from detmir_connector.regions import CODES, region_of
from detmir_connector.site import DOMAINS, SOURCE, api
from mcp_core import Fetch, Listing, ListOptions, Offer, Page, Probe, Result, not_found, notice, supporting
from mcp_core.arguments import LONGEST_LINK, City, Words
from mcp_core.links import find_id
from mcp_core.notices import Warnings
from mcp_core.parsing import Shape, count, dig, text

PAGE_SIZE, CATEGORIES_A_PAGE, MOST_CATEGORIES = 36, 30, 150
ALIAS = r"(?!sortforbrand\b)[a-z0-9_-]{1,100}"  # that one is the page of a brand
NO_CATEGORY = notice("detmir.no_category", "Detsky Mir has no such category; detmir_categories lists their aliases.")

Alias = Field(description="An alias from detmir_categories, or a link to the category", max_length=LONGEST_LINK)
Parent = Field(description="A category's id, alias or link; none for the top ones", max_length=LONGEST_LINK)


class Node(Shape):
    id: str = Field(pattern=r"^[0-9]+$")
    alias: str
    title: Any = None
    products_count: Any = None


class CategoryPage(Shape):
    data: list[Node]
    meta: Any = None


class Category(Result):
    id: str
    alias: str
    title: str | None
    product_count: int | None


class Categories(Result):
    items: list[Category]
    warnings: Warnings


@SOURCE.operation(probe=Probe(expects=("data[].id", "data[].alias")))
async def categories(
    fetch: Fetch, category: Annotated[str | None, Parent, Words] = None, city: City = None
) -> Categories:
    """List Detsky Mir's top categories, or the children of one. Pass an `alias` to detmir_category for its goods."""
    region = region_of(city)
    place = {"parent_id": await _id_of(fetch, _alias_of(category), region)} if category else {"level": "1"}
    filters, missing = place | {"withregion": CODES[region]}, NO_CATEGORY if category else None
    nodes: dict[str, Node] = {}
    for offset in range(0, MOST_CATEGORIES, CATEGORIES_A_PAGE):
        params = {"limit": CATEGORIES_A_PAGE, "offset": offset or None, "meta": "*"}
        page = CategoryPage.read(await api(fetch, "v2/categories", filters, params, missing=missing))
        nodes |= {node.id: node for node in page.data}
        total = count(dig(page.meta, "total")) or 0
        if len(nodes) >= total or len(nodes) < offset + CATEGORIES_A_PAGE:
            break
    unread = notice("detmir.some_categories", "Categories read: {read} of {total}.", read=len(nodes), total=total)
    return Categories(
        items=[
            Category(id=node.id, alias=node.alias, title=text(node.title), product_count=count(node.products_count))
            for node in nodes.values()
        ],
        warnings=[unread] if len(nodes) < total else [],
    )


@SOURCE.operation()
async def category(
    fetch: Fetch, category: Annotated[str, Alias, Words], options: Annotated[ListOptions, supporting(city=True)]
) -> Listing:
    """List the goods in a Detsky Mir category, as detmir_search does. Filters in a pasted link are not applied."""
    alias, region = _alias_of(category), region_of(options.city)

    async def read(offset: int) -> Page[Offer]:
        found = await _products(fetch, alias, region, offset, PAGE_SIZE)
        end, total = offset + len(found.items), found.meta.length
        return Page([offer_of(item) for item in found.items], end if offset < end < total else None, total, region)

    return await options.listing(fetch, read, first=0)


def _alias_of(category: str) -> str:
    path = rf"/catalog/index/name/({ALIAS})(?:/|$)"
    return find_id(category, DOMAINS, bare=ALIAS, path=path, argument="category").lower()


async def _id_of(fetch: Fetch, alias: str, region: str) -> str:
    return alias if alias.isdecimal() else Node.read((await _products(fetch, alias, region, 0, 1)).meta.category).id


async def _products(fetch: Fetch, alias: str, region: str, offset: int, limit: int) -> Products:
    """A filter that the site does not understand gives the whole catalogue, so the alias must be echoed."""
    filters = {"categories[].alias": alias, "withregion": CODES[region]}
    params = {"limit": limit, "offset": offset, "meta": "*"}
    found = Products.read(await api(fetch, "v4/products", filters, params, missing=NO_CATEGORY))
    if dig(found.meta.category, "alias") != alias:
        raise not_found(NO_CATEGORY)
    return found
