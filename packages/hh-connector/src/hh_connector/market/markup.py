"""Employers' HTML as text that a model can read."""

import re

from mcp_core.parsing import text

LONGEST_DESCRIPTION = 12_000
LONGEST_HTML = 200_000


def markdown(html: object) -> str | None:
    """Images are dropped: a client that shows one would tell its owner who is reading."""
    if not isinstance(html, str):
        return None
    from markdownify import markdownify

    converted = markdownify(html[:LONGEST_HTML], heading_style="ATX", bullets="-", strip=["img", "video"])
    lines = (" " * (len(line) - len(line.lstrip(" "))) + (text(line) or "") for line in converted.splitlines())
    whole = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip().replace("![", "!\\[")
    return whole[:LONGEST_DESCRIPTION] + "…" if len(whole) > LONGEST_DESCRIPTION else whole or None


def snippet(value: object) -> str | None:
    return text(re.sub(r"</?highlighttext>", "", value)) if isinstance(value, str) else None
