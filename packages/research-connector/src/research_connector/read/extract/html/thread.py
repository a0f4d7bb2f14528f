"""The replies to a question and the posts of a forum. Comments and teasers under an article are neither."""

import re
from collections import Counter

from research_connector.read.extract.html.article import LONGEST_NAME, Article
from research_connector.read.extract.html.blocks import Block, Kind, size
from research_connector.read.extract.html.tree import Tree, lineage, names

LONGEST_QUESTION = 1500  # letters
SHORTEST_POST = 15
LONGEST_GAP = 30  # blocks between two posts: buttons, a signature and the next author
POST_DEPTH = 5  # elements from a post's frame down to its paragraph
ASKS = r"(?i)\?\W*\Z|подскажите|помогите|посоветуйте|please help"
ANSWERS, POSTS = r"(?i)answer|otvet|replies", r"(?i)answer|otvet|repl(?:y|ies)|post|comment|message|msg"
MARKED_THREAD = "//*[contains(@itemtype, 'QAPage') or contains(@itemtype, 'DiscussionForumPosting')]"
TEASERS_TITLE = (
    f".//*[self::h1 or self::h2 or self::h3]//a[not(contains(@href, '#'))][string-length() > {LONGEST_NAME}]"
)


def thread(own: list[Block], found: Article) -> list[Block]:
    """Everything from the heading to the last post, or nothing if no post follows the text.

    A post is built like the opening one, or is named an answer, or is one of several that follow a question.
    """
    chosen = set(found.blocks)
    opening = max(found.blocks, key=lambda block: len(block.letters)).node
    openers = {_shape(frame): frame for frame in _frames(opening)}
    wants_replies = _asks(found) or bool(opening.xpath(MARKED_THREAD))
    rest = {place: block.node for place, block in enumerate(own) if block not in chosen and _may_be_post(block)}
    alike = Counter(_shape(block.node) for block in own if wants_replies and _may_be_post(block))

    def is_post(node: Tree) -> bool:
        frames = _frames(node)
        if frames and frames[0].xpath(TEASERS_TITLE):
            return False
        is_like_opening = any(openers.get(_shape(frame), frame) is not frame for frame in frames)
        return is_like_opening or _is_answer(node) or (wants_replies and bool(frames or alike[_shape(node)] > 1))

    places = [place for place, block in enumerate(own) if block in chosen or block is found.heading]
    has_posts, last = False, max(places, default=-LONGEST_GAP)
    for place, node in rest.items():
        if places and places[0] < place <= last + LONGEST_GAP and is_post(node):
            has_posts, last = True, max(last, place)
    return own[places[0] : last + 1] if has_posts else []


def _asks(found: Article) -> bool:
    edges = filter(None, (found.heading, *found.blocks[-3:]))
    return size(found.blocks) <= LONGEST_QUESTION and any(re.search(ASKS, block.markdown) for block in edges)


def _is_answer(node: Tree) -> bool:
    """Comments have replies too, and those answer a reader rather than the page."""
    is_comment = any("comment" in names(each).lower() for each in lineage(node) if each.tag != "body")
    return not is_comment and any(re.search(ANSWERS, names(frame)) for frame in _frames(node))


def _may_be_post(block: Block) -> bool:
    is_prose = block.kind is not Kind.HEADING and len(block.letters) >= SHORTEST_POST
    return is_prose and block.linked < len(block.letters) / 3


def _frames(node: Tree) -> list[Tree]:
    """The elements close around this one that are marked as a post is, nearest first."""
    close = lineage(node)[:POST_DEPTH]
    return [each for each in close if each.tag == "article" or re.search(POSTS, names(each))]


def _shape(node: Tree) -> tuple[str, ...]:
    """The tag and first name of each element up from this one. Numbers and later classes differ from post to post."""
    called = ((each.tag, *names(each).split()[:1]) for each in lineage(node))
    return tuple(re.sub(r"\d", "", ".".join(name)) for name in called)
