"""All that is settled at start-up."""

import os
from typing import NamedTuple, TypeVar, cast

from mcp_core.settings import Settings, load_settings
from research_connector.envfile import export, read_env_files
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
    from_file = read_env_files()
    export(from_file, lambda name: name.startswith(PREFIXES))
    research, read = _load(ResearchSettings, "RESEARCH"), _load(ReadSettings, "READ")
    entries = read_entries(research.providers)
    export(from_file, lambda name: any(name in entry.variables for entry in entries))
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
