"""Finds the installed connectors. A missing or broken one only reduces coverage."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import entry_points

from mcp_core.errors import SettingsError, Unavailable
from mcp_core.logs import log
from mcp_core.redaction import redact
from mcp_core.source import Source

FAILED_TO_LOAD = "failed to load"

Connector = Source | Callable[[], Source]  # a function, where settings decide which operations exist


@dataclass
class Installed:
    sources: list[Source] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)  # name -> why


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
            why = str(error) if isinstance(error, Unavailable) else f"{FAILED_TO_LOAD}: {type(error).__name__}: {error}"
            installed.dropped[point.name] = redact(why)
            log.warning("%s is not mounted: %s", point.name, why)
    return installed
