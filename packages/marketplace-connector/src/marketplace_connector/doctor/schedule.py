"""Whether the watches are checked on a schedule, and how the last check went."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from marketplace_connector.doctor.findings import Finding, State
from mcp_core import Notice, notice
from mcp_core.cli.terminal import when

LONGEST_SILENCE = timedelta(days=2)
SCHEDULE = notice("doctor.next.schedule", "Run `marketplace-mcp watch schedule`.")


def check_schedule(home: Path) -> Finding:
    """Needs the comparison to be installed."""
    from compare_connector.watches.schedule.job import Job
    from compare_connector.watches.schedule.times import written

    def finding(state: State, detail: Notice, next_step: Notice | None = None) -> Finding:
        return Finding(area="schedule", name="Schedule", state=state, detail=detail, next_step=next_step)

    job = Job(home)
    plan, run = job.plan, job.last_run
    if plan is None:
        return finding("not_set_up", notice("doctor.unscheduled", "Watches are checked only when you ask."), SCHEDULE)
    last = notice("doctor.never_ran", "It has not run yet.")
    if run:
        last = notice("doctor.last_ran", "It last ran on {when}.", when=when(run.started.astimezone().isoformat()))
    if gone := next((file for file in plan.files if not file.exists()), None):
        needs = notice("doctor.job_file_gone", "The job needs {file}, which is gone.", file=gone)
        return finding("broken", needs.then(last), SCHEDULE)
    if not job.scheduler.has_job():
        lost = notice("doctor.job_lost", "The system's scheduler no longer has the job.")
        return finding("broken", lost.then(last), SCHEDULE)
    detail = notice("doctor.scheduled", "Watches are checked daily at {times}.", times=written(plan.times)).then(last)
    if run and run.exit_code:
        failed = notice("doctor.job_failed", "That check failed.")
        return finding("inconclusive", detail.then(failed), notice("doctor.next.log", "Read {log}.", log=job.log))
    if datetime.now(UTC) - max(plan.since, run.started if run else plan.since) > LONGEST_SILENCE:
        overdue = notice("doctor.job_overdue", "Unless this computer was off, it should have run since.")
        return finding("inconclusive", detail.then(overdue), SCHEDULE)
    return finding("ok", detail)
