"""Linux: a timer and a service of the user's own systemd."""

import os
from collections.abc import Sequence
from datetime import time
from pathlib import Path

from compare_connector.watches.schedule.scheduler import Scheduler, require, succeeds

SYSTEMCTL = ("systemctl", "--user")
# The colon keeps $ literal. KillMode spares Chrome, which a server may have begun to use during the check.
SERVICE = """\
[Unit]
Description=Rynok

[Service]
Type=oneshot
ExecStart=:{command}
KillMode=process
"""
TIMER = """\
[Unit]
Description=Rynok

[Timer]
{times}
Persistent=true

[Install]
WantedBy=timers.target
"""


class Systemd(Scheduler):
    def add(self, command: Sequence[str], times: Sequence[time]) -> None:
        service, timer = self._units()
        service.parent.mkdir(parents=True, exist_ok=True)
        service.write_text(SERVICE.format(command=" ".join(map(_quoted, command))), encoding="utf-8")
        calendar = "\n".join(f"OnCalendar=*-*-* {each:%H:%M}:00" for each in times)
        timer.write_text(TIMER.format(times=calendar), encoding="utf-8")
        require(*SYSTEMCTL, "daemon-reload")
        require(*SYSTEMCTL, "enable", "--now", timer.name)

    def remove(self) -> None:
        service, timer = self._units()
        if timer.exists():
            succeeds(*SYSTEMCTL, "disable", "--now", timer.name)  # without its files it cannot run in any case
            timer.unlink()
            service.unlink(missing_ok=True)
            succeeds(*SYSTEMCTL, "daemon-reload")

    def has_job(self) -> bool:
        return succeeds(*SYSTEMCTL, "is-active", f"{self.job}.timer")

    def _units(self) -> tuple[Path, Path]:
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"
        return folder / f"{self.job}.service", folder / f"{self.job}.timer"


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
