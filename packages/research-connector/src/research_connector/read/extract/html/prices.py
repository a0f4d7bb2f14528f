"""The prices and stock labels that reading a page as an article would lose."""

import re
from collections import Counter
from itertools import takewhile

from research_connector.read.extract.html.article import Article
from research_connector.read.extract.html.blocks import Block
from research_connector.read.extract.html.labels import BUY, LONGEST_LABEL, PRICE, STOCK
from research_connector.read.extract.html.tree import Tree, lineage

FEWEST_TILES = 8  # so many prices make a catalogue
LARGEST_BOX, LARGEST_CARD = 300, 1500  # letters
NEXT_TO = 3  # blocks


def priced(own: list[Block], found: Article) -> list[Block]:
    """A shop's whole section; on any other page, only the boxes with prices beside the text or with a way to buy.

    A shop has a buy box between its heading and its text, or many prices. News pages have prices too, in adverts and
    exchange rates, so a price alone never brings in more than its box.
    """
    chosen, section = set(found.blocks), set(found.section.iter())
    places = [place for place, block in enumerate(own) if _is_label(block, BUY) or _is_label(block, STOCK)]
    by_button = {block for place in places for block in own[max(0, place - NEXT_TO) : place + NEXT_TO + 1]}
    tags = [block for block in own if block not in chosen and _is_tag(block, block in by_button)]
    inside = [tag for tag in tags if tag.node in section]
    above_text = takewhile(lambda block: block is not found.opening, own)
    is_shop = len(inside) >= FEWEST_TILES or bool(by_button.intersection(inside, above_text))
    beside = set(next(found.section.iterancestors(), found.section).iter())
    wanted = [tag for tag in tags if tag in by_button or (tag.node in beside and not tag.is_links)]
    kept = {node for box in _boxes(own, wanted) for node in box.iter()} | (section if is_shop else set())
    return [block for block in own if block.node in kept or (kept and block is found.heading)]


def _is_label(block: Block, pattern: re.Pattern[str]) -> bool:
    return len(block.letters) <= LONGEST_LABEL and bool(pattern.search(block.markdown))


def _is_tag(block: Block, is_by_button: bool) -> bool:
    """By a button, a bare number is a price too: its sign may be an icon."""
    return _is_label(block, PRICE) or _is_label(block, STOCK) or (is_by_button and block.letters.isdigit())


def _boxes(own: list[Block], tags: list[Block]) -> set[Tree]:
    """Around each tag, the largest element that is small, or is one in a row of like cards with prices."""
    letters: Counter[Tree] = Counter()
    for block in own if tags else ():
        letters.update(dict.fromkeys(lineage(block.node), len(block.letters)))
    with_price = {node for tag in tags for node in lineage(tag.node)}
    rows = Counter(_row(node) for node in with_price)

    def is_box(node: Tree) -> bool:
        return letters[node] <= (LARGEST_CARD if rows[_row(node)] > 1 else LARGEST_BOX)

    return {next(filter(is_box, reversed(lineage(tag.node))), tag.node) for tag in tags}


def _row(node: Tree) -> tuple[Tree, ...]:
    return node.getparent(), node.tag, *node.get("class", "").split()[:1]
