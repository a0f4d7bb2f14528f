"""Ozon's page API: any page of the site as a set of widgets, each with a JSON state."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from mcp_core import Fetch, RynokError, drift
from mcp_core.exchange import with_query
from mcp_core.parsing import Shape, dig, joined, load_json, objects_in, rows, text
from ozon_connector.site import SITE

API = f"{SITE}/api/composer-api.bx/page/json/v2"
# The same endpoint serves the user's account pages, so a redirect is followed only within the catalogue.
CATALOGUE_LINK = r"(?:https://(?:www\.)?ozon\.ru)?(/(?:product|search|category|brand)/\S*)"
MOST_REDIRECTS = 2


class Composed(Shape):
    widget_states: dict[str, Any]
    layout: Any = None
    page_info: Any = None
    location: Any = None
    shared: Any = None
    seo: Any = None

    @property
    def region(self) -> str | None:
        return text(dig(self.location, "current.city"))

    def states(self, name: str) -> dict[str, Any]:
        """By state id. The name is matched whole: `webPrice` is also the start of other widgets' names."""
        return {key: decoded(state) for key, state in self.widget_states.items() if key.partition("-")[0] == name}

    def widget(self, name: str) -> dict[str, Any]:
        return next((state for state in self.states(name).values() if state and isinstance(state, dict)), {})

    def roles(self, name: str) -> dict[str, str | None]:
        """What the layout says that each widget of this name is for, by state id."""
        return {
            node["stateId"]: text(node.get("name") or dig(decoded(node.get("widgetTrackingInfo")), "name"))
            for node in objects_in(self.layout)
            if str(node.get("stateId")).partition("-")[0] == name
        }

    def unreadable(self, what: str, *paths: str) -> RynokError:
        """Why the page lacks `what`."""
        if self.states("userAdultModal"):
            step = "The person can open the page on Ozon in Rynok's Chrome, confirm their age there, and call again."
            return RynokError("permission_denied", "Ozon shows this only to adults (18+).", next_step=step)
        return drift(f"Ozon's page no longer holds {what}.", paths)


async def compose(
    fetch: Fetch, path: str, params: Mapping[str, Any] | None = None, *, missing: str | None = None
) -> Composed:
    path = with_query(path, params)
    for _ in range(MOST_REDIRECTS + 1):
        headers = {"accept": "application/json"}
        data = (await fetch.get(API, {"url": path}, headers=headers, follow=_is_api, missing=missing)).json()
        if not (target := dig(data, "redirect")):
            return Composed.read(data)
        onward = re.fullmatch(CATALOGUE_LINK, str(target))
        if not onward or ".." in unquote(unquote(onward[1].partition("?")[0])):
            break
        path = onward[1]
    raise RynokError("transport_down", "Ozon sent us to another page than we asked for.", reason="redirect")


def decoded(state: Any) -> Any:
    return load_json(state) if state and isinstance(state, str) else state


def rich_text(data: Any, path: str) -> str | None:
    return joined(*(part.get("content") for part in rows(data, path)))


def _is_api(url: str) -> bool:
    return url.startswith(f"{SITE}/api/")
