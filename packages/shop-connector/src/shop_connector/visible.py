"""The text that a visitor sees of a page's HTML, without struck prices and other goods."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mcp_core.parsing import text

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

UNSEEN_TAGS = {"script", "style", "template", "noscript", "noframes", "iframe", "select", "textarea", "svg", "dialog"}
UNSEEN_TAGS |= {"del", "s", "strike"}
UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through")
HIDING_CLASSES = {"hidden", "hide", "d-none", "is-hidden", "invisible", "modal", "popup"}
SHOWN_WHEN_WIDE = re.compile(r"(?:\bd-(?:sm|md|lg|xl)-|\b(?:sm|md|lg|xl):)(?:block|flex|inline|grid)")
STRUCK_CLASS = re.compile(r"(?<![a-z])old(?![a-z])|oldprice|priceold|crossed|strike|line-through")
OTHER_GOODS_CLASS = re.compile(r"related|similar|recommend|viewed|up-?sell|cross-?sell|analog")


def visible_lines(page: "LexborHTMLParser", heading: "LexborNode | None") -> Iterator[str | None]:
    """The visible pieces of text in order, with None where the heading begins."""
    hiding, around_heading, node = HIDING_CLASSES | _hidden_by_styles(page), set(), heading
    while node is not None:  # a page may be hidden whole until it has loaded
        around_heading.add(node.mem_id)
        node = node.parent
    waiting = [page.body] if page.body else []
    while waiting:
        node = waiting.pop()
        if node.is_text_node:
            yield from filter(None, [text(node.text())])
        elif node.mem_id in around_heading or (node.is_element_node and not _is_left_out(node, hiding)):
            if heading and node.mem_id == heading.mem_id:
                yield None
            waiting += reversed(list(node.iter(include_text=True)))


def _is_left_out(node: "LexborNode", hiding: set[str]) -> bool:
    attributes = node.attributes
    classes, style = (attributes.get("class") or "").lower(), (attributes.get("style") or "").lower()
    is_hidden = "hidden" in attributes or (
        not hiding.isdisjoint(classes.split()) and not SHOWN_WHEN_WIDE.search(classes)
    )
    is_aside = STRUCK_CLASS.search(classes) or OTHER_GOODS_CLASS.search(classes)
    return bool(node.tag in UNSEEN_TAGS or is_hidden or is_aside or UNSEEN_STYLE.search(style))


def _hidden_by_styles(page: "LexborHTMLParser") -> set[str]:
    """The classes that the page's own style sheets hide or strike on any screen."""
    sheets = "".join(style.text() for style in page.css("style")).lower()
    rules = (rule.partition("{") for rule in re.sub(r"@media[^{@]*+\{(?:[^{}]*+\{[^{}]*+\})*+", "", sheets).split("}"))
    selectors = (each.strip() for names, _, body in rules if UNSEEN_STYLE.search(body) for each in names.split(","))
    return {selector[1:] for selector in selectors if re.fullmatch(r"\.[\w-]+", selector)}
