"""The three layers of data in a page: patches, zones and JSON-LD. A page is 2 MB, so each is decoded on demand."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mcp_core import Fetch, Notice, Response, RynokError
from mcp_core.markup import json_ld_item, json_ld_scripts
from mcp_core.parsing import dig, load_json, objects_in, rows, text
from yandex_connector.site import in_catalogue

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

ACCEPT = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
EMPTY: tuple[Any, ...] = (None, "", [], {})


class PageData:
    def __init__(self, response: Response) -> None:
        self.response = response
        self._decoded: dict[int, Any] = {}

    @property
    def region(self) -> str | None:
        return text(dig(self.collection("globalDeliveryPoint"), "GLOBAL_DELIVERY_POINT.regionName"))

    def says(self, words: str) -> bool:
        return words.encode() in self.response.body

    def patches_with(self, words: str) -> Iterator[Any]:
        for number, patch in enumerate(self._patches):
            if words in patch:
                if number not in self._decoded:
                    self._decoded[number] = _json(patch)
                yield self._decoded[number]

    def collection(self, name: str) -> dict[str, Any]:
        """Patches repeat a collection, often empty or in part."""
        merged: dict[str, Any] = {}
        for patch in self.patches_with(f'"{name}"'):
            if isinstance(part := dig(patch, f"collections.{name}"), dict):
                merged = _merged(merged, part)
        return merged

    def zones(self, name: str, *, outside: tuple[str, ...] = ()) -> list[dict[str, Any]]:
        nodes = self.response.html.css(f'[data-zone-name="{name}"]')
        return rows([_json(node.attrs.get("data-zone-data")) for node in nodes if not _within(node, outside)])

    def linked(self, kind: str) -> dict[str, Any]:
        """The first JSON-LD object of this type."""
        return json_ld_item(json_ld_scripts(self.response.html), kind)

    @cached_property
    def _patches(self) -> list[str]:
        return [node.text() for node in self.response.html.tags("noframes") if node.attrs.get("data-apiary") == "patch"]


async def open_page(
    fetch: Fetch, url: str, params: Mapping[str, Any] | None = None, *, missing: Notice | None = None
) -> PageData:
    return PageData(await fetch.get(url, params, headers=ACCEPT, follow=in_catalogue, missing=missing))


def is_marked_down(data: Any) -> bool:
    """Such a unit looks like a new one but for its badge."""
    labels = (value for thing in objects_in(data) for value in thing.values() if isinstance(value, str))
    return any(label.upper() in ("RESALE", "УЦЕНКА") for label in labels)


def _json(source: str | None) -> Any:
    try:
        return load_json(source or "")
    except RynokError:  # one of hundreds of blocks; the parsers notice if it was one that they need
        return None


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return old if new in EMPTY and old is not None else new


def _within(node: "LexborNode", zones: tuple[str, ...]) -> bool:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        if parent.attrs.get("data-zone-name") in zones:
            return True
        parent = parent.parent
    return False
