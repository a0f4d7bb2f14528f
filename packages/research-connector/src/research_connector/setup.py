"""All that is settled at start-up."""

import os
from typing import NamedTuple, TypeVar, cast

from mcp_core.settings import Settings, load_settings
from research_connector.envfile import export, read_folder_file, read_own_file
from research_connector.folder_env import take_harmless
from research_connector.guard import Guard, Resolver
from research_connector.lineup import Lineup, line_up, read_entries
from research_connector.settings import FallbackSettings, LogSettings, ReadSettings, ResearchSettings, SearchSettings

S = TypeVar("S", bound=Settings)

PREFIXES = ("RESEARCH_", "READ_", "SEARCH_", "FALLBACK_", "LOG_")


class Setup(NamedTuple):
    research: ResearchSettings
    search: SearchSettings
    read: ReadSettings
    log: LogSettings
    min_chars: int
    guard: Guard
    lineup: Lineup


def load_setup(resolver: Resolver) -> Setup:
    own = read_own_file()
    export(own, lambda name: name.startswith(PREFIXES) and name != "RESEARCH_ENV_FILE")
    entries = read_entries(_load(ResearchSettings, "RESEARCH").providers)
    export(own, lambda name: any(name in entry.variables for entry in entries))
    take_harmless(read_folder_file(), entries)
    research, read = _load(ResearchSettings, "RESEARCH"), _load(ReadSettings, "READ")
    return Setup(
        research=research,
        search=_load(SearchSettings, "SEARCH"),
        read=read,
        log=_load(LogSettings, "LOG"),
        min_chars=_load(FallbackSettings, "FALLBACK").min_chars,
        guard=Guard(read.allow_hosts, resolver),
        lineup=line_up(entries, research, read),
    )


def _load(kind: type[S], prefix: str) -> S:
    """Building a validator takes a millisecond of start-up, which defaults do not need."""
    if any(name.upper().startswith(f"{prefix}_") for name in os.environ):
        return load_settings(kind, prefix)
    return cast(S, kind.model_construct())
