"""Decides at start-up which of the listed instances can run, and says why the others cannot."""

import os
import re
from typing import NamedTuple

from mcp_core.errors import SettingsError, Unavailable
from mcp_core.logs import log
from mcp_core.notices import Notice, notice, sentences
from research_connector.config import Config
from research_connector.config.providers_file import Entry
from research_connector.instance import Instance
from research_connector.providers import Provider, provider_named
from research_connector.read.direct import DIRECT
from research_connector.read.render import RENDER

LOCAL_READERS = {"direct": DIRECT, "render": RENDER}
KEY, ADDRESS = r"[!-~]*", r"https?://[^\s/?#]+[^\s?#]*"


class Instances(NamedTuple):
    search: list[Instance]
    rerank: list[Instance]
    read: list[Instance]


def usable_instances(config: Config) -> Instances:
    known = config.keyless_readers
    if not {name.lower() for name in config.read.keyless} <= set(known):
        problem = notice("research.bad_keyless", "It must name readers among {known}.", known=known)
        raise SettingsError(problem.about("READ_KEYLESS"))
    return Instances(*(_usable(role, config) for role in Instances._fields))


def _usable(role: str, config: Config) -> list[Instance]:
    obstacles = {entry: _obstacle(entry, config) for entry in config.entries if entry.role == role}
    instances = [_instance(entry) for entry, obstacle in obstacles.items() if not obstacle]
    skipped = sentences(obstacle.about(entry.name) for entry, obstacle in obstacles.items() if obstacle)
    if not instances and role == "read":
        raise Unavailable(notice("research.no_reader", "No reader is configured.").then(skipped))
    if skipped:
        log.info("research: skipped for %s: %s", role, skipped)
    return instances


def _obstacle(entry: Entry, config: Config) -> Notice | None:
    needed = [entry.url, "" if _may_go_keyless(entry, config) else entry.key]
    if missing := [variable for variable in needed if variable and not _value(variable)]:
        return notice("research.needs", "It needs {variables}.", variables=missing)
    provider = _provider(entry)
    if entry.role == "read" and not provider.read_locally and not config.read.remote:
        return notice("research.remote_off", "READ_REMOTE is off.")
    return provider.lacks(config.read)


def _may_go_keyless(entry: Entry, config: Config) -> bool:
    """Any address may hold a secret, so a reader has to be asked for by name."""
    if entry.role == "read":
        return entry.keyless and entry.name.lower() in map(str.lower, config.read.keyless)
    return entry.keyless and config.research.keyless


def _provider(entry: Entry) -> Provider:
    provider = LOCAL_READERS.get(entry.type) or provider_named(entry.type)
    if provider is None or not (getattr(provider, entry.role) or (entry.role == "read" and provider.read_locally)):
        problem = notice(
            "research.list.type", "No type {type!r} can stand in {role}.", role=entry.role, type=entry.type
        )
        raise entry.fault(problem)
    if provider.self_hosted and not entry.url:
        raise entry.fault(notice("research.list.needs_url", "Its type needs a url."))
    if entry.url and not provider.self_hosted:
        raise entry.fault(notice("research.list.no_url", "Its type takes no url."))
    return provider


def _instance(entry: Entry) -> Instance:
    key, url = _value(entry.key), _value(entry.url)
    if not re.fullmatch(KEY, key):
        problem = notice("research.bad_key", "It must have no spaces and only Latin characters.")
        raise SettingsError(problem.about(entry.key))
    if url and not re.fullmatch(ADDRESS, url):
        problem = notice("research.bad_url", "It must be an address that starts with http:// or https://.")
        raise SettingsError(problem.about(entry.url))
    return Instance(entry, _provider(entry), key, url.rstrip("/"))


def _value(variable: str) -> str:
    return os.environ.get(variable, "").strip() if variable else ""
