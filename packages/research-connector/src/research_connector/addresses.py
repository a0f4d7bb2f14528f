"""Addresses as text: as people paste them, as they compare, and as the log shows them."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from mcp_core.links import untracked
from mcp_core.redaction import HIDDEN


def as_pasted(url: str) -> str:
    """People leave out the scheme, and chats wrap links in angle brackets."""
    url = url.strip().removeprefix("<").removesuffix(">")
    has_scheme = re.match(r"(?i)[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))", url)
    return url if has_scheme else f"https://{url.removeprefix('//')}"


def identity(url: str) -> object:
    """Equal for two spellings of one page."""
    try:
        parts = urlsplit(url)
        port = None if parts.port in (80, 443) else parts.port
        host = (parts.hostname or "").removeprefix("www.").rstrip(".").encode("idna")
    except ValueError:
        return url
    query = sorted(parse_qsl(untracked(parts.query), True, errors="surrogateescape"))
    return host, port, unquote(parts.path, errors="surrogateescape").rstrip("/"), tuple(query), route(url)


def route(url: str) -> str:
    """The fragment, if it chooses the page and not a place on it."""
    fragment = url.partition("#")[2]
    return fragment if fragment.startswith(("/", "!")) else ""


def page_in(url: str) -> int | None:
    """The page that `#page=57` names, as PDF viewers read it."""
    found = re.search(r"(?i)(?:^|&)page=([0-9]{1,9})(?![0-9])", url.partition("#")[2])
    return max(1, int(found[1])) if found and not route(url) else None


def host_of(url: str) -> str:
    """All that a log may show: any other part of an address can be a secret, whatever it looks like."""
    try:
        host = urlsplit(as_pasted(url)).hostname or ""
    except ValueError:
        return HIDDEN
    return host if re.fullmatch(r"[\w.:-]+", host) else HIDDEN
