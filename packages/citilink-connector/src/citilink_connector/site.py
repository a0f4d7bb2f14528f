"""Where Citilink lives, how it refuses, and how its links are written."""

import re

from mcp_core import Home, Notice, Response, Road, Shop, Sign, Source, bad_request, notice
from mcp_core.links import parse_link

SITE = "https://www.citilink.ru"
DOMAINS = ("citilink.ru",)
PRODUCT_ID = r"\d{1,9}|m\d{1,9}"
PRODUCT_PATH = rf"/product/(?:([\w-]+)-)?({PRODUCT_ID})(?:/[a-z-]+)?/?"


def judge(response: Response) -> Sign | None:
    """The first 429 is a script check. A 503 is judged only once its retries are spent."""
    if response.status == 429 and (response.title == "Загрузка..." or b'data-name="_pcl"' in response.body):
        return Sign.CHECK
    return Sign.BLOCKED if response.status == 503 else None


SOURCE = Source(
    name="citilink",
    title="Citilink",
    hosts={"www.citilink.ru": (Road.BROWSER,)},
    domains=DOMAINS,
    gap=2.5,
    jitter=0.2,
    rest=300,
    judge=judge,
    home=Home(f"{SITE}/"),
    shop=Shop(DOMAINS, russian_title="Ситилинк", perks={"citilink_club": "club"}),
)


def product_in(path: str) -> tuple[str, str | None] | None:
    """The id and the slug in a product's path."""
    found = re.fullmatch(PRODUCT_PATH, path.lower(), re.ASCII)
    return (found[2].upper(), found[1]) if found else None


def product_of(product: str) -> tuple[str, str | None]:
    if re.fullmatch(PRODUCT_ID, product.lower(), re.ASCII):
        return product.upper(), None
    found = product_in(parse_link(product, DOMAINS).path)
    if not found:
        raise bad_request("product", notice("citilink.not_a_product", "This link is not a product's page."))
    return found


def no_product(number: str) -> Notice:
    return notice("citilink.no_product", "Citilink has no product {id}.", id=number)


def product_url(number: str, slug: object) -> str | None:
    """Archived goods have no slug, and a link without one is not known to work."""
    usable = isinstance(slug, str) and re.fullmatch(r"[\w-]+", slug, re.ASCII)
    return f"{SITE}/product/{slug}-{number}/" if usable else None
