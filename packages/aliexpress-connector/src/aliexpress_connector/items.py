"""Ids and links. Goods from abroad are `<number>`, and those of local sellers are `1_<number>`."""

import re
from typing import Any, NamedTuple

from aliexpress_connector.site import DOMAINS, SITE
from mcp_core import Variant, bad_request, notice
from mcp_core.exchange import with_query
from mcp_core.links import link_host, link_in, on_domain, parse_link

ABROAD, LOCAL = 0, 1
ITEM_ID = r"(1_)?([1-9][0-9]{5,19})"
ITEM_PATH = rf"(?i)/item/{ITEM_ID}(?:\.html|/reviews)?/?"
LONGEST_LOCAL = 10  # digits; this only decides which kind is tried first
GLOBAL_DOMAINS = ("aliexpress.com", "aliexpress.us")


class Item(NamedTuple):
    number: str
    origin: int  # the site's `sourceId`
    sku: str | None = None  # the variant

    @property
    def id(self) -> str:
        return f"{LOCAL}_{self.number}" if self.origin == LOCAL else self.number

    def fields(self) -> dict[str, Any]:
        """The link keeps the variant, or the card might price another one."""
        return {
            "source": "aliexpress",
            "id": self.id,
            "url": with_query(f"{SITE}/item/{self.id}.html", {"sku_id": self.sku}),
            "cross_border": self.origin == ABROAD or None,
            "chosen": Variant(id=self.sku, title=None) if self.sku else None,
        }


def item_at(path: str, sku: object) -> Item | None:
    found = re.fullmatch(ITEM_PATH, path)
    return Item(found[2], LOCAL if found[1] else ABROAD, sku_in(sku)) if found else None


def sku_in(value: object) -> str | None:
    return str(value) if re.fullmatch(r"[1-9][0-9]{0,19}", str(value)) else None


def items_meant(product: str) -> list[Item]:
    """The likeliest first. A bare number may be of either kind."""
    if bare := re.fullmatch(ITEM_ID, product):
        either = (LOCAL, ABROAD) if len(bare[2]) <= LONGEST_LOCAL else (ABROAD, LOCAL)
        return [Item(bare[2], origin) for origin in ((LOCAL,) if bare[1] else either)]
    if on_domain(link_host(link_in(product, DOMAINS + GLOBAL_DOMAINS)) or "", GLOBAL_DOMAINS):
        problem = notice("aliexpress.global_link", "Only aliexpress.ru can be read; other sites' ids may differ.")
        raise bad_request("product", problem, notice("aliexpress.find_on_ru", "Find the product on aliexpress.ru."))
    link = parse_link(product, DOMAINS)
    if (item := item_at(link.path, link.query.get("sku_id"))) is None:
        step = notice("aliexpress.open_link", "If it is a short link, open it and give the address that it leads to.")
        raise bad_request("product", notice("aliexpress.not_a_product", "This link is not a product's page."), step)
    return [item]
