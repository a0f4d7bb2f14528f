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
from marketplace_connector.install.launch_check import count_tools, tool_count
from marketplace_connector.install.script_paths import is_temporary
from mcp_core import Notice, notice


async def check_client(client: Client, place: Place, turns: asyncio.Semaphore) -> Finding:
    def finding(state: State, detail: Notice, next_step: Notice | None = None) -> Finding:
        return Finding(area="client", name=client.title, state=state, detail=detail, next_step=next_step)

    def install(*options: str) -> Notice:
        command = " ".join(["marketplace-mcp install", client.name, *options])
        return notice("doctor.next.install", "Run `{command}`.", command=command)

    mend = notice("doctor.next.config", "Correct the file {path}.", path=place.path)
    try:
        entries = our_entries(ConfigFile(place))
        if not entries:
            return finding("not_set_up", notice("doctor.no_entry", "Rynok is not among its servers."), install())
        for name, entry in entries.items():
            if weakness := _weakness(name, Launch.of(entry)):
                return finding(*weakness, install() if UNIFIED in entries else install("--per-source"))
        tools = sum([await _start(entry, turns) for entry in entries.values()])
    except InstallError as error:
        return finding("broken", error.message, mend)
    if client.most_tools and tools > client.most_tools:
        over = notice(
            "doctor.over_cap", "Its tool cap is {cap}, and it is offered {n}.", cap=client.most_tools, n=tools
        )
        narrow = notice("doctor.next.narrow", "Or choose fewer sources with --sources.")
        return finding("broken", over, install("--compact").then(narrow))
    return finding("ok", tool_count(tools).about(", ".join(entries)))


def _weakness(name: str, launch: Launch) -> tuple[State, Notice] | None:
    command = Path(launch.command)
    if launch.program != script_of(name) or not command.is_absolute():
        untried = notice("doctor.on_path", "It was not tried: it needs the shell's PATH, which a client may lack.")
        return "inconclusive", untried.about(name)
    if not command.is_file():
        return "broken", notice("doctor.gone", "It starts {command}, which is gone.", command=command).about(name)
    if is_temporary(command):
        return "broken", notice("doctor.in_cache", "It starts a copy in a cache, which may be cleaned.").about(name)
    return None


async def _start(entry: Mapping[str, Any], turns: asyncio.Semaphore) -> int:
    """A value such as ${env:TOKEN} is for the client to fill in, so it is left out."""
    env = {name: str(value) for name, value in env_of(entry).items() if "$" not in str(value)}
    async with turns:
        return await count_tools(Launch.of(entry), env)
