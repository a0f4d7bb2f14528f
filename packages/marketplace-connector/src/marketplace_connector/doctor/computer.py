"""Checks of this computer: packages, settings, the state folder and Chrome."""

import os
import platform
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib import metadata
from pathlib import Path

from marketplace_connector.doctor.findings import Finding, State
from marketplace_connector.unified import chosen_sources
from mcp_core import Notice, Road, RynokError, Source, counted, notice
from mcp_core.environment import env_file
from mcp_core.environment.home import private_folder
from mcp_core.environment.old_homes import set_aside
from mcp_core.errors import SettingsError, Unavailable
from mcp_core.notices import quoted, sentences
from mcp_core.plugins import entry_points
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import installed_names, load, load_failure
from mcp_core.settings import ChromeSettings, RynokSettings, Settings, load_settings
from mcp_core.system_errors import system_error
from mcp_core.transport.chrome.endpoints import find_endpoint, port_to_start_on
from mcp_core.transport.chrome.launch import binary_to_start
from mcp_core.version import VERSION

REINSTALL = notice("doctor.next.reinstall", "Install Rynok again from its git address.")
CORRECT = notice("doctor.next.setting", "Correct or remove that setting.")


@dataclass
class Loaded:
    sources: list[Source] = field(default_factory=list)
    failures: list[Finding] = field(default_factory=list)


def versions() -> dict[str, str]:
    """A package that was half removed has no name."""
    return dict(sorted((found.name, found.version) for found in metadata.distributions() if found.name))


def check_packages(installed: Mapping[str, str]) -> Finding:
    if odd := [f"{name} {at}" for name, at in installed.items() if name.split("-")[0] == "rynok" and at != VERSION]:
        detail = notice("doctor.mixed", "The core is {version}, unlike {packages}.", version=VERSION, packages=odd)
        return Finding(area="installation", name="Rynok", state="broken", detail=detail, next_step=REINSTALL)
    detail = counted(
        "doctor.installed",
        "{version}, Python {python}, {count} source",
        "{version}, Python {python}, {count} sources",
        count=len(installed_names()),
        version=VERSION,
        python=platform.python_version(),
    )
    return Finding(area="installation", name="Rynok", state="ok", detail=detail)


def check_state_folder(folder: Path) -> Finding:
    finding = Finding(area="installation", name="State folder", state="ok", detail=quoted(str(folder)))
    try:
        tempfile.TemporaryFile(dir=private_folder(folder)).close()
    except OSError as error:
        detail = notice(
            "doctor.no_state", "{folder} cannot be written: {cause}.", folder=folder, cause=system_error(error)
        )
        step = notice("doctor.next.home", "Set RYNOK_HOME to a folder of your own.")
        return finding.model_copy(update={"state": "broken", "detail": detail, "next_step": step})
    if kept := set_aside(folder):
        step = notice(
            "doctor.set_aside",
            "These come from a second earlier state folder and are not used: {files}. Delete them if you need none.",
            files=[file.relative_to(folder) for file in kept],
        )
        return finding.model_copy(update={"next_step": step})
    return finding


def load_sources(names: Sequence[str]) -> Loaded:
    """One at a time, so that a bad setting or a broken package costs only its own source."""
    loaded, points = Loaded(), entry_points("rynok.sources")
    try:
        env_file.apply()
    except env_file.UnreadableFile:  # every source would fail with it, and the settings' own check tells of it
        return loaded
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
    if problems := sentences(dict.fromkeys(_problem(kind, prefix) for prefix, kind in _shared_kinds().items())):
        return Finding(area="settings", name="Settings", state="broken", detail=problems, next_step=CORRECT)
    known = setting_names(setting_kinds(sources))
    given = sorted(name.upper() for name, value in os.environ.items() if value)
    ours = [name for name in given if name in known]
    detail = notice("doctor.set", "Set: {names}.", names=ours) if ours else notice("doctor.none_set", "None is set.")
    return Finding(area="settings", name="Settings", state="ok", detail=detail, next_step=_misspelt(given, known))


async def check_chrome(runtime: Runtime) -> Finding:
    try:
        detail = await _chrome_state(runtime.chrome, runtime.settings.state_folder)
    except RynokError as error:
        needed = any(Road.BROWSER in roads for source in runtime.sources.values() for roads in source.hosts.values())
        state: State = "broken" if needed else "not_set_up"
        return Finding(area="chrome", name="Chrome", state=state, detail=error.message, next_step=error.next_step)
    return Finding(area="chrome", name="Chrome", state="ok", detail=detail)


async def _chrome_state(settings: ChromeSettings, home: Path) -> Notice:
    """Starts nothing."""
    if running := await find_endpoint(settings, home):
        address = f"{running.host}:{running.port}"
        return notice("doctor.chrome_runs", "{version} runs at {address}.", version=running.version, address=address)
    start = {"binary": binary_to_start(settings), "port": port_to_start_on(settings)}
    return notice("doctor.chrome_ready", "{binary} starts on port {port} when a site needs it.", **start)


def _shared_kinds() -> dict[str, type[Settings]]:
    from mcp_core.serving.http import HttpSettings

    return {"RYNOK": RynokSettings, "CHROME": ChromeSettings, "MCP": HttpSettings}


def _problem(kind: type[Settings], prefix: str) -> Notice | None:
    try:
        if isinstance(load_settings(kind, prefix), RynokSettings):
            chosen_sources()
    except SettingsError as error:
        return error.message
    return None


def _misspelt(given: Iterable[str], known: set[str]) -> Notice | None:
    """Only a hint: prefixes such as DNS_ and CHROME_ belong to other programs too."""
    for name in set(given) - known:
        prefix = name.partition("_")[0] + "_"
        if near := get_close_matches(name, [other for other in known if other.startswith(prefix)], 1, cutoff=0.9):
            return notice("doctor.typo", "Rynok does not read {name}. Did you mean {near}?", name=name, near=near[0])
    return None


def _not_loaded(name: str, error: Exception) -> Finding:
    if isinstance(error, Unavailable):
        return Finding(area="source", name=name, state="not_set_up", detail=error.message)
    if isinstance(error, SettingsError):
        return Finding(area="source", name=name, state="broken", detail=error.message, next_step=CORRECT)
    return Finding(area="source", name=name, state="broken", detail=load_failure(error), next_step=REINSTALL)
