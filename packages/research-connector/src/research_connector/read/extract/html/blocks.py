"""A page as a row of Markdown blocks: paragraphs, headings, list items, tables and code."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import urljoin

from research_connector.read.extract import grid
from research_connector.read.extract.html.code import is_code, listing
from research_connector.read.extract.html.hidden import PANEL, STREAMED
from research_connector.read.extract.html.inline import Run, Style, markdown
from research_connector.read.extract.html.tables import holds_data, number_in, placed
from research_connector.read.extract.html.tree import STRUCK, Tree

BLOCK_TAGS = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset|fig\w+|footer|form|h[1-6r]"
    r"|header|legend|li|main|menu|nav|noscript|[ou]l|p|pre|section|select|summary|table|t[dhr]|textarea"
)
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ICON_LABEL = "string((.//@alt | .//@aria-label | .//@title)[not(contains(., '.'))])"  # a tick is often a picture
DEEPEST_INDENT = 24


class Kind(Enum):
    TEXT = auto()
    HEADING = auto()
    ITEM = auto()
    TABLE = auto()
    CODE = auto()


@dataclass(eq=False, slots=True)
class Block:
    markdown: str
    kind: Kind
    node: Tree
    letters: str  # its letters and digits alone, by which it is measured and recognised
    linked: int  # how many of them are in links
    in_menu: bool
    was_hidden: bool

    @property
    def is_links(self) -> bool:
        return self.linked > len(self.letters) * 0.7


class Place(NamedTuple):
    """What an element inherits from those around it."""

    node: Tree
    kind: Kind = Kind.TEXT
    level: int = 0  # of a heading
    indent: str = ""
    style: Style = Style()
    in_menu: bool = False
    was_hidden: bool = False
    in_cell: bool = False


def blocks_of(tree: Tree, url: str, menus: Container[Tree] = ()) -> list[Block]:
    writer = _Writer(url, menus)
    writer.visit(tree, Place(tree))
    return writer.blocks


def joined(blocks: Iterable[Block]) -> str:
    parts, last = [], None
    for block in blocks:
        parts += ["\n" if last is block.kind is Kind.ITEM else "\n\n", block.markdown]
        last = block.kind
    return "".join(parts[1:])


def letters_of(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def size(blocks: Iterable[Block]) -> int:
    return sum(len(block.letters) for block in blocks)


class _Writer:
    def __init__(self, url: str, menus: Container[Tree]) -> None:
        self.blocks: list[Block] = []
        self._url, self._menus = url, menus
        self._runs: list[Run] = []
        self._marker = ""  # of the list item that has begun and has no text yet
        self._numbers: dict[Tree, int] = {}

    def visit(self, node: Tree, outer: Place) -> None:
        place = self._inside(node, outer)
        if node.tag == "br":
            self._runs.append(Run("\n", place.style, node))
        elif place.node is not node:
            self._children(node, place)
        elif outer.in_cell:
            self._runs.append(Run("\n", Style(), node))
            self._children(node, place)
            self._runs.append(Run("\n", Style(), node))
        else:
            self._flush(outer)
            self._block(node, place)

    def _inside(self, node: Tree, place: Place) -> Place:
        tag, style = node.tag, place.style
        if tag == "a" and (link := self._target(node.get("href"))):
            style = style._replace(link=link)
        if node.get(STRUCK) or tag == "code":
            style = style._replace(struck=style.struck or STRUCK in node.attrib, code=style.code or tag == "code")
        in_menu = place.in_menu or node in self._menus
        was_hidden = place.was_hidden or tag == "details" or PANEL in node.attrib or STREAMED in node.attrib
        if not (node in self._menus or BLOCK_TAGS.fullmatch(tag) or (tag == "code" and is_code(node))):
            return place if style is place.style else place._replace(style=style)
        kind = Kind.HEADING if tag in HEADINGS else Kind.ITEM if tag == "li" else place.kind
        indent = place.indent + "> " if tag == "blockquote" and len(place.indent) < DEEPEST_INDENT else place.indent
        level = int(tag[1]) if tag in HEADINGS else place.level
        return Place(node, kind, level, indent, style, in_menu, was_hidden, place.in_cell)

    def _block(self, node: Tree, place: Place) -> None:
        if is_code(node):
            code = listing(node)
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`{3,}", code))])
            self._add(code and f"{fence}\n{code}\n{fence}", [Run(code, Style(), node)], place._replace(kind=Kind.CODE))
        elif node.tag == "table" and holds_data(node):
            self._table(node, place)
        else:
            if node.tag == "li":
                self._marker = self._item_marker(node)
                place = place._replace(indent=(place.indent + " " * len(self._marker))[:DEEPEST_INDENT])
            self._children(node, place)
            self._flush(place)
            self._marker = "" if node.tag == "li" else self._marker

    def _children(self, node: Tree, place: Place) -> None:
        label = node.get("value") if node.tag == "input" and node.get("type") in ("submit", "button") else node.text
        self._text(f"{label}; " if label and node.tag == "option" else label, node, place)
        for child in node:
            self.visit(child, place)
            self._text(" " if child.tag in ("svg", "img") else None, child, place)
            self._text(child.tail, node, place)

    def _text(self, text: str | None, owner: Tree, place: Place) -> None:
        if text:
            self._runs.append(Run(text.replace("\n", " "), place.style, owner))

    def _flush(self, place: Place) -> None:
        runs, self._runs = self._runs, []
        if not any(run.text.strip() for run in runs):
            return
        text = markdown(runs)
        if place.kind is Kind.HEADING:
            text = "#" * place.level + " " + " ".join(text.split())
        start = place.indent[: len(place.indent) - len(self._marker)] + self._marker
        self._add(start + text.replace("\n", f"\n{place.indent}"), runs, place)

    def _add(self, text: str, runs: list[Run], place: Place) -> None:
        if text:
            letters = letters_of("".join(run.text for run in runs))
            linked = len(letters_of("".join(run.text for run in runs if run.style.link)))
            self.blocks.append(Block(text, place.kind, place.node, letters, linked, place.in_menu, place.was_hidden))
            self._marker = ""

    def _item_marker(self, item: Tree) -> str:
        holder = item.getparent()
        if holder.tag != "ol":
            return "- "
        following = self._numbers[holder] + 1 if holder in self._numbers else number_in(holder, "start")
        self._numbers[holder] = number_in(item, "value", following)
        return f"{self._numbers[holder]}. "

    def _table(self, table: Tree, place: Place) -> None:
        for caption in table.findall("caption"):
            self.visit(caption, place)
        cells, runs = [], []
        for node, cell in placed(table):
            self.visit(node, self._inside(node.getparent(), place)._replace(in_cell=True))
            cells.append(cell._replace(text=markdown(self._runs) or node.xpath(ICON_LABEL)))
            runs += self._runs
            self._runs = []
        self._add(grid.table(cells), runs, place._replace(kind=Kind.TABLE))

    def _target(self, href: str | None) -> str | None:
        try:
            target = urljoin(self._url, href.strip()) if href and not href.startswith("#") else ""
        except ValueError:
            return None
        is_safe = target.lower().startswith(("http://", "https://", "mailto:", "tel:"))
        return re.sub(r"[ ()]", lambda found: f"%{ord(found[0]):X}", target) if is_safe else None
