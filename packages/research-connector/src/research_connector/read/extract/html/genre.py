"""Tells an article from a page that is not one: a shop, a tariff, a thread or a list."""

import re
from collections import Counter

from research_connector.read.extract.html.article import IN_MAIN
from research_connector.read.extract.html.blocks import Block, Kind, size
from research_connector.read.extract.html.menus import PRICE
from research_connector.read.extract.html.tree import Tree, names

SHORTEST_PROSE = 80  # letters in a paragraph
LEAST_PROSE = 0.2
LONGEST_LABEL, LONGEST_BUTTON = 60, 30
FEWEST_TILES = 8  # so many prices make a catalogue, and fewer may be exchange rates or adverts
NEAR_THE_HEADING = 25  # blocks
LONGEST_QUESTION = 1500
SHORTEST_POST = 15
BUY = r"(?i)в корзину|купить|в наличии|под заказ|add to (?:cart|bag|basket)|buy now|in stock|out of stock|sold out"
LONGEST_GAP = 30  # blocks between two posts: buttons, a signature and the next author
POST_DEPTH = 5  # elements from a post's frame down to its paragraph
ASKS = r"(?i)\?\W*\Z|подскажите|помогите|посоветуйте|please help"
ANSWERS, POSTS = r"(?i)answer|otvet|replies", r"(?i)answer|otvet|repl(?:y|ies)|post|comment|message|msg"
THREADS = "//*[contains(@itemtype, 'QAPage') or contains(@itemtype, 'DiscussionForumPosting')]"


def is_article(own: list[Block], found: list[Block]) -> bool:
    """`own` is the page less its menus, and `found` is what would be given as its article."""
    prose = [block for block in found if len(block.letters) - block.linked >= SHORTEST_PROSE]
    if not found or size(prose) < size(found) * LEAST_PROSE:
        return False
    chosen = set(found)
    rest = [block for block in own if block not in chosen]
    return not _loses_prices(own, rest)


def _loses_prices(own: list[Block], rest: list[Block]) -> bool:
    """Whether a price tag would be lost that belongs with the text, or that stands in a buy box by the heading."""
    top = next((place for place, block in enumerate(own) if block.node.tag == "h1"), len(own))
    near = set(own[top : top + NEAR_THE_HEADING])
    labels = [block for block in rest if len(block.letters) <= LONGEST_LABEL]
    tags = [block for block in labels if PRICE.search(block.markdown)]
    plain = [block for block in tags if not block.is_links]
    buttons = {block for block in own if len(block.letters) <= LONGEST_BUTTON and re.search(BUY, block.markdown)}
    has_bare_price = any(block.letters.isdigit() for block in near.intersection(labels))  # the sign may be an icon
    return bool(
        len(tags) >= FEWEST_TILES
        or len(near.intersection(plain)) > 1
        or (plain and buttons)
        or (has_bare_price and buttons & near)
        or any(block.node.xpath(IN_MAIN) for block in plain)
    )


def with_replies(tree: Tree, own: list[Block], found: list[Block]) -> list[Block]:
    """A thread runs from its heading to its last post. Comments under an article do not make a thread."""
    chosen = set(found)
    places = [place for place, block in enumerate(own) if block in chosen]
    rest = {place: block for place, block in enumerate(own) if block not in chosen and _may_be_post(block)}
    if not places or not rest:
        return found
    opening = max(found, key=lambda block: len(block.letters)).node
    first_frames = {_shape(frame): frame for frame in _frames(opening)}
    top = next((place for place, block in enumerate(own[: places[-1]]) if block.node.tag == "h1"), places[0])
    is_marked = bool(tree.xpath(THREADS))
    asks = size(found) <= LONGEST_QUESTION and any(re.search(ASKS, each.markdown) for each in (own[top], *found[-3:]))
    alike = Counter(_shape(block.node) for block in own if _may_be_post(block))

    def is_post(node: Tree) -> bool:
        frames = _frames(node)
        if any(re.search(ANSWERS, names(each)) or first_frames.get(_shape(each), each) is not each for each in frames):
            return True
        return (asks or is_marked) and bool(frames or alike[_shape(node)] > 1)

    posts, last = [], places[-1]
    for place, block in rest.items():
        if top < place <= last + LONGEST_GAP and is_post(block.node):
            posts.append(place)
            last = max(last, place)
    chosen.update(own[top : last + 1])
    return [block for block in own if block in chosen] if posts else found


def _may_be_post(block: Block) -> bool:
    is_prose = block.kind is not Kind.HEADING and len(block.letters) >= SHORTEST_POST
    return is_prose and block.linked < len(block.letters) / 3


def _frames(node: Tree) -> list[Tree]:
    """The elements close around this one that are named as a post is."""
    return [each for each in (node, *node.iterancestors())[:POST_DEPTH] if re.search(POSTS, names(each))]


def _shape(node: Tree) -> tuple[str, ...]:
    """The tag and first name of each element up from this one. Numbers and later classes differ from post to post."""
    called = ((each.tag, *names(each).split()[:1]) for each in (node, *node.iterancestors()))
    return tuple(re.sub(r"\d", "", ".".join(name)) for name in called)
