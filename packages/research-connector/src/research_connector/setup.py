"""All that is settled at start-up."""

from typing import NamedTuple

from mcp_core.settings import load_settings
from research_connector.envfile import export, read_env_files
from research_connector.guard import Guard, Resolver
from research_connector.lineup import Lineup, line_up, read_entries
from research_connector.settings import FallbackSettings, LogSettings, ReadSettings, ResearchSettings, SearchSettings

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
    research, read = load_settings(ResearchSettings, "RESEARCH"), load_settings(ReadSettings, "READ")
    entries = read_entries(research.providers)
    export(from_file, lambda name: any(name in entry.variables for entry in entries))
    return Setup(
        research=research,
        search=load_settings(SearchSettings, "SEARCH"),
        read=read,
        log=load_settings(LogSettings, "LOG"),
        min_chars=load_settings(FallbackSettings, "FALLBACK").min_chars,
        guard=Guard(read.allow_hosts, resolver),
        lineup=line_up(entries, research, read),
    )
