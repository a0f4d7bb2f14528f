"""Checks a client's entries by starting them as the client would."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from marketplace_connector.doctor.findings import Finding, State
from marketplace_connector.install.clients import Client, Place
from marketplace_connector.install.config_file import ConfigFile
from marketplace_connector.install.entries import UNIFIED, Launch, env_of, our_entries, script_of
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.lasting import is_temporary
from marketplace_connector.install.trial import count_tools


async def check_client(client: Client, place: Place, turns: asyncio.Semaphore) -> Finding:
    def finding(state: State, detail: str, next_step: str | None = None) -> Finding:
        return Finding(area="client", name=client.title, state=state, detail=detail, next_step=next_step)

    install = f"marketplace-mcp install {client.name}"
    try:
        entries = our_entries(ConfigFile(place))
    except InstallError as error:
        return finding("broken", str(error), "Mend that file.")
    if not entries:
        return finding("not_set_up", "Rynok is not among its servers.", f"Run `{install}`.")
    install += "" if UNIFIED in entries else " --per-source"
    for name, entry in entries.items():
        if weakness := _weakness(name, Launch.of(entry)):
            return finding(*weakness, f"Run `{install}`.")
    try:
        tools = sum([await _start(entry, turns) for entry in entries.values()])
    except InstallError as error:
        return finding("broken", str(error), f"Correct the entry in {place.path}.")
    if client.most_tools and tools > client.most_tools:
        step = f"Run `marketplace-mcp install {client.name} --compact`, or choose with --sources."
        return finding("broken", f"It takes {client.most_tools} tools and is offered {tools}.", step)
    return finding("ok", f"{', '.join(entries)}: {tools} tools")


def _weakness(name: str, launch: Launch) -> tuple[State, str] | None:
    command = Path(launch.command)
    if launch.program != script_of(name) or not command.is_absolute():
        return "inconclusive", f"{name} was not tried: it relies on the shell's PATH, which a desktop client may lack."
    if not command.is_file():
        return "broken", f"{name} starts {command}, which is gone."
    return ("broken", f"{name} starts a copy in a cache, which may be cleaned.") if is_temporary(command) else None


async def _start(entry: Mapping[str, Any], turns: asyncio.Semaphore) -> int:
    """A value such as ${env:TOKEN} is for the client to fill in, so it is left out."""
    env = {name: str(value) for name, value in env_of(entry).items() if "$" not in str(value)}
    async with turns:
        return await count_tools(Launch.of(entry), env)
