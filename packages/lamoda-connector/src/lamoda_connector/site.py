"""Where Lamoda lives, how it refuses, and where its pages keep their data."""

import re
from typing import Any

from mcp_core import Home, Response, Road, Shop, Sign, Source
from mcp_core.parsing import json_after, parse_html, text

SITE = "https://www.lamoda.ru"
DOMAINS = ("lamoda.ru",)
STATE, TILE = "__NUXT__", "x-product-card__card"
ASKS_FOR_A_CHECK = r"(?i)captcha|капч|не робот|подтвердите, что|пройдите проверку"


def judge(response: Response) -> Sign | None:
    if STATE in response.text or TILE in response.text:
        return None
    if response.title.startswith("Запрос отклон"):  # it speaks of a check too, but has none to pass
        return Sign.BLOCKED
    page = parse_html(response.body)
    page.strip_tags(["script", "style", "noscript"])
    if re.search(ASKS_FOR_A_CHECK, page.text()):
        return Sign.CAPTCHA
    by_servicepipe = "/xpvnsulc/" in (response.location or response.path) or "servicepipe" in response.text.lower()
    return Sign.CHECK if by_servicepipe and "lamoda" not in response.title.lower() else None


SOURCE = Source(
    name="lamoda",
    title="Lamoda",
    hosts={"www.lamoda.ru": (Road.IMPERSONATE, Road.BROWSER)},
    domains=(*DOMAINS, "lmcdn.ru", "servicepipe.ru", "servicepipe.tech"),
    gap=3,
    jitter=0.3,
    rest=1200,
    judge=judge,
    home=Home(f"{SITE}/"),
    shop=Shop(DOMAINS, aliases=("ламода",), perks={"lamoda_club": "club"}, image_hosts=("a.lmcdn.ru",)),
)


def state_of(page: Response) -> Any:
    """The state is a JavaScript object; only its inner `payload` is JSON."""
    return json_after(page.text.partition(STATE)[2], r'payload:\s*(?=\{\s*")')


def product_url(sku: str, tail: object = None) -> str:
    known = isinstance(tail, str) and re.fullmatch(r"[\w-]+", tail, re.ASCII)
    return f"{SITE}/p/{sku.lower()}/" + (f"{tail}/" if known else "")


def photo_url(path: object, size: str = "389x562") -> str | None:
    found = re.fullmatch(r"/[\w/.-]+", text(path) or "", re.ASCII)
    return f"https://a.lmcdn.ru/img{size}{found[0]}" if found else None
