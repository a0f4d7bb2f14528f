"""Tells the frame of a site from what one of its pages says."""

import re

from research_connector.read.extract.html.hidden import CONCEALED, STREAMED
from research_connector.read.extract.html.labels import PRICE
from research_connector.read.extract.html.tree import Tree, lineage, names

FRAME_ROLES = {"navigation", "banner", "contentinfo", "dialog", "alertdialog", "menu", "menubar", "search"}
OVERLAYS = re.compile(r"(?i)(?<![a-z])(?:cookies?|consent|modal|popup)(?![a-z])")
EDGES = re.compile(r"(?i)(?:^| )(?:(?:site|page|main|global|b|l)[-_]*)?(?:header|footer)(?: |$)")
LINK_BOXES = re.compile(
    r"(?i)menu|(?<![a-z])nav|nav\b|breadcrumb|sidebar|share|social|related|(?<![a-z])(?:toc|tags)\b"
)
READ_NEXT = re.compile(
    r"(?i)\W*(?:читайте (?:также|ещ[её])|(?:ещ[её] )?по теме|read (?:also|more|next)|related \w+)\W*"
)
IN_CONTENT = f"ancestor::*[self::article or self::main or self::section or self::li or @{STREAMED}]"
MOST_OPTIONS = 20
LARGEST_CARD_EDGE = 100  # characters


def menus(tree: Tree) -> set[Tree]:
    """Menus, headers, footers, side boxes and pop-ups. What holds the heading or most of the text is none of them."""
    spine = {holder for node in tree.xpath("(//h1)[last()] | //main") for holder in lineage(node)}
    half = _size(tree) / 2
    found = (node for node in tree.iter() if node not in spine and _is_frame(node))
    return {node for node in found if _size(node) <= half or _is_links(node)}


def _is_frame(node: Tree) -> bool:
    if node.tag in ("nav", "dialog", "noscript", "textarea") or node.get("role") in FRAME_ROLES or node.get(CONCEALED):
        return True
    if node.tag == "select":
        return len(node) > MOST_OPTIONS
    if node.tag == "form":  # one to write a comment or to log in, and not one to buy
        return bool(node.xpath(".//textarea | .//input[@type = 'password']")) and not PRICE.search(node.text_content())
    if (
        node.tag in ("ul", "ol")
        and (above := node.getprevious()) is not None
        and READ_NEXT.fullmatch(above.text_content())
    ):
        return _is_links(node)
    called = names(node)
    if node.tag in ("header", "footer") or EDGES.search(called):
        return not (node.xpath(IN_CONTENT) or _is_of_a_card(node))
    if node.tag == "aside":
        return _is_links(node) or not (node.xpath("ancestor::article") or PRICE.search(node.text_content()))
    if OVERLAYS.search(called):
        return node.tag not in ("a", "span") and (len(node) > 0 or node.tag == "div")
    return bool(LINK_BOXES.search(called)) and _is_links(node)


def _is_of_a_card(edge: Tree) -> bool:
    """Cards in a row have a header or a footer each, and a buy box may be called one."""
    holder = edge.getparent()
    neighbours = (each for each in (holder.getprevious(), holder.getnext()) if each is not None)
    is_repeated = any((part.tag, names(part)) == (edge.tag, names(edge)) for each in neighbours for part in each)
    is_offer = PRICE.search(edge.text_content()) and edge.find(".//a") is None
    return bool(is_repeated or is_offer) and _size(edge) <= LARGEST_CARD_EDGE


def _is_links(node: Tree) -> bool:
    return sum(map(_size, node.iter("a"))) > _size(node) / 2


def _size(node: Tree) -> int:
    return len("".join(node.text_content().split()))
