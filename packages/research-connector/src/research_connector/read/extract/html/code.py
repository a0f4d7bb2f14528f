"""Listings of code, whose lines and indents must stay as they are."""

import re

from research_connector.read.extract.html.tree import Tree, names

LINE_NUMBER = r"(?<!\S)(?:line-?n(?:o|os|umber)|gutter|\w+-num)(?!\S)"


def is_code(node: Tree) -> bool:
    if node.tag == "pre":
        return True
    if node.tag == "code":
        return bool(node.xpath("./div | ./br")) or "\n" in node.text_content().strip()
    if node.tag == "table":  # a row for each line, with its number in the first cell
        cells = node.xpath("./*/tr/td[last()]")
        return (
            bool(cells)
            and all(re.search(r"(?<![a-z])code\b", cell.get("class", "")) for cell in cells)
            and _is_named(node)
        )
    if node.tag != "div" or node.find(".//pre" if len(node) < 3 else "pre") is not None:
        return False
    has_lines = len(node) > 1 and all(line.tag == "div" and line.find(".//div") is None for line in node)
    is_indented = has_lines and any(re.match(r"[ \xa0]{2,}\S|\t+\S", line.text_content()) for line in node)
    are_lines = len(node) > 1 and all(re.search(r"(?<![a-z])line\b", line.get("class", "")) for line in node)
    style = node.get("style", "")
    if is_indented and (_is_named(node) or re.search(r"pre-wrap|monospace", style)):
        return True
    return (are_lines and _is_named(node)) or bool(re.search(r"white-space\s*:\s*pre(?!-)", style))


def _is_named(node: Tree) -> bool:
    return bool(re.search(r"code|highlight|cm-", f"{names(node)} {names(node.getparent())}"))


def listing(node: Tree) -> str:
    return "".join(_code(node, [])).replace("\xa0", " ").strip("\n").rstrip()


def _code(node: Tree, parts: list[str]) -> list[str]:
    """Highlighters end a line with a newline, a <br> or an element of its own, and some with two of these."""
    is_line = node.tag in ("div", "p", "li", "tr")
    if is_line and parts and not parts[-1].endswith("\n"):
        parts.append("\n")
    before = len(parts)
    is_only_layout = any(child.tag == "div" for child in node) and (node.text or "").isspace()
    parts += filter(None, ["\n" if node.tag == "br" else None if is_only_layout else node.text])
    for child in node:
        if child.tag == "code" or not (child.tag == "button" or re.search(LINE_NUMBER, child.get("class", ""))):
            _code(child, parts)
        if child.tail and not (child.tag == "div" and child.tail.isspace()):
            parts.append(child.tail)
    if is_line and (len(parts) == before or not parts[-1].endswith("\n")):
        parts.append("\n")
    return parts
