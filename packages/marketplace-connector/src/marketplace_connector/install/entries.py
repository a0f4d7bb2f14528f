"""Rynok's entries among a client's servers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from marketplace_connector.install.config_file import ConfigFile
from marketplace_connector.install.errors import InstallError
from mcp_core.notices import notice

UNIFIED = "rynok"


@dataclass(frozen=True)
class Launch:
    command: str
    args: tuple[str, ...] = ()

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> "Launch":
        args = entry.get("args")
        return cls(str(entry.get("command")), tuple(map(str, args)) if isinstance(args, list) else ())

    @property
    def program(self) -> str:
        return _program(self.command)

    def as_fields(self) -> dict[str, Any]:
        return {"command": self.command, "args": list(self.args)}


def entry_name(source: str) -> str:
    return f"{UNIFIED}-{source}"  # Gemini CLI allows no underscore


def script_of(name: str) -> str:
    return "marketplace-mcp" if name == UNIFIED else f"{name.removeprefix(entry_name(''))}-mcp"


def our_entries(config: ConfigFile) -> dict[str, dict[str, Any]]:
    """An entry is ours if it has our name and starts the matching script. A team server's, say, is the person's."""
    return {name: entry for name, entry in config.entries.items() if _is_ours(name, entry)}


def write_entries(config: ConfigFile, launches: Mapping[str, Launch], env: Mapping[str, str]) -> list[str]:
    """Unified and per-source entries would offer each tool twice, so one kind replaces the other and inherits its
    `env`. Returns the names of those replaced."""
    ours = our_entries(config)
    if taken := [name for name in launches if name in config.entries and name not in ours]:
        raise config.error(
            notice("install.taken", "Rename its entry {name}, which starts something else.", name=taken[0])
        )
    replaced = [name for name in ours if (name == UNIFIED) != (UNIFIED in launches)]
    inherited = _shared_env([ours[name] for name in replaced], env)
    for name, launch in launches.items():
        present = ours.get(name, {})
        fields = {key: value for key, value in config.place.defaults.items() if key not in present}
        settings = inherited | env_of(present) | dict(env)
        config.merge(name, launch.as_fields() | fields | ({"env": settings} if settings else {}))
    for name in replaced:
        config.remove(name)
    return replaced


def env_of(entry: Mapping[str, Any]) -> dict[str, Any]:
    env = entry.get("env")
    return env if isinstance(env, dict) else {}


def _shared_env(entries: Sequence[Mapping[str, Any]], given: Mapping[str, str]) -> dict[str, Any]:
    shared: dict[str, Any] = {}
    for entry in entries:
        for name, value in env_of(entry).items():
            if shared.setdefault(name, value) != value and name not in given:
                choose = notice("install.next.env", "Choose with --env {name}=VALUE.", name=name)
                disagree = notice("install.env_differs", "The per-source entries disagree on {name}.", name=name)
                raise InstallError(disagree.then(choose))
    return shared


def _is_ours(name: str, entry: Any) -> bool:
    if not isinstance(entry, dict) or not (name == UNIFIED or name.startswith(entry_name(""))):
        return False
    launch, script = Launch.of(entry), script_of(name)
    return launch.program == script or (launch.program in ("uv", "uvx") and script in launch.args)


def _program(command: str) -> str:
    return PureWindowsPath(command).name.lower().removesuffix(".exe")  # this class splits on either slash
