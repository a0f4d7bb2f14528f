"""Links as people paste them. Only an id is taken from one; the address that we open is rebuilt."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit

from mcp_core.errors import bad_request
from mcp_core.notices import Notice, notice

_HOST = r"(?:[a-z0-9-]+\.)+[a-z]{2,}"
_LINK_IN_TEXT = re.compile(rf"(?i)(?:https?://|(?<![\w@./-])(?P<bare>{_HOST})(?=/))(?:(?!\]\()[^\s<>«»\"“”„…])+")
_TRACKING = re.compile(
    r"(?i)(?:(?:utm|roistat|admitad|calltouch|mindbox)[\w-]*|[a-z]{1,3}clid|[gw]braid|gad_\w+|srsltid|_openstat|_ga|_gl"
    r"|mc_[ce]id|igshid|erid|etext|ybaip|click_?id|frommarket|referr?er|phpsessid)(?:=.*)?"
    r"|(?:from|ref|source)=[^\d]*"  # with a number in it, it may name the page
)
OTHER_COUNTRIES = ("by", "kz", "am", "kg", "uz", "ge")


@dataclass(frozen=True)
class Link:
    host: str
    path: str  # decoded, in its own letter case
    query: dict[str, str]  # names in lower case


def link_host(text: str) -> str | None:
    """The host, if the text is a link at all."""
    found = re.fullmatch(rf"(?i)(?:(?:https?:)?//)?({_HOST})(?::443)?(?:[/?#]\S*)?", text.strip())
    return found[1].lower() if found else None


def site_of(url: str) -> str:
    """An address's host as people name the site: without "www.", and in its own alphabet."""
    host = (urlsplit(url).hostname or "").removeprefix("www.").rstrip(".")
    with suppress(UnicodeError):
        return host.encode().decode("idna")
    return host


def untracked(query: str) -> str:
    """A link's query without the parameters that only say where the visitor came from."""
    return "&".join(pair for pair in query.split("&") if pair and not _TRACKING.fullmatch(pair))


def on_domain(host: str, domains: Sequence[str]) -> bool:
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)


def link_in(text: str, domains: Sequence[str], argument: str = "product") -> str:
    """The one link in share text or in Markdown, or else the text itself. Without a scheme it must be on `domains`."""
    found = (each for each in _LINK_IN_TEXT.finditer(text) if not each["bare"] or _is_shops(each["bare"], domains))
    links = {re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", link): link for link in map(_unpunctuated, found)}
    if len(links) > 1:
        raise bad_request(argument, notice("link.several", "The text has several links; give only one."))
    return next(iter(links.values()), text.strip())


def foreign_storefront(host: str | None, domains: Sequence[str]) -> Notice | None:
    """Why a link to a shop's site in another country cannot be read, if it is one."""
    name, _, country = (host or "").rpartition(".")
    if country not in OTHER_COUNTRIES or not on_domain(f"{name}.ru", domains):
        return None
    return notice(
        "link.other_country",
        "{host} is the shop's site in another country, whose ids may name other goods. Search for the product by name.",
        host=host,
    )


def parse_link(text: str, domains: Sequence[str], argument: str = "product") -> Link:
    """A link on one of `domains`, or a path from the site's root."""
    text = link_in(text, domains, argument)
    if re.match(r"/[^/]", text):
        text = domains[0] + text
    host = link_host(text)
    if not host or not on_domain(host, domains):
        other = notice("link.other_host", "Give an id, or a link on {domain}.", domain=domains[0])
        raise bad_request(argument, foreign_storefront(host, domains) or other)
    parts = urlsplit("https://" + text[text.lower().index(host) :])
    path = unquote(parts.path)
    if ".." in re.split(r"[/\\]", unquote(path)):
        raise bad_request(argument, notice("link.dots", "The link has a '..' segment."))
    return Link(host, path, {name.lower(): value for name, value in parse_qsl(parts.query)})


def find_id(text: str, domains: Sequence[str], *, bare: str, path: str, argument: str = "product") -> str:
    """The text itself if it matches `bare`, else group 1 of `path` at the start of the link's path."""
    flags = re.IGNORECASE | re.ASCII
    if re.fullmatch(bare, text.strip(), flags):
        return text.strip()
    found = re.match(path, parse_link(text, domains, argument).path, flags)
    if not found:
        raise bad_request(
            argument, notice("link.other_page", "This is another kind of page on {domain}.", domain=domains[0])
        )
    return found[1]


def _is_shops(host: str, domains: Sequence[str]) -> bool:
    return on_domain(host.lower(), domains) or foreign_storefront(host.lower(), domains) is not None


def _unpunctuated(found: re.Match[str]) -> str:
    """Two dots are left, to be refused as a segment."""
    return found[0] if found[0].endswith("/..") else found[0].rstrip(".,;:!?)]'*`")
