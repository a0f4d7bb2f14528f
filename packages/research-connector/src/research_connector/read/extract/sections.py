"""Tells whether a tighter text of a page has lost some of the page's own content."""

import re
from typing import Any

Tree = Any  # lxml has no types

OWN = "not(ancestor::a or ancestor::nav or ancestor::aside or ancestor::footer or ancestor::h1)"  # h1 is the title
IN_MAIN = "ancestor::article or ancestor::main or ancestor::*[@role = 'main']"
IN_OUTLINE = "ancestor::h2 or ancestor::h3 or ancestor::dl or ancestor::li[1][not(.//a)]"
SHORTEST_PART = 3
STRAY_PARTS = 2  # where no main content is marked, a heading or two are those of side boxes


def loses_content(page: Tree, full: str, tight: Tree) -> bool:
    """Whether `tight` lacks what `full` has: any text of the marked main content, or several headings and list items.

    Links do not count, since teasers and menus are made of them.
    """
    kept, in_full, in_tight = set(map(_letters, tight.itertext())), _letters(full), _letters(tight.text_content())

    def lost(where: str) -> int:
        parts = set(map(_letters, page.xpath(f"//text()[normalize-space()][{OWN}][{where}]"))) - kept
        return sum(len(part) >= SHORTEST_PART and part in in_full and part not in in_tight for part in parts)

    return lost(IN_MAIN) > 0 or lost(IN_OUTLINE) > STRAY_PARTS


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
