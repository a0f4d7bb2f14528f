"""Finds the blocks of an article. Two libraries say where its text is, and the blocks themselves stay whole."""

import warnings
from collections import Counter
from copy import deepcopy

from research_connector.read.extract.html.blocks import Block, Kind, letters_of, size
from research_connector.read.extract.html.tree import STREAMED, Tree

MOST_NODES_FOR_A_SECOND_OPINION = 15_000
SHORTEST_ANCHOR = 60  # letters; a shorter block may be a caption or a button beyond the text
PROBE = 30  # letters that are enough to recognise a block
LONGEST_NAME = 20  # letters in a link that names an author rather than another article
MOST_OF_IT = 0.8
STRAY_PARTS = 2  # where no main content is marked, a heading or two are those of side boxes
SHORT_STREAMED = f"//*[@{STREAMED}][string-length() < 5000]"  # a longer part is a page, with a frame of its own
IN_MAIN = "ancestor-or-self::*[self::article or self::main or @role = 'main']"


def article(tree: Tree, blocks: list[Block]) -> list[Block]:
    """Readability's choice if it is trafilatura's less some teasers, and otherwise trafilatura's."""
    found = _recognised(blocks, _by_trafilatura(tree))
    if found and tree.xpath("count(//*)") <= MOST_NODES_FOR_A_SECOND_OPINION:
        tight = _recognised(blocks, _by_readability(tree))
        if tight and 0.5 <= _unlinked(tight) / max(1, _unlinked(found)) <= 1.25 and not _loses_content(found, tight):
            found = tight
    return _completed(blocks, found) if found else []


def holder_of(blocks: list[Block]) -> Tree:
    """The smallest element around most of the blocks' text."""
    held: Counter[Tree] = Counter()
    for block in blocks:
        for node in (block.node, *block.node.iterancestors()):
            held[node] += len(block.letters)
    enough = size(blocks) * MOST_OF_IT
    return max((node for node in held if held[node] >= enough), key=lambda node: len(list(node.iterancestors())))


def _by_trafilatura(tree: Tree) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # its downloader, which we never use, misses PySocks
        import trafilatura

    return (trafilatura.extract(deepcopy(tree), include_comments=False, favor_recall=True) or "").splitlines()


def _by_readability(tree: Tree) -> list[str]:
    from lxml.html import fromstring
    from readability import Document
    from readability.readability import Unparseable

    try:
        summary = fromstring(Document(deepcopy(tree)).summary(html_partial=True))
    except Unparseable:
        return []
    for node in summary.iter("p", "div", "li", "dt", "dd", "td", "pre", "h1", "h2", "h3", "h4", "h5", "h6"):
        node.text, node.tail = f"\u2029{node.text or ''}", f"\u2029{node.tail or ''}"
    return str(summary.text_content()).split("\u2029")


def _recognised(blocks: list[Block], lines: list[str]) -> list[Block]:
    """The blocks whose text is in `lines`. A teaser elsewhere on the page may repeat one, and is not taken."""
    whole_lines = set(map(letters_of, lines))
    text = "".join(map(letters_of, lines))

    def is_there(letters: str) -> bool:
        if len(letters) < PROBE or letters in whole_lines:
            return bool(letters) and letters in whole_lines
        starts = (0, (len(letters) - PROBE) // 2, len(letters) - PROBE)
        return sum(letters[start : start + PROBE] in text for start in starts) > 1

    found = [block for block in blocks if is_there(block.letters)]
    if not found:
        return []
    within = set(holder_of(found).iter())
    seen = {block.letters[:PROBE] for block in found if block.node in within}
    kept = []
    for block in found:
        if block.node in within or block.letters[:PROBE] not in seen:
            kept.append(block)
            seen.add(block.letters[:PROBE])
    own = [block for block in kept if not block.in_menu]
    return own if size(own) > size(kept) / 2 else kept


def _unlinked(blocks: list[Block]) -> int:
    return size(blocks) - sum(block.linked for block in blocks)


def _loses_content(full: list[Block], tight: list[Block]) -> bool:
    """Any text of the marked main content, or a section beside the prose. Links are teasers, and the title is known."""
    lost = [block for block in set(full) - set(tight) if not block.is_links and block.node.tag != "h1"]
    holder = holder_of(tight)
    around = set(holder.xpath("ancestor-or-self::*[not(self::p)][position() <= 2]")[0].iter())
    kinds = Counter(block.kind for block in lost if block.node in around and not block.letters.isdigit())
    is_section = kinds[Kind.TABLE] or kinds[Kind.CODE] or kinds[Kind.HEADING] + kinds[Kind.ITEM] > STRAY_PARTS
    return bool(is_section) or any(block.node.xpath(IN_MAIN) for block in lost)


def _completed(blocks: list[Block], found: list[Block]) -> list[Block]:
    """Puts back what the libraries drop from the midst of an article: tables, code, lists and folded panels."""
    chosen, holder = set(found), holder_of(found)
    within = set(holder.iter())
    around = set(next(iter(holder.xpath(f"{IN_MAIN}[1]")), holder).iter())
    places = [place for place, block in enumerate(blocks) if block in chosen and block.node in within]
    places = [place for place in places if len(blocks[place].letters) >= SHORTEST_ANCHOR] or places
    streamed = {node for part in holder.xpath(SHORT_STREAMED) for node in part.iter()}
    is_announced = False
    for place, block in enumerate(blocks):
        if block.in_menu:
            continue
        is_amid = places[0] < place < places[-1]
        is_teaser = block.is_links and block.kind in (Kind.TEXT, Kind.HEADING) and len(block.letters) > LONGEST_NAME
        is_data = block.kind in (Kind.TABLE, Kind.CODE) and not block.is_links
        is_inside = place > places[0] and block.node in around
        if block.was_hidden and not block.is_links and (is_inside or block.node in streamed):
            chosen |= {block, blocks[place - 1]} if place and not blocks[place - 1].in_menu else {block}
        elif (
            (is_data and block.node in around)
            or (is_amid and not is_teaser)
            or (is_announced and block.kind is Kind.ITEM)
        ):
            chosen.add(block)
        elif is_inside and block.kind is Kind.ITEM and _is_own_list(block.node.getparent(), holder):
            chosen |= {block, blocks[place - 1]} if blocks[place - 1].kind is Kind.HEADING else {block}
        if block.kind is not Kind.ITEM:
            is_announced = block in chosen and block.markdown.endswith(":")
    return [block for block in blocks if block in chosen]


def _is_own_list(node: Tree, holder: Tree) -> bool:
    """A bare list beside the paragraphs. Those of tags and teasers have a name or a box of their own."""
    return node.getparent() is holder and holder.tag != "body" and not node.get("class")
