"""Runs every check at once, and keeps their findings in the order of the table."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import suppress

from marketplace_connector.doctor import computer
from marketplace_connector.doctor.clients import check_client
from marketplace_connector.doctor.findings import Area, Finding
from marketplace_connector.doctor.route import check_route
from marketplace_connector.doctor.schedule import check_schedule
from marketplace_connector.doctor.sources import check_site
from marketplace_connector.install.clients import CLIENTS, Machine
from marketplace_connector.install.plan import STARTS_AT_ONCE
from marketplace_connector.unified import chosen_sources
from mcp_core import Source, notice
from mcp_core.errors import SettingsError
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Progress
from mcp_core.runtime.registry import installed_names
from mcp_core.transport.channel import Transport

AREAS: tuple[Area, ...] = ("installation", "settings", "chrome", "schedule", "client", "source")


class Checkup:
    def __init__(self, names: Sequence[str], machine: Machine, transport: Transport | None = None) -> None:
        """With no names it checks the sources that a server would mount."""
        self._machine = machine
        self._transport = transport
        self._loaded = computer.load_sources(names or _mounted_names())
        self._rows: dict[tuple[Area, str], Finding] = {}

    @property
    def sources(self) -> list[Source]:
        return self._loaded.sources

    @property
    def findings(self) -> list[Finding]:
        """As they stand: a check that is still running has the state `checking`."""
        return sorted(self._rows.values(), key=lambda row: (AREAS.index(row.area), row.name))

    async def run(self, *, offline: bool = False) -> list[Finding]:
        self._note(
            computer.check_packages(computer.versions()), computer.check_settings(self.sources), *self._loaded.failures
        )
        turns = asyncio.Semaphore(STARTS_AT_ONCE)
        clients = [
            self._await("client", client.title, check_client(client, place, turns))
            for client in CLIENTS.values()
            if (place := client.find(self._machine))
        ]
        await asyncio.gather(self._with_runtime(offline), *clients)
        return self.findings

    async def _with_runtime(self, offline: bool) -> None:
        try:
            runtime = Runtime(self.sources, transport=self._transport)
        except SettingsError:
            detail = notice("doctor.not_checked", "They are not checked until the settings are right.")
            self._note(Finding(area="source", name="Sources", state="inconclusive", detail=detail))
            return
        self._note(computer.check_state_folder(runtime.settings.state_folder))
        if "compare" in installed_names():
            with suppress(ImportError):  # the comparison's own row tells of it
                self._note(await asyncio.to_thread(check_schedule, runtime.settings.state_folder))
        async with runtime:
            await self._await("chrome", "Chrome", computer.check_chrome(runtime))
            if not offline:
                await asyncio.gather(*(self._check_site(runtime, source) for source in self.sources))
        self._note(check_route(runtime, self.findings))

    async def _check_site(self, runtime: Runtime, source: Source) -> None:
        def show(step: Progress) -> None:
            if self._rows["source", source.name].state == "checking":
                self._note(Finding(area="source", name=source.name, state="checking", detail=step.message))

        await self._await("source", source.name, check_site(runtime, source, show))

    async def _await(self, area: Area, name: str, check: Awaitable[Finding]) -> None:
        self._note(Finding(area=area, name=name, state="checking"))
        self._note(await check)

    def _note(self, *findings: Finding) -> None:
        # A new dict each time, since the live table reads it from another thread.
        self._rows = self._rows | {(finding.area, finding.name): finding for finding in findings}


def _mounted_names() -> list[str]:
    with suppress(SettingsError):  # the settings' own check tells of it
        return chosen_sources() or installed_names()
    return installed_names()
