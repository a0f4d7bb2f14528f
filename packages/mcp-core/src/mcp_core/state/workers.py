"""Worker processes for CPU-heavy or hang-prone work, such as reading a PDF: `runtime.service(pool).run(...)`."""

import asyncio
import os
import pickle
import signal
import struct
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO, TypeVar, cast

T = TypeVar("T")

MOST_WORKERS = 4
LONGEST_START = 120  # seconds; an antivirus may scan every library on its first import
LONGEST_IDLE = 300  # seconds; a warm worker holds tens of megabytes
ALLOWED_VARIABLES = frozenset(
    {"PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE"}
    | {"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA"}
)
_LENGTH = struct.Struct("!Q")


class WorkerDied(Exception):
    """The job took its process down, or the system did."""


def bare_environment() -> dict[str, str]:
    """What a child that handles strangers' files may know: no key, proxy or setting of ours, and no `.env` to read."""
    allowed = {name: value for name, value in os.environ.items() if name.upper() in ALLOWED_VARIABLES}
    return allowed | {"RYNOK_HOME": os.devnull}


def pool(_runtime: object) -> "Workers":
    return Workers()


class Workers:
    """Workers start on first use and are reused. None outlives this process, however it ends."""

    def __init__(self, size: int | None = None, longest_idle: float = LONGEST_IDLE) -> None:
        self._places = asyncio.Semaphore(size or min(MOST_WORKERS, _cores()))
        self._longest_idle = longest_idle
        self._idle: dict[_Worker, asyncio.TimerHandle] = {}
        self._alive: set[_Worker] = set()
        self._endings: set[asyncio.Task[None]] = set()

    async def run(self, function: Callable[..., T], *arguments: Any, seconds: float, imports: Sequence[str] = ()) -> T:
        """The value of a module-level function, or its exception.

        `seconds` count from when a worker is free, has started and has loaded the modules named in `imports`.
        On TimeoutError or cancellation the worker is killed, with whatever it started.
        """
        async with self._places:
            job = pickle.dumps((function, arguments))
            if self._idle:
                worker, retirement = self._idle.popitem()
                retirement.cancel()
                with suppress(WorkerDied):  # it may have been killed while it was idle
                    return cast(T, await self._run_on(worker, job, seconds, imports))
            return cast(T, await self._run_on(_Worker(), job, seconds, imports))

    async def aclose(self) -> None:
        for worker in list(self._alive):
            self._end(worker)
        await asyncio.gather(*self._endings)

    async def _run_on(self, worker: "_Worker", job: bytes, seconds: float, imports: Sequence[str]) -> Any:
        self._alive.add(worker)
        try:
            async with asyncio.timeout(LONGEST_START):
                await worker.ask(pickle.dumps((_load, (imports,))))
            async with asyncio.timeout(seconds):
                value, error = await worker.ask(job)
        except BaseException:
            self._end(worker)
            raise
        self._idle[worker] = asyncio.get_running_loop().call_later(self._longest_idle, self._end, worker)
        if error:
            raise error
        return value

    def _end(self, worker: "_Worker") -> None:
        if retirement := self._idle.pop(worker, None):
            retirement.cancel()
        if worker in self._alive:
            self._alive.remove(worker)
            ending = asyncio.create_task(worker.kill())
            self._endings.add(ending)
            ending.add_done_callback(self._endings.discard)


class _Worker:
    def __init__(self) -> None:
        self._family = _Family()
        self._starting = asyncio.create_task(self._start())

    async def ask(self, job: bytes) -> Any:
        try:
            process = await asyncio.shield(self._starting)  # a half-started process could not be killed
            assert process.stdin
            process.stdin.write(_LENGTH.pack(len(job)))
            process.stdin.write(job)
            await process.stdin.drain()
            return await _receive(process)
        except (OSError, EOFError):
            raise WorkerDied from None

    async def kill(self) -> None:
        await asyncio.wait([self._starting])
        self._family.kill()
        if not self._starting.cancelled() and not self._starting.exception():
            await self._starting.result().communicate(b"")

    async def _start(self) -> asyncio.subprocess.Process:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", f"from {__name__} import main; main()"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # libraries quote the file that they read
            env=bare_environment() | {"PYTHONPATH": os.pathsep.join(sys.path)},
            **self._family.options,
        )
        await self._family.adopt(process)
        return process


async def _receive(process: asyncio.subprocess.Process) -> Any:
    assert process.stdout
    (length,) = _LENGTH.unpack(await process.stdout.readexactly(_LENGTH.size))
    return pickle.loads(await process.stdout.readexactly(length))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


if sys.platform == "win32":  # pragma: no cover

    class _Family:
        """A job object. Windows kills its processes when our handle closes, as it does when we die."""

        def __init__(self) -> None:
            import ctypes

            self.options: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW}
            self._handle, self._kernel = ctypes.c_void_p, ctypes.WinDLL("kernel32")
            self._kernel.CreateJobObjectW.restype = self._kernel.OpenProcess.restype = self._handle
            self._job = self._handle(self._kernel.CreateJobObjectW(None, None))
            extended_limits, kill_on_close = 9, 0x2000
            limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
            limits[4] = kill_on_close  # its LimitFlags
            self._kernel.SetInformationJobObject(self._job, extended_limits, limits, ctypes.sizeof(limits))

        async def adopt(self, process: asyncio.subprocess.Process) -> None:
            """In a virtual environment `process` is only a launcher, so the worker is asked for its own id."""
            assert process.stdin
            job = pickle.dumps((os.getpid, ()))
            process.stdin.write(_LENGTH.pack(len(job)) + job)
            pid, _ = await _receive(process)
            set_quota_and_terminate = 0x0101
            member = self._handle(self._kernel.OpenProcess(set_quota_and_terminate, False, pid))
            joined = self._kernel.AssignProcessToJobObject(self._job, member)
            self._kernel.CloseHandle(member)
            if not joined:
                process.kill()
                raise OSError("the worker could not join its job object")

        def kill(self) -> None:
            self._kernel.CloseHandle(self._job)

else:

    class _Family:
        """A process group, led by a shell that kills it when our pipe closes, as it does when we die.

        A thread in the worker would not do: it cannot run while a regular expression or a C library spins.
        """

        def __init__(self) -> None:
            self._leader = subprocess.Popen(
                ["/bin/sh", "-c", "read _; kill -s KILL 0"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={},
                process_group=0,
            )
            self.options: dict[str, Any] = {"process_group": self._leader.pid}

        async def adopt(self, process: asyncio.subprocess.Process) -> None:
            """It was born into the group."""

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):  # macOS answers so for a group of the dead
                os.killpg(self._leader.pid, signal.SIGKILL)
            self._leader.communicate()


def work(jobs: BinaryIO, answers: BinaryIO) -> None:
    """The worker's side: one answer to each job, until there are no more."""
    while head := jobs.read(_LENGTH.size):
        answer = _outcome(jobs.read(*_LENGTH.unpack(head)))
        answers.write(_LENGTH.pack(len(answer)) + answer)
        answers.flush()


def _load(modules: Sequence[str]) -> None:
    """A failure here is ignored, since the job meets it again and reports it."""
    for name in modules:
        import_module(name)


def _outcome(job: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(job)
        return pickle.dumps((function(*arguments), None))
    except Exception as error:
        try:
            pickle.loads(answer := pickle.dumps((None, error)))
        except Exception:  # not every exception survives the trip
            return pickle.dumps((None, RuntimeError(type(error).__name__)))
        return answer


def main() -> None:  # pragma: no cover
    """Moves the pipes off stdin and stdout, where a job's print or child would disturb them."""
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    work(jobs, answers)
