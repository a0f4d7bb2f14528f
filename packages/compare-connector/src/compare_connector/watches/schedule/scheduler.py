"""What the three schedulers have in common."""

import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import time
from hashlib import sha256
from pathlib import Path

from mcp_core import Notice, RynokError, notice
from mcp_core.notices import quoted

TIME_TO_ANSWER = 30
BY_HAND = notice("schedule.next.by_hand", "Until that is mended, check the watches with `marketplace-mcp watch check`.")


class Scheduler(ABC):
    """Holds one job for each state folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.job = f"rynok-watches-{sha256(bytes(folder.resolve())).hexdigest()[:8]}"

    @abstractmethod
    def add(self, command: Sequence[str], times: Sequence[time]) -> None:
        """Replaces the job if it is there."""

    @abstractmethod
    def remove(self) -> None:
        """Does nothing if the job is not there."""

    @abstractmethod
    def has_job(self) -> bool: ...


def succeeds(*command: str) -> bool:
    return _failure(command) is None


def require(*command: str) -> None:
    if why := _failure(command):
        raise refusal(notice("schedule.refused", "The system's scheduler did not do it.").then(why.about(command[0])))


def refusal(problem: Notice, next_step: Notice = BY_HAND) -> RynokError:
    return RynokError("permission_denied", problem, next_step=next_step)


def _failure(command: Sequence[str]) -> Notice | None:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="oem" if sys.platform == "win32" else None,
            errors="replace",
            timeout=TIME_TO_ANSWER,
        )
    except FileNotFoundError:
        return notice("schedule.no_program", "This computer does not have that program.")
    except subprocess.TimeoutExpired:
        return notice("schedule.silent", "It gave no answer within {seconds} s.", seconds=TIME_TO_ANSWER)
    return quoted((done.stderr or done.stdout).strip() or str(done.returncode)) if done.returncode else None
