"""Links as people paste them. Only an id is taken from one; the address that we open is rebuilt."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, unquote, urlsplit

from mcp_core.errors import bad_request

if TYPE_CHECKING:
    from mcp_core.source import Source


@dataclass(frozen=True)
class Link:
    host: str
    path: str  # decoded, in its own letter case
    query: dict[str, str]  # names in lower case


def link_host(text: str) -> str | None:
    """The host, if the text is a link at all."""
    found = re.fullmatch(r"(?i)(?:(?:https?:)?//)?((?:[a-z0-9-]+\.)+[a-z]{2,})(?::443)?(?:[/?#]\S*)?", text.strip())
    return found[1].lower() if found else None


def on_domain(host: str, domains: Sequence[str]) -> bool:
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)


def shop_of_link(shops: Mapping[str, "Source"], text: str, argument: str) -> "Source | None":
    """None for words. A name such as "node.js" is words; a link to a site that we cannot read is refused."""
    host = link_host(text)
    for source in shops.values():
        if host and source.shop and on_domain(host, source.shop.domains):
            return source
    if re.search(r"(?i)^www\.|\w://", text) or (host and f"{host}/" in text.lower()):
        raise bad_request(argument, f"give one product link, alone, from one of: {', '.join(shops)}")
    return None


def parse_link(text: str, domains: Sequence[str], argument: str = "product") -> Link:
    """A link on one of `domains`, or a path from the site's root."""
    text = text.strip()
    if re.match(r"/[^/]", text):
        text = domains[0] + text
    host = link_host(text)
    if not host or not on_domain(host, domains):
        raise bad_request(argument, f"expected an id or a link on {domains[0]}")
    parts = urlsplit("https://" + text[text.lower().index(host) :])
    path = unquote(parts.path)
    if ".." in re.split(r"[/\\]", unquote(path)):
        raise bad_request(argument, "the link has a '..' segment")
    return Link(host, path, {name.lower(): value for name, value in parse_qsl(parts.query)})


def find_id(text: str, domains: Sequence[str], *, bare: str, path: str, argument: str = "product") -> str:
    """The text itself if it matches `bare`, else group 1 of `path` at the start of the link's path."""
    flags = re.IGNORECASE | re.ASCII
    if re.fullmatch(bare, text.strip(), flags):
        return text.strip()
    found = re.match(path, parse_link(text, domains, argument).path, flags)
    if not found:
        raise bad_request(argument, f"this link on {domains[0]} is not a {argument} page")
    return found[1]
