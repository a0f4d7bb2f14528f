"""Ozon's page API: any page of the site as a set of widgets, each with a JSON state."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone
from typing import Any
from urllib.parse import unquote

from mcp_core import Fetch, Notice, RynokError, drift, notice
from mcp_core.exchange import with_query
from mcp_core.parsing import MOSCOW, Shape, dig, joined, load_json, objects_in, rows, text
from mcp_core.transport.refusals import redirected
from ozon_connector.site import SITE

API = f"{SITE}/api/composer-api.bx/page/json/v2"
# The same endpoint serves the user's account pages, so a redirect is followed only within the catalogue.
CATALOGUE_LINK = r"(?:https://(?:www\.)?ozon\.ru)?(/(?:product|search|category|brand|seller)/\S*)"
MOST_REDIRECTS = 2


class WidgetPage(Shape):
    widget_states: dict[str, Any]
    layout: Any = None
    page_info: Any = None
    location: Any = None
    shared: Any = None
    seo: Any = None

    @property
    def region(self) -> str | None:
        return text(dig(self.location, "current.city"))

    @property
    def time_zone(self) -> timezone:
        found = re.fullmatch(r"UTC\+(1?\d)", str(dig(self.location, "current.timeZoneUtcname")))
        return timezone(timedelta(hours=int(found[1]))) if found else MOSCOW

    @property
    def today(self) -> date:
        """In the buyer's city, from which the page counts its delivery dates."""
        return datetime.now(self.time_zone).date()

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

    def unreadable(self, *paths: str) -> RynokError:
        """Why the page lacks the data at `paths`."""
        if self.states("userAdultModal"):
            ask = notice(
                "ozon.ask_age", "Ask the person to confirm their age on Ozon in Rynok's Chrome, then call again."
            )
            own = notice("ozon.confirm_age", "Confirm your age on Ozon in Rynok's Chrome, then try again.")
            message = notice("ozon.adults_only", "Ozon shows this only to adults (18+).")
            return RynokError("permission_denied", message, next_step=ask.for_assistant(own))
        return drift(notice("ozon.unreadable", "Ozon's page no longer holds {paths}.", paths=paths), paths)


async def open_page(
    fetch: Fetch, path: str, params: Mapping[str, Any] | None = None, *, missing: Notice | None = None
) -> WidgetPage:
    path = with_query(path, params)
    for _ in range(MOST_REDIRECTS + 1):
        headers = {"accept": "application/json"}
        data = (await fetch.get(API, {"url": path}, headers=headers, follow=_is_api, missing=missing)).json()
        if not (target := dig(data, "redirect")):
            return WidgetPage.read(data)
        onward = re.fullmatch(CATALOGUE_LINK, str(target))
        if not onward or ".." in unquote(unquote(onward[1].partition("?")[0])):
            break
        path = onward[1]
    raise redirected(fetch.source.title)


def decoded(state: Any) -> Any:
    return load_json(state) if state and isinstance(state, str) else state


def rich_text(data: Any, path: str) -> str | None:
    return joined(*(part.get("content") for part in rows(data, path)))


def _is_api(url: str) -> bool:
    return url.startswith(f"{SITE}/api/")
