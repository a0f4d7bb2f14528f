"""The clients that Rynok knows, and where each keeps its config on each system."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

TIME_FOR_A_CALL = 120  # seconds, for the clients whose entry has a limit


@dataclass(frozen=True)
class Machine:
    platform: str  # as in sys.platform
    home: Path
    environ: Mapping[str, str]

    @classmethod
    def here(cls) -> "Machine":
        return cls(sys.platform, Path.home(), os.environ)

    def folder(self, variable: str, under_home: str) -> Path:
        return Path(self.environ.get(variable) or self.home / under_home)

    @property
    def app_data(self) -> Path:
        if self.platform == "win32":
            return self.folder("APPDATA", "AppData/Roaming")
        if self.platform == "darwin":
            return self.home / "Library/Application Support"
        return self.folder("XDG_CONFIG_HOME", ".config")


@dataclass(frozen=True)
class Place:
    """A config file that a client reads."""

    path: Path
    signs: tuple[Path, ...] = ()  # folders which show that the client is installed and would read it
    section: str = "mcpServers"
    defaults: Mapping[str, Any] = field(default_factory=dict)  # further keys of a new entry
    joined: bool = False  # `command` is a list that has the arguments too, and `env` is called `environment`


@dataclass(frozen=True)
class Client:
    name: str
    title: str
    places: Callable[[Machine], list[Place]]  # the preferred one first
    most_tools: int | None = None
    process: str | None = None  # of a client that rewrites its file from memory, and so must be closed first

    def find(self, machine: Machine) -> Place | None:
        """A file that exists wins: a new one in a preferred place could hide the person's other servers."""
        places = self.places(machine)
        in_use = [place for place in places if place.path.is_file()]
        hinted = [place for place in places if any(sign.is_dir() for sign in place.signs)]
        return next(iter(in_use + hinted), None)

    def place(self, machine: Machine) -> Place:
        return self.find(machine) or self.places(machine)[0]

    def at(self, path: Path, machine: Machine) -> Place:
        """A file that the person named, in the form that the client expects of a file with that name."""
        places = self.places(machine)
        model = next((place for place in places if place.path.name == path.name), places[0])
        return replace(model, path=path.expanduser().absolute(), signs=())


def _in(folder: Path, name: str, **form: Any) -> Place:
    return Place(folder / name, (folder,), **form)


def _claude_desktop(machine: Machine) -> list[Place]:
    name, packaged = "claude_desktop_config.json", []
    if machine.platform == "win32":  # the usual MSIX install has a private copy of APPDATA
        packages = sorted((machine.folder("LOCALAPPDATA", "AppData/Local") / "Packages").glob("Claude_*"))
        packaged = [Place(package / "LocalCache/Roaming/Claude" / name, (package,)) for package in packages]
    return [*packaged, _in(machine.app_data / "Claude", name)]


def _claude_code(machine: Machine) -> list[Place]:
    return [Place(machine.home / ".claude.json", (machine.home / ".claude",))]


def _vscode(machine: Machine) -> list[Place]:
    copilot, profile = machine.folder("COPILOT_HOME", ".copilot"), machine.app_data / "Code/User"
    older = Place(profile / "mcp.json", section="servers", defaults={"type": "stdio"})
    return [Place(copilot / "mcp-config.json", (copilot, profile)), older]


def _windsurf(machine: Machine) -> list[Place]:
    settings = machine.app_data if machine.platform == "win32" else machine.home / ".config"
    return [_in(folder, "mcp_config.json") for folder in (settings / "devin", machine.home / ".codeium/windsurf")]


def _codex(machine: Machine) -> list[Place]:
    defaults: dict[str, Any] = {"startup_timeout_sec": 30}  # older releases allow 10
    if machine.platform == "linux":  # Codex passes few variables on, and Chrome needs these for its window
        defaults["env_vars"] = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"]
    folder = machine.folder("CODEX_HOME", ".codex")
    return [Place(folder / "config.toml", (folder,), "mcp_servers", defaults)]


def _lm_studio(machine: Machine) -> list[Place]:
    return [_in(machine.home / folder, "mcp.json") for folder in (".lmstudio", ".cache/lm-studio")]


def _qwen(machine: Machine) -> list[Place]:
    return [_in(machine.home / ".qwen", "settings.json", defaults={"timeout": TIME_FOR_A_CALL * 1000})]


def _cline(machine: Machine) -> list[Place]:
    folder, names = machine.home / ".cline", ("data/settings/cline_mcp_settings.json", "mcp.json")
    return [_in(folder, name, defaults={"timeout": TIME_FOR_A_CALL}) for name in names]


def _opencode(machine: Machine, name: str = "opencode", **defaults: Any) -> list[Place]:
    folder, keys = machine.home / ".config" / name, {"type": "local", **defaults}
    return [_in(folder, f"{name}.{ending}", section="mcp", defaults=keys, joined=True) for ending in ("json", "jsonc")]


def _kilo(machine: Machine) -> list[Place]:
    return _opencode(machine, "kilo", timeout=TIME_FOR_A_CALL * 1000)


def _zed(machine: Machine) -> list[Place]:
    folder = machine.app_data / "Zed" if machine.platform == "win32" else machine.home / ".config/zed"
    return [_in(folder, "settings.json", section="context_servers")]


CHERRY_STUDIO = Client("cherry-studio", "Cherry Studio", lambda machine: [])  # it has a database, and takes a link
CLIENTS = {
    client.name: client
    for client in (
        Client("claude-desktop", "Claude Desktop", _claude_desktop, process="claude"),
        Client("claude-code", "Claude Code", _claude_code),
        Client("cursor", "Cursor", lambda machine: [_in(machine.home / ".cursor", "mcp.json")], most_tools=40),
        Client("vscode", "VS Code", _vscode, most_tools=128),
        Client("windsurf", "Windsurf", _windsurf, most_tools=100),
        Client("codex", "Codex", _codex),
        Client("gemini", "Gemini CLI", lambda machine: [_in(machine.home / ".gemini", "settings.json")]),
        Client("lm-studio", "LM Studio", _lm_studio),
        Client("qwen", "Qwen Code", _qwen),
        Client("cline", "Cline", _cline),
        Client("opencode", "OpenCode", _opencode),
        Client("kilo", "Kilo Code", _kilo),
        Client("zed", "Zed", _zed),
        CHERRY_STUDIO,
    )
}
