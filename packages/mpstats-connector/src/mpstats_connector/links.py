"""Ozon's and Wildberries' ids and links."""

import re
from typing import Literal

from mcp_core import Notice, bad_request, notice
from mcp_core.links import foreign_storefront, link_host, link_in, on_domain, parse_link

Marketplace = Literal["ozon", "wb"]

NUMBER = r"[1-9]\d{0,11}"
DOMAINS = ("ozon.ru", "wildberries.ru", "wb.ru")
PATHS: dict[Marketplace, str] = {
    "ozon": rf"/(?:product|context/detail/id)/(?:[^/]*-)?({NUMBER})(?:/|$)",  # slugs hold model numbers too
    "wb": rf"/catalog/({NUMBER})(?:/(?:detail\.aspx|feedbacks|questions|other-sellers))?/?$",
}
ALL_SIZES = notice("mpstats.all_sizes", "The figures are for the whole article, not for the size in the link.")


def product_of(product: str, named: Marketplace | None) -> tuple[Marketplace | None, int, list[Notice]]:
    """The marketplace, the id and any warning. A bare number does not say whose it is: both use the same ones."""
    if re.fullmatch(NUMBER, product, re.ASCII):
        return named, int(product), []
    host = link_host(link_in(product, DOMAINS)) or ""
    if not on_domain(host, DOMAINS):
        other = notice("mpstats.other_host", "Give an id, or a link on ozon.ru or wildberries.ru.")
        raise bad_request("product", foreign_storefront(host, DOMAINS) or other)
    link = parse_link(product, DOMAINS)
    marketplace: Marketplace = "ozon" if on_domain(host, ["ozon.ru"]) else "wb"
    by_query = marketplace == "wb" and link.path.rstrip("/") == "/product"
    path = f"/catalog/{link.query.get('card')}" if by_query else link.path
    if not (found := re.match(PATHS[marketplace], path, re.ASCII | re.IGNORECASE)):
        raise bad_request("product", notice("mpstats.not_a_product", "This link is not a product's page."))
    if named not in (None, marketplace):
        problem = notice(
            "mpstats.other_shop", "The link is on {host}, but the call is for {shop}.", host=host, shop=named
        )
        raise bad_request("product", problem)
    return marketplace, int(found[1]), [ALL_SIZES] if marketplace == "wb" and "size" in link.query else []
