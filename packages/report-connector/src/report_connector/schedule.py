"""Runs the saved reports when the watches' schedule does, and sends their alerts.

Each address has its own record of the levels that it was told, so one that was down is told at the next run.
"""

import argparse
import asyncio
from collections.abc import Mapping

from mcp_core import Notice, RynokError
from mcp_core.alerts import addresses
from mcp_core.cli.terminal import console, plain, warn
from mcp_core.notices import Reader, phrase, words_for
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from report_connector.runs.plan import Gauge
from report_connector.saved import Saved, keep_levels, run_again, saved_reports
from report_connector.store import FILE, LOCAL, Store

TERMINAL = ""  # among the addresses
MOST_LINES = 10


async def run_saved(args: argparse.Namespace, runtime: Runtime) -> int:
    """Fails if a report was not answered in full, or an alert could not be sent."""
    if not (runtime.settings.state_folder / FILE).exists():
        return 0
    failed = False
    for saved in await runtime.service(Store).do(saved_reports, None if args.all_keys else LOCAL):
        try:
            problems = await _check(runtime, saved)
        except RynokError as error:
            problems = [error.cause]
        warn(console(), (problem.about(_title(saved)) for problem in problems))
        failed = failed or bool(problems)
    return int(failed)


async def _check(runtime: Runtime, saved: Saved) -> list[Notice]:
    caller = Caller(key_id=saved.owner or None, patient=True, unhurried=True)
    report, gauges, gaps = await run_again(runtime.begin(caller), saved)
    screen, problems, printed = console(), list(gaps), saved.levels.get(TERMINAL, {})
    now = {name: gauge.level for name, gauge in gauges.items()}
    levels = {TERMINAL: printed | now}
    for line in _alerts(gauges, printed, report.file):
        screen.print(plain(f"{_title(saved)}: {line}"), soft_wrap=True)
    for address in addresses(runtime.settings.notify):
        told = {name: gauge.start for name, gauge in gauges.items()} | saved.levels.get(address.digest, printed)
        lines = _alerts(gauges, told, report.file)
        problem = await asyncio.to_thread(address.send, _title(saved), "\n".join(lines)) if lines else None
        levels[address.digest] = told if problem else told | now
        problems += filter(None, [problem])
    await runtime.service(Store).do(keep_levels, saved.id, levels)
    return problems


def _alerts(gauges: Mapping[str, Gauge], told: Mapping[str, float], file: str | None) -> list[str]:
    earlier = ((gauge, told.get(name, gauge.start)) for name, gauge in gauges.items())
    lines = words_for((gauge.alert(level) for gauge, level in earlier if gauge.level > level), Reader.PERSON)
    more = [phrase("And {number} more.", number=len(lines) - MOST_LINES)] if len(lines) > MOST_LINES else []
    return [*(plain(line).plain for line in lines[:MOST_LINES]), *more, *filter(None, [file])] if lines else []


def _title(saved: Saved) -> str:
    return phrase("Report «{name}»", name=saved.name)
