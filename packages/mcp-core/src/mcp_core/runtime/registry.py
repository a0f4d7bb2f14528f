"""Finds the installed connectors. A missing or broken one only reduces coverage."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from mcp_core.arguments import comma_list
from mcp_core.errors import SettingsError, Unavailable, bad_request
from mcp_core.logs import log
from mcp_core.notices import Notice, notice
from mcp_core.plugins import entry_points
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
    return sorted(entry_points("rynok.sources").names)


def discover(wanted: Callable[[str], bool] = lambda name: True) -> Installed:
    installed = Installed()
    for point in sorted(entry_points("rynok.sources"), key=lambda point: point.name):
        if not wanted(point.name):
            continue
        try:
            installed.sources.append(load(point.load()))
        except SettingsError:
            raise
        except Exception as error:
            why = installed.dropped[point.name] = (
                error.message if isinstance(error, Unavailable) else load_failure(error)
            )
            log.warning("%s is not mounted: %s", point.name, why)
    return installed


def load_failure(error: Exception) -> Notice:
    return notice("failed_to_load", "It failed to load: {cause}", cause=redact(f"{type(error).__name__}: {error}"))


def source_names(typed: Iterable[str], argument: str, among: Iterable[Source] | None = None) -> list[str]:
    """The exact names of sources as people give them ("wb, Озон"), among the given ones or else all installed."""
    sources = None if among is None else list(among)
    known = installed_names() if sources is None else [source.name for source in sources]
    names = []
    for name in comma_list(list(typed)):
        found = name.lower()
        if found not in known:  # only now is any connector loaded
            candidates = loadable() if sources is None else sources
            found = next((source.name for source in candidates if _answers_to(source, name)), None)
        if found is None:
            unknown = notice("unknown_source", "{name} is not among the sources: {known}.", name=name[:60], known=known)
            raise bad_request(argument, unknown)
        names.append(found)
    return list(dict.fromkeys(names))


@lru_cache(maxsize=256)
def installed_shop(name: str) -> Shop | None:
    """By any of its names, whether or not it is mounted. Only a name that is no source's loads every connector."""
    exact = name in installed_names()
    sources = discover(lambda other: other == name or not exact).sources
    return next((source.shop for source in sources if source.shop and source.shop.answers_to(name)), None)


def loadable() -> Iterator[Source]:
    """A connector that is broken, or has a bad setting, must not stand in the way of naming another."""
    for point in entry_points("rynok.sources"):
        with suppress(Exception):
            yield load(point.load())


def _answers_to(source: Source, name: str) -> bool:
    return source.shop.answers_to(name) if source.shop else name.casefold() == source.title.casefold()
