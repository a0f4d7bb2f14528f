"""Which of a page's marked products the page is about."""

import re
from functools import reduce
from typing import TYPE_CHECKING

from mcp_core.markup.items import HOLDS_HEADING, Item, is_a, items, json_ld, json_ld_scripts, microdata, text_of
from mcp_core.markup.product import MarkedProduct
from mcp_core.parsing import attribute_at, text

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

PRODUCT_TYPES = ("Product", "ProductGroup", "IndividualProduct", "ProductModel", "Book")


def page_product(page: "LexborHTMLParser") -> MarkedProduct | None:
    """Of several, it is the one that holds the heading, or that the heading names. A category is none."""
    linked, inline = _products(page)
    headed = [item for item in inline if HOLDS_HEADING in item]
    by_name: dict[str, MarkedProduct] = {}
    for product in map(MarkedProduct.of, (*linked, *(headed or inline))):
        key = _words(product.name)
        by_name[key] = by_name[key].filled_from(product) if key in by_name else product
    if len(by_name) > 1:
        heading = page.css_first("h1")
        named = _named_by(_words(heading.text(separator=" ") if heading else None), list(by_name))
        own = _words(text_of(headed[0], "name")) if headed else None
        by_name = {key: by_name[key] for key in (named, own) if key}
    found = reduce(MarkedProduct.filled_from, by_name.values()) if by_name else None
    return None if found is None or found.is_category else found


def marked_products(page: "LexborHTMLParser") -> list[MarkedProduct]:
    """Those of JSON-LD, then those of microdata. Related goods and the rows of a list are left out."""
    return [MarkedProduct.of(item) for form in _products(page) for item in form]


def open_graph_product(page: "LexborHTMLParser") -> MarkedProduct | None:
    """For a page with one OpenGraph price. It has no name, since `og:title` is the page's and not the product's."""

    def stated(*names: str) -> set[str]:
        tags = page.css(", ".join(f'meta[{key}="{name}"]' for name in names for key in ("property", "name")))
        return set(filter(None, (text(tag.attrs.get("content")) for tag in tags)))

    prices = stated("product:sale_price:amount") or stated("product:price:amount", "og:price:amount")
    currencies = stated("product:price:currency", "og:price:currency")
    if len(prices) != 1 or len(currencies) > 1:
        return None
    offer = {"price": [*prices], "priceCurrency": [*currencies], "availability": [*stated("product:availability")]}
    image = attribute_at(page, 'meta[property="og:image"]', "content")
    return MarkedProduct.of({"offers": offer, "brand": [*stated("product:brand")], "image": image})


def page_category(page: "LexborHTMLParser") -> str | None:
    """The last breadcrumb that is a link."""
    trails = (item for item in json_ld(json_ld_scripts(page)) if is_a(item, "BreadcrumbList"))
    linked = [crumb for trail in trails for crumb in items(trail.get("itemListElement")) if crumb.get("item")]
    return text_of(linked[-1], "name", "item.name") if linked else None


def _products(page: "LexborHTMLParser") -> tuple[list[Item], list[Item]]:
    linked = [item for item in json_ld(json_ld_scripts(page)) if is_a(item, *PRODUCT_TYPES)]
    return linked, [item for item in microdata(page) if is_a(item, *PRODUCT_TYPES)]


def _named_by(heading: str, names: list[str]) -> str | None:
    """The longest name in the heading, unless the heading names two things."""
    named = [name for name in names if name.strip() and name in heading]
    longest = max(named, key=len, default="")
    return longest if named and all(name in longest for name in named) else None


def _words(name: str | None) -> str:
    return " ".join(["", *re.findall(r"\w+", (name or "").lower()), ""])
