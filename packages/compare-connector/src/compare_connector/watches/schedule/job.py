"""The scheduled check of one state folder. Its files hold paths and times, and no setting."""

import shutil
import sys
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from compare_connector.watches.schedule import runner
from compare_connector.watches.schedule.launchd import Launchd
from compare_connector.watches.schedule.scheduler import Scheduler, refusal
from compare_connector.watches.schedule.systemd import Systemd
from compare_connector.watches.schedule.task_scheduler import TaskScheduler
from compare_connector.watches.schedule.times import USUAL_TIMES
from mcp_core import RynokError, notice
from mcp_core.environment.home import private_folder
from mcp_core.state.databases import private_file

M = TypeVar("M", bound=BaseModel)
SCHEDULERS: dict[str, type[Scheduler]] = {"win32": TaskScheduler, "darwin": Launchd, "linux": Systemd}


class Plan(BaseModel):
    times: tuple[time, ...]
    since: datetime
    files: tuple[Path, ...]  # that the job cannot run without


class Run(BaseModel):
    started: datetime
    exit_code: int


class Job:
    def __init__(self, home: Path, platform: str = sys.platform) -> None:
        self._folder = home / "schedule"
        self._platform = platform
        self._plan = self._folder / "plan.json"
        self.scheduler = SCHEDULERS.get(platform, Systemd)(self._folder)
        self.log = self._folder / runner.LOG

    @property
    def plan(self) -> Plan | None:
        """What the scheduler was last given. The person may since have removed the job there."""
        return _read(Plan, self._plan)

    @property
    def times(self) -> tuple[time, ...]:
        """Those chosen before, or else the usual ones."""
        return plan.times if (plan := self.plan) else USUAL_TIMES

    @property
    def last_run(self) -> Run | None:
        return _read(Run, self._folder / runner.LAST_RUN)

    def schedule(self, program: Path, times: Sequence[time]) -> None:
        """`program` is a marketplace-mcp that will still be there tomorrow."""
        python, script = self._python(program), self._folder / "run.py"
        command = [str(python), "-I", str(script), str(program)]
        if any(unicodedata.category(character) in ("Cc", "Cs") for character in "".join(command)):
            problem = notice("schedule.bad_path", "The name of a folder of Rynok's has a control character in it.")
            raise refusal(problem, notice("schedule.next.rename", "Rename that folder."))
        private_folder(self._folder.parent)
        shutil.copyfile(runner.__file__, private_file(script))
        try:
            self.scheduler.add(command, times)
        except RynokError:
            if not self.plan:  # or its files would start it at the next sign-in
                self.scheduler.remove()
            raise
        plan = Plan(times=tuple(times), since=datetime.now().astimezone(), files=(python, script, program))
        self._plan.write_text(plan.model_dump_json(), encoding="utf-8")

    def unschedule(self) -> bool:
        """Whether there was a job."""
        found = self.plan is not None or self.scheduler.has_job()
        self.scheduler.remove()
        with suppress(FileNotFoundError):
            shutil.rmtree(self._folder)
        return found

    def _python(self, program: Path) -> Path:
        if self._platform == "win32":  # a virtual environment's own pythonw.exe may open a console
            return Path(sys.base_prefix) / "pythonw.exe"
        beside = program.with_name("python")
        return beside if beside.exists() else Path(sys.executable)


def _read(kind: type[M], file: Path) -> M | None:
    try:
        return kind.model_validate_json(file.read_bytes())
    except (OSError, ValidationError):
        return None
