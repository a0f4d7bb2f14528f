"""A pasted link as the address to open, and as a product's id."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from mcp_core import bad_request, notice
from mcp_core.links import link_in, site_of, untracked

NO_LINK = notice("shop.no_link", "Give the link to the product's page, starting with https://.")
LEFT_AS_IT_IS = "%/:?=&#@!$*+,;~"


def pasted(product: str) -> str:
    link = link_in(product, ())
    if re.match(r"(?://)?(?:[\w-]+\.)+[\w-]{2,}(?::\d+)?/", link):
        link = "https://" + link.removeprefix("//")
    address = cleaned(link)
    if address is None:
        raise bad_request("product", NO_LINK)
    if ".." in re.split(r"[/\\]", unquote(unquote(urlsplit(address).path))):
        raise bad_request("product", notice("shop.dots", "Copy the link from the browser: this one has a '..' in it."))
    return address


def cleaned(link: str) -> str | None:
    """In ASCII and without tracking. A fragment stays only if it may choose the page or a variant."""
    try:
        parts = urlsplit(link)
        host = parts.netloc.lower().encode("idna").decode()
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    chooses = re.match(r"[/!]|\d+$|[\w-]+=", parts.fragment)
    query, fragment = untracked(parts.query), untracked(parts.fragment) if chooses else ""
    rest = (parts.path or "/") + f"?{query}" * bool(query) + f"#{fragment}" * bool(fragment)
    return f"{parts.scheme}://{host}{quote(rest, safe=LEFT_AS_IT_IS, errors='replace')}"


def product_id(address: str) -> str:
    """The same for every spelling of a clean address, and itself a link."""
    parts = urlsplit(address)
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    query = "&".join(sorted(parts.query.split("&")))
    rest = parts.path.strip("/") + f"?{query}" * bool(query) + f"#{parts.fragment}" * bool(parts.fragment)
    rest = re.sub(r"%[\da-f]{2}", lambda escape: escape[0].upper(), rest, flags=re.IGNORECASE)
    return f"{site_of(address)}{port}/{rest}"


def choices(address: str) -> dict[str, str]:
    """The parameters of its query and fragment, any of which may name a variant."""
    parts = urlsplit(address)
    numbered = {"sku": parts.fragment} if parts.fragment.isdecimal() else {}
    return dict(parse_qsl(f"{parts.query}&{parts.fragment}")) | numbered


def is_above(address: str, asked: str) -> bool:
    """Whether it is the home page or a section that holds the page asked for."""
    path, lower = (urlsplit(each).path.rstrip("/") + "/" for each in (address, asked))
    return site_of(address) == site_of(asked) and path != lower and lower.startswith(path) and not choices(address)


def is_elsewhere(address: str, asked: str) -> bool:
    """Whether a redirect within a site dropped a word or number of the link's last segment."""
    wanted = re.findall(r"[^\W_]+", unquote(product_id(asked)).lower().removesuffix(".html").rpartition("/")[2])
    return site_of(address) == site_of(asked) and not {*wanted} <= {*re.findall(r"[^\W_]+", unquote(address).lower())}
