"""A page as the tree that a browser would build, with only what a reader can get to see."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

Tree = Any  # lxml has no types

STRUCK, PANEL, STREAMED = "data-rynok-struck", "data-rynok-panel", "data-rynok-streamed"
CONCEALED = "data-rynok-concealed"  # a hidden text of unknown purpose, given only with the whole page
DEEPEST, TALLEST = 80, 40  # an element that lies deeper and is taller was left unclosed
MOST_RULES = 200
SHORTEST_PANEL = 80  # a shorter hidden text is a label for another state of the page, such as "sold out"
UNSEEN = {"head", "title", "script", "style", "iframe", "noframes", "noembed", "datalist", "video", "audio", "canvas"}
ATTRIBUTES = re.compile(r"class|id|href|role|style|hidden|alt|title|start|value|type|(?:row|col)span|item\w+|aria-\w+")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\xad\u200b\ufeff\ufffe\uffff]")
STRIKE = r"text-decoration(?:-line)?\s*:[^;}]*line-through"
OLD_PRICE = (
    r"(?i)(?<![a-z])(?:(?:old|was|before|prev\w*|crossed|compare(?:.at)?)[\W_]*(?:price|cost)"
    r"|\w*(?:price|cost)[\W_]*(?:old|was|before|prev|crossed)|line-through|strike(?:d|through)?)(?![a-z])"
)
PANELS = r"(?i)accordion|collaps|faq|answer|spoiler|tab.?(?:pane|content)|region|until-found"


def tree_of(page: "LexborHTMLParser") -> Tree:
    _mark_struck(page)
    tree = _copied(page.root)
    _reveal(tree, [script.text() for script in page.css("script")])
    return tree


def names(node: Tree) -> str:
    """What the page's author calls an element."""
    return f"{node.get('class', '')} {node.get('id', '')} {node.get('role', '')}"


def _mark_struck(page: "LexborHTMLParser") -> None:
    """Linked style sheets are not fetched, so a class that names an old price counts too."""
    from selectolax.lexbor import SelectolaxError

    sheets = re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", "".join(style.text() for style in page.css("style")))
    rules = [rule.split("{")[-2:] for rule in sheets.split("}") if "{" in rule]
    struck = page.css("s, strike, del")
    for selector in [selector for selector, style in rules if re.search(STRIKE, style)][:MOST_RULES]:
        with suppress(SelectolaxError):
            struck += page.css(selector.rpartition(";")[2])
    struck += [node for node in page.css("[style]") if re.search(STRIKE, node.attrs.get("style") or "", re.I)]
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
            tag = node.tag if node.tag and re.fullmatch(r"[a-z][a-z\d-]*", node.tag) else "span"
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


def _is_kept(attribute: str) -> bool:
    return attribute == STRUCK or bool(ATTRIBUTES.fullmatch(attribute) and attribute.isascii())


def _heights(root: "LexborNode") -> dict[int, int]:
    heights: dict[int, int] = {}
    for own, parent in reversed([(node.mem_id, node.parent.mem_id) for node in root.traverse() if node.parent]):
        heights[parent] = max(heights.get(parent, 0), heights.get(own, 0) + 1)
    return heights


def _reveal(tree: Tree, scripts: list[str]) -> None:
    """Shows what a script or a click would show, and drops hidden labels."""
    by_id = {node.get("id"): node for node in tree.xpath("//*[@id]")}
    opened = set(re.findall(r"[^\s#]+", " ".join(tree.xpath("//@aria-controls | //@href[starts-with(., '#')]"))))
    for node in filter(_is_hidden, tree.xpath("/*/body//*[@hidden or @style or @class]")):
        if node.get("id") and "hidden" in node.attrib and node.getparent().tag == "body":
            node.set(STREAMED, "1")
        elif node.get("id") in opened or _is_panel(node):
            node.set(PANEL, "1")
        elif len(" ".join(node.text_content().split())) < SHORTEST_PANEL:
            node.drop_tree()
        else:
            node.set(CONCEALED, "1")
        for attribute in ("hidden", "style", "aria-hidden"):
            node.attrib.pop(attribute, None)
    for script in scripts:
        named = [by_id[name] for name in re.findall(r"""["']#?([\w:-]{1,40})["']""", script[:1000]) if name in by_id]
        parts, slots = ([node for node in named if bool(node.get(STREAMED)) is wanted] for wanted in (True, False))
        if len(parts) == len(slots) == 1 and parts[0] not in slots[0].iterancestors() and slots[0].tag != "html":
            slots[0].addnext(parts[0])


def _is_hidden(node: Tree) -> bool:
    classes = node.get("class", "")
    by_class = {"hidden", "hide", "d-none"} & set(classes.split()) and not re.search(r":|d-\w\w-", classes)
    return bool(by_class or "hidden" in node.attrib or re.search(r"(?i)display\s*:\s*none", node.get("style", "")))


def _is_panel(node: Tree) -> bool:
    """By its name, by the question or switch above it, or as whole sentences that are marked `hidden`."""
    above = node.getprevious()
    if above is not None and (above.get("aria-expanded") or "?" in above.text_content().strip()[-3:]):
        return True
    if re.search(PANELS, f"{names(node)} {node.get('hidden', '')} {names(node.getparent())}"):
        return True
    is_headed = above is not None and above.tag in ("h2", "h3", "h4", "h5", "h6", "dt")
    return is_headed or ("hidden" in node.attrib and bool(re.search(r"(?:\s\S+){4}\.", node.text_content()[:1000])))
