"""Checks Rynok's watches for the system's scheduler. `marketplace-mcp watch schedule` copies it into the state folder.

It needs only the standard library, so that on Windows the real pythonw.exe can run it without a console window.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

LOG, LAST_RUN = "last-run.log", "last-run.json"
LONGEST_RUN = 2 * 3600  # seconds; while a check hangs, no scheduler starts the next


def run(folder: Path, program: str) -> int:
    started = time.time()
    with (folder / LOG).open("w", encoding="utf-8") as log:
        try:
            code = subprocess.call(
                [program, "watch", "check", "--quiet"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | {"RYNOK_HOME": str(folder.parent)},  # Task Scheduler cannot set a variable
                timeout=LONGEST_RUN,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            log.write(f"{error}\n")
            code = 1
    (folder / LAST_RUN).write_text(json.dumps({"started": started, "exit_code": code}), encoding="utf-8")
    return code


if __name__ == "__main__":
    sys.exit(run(Path(__file__).parent, sys.argv[1]))
