"""Where Wildberries lives, how it refuses, and how its links and cities are written."""

import secrets
from collections.abc import Mapping
from typing import Any

from pydantic import Field

from mcp_core import Fetch, Home, Notice, Response, Road, Shop, Sign, Source, notice
from mcp_core.exchange import BROWSER_HEADERS
from mcp_core.links import find_id, parse_link
from mcp_core.parsing import text
from mcp_core.settings import SourceSettings

SITE = "https://www.wildberries.ru"
STATIC = "https://static-basket-01.wbbasket.ru"
ABROAD = ("global.wildberries.ru", "wildberries.by", "wildberries.kz")  # one catalogue serves every country
DOMAINS = ("wildberries.ru", "wb.ru", *ABROAD)
ARTICLE = r"[1-9]\d{0,11}"
PRODUCT_PATH = rf"/catalog/({ARTICLE})(?:/(?:detail\.aspx|feedbacks|questions|other-sellers))?/?$"
OPEN_HOSTS = ("*.wbbasket.ru", "*.wb.ru", "*.wildberries.ru")

# A wrong `dest` makes goods look sold out, so a city that is not here gets Moscow and a warning.
DESTINATIONS = {
    "Москва": 1259570991,
    "Санкт-Петербург": -1198680,
    "Новосибирск": -365401,
    "Екатеринбург": 123589409,
    "Казань": 1259571177,
    "Нижний Новгород": 12358543,
    "Челябинск": -1579611,
    "Самара": -284542,
    "Ростов-на-Дону": 1259570240,
    "Уфа": -5523261,
    "Красноярск": -5854093,
    "Воронеж": -3390370,
    "Краснодар": 12358082,
    "Омск": -3902910,
    "Владивосток": 1259571108,
}
SPARE_DEVICE_ID = f"site_{secrets.token_hex(16)}"  # for a tab that has stored none


class WbSettings(SourceSettings):
    search_version: str = Field(default="v18", pattern=r"^v\d+$")


def judge(response: Response) -> Sign | None:
    if not response.is_html:
        is_list = response.path.endswith(("/search", "/catalog"))
        is_decoy = is_list and b'"data"' in response.body and "data" in response.json()
        return Sign.PASSING if is_decoy else None
    page = response.text
    if response.status != 498 and "Wildberries" in response.title:
        return None
    if "Подозрительная активность" in page or "выключить VPN" in page:
        return Sign.BLOCKED
    checking = response.status == 498 or "Проверяем браузер" in page or "Почти готово" in page
    return Sign.CHECK if checking else None


SOURCE = Source(
    name="wb",
    title="Wildberries",
    hosts={"www.wildberries.ru": (Road.BROWSER,)} | dict.fromkeys(OPEN_HOSTS, (Road.HTTPS,)),
    domains=("wildberries.ru", "wb.ru", "wbbasket.ru"),
    gap=3,
    unpaced=("*.wbbasket.ru", "feedback*"),
    rest=300,
    headers=BROWSER_HEADERS,
    judge=judge,
    foreign_signs=("выключить VPN",),
    home=Home(f"{SITE}/", wait=60, cookie="x_wbaas_token", storage_headers={"deviceid": "wbx__sessionID"}),
    shop=Shop(
        DOMAINS,
        abroad=ABROAD,
        aliases=("вб", "вайлдберриз", "вайлдберис", "валберис"),
        perks={"wb_wallet": "wallet"},
        perk_words={"wallet": notice("wb.perk", "with WB Wallet")},
        image_hosts=("*.wbbasket.ru",),
    ),
    settings=WbSettings,
)


def product_of(product: str, argument: str = "product") -> tuple[int, str | None]:
    """The article, and the size's `optionId` if the link names one."""
    link = None if product.isdecimal() else parse_link(product, DOMAINS, argument)
    if link and link.path.lower().rstrip("/") == "/product" and link.query.get("card", "").isdecimal():
        product = link.query["card"]
    article = int(find_id(product, DOMAINS, bare=ARTICLE, path=PRODUCT_PATH, argument=argument))
    size = text(link.query.get("size")) if link else None
    return article, None if size == "0" else size


def no_article(article: int) -> Notice:
    return notice("wb.no_article", "Wildberries has no article {article}, or has delisted it.", article=article)


def region_of(city: str | None) -> str:
    return city if city in DESTINATIONS else "Москва"


async def internal(
    fetch: Fetch,
    path: str,
    region: str,
    params: Mapping[str, Any],
    *,
    missing: Notice | None = None,
    gaps: float = 1,
    **headers: str,
) -> Any:
    """The site's own API, which answers only inside its tab."""
    common = {"ab_testing": False, "appType": 1, "curr": "rub", "dest": DESTINATIONS[region], "lang": "ru", "spp": 30}
    headers |= {"deviceid": SPARE_DEVICE_ID, "x-requested-with": "XMLHttpRequest"}
    url = f"{SITE}/__internal/{path}"
    return (await fetch.get(url, {**common, **params}, headers=headers, missing=missing, gaps=gaps)).json()
