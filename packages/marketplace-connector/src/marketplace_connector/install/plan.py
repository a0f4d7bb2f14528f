"""Decides which entries a client gets, and proves each command before it is written."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from marketplace_connector.install.clients import Client
from marketplace_connector.install.entries import UNIFIED, Launch, entry_name, script_of
from marketplace_connector.install.errors import InstallError
from marketplace_connector.install.launch_check import count_tools
from marketplace_connector.install.script_paths import script_in
from mcp_core.notices import Notice, notice
from mcp_core.runtime.registry import installed_names

STARTS_AT_ONCE = 4
CHOOSE = notice("install.next.choice", "To choose its tools yourself, run `install` with --no-compact or --sources.")


@dataclass(frozen=True)
class Wishes:
    per_source: bool = False
    sources: tuple[str, ...] = ()  # all of them if empty
    compact: bool | None = None  # None leaves it to the client's cap
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Plan:
    launches: dict[str, Launch] = field(default_factory=dict)
    tools: int = 0
    notes: list[Notice] = field(default_factory=list)


class Planner:
    """Each distinct command is started once, however many clients get it."""

    def __init__(
        self, scripts: Path, wishes: Wishes, trial: Callable[[Launch, Mapping[str, str]], Awaitable[int]] = count_tools
    ) -> None:
        self._scripts = scripts
        self._wishes = wishes
        self._trial = trial
        self._counts: dict[Launch, asyncio.Task[int]] = {}
        self._turns = asyncio.Semaphore(STARTS_AT_ONCE)

    async def plan(self, client: Client, present: Mapping[str, Mapping[str, Any]]) -> Plan:
        """`present` holds our entries that the client has already."""
        plan = await (self._per_source() if self._wishes.per_source else self._unified(client, present.get(UNIFIED)))
        if _over_cap(client, plan.tools):
            narrow = notice("install.over_cap", "Its tool cap is {cap}: choose with --sources.", cap=client.most_tools)
            plan.notes.append(narrow)
        return plan

    async def _unified(self, client: Client, present: Mapping[str, Any] | None) -> Plan:
        args, notes = self._arguments(present), []
        tools = await self._count(self._launch(UNIFIED, *args))
        if self._wishes.compact is None and not _keeps_arguments(self._wishes, present) and _over_cap(client, tools):
            compact = notice(
                "install.compact",
                "Its tool cap is {cap} and the full list has {tools}, so it gets the compact set.",
                cap=client.most_tools,
                tools=tools,
            )
            notes.append(compact.then(CHOOSE))
            args = (*args, "--compact")
        launch = self._launch(UNIFIED, *args)
        return Plan({UNIFIED: launch}, await self._count(launch), notes)

    def _arguments(self, present: Mapping[str, Any] | None) -> tuple[str, ...]:
        if present and _keeps_arguments(self._wishes, present):
            return Launch.of(present).args
        sources = ("--sources", ",".join(self._wishes.sources)) if self._wishes.sources else ()
        return (*sources, "--compact") if self._wishes.compact else sources

    async def _per_source(self) -> Plan:
        launches = {name: self._launch(name) for name in map(entry_name, self._wishes.sources or installed_names())}
        counts = await asyncio.gather(*map(self._count, launches.values()), return_exceptions=True)
        plan = Plan()
        for (name, launch), count in zip(launches.items(), counts, strict=True):
            if isinstance(count, InstallError) and not self._wishes.sources:
                plan.notes.append(notice("install.left_out", "Left out {name}.", name=name).then(count.message))
            elif isinstance(count, BaseException):
                raise count
            else:
                plan.launches[name] = launch
                plan.tools += count
        if not plan.launches:
            raise InstallError(notice("install.none_starts", "No source's server starts.").then(*plan.notes[:1]))
        return plan

    def _launch(self, name: str, *args: str) -> Launch:
        return Launch(script_in(self._scripts, script_of(name)), args)

    async def _count(self, launch: Launch) -> int:
        async def start() -> int:
            async with self._turns:
                return await self._trial(launch, self._wishes.env)

        if launch not in self._counts:
            self._counts[launch] = asyncio.create_task(start())
        return await self._counts[launch]


def _keeps_arguments(wishes: Wishes, present: Mapping[str, Any] | None) -> bool:
    """A plain `install`, as after an upgrade, leaves the earlier choice of tools alone."""
    launch = Launch.of(present or {})
    return launch.program == script_of(UNIFIED) and not wishes.sources and wishes.compact is None


def _over_cap(client: Client, tools: int) -> bool:
    return client.most_tools is not None and tools > client.most_tools
