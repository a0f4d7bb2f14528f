"""Puts Rynok into clients or takes it out, and tells the person what was done."""

import base64
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from marketplace_connector.install import uv_tool
from marketplace_connector.install.clients import Client, Place
from marketplace_connector.install.config_file import ConfigFile
from marketplace_connector.install.entries import our_entries, script_of, write_entries
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.launch_check import tool_count
from marketplace_connector.install.plan import Plan, Planner, Wishes
from marketplace_connector.install.running import require_closed
from marketplace_connector.install.script_paths import is_temporary, running_scripts, script_in
from marketplace_connector.output import say
from mcp_core.notices import notice, phrase


async def add_to(
    targets: Sequence[tuple[Client, Place | None]], wishes: Wishes, scripts: Path, *, only_show: bool = False
) -> bool:
    """Whether every client got its entry. One that has no file gets a link."""
    planner = Planner(running_scripts() if only_show else scripts, wishes)
    failures = 0
    for client, place in targets:
        try:
            plan = await planner.plan(client, our_entries(ConfigFile(place)) if place else {})
            if place is None:
                _show_link(client, _entries(plan, scripts, wishes))
                continue
            config = ConfigFile(place)  # read again: a running client may have rewritten it during the trial
            if only_show:
                _show(client, config, plan, scripts, wishes)
            else:
                _write(client, config, plan, wishes)
        except InstallError as error:
            failures += 1
            _say_failure(client, error)
    if not only_show and failures < len(targets):
        doctor = script_in(scripts, "marketplace-mcp")
        restart = phrase("Restart the client to load Rynok. To check the sources, run: {script} doctor", script=doctor)
        say(restart, stderr=not all(place for _, place in targets))  # a link stays alone on stdout
    return not failures


def remove_from(targets: Sequence[tuple[Client, Place]], *, only_show: bool) -> bool:
    failures = found = 0
    for client, place in targets:
        try:
            found += _take_out(client, ConfigFile(place), only_show=only_show)
        except InstallError as error:
            failures += 1
            _say_failure(client, error)
    if not found and not failures:
        say(phrase("No entry of Rynok's was found."))
    return not failures


def lasting_program() -> Path:
    return Path(script_in(lasting_scripts(only_show=False), "marketplace-mcp"))


def lasting_scripts(*, only_show: bool) -> Path:
    running = running_scripts()
    if not is_temporary(running):
        return running
    running_packages = list(metadata.distributions())
    scripts = uv_tool.tool_scripts(uv_tool.requirements(running_packages))
    if only_show:
        later = phrase("This copy is in uv's cache. The command below exists once `install` has run.")
        say(later, "yellow", stderr=True)
    else:
        say(phrase("This copy is in uv's cache, so a lasting one is being made with `uv tool install`…"), stderr=True)
        uv_tool.install_tool(uv_tool.requirements(running_packages, uv_tool.packages_beside(scripts)))
    return scripts


def _write(client: Client, config: ConfigFile, plan: Plan, wishes: Wishes) -> None:
    replaced = write_entries(config, plan.launches, wishes.env)
    if config.changed:
        require_closed(client)
    backup = config.save() if config.changed else None
    about = {"client": client.title, "names": plan.launches, "tools": tool_count(plan.tools), "path": config.place.path}
    if config.changed:
        say(phrase("{client}: wrote {names} ({tools}) in {path}", **about), "green")
    else:
        say(phrase("{client}: already has {names} ({tools}) in {path}", **about), "green")
    if replaced:
        say(phrase("It replaces {names}, whose env was carried over.", names=replaced), indent=2)
    for note in plan.notes:
        say(note, "yellow", indent=2)
    if backup:
        say(phrase("Backup: {path}", path=backup), "dim", indent=2)


def _show(client: Client, config: ConfigFile, plan: Plan, scripts: Path, wishes: Wishes) -> None:
    """Only our own keys are shown: the rest of the file may hold tokens."""
    replaced = write_entries(config, plan.launches, wishes.env)
    say(f"{client.title}: {config.place.path}", "bold", stderr=True)
    replacing = [notice("install.would_replace", "It would replace {name}.", name=name) for name in replaced]
    for note in plan.notes + replacing:
        say(note, "yellow", stderr=True)
    entries = _entries(plan, scripts, wishes)
    sys.stdout.write(config.sample({name: entry | dict(config.place.defaults) for name, entry in entries.items()}))


def _show_link(client: Client, entries: dict[str, dict[str, Any]]) -> None:
    servers = base64.b64encode(json.dumps({"mcpServers": entries}).encode()).decode()
    say(phrase("{client}: open this link in a browser, and agree to add Rynok.", client=client.title), stderr=True)
    say(f"cherrystudio://mcp/install?servers={quote(servers, safe='')}")


def _entries(plan: Plan, scripts: Path, wishes: Wishes) -> dict[str, dict[str, Any]]:
    env = {"env": wishes.env} if wishes.env else {}
    return {
        name: replace(launch, command=script_in(scripts, script_of(name))).as_fields() | env
        for name, launch in plan.launches.items()
    }


def _take_out(client: Client, config: ConfigFile, *, only_show: bool) -> int:
    names = list(our_entries(config))
    about = {"client": client.title, "names": names, "path": config.place.path}
    if names and only_show:
        say(phrase("{client}: would remove {names} from {path}", **about))
    elif names:
        require_closed(client)
        for name in names:
            config.remove(name)
        backup = config.save()
        say(phrase("{client}: removed {names} from {path}", **about), "green")
        say(phrase("Backup, with the entry's env: {path}", path=backup), "dim", indent=2)
    return len(names)


def _say_failure(client: Client, error: InstallError) -> None:
    say(phrase("{client}: nothing was changed. {why}", client=client.title, why=error.message), "red", stderr=True)
