"""Runs the saved reports when the watches' schedule does, and sends their alerts.

Each address has its own record of the levels that it was told, so one that was down is told at the next run.
"""

import argparse
import asyncio
import time
from collections.abc import Mapping

from mcp_core import Notice, RynokError, notice
from mcp_core.alerts import addresses
from mcp_core.cli.terminal import console, plain, warn
from mcp_core.notices import Reader, phrase, words_for
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from report_connector.runs.past import moment, now
from report_connector.runs.plan import Gauge
from report_connector.saved import Saved, Told, keep_levels, run_again, saved_reports
from report_connector.store import FILE, LOCAL, Store

TERMINAL = ""  # among the addresses
MOST_LINES = 10
AT_ONCE = 4  # so that a long report holds up no short one, and each has time for a `LONG_RUN`
LONGEST_CHECK = 90 * 60  # the scheduler kills a check after two hours, the watches' part included
FORGOTTEN_AFTER = 48 * 3600  # a seller that was away for so long is news again
PAUSED = notice("report.paused", "It did not end in this check's time. The next check will go on with it.")


async def run_saved(args: argparse.Namespace, runtime: Runtime) -> int:
    """Fails if a report was not answered in full, or an alert could not be sent."""
    if not (runtime.settings.state_folder / FILE).exists():
        return 0
    store, places = runtime.service(Store), asyncio.Semaphore(AT_ONCE)

    async def fails(saved: Saved) -> bool:
        try:
            async with asyncio.timeout(LONGEST_CHECK), places:
                problems = await _check(runtime, saved)
        except RynokError as error:
            problems = [error.cause]
        except TimeoutError:
            problems = [PAUSED]
        warn(console(), (problem.about(_title(saved)) for problem in problems))
        return problems not in ([], [PAUSED])

    with store.turn("schedule") as has_turn:
        if not has_turn():  # another check is at work, and will send the same alerts
            return 0
        every = await store.do(saved_reports, None if args.all_keys else LOCAL)
        due = [saved for saved in every if saved.plan.has_alerts or not _has_todays_file(saved)]
        return int(any(await asyncio.gather(*map(fails, due))))


async def _check(runtime: Runtime, saved: Saved) -> list[Notice]:
    printed = saved.levels.get(TERMINAL, {})
    told = {address: saved.levels.get(address.digest, printed) for address in addresses(runtime.settings.notify)}

    def needs_file(gauges: Mapping[str, Gauge]) -> bool:
        return not _has_todays_file(saved) or any(_alerts(gauges, each) for each in (printed, *told.values()))

    caller = Caller(key_id=saved.owner or None, patient=True, unhurried=True)
    report, gauges, gaps = await run_again(runtime.begin(caller), saved, needs_file)
    for line in _lines(alerts := _alerts(gauges, printed), report.file):
        console().print(plain(f"{_title(saved)}: {line}"), soft_wrap=True)
    levels, problems = {TERMINAL: _after(gauges, printed, alerts)}, list(gaps)
    for address, earlier in told.items():
        lines = _lines(alerts := _alerts(gauges, earlier), report.file)
        problem = await asyncio.to_thread(address.send, _title(saved), "\n".join(lines)) if lines else None
        levels[address.digest] = _after(gauges, earlier, {} if problem else alerts)
        problems += filter(None, [problem])
    await runtime.service(Store).do(keep_levels, saved.id, levels)
    return problems


def _has_todays_file(saved: Saved) -> bool:
    return saved.whole_at is not None and moment(saved.whole_at).date() == now().date()


def _earlier(name: str, gauge: Gauge, told: Told) -> float:
    return told[name][0] if name in told else gauge.start


def _alerts(gauges: Mapping[str, Gauge], told: Told) -> dict[str, Notice]:
    return {name: alert for name, gauge in gauges.items() if (alert := gauge.alert(_earlier(name, gauge, told)))}


def _after(gauges: Mapping[str, Gauge], told: Told, sent: Mapping[str, Notice]) -> Told:
    """Each gauge's best level since its last alert, so that small steps down add up to one."""
    seen = time.time()
    return {name: mark for name, mark in told.items() if seen - mark[1] < FORGOTTEN_AFTER} | {
        name: (gauge.level if name in sent else min(gauge.level, _earlier(name, gauge, told)), seen)
        for name, gauge in gauges.items()
    }


def _lines(alerts: Mapping[str, Notice], file: str | None) -> list[str]:
    lines = words_for(alerts.values(), Reader.PERSON)
    more = [phrase("And {number} more.", number=len(lines) - MOST_LINES)] if len(lines) > MOST_LINES else []
    return [*(plain(line).plain for line in lines[:MOST_LINES]), *more, *filter(None, [file])] if lines else []


def _title(saved: Saved) -> str:
    return phrase("Report «{name}»", name=saved.name)
