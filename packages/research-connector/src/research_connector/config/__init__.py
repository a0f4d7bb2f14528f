"""What the user has configured: the environment, the `.env` file and the providers file."""

import os
from typing import NamedTuple, TypeVar, cast

from mcp_core.settings import Settings, load_settings
from mcp_core.transport.guard import Guard, Resolver
from research_connector.config.env_file import load_variables
from research_connector.config.providers_file import Entry, read_entries
from research_connector.config.settings import (
    FallbackSettings,
    LogSettings,
    ReadSettings,
    ResearchSettings,
    SearchSettings,
)

S = TypeVar("S", bound=Settings)

PREFIXES = ("RESEARCH_", "READ_", "SEARCH_", "FALLBACK_", "LOG_")


class Config(NamedTuple):
    research: ResearchSettings
    search: SearchSettings
    read: ReadSettings
    log: LogSettings
    min_chars: int
    guard: Guard
    entries: list[Entry]

    @property
    def keyless_readers(self) -> list[str]:
        """The names that READ_KEYLESS may hold."""
        return [entry.name.lower() for entry in self.entries if entry.role == "read" and entry.keyless]


def load_config(resolver: Resolver) -> Config:
    load_variables(lambda name: name.startswith(PREFIXES) and name != "RESEARCH_ENV_FILE")
    research = _load(ResearchSettings, "RESEARCH")
    entries = read_entries(research.providers)
    load_variables(lambda name: any(name in entry.variables for entry in entries))
    return Config(
        research=research,
        search=_load(SearchSettings, "SEARCH"),
        read=_load(ReadSettings, "READ"),
        log=_load(LogSettings, "LOG"),
        min_chars=_load(FallbackSettings, "FALLBACK").min_chars,
        guard=Guard(resolver),
        entries=entries,
    )


def _load(kind: type[S], prefix: str) -> S:
    """Building a validator takes a millisecond of start-up, which defaults do not need."""
    if any(name.upper().startswith(f"{prefix}_") for name in os.environ):
        return load_settings(kind, prefix)
    return cast(S, kind.model_construct())
