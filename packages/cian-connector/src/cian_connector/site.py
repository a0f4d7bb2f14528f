"""Where Cian lives, how it refuses, and how its links are written."""

import re
from urllib.parse import urlsplit

from mcp_core import Home, Response, Road, Sign, Source
from mcp_core.exchange import BROWSER_HEADERS
from mcp_core.links import find_id
from mcp_core.notices import Title

SITE = "https://www.cian.ru"
DOMAINS = ("cian.ru",)

AD_ID = r"[1-9]\d{5,11}"
AD_PATH = rf"/(?:sale|rent)/[a-z-]+/({AD_ID})/?$"
CARD_STATE = "window._cianConfig['frontend-offer-card'] || []).concat("


def judge(response: Response) -> Sign | None:
    if response.is_html and CARD_STATE in response.text:
        return None  # an ad's page, whatever its seller wrote
    path = urlsplit(response.location or response.url).path
    if path.startswith("/xpvnsulc") or "captcha" in path:
        return Sign.CAPTCHA
    if not response.is_html:
        return Sign.CAPTCHA if response.status == 403 and b"captchaRequired" in response.body else None
    if "Вы не робот?" in response.title or response.html.css_first("#form_captcha") is not None:
        return Sign.CAPTCHA
    return Sign.BLOCKED if response.status == 403 and "cian_waf_block" in response.text else None


# It has no `shop`, which keeps flats out of comparisons and the price history.
SOURCE = Source(
    name="cian",
    title=Title("Cian", "Циан"),
    # An ad redirects to a regional host, where a tab's own request cannot follow, so a card renders its page instead.
    hosts={"api.cian.ru": (Road.HTTPS, Road.BROWSER), "*.cian.ru": (Road.HTTPS,)},
    domains=(*DOMAINS, "cdn-cian.ru"),
    gap=3,
    jitter=0.6,
    rest=20 * 60,
    headers=BROWSER_HEADERS | {"Referer": f"{SITE}/"},
    judge=judge,
    home=Home(f"{SITE}/", regional="*.cian.ru"),
)


def ad_id(product: str) -> str:
    return find_id(product, DOMAINS, bare=AD_ID, path=AD_PATH)


def ad_url(number: str, stated: object = None) -> str:
    """The ad's own address without its tracking query, or else one that redirects to it."""
    address = stated.partition("?")[0] if isinstance(stated, str) else ""
    found = re.match(rf"https://(?:[a-z0-9-]+\.)?cian\.ru{AD_PATH}", address, re.ASCII)
    return found[0] if found and found[1] == number else f"{SITE}/sale/flat/{number}/"
