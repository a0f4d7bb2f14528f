"""A page as Markdown: an article without what surrounds it, and any other page whole, less its menus."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from mcp_core.markup import page_product
from mcp_core.parsing import attribute_at, parse_html, text_at
from research_connector.providers import Text
from research_connector.read.content import LOADING, is_wall
from research_connector.read.extract.decoding import decoded
from research_connector.read.extract.html.article import article
from research_connector.read.extract.html.blocks import Block, blocks_of, joined, size
from research_connector.read.extract.html.hidden import reveal
from research_connector.read.extract.html.menus import menus
from research_connector.read.extract.html.prices import priced
from research_connector.read.extract.html.product import stated
from research_connector.read.extract.html.thread import thread
from research_connector.read.extract.html.tree import Tree, tree_of, with_depth_capped

LIBRARIES = ("selectolax.lexbor", "bs4", "charset_normalizer", "trafilatura", "readability")
LOADS_MORE = 'script:not([type*="json"]), iframe, frame, [onload], meta[http-equiv="refresh" i]'
# More letters or blocks make a book or a list, on which the libraries' time grows faster than the page does.
LONGEST_ARTICLE, MOST_BLOCKS = 150_000, 3000
LITTLE, MUCH, MUCH_SHARE = 150, 2000, 0.15  # letters left out


def page_text(body: bytes, url: str, enough: int, charset: str | None = None) -> Text:
    """A page with under `enough` characters and nothing that could load more is given with its menus."""
    page, base = parse_html(with_depth_capped(decoded(body, charset, is_html=True))), url
    with suppress(ValueError):
        base = urljoin(url, attribute_at(page, "base[href]", "href") or "")
    title, is_static, product = text_at(page, "title:not(svg *)"), not page.css_first(LOADS_MORE), page_product(page)
    tree = tree_of(page)
    reveal(tree, [script.text() for script in page.css("script")])
    blocks = blocks_of(tree, base, menus(tree))
    if any(block.was_hidden for block in blocks):
        blocks = [block for block in blocks if not re.fullmatch(LOADING, block.letters, re.IGNORECASE)]
    own = _less_menus(blocks)
    is_product = product and product.offers and product.is_named_in(f"{title} {text_at(page, 'h1')}")
    chosen = own if is_product else _chosen(tree, blocks, own, title, enough)
    if is_static and (size(blocks) < enough or not own):
        chosen = blocks
    if is_wall(title, headed := joined([*(block for block in blocks if block.node.tag == "h1"), *chosen])):
        return Text(headed, title, url)  # the heading that gives it away may have been left out
    facts, doubts = stated(product, own) if product else ("", [])
    return Text(
        f"{facts}\n\n{joined(chosen)}".strip(),
        title,
        url,
        final=is_static,
        whole=f"{facts}\n\n{joined(blocks)}".strip() if len(chosen) < len(blocks) else None,
        left_out=_left_out(blocks, chosen),
        doubts=tuple(doubts),
    )


def _less_menus(blocks: list[Block]) -> list[Block]:
    """Links above the heading are a menu too, whatever their markup."""
    own = [block for block in blocks if not block.in_menu]
    top = next((place for place, block in enumerate(own) if block.node.tag == "h1"), 0)
    return [block for place, block in enumerate(own) if place >= top or not block.is_links]


def _chosen(tree: Tree, blocks: list[Block], own: list[Block], title: str | None, enough: int) -> list[Block]:
    if size(own) < enough or size(blocks) > LONGEST_ARTICLE or len(own) > MOST_BLOCKS:
        return own
    if not (found := article(tree, blocks, title)):
        return own
    chosen = {*found.blocks, *thread(own, found), *priced(own, found)}
    return [block for block in blocks if block in chosen]


def _left_out(blocks: list[Block], chosen: list[Block]) -> int | None:
    """The percentage of the visible text that is not given, if it is much even without the menus' links."""
    lost = set(blocks) - set(chosen)
    letters = sum(len(block.letters) - (block.linked if block.in_menu else 0) for block in lost)
    if letters < max(LITTLE, min(MUCH, (letters + size(chosen)) * MUCH_SHARE)):
        return None
    return max(1, 100 * size(lost) // size(blocks))
