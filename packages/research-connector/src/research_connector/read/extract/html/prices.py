"""The prices and stock labels that reading a page as an article would lose."""

import re
from collections import Counter

from research_connector.read.extract.html.article import Article
from research_connector.read.extract.html.blocks import Block
from research_connector.read.extract.html.labels import BUY, LONGEST_LABEL, PRICE, STOCK
from research_connector.read.extract.html.tree import Tree

FEWEST_TILES = 8  # so many prices make a catalogue
LARGEST_BOX = 300  # letters around each price
NEXT_TO = 3  # blocks


def priced(own: list[Block], found: Article) -> list[Block]:
    """A shop's whole section; on any other page, only the boxes with prices beside the text or with a way to buy.

    News pages have prices too, in adverts and exchange rates. So a price alone never brings in more than its box.
    """
    chosen, section = set(found.blocks), set(found.section.iter())
    places = [place for place, block in enumerate(own) if _is_label(block, BUY) or _is_label(block, STOCK)]
    by_button = {block for place in places for block in own[max(0, place - NEXT_TO) : place + NEXT_TO + 1]}
    tags = [block for block in own if block not in chosen and _is_tag(block, block in by_button)]
    inside = [tag for tag in tags if tag.node in section]
    is_shop = len(inside) >= FEWEST_TILES or not by_button.isdisjoint(inside)
    beside = set(next(found.section.iterancestors(), found.section).iter())
    wanted = [tag for tag in tags if tag in by_button or (tag.node in beside and not tag.is_links)]
    kept = {node for box in _boxes(own, wanted) for node in box.iter()} | (section if is_shop else set())
    return [block for block in own if block.node in kept]


def _is_label(block: Block, pattern: re.Pattern[str]) -> bool:
    return len(block.letters) <= LONGEST_LABEL and bool(pattern.search(block.markdown))


def _is_tag(block: Block, is_by_button: bool) -> bool:
    """By a button, a bare number is a price too: its sign may be an icon."""
    return _is_label(block, PRICE) or _is_label(block, STOCK) or (is_by_button and block.letters.isdigit())


def _boxes(own: list[Block], tags: list[Block]) -> set[Tree]:
    """Around each tag, the largest element that still has little text for each price in it."""
    room: Counter[Tree] = Counter()
    allowed = dict.fromkeys(tags, LARGEST_BOX)
    for block in own if tags else ():
        for node in (block.node, *block.node.iterancestors()):
            room[node] += allowed.get(block, 0) - len(block.letters)
    boxes = set()
    for tag in tags:
        box = tag.node
        while box.getparent() is not None and room[box.getparent()] >= 0:
            box = box.getparent()
        boxes.add(box)
    return boxes
