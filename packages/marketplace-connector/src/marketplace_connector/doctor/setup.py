"""Checks of this computer: packages, settings, the state folder and Chrome."""

import os
import platform
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib import metadata
from pathlib import Path

from marketplace_connector.doctor.findings import Finding
from mcp_core import Road, Source
from mcp_core.errors import SettingsError, Unavailable
from mcp_core.redaction import redact
from mcp_core.runtime.registry import installed_names, load
from mcp_core.settings import ChromeSettings, RynokSettings, Settings, load_settings
from mcp_core.transport.chrome.launch import probe_session
from mcp_core.version import VERSION

REINSTALL = "Install Rynok again from its git address."
CORRECT = "Correct or unset that environment variable."


@dataclass
class Loaded:
    sources: list[Source] = field(default_factory=list)
    failures: list[Finding] = field(default_factory=list)


def versions() -> dict[str, str]:
    """A package that was half removed has no name."""
    return dict(sorted((found.name, found.version) for found in metadata.distributions() if found.name))


def check_packages(installed: Mapping[str, str]) -> Finding:
    detail = f"{VERSION}, Python {platform.python_version()}, {len(installed_names())} sources"
    if odd := [f"{name} {at}" for name, at in installed.items() if name.split("-")[0] == "rynok" and at != VERSION]:
        detail = f"{', '.join(odd)} beside a core of {VERSION}"
        return Finding(area="installation", name="Rynok", state="broken", detail=detail, next_step=REINSTALL)
    return Finding(area="installation", name="Rynok", state="ok", detail=detail)


def check_state_folder(folder: Path) -> Finding:
    finding = Finding(area="installation", name="State folder", state="ok", detail=str(folder))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        detail, step = f"{folder} cannot be written: {error.strerror}.", "Set RYNOK_HOME to a folder of your own."
        return finding.model_copy(update={"state": "broken", "detail": detail, "next_step": step})
    return finding


def load_sources(names: Sequence[str]) -> Loaded:
    """One at a time, so that a bad setting or a broken package costs only its own source."""
    loaded, points = Loaded(), metadata.entry_points(group="rynok.sources")
    for name in names:
        try:
            source = load(points[name].load())
            load_settings(source.settings, source.name)
            loaded.sources.append(source)
        except Exception as error:
            loaded.failures.append(_not_loaded(name, error))
    return loaded


def setting_kinds(sources: Iterable[Source]) -> dict[str, type[Settings]]:
    """Prefix -> the class that reads the variables with it."""
    return _shared_kinds() | {source.name.upper(): source.settings for source in sources}


def setting_names(kinds: Mapping[str, type[Settings]]) -> set[str]:
    return {
        (about.validation_alias if isinstance(about.validation_alias, str) else f"{prefix}_{name}").upper()
        for prefix, kind in kinds.items()
        for name, about in kind.model_fields.items()
    }


def check_settings(sources: Iterable[Source]) -> Finding:
    """A source's own bad value is told in that source's row."""
    problems = [problem for prefix, kind in _shared_kinds().items() if (problem := _problem(kind, prefix))]
    if problems:
        return Finding(area="settings", name="Settings", state="broken", detail="; ".join(problems), next_step=CORRECT)
    known = setting_names(setting_kinds(sources))
    given = sorted(name.upper() for name, value in os.environ.items() if value)
    detail = ", ".join(name for name in given if name in known) or "no bad value"
    return Finding(area="settings", name="Settings", state="ok", detail=detail, next_step=_misspelt(given, known))


async def check_chrome(settings: ChromeSettings, sources: Iterable[Source]) -> Finding:
    session = await probe_session(settings)
    if session.problem is None:
        running = f"{session.version} at {session.address}"
        detail = running if session.running else f"{session.binary} starts when a site needs it"
        return Finding(area="chrome", name="Chrome", state="ok", detail=detail)
    needed = any(Road.BROWSER in roads for source in sources for roads in source.hosts.values())
    return Finding(
        area="chrome",
        name="Chrome",
        state="broken" if needed else "not_set_up",
        detail=session.problem.message,
        next_step=session.problem.next_step,
    )


def _shared_kinds() -> dict[str, type[Settings]]:
    from mcp_core.serving.http import HttpSettings

    return {"RYNOK": RynokSettings, "CHROME": ChromeSettings, "MCP": HttpSettings}


def _problem(kind: type[Settings], prefix: str) -> str | None:
    try:
        settings = load_settings(kind, prefix)
    except SettingsError as error:
        return str(error)
    chosen = settings.sources if isinstance(settings, RynokSettings) else []
    if unknown := [name for name in chosen if name.lower() not in installed_names()]:
        return f"RYNOK_SOURCES: no {', '.join(unknown)} among {', '.join(installed_names())}"
    return None


def _misspelt(given: Iterable[str], known: set[str]) -> str | None:
    """Only a hint: prefixes such as DNS_ and CHROME_ belong to other programs too."""
    for name in set(given) - known:
        prefix = name.partition("_")[0] + "_"
        if near := get_close_matches(name, [other for other in known if other.startswith(prefix)], 1, cutoff=0.9):
            return f"Rynok does not read {name}. Did you mean {near[0]}?"
    return None


def _not_loaded(name: str, error: Exception) -> Finding:
    if isinstance(error, Unavailable):
        return Finding(area="source", name=name, state="not_set_up", detail=redact(str(error)))
    if isinstance(error, SettingsError):
        return Finding(area="source", name=name, state="broken", detail=str(error), next_step=CORRECT)
    detail = redact(f"Failed to load: {type(error).__name__}: {error}")
    return Finding(area="source", name=name, state="broken", detail=detail, next_step=REINSTALL)
