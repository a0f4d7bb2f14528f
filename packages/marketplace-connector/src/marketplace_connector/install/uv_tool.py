"""Makes a copy of Rynok that will still be there tomorrow.

uvx runs Rynok from uv's cache, which may be cleaned at any time. So it is installed as a uv tool, with each of
Rynok's packages named by its address: on an index, a stranger could own the name.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping, Set
from importlib import metadata
from pathlib import Path
from typing import Any

from marketplace_connector.install.errors import InstallError
from mcp_core.notices import notice

ROOT, UNIFIED_PACKAGE = "rynok", "rynok-marketplace-connector"


def tool_scripts(packages: Mapping[str, str]) -> Path:
    """The folder in which `install_tool` puts the scripts."""
    tools = Path(_uv("tool", "dir").strip()).absolute()
    return tools / _main_package(packages) / ("Scripts" if sys.platform == "win32" else "bin")


def install_tool(packages: Mapping[str, str]) -> None:
    main = _main_package(packages)
    others = [word for name, requirement in packages.items() if name != main for word in ("--with", requirement)]
    _uv("tool", "install", "--quiet", "--compile-bytecode", "--link-mode", "copy", packages[main], *others)


def packages_beside(scripts: Path) -> set[str]:
    """What a tool's environment holds already, if there is one."""
    folders = [*scripts.parent.glob("lib/*/site-packages"), scripts.parent / "Lib/site-packages"]
    return {_normal(found.name) for found in metadata.distributions(path=list(map(str, folders))) if found.name}


def requirements(distributions: Iterable[metadata.Distribution], earlier: Set[str] = frozenset()) -> dict[str, str]:
    """Each of Rynok's installed packages -> a requirement for the same code, with the same extras. An upgrade also
    keeps the extras whose libraries are among the `earlier` install's packages."""
    installed = {_normal(distribution.name): distribution for distribution in distributions}
    ours = {name: found for name, found in sorted(installed.items()) if name.split("-")[0] == ROOT}
    origins = {name: json.loads(found.read_text("direct_url.json") or "{}") for name, found in ours.items()}
    wheel = next((origin["url"] for origin in origins.values() if origin.get("url", "").endswith(".whl")), None)
    present = {*installed, *earlier}
    return {
        name: f"{name}{_extras(found, present)} @ {_address(origins[name]) or _wheel_beside(wheel, found)}"
        for name, found in ours.items()
    }


def _address(origin: Mapping[str, Any]) -> str | None:
    if not origin:
        return None
    vcs = origin.get("vcs_info")
    url = f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}" if vcs else origin["url"]
    return f"{url}#subdirectory={origin['subdirectory']}" if origin.get("subdirectory") else url


def _wheel_beside(wheel: str | None, distribution: metadata.Distribution) -> str:
    """A wheel that came through --find-links records no origin, but lies with the one that was named."""
    if wheel is None:
        unknown = notice("install.no_origin", "This copy of Rynok is in uv's cache and does not record its origin.")
        step = notice(
            "install.next.origin", "Run it from a git address or a wheel: uvx --from git+URL marketplace-mcp install"
        )
        raise InstallError(unknown.then(step))
    name = _normal(distribution.name).replace("-", "_")
    return f"{wheel.rpartition('/')[0]}/{name}-{distribution.version}-py3-none-any.whl"


def _extras(distribution: metadata.Distribution, installed: Set[str]) -> str:
    """An extra counts as chosen if the outside libraries that it adds are here."""
    found = (re.match(r"([\w.-]+).*extra == ['\"]([\w-]+)", line) for line in distribution.requires or ())
    outside = [(_normal(match[1]), match[2]) for match in found if match and not match[1].startswith(ROOT)]
    chosen = {extra for _, extra in outside} - {extra for library, extra in outside if library not in installed}
    return f"[{','.join(sorted(chosen))}]" if chosen else ""


def _main_package(packages: Mapping[str, str]) -> str:
    return ROOT if ROOT in packages else UNIFIED_PACKAGE


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _uv(*arguments: str) -> str:
    uv = os.environ.get("UV") or shutil.which("uv")  # uvx sets UV
    if not uv:
        raise InstallError(notice("install.no_uv", "Rynok runs from a cache, and uv is not on PATH to install it."))
    command = [uv, "--color", "never", *arguments]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        hint = notice("install.next.locked", "Close the clients that run Rynok, since Windows locks a running program.")
        details = {"command": " ".join(arguments[:2]), "cause": done.stderr.strip()}
        failed = notice("install.uv_failed", "`uv {command}` failed: {cause}", **details)
        raise InstallError(hint.then(failed) if sys.platform == "win32" else failed)
    return done.stdout
