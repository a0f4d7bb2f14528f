"""The program that does one of `Jobs`: it reads the job on stdin and writes the outcome on stdout."""

import asyncio
import pickle
import signal
import sys

from mcp_core.errors import RynokError
from mcp_core.runtime.jobs import Job, Outcome
from mcp_core.runtime.registry import discover
from mcp_core.runtime.wrapper import Runtime


async def _outcome(job: Job) -> Outcome:
    async with Runtime(discover(lambda name: name == job.source).sources) as runtime:
        try:
            return await job.run(runtime), None
        except RynokError as error:
            return None, vars(error)  # the error itself cannot be unpickled


if __name__ == "__main__":
    for number in (signal.SIGTERM, signal.SIGINT):  # a service manager signals every process of the service
        signal.signal(number, signal.SIG_IGN)
    sys.stdout.buffer.write(pickle.dumps(asyncio.run(_outcome(pickle.load(sys.stdin.buffer)))))
