"""What stands around a product's name: bullets, ticks, emphasis and links."""

import re

from mcp_core import RynokError
from mcp_core.links import link_host, link_in
from mcp_core.lists.rows import Unreadable
from mcp_core.notices import notice

BULLET = r"(?:[-–—*+]|\d{1,2}[.)])(?:\s+|$|(?=\[))|[•·◦▪●]\s*"
TICK = r"\[\s?[xXхХvV+✓✔]\s?\](?!\()|[☑☒✅✓✔]\ufe0f?"
EMPTY_BOX = r"\[.?\](?!\()|[☐□⬜◻]\ufe0f?"
LEAD = rf"(?:{BULLET})?(?:(?:(?P<tick>{TICK})|{EMPTY_BOX})\s*)?"
EMPHASIS = r"(?<!\S)(\*\*?|__?|`)(?=\S)([^*`]{1,300}?)(?<=\S)\1(?![^\s:,;])"
MARKDOWN_LINK = r"\[([^\[\]]*)\]\(https?://\S+\)"


def unmarked(cell: str) -> str:
    return re.sub(EMPHASIS, r"\2", re.sub(f"^{LEAD}", "", cell))


def is_ticked(cell: str) -> bool:
    lead = re.match(LEAD, cell)
    return bool(lead and lead["tick"]) or bool(re.match(r"~~.+~~", unmarked(cell)))


def label(cell: str) -> str:
    """What a person sees in the cell, without the address behind it."""
    return re.sub(EMPHASIS, r"\2", re.sub(MARKDOWN_LINK, r"\1", cell))


def address_in(number: int, cell: str) -> str | None:
    try:
        link = link_in(cell, ())
    except RynokError:
        raise Unreadable(
            notice("list.several_links", "Line {line} has several links; keep one.", line=number)
        ) from None
    return link if link_host(link) and "/" in link else None
