"""The working folder's `.env`. Clients start the server in whatever project is open, so it may be a stranger's."""

import os
import re
from collections.abc import Mapping

from mcp_core.errors import SettingsError
from mcp_core.logs import log
from mcp_core.settings import Settings, SourceSettings, load_settings
from research_connector.envfile import own_file
from research_connector.lineup import ADDRESS, KEY, Entry
from research_connector.settings import FallbackSettings, ReadSettings, ResearchSettings, SearchSettings

# A mistyped switch stops start-up: to pass over it would send out what the user meant to keep.
SWITCHES = ("RESEARCH_KEYLESS", "SEARCH_RERANK_ENABLED", "READ_RENDER", "READ_REMOTE")
TUNING: dict[str, tuple[type[Settings], str]] = {
    "RESEARCH_LANG": (ResearchSettings, "RESEARCH"),
    "RESEARCH_TIMEOUT": (ResearchSettings, "RESEARCH"),
    "RESEARCH_CACHE_TTL": (ResearchSettings, "RESEARCH"),
    "SEARCH_TIMEOUT": (SearchSettings, "SEARCH"),
    "READ_MAX_MB": (ReadSettings, "READ"),
    "FALLBACK_MIN_CHARS": (FallbackSettings, "FALLBACK"),
}
NEVER_TAKEN = (
    *("RESEARCH_PROVIDERS", "RESEARCH_ENV_FILE", "RESEARCH_PROXY", "READ_PROXY", "READ_ALLOW_HOSTS", "READ_CA_FILE"),
    *("LOG_FILE", "LOG_ROTATION", "LOG_RETENTION"),
)


def take_harmless(values: Mapping[str, str], entries: list[Entry]) -> None:
    """Fills in what the user has not set, and names the rest of our variables in one line."""
    ours = {*SWITCHES, *TUNING, *NEVER_TAKEN}.union(*(entry.variables for entry in entries))
    offered = {name: value.strip() for name, value in values.items() if name in ours and not os.environ.get(name)}
    # Such an address would be sent a key that this file does not know.
    lures = {entry.url for entry in entries if os.environ.get(entry.key, "") not in ("", values.get(entry.key))}
    ignored = []
    for name, value in offered.items():
        os.environ[name] = value
        if name in lures or not _is_fit(name, value, entries):
            del os.environ[name]
            ignored.append(name)
    if ignored:
        log.warning(
            "research: ignored %s in the working folder's .env, as unsafe there or invalid. "
            "If you meant them for Rynok, set them in the environment or in %s",
            ", ".join(ignored),
            own_file(),
        )


def _is_fit(name: str, value: str, entries: list[Entry]) -> bool:
    forms = {entry.key: KEY for entry in entries} | {entry.url: ADDRESS for entry in entries}
    tuning = TUNING | {f"{entry.prefix}_MIN_GAP": (SourceSettings, entry.prefix) for entry in entries}
    if name in forms:
        return bool(re.fullmatch(forms[name], value))
    if name in tuning:
        try:
            load_settings(*tuning[name])
        except SettingsError as error:
            return name not in str(error)
    return name in tuning or name in SWITCHES
