"""Finds the installed connectors. A missing or broken one only reduces coverage."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import entry_points

from mcp_core.errors import SettingsError, Unavailable
from mcp_core.logs import log
from mcp_core.notices import Notice, notice
from mcp_core.redaction import redact
from mcp_core.shop import Shop
from mcp_core.source import Source

FAILED_TO_LOAD = "failed_to_load"

Connector = Source | Callable[[], Source]  # a function, where settings decide which operations exist


@dataclass
class Installed:
    sources: list[Source] = field(default_factory=list)
    dropped: dict[str, Notice] = field(default_factory=dict)  # name -> why


def load(connector: Connector) -> Source:
    return connector if isinstance(connector, Source) else connector()


def installed_names() -> list[str]:
    return sorted(entry_points(group="rynok.sources").names)


def discover(wanted: Callable[[str], bool] = lambda name: True) -> Installed:
    installed = Installed()
    for point in sorted(entry_points(group="rynok.sources"), key=lambda point: point.name):
        if not wanted(point.name):
            continue
        try:
            installed.sources.append(load(point.load()))
        except SettingsError:
            raise
        except Exception as error:
            cause = redact(f"{type(error).__name__}: {error}")
            broken = notice("failed_to_load", "It failed to load: {cause}", cause=cause)
            why = installed.dropped[point.name] = error.message if isinstance(error, Unavailable) else broken
            log.warning("%s is not mounted: %s", point.name, why)
    return installed


@lru_cache(maxsize=256)
def installed_shop(name: str) -> Shop | None:
    """By any of its names, whether or not it is mounted. Only a name that is no source's loads every connector."""
    exact = name in installed_names()
    sources = discover(lambda other: other == name or not exact).sources
    return next((source.shop for source in sources if source.shop and source.shop.answers_to(name)), None)
