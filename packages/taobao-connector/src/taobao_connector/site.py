"""Where Taobao and Tmall live, how they refuse, and how their links are written."""

import re

from mcp_core import Home, Notice, Response, Road, RynokError, Shop, Sign, Source, bad_request, drift, notice
from mcp_core.exchange import with_query
from mcp_core.links import link_host, link_in, parse_link
from mcp_core.parsing import parse_html

DOMAINS = ("taobao.com", "tmall.com", "tmall.hk")
HOSTS = ("www.taobao.com", "s.taobao.com", "item.taobao.com", "detail.tmall.com", "detail.tmall.hk")
SHARE_HOSTS = ("e.tb.cn", "m.tb.cn", "s.click.taobao.com")
ITEM_ID = r"[0-9]{9,13}"
PAGE_WAIT = 15

TILE = 'a[id^="item_id_"]'
SLIDER_MARKS = ("punish", "_____tmd_____", "sec.taobao.com")
SLIDER = ", ".join(["#nc_1_n1z", ".nc-container", *(f'iframe[src*="{mark}"]' for mark in ("baxia", *SLIDER_MARKS))])
LOGIN_LINK = 'a[href*="login.taobao.com/member/login.jhtml"]'
NO_SHIPPING = notice("taobao.no_shipping", "Prices are in yuan and leave out shipping to Russia.")


def judge(response: Response) -> Sign | None:
    if response.host in ("login.taobao.com", "login.tmall.com"):
        return Sign.LOGIN
    if any(mark in response.host + response.path for mark in SLIDER_MARKS):
        return Sign.CAPTCHA
    if any(data in response.text for data in ('id="item_id_', '"sku2info"', 'class="mainTitle--')):
        return None
    if response.html.css_first(SLIDER):
        return Sign.CAPTCHA
    shown = _visible_text(response)
    if "访问太频繁" in shown:
        return Sign.RATE_LIMITED
    signed_out = "亲，请登录" in shown and response.html.css_first(LOGIN_LINK)
    return Sign.LOGIN if signed_out and response.host == "s.taobao.com" else None


SOURCE = Source(
    name="taobao",
    title="Taobao",
    hosts=dict.fromkeys(HOSTS, (Road.BROWSER,)),
    domains=(*DOMAINS, "alicdn.com"),
    gap=6,  # searches in quick succession bring up the slider
    jitter=0.3,
    judge=judge,
    home=Home("https://www.taobao.com/"),
    shop=Shop(
        DOMAINS,
        currency="CNY",
        aliases=("таобао", "tmall"),
        only_when_named=notice("taobao.yuan_and_login", "Its prices are in yuan, and it needs a login."),
        image_hosts=("img.alicdn.com",),
    ),
)


def item_of(product: str) -> tuple[str, str | None]:
    """The item's id, and the variant's if the link names one."""
    if re.fullmatch(ITEM_ID, product):
        return product, None
    if link_host(link_in(product, DOMAINS + SHARE_HOSTS)) in SHARE_HOSTS:
        step = notice("taobao.open_share_link", "Open it in a browser and give the address that it leads to.")
        raise bad_request("product", notice("taobao.share_link", "A share link holds no id."), step)
    link = parse_link(product, DOMAINS)
    is_item_page = link.path.lower() in ("/item.htm", "/awp/core/detail.htm")
    if not is_item_page or not re.fullmatch(ITEM_ID, link.query.get("id", "")):
        raise bad_request("product", notice("taobao.not_a_product", "This link is not a product's page."))
    return link.query["id"], variant_in(link.query.get("skuid"))


def variant_in(sku_id: str | None) -> str | None:
    return sku_id if re.fullmatch(r"[1-9][0-9]{0,19}", sku_id or "") else None


def item_url(item_id: str, sku_id: str | None = None, host: str | None = None) -> str:
    """Taobao's address serves Tmall's items too, by a redirect."""
    host = host if host in ("detail.tmall.com", "detail.tmall.hk") else "item.taobao.com"
    return with_query(f"https://{host}/item.htm", {"id": item_id, "skuId": sku_id})


def no_data(page: Response, message: Notice) -> RynokError:
    """The error for a page that showed neither its data nor a refusal in time."""
    if "加载中" in _visible_text(page):
        return RynokError("timeout", notice("taobao.still_loading", "Taobao's page did not finish loading in time."))
    return drift(message)


def part(name: str) -> str:
    """The selector of a class, whose name ends in a build hash."""
    return f'[class^="{name}--"], [class*=" {name}--"]'


def _visible_text(response: Response) -> str:
    page = parse_html(response.body)
    page.strip_tags(["head", "script", "style"])
    return page.text()
