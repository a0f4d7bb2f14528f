"""A page as the tree that a browser would build, less its scripts and media, with struck text marked."""

import re
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

Tree = Any  # lxml has no types

STRUCK = "data-rynok-struck"
MOST_UNCLOSED = 1000
NESTING_TAGS = re.compile(
    r"(?is)<script.*?(?:</script|\Z)|<!--.*?(?:-->|\Z)|<(/?)(div|[oud]l|blockquote|center|section|article)(?=[\s>])"
)
DEEPEST, TALLEST = 80, 40  # an element that lies deeper and is taller was left unclosed
MOST_RULES = 200
UNSEEN = {"head", "title", "script", "style", "iframe", "noframes", "noembed", "datalist", "video", "audio", "canvas"}
TABLE_ROLES = {"table": "table", "row": "tr", "columnheader": "th", "rowheader": "th", "cell": "td"}
ATTRIBUTES = re.compile(r"class|id|href|role|style|hidden|alt|title|start|value|type|(?:row|col)span|item\w+|aria-\w+")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\xad\u200b\ufeff\ufffe\uffff]")
STRIKE = re.compile(r"(?i)text-decoration(?:-line)?\s*:[^;}]*line-through")
OLD_PRICE = (
    r"(?i)(?<![a-z])(?:(?:old|was|before|prev\w*|crossed|compare(?:.at)?)[\W_]*(?:price|cost)"
    r"|\w*(?:price|cost)[\W_]*(?:old|was|before|prev|crossed)|line-through|strike(?:d|through)?)(?![a-z])"
)


def with_depth_capped(markup: str) -> str:
    """The parser walks all open elements for each new block. So past a cap, an unclosed one ends at the next."""
    depths: Counter[str] = Counter()

    def capped(tag: re.Match[str]) -> str:
        if name := (tag[2] or "").lower():
            if not tag[1] and depths[name] == MOST_UNCLOSED:
                return f"</{name}>{tag[0]}"
            depths[name] = max(0, depths[name] + (-1 if tag[1] else 1))
        return tag[0]

    return NESTING_TAGS.sub(capped, markup)


def tree_of(page: "LexborHTMLParser") -> Tree:
    _mark_struck(page)
    return _copied(page.root)


def lineage(node: Tree) -> list[Tree]:
    """An element and those around it, nearest first."""
    return [node, *node.iterancestors()]


def names(node: Tree) -> str:
    """What the page's author calls an element."""
    return f"{node.get('class', '')} {node.get('id', '')} {node.get('role', '')}"


def _mark_struck(page: "LexborHTMLParser") -> None:
    """Linked style sheets are not fetched, so a class that names an old price counts too."""
    from selectolax.lexbor import SelectolaxError

    sheets = re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", "".join(style.text() for style in page.css("style")))
    sheets = re.sub(r"(?i)@media\s+print\s*\{(?:[^{}]*\{[^{}]*\})*", "", sheets)
    rules = [rule.split("{")[-2:] for rule in sheets.split("}") if "{" in rule]
    struck = page.css("s, strike, del")
    for selector in [selector for selector, style in rules if STRIKE.search(style)][:MOST_RULES]:
        with suppress(SelectolaxError):
            struck += page.css(selector.rpartition(";")[2])
    struck += [node for node in page.css("[style]") if STRIKE.search(node.attrs.get("style") or "")]
    for node in page.css(", ".join(f'[class*="{word}" i]' for word in ("price", "cost", "strike", "line-through"))):
        classes = [name for name in (node.attrs.get("class") or "").split() if not re.search(r":|has|with|no-", name)]
        if re.search(OLD_PRICE, " ".join(classes)) and len(re.findall(r"\d[\d\s.,]*", node.text(separator="|"))) == 1:
            struck.append(node)
    for node in struck:
        node.attrs[STRUCK] = "1"


def _copied(root: "LexborNode | None") -> Tree:
    """lxml's own parser gives up at a depth of 255. Here an unclosed element is closed at once instead."""
    from lxml.etree import TreeBuilder
    from lxml.html import html_parser

    assert root is not None
    heights, builder = _heights(root), TreeBuilder(parser=html_parser)
    pending: list[tuple[LexborNode | str, int]] = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if isinstance(node, str):
            builder.end(node)
        elif node.is_text_node:
            builder.data(NOT_XML.sub("", node.text_content or ""))
        elif node.is_element_node and node.tag not in UNSEEN:
            tag = _tag(node)
            stated = node.attributes.items()
            kept = {name: NOT_XML.sub("", value or "") for name, value in stated if _is_kept(name)}
            builder.start(tag, kept)
            if depth > DEEPEST and heights.get(node.mem_id, 0) > TALLEST:
                builder.end(tag)
            else:
                pending.append((tag, depth))
                depth += 1
            if tag != "svg":
                pending += [(child, depth) for child in reversed(list(node.iter(include_text=True)))]
    return builder.close()


def _tag(node: "LexborNode") -> str:
    """A table made of other elements names their parts by roles."""
    if node.tag in ("div", "span") and (role := node.attrs.get("role")) in TABLE_ROLES:
        return TABLE_ROLES[role]
    return node.tag if node.tag and re.fullmatch(r"[a-z][a-z\d-]*", node.tag) else "span"


def _is_kept(attribute: str) -> bool:
    return attribute == STRUCK or bool(ATTRIBUTES.fullmatch(attribute) and attribute.isascii())


def _heights(root: "LexborNode") -> dict[int, int]:
    heights: dict[int, int] = {}
    for own, parent in reversed([(node.mem_id, node.parent.mem_id) for node in root.traverse() if node.parent]):
        heights[parent] = max(heights.get(parent, 0), heights.get(own, 0) + 1)
    return heights
