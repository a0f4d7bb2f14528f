"""Where Yandex Market lives and how it refuses."""

from mcp_core import Home, Notice, Response, Road, Shop, Sign, Source, notice
from mcp_core.exchange import BROWSER_HEADERS

SITE = "https://market.yandex.ru"
DOMAINS = ("market.yandex.ru",)
CAPTCHA_MARKS = ("SmartCaptcha", "checkbox_captcha", "checkcaptcha", "Вы не робот?")


def in_catalogue(url: str) -> bool:
    return url.startswith((f"{SITE}/card/", f"{SITE}/search", f"{SITE}/catalog"))


def judge(response: Response) -> Sign | None:
    target = response.location or ""
    if "/showcaptcha" in target.partition("?")[0] or response.path.startswith("/showcaptcha"):
        return Sign.CAPTCHA
    if response.status == 302:
        leads_on = response.path.startswith("/cc/") or (in_catalogue(target) and target != response.url)
        return None if leads_on else Sign.PASSING
    if b"data-apiary" in response.body:  # the real site, which names its captcha service on every page
        return None
    return Sign.CAPTCHA if any(mark.encode() in response.body for mark in CAPTCHA_MARKS) else None


SOURCE = Source(
    name="yandex",
    title="Yandex Market",
    hosts={"market.yandex.ru": (Road.HTTPS, Road.BROWSER)},
    domains=(*DOMAINS, "yandex.net", "yastatic.net"),
    gap=1.5,
    headers=BROWSER_HEADERS | {"Referer": f"{SITE}/"},
    judge=judge,
    home=Home(f"{SITE}/"),
    shop=Shop(
        DOMAINS,
        russian_title="Яндекс Маркет",
        aliases=("яндекс", "маркет", "ям", "ym"),
        perks={"yandex_pay": "card"},
        perk_words={"card": notice("yandex.perk", "with Yandex Pay")},
        image_hosts=("avatars.mds.yandex.net",),
    ),
)


def no_product(osku: str) -> Notice:
    return notice("yandex.no_product", "Yandex Market has no product {id}.", id=osku)


def url_of(osku: str) -> str:
    """Any slug works, but there must be one."""
    return f"{SITE}/card/x/{osku}"
