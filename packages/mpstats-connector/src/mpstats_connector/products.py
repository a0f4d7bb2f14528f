"""Ozon's and Wildberries' ids and links."""

import re
from typing import Literal

from mcp_core import bad_request
from mcp_core.links import link_host, on_domain, parse_link

Marketplace = Literal["ozon", "wb"]

NUMBER = r"[1-9]\d{0,11}"
PAGES: dict[Marketplace, tuple[str, str]] = {
    "ozon": ("ozon.ru", rf"/product/(?:[^/]*-)?({NUMBER})(?:/|$)"),  # earlier numbers in a slug are model numbers
    "wb": ("wildberries.ru", rf"/catalog/({NUMBER})(?:/(?:detail\.aspx|feedbacks|questions|other-sellers))?/?$"),
}


def product_of(product: str, named: Marketplace | None) -> tuple[Marketplace | None, int]:
    """The marketplace and the id. A bare number does not say whose it is: both use the same ones."""
    if re.fullmatch(NUMBER, product, re.ASCII):
        return named, int(product)
    for marketplace, (domain, path) in PAGES.items():
        if on_domain(link_host(product) or "", [domain]):
            found = re.match(path, parse_link(product, [domain]).path, re.ASCII | re.IGNORECASE)
            if not found:
                raise bad_request("product", f"this link on {domain} holds no product id; pass the product page's")
            if named not in (None, marketplace):
                raise bad_request("product", f"the link is on {domain}, but this call is about {PAGES[named][0]}")
            return marketplace, int(found[1])
    raise bad_request("product", "expected an id, or a link on ozon.ru or wildberries.ru")
