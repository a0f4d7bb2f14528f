"""Where Ozon lives, how it refuses, and how its links and prices are written."""

import re

from mcp_core import Fetch, Home, Notice, Response, Road, Shop, Sign, Source, notice
from mcp_core.links import find_id, parse_link
from mcp_core.models import Money
from mcp_core.parsing import money

SITE = "https://www.ozon.ru"
DOMAINS = ("ozon.ru",)
SKU = r"[1-9]\d{0,11}"
PRODUCT_PATH = rf"/(?:product|context/detail/id)/(?:[^/]*-)?({SKU})(?:/[a-z]+)?/?$"  # slugs hold model numbers too
SHARE_PATH = r"/[tT]/([A-Za-z0-9_-]{1,40})/?"
ORIGINAL = "Оригинал"  # the badge of genuine goods
WALL_TITLES = {
    "Antibot Challenge": Sign.CHECK,
    "Antibot Captcha": Sign.CAPTCHA,
    "Похоже, нет соединения": Sign.BLOCKED,
    "Доступ ограничен": Sign.BLOCKED,
}


def judge(response: Response) -> Sign | None:
    if not response.is_html:
        return Sign.CHECK if response.status == 403 and b'"incidentId"' in response.body else None
    title = response.title
    if "ozon" in title.lower() and response.path.startswith("/product/"):  # the rest of it is the seller's text
        return None
    return next((sign for words, sign in WALL_TITLES.items() if words in title), None)


SOURCE = Source(
    name="ozon",
    title="Ozon",
    hosts={"www.ozon.ru": (Road.BROWSER,)},
    domains=(*DOMAINS, "ozone.ru", "ozonusercontent.com"),
    gap=1.5,
    jitter=0.6,
    judge=judge,
    foreign_signs=("Выключите VPN", "Похоже, нет соединения"),
    home=Home(f"{SITE}/", wait=45),
    shop=Shop(
        DOMAINS,
        aliases=("озон",),
        perks={"ozon_card": "card"},
        perk_words={"card": notice("ozon.perk", "with Ozon Card")},
        image_hosts=("*.ozone.ru", "*.ozonusercontent.com"),
    ),
)


async def sku_of(fetch: Fetch, product: str) -> str:
    if not product.isdecimal() and (shared := re.fullmatch(SHARE_PATH, parse_link(product, DOMAINS).path)):
        product = await fetch.remember(("share", shared[1]), lambda: _target_of(fetch, shared[1]))
    return find_id(product, DOMAINS, bare=SKU, path=PRODUCT_PATH)


def url_of(sku: str) -> str:
    return f"{SITE}/product/{sku}/"


def no_product(sku: str) -> Notice:
    return notice("ozon.no_product", "Ozon has no product {sku}.", sku=sku)


def roubles(label: object) -> Money | None:
    """Other storefronts write the same fields in their own currency, so the sign is required."""
    return money(label) if isinstance(label, str) and label.rstrip().endswith("₽") else None


async def _target_of(fetch: Fetch, code: str) -> str:
    missing = notice("ozon.no_share_link", "Ozon does not know this share link.")
    return (await fetch.get(f"{SITE}/t/{code}", follow=True, missing=missing)).url
