"""All that is taken from a page's HTML. A stranger's page can hang a parser, so this runs in a worker."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from mcp_core import Sign
from mcp_core.markup import MarkedProduct, marked_products, open_graph_product, page_product
from mcp_core.parsing import attribute_at, text, text_at
from shop_connector.shown import Shown

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

LONGEST_TITLE = 300
CAPTCHA = re.compile(r"(?i)captcha|капч|не робот")
CHECK = re.compile(r"(?i)ddos-guard|just a moment|проверка браузера|checking your browser|доступ ограничен")
SALES_TALK = re.compile(
    r"(?i)^(?:в наличии:|купить) |(?: [-–—|]|[:,])? (?:купить|в интернет-магазине|по цене|недорого)\b.*| \| .*"
)
CITY = re.compile(r" во? [А-ЯЁ][а-яё]+(?:[- ](?:на-)?[А-ЯЁ][а-яё]+)?$")


class Page(NamedTuple):
    product: MarkedProduct | None
    title: str | None  # the product's, as far as the page gives one
    shown: Shown
    lists_goods: bool  # it marks products, but is about none of them
    has_heading: bool
    has_scripts: bool
    sign: Sign | None


def read_page(body: bytes, content_type: str) -> Page:
    html = _parsed(body, content_type)
    h1 = html.css_first("h1")
    heading, tab = text(h1.text(separator=" ")) if h1 else None, text_at(html, "title") or ""
    shared = attribute_at(html, 'meta[property="og:title"]', "content")
    product, marks_goods = page_product(html), any(each.offers for each in marked_products(html))
    if product and not _is_subject(product, heading, f"{shared or ''} {tab}"):
        product = None
    if (graph := open_graph_product(html)) and (product or not marks_goods):
        product = product.filled_from(graph) if product else graph
    name = product.name if product else None
    title = SALES_TALK.sub("", (name or heading or shared or "")[:LONGEST_TITLE])
    return Page(
        product=product if product and product.offers else None,
        title=text(title if name else CITY.sub("", title)),
        shown=Shown.of(html, name),
        lists_goods=marks_goods,
        has_heading=bool(heading),
        has_scripts=html.css_first('script:not([type*="json" i])') is not None,
        sign=Sign.CAPTCHA if CAPTCHA.search(tab) else Sign.CHECK if CHECK.search(tab) else None,
    )


def _parsed(body: bytes, content_type: str) -> "LexborHTMLParser":
    """The header's charset outranks the page's own."""
    from selectolax.lexbor import LexborHTMLParser

    if stated := re.search(r"""(?i)charset\s*=\s*["']?([\w-]+)""", content_type):
        with suppress(LookupError, ValueError):
            return LexborHTMLParser(body.decode(stated[1]))
    return LexborHTMLParser(body, encoding=True)


def _is_subject(product: MarkedProduct, heading: str | None, titles: str) -> bool:
    """A page may mark only a neighbour of its product, whose name differs from the heading by a model's number."""
    ours, theirs = ({*re.findall(r"\d+", words or "")} for words in (product.name, heading))
    titles = f"{heading or ''} {titles}".strip()
    return not (ours - theirs and theirs - ours) and (not titles or product.is_named_in(titles))
