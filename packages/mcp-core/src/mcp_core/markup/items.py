"""The items of JSON-LD and of microdata, in one form: a dict in which any value may be a list."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from mcp_core.parsing import dig, text
from mcp_core.signatures import observe

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

Item = dict[str, Any]

LONGEST_VALUE = 500
WRAPPING = r"^(?:<!\[CDATA\[|[^\[{])+"  # what stands before a script's JSON
HOLDS_HEADING = "@heading"  # our mark on the microdata items around the page's h1
REFERRING = ("offers", "brand", "aggregateRating", "hasVariant")  # properties that may point to an item by its @id


def json_ld_scripts(page: "LexborHTMLParser") -> list[str]:
    return [script.text() for script in page.css('script[type*="ld+json" i]')]


def json_ld_item(scripts: Iterable[object], kind: str) -> Item:
    """The first of this type, or an empty one."""
    return next((item for item in json_ld(scripts) if is_a(item, kind)), {})


def json_ld(scripts: Iterable[object]) -> Iterator[Item]:
    """A script that is not JSON is passed over."""
    for script in scripts:
        with suppress(ValueError, RecursionError):
            data = json.JSONDecoder(strict=False).raw_decode(re.sub(WRAPPING, "", str(script)))[0]
            observe(data)
            graph = [node for top in items(data) for node in (top, *items(top.get("@graph")))]
            by_id = {str(node["@id"]): node for node in graph if "@id" in node}
            for item in (each for node in graph for each in (node, *items(node.get("mainEntity")))):
                yield item | {name: _resolved(item[name], by_id) for name in REFERRING if name in item}


def microdata(page: "LexborHTMLParser") -> list[Item]:
    """Those that are no other item's property. A property belongs to the nearest item around it."""
    scopes = page.css("[itemscope]")
    found: dict[int, Item] = {node.mem_id: {"@type": (node.attrs.get("itemtype") or "").split()} for node in scopes}

    def around(node: "LexborNode | None") -> Iterator[Item]:
        while node is not None and (node := node.parent) is not None:
            if node.mem_id in found:
                yield found[node.mem_id]

    for item in around(page.css_first("h1")):
        item[HOLDS_HEADING] = True
    owned = set()
    for node in page.css("[itemprop]"):
        if (owner := next(around(node), None)) is None:
            continue
        for name in (node.attrs.get("itemprop") or "").split():
            if not name.startswith("@"):
                owner.setdefault(name, []).append(found.get(node.mem_id) or _stated(node))
            if name != "mainEntity":
                owned.add(node.mem_id)
    return [item for key, item in found.items() if key not in owned]


def is_a(item: Item, *kinds: str) -> bool:
    return any(term(kind) in map(str.lower, kinds) for kind in _listed(item.get("@type")))


def term(value: object) -> str:
    """A word of the vocabulary in lower case, whether it is bare, prefixed or a URL."""
    return re.split(r"[/:]", str(value or "").strip("/ "))[-1].lower()


def items(value: Any) -> list[Item]:
    return [each for each in _listed(value) if isinstance(each, dict)]


def first(item: Item, *names: str) -> Any:
    return next((value for name in names if (value := dig(item, f"{name}.0", name))), None)


def text_of(item: Item, *names: str) -> str | None:
    value = first(item, *names)
    return text(html.unescape(value.strip()[:LONGEST_VALUE]) if isinstance(value, str) else value)


def _resolved(value: Any, by_id: dict[str, Item]) -> Any:
    if isinstance(value, list):
        return [_resolved(each, by_id) for each in value]
    return by_id.get(str(value.get("@id")), {}) | value if isinstance(value, dict) else value


def _stated(node: "LexborNode") -> str:
    is_words = node.attrs.get("itemprop") in ("name", "brand", "price")
    link = None if is_words else node.attrs.get("href") or node.attrs.get("src")
    return node.attrs.get("content") or link or node.text().strip()[:LONGEST_VALUE]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
