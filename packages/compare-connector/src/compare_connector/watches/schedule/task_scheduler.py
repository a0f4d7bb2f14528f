"""Windows: a task that runs while the user is signed in."""

import re
from collections.abc import Sequence
from datetime import date, time
from subprocess import list2cmdline
from xml.sax.saxutils import escape

from compare_connector.watches.schedule.scheduler import Scheduler, refusal, require, succeeds
from mcp_core import notice

# By default a task would skip a missed time, and not run on a laptop's battery.
TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>{triggers}
  </Triggers>
  <Principals>
    <Principal id="Author"><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions Context="Author">
    <Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""
TRIGGER = """
    <CalendarTrigger>
      <StartBoundary>{day}T{time:%H:%M}:00</StartBoundary>
      <ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>
    </CalendarTrigger>"""


class TaskScheduler(Scheduler):
    def add(self, command: Sequence[str], times: Sequence[time]) -> None:
        if path := next((word for word in command if re.search(r"%\w+%", word)), None):
            problem = notice("schedule.percent", "Windows would take a part of {path} for a variable.", path=path)
            raise refusal(problem, notice("schedule.next.percent", "Use a folder with no % in its name."))
        task = TASK.format(
            triggers="".join(TRIGGER.format(day=date.today(), time=each) for each in times),
            program=escape(list2cmdline(command[:1])),
            arguments=escape(list2cmdline(command[1:])),
        )
        file = self.folder / "task.xml"
        file.write_text(task, encoding="utf-16")
        require("schtasks", "/Create", "/TN", self.job, "/XML", str(file), "/F")

    def remove(self) -> None:
        if self.has_job():
            require("schtasks", "/Delete", "/TN", self.job, "/F")

    def has_job(self) -> bool:
        return succeeds("schtasks", "/Query", "/TN", self.job)
