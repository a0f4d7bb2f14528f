"""Whether this computer checks the watches by itself, and when."""

from datetime import time
from pathlib import Path

from marketplace_connector.install.script_paths import script_in
from marketplace_connector.output import explain
from marketplace_connector.setup.dialogue import NOTHING, YES
from marketplace_connector.setup.saved_settings import current
from marketplace_connector.setup.session import Session
from mcp_core.environment.home import state_folder
from mcp_core.notices import phrase


def read_schedule(typed: str) -> tuple[time, ...]:
    """No times means no schedule."""
    from compare_connector.watches.schedule.job import Job
    from compare_connector.watches.schedule.times import read_times

    if typed.lower() in YES:
        return Job(state_folder()).times
    return () if typed.lower() in NOTHING else read_times(typed, "--schedule")


def set_schedule(session: Session, times: tuple[time, ...] | None) -> None:
    from compare_connector.watches.schedule.job import Job
    from compare_connector.watches.schedule.times import written

    job = Job(state_folder())
    if times is None:
        explain(phrase("This computer can check your watched prices by itself, while it is on and you are signed in."))
        wanted = bool(job.plan or current("RYNOK_NOTIFY"))
        offer = written(job.times)
        if wanted:
            question = phrase("Check every day at {times}? (yes, no or other times; Enter means yes)", times=offer)
        else:
            question = phrase("Check every day at {times}? (yes, no or other times; Enter means no)", times=offer)
        times = session.dialogue.ask(question, read_schedule, job.times if wanted else ())
    if times:
        job.schedule(Path(script_in(session.scripts, "marketplace-mcp")), times)
        explain(phrase("The watches will be checked every day at {times}.", times=written(times)), "green")
    else:
        if job.plan:
            job.unschedule()
        explain(phrase("The watches will be checked only when you ask."), "green")
