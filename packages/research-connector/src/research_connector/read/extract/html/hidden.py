"""Shows what a script or a click would show, and drops hidden labels."""

import re

from research_connector.read.content import LOADING
from research_connector.read.extract.html.labels import BUY, LONGEST_LABEL, STOCK
from research_connector.read.extract.html.tree import Tree, lineage, names

PANEL, STREAMED = "data-rynok-panel", "data-rynok-streamed"
CONCEALED = "data-rynok-concealed"  # a hidden text of unknown purpose, given only with the whole page
SHORTEST_PANEL = 80  # a shorter hidden text is a label for another state of the page, such as "sold out"
PANELS = r"(?i)accordion|collaps|faq|answer|spoiler|tab.?(?:pane|content)|region|until-found"
MESSAGES = r"(?i)alert|error|success|status"
QUOTED_ID = r"""["']#?([\w:-]{1,40})["']"""
SWITCHES = "descendant-or-self::*[@aria-expanded or self::button[not(ancestor::form)]]"


def reveal(tree: Tree, scripts: list[str]) -> None:
    opened = set(re.findall(r"[^\s#]+", " ".join(tree.xpath("//@aria-controls | //@href[starts-with(., '#')]"))))
    spinners = (node for node in tree.iter() if re.match(rf"\W*(?:{LOADING})", node.text or "", re.IGNORECASE))
    awaits_parts = any(not any(map(_is_hidden, lineage(node))) for node in spinners)
    scripted = set(re.findall(QUOTED_ID, " ".join(script[:1000] for script in scripts)))
    for node in filter(_is_hidden, tree.xpath("/*/body//*[@hidden or @style or @class]")):
        part = _late_part(node)
        if part is not None and (awaits_parts or part.get("id") in scripted or part.get("id").startswith("S:")):
            part.set(STREAMED, "1")
        elif node.get("id") in opened or _is_panel(node):
            node.set(PANEL, "1")
        elif len(_words(node)) < SHORTEST_PANEL:
            node.drop_tree()
        else:
            node.set(CONCEALED, "1")
        for attribute in ("hidden", "style", "aria-hidden"):
            node.attrib.pop(attribute, None)
    _move_into_place(tree, scripts)


def _is_hidden(node: Tree) -> bool:
    classes = node.get("class", "")
    by_class = {"hidden", "hide", "d-none"} & set(classes.split()) and not re.search(r":|d-\w\w-", classes)
    return bool(by_class or "hidden" in node.attrib or re.search(r"(?i)display\s*:\s*none", node.get("style", "")))


def _late_part(node: Tree) -> Tree | None:
    """A server sends a late part at the end of the body, and late rows in a table of their own. React calls it S:1."""
    part = next(iter(node.xpath("self::table[not(@id)]//*[@id]")), node)
    is_late = node.getparent().tag == "body" or part.get("id", "").startswith("S:")
    return part if is_late and part.get("id") and "hidden" in node.attrib else None


def _move_into_place(tree: Tree, scripts: list[str]) -> None:
    """A script that names one streamed part and one other element puts the first in place of the second."""
    by_id = {node.get("id"): node for node in tree.xpath("//*[@id]")}
    for script in scripts:
        named = [by_id[name] for name in re.findall(QUOTED_ID, script[:1000]) if name in by_id]
        parts, slots = ([node for node in named if bool(node.get(STREAMED)) is wanted] for wanted in (True, False))
        if len(parts) == len(slots) == 1 and parts[0] not in slots[0].iterancestors() and slots[0].tag != "html":
            slots[0].addnext(parts[0])
            if parts[0].tag == parts[0].getparent().tag in ("tbody", "tr"):
                parts[0].drop_tag()


def _is_panel(node: Tree) -> bool:
    """By the question or switch above it, by its name, or as whole sentences that are marked `hidden`."""
    above, words = node.getprevious(), _words(node)
    label = "" if above is None else _words(above)
    if label.endswith("?"):
        return True
    is_stock = len(words) <= LONGEST_LABEL and STOCK.search(words)
    if is_stock or re.search(MESSAGES, names(node)) or node.find(".//textarea") is not None:
        return False
    if label and (above.tag in ("h2", "h3", "h4", "h5", "h6", "dt") or _is_switch(above, label)):
        return True
    if sum(len(_words(link)) for link in node.iter("a")) > len(words) / 2:  # a folded menu
        return False
    is_named = re.search(PANELS, f"{names(node)} {node.get('hidden', '')} {names(node.getparent())}")
    return bool(is_named or ("hidden" in node.attrib and re.search(r"(?:\s\S+){4}\.", words[:1000])))


def _is_switch(node: Tree, label: str) -> bool:
    return len(label) <= 2 * LONGEST_LABEL and bool(node.xpath(SWITCHES)) and not BUY.search(label)


def _words(node: Tree) -> str:
    return " ".join(node.text_content().split())
