"""`marketplace-mcp watch schedule` and `watch unschedule`."""

import argparse

from compare_connector.watches.schedule.times import USUAL_TIMES, read_times, written
from mcp_core import Notice, bad_request, notice
from mcp_core.cli.terminal import Commands, add_command, console, plain, warn
from mcp_core.environment.env_file import env_file_path, origin
from mcp_core.notices import phrase
from mcp_core.runtime import Runtime


def register(actions: Commands) -> None:
    summary = phrase("Have this computer check the watches every day.")
    parser = add_command(actions, "schedule", schedule, summary, "watch schedule", "watch schedule --at 8:30,20:00")
    about = phrase("times of day; by default {times}", times=written(USUAL_TIMES))
    parser.add_argument("--at", nargs="+", metavar=phrase("TIME"), help=about)
    add_command(actions, "unschedule", unschedule, phrase("Stop the scheduled checks. The watches are kept."))


async def schedule(args: argparse.Namespace, runtime: Runtime) -> int:
    from compare_connector.watches.schedule.job import Job

    _refuse_demo(runtime)
    job = Job(runtime.settings.state_folder)
    times = read_times(" ".join(args.at), "--at") if args.at else job.times
    job.schedule(args.lasting_program(), times)
    console().print(plain(phrase("The watches will be checked every day at {times}.", times=written(times))))
    warn(console(), filter(None, [_about_alerts(runtime)]))
    return 0


async def unschedule(args: argparse.Namespace, runtime: Runtime) -> int:
    from compare_connector.watches.schedule.job import Job

    _refuse_demo(runtime)
    if Job(runtime.settings.state_folder).unschedule():
        console().print(phrase("The scheduled checks have stopped. The watches are kept."))
    else:
        console().print(phrase("No checks were scheduled."))
    return 0


def _refuse_demo(runtime: Runtime) -> None:
    if runtime.demo:
        raise bad_request("--demo", notice("schedule.demo", "The demo keeps no watches, so it has no schedule."))


def _about_alerts(runtime: Runtime) -> Notice | None:
    if not runtime.settings.notify:
        return notice("schedule.no_alerts", "Alerts have nowhere to go yet. Run `marketplace-mcp setup` to choose.")
    if origin("RYNOK_NOTIFY"):
        return None
    return notice(
        "schedule.shell_only",
        "A scheduled check may not see this terminal's RYNOK_NOTIFY. Put it in {file}.",
        file=env_file_path(),
    )
