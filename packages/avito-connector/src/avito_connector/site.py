"""Where Avito lives, how it refuses, and how its links are written."""

import re

from mcp_core import Home, Response, Road, Shop, Sign, Source, notice
from mcp_core.links import find_id
from mcp_core.parsing import Shape

SITE = "https://www.avito.ru"
DOMAINS = ("avito.ru",)
AS_JSON = {"Accept": "application/json"}
RESERVED = notice("avito.reserved", "Reserved.")

AD_ID = r"[1-9]\d{5,11}"
NOT_A_CITY = "profile|favorites|web|account|orders|cart|user|brands"
AD_PATH = rf"/(?!(?:{NOT_A_CITY})/)(?:(?:[\w-]+/){{2,}}(?:[\w.-]*_)?)?({AD_ID})/?$"


class Identified(Shape):
    id: str


def judge(response: Response) -> Sign | None:
    """Titles are compared whole, since an ad's page is titled by its seller."""
    if not response.is_html:
        named = response.body.lstrip().startswith(b"{") and b'"too-many-requests"' in response.body
        if named and "too-many-requests" in response.json():
            return Sign.CAPTCHA
    if response.status == 439 or response.title == "Доступ ограничен: проверка безопасности":
        return Sign.CHECK
    walled = response.status in (403, 429) and response.html.css_first(".firewall-container") is not None
    return Sign.CAPTCHA if walled or response.title == "Доступ ограничен: проблема с IP" else None


SOURCE = Source(
    name="avito",
    title="Avito",
    hosts={"www.avito.ru": (Road.BROWSER,)},
    domains=(*DOMAINS, "avito.st"),
    gap=5,
    jitter=0.4,
    rest=20 * 60,
    judge=judge,
    foreign_signs=("проблема с IP",),
    home=Home(f"{SITE}/"),
    shop=Shop(
        DOMAINS,
        russian_title="Авито",
        classifieds=True,
        only_when_named=notice("avito.mostly_used", "Its ads are mostly for used goods."),
        image_hosts=("*.img.avito.st",),
    ),
)


def ad_id(product: str, argument: str = "product") -> str:
    return find_id(product, DOMAINS, bare=AD_ID, path=AD_PATH, argument=argument)


def ad_url(number: str, path: object) -> str:
    """The ad's full address without its tracking query, or else the short one."""
    found = re.match(AD_PATH, path.partition("?")[0], re.ASCII) if isinstance(path, str) else None
    return SITE + found[0] if found and found[1] == number else f"{SITE}/{number}"
