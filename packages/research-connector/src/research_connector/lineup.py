"""From the providers file and the environment to the instances that can run."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from mcp_core.errors import SettingsError, Unavailable
from mcp_core.logs import log
from research_connector.envfile import read_as_saved
from research_connector.instance import Instance
from research_connector.providers import provider_named
from research_connector.settings import ReadSettings, ResearchSettings

ROLES = ("search", "rerank", "read")
DEFAULT_FILE = Path(__file__).with_name("providers.toml")
KEY, ADDRESS = r"[!-~]*", r"https?://[^\s/?#]+[^\s?#]*"
FIELDS = {"name": str, "type": str, "key": str, "url": str, "keyless": bool, "reserve": bool}


class Entry(NamedTuple):
    """One line of the file."""

    role: str
    name: str
    type: str
    key: str = ""
    url: str = ""
    keyless: bool = False
    reserve: bool = False

    @property
    def prefix(self) -> str:
        return self.name.upper().replace("-", "_")

    @property
    def variables(self) -> set[str]:
        return {self.key, self.url, f"{self.prefix}_PROXY", f"{self.prefix}_MIN_GAP"} - {""}


class Lineup(NamedTuple):
    search: list[Instance]
    rerank: list[Instance]
    read: list[Instance]


def read_entries(file: Path | None) -> list[Entry]:
    try:
        lists = tomllib.loads(read_as_saved(file, "RESEARCH_PROVIDERS") if file else DEFAULT_FILE.read_text("utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise _bad_file(str(error)) from None
    if not all(role in ROLES and isinstance(lines, list) for role, lines in lists.items()):
        raise _bad_file(f"it may hold only the lists {', '.join(ROLES)}")
    entries = [_entry(role, line) for role, lines in lists.items() for line in lines]
    if len({(entry.role, entry.prefix) for entry in entries}) < len(entries):
        raise _bad_file("a name stands twice in one list")
    return entries


def line_up(entries: list[Entry], research: ResearchSettings, reading: ReadSettings) -> Lineup:
    lacking = {entry: why for entry in entries if (why := _lacks(entry, research, reading))}
    if lacking:
        log.info(
            "research: skipped %s", "; ".join(f"for {role} {why}" for role in ROLES if (why := _listed(lacking, role)))
        )
    lineup = Lineup(*([_instance(e) for e in entries if e.role == role and e not in lacking] for role in ROLES))
    for role, instances in (("search", lineup.search), ("read", lineup.read)):
        if not instances:
            why = _listed(lacking, role)
            raise Unavailable(f"no {role} provider is configured: {why or 'the providers file lists none'}")
    return lineup


def _entry(role: str, line: Any) -> Entry:
    if not isinstance(line, dict) or not {"name", "type"} <= line.keys():
        raise _bad_file(f"each instance in {role} needs a name and a type")
    if wrong := [field for field, value in line.items() if type(value) is not FIELDS.get(field)]:
        raise _bad_file(f"{wrong[0]} of {line['name']} is unknown or of the wrong type")
    entry = Entry(role, **line)
    if not re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_-]*", entry.name):
        raise _bad_file(f"the name {entry.name!r} must be Latin letters, digits and hyphens")
    if not all(re.fullmatch(r"[A-Z][A-Z0-9_]*", variable) for variable in entry.variables):
        raise _bad_file(f"key and url of {entry.name} must be names of variables, such as MY_API_KEY, not their values")
    return entry


def _lacks(entry: Entry, research: ResearchSettings, reading: ReadSettings) -> str | None:
    needed = [entry.url, "" if entry.keyless and research.keyless else entry.key]
    if missing := [variable for variable in needed if variable and not _value(variable)]:
        return f"needs {' and '.join(missing)}"
    provider = provider_named(entry.type)
    if provider is None or not (getattr(provider, entry.role) or (entry.role == "read" and provider.visit)):
        raise _bad_file(f"there is no type {entry.type!r} that can {entry.role}")
    if provider.self_hosted != bool(entry.url):
        raise _bad_file(f"{entry.name} {'needs a' if provider.self_hosted else 'takes no'} url")
    if entry.role == "read" and not provider.visit and not reading.remote:
        return "READ_REMOTE is off"
    return provider.lacks(reading)


def _instance(entry: Entry) -> Instance:
    key, url, provider = _value(entry.key), _value(entry.url), provider_named(entry.type)
    assert provider
    if not re.fullmatch(KEY, key):
        raise SettingsError(f"{entry.key}: must have no spaces and only Latin characters")
    if url and not re.fullmatch(ADDRESS, url):
        raise SettingsError(f"{entry.url}: must be an address that starts with http:// or https://")
    return Instance(entry, provider, key, url.rstrip("/"))


def _value(variable: str) -> str:
    return os.environ.get(variable, "").strip() if variable else ""


def _listed(lacking: dict[Entry, str], role: str) -> str:
    return ", ".join(f"{entry.name} ({why})" for entry, why in lacking.items() if entry.role == role)


def _bad_file(problem: str) -> SettingsError:
    return SettingsError(f"RESEARCH_PROVIDERS: {problem}")
