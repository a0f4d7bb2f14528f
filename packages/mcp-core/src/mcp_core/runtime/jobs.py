"""Work that never stops halfway, even when the server does."""

import asyncio
import pickle
import subprocess
import sys
import threading
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, cast

from mcp_core.errors import SEND_REPORT, Reason, RynokError
from mcp_core.notices import notice
from mcp_core.transport.fetch import Fetch
from mcp_core.transport.network import Network

if TYPE_CHECKING:
    from mcp_core.runtime.wrapper import Runtime

T = TypeVar("T")
Outcome = tuple[Any, dict[str, Any] | None]  # a value, or the fields of an error

LONGEST_JOB = 180
TIME_AT_EXIT = 8  # Docker allows a server 10 s to stop


@dataclass(frozen=True)
class Job:
    source: str
    work: Callable[..., Awaitable[Any]]
    arguments: tuple[Hashable, ...]

    async def run(self, runtime: "Runtime") -> Any:
        source = runtime.sources[self.source]
        async with runtime.begin().deadline(LONGEST_JOB, source.title) as call:
            return await self.work(Fetch(source, call), *self.arguments)


class Jobs:
    """Work that must reach its end once begun, such as storing a token that a site issues only once.

    A client kills its server a few seconds after closing it, so each job runs in a detached process of its own.
    """

    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self._running: dict[Job, asyncio.Task[Any]] = {}

    async def run(self, fetch: Fetch, work: Callable[..., Awaitable[T]], *arguments: Hashable) -> T:
        """Awaits the module-level function `work` with a Fetch of its own and `arguments`. Equal jobs share a run."""
        job = Job(fetch.source.name, work, arguments)
        if job not in self._running:
            # Another process would ask the real site in place of the demo's or a test's stand-in.
            is_real = isinstance(self._runtime.transport, Network)
            self._running[job] = asyncio.create_task(_detached(job) if is_real else job.run(self._runtime))
            self._running[job].add_done_callback(lambda _: self._running.pop(job))
        return cast(T, await asyncio.shield(self._running[job]))

    async def wait(self) -> None:
        """Gives jobs a chance to end first, since in a container no process outlives the main one."""
        if self._running:
            await asyncio.wait(self._running.values(), timeout=TIME_AT_EXIT)


async def _detached(job: Job) -> Any:
    """asyncio's own subprocesses are killed with their loop, and its own threads hold up the exit."""
    answer: Future[bytes] = Future()
    answer.set_running_or_notify_cancel()
    threading.Thread(target=lambda: answer.set_result(_answer_of_process(job)), daemon=True).start()
    if not (packed := await asyncio.wrap_future(answer)):
        message = notice("job_died", "A background process of Rynok's stopped before it had finished.")
        raise RynokError("parser_drift", message, reason=Reason.INTERNAL, next_step=SEND_REPORT)
    value, failure = pickle.loads(packed)
    if failure:
        error = RynokError(failure["code"], failure["message"])
        vars(error).update(failure)
        raise error
    return value


def _answer_of_process(job: Job) -> bytes:
    """Empty if the process did not start, or died. The job travels on stdin, where other users cannot see it."""
    choices = [0]
    if sys.platform == "win32":  # pragma: no cover
        apart = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        choices = [apart | subprocess.CREATE_BREAKAWAY_FROM_JOB, apart]  # a client's job object may forbid leaving it
    for flags in choices:
        with suppress(OSError):
            return subprocess.run(
                [sys.executable, "-P", "-m", "mcp_core.runtime.job_process"],
                input=pickle.dumps(job),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # a client waits until the server's own streams are closed
                start_new_session=True,
                creationflags=flags,
            ).stdout
    return b""
