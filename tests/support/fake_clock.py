"""An event loop whose time jumps to the next timer, and sites that are slow and paced on it."""

import asyncio
import functools
from collections import defaultdict
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

from mcp_core.transport import pacing
from mcp_core.transport.fair_lock import FairLock
from mcp_core.transport.scripted import ScriptedSites


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self):
        super().__init__()
        self._now, select = 0.0, self._selector.select

        def jump(seconds):
            assert seconds is not None, "everything waits, and no timer is set"
            self._now += seconds
            return select(0)

        self._selector.select = jump

    def time(self):
        return self._now

    def run_in_executor(self, executor, work, *arguments):
        """A thread would be overtaken by the jumps."""

        async def run():
            return work(*arguments)

        return self.create_task(run())


def now():
    return asyncio.get_running_loop().time()


def on_fake_clock(test):
    @functools.wraps(test)
    def run(**fixtures):
        clock = SimpleNamespace(time=now, monotonic=now)
        with mock.patch.object(pacing, "time", clock), asyncio.Runner(loop_factory=_Loop) as runner:
            runner.run(test(**fixtures))

    return run


class Sent(NamedTuple):
    source: str
    path: str
    query: str | None
    at: float


class SlowSites(ScriptedSites):
    """Like a tab, each site takes one request at a time, after its gap."""

    def __init__(self, seconds=2):
        super().__init__()
        self.seconds = defaultdict(lambda: seconds)  # by source
        self.sent = []
        self._tabs = defaultdict(FairLock)
        self.on("", {})

    def paths(self, source):
        return [each.path for each in self.sent if each.source == source]

    async def send(self, request, channel):
        name = channel.source.name
        async with channel.call.holding(self._tabs[name]):
            await channel.turn()
            self.sent.append(Sent(name, request.path.strip("/"), request.params.get("q"), now()))
            await asyncio.sleep(self.seconds[name])
            return await super().send(request, channel)
