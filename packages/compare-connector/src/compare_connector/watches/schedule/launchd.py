"""macOS: a launch agent."""

import os
import plistlib
import sys
from collections.abc import Sequence
from datetime import time
from pathlib import Path

from compare_connector.watches.schedule.scheduler import Scheduler, require, succeeds

if sys.platform == "win32":
    DOMAIN = ""
else:
    DOMAIN = f"gui/{os.getuid()}"


class Launchd(Scheduler):
    def add(self, command: Sequence[str], times: Sequence[time]) -> None:
        agent = {
            "Label": self.job,
            "ProgramArguments": list(command),
            "StartCalendarInterval": [{"Hour": each.hour, "Minute": each.minute} for each in times],
        }
        self.remove()  # launchd does not load a job over itself
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.write_bytes(plistlib.dumps(agent))
        require("launchctl", "bootstrap", DOMAIN, str(self._file))

    def remove(self) -> None:
        if self.has_job():
            require("launchctl", "bootout", f"{DOMAIN}/{self.job}")
        self._file.unlink(missing_ok=True)

    def has_job(self) -> bool:
        return succeeds("launchctl", "print", f"{DOMAIN}/{self.job}")

    @property
    def _file(self) -> Path:
        return Path.home() / f"Library/LaunchAgents/{self.job}.plist"
