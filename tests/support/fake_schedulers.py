"""Stand-ins for systemctl, launchctl and schtasks, so that no test touches this computer's own scheduler."""

import os
import plistlib
import shlex
import sys

import pytest

SCRIPT = """\
#!/bin/sh
here="${0%/*}"
echo "${0##*/} $*" >> "$here/calls"
[ -e "$here/broken" ] && echo "Access is denied." >&2 && exit 1
case " $* " in
  *" enable "*|*" bootstrap "*|*" /Create "*) touch "$here/job";;
  *" disable "*|*" bootout "*|*" /Delete "*) rm "$here/job";;
  *" is-active "*|*" print "*|*" /Query "*) [ -e "$here/job" ];;
esac
"""


class Schedulers:
    """`job` exists while one is scheduled. While `broken` exists, every command is refused."""

    def __init__(self, folder, monkeypatch):
        if sys.platform == "win32":
            pytest.skip("the stand-ins are shell scripts")
        programs, self.user = folder / "programs", folder / "user"
        programs.mkdir()
        self.user.mkdir()
        for name in ("systemctl", "launchctl", "schtasks"):
            (programs / name).write_text(SCRIPT)
            (programs / name).chmod(0o755)
        self.job, self.broken, self._calls = programs / "job", programs / "broken", programs / "calls"
        self._calls.touch()
        monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setenv("HOME", str(self.user))
        for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "CODEX_HOME", "COPILOT_HOME"):
            monkeypatch.delenv(name, raising=False)

    @property
    def calls(self):
        return self._calls.read_text().splitlines()

    def command(self):
        """What the systemd service or the launch agent would run."""
        if agent := next(self.user.glob("Library/LaunchAgents/*.plist"), None):
            return plistlib.loads(agent.read_bytes())["ProgramArguments"]
        [service] = self.user.glob(".config/systemd/user/*.service")
        [line] = [line for line in service.read_text("utf-8").splitlines() if line.startswith("ExecStart=")]
        return shlex.split(line.removeprefix("ExecStart=:").replace("%%", "%"))
