"""Finds the blocks of an article. Two libraries say where its text is, and the blocks themselves stay whole."""

import warnings
from collections import Counter
from copy import deepcopy
from itertools import groupby
from typing import NamedTuple

from research_connector.read.extract.html.blocks import Block, Kind, letters_of, size
from research_connector.read.extract.html.hidden import STREAMED
from research_connector.read.extract.html.tree import Tree, lineage

MOST_NODES_FOR_A_SECOND_OPINION = 15_000
SHORTEST_PROSE, SHORTEST_SENTENCE = 80, 25  # letters
LEAST_PROSE = 0.2  # of an article; most have over half, and lists next to none
SHORTEST_ANCHOR = 60  # letters; a shorter block may be a caption or a button beyond the text
LONGEST_GAP = 400  # letters; more that the libraries pass over amid a text are comments or a menu
PROBE = 30  # letters that are enough to recognise a block
LONGEST_NAME = 20  # letters in a link that names an author rather than another article
MOST_OF_IT = 0.8
STRAY_PARTS = 2  # where no main content is marked, a heading or two are those of side boxes
SHORT_STREAMED = f"//*[@{STREAMED}][string-length() < 5000]"  # a longer part is a page, with a frame of its own
IN_MAIN = "ancestor-or-self::*[self::article or self::main or @role = 'main']"


class Article(NamedTuple):
    blocks: list[Block]
    heading: Block | None
    opening: Block  # its first paragraph
    section: Tree  # the smallest element around its heading and its text


def article(tree: Tree, blocks: list[Block], title: str | None) -> Article | None:
    """None for a page with little prose, such as a list."""
    found = _main_text(tree, blocks)
    prose = [block for block in found if _is_prose(block)]
    if not prose or size(prose) < size(found) * LEAST_PROSE:
        return None
    section = _holder(prose)
    within = set(section.iter())
    opening = next(block for block in prose if block.node in within)
    if heading := _heading(blocks[: blocks.index(opening)], letters_of(title or "")):
        above = set(lineage(heading.node))
        section = next(node for node in lineage(section) if node in above)
    return Article(_completed(blocks, found), heading, opening, section)


def _main_text(tree: Tree, blocks: list[Block]) -> list[Block]:
    """Readability's choice if it is trafilatura's less some teasers, and otherwise trafilatura's."""
    found = _recognised(blocks, _by_trafilatura(tree))
    if found and tree.xpath("count(//*)") <= MOST_NODES_FOR_A_SECOND_OPINION:
        tight = _recognised(blocks, _by_readability(tree))
        if tight and 0.5 <= _unlinked(tight) / max(1, _unlinked(found)) <= 1.25 and not _loses_content(found, tight):
            return tight
    return found


def _is_prose(block: Block) -> bool:
    is_sentence = block.markdown.endswith((".", "!", "?", "。"))
    return len(block.letters) - block.linked >= (SHORTEST_SENTENCE if is_sentence else SHORTEST_PROSE)


def _heading(above: list[Block], title: str) -> Block | None:
    """The nearest that makes most of the page's title, or is an h1 other than the site's linked name, or is any."""
    headings = [block for block in reversed(above) if block.kind is Kind.HEADING and not block.in_menu]
    titled = [block for block in headings if block.letters in title and len(block.letters) > len(title) / 2]
    tops = [block for block in headings if block.node.tag == "h1" and not block.is_links]
    return next(iter(titled or tops or headings), None)


def _holder(blocks: list[Block]) -> Tree:
    """The smallest element around most of the blocks' text."""
    held: Counter[Tree] = Counter()
    for block in blocks:
        for node in lineage(block.node):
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
    within = set(_holder(found).iter())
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
    holder = _holder(tight)
    around = set(holder.xpath("ancestor-or-self::*[not(self::p)][position() <= 2]")[0].iter())
    kinds = Counter(block.kind for block in lost if block.node in around and not block.letters.isdigit())
    is_section = kinds[Kind.TABLE] or kinds[Kind.CODE] or kinds[Kind.HEADING] + kinds[Kind.ITEM] > STRAY_PARTS
    return bool(is_section) or any(block.node.xpath(IN_MAIN) for block in lost)


def _completed(blocks: list[Block], found: list[Block]) -> list[Block]:
    """Puts back what the libraries drop from an article: its midst, tables, code, lists and folded panels."""
    chosen, holder = set(found), _holder(found)
    own = [block for block in blocks if block in chosen or not block.in_menu]
    within = set(holder.iter())
    in_main = set(next(iter(holder.xpath(f"{IN_MAIN}[1]")), holder).iter())
    streamed = {node for part in holder.xpath(SHORT_STREAMED) for node in part.iter()}
    places = [place for place, block in enumerate(own) if block in chosen and block.node in within]
    anchors = [place for place in places if len(own[place].letters) >= SHORTEST_ANCHOR] or places
    gaps = (list(run) for is_found, run in groupby(own, chosen.__contains__) if not is_found)
    in_gaps = {block for gap in gaps if size(gap) <= LONGEST_GAP for block in gap}
    lead = own[0]  # the last block that is neither a list item nor hidden, and so may introduce one
    for place, block in enumerate(own):
        is_inside = place > anchors[0] and block.node in in_main
        if block.was_hidden and not block.is_links:
            if is_inside or lead.markdown.endswith("?") or block.node in streamed:
                chosen |= {block, lead}
        elif block.kind in (Kind.TABLE, Kind.CODE) and not block.is_links and block.node in in_main:
            chosen.add(block)
        elif block.kind is Kind.ITEM and is_inside and _is_own_list(block.node.getparent(), holder, lead):
            chosen |= {block, lead} if lead.kind is Kind.HEADING else {block}
        elif (block.kind is Kind.ITEM and lead in chosen and lead.markdown.endswith(":")) or (
            anchors[0] < place < anchors[-1] and block in in_gaps and not _is_teaser(block)
        ):
            chosen.add(block)
        if block.kind is not Kind.ITEM and not block.was_hidden:
            lead = block
    return [block for block in own if block in chosen]


def _is_own_list(node: Tree, holder: Tree, lead: Block) -> bool:
    """A list beside the paragraphs, bare or under a heading. Those of tags and teasers have a name or a box."""
    return node.getparent() is holder and holder.tag != "body" and (lead.kind is Kind.HEADING or not node.get("class"))


def _is_teaser(block: Block) -> bool:
    return block.is_links and block.kind in (Kind.TEXT, Kind.HEADING) and len(block.letters) > LONGEST_NAME
