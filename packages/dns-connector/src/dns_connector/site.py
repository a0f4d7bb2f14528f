"""Where DNS lives, how it refuses, and how its ids and links are written."""

import re
from urllib.parse import urlsplit

from mcp_core import Home, Response, Road, Shop, Sign, Source, bad_request, notice
from mcp_core.links import find_id, link_in, parse_link
from mcp_core.parsing import attribute_at

SITE = "https://www.dns-shop.ru"
DOMAINS = ("dns-shop.ru",)

CODE, URL_ID, GUID = r"\d{4,9}", r"[0-9a-f]{16}", r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
PRODUCT_PATH = rf"/product/(?:(?:analog|opinion|characteristics|service-rating|communicator)/)?({URL_ID})(?:/|$)"
CLEARANCE_PATH = rf"/catalog/(markdown|stale-stock)/({GUID})"


def judge(response: Response) -> Sign | None:
    """A search page's title repeats the query, but always names the shop."""
    if response.title.startswith("Доступ ограничен") and "DNS" not in response.title:
        return Sign.BLOCKED
    return Sign.CHECK if response.status == 401 else None


SOURCE = Source(
    name="dns",
    title="DNS",
    hosts=dict.fromkeys(("www.dns-shop.ru", "restapi.dns-shop.ru"), (Road.BROWSER,)),
    domains=DOMAINS,
    gap=2,
    jitter=0.5,
    rest=300,
    judge=judge,
    home=Home(f"{SITE}/"),
    shop=Shop(
        DOMAINS,
        aliases=("днс", "dns shop"),
        perks={"dns_online_payment": "online_payment"},
        image_hosts=("c.dns-shop.ru",),
    ),
)


def url_id(guid: str) -> str:
    return guid[:8] + guid[9:13] + guid[-5:-1]


def product_key(product: str) -> str:
    """A product's code, or its 16-hex URL id."""
    product = link_in(product, DOMAINS).lower()
    if re.fullmatch(GUID, product):
        return url_id(product)
    if "/" in product and re.match(CLEARANCE_PATH, parse_link(product, DOMAINS).path):
        problem = notice("dns.clearance_link", "The pages of DNS's clearance and marked-down units cannot be read.")
        raise bad_request(
            "product", problem, notice("dns.search_for_unit", "Search DNS for the unit to see its price.")
        )
    return find_id(product, DOMAINS, bare=f"{CODE}|{URL_ID}", path=PRODUCT_PATH)


def is_catalogue(url: str) -> bool:
    """The only redirects that we follow."""
    return urlsplit(url).path.startswith(("/search/", "/catalog/", "/product/", "/brand/"))


def ajax_headers(page: Response) -> dict[str, str]:
    token = attribute_at(page.html, 'meta[name="csrf-token"]', "content")
    return {"X-CSRF-Token": token or "", "X-Requested-With": "XMLHttpRequest"}
